//! What is added to each class's logit when the answer is chosen.
//!
//! Adding the logarithm of a weight decides as training with that weight ideally would, but leaves
//! the probabilities true.

use crate::{
    model::winner,
    text::quoted,
    train::{
        TrainError,
        data::Data,
        recipe::{ClassWeights, Decision},
    },
};

/// A rare class is favoured until this share of its held-out rows is found.
const LEAST_RECALL: f64 = 0.25;
/// But all such favours may cost only this much accuracy.
const MOST_COST: f64 = 0.01;
/// And only this much where the model would then be worse than always answering the commonest.
const MOST_BELOW_COMMONEST: f64 = 0.0025;
/// A class with fewer held-out rows than this gives no evidence to go by.
const LEAST_ROWS: usize = 8;
/// A favoured row wins by this much, so that rounding does not undo it.
const CLEARANCE: f64 = 1e-3;

/// The favours that a decision spells out, if it does.
pub(super) fn stated(decision: &Decision, data: &Data<'_>) -> Result<Option<Vec<f64>>, TrainError> {
    let labels = &data.labels;
    let mut favours = vec![0.0; labels.len()];
    match decision {
        Decision::Suited => return Ok(None),
        _ if data.values.is_some() => {
            return refuse("a regression has no class weights or decision threshold".into());
        }
        Decision::Weights(ClassWeights::Balanced) => {
            let truths: Vec<_> = data.train.iter().map(|sample| sample.class).collect();
            favours = balanced(&truths, labels.len());
        }
        Decision::Weights(ClassWeights::Named(weights)) => {
            for (place, (name, weight)) in weights.iter().enumerate() {
                if weights[..place].iter().any(|(earlier, _)| earlier == name) {
                    return refuse(format!("class {} has two weights", quoted(name)));
                }
                favours[find(name, labels)?] = libm::log(*weight);
            }
        }
        Decision::Threshold(threshold) if labels.len() == 2 => {
            let class = threshold.class.as_ref().map_or(Ok(1), |name| find(name, labels))?;
            favours[class] = -libm::log(threshold.odds());
        }
        Decision::Threshold(_) => {
            let classes = labels.len();
            return refuse(format!(
                "decision-threshold is for two classes; {classes} need class-weights"
            ));
        }
    }
    Ok(Some(favours))
}

/// The least favours under which no rare class is given up, judged by held-out logits.
pub(super) fn for_rare_classes(logits: &[f64], truths: &[usize], classes: usize) -> Vec<f64> {
    let accuracy = |favours: &[f64]| {
        let answers = logits.chunks(classes).map(|logits| winner(&favoured(logits, favours)));
        answers.zip(truths).filter(|(answer, truth)| answer == *truth).count() as f64
            / truths.len() as f64
    };
    let commonest = counts(truths, classes).into_iter().fold(0.0, f64::max) / truths.len() as f64;
    let mut favours = vec![0.0; classes];
    let least_accuracy = (accuracy(&favours) - MOST_COST).max(commonest - MOST_BELOW_COMMONEST);
    for (class, most) in balanced(truths, classes).into_iter().enumerate() {
        let own = logits.chunks(classes).zip(truths).filter(|&(_, &truth)| truth == class);
        let mut needs: Vec<_> = own.map(|(logits, _)| need(logits, &favours, class)).collect();
        if needs.len() < LEAST_ROWS {
            continue;
        }
        needs.sort_by(f64::total_cmp);
        needs.truncate((LEAST_RECALL * needs.len() as f64).ceil() as usize);
        needs.retain(|&need| 0.0 < need && need <= most);

        // Accuracy falls nearly steadily as the favour grows, so bisection finds the limit.
        let affordable = needs.partition_point(|&need| {
            let mut trial = favours.clone();
            trial[class] = need;
            accuracy(&trial) >= least_accuracy
        });
        favours[class] = needs[..affordable].last().copied().unwrap_or(0.0);
    }
    favours
}

pub(super) fn favoured(logits: &[f64], favours: &[f64]) -> Vec<f64> {
    logits.iter().zip(favours).map(|(logit, favour)| logit + favour).collect()
}

/// The favour with which a class would win a row, or 0 if it does already.
fn need(logits: &[f64], favours: &[f64], class: usize) -> f64 {
    let logits = favoured(logits, favours);
    let best = winner(&logits);
    if best == class { 0.0 } else { logits[best] - logits[class] + CLEARANCE }
}

/// The favours under which every class would seem as common as the commonest.
fn balanced(truths: &[usize], classes: usize) -> Vec<f64> {
    let counts = counts(truths, classes);
    let most = counts.iter().copied().fold(1.0, f64::max);
    counts.into_iter().map(|count| libm::log(most / count.max(1.0))).collect()
}

fn counts(truths: &[usize], classes: usize) -> Vec<f64> {
    let mut counts = vec![0.0; classes];
    for &truth in truths {
        counts[truth] += 1.0;
    }
    counts
}

fn find(name: &str, labels: &[String]) -> Result<usize, TrainError> {
    match labels.iter().position(|label| label == name) {
        Some(class) => Ok(class),
        None => refuse(format!("there is no class {}, only {}", quoted(name), labels.join(", "))),
    }
}

fn refuse<T>(why: String) -> Result<T, TrainError> {
    Err(TrainError::Recipe(why))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The favour of class 1, whose rows have these logits, beside 400 rows of class 0.
    fn favour(rare: &[f64], common: impl Fn(usize) -> f64) -> f64 {
        let logits = (0..400).map(common).chain(rare.iter().copied());
        let logits: Vec<_> = logits.flat_map(|logit| [0.0, logit]).collect();
        let truths = [vec![0; 400], vec![1; rare.len()]].concat();
        let favours = for_rare_classes(&logits, &truths, 2);
        assert_eq!(favours[0], 0.0);
        favours[1]
    }

    #[test]
    fn a_rare_class_gets_the_least_favour_that_finds_a_quarter_of_it() {
        let never_found = [-0.5, -1.0, -2.0, -2.0, -3.0, -3.0, -3.0, -3.0];
        assert_eq!(favour(&never_found, |_| -4.0), 1.0 + CLEARANCE);
        assert_eq!(favour(&never_found.map(|logit| logit + 1.5), |_| -4.0), 0.0);
        // Finding the second row would cost 40 others.
        let crowded = |row| if row < 40 { -0.8 } else { -4.0 };
        assert_eq!(favour(&never_found, crowded), 0.5 + CLEARANCE);
    }
}
