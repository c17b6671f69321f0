//! Turns another library's decision trees into a model that gives the same answers.
//!
//! `onnx` reads the file into an `ensemble`. Then `logic` makes each of its tests one wire, `pieces`
//! cuts the trees to the size of a filter, `filters` packs the pieces and fills in their tables,
//! and `rounding` makes those integers.

mod ensemble;
mod error;
mod filters;
mod logic;
mod names;
mod onnx;
mod pieces;
mod rounding;
#[cfg(test)]
mod tests;

use crate::{
    circuit::Variant,
    input::InputKind,
    model::{Filter, Model, Parts, Pooling, Votes},
    proof::Cost,
};
use ensemble::Ensemble;
pub use error::ImportError;
use filters::Filters;
use logic::Ranks;
pub use names::Names;
use serde::Serialize;

/// A model that was made from trees.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The model.
    pub model: Model,
    /// The number of trees.
    pub trees: usize,
    /// The most by which rounding can move a probability or the value, on any input.
    pub error: f64,
    /// Other ways in which the model may differ from the one that was exported.
    pub caveats: Vec<Caveat>,
}

/// Something about the exported model that its file does not tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Caveat {
    /// The file's classes have scores that are not probabilities.
    RawScores,
    /// Its exporter leaves out where each split sends a missing value.
    MissingValues,
    /// The library compares doubles, but its exporter has rounded the thresholds to floats.
    RoundedThresholds,
}

impl std::fmt::Display for Caveat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::RawScores => "The file gives raw scores, which were taken to be logits.",
            Self::MissingValues => {
                "The file does not say where scikit-learn's trees send a missing value, so an empty cell counts as above every threshold."
            }
            Self::RoundedThresholds => {
                "The exporter rounded the thresholds, so a value that is above one only after about seven digits counts as on it."
            }
        })
    }
}

/// Reads an ONNX tree ensemble, as CatBoost, XGBoost, LightGBM and scikit-learn export one.
pub fn from_onnx(file: &[u8], names: &Names) -> Result<Imported, ImportError> {
    let imported = convert(onnx::read(file)?, names)?;
    Cost::of(&imported.model, Variant::default())?;
    Ok(imported)
}

fn convert(mut ensemble: Ensemble, names: &Names) -> Result<Imported, ImportError> {
    ensemble.drop_first_class();
    let ranks = Ranks::of(&ensemble);
    let schema = names.schema(ranks.encodings())?;
    let labels = names.labels(&ensemble, &schema)?;
    let filters = Filters::smallest(&ensemble.trees, &ranks)?;
    let (numbers, error) = rounding::round(&mut ensemble, &filters)?;
    let model = Model::new(Parts {
        input: InputKind::Table(schema),
        pooling: Pooling::NONE,
        labels,
        filter: Filter::Ram,
        fan_in: filters.fan_in,
        wires: filters.wires(),
        conjunctions: filters.conjunctions,
        votes: Votes::Numbers(numbers),
    })?;
    Ok(Imported { model, trees: ensemble.trees.len(), error, caveats: ensemble.caveats })
}
