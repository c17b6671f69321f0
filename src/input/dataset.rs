//! Labelled samples in memory.

mod labels;
mod remarks;

use super::{
    InputKind,
    data_error::{DataError, DataFault, at},
    folder::Split,
    options::DataOptions,
    source::Source,
    table::{Charset, Rows},
    task::{NotANumber, Task, target},
};
pub use remarks::Remarks;
use std::{collections::BTreeSet, path::Path};

const MAX_BYTES: usize = 1 << 31;

/// Model inputs, each with a label. Never empty.
#[derive(Clone, Debug)]
pub struct Dataset {
    kind: InputKind,
    inputs: Vec<u8>,
    labels: Vec<String>,
    values: Result<Vec<f64>, NotANumber>,
    task: Option<Task>,
    remarks: Remarks,
}

impl Dataset {
    /// Reads the training half of a labelled data set, as the kind of input that suits it.
    pub fn open(path: impl AsRef<Path>, options: &DataOptions) -> Result<Self, DataError> {
        let paths = [path.as_ref()];
        let kind = options.suit(&paths, None)?.kind;
        Ok(Self::load_training(&paths, &kind, options.charset())?.remove(0).with_task(options.task))
    }

    /// Reads the training halves of labelled data sets that are to be learned together.
    pub fn load_training(
        paths: &[&Path],
        kind: &InputKind,
        charset: Charset,
    ) -> Result<Vec<Self>, DataError> {
        let datasets = paths.iter().map(|path| Self::load(path, Split::Train, kind, charset));
        let mut datasets = datasets.collect::<Result<Vec<_>, _>>()?;
        let classes = Self::classes(&datasets);
        labels::check_spelling(&classes)?;
        for dataset in &mut datasets {
            labels::drop_full_stops(&mut dataset.labels, &classes);
        }
        Ok(datasets)
    }

    /// Reads a labelled data set as inputs of the given kind, without a table's unlabelled rows.
    pub fn load(
        path: &Path,
        split: Split,
        kind: &InputKind,
        charset: Charset,
    ) -> Result<Self, DataError> {
        Self::read(&Source::open(path, split, kind, charset)?, path, kind, true)
    }

    /// Reads a data set without its labels, for a teacher to label. All labels are empty.
    pub fn load_unlabelled(
        path: &Path,
        split: Split,
        kind: &InputKind,
        charset: Charset,
    ) -> Result<Self, DataError> {
        Self::read(&Source::open(path, split, kind, charset)?, path, kind, false)
    }

    pub(super) fn read(
        source: &Source,
        path: &Path,
        kind: &InputKind,
        needs_labels: bool,
    ) -> Result<Self, DataError> {
        if source.count().saturating_mul(kind.bytes()) > MAX_BYTES {
            return Err(DataFault::TooLarge("2 GiB of inputs").at(path));
        }
        if let Some(rows) = source.rows() {
            return Self::read_rows(source, rows, path, kind, needs_labels);
        }
        // Grown as samples arrive, since a header may promise more than its file holds.
        let mut inputs = Vec::new();
        for group in source.groups(|index, raw| source.input(index, raw))? {
            for input in group? {
                inputs.extend(input?);
            }
        }
        let labels =
            if needs_labels { source.labels()? } else { vec![String::new(); source.count()] };
        Ok(Self::of(kind.clone(), inputs, labels))
    }

    fn read_rows(
        source: &Source,
        rows: &Rows,
        path: &Path,
        kind: &InputKind,
        needs_labels: bool,
    ) -> Result<Self, DataError> {
        let mut table = Self::of(kind.clone(), Vec::new(), Vec::new());
        table.remarks.passed_over = source.passed_over();
        let groups = source.groups(|index, raw| {
            let row = raw.row.as_ref().expect("a table's sample is a row");
            (index, rows.labelled(row, needs_labels))
        })?;
        for group in groups {
            for (index, row) in group? {
                let Some(row) = row.map_err(at(path))? else {
                    table.remarks.add_unlabelled(rows.line(index));
                    continue;
                };
                if let Ok(values) = &mut table.values {
                    match rows.value(&row) {
                        Ok(value) => values.push(value),
                        Err(error) => table.values = Err(error),
                    }
                }
                if let Some(doubt) = &row.doubt {
                    table.remarks.add_doubt(doubt);
                }
                table.inputs.extend(row.input);
                table.labels.push(row.label);
            }
        }
        if table.labels.is_empty() { Err(DataFault::NoLabels.at(path)) } else { Ok(table) }
    }

    /// `None` unless there is one input, end to end, for each label, and at least one.
    pub fn new(kind: InputKind, inputs: Vec<u8>, labels: Vec<String>) -> Option<Self> {
        let is_whole = !inputs.is_empty() && inputs.len() == labels.len() * kind.bytes();
        is_whole.then(|| Self::of(kind, inputs, labels))
    }

    fn of(kind: InputKind, inputs: Vec<u8>, labels: Vec<String>) -> Self {
        let values = plain_values(&labels);
        Self { kind, inputs, labels, values, task: None, remarks: Remarks::default() }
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

    /// What reading it passed over, or had doubts about.
    pub fn remarks(&self) -> &Remarks {
        &self.remarks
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
        labels::class_numbers(&self.labels, classes)
    }
}

fn plain_values(labels: &[String]) -> Result<Vec<f64>, NotANumber> {
    let value = |(index, label): (usize, &String)| {
        let number = label.parse().ok().filter(|number: &f64| !number.is_nan());
        target(number, || format!("sample {index}"))
    };
    labels.iter().enumerate().map(value).collect()
}
