//! Anything that can classify, whether or not it can be proved, and how well it does.

use crate::{
    evolve::Evolved,
    format::FileKind,
    input::{Dataset, InputError, InputKind},
    model::{Model, ModelError, winner},
};
use serde::Serialize;

/// What `predict` and `eval` take.
pub enum Classifier {
    /// A weightless network.
    Weightless(Model),
    /// A result of [`crate::evolve`].
    Evolved(Evolved),
}

/// Each class's score for each of some samples, end to end.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Scores {
    /// A weightless network's.
    Votes(Vec<u32>),
    /// An evolved classifier's.
    Reals(Vec<f32>),
}

impl Classifier {
    /// Reads either kind of file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        match FileKind::of(bytes) {
            Some(FileKind::Evolved) => Ok(Self::Evolved(Evolved::from_bytes(bytes)?)),
            _ => Model::from_bytes(bytes).map(Self::Weightless),
        }
    }

    /// What it reads.
    pub fn input(&self) -> &InputKind {
        match self {
            Self::Weightless(model) => model.input(),
            Self::Evolved(evolved) => evolved.input(),
        }
    }

    /// Its class names.
    pub fn labels(&self) -> &[String] {
        match self {
            Self::Weightless(model) => model.labels(),
            Self::Evolved(evolved) => evolved.labels(),
        }
    }

    /// The scores of inputs that lie end to end.
    pub fn scores(&self, inputs: &[u8]) -> Result<Scores, InputError> {
        match self {
            Self::Weightless(model) => model.scores(inputs).map(Scores::Votes),
            Self::Evolved(evolved) => evolved.scores(inputs).map(Scores::Reals),
        }
    }
}

impl Scores {
    /// Each sample's class.
    pub fn winners(&self, classes: usize) -> Vec<usize> {
        match self {
            Self::Votes(scores) => scores.chunks(classes).map(winner).collect(),
            Self::Reals(scores) => scores.chunks(classes).map(winner).collect(),
        }
    }

    /// Every score as text.
    pub fn to_strings(&self) -> Vec<String> {
        match self {
            Self::Votes(scores) => scores.iter().map(ToString::to_string).collect(),
            Self::Reals(scores) => scores.iter().map(ToString::to_string).collect(),
        }
    }

    fn get(&self, index: usize) -> f32 {
        match self {
            Self::Votes(scores) => scores[index] as f32,
            Self::Reals(scores) => scores[index],
        }
    }
}

/// A classifier's answers beside a data set's labels.
pub struct Evaluation {
    /// How often each true class got each answer.
    pub confusion: Vec<Vec<usize>>,
    /// Samples whose label is no class of the classifier. They count as wrong.
    pub unknown: usize,
    /// Each wrong sample's index and answer, the most confident first.
    pub mistakes: Vec<(usize, usize)>,
}

impl Evaluation {
    /// `scores` are those of `dataset`, from a classifier with these `labels`.
    pub fn new(labels: &[String], dataset: &Dataset, scores: &Scores) -> Self {
        let classes = labels.len();
        let (mut confusion, mut unknown, mut mistakes) =
            (vec![vec![0; classes]; classes], 0, Vec::new());
        for (index, (truth, answer)) in
            dataset.class_numbers(labels).into_iter().zip(scores.winners(classes)).enumerate()
        {
            let Some(truth) = truth else {
                unknown += 1;
                continue;
            };
            confusion[truth][answer] += 1;
            let lead = scores.get(index * classes + answer) - scores.get(index * classes + truth);
            mistakes.extend((truth != answer).then_some((lead, index, answer)));
        }
        mistakes.sort_by(|a, b| b.0.total_cmp(&a.0));
        Self {
            confusion,
            unknown,
            mistakes: mistakes.into_iter().map(|(_, index, answer)| (index, answer)).collect(),
        }
    }

    /// The number of right answers.
    pub fn correct(&self) -> usize {
        self.confusion.iter().enumerate().map(|(class, answers)| answers[class]).sum()
    }

    /// The number of samples.
    pub fn total(&self) -> usize {
        self.correct() + self.mistakes.len() + self.unknown
    }

    /// The share of right answers.
    pub fn accuracy(&self) -> f64 {
        self.correct() as f64 / self.total() as f64
    }
}
