//! What a table's clear cells show of how its unclear ones are meant.

use super::{
    date::Date,
    number::{Decimal, Number, is_currency},
    row::Row,
};
use crate::input::{DateOrder, Unit};

/// Where these are money, a comma marks thousands.
const POINT_CURRENCIES: [&str; 6] = ["$", "US$", "USD", "£", "¥", "₹"];

/// Completes a sentence that starts with the cell.
pub(super) const UNCLEAR_MARK: &str = "could have a decimal mark or a thousands mark (drop the thousands mark, or add a 0 at the end)";

/// Whether some cell could be read only in the first way, and whether one only in the second.
#[derive(Clone, Copy, Default)]
struct Evidence(bool, bool);

impl Evidence {
    fn add(&mut self, first: Option<f64>, second: Option<f64>) {
        self.0 |= second.is_none();
        self.1 |= first.is_none();
    }
}

/// What one column's cells show.
#[derive(Clone, Copy, Default)]
struct Shown {
    /// A point, or a comma.
    decimal: Evidence,
    /// The day first, or the month.
    order: Evidence,
    /// Beside a whole 950, 1.400 is more likely a thousand and more.
    has_hundreds: bool,
}

/// With no rows seen, nothing is settled.
#[derive(Clone, Default)]
pub(super) struct Habits {
    columns: Vec<Shown>,
    /// The decimal mark of all columns that are read as numbers.
    decimal: Evidence,
    /// Semicolons are the delimiter where a point may mark thousands.
    semicolons: bool,
}

impl Habits {
    pub(super) fn of_text(delimiter: u8, width: usize) -> Self {
        let columns = vec![Shown::default(); width];
        Self { columns, decimal: Evidence::default(), semicolons: delimiter == b';' }
    }

    /// A format with numbers of its own has them with a point, whatever its texts have.
    pub(super) fn of_typed_cells(width: usize) -> Self {
        Self { decimal: Evidence(true, false), ..Self::of_text(b',', width) }
    }

    pub(super) fn learn(&mut self, row: &Row) {
        for (cell, shown) in row.cells().zip(&mut self.columns) {
            shown.has_hundreds |= cell.len() == 3 && cell.bytes().all(|byte| byte.is_ascii_digit());
            let marks = cell.bytes().skip(1).filter(|byte| b",./-".contains(byte)).count();
            let is_news = marks > 1 || marks == 1 && (!shown.decimal.0 || cell.contains(','));
            if !is_news {
                continue;
            }
            if let Some(number) = Number::parse(cell) {
                shown.decimal.add(number.with_point, number.with_comma);
            } else if let Some(date) = Date::parse(cell) {
                shown.order.add(date.day_first, date.month_first);
            }
        }
    }

    /// Lets the columns at these places, which hold numbers, settle each other's.
    pub(super) fn pool(&mut self, places: impl Iterator<Item = usize>) {
        for at in places {
            let Evidence(point, comma) = self.column(at).decimal;
            self.decimal.0 |= point;
            self.decimal.1 |= comma;
        }
    }

    fn column(&self, at: usize) -> Shown {
        self.columns.get(at).copied().unwrap_or_default()
    }

    /// Both numbers that a cell could be, if its own column does not say which.
    pub(super) fn rivals(&self, cell: &str, at: usize) -> Option<[f64; 2]> {
        let Evidence(false, false) = self.column(at).decimal else { return None };
        let number = Number::parse(cell)?;
        Some([number.with_point?, number.with_comma?])
    }

    /// The order that a column's dates show, if they agree on one.
    pub(super) fn order(&self, at: usize) -> Option<DateOrder> {
        self.order_or(at, None)
    }

    fn order_or(&self, at: usize, usual: Option<DateOrder>) -> Option<DateOrder> {
        match self.column(at).order {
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
            (Unit::Percent, "") => match self.settle(&number, cell, at, "")? {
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
                Ok(self.settle(&number, cell, at, own)?)
            }
            (Unit::Amount(own), _) => Err(format!("is not an amount in {own}")),
            (_, sign) => Ok(self.settle(&number, cell, at, sign)?),
        }
    }

    /// As [`Habits::value`], for a label, which may be money or a percentage.
    pub(super) fn quantity(&self, cell: &str, at: usize) -> Result<f64, &'static str> {
        let number = Number::parse(cell).filter(|number| !number.is_measure());
        let number = number.ok_or("is not a number")?;
        self.settle(&number, cell, at, number.sign)
    }

    fn settle(
        &self,
        number: &Number<'_>,
        cell: &str,
        at: usize,
        sign: &str,
    ) -> Result<f64, &'static str> {
        let (Some(with_point), Some(with_comma)) = (number.with_point, number.with_comma) else {
            return number.with_point.or(number.with_comma).ok_or("is not a number");
        };
        let Shown { decimal: own, has_hundreds, .. } = self.column(at);
        let is_dollars = POINT_CURRENCIES.contains(&sign);
        let has_comma = cell.contains(',');
        let may_have_point = has_comma || !self.semicolons && !has_hundreds;
        let favours_point = is_dollars || !has_comma && !is_currency(sign);
        let decimal = match (own, self.decimal) {
            _ if with_point == with_comma => Decimal::Point,
            (Evidence(true, false), _) => Decimal::Point,
            (Evidence(false, true), _) | (_, Evidence(false, true)) => Decimal::Comma,
            (_, Evidence(true, false)) if may_have_point => Decimal::Point,
            _ if may_have_point && favours_point => Decimal::Point,
            _ => return Err(UNCLEAR_MARK),
        };
        Ok(if decimal == Decimal::Point { with_point } else { with_comma })
    }
}

fn date(cell: &str, order: Option<DateOrder>) -> Result<f64, &'static str> {
    let date = Date::parse(cell).ok_or("is not a date, such as 2024-12-31")?;
    match (date.day_first, date.month_first, order) {
        _ if date.lacks_century => {
            Err("has a year of two digits that is unclear (write it in full)")
        }
        (Some(days), None, _) | (None, Some(days), _) => Ok(days),
        (Some(days), _, Some(DateOrder::DayFirst)) => Ok(days),
        (_, Some(days), Some(DateOrder::MonthFirst)) => Ok(days),
        (Some(days), Some(same), None) if days == same => Ok(days),
        _ => Err("could have its day or its month first (write it as 2024-12-31)"),
    }
}
