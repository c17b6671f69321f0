//! Makes the tables integers, and bounds what that can do to an answer.

use super::{ImportError, ensemble::Ensemble, filters::Filters};
use crate::model::{MAX_SCORE_BITS, Meaning, Numbers};

/// The error in a probability that is accepted for the sake of a smaller proof.
const TOLERANCE: f64 = 0.0005;
/// A row of the circuit holds this many classes, however many digits their numbers have.
const FULL_WIDTH_CLASSES: usize = 2;

/// The tables, and the most by which a probability or the value can have moved.
pub(super) fn round(
    ensemble: &mut Ensemble,
    filters: &Filters,
) -> Result<(Numbers, f64), ImportError> {
    let unit = choose_unit(ensemble, filters);
    // A path ends in one leaf, so rounding leaves costs half a unit for each tree. The bound for
    // tables would count that for each of its pieces.
    let mut errors = round_leaves(ensemble, unit);
    let rounded = filters.tables(ensemble).rounded(filters.fan_in, unit)?;
    for error in &mut errors {
        *error += rounded.error;
    }
    Ok((rounded.numbers, error_in_answer(ensemble.meaning, errors)))
}

/// The finest, unless a coarser one lets more classes share a row.
fn choose_unit(ensemble: &Ensemble, filters: &Filters) -> f64 {
    let finest = filters.tables(ensemble).finest_unit(filters.fan_in, MAX_SCORE_BITS);
    if ensemble.trees.iter().all(|tree| tree.span.len() <= FULL_WIDTH_CLASSES) {
        return finest;
    }
    // Each tree, and the bias, can be off by half a unit.
    let units = (ensemble.trees.len() + 1) as f64 / 2.0;
    let per_unit = error_in_answer(ensemble.meaning, vec![units; ensemble.biases.len()]);
    let mut unit = finest;
    while 2.0 * unit * per_unit <= TOLERANCE {
        unit *= 2.0;
    }
    unit
}

/// Gives the most by which each class's sum can have moved.
fn round_leaves(ensemble: &mut Ensemble, unit: f64) -> Vec<f64> {
    let mut errors = vec![0.0; ensemble.biases.len()];
    for tree in &mut ensemble.trees {
        let mut worst = vec![0.0; tree.span.len()];
        for leaf in tree.leaves_mut() {
            for (number, worst) in leaf.iter_mut().zip(&mut worst) {
                let rounded = (*number / unit).round() * unit;
                *worst = (rounded - *number).abs().max(*worst);
                *number = rounded;
            }
        }
        for (error, worst) in errors[tree.span.clone()].iter_mut().zip(worst) {
            *error += worst;
        }
    }
    errors
}

/// From the error in each class's sum to that in a probability, or in the value.
fn error_in_answer(meaning: Meaning, mut errors: Vec<f64>) -> f64 {
    errors.sort_by(|a, b| b.total_cmp(a));
    // A probability depends only on its class's lead over the others.
    let in_a_lead: f64 = errors.iter().take(2).sum();
    match meaning {
        Meaning::Value => errors[0],
        // The logistic function is steepest at 0, with a slope of a quarter.
        Meaning::Logits => in_a_lead / 4.0,
        Meaning::Shares => in_a_lead * (1.0 - 1.0 / errors.len() as f64),
    }
}
