//! From a node's comparison to the exact doubles that pass it.
//!
//! A cell is read as a double, and most libraries round that to a float before they compare. Rounding
//! never changes the order of two numbers, so the doubles that pass are still a range.

use crate::import::{
    ImportError,
    error::{malformed, shown},
};
use std::ops::Range;

/// What a feature is rounded to before it is compared.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Precision {
    Single,
    Double,
}

/// How one ensemble compares.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub(super) precision: Precision,
    /// Whether equality is a test for a category, whose code is the feature's whole part.
    pub(super) has_categories: bool,
}

/// A node's true branch is for the values in `range`, or else for all the others.
pub(super) struct Comparison {
    pub(super) range: Range<f64>,
    pub(super) is_true_inside: bool,
}

impl Rules {
    pub(super) fn compare(self, mode: &[u8], threshold: f64) -> Result<Comparison, ImportError> {
        if threshold.is_nan() {
            return malformed("a threshold is not a number");
        }
        let at_least = || self.least(|value| value >= threshold);
        let above = || self.least(|value| value > threshold);
        let range = match mode {
            b"BRANCH_GTE" | b"BRANCH_LT" => at_least()..f64::INFINITY,
            b"BRANCH_GT" | b"BRANCH_LEQ" => above()..f64::INFINITY,
            b"BRANCH_EQ" if self.has_categories => threshold..threshold + 1.0,
            b"BRANCH_EQ" | b"BRANCH_NEQ" => at_least()..above(),
            _ => return malformed(format!("a node has the mode {}", shown(mode))),
        };
        let is_true_inside = matches!(mode, b"BRANCH_GTE" | b"BRANCH_GT" | b"BRANCH_EQ");
        Ok(Comparison { range, is_true_inside })
    }

    /// The least double that is `enough` once it is rounded, or infinity if no finite one is.
    fn least(self, enough: impl Fn(f64) -> bool) -> f64 {
        let rounded = |value: f64| match self.precision {
            Precision::Single => f64::from(value as f32),
            Precision::Double => value,
        };
        let mut low = -rank_of_infinity();
        let mut high = rank_of_infinity();
        while low < high {
            let middle = (low >> 1) + (high >> 1) + (low & high & 1);
            if enough(rounded(double_of_rank(middle))) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        double_of_rank(low)
    }
}

/// Doubles of one sign are in the order of their bits.
fn double_of_rank(rank: i64) -> f64 {
    let magnitude = f64::from_bits(rank.unsigned_abs());
    if rank < 0 { -magnitude } else { magnitude }
}

fn rank_of_infinity() -> i64 {
    f64::INFINITY.to_bits().cast_signed()
}
