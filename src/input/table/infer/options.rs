//! What a user may say of a column, and is told of one.

use crate::input::Column;
use std::{collections::BTreeMap, fmt, str::FromStr};

/// How a column is to be read, whatever its cells look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnType {
    /// Numbers, amounts or percentages.
    Number,
    /// Categories, even if they are numbers.
    Category,
    /// Dates, whose cells must show whether the day or the month is first.
    Date,
    /// Dates such as 31/12/2024.
    DayFirst,
    /// Dates such as 12/31/2024.
    MonthFirst,
}

/// `COLUMN=TYPE`. Such a column is never taken for an ID.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypedColumn {
    /// Its name, `first`, `last`, or its number from 1.
    pub column: String,
    /// Its type.
    pub kind: ColumnType,
}

impl FromStr for TypedColumn {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str =
            "expected COLUMN=TYPE, with number, category, date, day-first or month-first";
        let (column, kind) = text.rsplit_once('=').ok_or(EXPECTED)?;
        let kind = match kind.trim() {
            "number" => ColumnType::Number,
            "category" => ColumnType::Category,
            "date" => ColumnType::Date,
            "day-first" => ColumnType::DayFirst,
            "month-first" => ColumnType::MonthFirst,
            _ => return Err(EXPECTED),
        };
        Ok(Self { column: column.into(), kind })
    }
}

/// What a new model does without, although nobody asked for that.
#[derive(Clone, Debug, Default)]
pub struct Omissions {
    /// Whole columns.
    pub left_out: Vec<LeftOut>,
    /// Each text that was taken for a missing value, with its number of cells.
    pub gaps: BTreeMap<String, usize>,
}

/// A column that a model does not learn.
#[derive(Clone, Debug, PartialEq)]
pub struct LeftOut {
    /// Which one.
    pub column: Column,
    /// Why, in words.
    pub reason: &'static str,
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "column {} is left out, since {}", self.column, self.reason)
    }
}
