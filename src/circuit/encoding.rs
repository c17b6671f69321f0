//! What the ways of writing votes in a lookup table have in common.
//!
//! Entries are numbered through the whole model. A table row is a tag, which counts from 1 since
//! row 0 is all zero, and some words.

use super::builder::{Builder, Sum, Var};
use crate::{field::Fp, model::Model};

pub(super) trait Encoding {
    /// Words in a row.
    fn words(&self, model: &Model) -> usize;

    /// Rows, not counting row 0.
    fn rows(&self, model: &Model) -> usize;

    /// One word of the row whose tag is `row + 1`.
    fn word(&self, model: &Model, row: usize, place: usize) -> Fp;

    /// Each class's vote in one entry. `number` only guides the hints: what binds them is that
    /// `wanted`, plus the number of the entry that was read, must be zero.
    fn votes(&self, builder: &mut Builder, model: &Model, number: usize, wanted: Sum) -> Vec<Var>;

    /// Hints for the tag and the words of a row. They are bound only once they are looked up.
    fn hint_row(&self, builder: &mut Builder, model: &Model, row: usize) -> (Var, Vec<Var>) {
        let tag = builder.hint("tag", (row as u64 + 1).into());
        // The words follow the tag, even one that a test has forged.
        let row = builder.small(tag).wrapping_sub(1) as usize % self.rows(model);
        let word = |place| builder.hint("word", self.word(model, row, place));
        (tag, (0..self.words(model)).map(word).collect())
    }
}

pub(super) fn all_entries(model: &Model) -> usize {
    model.filters() * model.entries()
}

/// The filter that an entry belongs to, and the entry's number within it.
pub(super) fn locate(model: &Model, number: usize) -> (usize, usize) {
    (number / model.entries(), number % model.entries())
}
