//! What a filter can read: comparisons of the input's bytes, and conjunctions of those.

use super::{ModelError, require, within};

/// The most conjunctions that a model may have.
pub const MAX_CONJUNCTIONS: usize = 1 << 19;

/// One input of a filter, which is one bit. Indices count the bytes of the pooled input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wire {
    /// `input[index] >= threshold`.
    Threshold {
        /// The byte that is read.
        index: u32,
        /// From 0, which is always met, to 256, which never is.
        threshold: u16,
    },
    /// `input[index] - input[less] >= threshold`.
    Difference {
        /// The byte that is read.
        index: u32,
        /// The byte that is taken from it.
        less: u32,
        /// From −255 to 255.
        threshold: i16,
    },
    /// Whether both literals hold in the entry of [`super::Parts::conjunctions`] with this number.
    Conjunction(u32),
}

/// A wire's bit, or its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal {
    /// The wire.
    pub wire: Wire,
    /// Whether the literal holds when the wire's bit is clear.
    pub negated: bool,
}

impl Wire {
    /// Always 0. It fills up a filter that has too few inputs.
    pub const NEVER: Self = Self::Threshold { index: 0, threshold: 256 };

    /// The byte at which a comparison is made. A conjunction has none.
    pub fn index(self) -> Option<usize> {
        match self {
            Self::Threshold { index, .. } | Self::Difference { index, .. } => Some(index as usize),
            Self::Conjunction(_) => None,
        }
    }

    fn validate(self, bytes: usize, conjunctions: usize) -> Result<(), ModelError> {
        let is_a_byte =
            |index: u32| require((index as usize) < bytes, "a wire reads past the input");
        match self {
            Self::Threshold { index, threshold } => {
                is_a_byte(index)?;
                require(threshold <= 256, "a threshold is above 256")
            }
            Self::Difference { index, less, threshold } => {
                is_a_byte(index.max(less))?;
                require(threshold.unsigned_abs() <= 255, "a difference's threshold is past ±255")
            }
            Self::Conjunction(number) => {
                require((number as usize) < conjunctions, "a conjunction is read before it is made")
            }
        }
    }
}

/// `bytes` is the length of the pooled input.
pub(super) fn validate(
    wires: &[Wire],
    conjunctions: &[[Literal; 2]],
    bytes: usize,
) -> Result<(), ModelError> {
    within("conjunctions", conjunctions.len(), 0..=MAX_CONJUNCTIONS)?;
    for (earlier, literals) in conjunctions.iter().enumerate() {
        for literal in literals {
            literal.wire.validate(bytes, earlier)?;
        }
    }
    wires.iter().try_for_each(|wire| wire.validate(bytes, conjunctions.len()))
}
