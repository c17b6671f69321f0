//! Adds trees, each to mend what the earlier ones got wrong.

use super::{Problem, style::Style, targets::Pull, tree::Tree};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

/// The rows that a thread turns into estimates at a time.
const ROWS_PER_TASK: usize = 4096;

/// One output of a model: a constant, and some trees.
#[derive(Clone, Default)]
pub(super) struct Sum {
    pub(super) start: f32,
    pub(super) trees: Vec<Tree>,
}

impl Sum {
    pub(super) fn add(&mut self, mut other: Self, weight: f32) {
        for step in other.trees.iter_mut().flat_map(|tree| &mut tree.steps) {
            *step *= weight;
        }
        self.start += weight * other.start;
        self.trees.append(&mut other.trees);
    }
}

/// A run of boosting on all rows but some.
pub(super) struct Booster<'a> {
    problem: &'a Problem,
    style: Style,
    rate: f32,
    held_out: &'a [usize],
    outputs: Vec<Output>,
}

struct Output {
    sum: Sum,
    /// What each round added to the weights of the linear model, if the style has one.
    line_steps: Vec<Vec<f32>>,
    /// The sum for each row, held out or not.
    scores: Vec<f32>,
    rng: ChaCha8Rng,
}

impl<'a> Booster<'a> {
    /// `held_out` is sorted.
    pub(super) fn new(
        problem: &'a Problem,
        style: Style,
        rate: f32,
        held_out: &'a [usize],
        rng: &mut impl Rng,
    ) -> Self {
        let targets = &problem.targets;
        let learned: Vec<_> =
            (0..targets.rows()).filter(|row| held_out.binary_search(row).is_err()).collect();
        let mut outputs = Vec::new();
        for output in 0..targets.outputs() {
            let start = targets.start(&learned, output);
            outputs.push(Output {
                sum: Sum { start, trees: Vec::new() },
                line_steps: Vec::new(),
                scores: vec![start; targets.rows()],
                rng: ChaCha8Rng::from_rng(rng),
            });
        }
        Self { problem, style, rate, held_out, outputs }
    }

    /// Adds so many trees to each output.
    pub(super) fn advance(&mut self, rounds: usize) {
        // From inside the pool, handing out a small task wakes no sleeping caller.
        rayon::scope(|_| (0..rounds).for_each(|_| self.round()));
    }

    fn round(&mut self) {
        let Self { problem, style, rate, held_out, .. } = *self;
        let estimates = self.estimates();
        let count = self.outputs.len();
        self.outputs.par_iter_mut().enumerate().for_each(|(index, output)| {
            let own = estimates.chunks_exact(count).map(|row| row[index]).enumerate();
            let mut pulls: Vec<_> =
                own.map(|(row, estimate)| problem.targets.pull(row, index, estimate)).collect();
            // With no pull, a row is never drawn and moves no leaf.
            for &row in held_out {
                pulls[row] = Pull::default();
            }
            let (tree, leaves) = Tree::grow(problem, &pulls, &style, rate, &mut output.rng);
            for (score, leaf) in output.scores.iter_mut().zip(leaves) {
                *score += tree.steps[usize::from(leaf)];
            }
            output.sum.trees.push(tree);
            if let (Some(line), Some(share)) = (&problem.line, style.line) {
                output.line_steps.push(line.step(&pulls, share * rate, &mut output.scores));
            }
        });
    }

    /// By row and output.
    fn estimates(&self) -> Vec<f32> {
        let count = self.outputs.len();
        let mut estimates = vec![0.0; self.problem.targets.rows() * count];
        let rows = estimates.par_chunks_exact_mut(count).enumerate().with_min_len(ROWS_PER_TASK);
        rows.for_each(|(row, estimates)| {
            for (estimate, output) in estimates.iter_mut().zip(&self.outputs) {
                *estimate = output.scores[row];
            }
            self.problem.targets.estimate(estimates);
        });
        estimates
    }

    /// By held-out row and output.
    pub(super) fn held_out_scores(&self) -> impl Iterator<Item = f32> {
        self.held_out.iter().flat_map(|&row| self.outputs.iter().map(move |out| out.scores[row]))
    }

    /// The outputs as they were after so many rounds.
    pub(super) fn into_sums(self, rounds: usize) -> Vec<Sum> {
        let finish = |Output { mut sum, mut line_steps, .. }| {
            sum.trees.truncate(rounds);
            line_steps.truncate(rounds);
            if let Some(line) = self.problem.line.as_ref().filter(|_| !line_steps.is_empty()) {
                sum.add(line.sum(&line_steps), 1.0);
            }
            sum
        };
        self.outputs.into_iter().map(finish).collect()
    }
}
