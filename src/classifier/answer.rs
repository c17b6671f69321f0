//! What a classifier says about one input.

use super::{Classifier, Scores};
use crate::{
    input::InputError,
    model::{Meaning, Scale},
};

/// What some scores come to.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// A class.
    Class {
        /// Its number. Under class weights or a decision threshold, it may not be the likeliest.
        class: usize,
        /// Each class's probability, if the model has those.
        probabilities: Option<Vec<f64>>,
    },
    /// A regression's number.
    Value(f64),
}

impl Classifier {
    /// The answer for each of some inputs that lie end to end.
    pub fn predict(&self, inputs: &[u8]) -> Result<Vec<Answer>, InputError> {
        Ok(self.answers(&self.scores(inputs)?))
    }

    /// Each sample's answer, given the [`Classifier::scores`].
    pub fn answers(&self, scores: &Scores) -> Vec<Answer> {
        let classes = self.labels().len();
        let winners = scores.winners(classes).into_iter();
        let (Some(scale), Scores::Votes(votes)) = (self.scale(), scores) else {
            return winners.map(|class| Answer::Class { class, probabilities: None }).collect();
        };
        let answer = |(class, scores)| match scale.value(scores) {
            Some(value) => Answer::Value(value),
            None => Answer::Class { class, probabilities: scale.probabilities(scores) },
        };
        winners.zip(votes.chunks(classes)).map(answer).collect()
    }

    /// What the scores stand for, end to end: probabilities, or values. Counts of votes have none.
    pub fn numbers(&self, scores: &Scores) -> Option<Vec<f64>> {
        let mut numbers = Vec::new();
        for answer in self.answers(scores) {
            match answer {
                Answer::Class { probabilities, .. } => numbers.extend(probabilities?),
                Answer::Value(value) => numbers.push(value),
            }
        }
        Some(numbers)
    }

    pub(super) fn predicts_value(&self) -> bool {
        self.scale().is_some_and(|scale| scale.meaning == Meaning::Value)
    }

    pub(super) fn scale(&self) -> Option<&Scale> {
        match self {
            Self::Weightless(model) => model.scale(),
            Self::Evolved(_) => None,
        }
    }
}
