//! Trains weightless networks: by gradient, by BTHOWeN's counting, or by discrete optimisation.
//!
//! The result depends on the data, the recipe and the seed alone, not on the CPU or its threads.
//!
//! ```
//! use std::ops::ControlFlow;
//! use zkwnn::{input::*, train::*};
//!
//! let kind = InputKind::Picture { width: 2, height: 1, colour: false };
//! let labels = ["left", "right"].map(String::from).to_vec();
//! let datasets = [Dataset::new(kind, vec![255, 0, 0, 255], labels).unwrap()];
//! let recipe = Recipe { filters: 20, fan_in: 2, ..Recipe::default() };
//!
//! let training = Training { datasets: &datasets, recipe: &recipe, seed: 0, teacher: None, start: None };
//! let model = training.run(|_| ControlFlow::Continue(()))?.model;
//! assert_eq!(model.predict(&[10, 200])?.class, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bifurcation;
mod bthowen;
mod data;
mod distort;
mod gradient;
mod qubo;
mod recipe;
mod select;
mod teacher;
#[cfg(test)]
pub(crate) mod tests;
mod thermometer;

use crate::{
    input::Dataset,
    model::{MAX_CLASSES, Model, ModelError},
};
use data::Data;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
pub use recipe::{Features, HashName, Method, Overrides, Recipe, Selection};
pub use select::{FeatureStats, feature_stats};
use std::ops::ControlFlow;
pub use teacher::Teacher;
#[cfg(feature = "onnx")]
pub use teacher::onnx::Scaling;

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
    /// A setting is out of range, or does not suit the others.
    #[error("bad recipe: {0}")]
    Recipe(String),
    /// Selection found too few features.
    #[error(
        "only {found} features have accuracy ≥ {alpha} and commonality ≤ {beta} without overlapping, but {wanted} are wanted; lower --alpha or --keep, or raise --beta or --overlap"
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
    TooLarge(#[from] crate::circuit::TooLarge),
}

/// How far training has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// Steps finished: epochs, or for other methods, features.
    pub done: usize,
    /// Steps in all.
    pub total: usize,
    /// The accuracy on held-out samples, when it has just been measured.
    pub validation: Option<f32>,
}

/// What to train, and how.
pub struct Training<'a> {
    /// The data to learn from. A share of it is held out for validation.
    pub datasets: &'a [Dataset],
    /// The settings.
    pub recipe: &'a Recipe,
    /// Seeds every random choice.
    pub seed: u64,
    /// A model whose answers are learned.
    pub teacher: Option<&'a Teacher>,
    /// A model to select filters from, instead of training a new one.
    pub start: Option<&'a Model>,
}

/// What training gave.
pub struct Trained {
    /// The model.
    pub model: Model,
    /// The held-out samples, with a teacher's labels if the data had none.
    pub validation: Option<Dataset>,
    /// Whether it was stopped early, in which case the model is the best so far.
    pub stopped: bool,
}

/// Told of progress; may stop the training.
type Observer<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

impl Training<'_> {
    /// Trains. `observe` may break to keep the best model so far.
    pub fn run(
        &self,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Trained, TrainError> {
        let (recipe, mut rng) = (self.recipe, ChaCha8Rng::seed_from_u64(self.seed));
        let data = Data::new(self, &mut rng)?;
        recipe.check(data.kind, self.teacher.is_some())?;
        let mut stopped = false;
        let mut observe = |progress| {
            let flow = observe(progress);
            stopped |= flow.is_break();
            flow
        };
        let model = match (self.start, recipe.method) {
            (Some(model), _) => model.clone(),
            (None, Method::Gradient) => {
                gradient::train(&data, recipe, self.teacher, &mut rng, &mut observe)?
            }
            (None, Method::Bthowen) => bthowen::train(&data, recipe, &mut rng, &mut observe)?,
            (None, Method::Bifurcation) => qubo::train_bits(&data, recipe, &mut rng, &mut observe)?,
        };
        let model = match recipe.select {
            Selection::AlphaBeta if !stopped => select::reduce(&model, &data, recipe)?,
            Selection::Qubo if !stopped => qubo::select(&model, &data, recipe, &mut rng)?,
            _ => model,
        };
        crate::circuit::Circuit::new(&model, Default::default())?;
        Ok(Trained { model, validation: data.held_out(), stopped })
    }
}
