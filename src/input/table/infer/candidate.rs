//! One column, on its way to being a feature or being left out.

use super::{
    super::{
        categories::Kept,
        cell::lacks_value,
        cuts::{cuts, knots},
        date::Date,
        error::Problem,
        ids,
        tally::{Kind, Tally},
    },
    options::{ColumnType, LeftOut},
    tables::Cell,
};
use crate::input::{Column, DateOrder, Encoding, Feature, Rules, Unit};

const EMPTY: &str = "it is empty";
const ID: &str = "it holds IDs";
const ROW_NUMBERS: &str = "it numbers the rows";
const RARE_TEXTS: &str =
    "most of its texts are in too few rows to be categories, as IDs and prose are";

pub(super) struct Candidate<'a> {
    pub(super) column: &'a Column,
    /// What the user said of it.
    stated: Option<ColumnType>,
    pub(super) tally: Tally,
    /// `None` for categories.
    pub(super) unit: Option<Unit>,
    /// In the order of the rows.
    values: Vec<f64>,
    /// Its first cell that is no such value, with its line.
    pub(super) flaw: Option<(u64, Problem)>,
    /// Why it is left out.
    reason: Option<&'static str>,
}

impl<'a> Candidate<'a> {
    pub(super) fn new(column: &'a Column, stated: Option<ColumnType>) -> Self {
        let mut tally = Tally::default();
        tally.is_categorical = stated == Some(ColumnType::Category);
        Self { column, stated, tally, unit: None, values: Vec::new(), flaw: None, reason: None }
    }

    /// Once its cells have been tallied. `order` is the one that its dates show.
    pub(super) fn choose_unit(&mut self, order: Option<DateOrder>) {
        if self.tally.filled() == 0 {
            self.reason = Some(EMPTY);
            return;
        }
        if self.stated.is_none() && ids::is_named_id(self.column, &self.tally) {
            let is_unnamed = self.column.name.as_deref() == Some("");
            self.reason = Some(if is_unnamed { ROW_NUMBERS } else { ID });
            return;
        }
        self.unit = match (self.stated, self.tally.unit()) {
            (Some(ColumnType::Date), _) | (None, Some(Unit::Date(_))) => Some(Unit::Date(order)),
            (Some(ColumnType::DayFirst), _) => Some(Unit::Date(Some(DateOrder::DayFirst))),
            (Some(ColumnType::MonthFirst), _) => Some(Unit::Date(Some(DateOrder::MonthFirst))),
            (Some(ColumnType::Number), _) => Some(self.tally.unit_of_numbers()),
            (Some(ColumnType::Category), _) => None,
            (None, unit) => unit,
        };
        if self.unit.is_some() {
            self.values.reserve_exact(self.tally.filled());
        }
    }

    pub(super) fn add_value(&mut self, cell: &Cell<'_>, markers: &[String]) {
        let Some(unit) = &self.unit else { return };
        if self.flaw.is_some() || lacks_value(cell.text, markers) {
            return;
        }
        let value = match (self.stated, self.stated.and_then(|_| Date::parse(cell.text))) {
            (Some(ColumnType::DayFirst), Some(Date { day_first: None, .. }))
            | (Some(ColumnType::MonthFirst), Some(Date { month_first: None, .. })) => {
                Err("has its day and its month the other way round".into())
            }
            _ => cell.habits.value(cell.text, cell.at, unit),
        };
        match (value, cell.line) {
            (Ok(value), _) => self.values.push(value),
            (Err(why), Some(line)) => {
                self.flaw = Some((line, Problem::new(self.column, cell.text, &why)));
            }
            (Err(_), None) => {}
        }
    }

    /// Each text that it takes for a missing value, with its number of cells.
    pub(super) fn gaps(&self) -> impl Iterator<Item = (&str, usize)> {
        let is_gap =
            |kind| kind == Kind::Missing || kind == Kind::WordForMissing && self.unit.is_some();
        self.tally.spellings(is_gap).filter(|(text, _)| !text.is_empty() && self.reason.is_none())
    }

    /// Says whether it does.
    pub(super) fn leave_out_if_it_counts_rows(&mut self) -> bool {
        let counts_rows = self.stated.is_none()
            && self.unit == Some(Unit::Plain)
            && self.tally.count(Kind::Missing) == 0
            && ids::counts_rows(self.column, &self.values);
        if counts_rows {
            self.reason = Some(ROW_NUMBERS);
        }
        counts_rows
    }

    pub(super) fn finish(mut self, spread: bool) -> Result<Feature, LeftOut> {
        let outcome = match (self.reason, self.unit.take()) {
            (Some(reason), _) => Err(reason),
            (None, Some(unit)) => Ok(self.numbers(unit, spread)),
            (None, None) => self.categories(spread),
        };
        let column = self.column.clone();
        match outcome {
            Ok((encoding, rules)) => Ok(Feature { column, encoding, rules }),
            Err(reason) => Err(LeftOut { column, reason }),
        }
    }

    fn numbers(&mut self, unit: Unit, spread: bool) -> (Encoding, Rules) {
        let gaps = self.tally.count(Kind::Missing) + self.tally.count(Kind::WordForMissing);
        self.values.retain(|value| value.is_finite());
        self.values.sort_unstable_by(f64::total_cmp);
        let encoding = if spread {
            Encoding::Number(knots(&self.values))
        } else {
            Encoding::Ranks(cuts(&self.values))
        };
        (encoding, Rules { unit, is_required: gaps == 0, has_others: false })
    }

    fn categories(&self, spread: bool) -> Result<(Encoding, Rules), &'static str> {
        let filled = self.tally.filled();
        let Kept { names, has_others, named_rows } =
            Kept::of(self.tally.filled_spellings(), filled);
        if named_rows == 0 || self.stated.is_none() && 2 * named_rows < filled {
            return Err(RARE_TEXTS);
        }
        let encoding = if spread { Encoding::Category(names) } else { Encoding::Choice(names) };
        let is_required = self.tally.count(Kind::Missing) == 0;
        Ok((encoding, Rules { unit: Unit::Plain, is_required, has_others }))
    }
}
