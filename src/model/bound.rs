//! A bound on a model's value, or on a class's probability: "my risk is at most 5%".

use super::{ClassError, ClassName, Readout, scale::Meaning};
use crate::text::{self, quoted};
use serde::{Deserialize, Serialize};
use std::{fmt, ops::RangeInclusive, str::FromStr};

/// One end of a bound: a finite number.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Limit(f64);

impl Eq for Limit {}

/// A limit as someone has given it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    /// Such as 0.05.
    Plain(Limit),
    /// Such as 5%, which holds 0.05.
    Percentage(Limit),
}

/// Where a value, or a probability, is said to lie. Both ends belong to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bound {
    /// The class whose probability is meant, or none for a value.
    pub of: Option<usize>,
    /// The lower end.
    pub at_least: Option<Limit>,
    /// The upper end.
    pub at_most: Option<Limit>,
}

/// Why there is no such bound, or no proof of it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoundError {
    /// A limit is text, infinite or not a number.
    #[error("a limit is a finite number, such as 12.5, 0.05 or 5%")]
    NotANumber,
    /// The model has only votes, or more than two classes.
    #[error("a bound needs a model that predicts a value, or the probabilities of two classes")]
    Unsupported,
    /// The class is not named.
    #[error("a bound on a probability must name its class: {} or {}", quoted(&.0[0]), quoted(&.0[1]))]
    NoClass([String; 2]),
    /// A class is named, but the model has none.
    #[error("this model predicts a value, so a bound on it names no class")]
    ClassOfValue,
    /// The name means no class.
    #[error(transparent)]
    Class(#[from] ClassError),
    /// It has neither end.
    #[error("a bound needs a lower or an upper limit")]
    NoLimit,
    /// Its ends are the wrong way round.
    #[error("the lower limit is above the upper one")]
    Empty,
    /// Rounding could make a probability 0 or 1, so neither can be a limit.
    #[error("a limit on a probability lies between 0 and 1, such as 0.05 or 5%")]
    NotAProbability,
    /// A value that is itself in per cent would be bounded a hundred times too low.
    #[error("a limit on a value is a plain number, in the unit that the model predicts")]
    PercentageOfValue,
    /// The scores would say all that a bound hides.
    #[error("a proof of a bound cannot also reveal the scores, which give the exact number")]
    WithScores,
    /// The input is outside it. The text says what the model gives, which is private.
    #[error("the bound is not met: {0}")]
    NotMet(String),
}

impl TryFrom<f64> for Limit {
    type Error = BoundError;

    fn try_from(number: f64) -> Result<Self, BoundError> {
        // Adding zero turns −0 into 0, so that each limit has one encoding.
        if number.is_finite() { Ok(Self(number + 0.0)) } else { Err(BoundError::NotANumber) }
    }
}

impl From<Limit> for f64 {
    fn from(Limit(number): Limit) -> Self {
        number
    }
}

impl FromStr for Amount {
    type Err = BoundError;

    fn from_str(text: &str) -> Result<Self, BoundError> {
        let limit = |text: &str| text.parse::<f64>().or(Err(BoundError::NotANumber))?.try_into();
        match text.trim().strip_suffix('%') {
            // Moving the point in the text, unlike dividing, makes 7% the same number as 0.07.
            Some(percent) => limit(&format!("{}e-2", percent.trim_end())).map(Self::Percentage),
            None => limit(text.trim()).map(Self::Plain),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::number(self.0))
    }
}

impl Bound {
    /// The bound that someone has asked for, if they have given any part of one.
    pub fn new(
        readout: &Readout,
        of: Option<ClassName>,
        at_least: Option<Amount>,
        at_most: Option<Amount>,
    ) -> Result<Option<Self>, BoundError> {
        if of.is_none() && at_least.is_none() && at_most.is_none() {
            return Ok(None);
        }
        let of = match of {
            // A value's one label is its name, and may be given.
            Some(name) if readout.is_value() => {
                name.find(readout.labels()).or(Err(BoundError::ClassOfValue))?;
                None
            }
            name => name.map(|name| name.find(readout.labels())).transpose()?,
        };
        let limit = |amount| match amount {
            Amount::Percentage(_) if readout.is_value() => Err(BoundError::PercentageOfValue),
            Amount::Plain(limit) | Amount::Percentage(limit) => Ok(limit),
        };
        let at_least = at_least.map(limit).transpose()?;
        let at_most = at_most.map(limit).transpose()?;
        let bound = Self { of, at_least, at_most };
        bound.check(readout)?;
        Ok(Some(bound))
    }

    /// Whether this says anything about such a model.
    pub fn check(&self, readout: &Readout) -> Result<(), BoundError> {
        let scale =
            readout.scale().filter(|_| readout.has_margin()).ok_or(BoundError::Unsupported)?;
        match (self.at_least, self.at_most) {
            (None, None) => return Err(BoundError::NoLimit),
            (Some(low), Some(high)) if low > high => return Err(BoundError::Empty),
            _ => {}
        }
        let is_probability = |&Limit(limit): &Limit| 0.0 < limit && limit < 1.0;
        match (scale.meaning, self.of) {
            (Meaning::Value, None) => Ok(()),
            (Meaning::Value, Some(_)) => Err(BoundError::ClassOfValue),
            (_, None | Some(2..)) => {
                Err(BoundError::NoClass([0, 1].map(|class| readout.labels()[class].clone())))
            }
            _ if self.at_least.iter().chain(&self.at_most).all(is_probability) => Ok(()),
            _ => Err(BoundError::NotAProbability),
        }
    }

    /// Just those margins at which the model's own number is within this bound, which has been checked.
    ///
    /// They are found by asking for that number, so no rounding can let in one margin more.
    pub(crate) fn margins(&self, readout: &Readout) -> RangeInclusive<i64> {
        let number = |margin| readout.number(margin, self.of);
        let is_too_low = |margin| self.at_least.is_some_and(|Limit(low)| number(margin) < low);
        let is_too_high = |margin| self.at_most.is_some_and(|Limit(high)| number(margin) > high);
        let all = readout.all_margins();
        // The first class's probability falls as the margin rises.
        let (start, past_end) = if self.of == Some(0) {
            (first(&all, |margin| !is_too_high(margin)), first(&all, is_too_low))
        } else {
            (first(&all, |margin| !is_too_low(margin)), first(&all, is_too_high))
        };
        start..=past_end - 1
    }

    /// In words, such as `the probability of "late" is at most 0.05`. It must have been checked.
    pub fn describe(&self, readout: &Readout) -> String {
        let limits = [("at least", self.at_least), ("at most", self.at_most)];
        let limits = limits.map(|(words, limit)| Some(format!("{words} {}", limit?)));
        let limits: Vec<_> = limits.into_iter().flatten().collect();
        format!("{} is {}", readout.quantity(self.of), limits.join(" and "))
    }

    /// Fails unless a model's scores are within this bound, which has been checked.
    #[cfg(feature = "prover")]
    pub(crate) fn require(&self, readout: &Readout, scores: &[u32]) -> Result<(), BoundError> {
        let margin = Readout::margin(scores);
        if self.margins(readout).contains(&margin) {
            return Ok(());
        }
        let number = text::number(readout.number(margin, self.of));
        Err(BoundError::NotMet(format!("{} is {number}", readout.quantity(self.of))))
    }
}

/// The first margin from which on `holds` does, or else the one past the last.
fn first(margins: &RangeInclusive<i64>, holds: impl Fn(i64) -> bool) -> i64 {
    let mut low = *margins.start();
    let mut high = margins.end() + 1;
    while low < high {
        let middle = low + (high - low) / 2;
        if holds(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}
