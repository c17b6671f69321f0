//! Reads the tree ensemble in an ONNX file.

mod answer;
mod attributes;
mod comparison;
mod exporter;
mod graph;
mod proto;
#[cfg(test)]
mod tests;
mod trees;

use super::{
    ImportError,
    ensemble::{Ensemble, Tree},
    error::{at_most, malformed, shown, unsupported},
};
use crate::model::{MAX_CLASSES, Meaning};
use answer::Link;
use attributes::Attributes;
use comparison::Precision;
use exporter::Exporter;
use prost::bytes::Bytes;
use proto::{Graph, Model, Operator, decode};
use trees::{Lists, Tally};

/// Lists take up to eight times their size in memory.
const MAX_MEBIBYTES: usize = 64;
/// Each takes at least one of a model's input bytes.
const MAX_FEATURES: usize = 1 << 16;

pub(super) fn read(file: &[u8]) -> Result<Ensemble, ImportError> {
    let model: Model = decode(&Bytes::copy_from_slice(file))?;
    let graph: Graph = decode(&model.graph)?;
    graph::check_for_trees(&graph)?;
    at_most(MAX_MEBIBYTES, file.len().div_ceil(1 << 20), "MiB as a file")?;
    let exporter = Exporter::of(&model);
    let flow = graph::follow(&graph, exporter)?;

    let mut tally = Tally::default();
    let mut parts = flow
        .ensembles
        .iter()
        .map(|(operator, precision)| read_operator(operator, *precision, exporter, &mut tally));
    let (mut ensemble, link) = parts.next().expect("an answer comes from some trees")?;
    for part in parts {
        let (more, its_link) = part?;
        let are_values = ensemble.labels.is_empty() && more.labels.is_empty();
        if !are_values || [link, its_link] != [Link::None; 2] {
            return unsupported("a sum of ensembles that are not plain regressors");
        }
        ensemble.trees.extend(more.trees);
        ensemble.biases[0] += more.biases[0];
    }
    ensemble.features = count_features(&ensemble.trees, flow.width)?;
    answer::interpret(&mut ensemble, link, flow.tail)?;
    exporter.amend(&mut ensemble, &model)?;
    Ok(ensemble)
}

/// An ensemble with the file's own numbers, and with its features and meaning still to be settled.
fn read_operator(
    operator: &Operator,
    precision: Precision,
    exporter: Exporter,
    tally: &mut Tally,
) -> Result<(Ensemble, Link), ImportError> {
    let attributes = Attributes::of(operator)?;
    let link = Link::of(&attributes)?;
    let (labels, prefix) = match attributes.int("n_targets") {
        _ if operator.kind == graph::CLASSIFIER => (read_labels(&attributes)?, "class"),
        None | Some(1) => (Vec::new(), "target"),
        Some(targets) => return unsupported(format!("a regression with {targets} targets")),
    };
    let classes = labels.len().max(1);

    let has_double_thresholds = attributes.has_doubles("nodes_values")?;
    let rules = exporter.rules(precision, has_double_thresholds);
    let mut lists = Lists::new(&attributes, rules)?;
    lists.add_weights(&attributes, prefix, classes)?;
    let mut trees = lists.trees(tally)?;
    if trees.is_empty() {
        return malformed("an ensemble has no trees");
    }
    let factor = match attributes.text("aggregate_function").unwrap_or(b"SUM") {
        b"SUM" => 1.0,
        b"AVERAGE" => 1.0 / trees.len() as f64,
        other => return unsupported(format!("the aggregate function {}", shown(other))),
    };
    for tree in &mut trees {
        tree.scale(factor);
    }

    let ensemble = Ensemble {
        features: 0,
        meaning: Meaning::Value,
        labels,
        biases: read_biases(&attributes, classes)?,
        favours: vec![0.0; classes],
        trees,
        caveats: Vec::from_iter(exporter.caveat(&attributes, has_double_thresholds)),
    };
    Ok((ensemble, link))
}

fn read_labels(attributes: &Attributes) -> Result<Vec<String>, ImportError> {
    let numbers = attributes.ints("classlabels_int64s");
    let texts = attributes.texts("classlabels_strings");
    if numbers.len().max(texts.len()) > MAX_CLASSES {
        return unsupported(format!("more than {MAX_CLASSES} classes"));
    }
    match (numbers, texts) {
        ([_, ..], []) => Ok(numbers.iter().map(i64::to_string).collect()),
        ([], [_, ..]) => {
            Ok(texts.iter().map(|text| String::from_utf8_lossy(text).into()).collect())
        }
        ([], []) => unsupported("several targets, which this file writes as classes with no names"),
        _ => malformed("a classifier has two lists of class names"),
    }
}

fn read_biases(attributes: &Attributes, classes: usize) -> Result<Vec<f64>, ImportError> {
    let biases = attributes.numbers("base_values")?;
    match biases[..] {
        _ if biases.iter().any(|bias| !bias.is_finite()) => malformed("a base value is not finite"),
        [] => Ok(vec![0.0; classes]),
        [for_all] => Ok(vec![for_all; classes]),
        _ if biases.len() == classes => Ok(biases),
        _ => malformed("there is not one base value for each class"),
    }
}

fn count_features(trees: &[Tree], declared: Option<usize>) -> Result<usize, ImportError> {
    let last_read = trees.iter().flat_map(Tree::tests).map(|test| test.feature).max().unwrap_or(0);
    match declared.unwrap_or(last_read.saturating_add(1)) {
        features if features > MAX_FEATURES => {
            unsupported(format!("more than {MAX_FEATURES} features"))
        }
        features if features <= last_read => {
            malformed("a node reads a feature that does not exist")
        }
        features => Ok(features),
    }
}
