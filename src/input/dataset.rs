//! Labelled samples in memory.

use super::{
    DataError, InputKind, Source, Split,
    source::{Fault, at},
};
use rayon::prelude::*;
use std::path::Path;

const MAX_BYTES: usize = 1 << 31;
/// Samples are read until they fill this, and are then decoded together.
const GROUP_BYTES: usize = 1 << 22;

/// Model inputs, each with a label. Never empty.
#[derive(Clone, Debug)]
pub struct Dataset {
    kind: InputKind,
    inputs: Vec<u8>,
    labels: Vec<String>,
}

impl Dataset {
    /// Reads a labelled data set as inputs of the given kind.
    pub fn load(path: &Path, split: Split, kind: &InputKind) -> Result<Self, DataError> {
        let source = Source::open(path, split, kind)?;
        let inputs = read_all(&source, path, kind)?;
        Ok(Self { kind: kind.clone(), labels: source.labels()?, inputs })
    }

    /// Reads a data set without its labels, for a teacher to label. All labels are empty.
    pub fn load_unlabelled(path: &Path, split: Split, kind: &InputKind) -> Result<Self, DataError> {
        let source = Source::open(path, split, kind)?;
        let inputs = read_all(&source, path, kind)?;
        Ok(Self { kind: kind.clone(), labels: vec![String::new(); source.count()], inputs })
    }

    /// `None` unless there is one input, end to end, for each label, and at least one.
    pub fn new(kind: InputKind, inputs: Vec<u8>, labels: Vec<String>) -> Option<Self> {
        (!inputs.is_empty() && inputs.len() == labels.len() * kind.bytes()).then_some(Self {
            kind,
            inputs,
            labels,
        })
    }

    /// What the inputs are.
    pub fn kind(&self) -> &InputKind {
        &self.kind
    }

    /// All inputs, end to end.
    pub fn inputs(&self) -> &[u8] {
        &self.inputs
    }

    /// One input.
    pub fn input(&self, index: usize) -> &[u8] {
        let bytes = self.inputs.len() / self.labels.len();
        &self.inputs[index * bytes..][..bytes]
    }

    /// Each sample's label.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The distinct labels of some data sets: numbers in order, then names.
    pub fn classes(datasets: &[Self]) -> Vec<String> {
        let distinct: std::collections::BTreeSet<_> =
            datasets.iter().flat_map(Self::labels).collect();
        let mut labels: Vec<_> = distinct.into_iter().cloned().collect();
        labels.sort_by_key(|label| label.parse::<i64>().unwrap_or(i64::MAX));
        labels
    }

    /// Each sample's place among `classes`, if its label is there.
    pub fn class_numbers(&self, classes: &[String]) -> Vec<Option<usize>> {
        self.labels.iter().map(|label| classes.iter().position(|class| class == label)).collect()
    }
}

fn read_all(source: &Source, path: &Path, kind: &InputKind) -> Result<Vec<u8>, DataError> {
    if source.count().saturating_mul(kind.bytes()) > MAX_BYTES {
        return Err(at(path)(Fault::TooLarge("2 GiB of inputs")));
    }
    // Grown as samples arrive, since a header may promise more than its file holds.
    let (mut inputs, mut group, mut held) = (Vec::new(), Vec::new(), 0);
    for (index, raw) in source.samples()?.enumerate() {
        let raw = raw?;
        held += raw.0.len() + kind.bytes();
        group.push((index, raw));
        if held >= GROUP_BYTES || index + 1 == source.count() {
            let decoded = group.par_drain(..).map(|(index, raw)| source.input(index, &raw));
            for input in decoded.collect::<Vec<_>>() {
                inputs.extend(input?);
            }
            held = 0;
        }
    }
    Ok(inputs)
}
