//! Two training problems as least squares over bits, which is a QUBO.

use super::{
    Observer, TrainError,
    bifurcation::Qubo,
    data::{self, Best, Data},
    recipe::Recipe,
    select::{Votes, best_subset},
    wiring::Wiring,
};
use crate::model::{BLOCK, Filter, Model, Wire, pack_votes};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

/// The matrix is dense.
const MAX_BITS: usize = 4096;
/// The most contests, of a sample's class against a rival, that filters are chosen on.
const MAX_CONTESTS: usize = 40_000;
/// The most training samples that a problem is built from.
const MAX_SAMPLES: usize = 60_000;
/// The leads that a selection is asked for in turn, in votes for each filter kept.
const GOALS: [f32; 6] = [0.0625, 0.125, 0.25, 0.5, 1.0, 2.0];
/// The leads that table bits are asked for in turn, as shares of all filters.
const LEADS: [f32; 3] = [0.1, 0.2, 0.3];
/// Runs of the solver on a selection, and on one class's table bits.
const SELECTION_RUNS: usize = 16;
const TABLE_RUNS: usize = 4;

/// The best `keep` filters.
///
/// In a contest, filter f leads by d ∈ {−1, 0, 1}: its vote for the true class less its vote for
/// the rival. The chosen filters should lead by a set amount in the closest contests:
/// minimise Σ (goal − Σ x·d)², with Σ x = keep. Validation picks the goal.
pub(super) fn select(
    model: &Model,
    data: &Data<'_>,
    keep: usize,
    rng: &mut ChaCha8Rng,
) -> Result<Model, TrainError> {
    let size = model.filters();
    if size > MAX_BITS || keep > size {
        return Err(TrainError::Recipe(format!(
            "QUBO selection keeps some of at most {MAX_BITS} filters, not {keep} of {size}"
        )));
    }
    let leads = leads_in_closest_contests(model, data);
    let mean = |total: i32| total as f32 / leads[0].len() as f32;
    let mean_product = |at: usize| {
        let pairs = leads[at / size].iter().zip(&leads[at % size]);
        mean(pairs.map(|(&a, &b)| i32::from(a) * i32::from(b)).sum())
    };
    let quadratic: Vec<_> = (0..size * size).into_par_iter().map(mean_product).collect();
    let mean_lead = |leads: &Vec<i16>| mean(leads.iter().copied().map(i32::from).sum());

    let mut choices = Vec::new();
    for goal_per_filter in GOALS {
        let goal = goal_per_filter * keep as f32;
        let linear = leads.iter().map(|leads| -2.0 * goal * mean_lead(leads)).collect();
        let kept = Qubo { quadratic: &quadratic, linear }.solve(Some(keep), SELECTION_RUNS, rng);
        choices.push((0..size).filter(|&filter| kept[filter]).collect());
    }
    Ok(best_subset(model, choices, data).expect("there are choices"))
}

/// A sample's class against one rival. The closest come first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Contest {
    /// Between the two scores under the whole model.
    gap: u32,
    sample: usize,
    rival: usize,
}

/// By filter, its lead in each of the closest tenth of the contests.
fn leads_in_closest_contests(model: &Model, data: &Data<'_>) -> Vec<Vec<i16>> {
    let samples = data.some(MAX_SAMPLES);
    let inputs = data::inputs(samples);
    let scores = model.scores(&inputs).expect("the data suits the model");
    let mut contests = Vec::new();
    for (sample, scores) in scores.chunks(model.classes()).enumerate() {
        let truth = samples[sample].class;
        for rival in (0..scores.len()).filter(|&rival| rival != truth) {
            contests.push(Contest { gap: scores[truth].abs_diff(scores[rival]), sample, rival });
        }
    }
    contests.sort_unstable();
    contests.truncate(MAX_CONTESTS.min(contests.len().div_ceil(10)));

    let votes = Votes::new(model, &inputs);
    let leads_of = |filter| {
        let lead = |&Contest { sample, rival, .. }: &Contest| {
            let vote = |class| i16::from(votes.get(filter, sample, class));
            vote(samples[sample].class) - vote(rival)
        };
        contests.iter().map(lead).collect()
    };
    (0..model.filters()).into_par_iter().map(leads_of).collect()
}

/// A RAM model whose table bits are the unknowns, one QUBO for each class.
///
/// A class's score should be half the filters, plus a lead on its own samples.
pub(super) fn train_bits(
    data: &Data<'_>,
    recipe: &Recipe,
    rng: &mut ChaCha8Rng,
    observe: Observer<'_>,
) -> Result<Model, TrainError> {
    let size = recipe.filters << recipe.fan_in;
    if size > MAX_BITS {
        return Err(TrainError::Recipe(format!(
            "bifurcation solves for at most {MAX_BITS} entries, and filters × 2^fan-in is {size}"
        )));
    }
    let wires = Wiring::new(data, recipe)?.draw(recipe.filters, rng);
    let Counts { together, by_class } = Counts::new(data, recipe, &wires);

    let mut best = Best::default();
    for (index, lead) in LEADS.into_iter().enumerate() {
        let mut bits_by_class = Vec::new();
        for own in &by_class {
            let linear = (0..size).map(|entry| {
                let in_all_classes = together[entry * size + entry];
                -2.0 * recipe.filters as f32 * (0.5 * in_all_classes + lead * own[entry])
            });
            let qubo = Qubo { quadratic: &together, linear: linear.collect() };
            bits_by_class.push(qubo.solve(None, TABLE_RUNS, rng));
        }
        let votes = (0..size).flat_map(|entry| bits_by_class.iter().map(move |bits| bits[entry]));
        let model = Model::new(data.parts(recipe, Filter::Ram, wires.clone(), pack_votes(votes)))?;
        let accuracy = data.accuracy(&model);
        best.offer(model, accuracy);
        if observe(data.progress(index + 1, LEADS.len(), accuracy)).is_break() {
            break;
        }
    }
    best.model().ok_or(TrainError::Stopped)
}

/// How often the samples choose the entries of all filters, numbered end to end.
struct Counts {
    /// For each two entries, row by row.
    together: Vec<f32>,
    /// By class and entry.
    by_class: Vec<Vec<f32>>,
}

impl Counts {
    fn new(data: &Data<'_>, recipe: &Recipe, wires: &[Wire]) -> Self {
        let size = recipe.filters << recipe.fan_in;
        let mut together = vec![0.0; size * size];
        let mut by_class = vec![vec![0.0; size]; data.labels.len()];
        for samples in data.some(MAX_SAMPLES).chunks(BLOCK) {
            let block = data.block(samples).pooled(data.kind, recipe.pooling);
            let addresses: Vec<_> =
                wires.chunks(recipe.fan_in).map(|wires| block.read(wires)).collect();
            for (index, sample) in samples.iter().enumerate() {
                let chosen = |filter: usize| {
                    (filter << recipe.fan_in) + usize::from(addresses[filter][index])
                };
                let entries: Vec<_> = (0..recipe.filters).map(chosen).collect();
                for &entry in &entries {
                    by_class[sample.class][entry] += 1.0;
                    for other in &entries {
                        together[entry * size + other] += 1.0;
                    }
                }
            }
        }
        Self { together, by_class }
    }
}
