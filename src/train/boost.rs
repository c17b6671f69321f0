//! Newton boosting of oblivious trees, each of which is a RAM filter with numbers in it.
//!
//! Cross-validation tries a few styles of tree, and finds how far each should go. Those that do
//! best together then go as far on all rows, and are averaged.

mod blend;
mod booster;
mod column;
mod draw;
mod export;
mod favours;
mod histogram;
mod line;
mod outcome;
mod steps;
mod style;
mod targets;
#[cfg(test)]
mod tests;
mod tree;
mod trial;

use super::{
    Observer, TrainError,
    data::Data,
    recipe::{Boost, Recipe},
};
use crate::model::{Model, validate_interface};
use blend::Blend;
use booster::{Booster, Sum};
use column::Column;
use line::Line;
pub use outcome::CrossValidation;
use rand::Rng;
use rand_chacha::ChaCha8Rng;
use steps::{Steps, strides};
use style::{MANY_ROWS, Style};
use targets::Targets;
use trial::{Folds, Trial};

/// The share of Newton's step that each of a thousand trees takes in a trial.
const USUAL_RATE: f32 = 0.08;
const HIGHEST_RATE: f32 = 0.5;
/// More rows than this hold more to learn, and so bear a higher rate.
const USUAL_ROWS: f32 = 20_000.0;

/// What all runs on some data share.
struct Problem {
    columns: Vec<Column>,
    targets: Targets,
    /// Only where rows are few, and there are filters to spare for it.
    line: Option<Line>,
    /// The questions in each tree.
    depth: usize,
    /// A round adds one tree to each output.
    most_rounds: usize,
    rate: f32,
}

/// A model's trees, and how trees that were grown like them did on the folds.
struct Fit {
    sums: Vec<Sum>,
    /// As [`Trial::scores`].
    scores: Vec<f32>,
    /// As [`Trial::losses`].
    losses: Vec<(usize, f32)>,
}

pub(super) fn train(
    data: &Data<'_>,
    recipe: &Recipe,
    settings: &Boost,
    rng: &mut ChaCha8Rng,
    observe: Observer<'_>,
) -> Result<(Model, Option<CrossValidation>), TrainError> {
    // Whatever can fail does so before the work.
    validate_interface(data.kind, &data.labels)?;
    let stated = favours::stated(&settings.decision, data)?;
    let problem = Problem::new(data, recipe, settings)?;
    if settings.folds == 0 {
        let steps = &mut Steps::new(observe, 1);
        steps.start_stage(problem.most_rounds);
        let style = Style::sharp(problem.targets.rows());
        let sums = problem.run(style, problem.most_rounds, problem.rate, rng, steps);
        let favours = stated.unwrap_or_else(|| vec![0.0; data.labels.len()]);
        return Ok((export::model(&problem, data, &sums, favours)?, None));
    }

    let folds = Folds::new(&problem.targets, settings.folds);
    let found = problem.search(&folds, rng, observe);
    let (validation, favours) =
        CrossValidation::new(data, &problem.targets, &folds.rows(), &found, stated);
    Ok((export::model(&problem, data, &found.sums, favours)?, Some(validation)))
}

impl Problem {
    fn new(data: &Data<'_>, recipe: &Recipe, settings: &Boost) -> Result<Self, TrainError> {
        let columns = column::columns(data.kind, &data.train);
        if columns.is_empty() {
            return Err(TrainError::Recipe("no input varies, so there is nothing to learn".into()));
        }
        let targets = Targets::new(data);
        let outputs = targets.outputs();
        let most_rounds = recipe.filters / outputs;
        if most_rounds == 0 {
            let rule = format!("boosting {outputs} classes needs at least as many filters");
            return Err(TrainError::Recipe(rule));
        }
        let rate = settings.shrinkage.unwrap_or_else(|| suited_rate(targets.rows(), most_rounds));
        let depth = recipe.fan_in;
        let wants_line = outputs == 1 && targets.rows() <= MANY_ROWS && settings.folds > 0;
        let line = wants_line.then(|| Line::new(&columns, depth, most_rounds / 4)).flatten();
        let most_rounds = most_rounds - line.as_ref().map_or(0, Line::filters);
        Ok(Self { columns, targets, line, depth, most_rounds, rate })
    }

    /// Tries each style, and repeats the best of them on all rows.
    fn search(&self, folds: &Folds, rng: &mut impl Rng, observe: Observer<'_>) -> Fit {
        let styles = Style::worth_trying(self.targets.rows(), self.line.is_some());
        let steps = &mut Steps::new(observe, styles.len() + 1);
        let mut trials = Vec::new();
        for style in styles {
            if !steps.is_stopped() {
                trials.push(Trial::run(self, folds, style, rng, steps));
            }
        }
        let blend = Blend::best(self, &trials, &folds.rows());
        let refitted = blend.refit(self, rng, steps).map(|sums| (sums, blend.scores()));

        // Half of the last run would be worse than the best trial's own trees.
        let best = trials.into_iter().min_by(|a, b| a.loss.total_cmp(&b.loss));
        let Trial { sums, scores, losses, .. } = best.expect("the first style is always tried");
        let (sums, scores) = refitted.unwrap_or((sums, scores));
        Fit { sums, scores, losses }
    }

    /// Boosts on all rows.
    fn run(
        &self,
        style: Style,
        rounds: usize,
        rate: f32,
        rng: &mut impl Rng,
        steps: &mut Steps<'_>,
    ) -> Vec<Sum> {
        let mut booster = Booster::new(self, style, rate, &[], rng);
        for stride in strides(rounds) {
            if steps.is_stopped() {
                break;
            }
            booster.advance(stride);
            steps.advance(stride);
        }
        booster.into_sums(rounds)
    }

    /// Among many classes, few rows have much to say about any one.
    fn rows_per_tree(&self) -> f32 {
        let most = if self.has_few_rows() { 0.7 } else { 0.4 };
        let share = (2.0 / self.targets.outputs() as f32).clamp(0.1, most);
        share * self.targets.rows() as f32
    }

    fn has_few_rows(&self) -> bool {
        self.targets.rows() <= MANY_ROWS
    }

    fn has_classes(&self) -> bool {
        matches!(self.targets, Targets::Classes { .. })
    }
}

/// Fewer rounds must take longer steps.
fn suited_rate(rows: usize, rounds: usize) -> f32 {
    let for_rows = (rows as f32 / USUAL_ROWS).max(1.0).sqrt().sqrt();
    let for_rounds = (1000.0 / rounds as f32).sqrt();
    (USUAL_RATE * for_rows * for_rounds).min(HIGHEST_RATE)
}
