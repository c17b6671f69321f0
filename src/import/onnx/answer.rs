//! Works out what the trees' sums stand for: logits, shares of a forest's votes, or a value.

use super::{attributes::Attributes, graph::Tail};
use crate::{
    import::{
        Caveat, ImportError,
        ensemble::{Ensemble, Tree},
        error::{shown, unsupported},
    },
    model::Meaning,
};

/// How far from 1 a forest's weights may add up to, having each been rounded to a float.
const SLACK: f64 = 1e-4;

/// The function from the sums to the graph's answer.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Link {
    None,
    Logistic,
    Softmax,
}

impl Link {
    pub(super) fn of(attributes: &Attributes) -> Result<Self, ImportError> {
        match attributes.text("post_transform").unwrap_or(b"NONE") {
            b"NONE" => Ok(Self::None),
            b"LOGISTIC" => Ok(Self::Logistic),
            b"SOFTMAX" => Ok(Self::Softmax),
            other => unsupported(format!("the post-transform {}", shown(other))),
        }
    }
}

/// Takes an ensemble with the file's own numbers, and gives it their meaning.
pub(super) fn interpret(
    ensemble: &mut Ensemble,
    link: Link,
    tail: Tail,
) -> Result<(), ImportError> {
    let link = match link {
        _ if tail == Tail::NONE => link,
        Link::None if tail.sigmoid => Link::Logistic,
        Link::None => Link::None,
        _ => return unsupported("arithmetic on the trees' probabilities"),
    };
    let divisor = if tail.averages { ensemble.trees.len() as f64 } else { 1.0 };
    scale(ensemble, tail.factor / divisor);

    match ensemble.labels.len() {
        0 => interpret_value(ensemble, link),
        1 => unsupported("a classifier with one class"),
        2 if has_one_column(ensemble) => {
            interpret_second_class(ensemble, link);
            Ok(())
        }
        _ => interpret_classes(ensemble, link),
    }
}

fn interpret_value(ensemble: &mut Ensemble, link: Link) -> Result<(), ImportError> {
    match link {
        Link::None => ensemble.meaning = Meaning::Value,
        Link::Logistic => {
            // The value is a probability, which is what a model of two classes gives.
            ensemble.labels = vec!["0".into(), "1".into()];
            interpret_second_class(ensemble, link);
        }
        Link::Softmax => return unsupported("the softmax of one value"),
    }
    Ok(())
}

fn has_one_column(ensemble: &Ensemble) -> bool {
    let span = &ensemble.trees[0].span;
    span.len() == 1 && ensemble.trees.iter().all(|tree| tree.span == *span)
}

/// Two classes with one sum between them. It is the second's, though exporters list it as the first's.
fn interpret_second_class(ensemble: &mut Ensemble, link: Link) {
    let column = ensemble.trees[0].span.start;
    ensemble.biases = vec![0.0, ensemble.biases[column]];
    ensemble.favours = vec![0.0; 2];
    for tree in &mut ensemble.trees {
        tree.span = 1..2;
    }
    ensemble.meaning = Meaning::Logits;
    match link {
        Link::Logistic => {}
        // Runtimes give the first class the opposite of the sum.
        Link::Softmax => scale(ensemble, 2.0),
        Link::None if totals(ensemble).is_some_and(|[_, most]| most <= 1.0 + SLACK) => {
            add_first_shares(ensemble);
        }
        Link::None => ensemble.caveats.push(Caveat::RawScores),
    }
}

/// Gives the first class what is left of each tree's vote. That is rounded as the file's weights are,
/// so that equal numbers of votes still tie.
fn add_first_shares(ensemble: &mut Ensemble) {
    let vote = f64::from((1.0 / ensemble.trees.len() as f64) as f32);
    for tree in &mut ensemble.trees {
        tree.span = 0..2;
        for leaf in tree.leaves_mut() {
            leaf.insert(0, vote - leaf[0]);
        }
    }
    ensemble.biases[0] = -ensemble.biases[1];
    ensemble.meaning = Meaning::Shares;
}

fn interpret_classes(ensemble: &mut Ensemble, link: Link) -> Result<(), ImportError> {
    let is_one = |total: &f64| (total - 1.0).abs() <= SLACK;
    ensemble.meaning = Meaning::Logits;
    match link {
        Link::Softmax => {}
        // The classes' logits differ by twice the sum that each one's sigmoid is given.
        Link::Logistic if has_opposite_classes(ensemble) => scale(ensemble, 0.5),
        Link::Logistic => return unsupported("a separate sigmoid for each class"),
        Link::None if totals(ensemble).is_some_and(|totals| totals.iter().all(is_one)) => {
            ensemble.meaning = Meaning::Shares;
        }
        Link::None => ensemble.caveats.push(Caveat::RawScores),
    }
    Ok(())
}

/// Whether there are two classes, and each one's sum is minus the other's, as CatBoost has it.
fn has_opposite_classes(ensemble: &Ensemble) -> bool {
    let is_opposite = |numbers: &[f64]| matches!(*numbers, [first, second] if first == -second);
    is_opposite(&ensemble.biases) && ensemble.trees.iter().flat_map(Tree::leaves).all(is_opposite)
}

/// The least and the most that all classes together can get, unless some number is negative.
fn totals(ensemble: &Ensemble) -> Option<[f64; 2]> {
    let total = |numbers: &[f64]| {
        numbers.iter().all(|&number| number >= 0.0).then(|| numbers.iter().sum::<f64>())
    };
    let mut least = total(&ensemble.biases)?;
    let mut most = least;
    for tree in &ensemble.trees {
        let totals: Vec<_> = tree.leaves().map(total).collect::<Option<_>>()?;
        least += totals.iter().copied().fold(f64::INFINITY, f64::min);
        most += totals.iter().copied().fold(0.0, f64::max);
    }
    Some([least, most])
}

fn scale(ensemble: &mut Ensemble, factor: f64) {
    for tree in &mut ensemble.trees {
        tree.scale(factor);
    }
    for bias in &mut ensemble.biases {
        *bias *= factor;
    }
}
