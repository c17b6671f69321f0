//! Anything that can classify, whether or not it can be proved, and how well it does.

#[cfg(feature = "gpu")]
use crate::{
    compute::{Gpu, GpuError, GpuModel},
    prover::Backend,
};
use crate::{
    evolve::Evolved,
    format::FileKind,
    input::{Dataset, InputError, InputKind},
    model::{Model, ModelError, winner},
    text::quoted,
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

/// Why a classifier cannot be measured.
#[derive(Debug, thiserror::Error)]
pub enum EvalError {
    /// The data shares no label with the classifier.
    #[error("no label, such as {}, is among the model's: {}", quoted(example), known.join(", "))]
    NoKnownLabel {
        /// One of the data's.
        example: String,
        /// The classifier's.
        known: Vec<String>,
    },
    /// The GPU was asked to run an evolved classifier.
    #[error("an evolved classifier runs only on the CPU")]
    EvolvedOnGpu,
    /// The GPU cannot be used.
    #[cfg(feature = "gpu")]
    #[error(transparent)]
    Gpu(#[from] GpuError),
    /// The data is of another kind than the classifier reads.
    #[error(transparent)]
    Input(#[from] InputError),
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

    /// The classifier on a GPU, if `backend` asks for that. `auto` does not: one pass over data
    /// takes the CPU less time than we expect opening a GPU to take.
    #[cfg(feature = "gpu")]
    pub async fn on_gpu(&self, backend: Backend) -> Result<Option<GpuModel>, EvalError> {
        match self {
            _ if !matches!(backend, Backend::Gpu) => Ok(None),
            Self::Weightless(model) => Ok(Some(GpuModel::new(Gpu::request(true).await?, model)?)),
            Self::Evolved(_) => Err(EvalError::EvolvedOnGpu),
        }
    }

    /// How it does on a data set, on the CPU.
    pub fn evaluate(&self, dataset: &Dataset) -> Result<Evaluation, EvalError> {
        self.judge(dataset, &self.scores(dataset.inputs())?)
    }

    /// How it does on a data set, given its scores there. Some label must be one of its classes.
    pub fn judge(&self, dataset: &Dataset, scores: &Scores) -> Result<Evaluation, EvalError> {
        let evaluation = Evaluation::new(self.labels(), dataset, scores);
        if evaluation.unknown.len() == dataset.count() {
            let example = dataset.labels()[0].clone();
            return Err(EvalError::NoKnownLabel { example, known: self.labels().to_vec() });
        }
        Ok(evaluation)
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
    /// The samples whose label is no class of the classifier. They count as wrong.
    pub unknown: Vec<usize>,
    /// The other wrong samples, the most confident first.
    pub mistakes: Vec<Mistake>,
}

/// A sample that got a wrong answer.
pub struct Mistake {
    /// Its place in the data set.
    pub sample: usize,
    /// The class that it was taken for.
    pub answer: usize,
    /// How far that class's score is above the true one's.
    pub lead: f32,
}

impl Evaluation {
    /// `scores` are those of `dataset`, from a classifier with these `labels`.
    pub fn new(labels: &[String], dataset: &Dataset, scores: &Scores) -> Self {
        let classes = labels.len();
        let answers = scores.winners(classes);
        let mut confusion = vec![vec![0; classes]; classes];
        let mut unknown = Vec::new();
        let mut mistakes = Vec::new();
        for (sample, truth) in dataset.class_numbers(labels).into_iter().enumerate() {
            let Some(truth) = truth else {
                unknown.push(sample);
                continue;
            };
            let answer = answers[sample];
            confusion[truth][answer] += 1;
            if answer != truth {
                let score = |class| scores.get(sample * classes + class);
                mistakes.push(Mistake { sample, answer, lead: score(answer) - score(truth) });
            }
        }
        mistakes.sort_by(|a, b| b.lead.total_cmp(&a.lead));
        Self { confusion, unknown, mistakes }
    }

    /// The share of one true class's samples that got an answer.
    pub fn share(&self, class: usize, answer: usize) -> f32 {
        let answers = &self.confusion[class];
        answers[answer] as f32 / answers.iter().sum::<usize>().max(1) as f32
    }

    /// The number of right answers.
    pub fn correct(&self) -> usize {
        self.confusion.iter().enumerate().map(|(class, answers)| answers[class]).sum()
    }

    /// The number of samples.
    pub fn total(&self) -> usize {
        self.correct() + self.mistakes.len() + self.unknown.len()
    }

    /// The share of right answers.
    pub fn accuracy(&self) -> f64 {
        self.correct() as f64 / self.total() as f64
    }
}
