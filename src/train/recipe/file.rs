//! Recipes as TOML, and those that are built in.

use super::overrides::Overrides;
use crate::{input::Task, train::TrainError};

macro_rules! named {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../recipes/", $name, ".toml")))),*]
    };
}

const NAMED: &[(&str, &str)] = named!(
    "builtin" "digits" "digits-quick" "digits-large" "fashion" "cifar" "stand-in"
    "tiny" "tiny-pooled" "small" "small-pruned" "medium" "large" "merged"
);

/// What a recipe's file says.
#[derive(Clone, Debug, PartialEq)]
pub struct RecipeFile {
    /// Whether the pictures are to be read as drawings.
    pub drawings: bool,
    /// What to predict.
    pub task: Option<Task>,
    /// All other keys.
    pub settings: Overrides,
}

impl RecipeFile {
    /// The names of the built-in recipes.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMED.iter().map(|(name, _)| *name)
    }

    /// A built-in recipe.
    pub fn named(name: &str) -> Option<Self> {
        let (_, toml) = NAMED.iter().find(|(known, _)| *known == name)?;
        Some(Self::parse(toml.as_bytes()).expect("the tests read each one"))
    }

    /// Reads TOML. A key may have `_` for `-`.
    pub fn parse(toml: &[u8]) -> Result<Self, TrainError> {
        let (text, ..) = encoding_rs::UTF_8.decode(toml);
        let table: toml::Table = toml::from_str(&text).map_err(in_one_line)?;
        if table.is_empty() {
            return Err(TrainError::Recipe("it has no settings".into()));
        }
        let mut table: toml::Table =
            table.into_iter().map(|(key, value)| (key.replace('_', "-"), value)).collect();
        let drawings = match table.remove("drawings") {
            Some(value) => value.try_into().map_err(in_one_line)?,
            None => false,
        };
        let task =
            table.remove("task").map(toml::Value::try_into).transpose().map_err(in_one_line)?;
        Ok(Self { drawings, task, settings: table.try_into().map_err(in_one_line)? })
    }
}

fn in_one_line(error: toml::de::Error) -> TrainError {
    TrainError::Recipe(error.to_string().split_whitespace().collect::<Vec<_>>().join(" "))
}
