//! How a model with probabilities chooses its answer, as flags and TOML say it.

use crate::model::Amount;
use std::str::FromStr;

/// The heaviest that a class may be, and the inverse of the lightest.
const HEAVIEST: f64 = 1e6;

/// How a class is chosen. No choice changes the probabilities.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Decision {
    /// The likeliest, but for a small favour to any rare class that would hardly ever be answered.
    #[default]
    Suited,
    /// The one with the highest product of probability and weight.
    Weights(ClassWeights),
    /// One of two, if its probability is high enough.
    Threshold(DecisionThreshold),
}

/// What a mistake on each class costs.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum ClassWeights {
    /// The rarer a class, the more: all classes matter alike.
    Balanced,
    /// These weights, and 1 for each class that is not named.
    Named(Vec<(String, f64)>),
}

/// The probability above which one of two classes is the answer.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct DecisionThreshold {
    /// Its name. By default it is the second.
    pub class: Option<String>,
    /// Between 0 and 1.
    pub probability: f64,
}

const WEIGHTS_FORM: &str = "class weights are balanced, equal, or NAME=WEIGHT,NAME=WEIGHT";
const THRESHOLD_FORM: &str = "a decision threshold is PROBABILITY or NAME=PROBABILITY";

impl Decision {
    /// Fails with the rule that a number breaks.
    pub(super) fn check(&self) -> Result<(), &'static str> {
        let is_a_weight = |weight: f64| (1.0 / HEAVIEST..=HEAVIEST).contains(&weight);
        match self {
            Self::Weights(ClassWeights::Named(all))
                if !all.iter().all(|one| is_a_weight(one.1)) =>
            {
                Err("class-weights must be from 0.000001 to 1000000")
            }
            Self::Threshold(threshold) if !is_a_weight(threshold.odds()) => {
                Err("decision-threshold must be between 0 and 1")
            }
            _ => Ok(()),
        }
    }
}

impl DecisionThreshold {
    pub(in crate::train) fn odds(&self) -> f64 {
        self.probability / (1.0 - self.probability)
    }
}

impl FromStr for ClassWeights {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim() {
            "balanced" => Ok(Self::Balanced),
            "equal" => Ok(Self::Named(Vec::new())),
            list => list
                .split(',')
                .map(named)
                .collect::<Option<_>>()
                .map(Self::Named)
                .ok_or(WEIGHTS_FORM),
        }
    }
}

impl FromStr for DecisionThreshold {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (class, amount) = match text.rsplit_once('=') {
            Some((class, amount)) => (Some(class.trim().to_owned()), amount),
            None => (None, text),
        };
        let (Amount::Plain(limit) | Amount::Percentage(limit)) =
            amount.parse().or(Err(THRESHOLD_FORM))?;
        Ok(Self { class, probability: limit.into() })
    }
}

impl TryFrom<toml::Value> for ClassWeights {
    type Error = &'static str;

    /// Text as for the flag, or a table, whose names may have commas.
    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match value {
            toml::Value::String(text) => text.parse(),
            other => {
                let table: std::collections::BTreeMap<String, f64> =
                    other.try_into().map_err(|_| WEIGHTS_FORM)?;
                Ok(Self::Named(table.into_iter().collect()))
            }
        }
    }
}

impl TryFrom<toml::Value> for DecisionThreshold {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match value {
            toml::Value::String(text) => text.parse(),
            other => {
                let probability = other.try_into().map_err(|_| THRESHOLD_FORM)?;
                Ok(Self { class: None, probability })
            }
        }
    }
}

/// Reads `NAME=NUMBER`. The name may have an equals sign too, as `<=50K` does.
fn named(text: &str) -> Option<(String, f64)> {
    let (name, number) = text.rsplit_once('=')?;
    Some((name.trim().to_owned(), number.trim().parse().ok()?))
}
