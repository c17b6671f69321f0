//! The real number behind each vote bit, and the gradient step that moves it.

use super::Recipe;
use crate::model::{Model, pack_votes};
use multiversion::multiversion;

/// Classes in one [`Weights`]: a cache line, and one AVX-512 register.
const LANES: usize = 16;
/// A sample whose true class has all but this much probability teaches too little to be worth
/// a write to every filter.
const NEGLIGIBLE_ERROR: f32 = 0.01;
/// The part of training over which votes harden from their weight to its sign.
const HARDENING: (f32, f32) = (0.3, 0.8);

/// One entry's weights, each in [−1, 1], for [`LANES`] classes.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Weights([f32; LANES]);

/// The settings that change as training goes on.
#[derive(Clone, Copy)]
pub(super) struct Step {
    rate: f32,
    hardness: f32,
}

impl Step {
    /// `done` is the share of training that has passed.
    pub(super) fn at(done: f32, recipe: &Recipe) -> Self {
        let hardness = ((done - HARDENING.0) / (HARDENING.1 - HARDENING.0)).clamp(0.0, 1.0);
        Self { rate: recipe.rate * (1.0 - done), hardness }
    }
}

pub(super) struct Tables {
    filters: usize,
    entries: usize,
    classes: usize,
    logit_per_vote: f32,
    margin: f32,
    /// By group of classes, then by filter and entry.
    weights: Vec<Vec<Weights>>,
    /// Adagrad's sum of squared gradients, by filter and entry.
    history: Vec<f32>,
}

impl Tables {
    pub(super) fn new(shape: &Model, recipe: &Recipe) -> Self {
        let (filters, entries, classes) = (shape.filters(), shape.entries(), shape.classes());
        Self {
            filters,
            entries,
            classes,
            logit_per_vote: recipe.sharpness / (filters as f32).sqrt(),
            margin: recipe.margin,
            weights: vec![vec![Weights::default(); filters * entries]; classes.div_ceil(LANES)],
            history: vec![1.0; filters * entries],
        }
    }

    /// Takes one step for each sample, and counts those that were already right.
    pub(super) fn learn(
        &mut self,
        addresses: &[u8],
        classes: impl Iterator<Item = usize>,
        step: Step,
    ) -> usize {
        let mut correct = 0;
        let mut slots = vec![0; self.filters];
        let mut rates = vec![0.0; self.filters];
        let mut outputs = vec![[0.0; LANES]; self.weights.len()];
        for (addresses, class) in addresses.chunks_exact(self.filters).zip(classes) {
            for (filter, (slot, &entry)) in slots.iter_mut().zip(addresses).enumerate() {
                *slot = (filter * self.entries) as u32 + u32::from(entry);
            }
            for (votes, weights) in outputs.iter_mut().zip(&self.weights) {
                *votes = sum_votes(weights, &slots, step.hardness);
            }
            let votes = &mut outputs.as_flattened_mut()[..self.classes];
            correct += usize::from(votes.iter().filter(|&&v| v >= votes[class]).count() == 1);

            let gradient = self.gradient(votes, class);
            if -gradient[class] < NEGLIGIBLE_ERROR {
                continue;
            }
            let size: f32 = gradient.iter().map(|g| g * g).sum();
            for (rate, &slot) in rates.iter_mut().zip(&slots) {
                self.history[slot as usize] += size;
                *rate = self.history[slot as usize];
            }
            rates.iter_mut().for_each(|rate| *rate = step.rate / rate.sqrt());
            outputs.as_flattened_mut()[self.classes..].fill(0.0);
            for (gradient, weights) in outputs.iter().zip(&mut self.weights) {
                descend(weights, &slots, &rates, gradient);
            }
        }
        correct
    }

    /// Turns vote sums into the gradient of softmax cross-entropy, in place.
    fn gradient<'a>(&self, votes: &'a mut [f32], class: usize) -> &'a [f32] {
        votes.iter_mut().for_each(|vote| *vote *= self.logit_per_vote);
        votes[class] -= self.margin;
        let top = votes.iter().copied().fold(f32::MIN, f32::max);
        // The cut-off keeps subnormal numbers, which are slow, out of the step.
        votes.iter_mut().for_each(|logit| *logit = libm::expf((*logit - top).max(-30.0)));
        let total: f32 = votes.iter().sum();
        votes.iter_mut().for_each(|odds| *odds /= total);
        votes[class] -= 1.0;
        votes
    }

    /// The signs of the weights, in the order of [`crate::model::Parts::votes`].
    pub(super) fn votes(&self) -> Vec<u8> {
        pack_votes((0..self.filters * self.entries).flat_map(|slot| {
            let weights = self.weights.iter().flat_map(move |group| group[slot].0);
            weights.take(self.classes).map(f32::is_sign_positive)
        }))
    }
}

// Lanes never mix in these two loops, so every vector width gives the same bits.

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn sum_votes(weights: &[Weights], slots: &[u32], hardness: f32) -> [f32; LANES] {
    let (mut soft, mut hard) = ([0.0; LANES], [0.0; LANES]);
    for &slot in slots {
        let Weights(entry) = &weights[slot as usize];
        for lane in 0..LANES {
            soft[lane] += entry[lane];
            hard[lane] += 1f32.copysign(entry[lane]);
        }
    }
    std::array::from_fn(|lane| soft[lane] + hardness * (hard[lane] - soft[lane]))
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn descend(weights: &mut [Weights], slots: &[u32], rates: &[f32], gradient: &[f32; LANES]) {
    for (&slot, rate) in slots.iter().zip(rates) {
        let Weights(entry) = &mut weights[slot as usize];
        *entry = std::array::from_fn(|lane| (entry[lane] - rate * gradient[lane]).clamp(-1.0, 1.0));
    }
}
