//! What a table model stores about its columns.

use std::fmt;

/// The cuts that one byte of [`Encoding::Ranks`] tells apart.
pub const RANKS_PER_BYTE: usize = 254;

/// The rules that turn a table's row into a model's input.
#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    /// The number of columns in the training table, ignored ones included.
    pub width: usize,
    /// Where the labels were.
    pub label: Column,
    /// The columns that the model reads, in the order of their bytes.
    pub features: Vec<Feature>,
    /// What training saw of missing values. Released and imported models do not say, and their
    /// features have no [`Rules`] of their own either.
    pub missing: Option<Missing>,
}

/// Where a table departs from the usual spellings of a missing value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Missing {
    /// These are missing values too, in any column.
    pub markers: Vec<String>,
    /// These labels are spelled as missing values, but are classes.
    pub classes: Vec<String>,
}

/// A column of the training table.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// Counted from 0.
    pub position: usize,
    /// From the header, if there was one.
    pub name: Option<String>,
}

/// A column that the model reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    /// Which one.
    pub column: Column,
    /// How its cells become bytes.
    pub encoding: Encoding,
    /// Which cells it takes.
    pub rules: Rules,
}

/// Which cells a model has learned from, and so can answer for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    /// What its numbers are.
    pub unit: Unit,
    /// Whether a missing value is refused.
    pub is_required: bool,
    /// Whether the last category stands for all that were too rare to be named.
    pub has_others: bool,
}

/// What a column's numbers are.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Unit {
    /// Just numbers.
    #[default]
    Plain,
    /// Amounts of this currency or measure, such as `$` or `kg`.
    Amount(String),
    /// Per cent, so 12% is 12.
    Percent,
    /// Days since 1970, with the order of day and month if the training table had one.
    Date(Option<DateOrder>),
}

/// How a date such as 01/02/2024 is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// The first of February.
    DayFirst,
    /// The second of January.
    MonthFirst,
}

/// How a cell becomes bytes.
#[derive(Clone, Debug, PartialEq)]
pub enum Encoding {
    /// One byte: 0 if empty, else 1 to 255 along these rising knots. Values beyond them clamp.
    Number(Vec<f64>),
    /// One byte for each name: 255 for the cell's, else 0.
    Category(Vec<String>),
    /// One byte for each [`RANKS_PER_BYTE`] of these rising cuts, and at least one: 0 if empty, else
    /// 1 more than the number of its cuts that the value reaches.
    Ranks(Vec<f64>),
    /// One byte: 0 if empty, else the place of the cell among these names, counted from 1.
    Choice(Vec<String>),
}

impl Encoding {
    /// The bytes that a cell becomes.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Number(_) | Self::Choice(_) => 1,
            Self::Category(names) => names.len(),
            Self::Ranks(cuts) => cuts.len().div_ceil(RANKS_PER_BYTE).max(1),
        }
    }

    /// What a cell may hold, unless cells are read as numbers.
    pub fn categories(&self) -> Option<&[String]> {
        match self {
            Self::Category(names) | Self::Choice(names) => Some(names),
            Self::Number(_) | Self::Ranks(_) => None,
        }
    }

    /// Whether cells are read as numbers.
    pub fn is_numeric(&self) -> bool {
        self.categories().is_none()
    }
}

impl Feature {
    /// A column that takes plain numbers or its categories, and may be empty.
    pub fn new(column: Column, encoding: Encoding) -> Self {
        Self { column, encoding, rules: Rules::default() }
    }
}

impl Column {
    /// What heads it in a form or a file: its name, or else its number from 1.
    pub fn title(&self) -> String {
        match &self.name {
            Some(name) if !name.is_empty() => name.clone(),
            _ => format!("column {}", self.position + 1),
        }
    }
}

/// The bytes of [`Encoding::Ranks`] for a value that reaches `rank` of the `cuts`.
pub(super) fn rank_bytes(rank: usize, cuts: &[f64]) -> impl Iterator<Item = u8> {
    let firsts = (0..cuts.len().max(1)).step_by(RANKS_PER_BYTE);
    firsts.map(move |first| 1 + rank.saturating_sub(first).min(RANKS_PER_BYTE) as u8)
}

impl Schema {
    pub(super) fn bytes(&self) -> usize {
        self.features.iter().map(|feature| feature.encoding.bytes()).sum()
    }

    pub(crate) fn is_valid(&self) -> bool {
        let is_sound = |Feature { column, encoding, rules }: &Feature| {
            let has_category = encoding.categories().is_some_and(|names| !names.is_empty());
            column.position < self.width
                && column.position != self.label.position
                && encoding.is_valid()
                && (has_category || !rules.has_others)
                && (self.missing.is_some() || rules.unit == Unit::Plain && !rules.has_others)
        };
        self.label.position < self.width && self.features.iter().all(is_sound)
    }

    /// Where the file does not say which cells are required, requires each number whose byte is
    /// one that the model would take for the lowest value when it is empty.
    pub(crate) fn require_numbers(&mut self, confuses_empty: &[bool]) {
        if self.missing.is_some() {
            return;
        }
        let mut byte = 0;
        for Feature { encoding, rules, .. } in &mut self.features {
            rules.is_required = matches!(encoding, Encoding::Number(_)) && confuses_empty[byte];
            byte += encoding.bytes();
        }
    }
}

impl Encoding {
    fn is_valid(&self) -> bool {
        match self {
            Self::Number(knots) | Self::Ranks(knots) => {
                knots.is_sorted_by(|a, b| a < b) && knots.iter().all(|knot| knot.is_finite())
            }
            Self::Category(_) => true,
            Self::Choice(names) => names.len() <= u8::MAX.into(),
        }
    }
}

impl fmt::Display for Column {
    /// Its name, or its number counted from 1.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) if !name.is_empty() => f.write_str(&crate::text::quoted(name)),
            _ => write!(f, "{}", self.position + 1),
        }
    }
}
