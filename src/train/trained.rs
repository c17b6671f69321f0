//! A trained model, and what is known of how it does on samples that it has not seen.

use super::CrossValidation;
use crate::{
    classifier::{Classifier, Quality},
    input::Dataset,
    model::Model,
};
use std::collections::HashMap;

/// What training gave.
pub struct Trained {
    /// The model.
    pub model: Model,
    /// The samples that it never learned, with a teacher's labels if the data had none.
    pub validation: Option<Dataset>,
    /// What boosting measured on the other samples, before it learned them all.
    pub cross_validation: Option<CrossValidation>,
    /// How many of the held-out samples are in the data more than once. A copy may have been learned.
    pub repeated: usize,
    /// Whether it was stopped early, in which case the model is the best so far.
    pub stopped: bool,
}

/// Some samples, and the answers that they got from filters that had not learned them.
pub struct HeldOut<'a> {
    /// The samples.
    pub samples: &'a Dataset,
    /// The answers.
    pub quality: Quality,
    /// Whether those filters were cross-validation's, rather than the model's own.
    pub is_cross_validated: bool,
}

impl Trained {
    /// How the model does on the validation samples, or else how cross-validation did.
    pub fn held_out(&self) -> Option<HeldOut<'_>> {
        let Some(samples) = &self.validation else {
            let CrossValidation { samples, quality, .. } = self.cross_validation.as_ref()?;
            return Some(HeldOut { samples, quality: quality.clone(), is_cross_validated: true });
        };
        let classifier = Classifier::Weightless(self.model.clone());
        let scores = classifier.scores(samples.inputs()).ok()?;
        let quality = classifier.measure(samples, &scores).ok()?;
        Some(HeldOut { samples, quality, is_cross_validated: false })
    }

    /// The share of right answers in [`Trained::held_out`], if the model has classes.
    pub fn accuracy(&self) -> Option<f64> {
        match self.held_out()?.quality {
            Quality::Classes(evaluation) => Some(evaluation.accuracy()),
            Quality::Values(_) => None,
        }
    }
}

/// For [`Trained::repeated`].
pub(super) fn count_repeated(held_out: &Dataset, datasets: &[Dataset]) -> usize {
    fn inputs(dataset: &Dataset) -> impl Iterator<Item = &[u8]> {
        (0..dataset.count()).map(|index| dataset.input(index))
    }
    let mut counts: HashMap<_, usize> = inputs(held_out).map(|input| (input, 0)).collect();
    for input in datasets.iter().flat_map(inputs) {
        counts.entry(input).and_modify(|count| *count += 1);
    }
    inputs(held_out).filter(|input| counts[input] > 1).count()
}
