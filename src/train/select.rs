//! Judges filters one at a time, and reduces a model to the significant ones.

use super::{
    Recipe, TrainError,
    data::{self, Data, Sample},
};
use crate::{
    input::Dataset,
    model::{BLOCK, MASK_BITS, Model, Parts, pack_votes},
};
use rayon::prelude::*;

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
        let (mut right, mut all, mut samples) = (0usize, 0usize, 0usize);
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

/// Each filter's accuracy and commonality on a data set of the model's kind.
pub fn feature_stats(model: &Model, dataset: &Dataset) -> Vec<FeatureStats> {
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
        self.masks[sample / BLOCK][filter * groups + class / MASK_BITS][sample % BLOCK]
            >> (class % MASK_BITS)
            & 1
            == 1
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
pub(super) fn reduce(model: &Model, data: &Data<'_>, recipe: &Recipe) -> Result<Model, TrainError> {
    let truths: Vec<_> = data.judges().iter().map(|sample: &Sample<'_>| sample.class).collect();
    let stats = Votes::new(model, &data::inputs(data.judges())).stats(&truths);
    let significant = |alpha: f32, beta: f32| -> Vec<_> {
        (0..stats.len())
            .filter(|&f| stats[f].accuracy >= alpha && stats[f].commonality <= beta)
            .collect()
    };
    let mut choices = vec![significant(recipe.alpha, recipe.beta)];
    if recipe.keep > 0 {
        // For each α, the β that leaves just enough filters.
        let alphas = stats.iter().step_by(stats.len().div_ceil(64)).map(|stats| stats.accuracy);
        let fitted = alphas.chain([0.0]).map(|alpha| {
            let mut filters = significant(alpha, 1.0);
            filters.sort_by(|&a, &b| stats[a].commonality.total_cmp(&stats[b].commonality));
            filters.truncate(recipe.keep);
            filters
        });
        choices = fitted.collect();
    }
    let (found, wanted) = (choices.iter().map(Vec::len).max().unwrap_or(0), recipe.keep.max(1));
    choices.retain(|filters| filters.len() >= wanted);
    best_subset(model, choices, data).ok_or(TrainError::TooFewFeatures {
        found,
        wanted,
        alpha: recipe.alpha,
        beta: recipe.beta,
    })
}

/// The model, cut down to whichever set of filters validates best.
pub(super) fn best_subset(
    model: &Model,
    choices: Vec<Vec<usize>>,
    data: &Data<'_>,
) -> Option<Model> {
    let scored = choices.into_iter().map(|mut filters| {
        filters.sort_unstable();
        let (parts, entries, classes) = (model.parts(), model.entries(), model.classes());
        let votes = filters.iter().flat_map(|&f| {
            (0..entries * classes).map(move |at| model.vote(f, at / classes, at % classes))
        });
        let wires = filters
            .iter()
            .flat_map(|&f| &parts.wires[f * parts.fan_in..][..parts.fan_in])
            .copied()
            .collect();
        let subset = Model::new(Parts { wires, votes: pack_votes(votes), ..parts.clone() })
            .expect("some filters of a model are one");
        (data.accuracy(&subset), subset)
    });
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, model)| model)
}
