//! Averages the styles that do best together. On few rows, that is safer than trusting the best.

use super::{HIGHEST_RATE, Problem, booster::Sum, steps::Steps, trial::Trial};
use rand::Rng;

/// The last run takes up to this many steps for each of a trial's, which averages out their noise.
const FINER: usize = 8;
/// Where styles must share the filters, one step may stand for up to this many.
const COARSER: f32 = 1.5;
/// The last run goes this much further than a trial, since it has more rows.
const FURTHER: f32 = 1.1;
/// More rows help most where they are few.
const FURTHER_ON_FEW_ROWS: f32 = 1.3;

/// The mean of some trials.
pub(super) struct Blend<'a>(Vec<&'a Trial>);

impl<'a> Blend<'a> {
    /// Of all sets of trials that fit in the filters, the one with the least loss on `rows`.
    pub(super) fn best(problem: &Problem, trials: &'a [Trial], rows: &[usize]) -> Self {
        let members = |set: usize| {
            let chosen = (0..trials.len()).filter(|trial| set >> trial & 1 == 1);
            Self(chosen.map(|trial| &trials[trial]).collect())
        };
        let fits = |blend: &Self| {
            let most = problem.most_rounds;
            blend.0.len() <= most && blend.rounds() as f32 <= COARSER * most as f32
        };
        let blends = (1..1 << trials.len()).map(members).filter(fits);
        let measured =
            blends.map(|blend| (problem.targets.mean_loss(rows, &blend.scores()), blend));
        measured.min_by(|a, b| a.0.total_cmp(&b.0)).expect("one trial fits").1
    }

    /// As [`Trial::scores`].
    pub(super) fn scores(&self) -> Vec<f32> {
        let sum = |place: usize| self.0.iter().map(|trial| trial.scores[place]).sum::<f32>();
        (0..self.0[0].scores.len()).map(|place| sum(place) / self.0.len() as f32).collect()
    }

    /// Repeats the trials on all rows, unless it is stopped.
    pub(super) fn refit(
        &self,
        problem: &Problem,
        rng: &mut impl Rng,
        steps: &mut Steps<'_>,
    ) -> Option<Vec<Sum>> {
        // Each trial gets one round, and its share of the others.
        let spare = (FINER * self.rounds()).min(problem.most_rounds) - self.0.len();
        let shares = self.0.iter().map(|trial| 1 + spare * trial.rounds / self.rounds());
        steps.start_stage(shares.clone().sum());

        let further = if problem.has_few_rows() { FURTHER_ON_FEW_ROWS } else { FURTHER };
        let mut blended = vec![Sum::default(); problem.targets.outputs()];
        for (trial, rounds) in self.0.iter().zip(shares) {
            let distance = further * problem.rate * trial.rounds as f32;
            let rate = (distance / rounds as f32).min(HIGHEST_RATE.max(problem.rate));
            let sums = problem.run(trial.style, rounds, rate, rng, steps);
            if steps.is_stopped() {
                return None;
            }
            for (blended, sum) in blended.iter_mut().zip(sums) {
                blended.add(sum, 1.0 / self.0.len() as f32);
            }
        }
        Some(blended)
    }

    fn rounds(&self) -> usize {
        self.0.iter().map(|trial| trial.rounds).sum()
    }
}
