//! Trains RAM networks by gradient descent.
//!
//! The result depends on the data, the recipe and the seed alone, not on the CPU or its threads.

mod distort;
mod tables;
mod wiring;

use crate::{
    input::Dataset,
    model::{BLOCK, Filter, MAX_CLASSES, Model, ModelError, Parts, Wire},
};
pub use distort::Distortion;
use maybe_rayon::prelude::*;
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use tables::{Step, Tables};

/// Samples that are distorted and addressed together, while the previous batch is learned.
const BATCH: usize = 16 * BLOCK;
/// A data set is repeated within an epoch until it is at least this share of the largest one.
const MIN_SHARE: f32 = 0.3;

/// The settings of a training run.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// Filters in the model.
    pub filters: usize,
    /// Inputs to each filter.
    pub fan_in: usize,
    /// The smallest and largest side of the square from which a filter draws its inputs.
    pub window: [usize; 2],
    /// The levels with which inputs are compared.
    pub thresholds: Vec<u8>,
    /// Passes over the data.
    pub epochs: usize,
    /// Adagrad's rate at the start. It falls to zero.
    pub rate: f32,
    /// The logit of a class for which all of `n` filters vote is this times √n.
    pub sharpness: f32,
    /// How far, in logits, the true class is asked to lead.
    pub margin: f32,
    /// How samples are varied each time they are shown.
    pub distortion: Distortion,
}

impl Recipe {
    /// The names that [`Recipe::named`] knows. The first is the built-in model's.
    pub const NAMES: [&str; 2] = ["digits", "quick"];

    /// A built-in recipe.
    pub fn named(name: &str) -> Option<Self> {
        let v = |k: &str, d: f32| std::env::var(k).map_or(d, |s| s.parse().unwrap());
        let digits = Self {
            filters: 1000,
            fan_in: 6,
            window: [v("W0", 7.) as usize, v("W1", 9.) as usize],
            thresholds: vec![v("T", 100.) as u8],
            epochs: v("E", 30.) as usize,
            rate: v("R", 0.5),
            sharpness: v("S", 3.0),
            margin: v("M", 3.0),
            distortion: Distortion {
                turn: v("TU", 0.15),
                scale: v("SC", 0.09),
                shear: v("SH", 0.15),
                shift: 1.0,
                warp: v("WA", 1.0),
                gain: v("G", 0.4),
            },
        };
        match name {
            "digits" => Some(digits),
            "quick" => Some(Self { epochs: 5, ..digits }),
            _ => None,
        }
    }
}

/// Why training could not start.
#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    /// No data was given, or the sets hold different kinds of input.
    #[error("training needs one or more data sets with the same kind of input")]
    Data,
    /// There are too few or too many labels.
    #[error("training needs 2 to {MAX_CLASSES} classes, and the data has {0}")]
    Classes(usize),
    /// The recipe has no thresholds, or its windows are out of order.
    #[error("a recipe needs a threshold, and window sides from small to large")]
    Recipe,
    /// The recipe and data describe an invalid model.
    #[error(transparent)]
    Model(#[from] ModelError),
}

/// How far training has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// Epochs finished.
    pub epochs: usize,
    /// The share of the last epoch's distorted samples that were classified correctly.
    pub accuracy: f32,
}

#[derive(Clone, Copy)]
struct Sample<'a> {
    input: &'a [u8],
    class: usize,
}

/// Trains a model on all of `datasets`, calling `report` after each epoch.
pub fn train(
    datasets: &[Dataset],
    recipe: &Recipe,
    seed: u64,
    mut report: impl FnMut(Progress),
) -> Result<Model, TrainError> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let untrained = untrained_model(datasets, recipe, &mut rng)?;
    let mut samples = epoch_samples(datasets, untrained.labels());
    let mut tables = Tables::new(&untrained, recipe);

    for epoch in 0..recipe.epochs {
        samples.shuffle(&mut rng);
        let batches: Vec<_> = samples.chunks(BATCH).collect();
        let mut addresses = address(batches[0], &untrained, recipe, &mut rng);
        let mut correct = 0;
        for (index, batch) in batches.iter().enumerate() {
            let done = (epoch as f32 + index as f32 / batches.len() as f32) / recipe.epochs as f32;
            let next = batches.get(index + 1).copied().unwrap_or_default();
            let classes = batch.iter().map(|sample| sample.class);
            let (hits, next_addresses) = maybe_rayon::join(
                || tables.learn(&addresses, classes, Step::at(done, recipe)),
                || address(next, &untrained, recipe, &mut rng),
            );
            correct += hits;
            addresses = next_addresses;
        }
        report(Progress { epochs: epoch + 1, accuracy: correct as f32 / samples.len() as f32 });
    }
    Ok(Model::new(Parts { votes: tables.votes(), ..untrained.parts().clone() })?)
}

