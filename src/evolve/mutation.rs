//! The ways in which a candidate changes.

use super::primitive::Primitive;
use rand::{Rng, RngExt, seq::IndexedRandom};
use serde::Serialize;

/// A way in which a candidate changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Mutation {
    /// Keep the first functions and draw the rest again.
    Redraw,
    /// Exchange two functions.
    Swap,
    /// Join a part of one candidate to a part of another.
    Crossover,
    /// Network: give a class a new function of a few pixels.
    AddNode,
    /// Network: take such a function away.
    RemoveNode,
    /// Network: connect one more pixel.
    AddConnection,
    /// Network: disconnect a pixel.
    RemoveConnection,
}

pub(super) fn draw(rng: &mut impl Rng) -> Primitive {
    *Primitive::ALL.choose(rng).expect("there are primitives")
}

pub(super) fn swap_two<T>(items: &mut [T], rng: &mut impl Rng) {
    if items.len() > 1 {
        let first = rng.random_range(..items.len());
        let second = (first + rng.random_range(1..items.len())) % items.len();
        items.swap(first, second);
    }
}
