//! Cross-validation: how many rounds a style should run, and how good it then is.

use super::{
    Problem,
    booster::{Booster, Sum},
    steps::{Steps, strides},
    style::Style,
    targets::Targets,
};
use rand::Rng;
use rayon::prelude::*;

/// Folds are left out in turn only until this many rows have been, which measures well enough.
const ENOUGH_ROWS: usize = 3000;
/// A trial goes on for this many rounds after its best, and a quarter as many as that took.
const PATIENCE: usize = 40;

/// The sets of rows that are held out in turn, each of them sorted.
pub(super) struct Folds(Vec<Vec<usize>>);

impl Folds {
    /// Each gets its share of every class, or of every range of values.
    pub(super) fn new(targets: &Targets, count: usize) -> Self {
        let rows = targets.sorted_rows();
        let count = count.min(rows.len());
        let used = (ENOUGH_ROWS * count).div_ceil(rows.len()).min(count);
        let deal = |first: usize| {
            let mut fold: Vec<_> = rows[first..].iter().step_by(count).copied().collect();
            fold.sort_unstable();
            fold
        };
        Self((0..used).map(deal).collect())
    }

    pub(super) fn rows(&self) -> Vec<usize> {
        self.0.concat()
    }
}

/// A style at its best.
pub(super) struct Trial {
    pub(super) style: Style,
    pub(super) rounds: usize,
    pub(super) loss: f32,
    /// By row of [`Folds::rows`] and output, each from the trees that did not learn that row.
    pub(super) scores: Vec<f32>,
    /// The trees that were learned without the first fold.
    pub(super) sums: Vec<Sum>,
    /// The number of filters and the loss, each time that it was measured.
    pub(super) losses: Vec<(usize, f32)>,
}

impl Trial {
    /// Boosts without each fold, side by side, until the loss on the folds stops falling.
    pub(super) fn run(
        problem: &Problem,
        folds: &Folds,
        style: Style,
        rng: &mut impl Rng,
        steps: &mut Steps<'_>,
    ) -> Self {
        let mut boosters: Vec<_> = folds
            .0
            .iter()
            .map(|fold| Booster::new(problem, style, problem.rate, fold, rng))
            .collect();
        let rows = folds.rows();
        let mut best = Self {
            style,
            rounds: 0,
            loss: f32::INFINITY,
            scores: Vec::new(),
            sums: Vec::new(),
            losses: Vec::new(),
        };

        steps.start_stage(problem.most_rounds);
        let mut rounds = 0;
        for stride in strides(problem.most_rounds) {
            boosters.par_iter_mut().for_each(|booster| booster.advance(stride));
            steps.advance(stride);
            rounds += stride;
            let scores: Vec<_> = boosters.iter().flat_map(Booster::held_out_scores).collect();
            let loss = problem.targets.mean_loss(&rows, &scores);
            best.losses.push((rounds * problem.targets.outputs(), loss));
            if loss < best.loss || best.rounds == 0 {
                best = Self { rounds, loss, scores, ..best };
            }
            let is_stale = rounds > best.rounds + best.rounds / 4 + PATIENCE;
            if steps.is_stopped() || is_stale {
                break;
            }
        }
        Self { sums: boosters.swap_remove(0).into_sums(best.rounds), ..best }
    }
}
