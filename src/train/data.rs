//! The samples of a run, split into those to learn from and those to validate on.

use super::{Progress, TrainError, Training, recipe::Recipe};
use crate::{
    input::{Dataset, InputKind, Task},
    model::{BLOCK, Block, Filter, MAX_CLASSES, Model, Parts, Votes, Wire, winner},
};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

/// A data set is repeated within an epoch until it is at least this share of the largest one.
const MIN_SHARE: f32 = 0.3;
/// In bytes, for the quantity that a regression predicts.
const LONGEST_NAME: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    pub(super) input: &'a [u8],
    pub(super) class: usize,
    /// Its place in [`Data::soft_labels`] and [`Data::values`], if there are any.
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
    /// For a regression, each sample's number. The one label is then the name of those.
    pub(super) values: Option<Vec<f64>>,
}

impl<'a> Data<'a> {
    pub(super) fn new(training: &Training<'a>, rng: &mut ChaCha8Rng) -> Result<Self, TrainError> {
        let Training { datasets, recipe, teacher, start, .. } = *training;
        let kind = datasets.first().ok_or(TrainError::Data)?.kind();
        let mut kinds = datasets.iter().map(Dataset::kind).chain(start.map(Model::input));
        if kinds.any(|other| other != kind) {
            return Err(TrainError::Data);
        }
        let values = match training.task() {
            Task::Classification => None,
            Task::Regression => {
                Some(datasets.iter().map(Dataset::values).collect::<Result<Vec<_>, _>>()?.concat())
            }
        };
        let (labels, soft_labels) = match (teacher, start) {
            (Some(teacher), _) => teacher.label(datasets)?,
            (None, Some(model)) => (model.labels().to_vec(), Vec::new()),
            (None, None) if values.is_some() => (vec![quantity(kind)], Vec::new()),
            (None, None) => (Dataset::classes(datasets), Vec::new()),
        };
        if values.is_none() && !(2..=MAX_CLASSES).contains(&labels.len()) {
            return Err(TrainError::Classes(labels.len()));
        }

        let mut data = Self {
            kind,
            labels,
            train: Vec::new(),
            epoch: Vec::new(),
            validation: Vec::new(),
            soft_labels,
            values,
        };
        let largest = datasets.iter().map(Dataset::count).max().unwrap_or(0);
        // The recipe has yet to be checked.
        let held_share = recipe.validation.clamp(0.0, 0.5);
        let mut first_number = 0;
        for dataset in datasets {
            let repeats = (MIN_SHARE * largest as f32 / dataset.count() as f32).ceil() as usize;
            for mut samples in data.by_class(dataset, first_number)? {
                samples.shuffle(rng);
                let (held_out, rest) =
                    samples.split_at((samples.len() as f32 * held_share) as usize);
                data.validation.extend(held_out);
                data.train.extend(rest);
                data.epoch.extend(rest.repeat(repeats));
            }
            first_number += dataset.count();
        }
        data.train.shuffle(rng);
        data.validation.shuffle(rng);
        Ok(data)
    }

    /// A data set's samples, under the teacher's class for each, or else under its label's.
    fn by_class(
        &self,
        dataset: &'a Dataset,
        first_number: usize,
    ) -> Result<Vec<Vec<Sample<'a>>>, TrainError> {
        let mut by_class = vec![Vec::new(); self.labels.len()];
        for (index, labelled) in dataset.class_numbers(&self.labels).into_iter().enumerate() {
            let number = first_number + index;
            let taught = self.soft_label(number).map(winner);
            let measured = self.values.is_some().then_some(0);
            let Some(class) = measured.or(taught).or(labelled) else {
                let label = &dataset.labels()[index];
                return Err(TrainError::Recipe(format!("the model has no class {label:?}")));
            };
            by_class[class].push(Sample { input: dataset.input(index), class, number });
        }
        Ok(by_class)
    }

    /// Up to `most` of the training samples, which stand for all since their order is random.
    pub(super) fn some(&self, most: usize) -> &[Sample<'a>] {
        &self.train[..self.train.len().min(most)]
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
        let judges = self.judges();
        let scores = model.scores(&inputs(judges)).expect("the model was made for this data");
        let answers = scores.chunks(self.labels.len()).map(winner);
        let right = answers.zip(judges).filter(|(answer, sample)| *answer == sample.class).count();
        right as f32 / judges.len() as f32
    }

    /// Leaves out an [`Self::accuracy`] that was measured on the training samples.
    pub(super) fn progress(&self, done: usize, total: usize, accuracy: f32) -> Progress {
        Progress { done, total, validation: (!self.validation.is_empty()).then_some(accuracy) }
    }

    /// `None` if there are no samples.
    pub(super) fn dataset(&self, samples: &[Sample<'_>]) -> Option<Dataset> {
        let label = |sample: &Sample<'_>| match &self.values {
            Some(values) => values[sample.number].to_string(),
            None => self.labels[sample.class].clone(),
        };
        Dataset::new(self.kind.clone(), inputs(samples), samples.iter().map(label).collect())
    }

    pub(super) fn parts(
        &self,
        recipe: &Recipe,
        filter: Filter,
        wires: Vec<Wire>,
        votes: Vec<u8>,
    ) -> Parts {
        Parts {
            input: self.kind.clone(),
            pooling: recipe.pooling,
            labels: self.labels.clone(),
            filter,
            fan_in: recipe.fan_in,
            wires,
            conjunctions: Vec::new(),
            votes: Votes::Bits(votes),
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
        parts.votes = Votes::Bits(vec![0; parts.vote_count()?.div_ceil(8)]);
        check_provable(&Model::new(parts)?)
    }
}

/// What a regression predicts: its column's name, if that is short enough to show.
fn quantity(kind: &InputKind) -> String {
    let name = match kind {
        InputKind::Table(schema) => schema.label.name.clone(),
        _ => None,
    };
    name.filter(|name| (1..=LONGEST_NAME).contains(&name.len())).unwrap_or_else(|| "value".into())
}

pub(super) fn check_provable(model: &Model) -> Result<(), TrainError> {
    crate::circuit::Circuit::new(model, Default::default())?;
    Ok(())
}

/// The most accurate of the models that it is offered, and of equals, the latest.
#[derive(Default)]
pub(super) struct Best(Option<(f32, Model)>);

impl Best {
    pub(super) fn offer(&mut self, model: Model, accuracy: f32) {
        if self.0.as_ref().is_none_or(|(best, _)| accuracy >= *best) {
            self.0 = Some((accuracy, model));
        }
    }

    pub(super) fn model(self) -> Option<Model> {
        self.0.map(|(_, model)| model)
    }
}

pub(super) fn inputs(samples: &[Sample<'_>]) -> Vec<u8> {
    samples.iter().map(|sample| sample.input).collect::<Vec<_>>().concat()
}
