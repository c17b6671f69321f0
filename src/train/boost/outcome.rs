//! Turns the held-out scores into the figures that a user is shown.

use super::{Fit, favours, targets::Targets};
use crate::{
    classifier::{Evaluation, Quality, Residuals, Scores},
    input::Dataset,
    train::{data::Data, softmax::softmax},
};

/// How boosting did on rows that it left out in turn. The model has learned those rows since, so
/// only these figures are honest about them.
pub struct CrossValidation {
    /// The rows.
    pub samples: Dataset,
    /// The answers that they got, each from trees that had not learned it.
    pub quality: Quality,
    /// The number of filters and the loss on those rows, as the best trial went on.
    pub losses: Vec<(usize, f32)>,
    /// The rare classes that the model favours, since it would hardly ever have answered them.
    pub favoured: Vec<usize>,
}

impl CrossValidation {
    /// Also gives the favours: those that were `stated`, or else those that rare classes need.
    pub(super) fn new(
        data: &Data<'_>,
        targets: &Targets,
        rows: &[usize],
        fit: &Fit,
        stated: Option<Vec<f64>>,
    ) -> (Self, Vec<f64>) {
        let held_out: Vec<_> = rows.iter().map(|&row| data.train[row]).collect();
        let samples = data.dataset(&held_out).expect("a fold has rows");
        let scores = fit.scores.iter().map(|&score| f64::from(score));
        let mut favoured = Vec::new();
        let (quality, favours) = match *targets {
            Targets::Values { mean, deviation, .. } => {
                let truths = samples.values().expect("they are numbers").to_vec();
                let answers = scores.map(|score| mean + deviation * score).collect();
                (Quality::Values(Residuals { truths, answers }), vec![0.0])
            }
            Targets::Classes { count, .. } => {
                let logits: Vec<_> = match count {
                    2 => scores.flat_map(|score| [0.0, score]).collect(),
                    _ => scores.collect(),
                };
                let favours = stated.unwrap_or_else(|| {
                    let truths: Vec<_> = held_out.iter().map(|sample| sample.class).collect();
                    let favours = favours::for_rare_classes(&logits, &truths, count);
                    favoured.extend((0..count).filter(|&class| favours[class] > 0.0));
                    favours
                });
                (Quality::Classes(evaluate(&data.labels, &samples, &logits, &favours)), favours)
            }
        };
        (Self { samples, quality, losses: fit.losses.clone(), favoured }, favours)
    }
}

fn evaluate(labels: &[String], samples: &Dataset, logits: &[f64], favours: &[f64]) -> Evaluation {
    let decisive = logits.chunks(labels.len()).flat_map(|row| favours::favoured(row, favours));
    let scores = Scores::Reals(decisive.map(|score| score as f32).collect());

    let mut probabilities: Vec<_> = logits.iter().map(|&logit| logit as f32).collect();
    probabilities.chunks_mut(labels.len()).for_each(softmax);
    let probabilities: Vec<_> = probabilities.into_iter().map(f64::from).collect();
    Evaluation::with_probabilities(labels, samples, &scores, Some(&probabilities))
}
