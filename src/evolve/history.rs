//! What a search records, and what it asks of a population.

use super::{mutation::Mutation, primitive::Primitive};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeMap;

/// What happened in a search.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// The best loss after each generation.
    pub losses: Vec<f32>,
    /// Candidates whose fitness was measured.
    pub candidates: usize,
    /// For each kind of mutation, how often it improved the best, and the loss that it took off.
    pub gains: BTreeMap<Mutation, (usize, f32)>,
    /// The functions in use in the first generation.
    pub first: Vec<Primitive>,
    /// The functions in use in the last generation.
    pub last: Vec<Primitive>,
}

impl History {
    /// How many generations have passed.
    pub fn generations(&self) -> usize {
        self.losses.len()
    }

    /// The best loss so far, which is infinite before the first generation.
    pub fn loss(&self) -> f32 {
        self.losses.last().copied().unwrap_or(f32::INFINITY)
    }

    pub(super) fn credit(&mut self, mutation: Mutation, gain: f32) {
        let (count, total) = self.gains.entry(mutation).or_default();
        *count += 1;
        *total += gain;
    }
}

/// One kind of search, a generation at a time.
pub(super) trait Population {
    type Member;

    /// Gives the best loss so far.
    fn advance(&mut self, history: &mut History, rng: &mut ChaCha8Rng) -> f32;
    fn primitives(&self) -> Vec<Primitive>;
    fn best(self) -> Self::Member;
}