/// A model with its final shape and wiring and no votes, so that a bad shape fails at once.
fn untrained_model(
    datasets: &[Dataset],
    recipe: &Recipe,
    rng: &mut ChaCha8Rng,
) -> Result<Model, TrainError> {
    let input = datasets.first().ok_or(TrainError::Data)?.kind();
    if datasets.iter().any(|dataset| dataset.kind() != input) {
        return Err(TrainError::Data);
    }
    let mut labels: Vec<_> = datasets.iter().flat_map(Dataset::labels).collect();
    labels.sort_by_cached_key(|&label| (label.parse::<i64>().unwrap_or(i64::MAX), label));
    labels.dedup();
    if !(2..=MAX_CLASSES).contains(&labels.len()) {
        return Err(TrainError::Classes(labels.len()));
    }
    if recipe.thresholds.is_empty() || !(1..=recipe.window[1]).contains(&recipe.window[0]) {
        return Err(TrainError::Recipe);
    }
    let entries = 1 << recipe.fan_in.min(crate::model::MAX_RAM_FAN_IN);
    Ok(Model::new(Parts {
        input: input.clone(),
        pooling: crate::model::Pooling::NONE,
        filter: Filter::Ram,
        fan_in: recipe.fan_in,
        wires: (0..recipe.filters).flat_map(|_| wiring::draw(input, recipe, rng)).collect(),
        votes: vec![0; (recipe.filters * entries * labels.len()).div_ceil(8)],
        labels: labels.into_iter().cloned().collect(),
    })?)
}

fn epoch_samples<'a>(datasets: &'a [Dataset], labels: &[String]) -> Vec<Sample<'a>> {
    let largest = datasets.iter().map(|dataset| dataset.labels().len()).max().unwrap_or(0);
    let mut samples = Vec::new();
    for dataset in datasets {
        let inputs = dataset.inputs().chunks_exact(dataset.kind().bytes());
        let once = inputs.zip(dataset.labels()).map(|(input, label)| {
            let class = labels.iter().position(|known| known == label);
            Sample { input, class: class.expect("the labels came from this data") }
        });
        let repeats = (MIN_SHARE * largest as f32 / once.len() as f32).ceil() as usize;
        samples.extend(once.collect::<Vec<_>>().repeat(repeats));
    }
    samples
}

/// Distorts the samples, and gives for each the entry that it selects in every filter.
fn address(samples: &[Sample], model: &Model, recipe: &Recipe, rng: &mut ChaCha8Rng) -> Vec<u8> {
    let (kind, filters) = (model.input(), model.filters());
    // Each block has a generator of its own, so that threads cannot reorder the draws.
    let blocks: Vec<_> = samples.chunks(BLOCK).map(|b| (b, ChaCha8Rng::from_rng(rng))).collect();
    let mut addresses = vec![0; samples.len() * filters];
    addresses.par_chunks_mut(BLOCK * filters).zip(blocks).for_each(|(out, (samples, mut rng))| {
        let distorted: Vec<_> =
            samples.iter().map(|s| recipe.distortion.apply(kind, s.input, &mut rng)).collect();
        let block = model.block(&distorted.concat());
        let by_filter: Vec<_> = model.wiring().map(|wires: &[Wire]| block.read(wires)).collect();
        for (sample, out) in out.chunks_exact_mut(filters).enumerate() {
            for (address, entries) in out.iter_mut().zip(&by_filter) {
                *address = entries[sample];
            }
        }
    });
    addresses
}
