//! Trains weightless networks: by boosting, by gradient, by BTHOWeN's counting, or by discrete
//! optimisation.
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
mod boost;
mod bthowen;
mod data;
mod distort;
mod error;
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
mod trained;
mod wiring;

use crate::{
    input::{Dataset, Task},
    model::Model,
};
pub use boost::CrossValidation;
use data::Data;
pub use error::TrainError;
pub use options::TrainOptions;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
pub use recipe::{
    Boost, Bthowen, ClassWeights, Criteria, Decision, DecisionThreshold, Distortion, Features,
    Gradient, Greedy, HashName, Method, MethodName, Overrides, Recipe, RecipeFile, Selection,
    SelectionName,
};
pub use select::{FeatureStats, feature_stats};
use std::ops::ControlFlow;
#[cfg(feature = "onnx")]
pub use teacher::onnx::Scaling;
pub use teacher::{Teacher, TeacherFile};
pub use trained::{HeldOut, Trained};

/// How far training has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// Steps finished: epochs, features, or hundredths of a run of boosting.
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

/// Told of progress; may stop the training.
type Observer<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

impl Training<'_> {
    /// Trains. `observe` may break to keep the best model so far.
    pub fn run(
        &self,
        mut observe: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Trained, TrainError> {
        self.check()?;
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        let data = Data::new(self, &mut rng)?;
        self.recipe.check(data.kind)?;

        let mut stopped = false;
        let mut observe = |progress| {
            let flow = observe(progress);
            stopped |= flow.is_break();
            flow
        };
        let (mut model, cross_validation) = match self.start {
            Some(model) => (model.clone(), None),
            None => self.learn(&data, &mut rng, &mut observe)?,
        };
        if !stopped {
            model = self.select(model, &data, &mut rng)?;
        }
        data::check_provable(&model)?;
        let validation = data.dataset(&data.validation);
        let held_out =
            validation.as_ref().or(cross_validation.as_ref().map(|cross| &cross.samples));
        let repeated =
            held_out.map_or(0, |samples| trained::count_repeated(samples, self.datasets));
        Ok(Trained { model, validation, cross_validation, repeated, stopped })
    }

    /// What is learned. Labels are classes wherever another model names those.
    pub fn task(&self) -> Task {
        if self.teacher.is_none() && self.start.is_none() {
            return Task::of(self.datasets);
        }
        self.datasets.iter().find_map(Dataset::task).unwrap_or(Task::Classification)
    }

    /// Whether the method, the task and the other models go together.
    fn check(&self) -> Result<(), TrainError> {
        let Self { recipe, teacher, start, .. } = *self;
        let selects = recipe.select != Selection::All;
        let has_numbers = match (start, &recipe.method) {
            (Some(model), _) => model.scale().is_some(),
            (None, Method::Boost(_)) => true,
            (None, Method::Gradient(gradient)) => gradient.vote_bits > 1,
            (None, _) => false,
        };
        let boosts = start.is_none() && matches!(recipe.method, Method::Boost(_));
        if start.is_some() && !selects {
            Err(TrainError::NoSelection)
        } else if selects && has_numbers {
            Err(TrainError::CannotSelect)
        } else if teacher.is_some() && !matches!(recipe.method, Method::Gradient(_)) {
            Err(TrainError::Recipe("a teacher needs method gradient".into()))
        } else if matches!(teacher, Some(Teacher::Weightless(model)) if model.classes() == 1) {
            Err(TrainError::Teacher("it predicts a number, and has no classes to teach".into()))
        } else if !boosts && self.task() == Task::Regression {
            Err(TrainError::CannotRegress)
        } else {
            Ok(())
        }
    }

    fn learn(
        &self,
        data: &Data<'_>,
        rng: &mut ChaCha8Rng,
        observe: Observer<'_>,
    ) -> Result<(Model, Option<CrossValidation>), TrainError> {
        let Self { recipe, teacher, .. } = *self;
        let model = match &recipe.method {
            Method::Boost(settings) => return boost::train(data, recipe, settings, rng, observe),
            Method::Gradient(settings) => {
                gradient::train(data, recipe, settings, teacher, rng, observe)
            }
            Method::Bthowen(settings) => bthowen::train(data, recipe, settings, rng, observe),
            Method::Bifurcation { .. } => qubo::train_bits(data, recipe, rng, observe),
        };
        Ok((model?, None))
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

impl Model {
    /// Trains a model with the settings that suit the data, and seed 0. [`Training`] offers more.
    pub fn train(data: &Dataset) -> Result<Self, TrainError> {
        let datasets = std::slice::from_ref(data);
        let recipe = TrainOptions::default().recipe_for(datasets)?;
        let training = Training { datasets, recipe: &recipe, seed: 0, teacher: None, start: None };
        Ok(training.run(|_| ControlFlow::Continue(()))?.model)
    }
}
