//! Draws the rows on which a tree chooses its questions.

use super::targets::Pull;
use rand::{Rng, RngExt};

/// More rows than this choose no better questions, and their sums would strain an `f32`.
const MOST_ROWS: f32 = 65_536.0;
/// How much a row's curvature counts towards its chance, beside its slope.
const CURVATURE_WEIGHT: f32 = 0.3;

/// Some rows that stand for all.
pub(super) struct Draw {
    pub(super) rows: Vec<u32>,
    /// Each divided by its row's chance, so that sums are unbiased.
    pub(super) pulls: Vec<Pull>,
}

impl Draw {
    /// Takes at most about `wanted` rows. Unless the draw is even, a row that pulls harder has a
    /// better chance. One that does not pull never has any.
    pub(super) fn new(pulls: &[Pull], wanted: f32, is_even: bool, rng: &mut impl Rng) -> Self {
        let strength = |pull: &Pull| {
            let strength = pull.slope.abs() + CURVATURE_WEIGHT * pull.curvature;
            if is_even { f32::from(strength > 0.0) } else { strength }
        };
        let total: f64 = pulls.iter().map(|pull| f64::from(strength(pull))).sum();
        let scale = wanted.min(MOST_ROWS) / (total as f32).max(1e-12);
        let chance = |pull: &Pull| (scale * strength(pull)).min(1.0);

        // Every row is written and only a drawn one kept, since a branch would be mispredicted.
        let mut rows = vec![0; pulls.len()];
        let mut drawn = 0;
        for (row, pull) in (0..).zip(pulls) {
            rows[drawn] = row;
            drawn += usize::from(rng.random::<f32>() < chance(pull));
        }
        rows.truncate(drawn);

        let weighted = |&row: &u32| {
            let pull = &pulls[row as usize];
            Pull { slope: pull.slope / chance(pull), curvature: pull.curvature / chance(pull) }
        };
        Self { pulls: rows.iter().map(weighted).collect(), rows }
    }

    /// About what a question would gain if it had nothing to do with the targets.
    pub(super) fn chance_gain(&self) -> f32 {
        let squares: f32 = self.pulls.iter().map(|pull| pull.slope * pull.slope).sum();
        let curvature: f32 = self.pulls.iter().map(|pull| pull.curvature).sum();
        squares / curvature.max(1e-6)
    }
}
