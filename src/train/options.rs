//! What a user asks of training, and what follows from that once the data is known.

use super::{
    TrainError,
    recipe::{MethodName, Overrides, Recipe, RecipeFile, SelectionName},
    teacher::TeacherFile,
};
use crate::{
    input::{DataOptions, Dataset, InputKind, Task},
    model::Model,
};

/// What a user may say about training. By default, the data decides.
#[derive(Default)]
pub struct TrainOptions {
    /// Takes the place of the settings that would suit the data.
    pub recipe: Option<RecipeFile>,
    /// These come before all other settings.
    pub settings: Overrides,
    /// A model whose answers are learned.
    pub teacher: Option<TeacherFile>,
    /// A model to select filters from, instead of training a new one.
    pub start: Option<Model>,
}

impl TrainOptions {
    /// The kind of input as which the data must be read, if a model or the recipe settles that.
    pub fn required_kind(&self) -> Option<&InputKind> {
        match (&self.start, &self.teacher, &self.recipe) {
            (Some(model), ..) | (_, Some(TeacherFile::Weightless(model)), _) => Some(model.input()),
            (.., Some(recipe)) if recipe.drawings => Some(&InputKind::Drawing),
            _ => None,
        }
    }

    /// Whether the data's own labels are read.
    pub fn needs_labels(&self) -> bool {
        !matches!(self.teacher, Some(TeacherFile::Onnx(_)))
    }

    /// What a user said of the data, with what the recipe and the method add to that.
    pub fn data_options(&self, given: &DataOptions) -> DataOptions {
        let task = given.task.or(self.recipe.as_ref().and_then(|recipe| recipe.task));
        let spread = given.spread || self.method_for_table(task) != MethodName::Boost;
        DataOptions { task, spread, ..given.clone() }
    }

    /// The settings for learning from some data.
    pub fn recipe_for(&self, datasets: &[Dataset]) -> Result<Recipe, TrainError> {
        let kind = datasets.first().ok_or(TrainError::Data)?.kind();
        let task = Task::of(datasets);
        let given = self.given();
        let method = match kind {
            InputKind::Table(_) => self.method_for_table(Some(task)),
            _ => given.method.unwrap_or(MethodName::Gradient),
        };
        let mut base = match (method, task) {
            (MethodName::Boost, Task::Regression) => Overrides::suited_to_boosting(kind, 1),
            (MethodName::Boost, Task::Classification) => {
                Overrides::suited_to_boosting(kind, Dataset::classes(datasets).len())
            }
            _ if self.recipe.is_some() => Overrides::default(),
            _ => Overrides::suited_to(method, kind, datasets.iter().map(Dataset::count).sum()),
        };
        // Only filters whose votes are bits can be judged one at a time.
        if given.select.is_some_and(|select| select != SelectionName::All) {
            base.vote_bits = None;
        }
        given.over(base).to_recipe(kind)
    }

    /// Whether a method is named, rather than left to follow from the data and the other settings.
    pub fn names_method(&self) -> bool {
        self.given().method.is_some()
    }

    /// Boosting, unless what is asked for meant gradient descent before there was boosting.
    fn method_for_table(&self, task: Option<Task>) -> MethodName {
        let given = self.given();
        let rules_out_boosting =
            self.teacher.is_some() || self.start.is_some() || given.asks_for_another_method();
        let needs_boosting = given.asks_for_boosting() || task == Some(Task::Regression);
        let has_shape = self.recipe.is_some() || given.filters.or(given.fan_in).is_some();
        match given.method {
            Some(method) => method,
            None if rules_out_boosting || has_shape && !needs_boosting => MethodName::Gradient,
            None => MethodName::Boost,
        }
    }

    /// The settings, over the recipe's.
    fn given(&self) -> Overrides {
        let recipe = self.recipe.as_ref().map(|recipe| recipe.settings.clone());
        self.settings.over(recipe.unwrap_or_default())
    }
}
