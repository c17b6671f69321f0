//! The samples of a run, split into those to learn from and those to validate on.

use super::{Progress, TrainError, Training};
use crate::{
    input::{Dataset, InputKind},
    model::{BLOCK, Block, Filter, MAX_CLASSES, Model, Parts, Wire, winner},
    train::Recipe,
};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

/// A data set is repeated within an epoch until it is at least this share of the largest one.
const MIN_SHARE: f32 = 0.3;

#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    pub(super) input: &'a [u8],
    pub(super) class: usize,
    /// Its place in [`Data::soft_labels`], if there are any.
    pub(super) number: usize,
}

pub(super) struct Data<'a> {
    pub(super) kind: &'a InputKind,
    pub(super) labels: Vec<String>,
    /// In random order, as are the validation samples.
    pub(super) train: Vec<Sample<'a>>,
    /// `train`, with the samples of small data sets repeated.
    pub(super) epoch: Vec<Sample<'a>>,
    pub(super) validation: Vec<Sample<'a>>,
    /// For unlabelled data, the teacher's probability of each class for each sample.
    pub(super) soft_labels: Vec<f32>,
}

impl<'a> Data<'a> {
    pub(super) fn new(training: &Training<'a>, rng: &mut ChaCha8Rng) -> Result<Self, TrainError> {
        let Training { datasets, recipe, teacher, start, .. } = *training;
        let kind = datasets.first().ok_or(TrainError::Data)?.kind();
        if datasets
            .iter()
            .map(Dataset::kind)
            .chain(start.map(Model::input))
            .any(|other| other != kind)
        {
            return Err(TrainError::Data);
        }
        let mut labels =
            start.map_or_else(|| Dataset::classes(datasets), |model| model.labels().to_vec());
        let mut soft_labels = Vec::new();
        if let Some(teacher) = teacher {
            (labels, soft_labels) = teacher.label(datasets)?;
        }
        if !(2..=MAX_CLASSES).contains(&labels.len()) {
            return Err(TrainError::Classes(labels.len()));
        }

        let mut data = Self {
            kind,
            labels,
            train: Vec::new(),
            epoch: Vec::new(),
            validation: Vec::new(),
            soft_labels,
        };
        let largest = datasets.iter().map(|dataset| dataset.labels().len()).max().unwrap_or(0);
        let mut numbers = 0..;
        for dataset in datasets {
            let mut by_class = vec![Vec::new(); data.labels.len()];
            for ((index, class), number) in
                dataset.class_numbers(&data.labels).into_iter().enumerate().zip(&mut numbers)
            {
                let taught = data.soft_label(number).map(winner);
                let unknown = || {
                    TrainError::Recipe(format!(
                        "the model has no class {:?}",
                        dataset.labels()[index]
                    ))
                };
                let class = taught.or(class).ok_or_else(unknown)?;
                by_class[class].push(Sample { input: dataset.input(index), class, number });
            }
            let repeats =
                (MIN_SHARE * largest as f32 / dataset.labels().len() as f32).ceil() as usize;
            for mut samples in by_class {
                samples.shuffle(rng);
                let (held_out, rest) = samples
                    .split_at((samples.len() as f32 * recipe.validation.clamp(0.0, 0.5)) as usize);
                data.validation.extend(held_out);
                data.train.extend(rest);
                data.epoch.extend(rest.repeat(repeats));
            }
        }
        data.train.shuffle(rng);
        data.validation.shuffle(rng);
        Ok(data)
    }

    pub(super) fn soft_label(&self, number: usize) -> Option<&[f32]> {
        self.soft_labels.get(number * self.labels.len()..(number + 1) * self.labels.len())
    }

    /// The samples that settings are chosen on: held-out ones, unless there are too few to hold.
    pub(super) fn judges(&self) -> &[Sample<'a>] {
        if self.validation.is_empty() { &self.train } else { &self.validation }
    }

    pub(super) fn block(&self, samples: &[Sample<'_>]) -> Block {
        debug_assert!(samples.len() <= BLOCK);
        Block::new(samples.iter().map(|sample| sample.input), self.kind.bytes())
    }

    pub(super) fn accuracy(&self, model: &Model) -> f32 {
        let scores =
            model.scores(&inputs(self.judges())).expect("the model was made for this data");
        let answers = scores.chunks(self.labels.len()).zip(self.judges());
        answers.filter(|(scores, sample)| winner(scores) == sample.class).count() as f32
            / self.judges().len() as f32
    }

    /// Leaves out an [`Self::accuracy`] that was measured on the training samples.
    pub(super) fn progress(&self, done: usize, total: usize, accuracy: f32) -> Progress {
        Progress { done, total, validation: (!self.validation.is_empty()).then_some(accuracy) }
    }

    pub(super) fn held_out(&self) -> Option<Dataset> {
        let labels = self.validation.iter().map(|sample| self.labels[sample.class].clone());
        Dataset::new(self.kind.clone(), inputs(&self.validation), labels.collect())
    }

    pub(super) fn parts(
        &self,
        recipe: &Recipe,
        filter: Filter,
        wires: Vec<Wire>,
        votes: Vec<u8>,
    ) -> Parts {
        let (input, labels) = (self.kind.clone(), self.labels.clone());
        Parts {
            input,
            pooling: recipe.pooling(),
            labels,
            filter,
            fan_in: recipe.fan_in,
            wires,
            votes,
        }
    }

    /// Fails now, rather than after training, if no model of this shape is valid and provable.
    pub(super) fn check_shape(
        &self,
        recipe: &Recipe,
        filter: Filter,
        wires: &[Wire],
    ) -> Result<(), TrainError> {
        let mut parts = self.parts(recipe, filter, wires.to_vec(), Vec::new());
        parts.votes = vec![0; parts.vote_count()?.div_ceil(8)];
        crate::circuit::Circuit::new(&Model::new(parts)?, Default::default())?;
        Ok(())
    }
}

pub(super) fn inputs(samples: &[Sample<'_>]) -> Vec<u8> {
    samples.iter().map(|sample| sample.input).collect::<Vec<_>>().concat()
}
