//! Judges filters one at a time, and reduces a model to the significant ones.

use super::{
    TrainError,
    data::{self, Best, Data},
    recipe::Criteria,
};
use crate::{
    input::Dataset,
    model::{self, BLOCK, MASK_BITS, Model, Parts},
};
use rayon::prelude::*;

/// About this many values of α are tried, where a number of filters is to be kept.
const ALPHAS: usize = 64;

/// How useful one filter is on its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FeatureStats {
    /// How often it votes for the true class.
    pub accuracy: f32,
    /// The share of all classes that it votes for, on average.
    pub commonality: f32,
}

impl FeatureStats {
    /// `votes` are by sample and class.
    pub(super) fn of(
        mut votes: impl Iterator<Item = bool>,
        truths: impl Iterator<Item = usize>,
        classes: usize,
    ) -> Self {
        let mut right = 0usize;
        let mut all = 0usize;
        let mut samples = 0usize;
        for truth in truths {
            for (class, vote) in votes.by_ref().take(classes).enumerate() {
                right += usize::from(vote && class == truth);
                all += usize::from(vote);
            }
            samples += 1;
        }
        Self {
            accuracy: right as f32 / samples as f32,
            commonality: all as f32 / (samples * classes) as f32,
        }
    }
}

/// Each filter's accuracy and commonality on a data set of the model's kind. Filters with numbers
/// in them have neither.
pub fn feature_stats(model: &Model, dataset: &Dataset) -> Vec<FeatureStats> {
    if model.scale().is_some() {
        return Vec::new();
    }
    // No vote is right for a label that the model lacks.
    let truths: Vec<_> = dataset
        .class_numbers(model.labels())
        .into_iter()
        .map(|class| class.unwrap_or(usize::MAX))
        .collect();
    Votes::new(model, dataset.inputs()).stats(&truths)
}

/// What each filter says about each sample.
pub(super) struct Votes<'a> {
    model: &'a Model,
    /// By block of samples, then by filter and group of classes.
    masks: Vec<Vec<[u16; BLOCK]>>,
}

impl<'a> Votes<'a> {
    pub(super) fn new(model: &'a Model, inputs: &[u8]) -> Self {
        let of_block = |inputs| {
            let mut masks = Vec::new();
            model.for_each_vote(&model.block(inputs), |_, votes| masks.push(votes));
            masks
        };
        Self {
            model,
            masks: inputs.par_chunks(BLOCK * model.input().bytes()).map(of_block).collect(),
        }
    }

    #[inline]
    pub(super) fn get(&self, filter: usize, sample: usize, class: usize) -> bool {
        let groups = self.model.classes().div_ceil(MASK_BITS);
        let masks = &self.masks[sample / BLOCK][filter * groups + class / MASK_BITS];
        masks[sample % BLOCK] >> (class % MASK_BITS) & 1 == 1
    }

    fn stats(&self, truths: &[usize]) -> Vec<FeatureStats> {
        let classes = self.model.classes();
        let of_filter = |filter| {
            let votes = (0..truths.len())
                .flat_map(|sample| (0..classes).map(move |class| self.get(filter, sample, class)));
            FeatureStats::of(votes, truths.iter().copied(), classes)
        };
        (0..self.model.filters()).into_par_iter().map(of_filter).collect()
    }
}

/// αβ-reduction. With a number to keep, α and β are those that validate best.
pub(super) fn reduce(
    model: &Model,
    data: &Data<'_>,
    criteria: &Criteria,
) -> Result<Model, TrainError> {
    let truths: Vec<_> = data.judges().iter().map(|sample| sample.class).collect();
    let stats = Votes::new(model, &data::inputs(data.judges())).stats(&truths);
    let mut choices = match criteria.keep {
        None => vec![significant(&stats, criteria.alpha, criteria.beta)],
        Some(keep) => choices_of_size(&stats, keep.get()),
    };
    let found = choices.iter().map(Vec::len).max().unwrap_or(0);
    let wanted = criteria.keep.map_or(1, usize::from);
    choices.retain(|filters| filters.len() >= wanted);
    best_subset(model, choices, data).ok_or_else(|| TrainError::too_few_features(found, criteria))
}

fn significant(stats: &[FeatureStats], alpha: f32, beta: f32) -> Vec<usize> {
    let qualifies = |stats: FeatureStats| stats.accuracy >= alpha && stats.commonality <= beta;
    (0..stats.len()).filter(|&filter| qualifies(stats[filter])).collect()
}

/// For each of several α, the filters under the β that leaves no more than `keep`.
fn choices_of_size(stats: &[FeatureStats], keep: usize) -> Vec<Vec<usize>> {
    let alphas = stats.iter().step_by(stats.len().div_ceil(ALPHAS)).map(|stats| stats.accuracy);
    let least_common = |alpha| {
        let mut filters = significant(stats, alpha, 1.0);
        filters.sort_by(|&a, &b| stats[a].commonality.total_cmp(&stats[b].commonality));
        filters.truncate(keep);
        filters
    };
    alphas.chain([0.0]).map(least_common).collect()
}

/// The model, cut down to whichever set of filters validates best.
pub(super) fn best_subset(
    model: &Model,
    choices: Vec<Vec<usize>>,
    data: &Data<'_>,
) -> Option<Model> {
    let mut best = Best::default();
    for mut filters in choices {
        filters.sort_unstable();
        let subset = subset(model, &filters);
        let accuracy = data.accuracy(&subset);
        best.offer(subset, accuracy);
    }
    best.model()
}

fn subset(model: &Model, filters: &[usize]) -> Model {
    let parts = model.parts();
    let wires_of = |&filter: &usize| &parts.wires[filter * parts.fan_in..][..parts.fan_in];
    let wires = filters.iter().flat_map(wires_of).copied().collect();
    let bits = model.packed_votes(filters.iter().copied(), parts.voted_classes());
    let votes = match parts.votes {
        model::Votes::Floored(_) => model::Votes::Floored(bits),
        _ => model::Votes::Bits(bits),
    };
    Model::new(Parts { wires, votes, ..parts.clone() }).expect("some filters of a model are one")
}
