//! Where a library and the file that it exports disagree. The library is the reference.

use super::{
    attributes::Attributes,
    comparison::{Precision, Rules},
    proto::{Model, Property, decode},
};
use crate::import::{
    Caveat, ImportError,
    ensemble::Ensemble,
    error::{malformed, shown, unsupported},
};
use serde::Deserialize;

/// CatBoost predicts with a function that it leaves out of the file for these.
const LOSSES_WITH_LOST_LINKS: [&str; 5] =
    ["MultiClassOneVsAll", "MultiLogloss", "MultiCrossEntropy", "Poisson", "Tweedie"];

/// The program that wrote a file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exporter {
    CatBoost,
    /// For XGBoost and LightGBM.
    OnnxMlTools,
    /// For scikit-learn.
    Skl2Onnx,
    /// Its file is taken at its word.
    Other,
}

/// A part of CatBoost's training settings.
#[derive(Deserialize)]
struct Settings {
    loss_function: Loss,
}

#[derive(Deserialize)]
struct Loss {
    r#type: String,
}

impl Exporter {
    pub(super) fn of(model: &Model) -> Self {
        match model.producer_name.as_str() {
            "CatBoost" => Self::CatBoost,
            "OnnxMLTools" => Self::OnnxMlTools,
            "skl2onnx" => Self::Skl2Onnx,
            _ => Self::Other,
        }
    }

    pub(super) fn rules(self, input: Precision, has_double_thresholds: bool) -> Rules {
        // These exporters round thresholds to floats even for an input of doubles. A value that was
        // on a threshold stays there only if it is rounded too.
        let has_rounded_thresholds = self != Self::Other && !has_double_thresholds;
        Rules {
            precision: if has_rounded_thresholds { Precision::Single } else { input },
            has_categories: self == Self::OnnxMlTools,
        }
    }

    /// What has been lost on the way to a tree operator with these attributes.
    pub(super) fn caveat(self, trees: &Attributes, has_double_thresholds: bool) -> Option<Caveat> {
        // The file does not name the library. But XGBoost alone tests with `<`, and of scikit-learn's
        // models only histogram boosting is exported with a way for missing values.
        let tests_at_most = trees.texts("nodes_modes").iter().any(|mode| mode == "BRANCH_LEQ");
        let routes_missing = trees.ints("nodes_missing_value_tracks_true").contains(&1);
        match self {
            Self::Skl2Onnx if tests_at_most && !routes_missing => Some(Caveat::MissingValues),
            Self::Skl2Onnx | Self::OnnxMlTools if tests_at_most && !has_double_thresholds => {
                Some(Caveat::RoundedThresholds)
            }
            _ => None,
        }
    }

    /// Heeds what the library has noted beside the graph.
    pub(super) fn amend(self, ensemble: &mut Ensemble, model: &Model) -> Result<(), ImportError> {
        if self == Self::CatBoost {
            for property in &model.metadata {
                heed_catboost(&decode(property)?, ensemble)?;
            }
        }
        Ok(())
    }
}

fn heed_catboost(property: &Property, ensemble: &mut Ensemble) -> Result<(), ImportError> {
    match property.key.as_str() {
        "params" => {
            if let Ok(Settings { loss_function }) = serde_json::from_slice(&property.value)
                && LOSSES_WITH_LOST_LINKS.contains(&loss_function.r#type.as_str())
            {
                return unsupported(format!("CatBoost's loss {}", shown(loss_function.r#type)));
            }
        }
        "binclass_probability_threshold" if ensemble.labels.len() == 2 => {
            match serde_json::from_slice::<f64>(&property.value) {
                Ok(threshold) if 0.0 < threshold && threshold < 1.0 => {
                    ensemble.favours[1] = libm::log((1.0 - threshold) / threshold);
                }
                _ => return malformed("the decision threshold is not between 0 and 1"),
            }
        }
        _ => {}
    }
    Ok(())
}
