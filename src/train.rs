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
mod options;
mod qubo;
mod recipe;
mod select;
mod softmax;
mod teacher;
#[cfg(test)]
pub(crate) mod tests;
mod thermometer;
mod wiring;

use crate::{
    classifier::{Evaluation, Scores},
    input::Dataset,
    model::{MAX_CLASSES, Model, ModelError},
};
use data::Data;
pub use options::TrainOptions;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
pub use recipe::{
    Bthowen, Criteria, Distortion, Features, Gradient, Greedy, HashName, Method, MethodName,
    Overrides, Recipe, RecipeFile, Selection, SelectionName,
};
pub use select::{FeatureStats, feature_stats};
use std::ops::ControlFlow;
#[cfg(feature = "onnx")]
pub use teacher::onnx::Scaling;
pub use teacher::{Teacher, TeacherFile};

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
    fn too_few_features(found: usize, &Criteria { alpha, beta, keep }: &Criteria) -> Self {
        Self::TooFewFeatures { found, wanted: keep.map_or(1, usize::from), alpha, beta }
    }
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
        if self.start.is_some() && self.recipe.select == Selection::All {
            return Err(TrainError::NoSelection);
        }
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        let data = Data::new(self, &mut rng)?;
        self.recipe.check(data.kind)?;
        if self.teacher.is_some() && !matches!(self.recipe.method, Method::Gradient(_)) {
            return Err(TrainError::Recipe("a teacher needs method gradient".into()));
        }

        let mut stopped = false;
        let mut observe = |progress| {
            let flow = observe(progress);
            stopped |= flow.is_break();
            flow
        };
        let mut model = match self.start {
            Some(model) => model.clone(),
            None => self.learn(&data, &mut rng, &mut observe)?,
        };
        if !stopped {
            model = self.select(model, &data, &mut rng)?;
        }
        data::check_provable(&model)?;
        Ok(Trained { model, validation: data.held_out(), stopped })
    }

    fn learn(
        &self,
        data: &Data<'_>,
        rng: &mut ChaCha8Rng,
        observe: Observer<'_>,
    ) -> Result<Model, TrainError> {
        let Self { recipe, teacher, .. } = *self;
        match &recipe.method {
            Method::Gradient(settings) => {
                gradient::train(data, recipe, settings, teacher, rng, observe)
            }
            Method::Bthowen(settings) => bthowen::train(data, recipe, settings, rng, observe),
            Method::Bifurcation { .. } => qubo::train_bits(data, recipe, rng, observe),
        }
    }

    fn select(
        &self,
        model: Model,
        data: &Data<'_>,
        rng: &mut ChaCha8Rng,
    ) -> Result<Model, TrainError> {
        match &self.recipe.select {
            Selection::All => Ok(model),
            Selection::AlphaBeta(criteria) => select::reduce(&model, data, criteria),
            Selection::Qubo { keep } => qubo::select(&model, data, keep.get(), rng),
        }
    }
}

impl Trained {
    /// The share of the held-out samples that the model gets right, if there are any.
    pub fn accuracy(&self) -> Option<f64> {
        let held_out = self.validation.as_ref()?;
        let scores = self.model.scores(held_out.inputs()).ok()?;
        Some(Evaluation::new(self.model.labels(), held_out, &Scores::Votes(scores)).accuracy())
    }
}

impl Model {
    /// Trains a model with the settings that suit the data, and seed 0. [`Training`] offers more.
    pub fn train(data: &Dataset) -> Result<Self, TrainError> {
        let datasets = std::slice::from_ref(data);
        let recipe = TrainOptions::default().recipe_for(datasets)?;
        let training = Training { datasets, recipe: &recipe, seed: 0, teacher: None, start: None };
        Ok(training.run(|_| ControlFlow::Continue(()))?.model)
    }
}
