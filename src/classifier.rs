//! Anything that gives a class or a number, whether or not it can be proved, and how well it does.

mod answer;
mod beliefs;
mod evaluation;
mod predictions;
mod residuals;

#[cfg(feature = "gpu")]
use crate::{
    compute::{Gpu, GpuError, GpuModel},
    prover::Backend,
};
use crate::{
    evolve::Evolved,
    format::FileKind,
    input::{Dataset, InputError, InputKind, NotANumber},
    model::{Model, ModelError, winner},
    text::quoted,
};
pub use answer::Answer;
pub use evaluation::{Evaluation, Mistake};
pub use predictions::{PredictError, Predictions};
pub use residuals::Residuals;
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

/// A classifier's answers beside a data set's labels, for either task.
#[derive(Clone, Debug)]
pub enum Quality {
    /// Those that are classes.
    Classes(Evaluation),
    /// Those that are numbers.
    Values(Residuals),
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
    /// A regression was asked for its accuracy.
    #[error("this model predicts a number, so it has errors and no accuracy")]
    NoClasses,
    /// A regression cannot be compared with some label.
    #[error(transparent)]
    NotANumber(#[from] NotANumber),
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

    /// How its classes do on a data set, on the CPU. [`Classifier::measure`] takes a regression too.
    pub fn evaluate(&self, dataset: &Dataset) -> Result<Evaluation, EvalError> {
        self.judge(dataset, &self.scores(dataset.inputs())?)
    }

    /// How its classes do on a data set, given its scores there.
    pub fn judge(&self, dataset: &Dataset, scores: &Scores) -> Result<Evaluation, EvalError> {
        match self.measure(dataset, scores)? {
            Quality::Classes(evaluation) => Ok(evaluation),
            Quality::Values(_) => Err(EvalError::NoClasses),
        }
    }

    /// How it does on a data set, given its scores there. Some label must be one of its classes,
    /// or for a regression, every label a number.
    pub fn measure(&self, dataset: &Dataset, scores: &Scores) -> Result<Quality, EvalError> {
        let probabilities = match self.numbers(scores) {
            Some(answers) if self.predicts_value() => {
                let truths = dataset.values()?.to_vec();
                return Ok(Quality::Values(Residuals { truths, answers }));
            }
            other => other,
        };
        let evaluation = Evaluation::with_probabilities(
            self.labels(),
            dataset,
            scores,
            probabilities.as_deref(),
        );
        if evaluation.unknown.len() == dataset.count() {
            let example = dataset.labels()[0].clone();
            return Err(EvalError::NoKnownLabel { example, known: self.labels().to_vec() });
        }
        Ok(Quality::Classes(evaluation))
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

    fn get(&self, index: usize) -> f64 {
        match self {
            Self::Votes(scores) => scores[index].into(),
            Self::Reals(scores) => scores[index].into(),
        }
    }
}
