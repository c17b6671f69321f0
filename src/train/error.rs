//! Why training fails.

use super::Criteria;
use crate::{
    input::NotANumber,
    model::{MAX_CLASSES, ModelError},
};

/// Why there is no model.
#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    /// No data was given, or it does not all hold one kind of input.
    #[error(
        "training needs data, all with the same kind of input as any model that it starts from"
    )]
    Data,
    /// There are too few or too many labels.
    #[error("training needs 2 to {MAX_CLASSES} classes, and the data has {0}")]
    Classes(usize),
    /// The labels are measurements, but the method, a teacher or a starting model has classes.
    #[error(
        "this is a regression, which only method boost learns, with no teacher or starting model"
    )]
    CannotRegress,
    /// A regression cannot learn some label.
    #[error(transparent)]
    NotANumber(#[from] NotANumber),
    /// Selection was asked of a model whose filters do not vote yes or no.
    #[error(
        "selection judges filters by their votes for or against, and this model's filters hold numbers"
    )]
    CannotSelect,
    /// A setting is out of range, or does not suit the others.
    #[error("bad recipe: {0}")]
    Recipe(String),
    /// Selection found too few features.
    #[error(
        "only {found} features have accuracy ≥ {alpha} and commonality ≤ {beta} without overlapping, but {wanted} are wanted"
    )]
    TooFewFeatures {
        /// How many qualified.
        found: usize,
        /// γ.
        wanted: usize,
        /// The least accuracy.
        alpha: f32,
        /// The most commonality.
        beta: f32,
    },
    /// There is a model to start from, but nothing to do with it.
    #[error("an existing model can only have its filters selected")]
    NoSelection,
    /// An ONNX teacher's input scaling was not given.
    #[error(
        "an ONNX teacher needs its input scaling: with the wrong one it gives wrong answers and no error"
    )]
    NoScaling,
    /// The crate's feature `onnx` is off.
    #[error("this build cannot run ONNX")]
    NoOnnx,
    /// The teacher cannot label this data.
    #[error("the teacher cannot be used: {0}")]
    Teacher(String),
    /// It was stopped before there was any model to keep.
    #[error("stopped before there was a model to keep")]
    Stopped,
    /// The recipe and data describe an invalid model.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// The model would be too large to prove.
    #[error(transparent)]
    TooLarge(#[from] crate::circuit::NoCircuit),
}

impl TrainError {
    pub(super) fn too_few_features(
        found: usize,
        &Criteria { alpha, beta, keep }: &Criteria,
    ) -> Self {
        Self::TooFewFeatures { found, wanted: keep.map_or(1, usize::from), alpha, beta }
    }
}
