//! Trees become a model's filters.

use super::{
    Problem,
    booster::Sum,
    column::{Column, Question},
    targets::Targets,
};
use crate::{
    model::{Filter, Literal, Meaning, Model, ModelError, Parts, Pooling, Reals, Votes, Wire},
    train::data::Data,
};

/// Three bytes are cheap to prove, and leave rounding far below what the data can tell.
const SCORE_BITS: u32 = 24;

pub(super) fn model(
    problem: &Problem,
    data: &Data<'_>,
    sums: &[Sum],
    favours: Vec<f64>,
) -> Result<Model, ModelError> {
    let mut conjunctions = Vec::new();
    let mut wires = Vec::new();
    for &question in sums.iter().flat_map(|sum| &sum.trees).flat_map(|tree| &tree.questions) {
        wires.push(wire(question, &problem.columns[question.column], &mut conjunctions));
    }
    let fan_in = problem.depth;
    let reals = reals(&problem.targets, sums, favours);
    let rounded = reals.rounded(fan_in, reals.finest_unit(fan_in, SCORE_BITS))?;
    Model::new(Parts {
        input: data.kind.clone(),
        pooling: Pooling::NONE,
        labels: data.labels.clone(),
        filter: Filter::Ram,
        fan_in,
        wires,
        conjunctions,
        votes: Votes::Numbers(rounded.numbers),
    })
}

fn reals(targets: &Targets, sums: &[Sum], favours: Vec<f64>) -> Reals {
    let (meaning, zero, unit) = match *targets {
        Targets::Classes { .. } => (Meaning::Logits, 0.0, 1.0),
        Targets::Values { mean, deviation, .. } => (Meaning::Value, mean, deviation),
    };
    // Of two classes, only the second has an output.
    let mut biases = vec![0.0; favours.len() - sums.len()];
    let mut spans = Vec::new();
    let mut entries = Vec::new();
    for sum in sums {
        let class = biases.len();
        biases.push(zero + unit * f64::from(sum.start));
        for tree in &sum.trees {
            spans.push(class..class + 1);
            entries.extend(tree.steps.iter().map(|&step| unit * f64::from(step)));
        }
    }
    Reals { meaning, spans, entries, biases, favours }
}

fn wire(question: Question, column: &Column, conjunctions: &mut Vec<[Literal; 2]>) -> Wire {
    let Question { low, high, .. } = question;
    let at_least =
        |threshold: u8| Wire::Threshold { index: column.byte as u32, threshold: threshold.into() };
    if high == u8::MAX {
        return at_least(low);
    }
    let both = [
        Literal { wire: at_least(low), negated: false },
        Literal { wire: at_least(high + 1), negated: true },
    ];
    let number = conjunctions.iter().position(|known| *known == both).unwrap_or(conjunctions.len());
    if number == conjunctions.len() {
        conjunctions.push(both);
    }
    Wire::Conjunction(number as u32)
}
