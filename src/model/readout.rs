//! What it takes to read a model's scores. A key file holds this too.

use super::{MAX_SCORE_BITS, Meaning, Scale};
use crate::text::quoted;
use std::ops::RangeInclusive;

/// No margin is further from zero than this.
const WIDEST_MARGIN: i64 = (1 << MAX_SCORE_BITS) - 1;

/// A valid model's class names, and the scale of its scores if it has one.
#[derive(Clone, Debug, PartialEq)]
pub struct Readout {
    pub(crate) labels: Vec<String>,
    pub(crate) scale: Option<Scale>,
}

impl Readout {
    /// The name of each class, or of the value.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// What the scores stand for, if they are more than counts of votes.
    pub fn scale(&self) -> Option<&Scale> {
        self.scale.as_ref()
    }

    /// Whether the model predicts a value, and not a class.
    pub fn is_value(&self) -> bool {
        self.scale().is_some_and(|scale| scale.meaning == Meaning::Value)
    }

    /// Each class's probability, if the model has those.
    pub fn probabilities(&self, scores: &[u32]) -> Option<Vec<f64>> {
        self.scale()?.probabilities(scores)
    }

    /// The value, if the model predicts one.
    pub fn value(&self, scores: &[u32]) -> Option<f64> {
        self.scale()?.value(scores)
    }

    /// Whether all that the model says follows from one integer, its [`Readout::margin`].
    pub(crate) fn has_margin(&self) -> bool {
        self.scale.is_some() && self.labels.len() <= 2
    }

    /// The only score, or the second less the first.
    pub(crate) fn margin(scores: &[u32]) -> i64 {
        match *scores {
            [first, second] => i64::from(second) - i64::from(first),
            _ => scores[0].into(),
        }
    }

    pub(crate) fn all_margins(&self) -> RangeInclusive<i64> {
        if self.is_value() { 0..=WIDEST_MARGIN } else { -WIDEST_MARGIN..=WIDEST_MARGIN }
    }

    /// The margins at which one of two classes wins. A tie goes to the first.
    pub(crate) fn margins_of(class: usize) -> RangeInclusive<i64> {
        if class == 0 { -WIDEST_MARGIN..=0 } else { 1..=WIDEST_MARGIN }
    }

    /// The probability of a class at one of [`Readout::all_margins`], or with no class, the value.
    pub(super) fn number(&self, margin: i64, class: Option<usize>) -> f64 {
        let [behind, ahead] = [-margin, margin].map(|lead| lead.max(0) as u32);
        let number = match class {
            Some(class) => self.probabilities(&[behind, ahead]).map(|both| both[class]),
            None => self.value(&[ahead]),
        };
        number.expect("a checked bound names a class just if the model has classes")
    }

    /// What [`Readout::number`] is, in words.
    pub(crate) fn quantity(&self, class: Option<usize>) -> String {
        match class {
            Some(class) => format!("the probability of {}", quoted(&self.labels[class])),
            None => quoted(&self.labels[0]),
        }
    }
}
