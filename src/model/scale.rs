//! From integer scores to probabilities and values.
//!
//! A prover and a verifier must agree on which scores meet a bound, so this arithmetic gives the same
//! bits on every machine, and is part of the file format.

use super::{ModelError, require};
use serde::Serialize;

/// Sums and differences of numbers up to this are finite.
const HUGE: f64 = 1e290;
/// A smaller step in a score could move a probability by less than its rounding does, and so the wrong
/// way. Bounds rely on that never happening.
const FINEST_FOR_PROBABILITIES: f64 = 1.0 / (1u64 << 40) as f64;

/// What a model's real numbers are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Meaning {
    /// Their softmax is the classes' probabilities.
    Logits,
    /// They are the probabilities, once all have been moved alike to add up to 1, as in a forest.
    Shares,
    /// There is one, which is the prediction. The model's one label names the quantity.
    Value,
}

impl Meaning {
    /// The least that [`Scale::unit`] may be.
    pub(super) fn least_unit(self) -> f64 {
        if self == Self::Value { f64::MIN_POSITIVE } else { FINEST_FOR_PROBABILITIES }
    }
}

/// Class `c` has the real number `zeros[c] + unit * scores[c]`.
///
/// The class with the highest score wins, so zeros that differ are a decision threshold.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    /// What the real numbers are.
    pub meaning: Meaning,
    /// What a score of 1 adds. It is positive.
    pub unit: f64,
    /// What a score of 0 stands for, in each class.
    pub zeros: Vec<f64>,
}

impl Scale {
    /// Each class's probability, unless the model predicts a value.
    pub fn probabilities(&self, scores: &[u32]) -> Option<Vec<f64>> {
        // Only differences count, which lets a bound on two classes be one on a single integer.
        let lead = |(&score, zero): (&u32, &f64)| {
            self.unit * (f64::from(score) - f64::from(scores[0])) + (zero - self.zeros[0])
        };
        let leads: Vec<_> = scores.iter().zip(&self.zeros).map(lead).collect();
        match self.meaning {
            Meaning::Logits => {
                let top = leads.iter().copied().fold(0.0, f64::max);
                let odds: Vec<_> = leads.iter().map(|lead| libm::exp(lead - top)).collect();
                let total: f64 = odds.iter().sum();
                Some(odds.iter().map(|odds| odds / total).collect())
            }
            Meaning::Shares => {
                let first = (1.0 - leads.iter().sum::<f64>()) / leads.len() as f64;
                Some(leads.iter().map(|lead| (first + lead).clamp(0.0, 1.0)).collect())
            }
            Meaning::Value => None,
        }
    }

    /// The prediction, if the model predicts a value.
    pub fn value(&self, scores: &[u32]) -> Option<f64> {
        let score = f64::from(*scores.first()?);
        (self.meaning == Meaning::Value).then(|| self.zeros[0] + self.unit * score)
    }

    /// The probability above which the second of two classes wins.
    pub fn decision_threshold(&self) -> Option<f64> {
        if self.zeros.len() != 2 {
            return None;
        }
        Some(self.probabilities(&[0, 0])?[1])
    }

    pub(crate) fn validate(&self, classes: usize) -> Result<(), ModelError> {
        let is_value = self.meaning == Meaning::Value;
        require(is_value == (classes == 1), "a value has one label, and probabilities have more")?;
        let is_sound = self.zeros.len() == classes
            && self.zeros.iter().all(|zero| zero.abs() <= HUGE)
            && (self.meaning.least_unit()..=HUGE).contains(&self.unit);
        require(is_sound, "the scale of the scores is out of range")
    }
}
