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
}

impl Encoding {
    /// The bytes that a cell becomes.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Number(_) => 1,
            Self::Category(names) => names.len(),
            Self::Ranks(cuts) => cuts.len().div_ceil(RANKS_PER_BYTE).max(1),
        }
    }

    /// Whether cells are read as numbers.
    pub fn is_numeric(&self) -> bool {
        !matches!(self, Self::Category(_))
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
        let is_sound = |Feature { column, encoding }: &Feature| {
            column.position < self.width
                && column.position != self.label.position
                && encoding.is_valid()
        };
        self.label.position < self.width && self.features.iter().all(is_sound)
    }
}

impl Encoding {
    fn is_valid(&self) -> bool {
        match self {
            Self::Number(knots) | Self::Ranks(knots) => {
                knots.is_sorted_by(|a, b| a < b) && knots.iter().all(|knot| knot.is_finite())
            }
            Self::Category(_) => true,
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
