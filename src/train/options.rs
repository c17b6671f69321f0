//! What a user asks of training, and what follows from that once the data is known.

use super::{
    TrainError,
    recipe::{MethodName, Overrides, Recipe, RecipeFile},
    teacher::TeacherFile,
};
use crate::{
    input::{Dataset, InputKind},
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

    /// The settings for learning from some data.
    pub fn recipe_for(&self, datasets: &[Dataset]) -> Result<Recipe, TrainError> {
        let kind = datasets.first().ok_or(TrainError::Data)?.kind();
        let base = match &self.recipe {
            Some(recipe) => recipe.settings.clone(),
            None => {
                let method = self.settings.method.unwrap_or(MethodName::Gradient);
                Overrides::suited_to(method, kind, datasets.iter().map(Dataset::count).sum())
            }
        };
        self.settings.over(base).to_recipe(kind)
    }
}
