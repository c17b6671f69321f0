//! What a table's clear cells show of how its unclear ones are meant.

use super::{
    date::Date,
    number::{Decimal, Number, is_currency},
    row::Row,
};
use crate::input::{DateOrder, Unit};

/// Where these are money, a comma marks thousands.
const POINT_CURRENCIES: [&str; 6] = ["$", "US$", "USD", "£", "¥", "₹"];

/// Whether some cell could be read only in the first way, and whether one only in the second.
#[derive(Clone, Copy, Default)]
struct Evidence(bool, bool);

impl Evidence {
    fn add(&mut self, first: Option<f64>, second: Option<f64>) {
        self.0 |= second.is_none();
        self.1 |= first.is_none();
    }
}

/// With no rows seen, nothing is settled.
#[derive(Default)]
pub(super) struct Habits {
    /// A point, or a comma.
    decimal: Evidence,
    /// For each column, the day first, or the month.
    orders: Vec<Evidence>,
    /// Semicolons are the delimiter where a point may mark thousands.
    semicolons: bool,
}

impl Habits {
    pub(super) fn of_text(delimiter: u8, width: usize) -> Self {
        let orders = vec![Evidence::default(); width];
        Self { decimal: Evidence::default(), orders, semicolons: delimiter == b';' }
    }

    /// A format with numbers of its own has them with a point, whatever its texts have.
    pub(super) fn of_typed_cells(width: usize) -> Self {
        Self { decimal: Evidence(true, false), ..Self::of_text(b',', width) }
    }

    pub(super) fn learn(&mut self, row: &Row) {
        for (cell, order) in row.cells().zip(&mut self.orders) {
            let marks = cell.bytes().filter(|byte| b",./-".contains(byte)).count();
            let is_news = marks > 1 || marks == 1 && (!self.decimal.0 || cell.contains(','));
            if !is_news {
                continue;
            }
            if let Some(number) = Number::parse(cell).filter(|number| !number.is_measure()) {
                self.decimal.add(number.with_point, number.with_comma);
            } else if let Some(date) = Date::parse(cell) {
                order.add(date.day_first, date.month_first);
            }
        }
    }

    /// The order that a column's dates show, if they agree on one.
    pub(super) fn order(&self, at: usize) -> Option<DateOrder> {
        self.order_or(at, None)
    }

    fn order_or(&self, at: usize, usual: Option<DateOrder>) -> Option<DateOrder> {
        match self.orders.get(at).copied().unwrap_or_default() {
            Evidence(true, false) => Some(DateOrder::DayFirst),
            Evidence(false, true) => Some(DateOrder::MonthFirst),
            Evidence(false, false) => usual,
            Evidence(true, true) => None,
        }
    }

    /// A filled cell of the column at `at`. The error completes a sentence that starts with the cell.
    pub(super) fn value(&self, cell: &str, at: usize, unit: &Unit) -> Result<f64, String> {
        if let Unit::Date(usual) = *unit {
            return Ok(date(cell, self.order_or(at, usual))?);
        }
        let number = Number::parse(cell).ok_or("is not a number")?;
        match (unit, number.sign) {
            (Unit::Percent, "") => match self.settle(&number, cell, "")? {
                value if value != 0.0 && value.abs() <= 1.0 => {
                    Err("could be a fraction or a percentage (write it with %)".into())
                }
                value => Ok(value),
            },
            (Unit::Plain, "%") => Err("has a % sign, but this column's numbers have none".into()),
            (Unit::Plain, sign) if !sign.is_empty() && !is_currency(sign) => {
                Err("is not a number".into())
            }
            (Unit::Percent, sign) if sign != "%" => Err("is not a percentage".into()),
            (Unit::Amount(own), sign) if sign.is_empty() || sign.eq_ignore_ascii_case(own) => {
                Ok(self.settle(&number, cell, own)?)
            }
            (Unit::Amount(own), _) => Err(format!("is not an amount in {own}")),
            (_, sign) => Ok(self.settle(&number, cell, sign)?),
        }
    }

    /// As [`Habits::value`], for a label, which may be money or a percentage.
    pub(super) fn quantity(&self, cell: &str) -> Result<f64, &'static str> {
        let number = Number::parse(cell).filter(|number| !number.is_measure());
        let number = number.ok_or("is not a number")?;
        self.settle(&number, cell, number.sign)
    }

    fn settle(&self, number: &Number<'_>, cell: &str, sign: &str) -> Result<f64, &'static str> {
        let (Some(with_point), Some(with_comma)) = (number.with_point, number.with_comma) else {
            return number.with_point.or(number.with_comma).ok_or("is not a number");
        };
        let is_dollars = POINT_CURRENCIES.contains(&sign);
        let favours_point = if cell.contains(',') {
            is_dollars
        } else {
            !self.semicolons && (is_dollars || !is_currency(sign))
        };
        let decimal = match self.decimal {
            Evidence(true, false) => Decimal::Point,
            Evidence(false, true) => Decimal::Comma,
            _ if with_point == with_comma || favours_point => Decimal::Point,
            _ => {
                return Err("could have a decimal mark or a thousands mark \
                    (drop the thousands mark, or add a 0 at the end)");
            }
        };
        Ok(if decimal == Decimal::Point { with_point } else { with_comma })
    }
}

fn date(cell: &str, order: Option<DateOrder>) -> Result<f64, &'static str> {
    let date = Date::parse(cell).ok_or("is not a date, such as 2024-12-31")?;
    match (date.day_first, date.month_first, order) {
        _ if date.lacks_century => Err("could be in either century (write its year in full)"),
        (Some(days), None, _) | (None, Some(days), _) => Ok(days),
        (Some(days), _, Some(DateOrder::DayFirst)) => Ok(days),
        (_, Some(days), Some(DateOrder::MonthFirst)) => Ok(days),
        (Some(days), Some(same), None) if days == same => Ok(days),
        _ => Err("could have its day or its month first (write it as 2024-12-31)"),
    }
}
