//! Labelled samples in memory.

use super::{
    InputKind,
    data_error::{DataError, DataFault},
    folder::Split,
    options::DataOptions,
    source::Source,
    task::{NotANumber, Task, target},
};
use rayon::prelude::*;
use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

const MAX_BYTES: usize = 1 << 31;
/// Samples are read until they fill this, and are then decoded together.
const GROUP_BYTES: usize = 1 << 22;

/// Model inputs, each with a label. Never empty.
#[derive(Clone, Debug)]
pub struct Dataset {
    kind: InputKind,
    inputs: Vec<u8>,
    labels: Vec<String>,
    values: Result<Vec<f64>, NotANumber>,
    task: Option<Task>,
}

impl Dataset {
    /// Reads the training half of a labelled data set, as the kind of input that suits it.
    pub fn open(path: impl AsRef<Path>, options: &DataOptions) -> Result<Self, DataError> {
        let paths = [path.as_ref()];
        let kind = options.kind_for(&paths, None)?;
        Ok(Self::load_training(&paths, &kind)?.remove(0).with_task(options.task))
    }

    /// Reads the training halves of labelled data sets that are to be learned together.
    pub fn load_training(paths: &[&Path], kind: &InputKind) -> Result<Vec<Self>, DataError> {
        let datasets = paths.iter().map(|path| Self::load(path, Split::Train, kind));
        let datasets = datasets.collect::<Result<Vec<_>, _>>()?;
        check_spelling(&Self::classes(&datasets))?;
        Ok(datasets)
    }

    /// Reads a labelled data set as inputs of the given kind.
    pub fn load(path: &Path, split: Split, kind: &InputKind) -> Result<Self, DataError> {
        let source = Source::open(path, split, kind)?;
        let inputs = read_all(&source, path, kind)?;
        let labels = source.labels()?;
        let values = source.values().unwrap_or_else(|| plain_values(&labels));
        Ok(Self { kind: kind.clone(), inputs, labels, values, task: None })
    }

    /// Reads a data set without its labels, for a teacher to label. All labels are empty.
    pub fn load_unlabelled(path: &Path, split: Split, kind: &InputKind) -> Result<Self, DataError> {
        let source = Source::open(path, split, kind)?;
        let inputs = read_all(&source, path, kind)?;
        let labels = vec![String::new(); source.count()];
        Ok(Self { kind: kind.clone(), inputs, values: plain_values(&labels), labels, task: None })
    }

    /// `None` unless there is one input, end to end, for each label, and at least one.
    pub fn new(kind: InputKind, inputs: Vec<u8>, labels: Vec<String>) -> Option<Self> {
        let is_whole = !inputs.is_empty() && inputs.len() == labels.len() * kind.bytes();
        is_whole.then(|| Self { kind, inputs, values: plain_values(&labels), labels, task: None })
    }

    /// Says what is to be learned from it. With `None`, [`Task::of`] judges by the labels.
    #[must_use]
    pub fn with_task(self, task: Option<Task>) -> Self {
        Self { task, ..self }
    }

    /// The task that it was given.
    pub fn task(&self) -> Option<Task> {
        self.task
    }

    /// The number of samples.
    pub fn count(&self) -> usize {
        self.labels.len()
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
        let bytes = self.inputs.len() / self.count();
        &self.inputs[index * bytes..][..bytes]
    }

    /// Each sample's label.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// Each sample's label as a number.
    pub fn values(&self) -> Result<&[f64], NotANumber> {
        self.values.as_deref().map_err(Clone::clone)
    }

    /// The distinct labels of some data sets: numbers in order, then names.
    pub fn classes(datasets: &[Self]) -> Vec<String> {
        let distinct: BTreeSet<_> = datasets.iter().flat_map(Self::labels).collect();
        let mut labels: Vec<_> = distinct.into_iter().cloned().collect();
        labels.sort_by_key(|label| label.parse::<i64>().unwrap_or(i64::MAX));
        labels
    }

    /// Each sample's place among `classes`, if its label is there.
    pub fn class_numbers(&self, classes: &[String]) -> Vec<Option<usize>> {
        self.labels.iter().map(|label| classes.iter().position(|class| class == label)).collect()
    }
}

fn plain_values(labels: &[String]) -> Result<Vec<f64>, NotANumber> {
    let value = |(index, label): (usize, &String)| {
        let number = label.parse().ok().filter(|number: &f64| !number.is_nan());
        target(number, || format!("sample {index}"))
    };
    labels.iter().enumerate().map(value).collect()
}

fn read_all(source: &Source, path: &Path, kind: &InputKind) -> Result<Vec<u8>, DataError> {
    if source.count().saturating_mul(kind.bytes()) > MAX_BYTES {
        return Err(DataFault::TooLarge("2 GiB of inputs").at(path));
    }
    // Grown as samples arrive, since a header may promise more than its file holds.
    let mut inputs = Vec::new();
    let mut group = Vec::new();
    let mut held = 0;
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

/// `Yes` and `yes` are probably one class, but `A` and `a` are probably two.
fn check_spelling(classes: &[String]) -> Result<(), DataError> {
    let mut spellings = HashMap::new();
    for class in classes.iter().filter(|class| class.chars().count() > 1) {
        if let Some(other) = spellings.insert(class.to_lowercase(), class) {
            return Err(DataError::Spelling(other.clone(), class.clone()));
        }
    }
    Ok(())
}
