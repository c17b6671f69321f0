//! Two training problems as least squares over bits, which is a QUBO.

use super::{
    Observer, Recipe, TrainError,
    bifurcation::Qubo,
    data::{self, Data},
    gradient::wiring::Wiring,
    select::{Votes, best_subset},
};
use crate::model::{BLOCK, Filter, Model, pack_votes};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

/// The matrix is dense.
const MAX_BITS: usize = 4096;
/// The most contests, of a sample's class against a rival, that filters are chosen on.
const MAX_CONTESTS: usize = 40_000;
/// The most training samples that a problem is built from.
const MAX_SAMPLES: usize = 60_000;

/// The best `keep` filters.
///
/// In a contest, filter f leads by d ∈ {−1, 0, 1}: its vote for the true class less its vote for
/// the rival. The chosen filters should lead by a set amount in the closest contests:
/// minimise Σ (goal − Σ x·d)², with Σ x = keep. Validation picks the goal.
pub(super) fn select(
    model: &Model,
    data: &Data<'_>,
    recipe: &Recipe,
    rng: &mut ChaCha8Rng,
) -> Result<Model, TrainError> {
    let (size, keep, classes) = (model.filters(), recipe.keep, model.classes());
    if size > MAX_BITS || keep > size {
        return Err(TrainError::Recipe(format!(
            "QUBO selection keeps some of at most {MAX_BITS} filters, not {keep} of {size}"
        )));
    }
    let samples = &data.train[..data.train.len().min(MAX_SAMPLES)];
    let inputs = data::inputs(samples);
    let (votes, scores) =
        (Votes::new(model, &inputs), model.scores(&inputs).expect("the data suits the model"));
    let mut contests = Vec::new();
    for (index, (scores, sample)) in scores.chunks(classes).zip(samples).enumerate() {
        let rivals = (0..classes).filter(|&rival| rival != sample.class);
        contests.extend(
            rivals.map(|rival| (scores[sample.class].abs_diff(scores[rival]), index, rival)),
        );
    }
    contests.sort_unstable();
    contests.truncate(MAX_CONTESTS.min(contests.len().div_ceil(10)));
    let leads_of = |filter| -> Vec<i16> {
        let vote = |index, class| i16::from(votes.get(filter, index, class));
        contests
            .iter()
            .map(|&(_, index, rival)| vote(index, samples[index].class) - vote(index, rival))
            .collect()
    };
    let leads: Vec<_> = (0..size).into_par_iter().map(leads_of).collect();

    let mean = |total: i32| total as f32 / contests.len() as f32;
    let product = |at: usize| {
        mean(
            leads[at / size]
                .iter()
                .zip(&leads[at % size])
                .map(|(&a, &b)| i32::from(a) * i32::from(b))
                .sum(),
        )
    };
    let quadratic: Vec<_> = (0..size * size).into_par_iter().map(product).collect();

    let choices = [0.0625, 0.125, 0.25, 0.5, 1.0, 2.0].map(|goal_per_filter| {
        let goal = goal_per_filter * keep as f32;
        let linear =
            leads.iter().map(|leads| -2.0 * goal * mean(leads.iter().map(|&d| i32::from(d)).sum()));
        let bits =
            Qubo { quadratic: &quadratic, linear: linear.collect() }.solve(Some(keep), 16, rng);
        (0..size).filter(|&filter| bits[filter]).collect()
    });
    Ok(best_subset(model, choices.to_vec(), data).expect("there are choices"))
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
    let (size, classes) = (recipe.filters << recipe.fan_in, data.labels.len());
    if size > MAX_BITS {
        return Err(TrainError::Recipe(format!(
            "bifurcation solves for at most {MAX_BITS} entries, and filters × 2^fan-in is {size}"
        )));
    }
    let wires = Wiring::new(data, recipe)?.draw(recipe.filters, rng);
    // How often two entries are chosen together, and how often each is chosen in each class.
    let (mut together, mut by_class) =
        (vec![0.0f32; size * size], vec![vec![0.0f32; size]; classes]);
    for samples in data.train[..data.train.len().min(MAX_SAMPLES)].chunks(BLOCK) {
        let block = data.block(samples).pooled(data.kind, recipe.pooling());
        let addresses: Vec<_> =
            wires.chunks(recipe.fan_in).map(|wires| block.read(wires)).collect();
        let entries = |sample: usize| {
            addresses
                .iter()
                .enumerate()
                .map(move |(filter, of)| filter << recipe.fan_in | usize::from(of[sample]))
        };
        for (index, sample) in samples.iter().enumerate() {
            for entry in entries(index) {
                by_class[sample.class][entry] += 1.0;
                entries(index).for_each(|other| together[entry * size + other] += 1.0);
            }
        }
    }

    let (leads, mut best) = ([0.1, 0.2, 0.3], None::<(f32, Model)>);
    for (index, lead) in leads.into_iter().enumerate() {
        let solve = |own: &Vec<f32>| {
            let linear = (0..size).map(|entry| {
                -2.0 * recipe.filters as f32
                    * (0.5 * together[entry * size + entry] + lead * own[entry])
            });
            Qubo { quadratic: &together, linear: linear.collect() }.solve(None, 4, rng)
        };
        let bits: Vec<_> = by_class.iter().map(solve).collect();
        let votes =
            pack_votes((0..size).flat_map(|entry| bits.iter().map(move |class| class[entry])));
        let model = Model::new(data.parts(recipe, Filter::Ram, wires.clone(), votes))?;
        let accuracy = data.accuracy(&model);
        best = best.filter(|(earlier, _)| *earlier > accuracy).or(Some((accuracy, model)));
        if observe(data.progress(index + 1, leads.len(), accuracy)).is_break() {
            break;
        }
    }
    best.map(|(_, model)| model).ok_or(TrainError::Stopped)
}
