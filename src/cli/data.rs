//! Training data: how it is read, and where the public sets come from.

mod fetch;

use super::{
    files::DataPath,
    output::{Output, note},
};
use crate::{
    input::{DataOptions, Dataset, InputKind, LeftOut, Remarks, Split, Suited, Task},
    text::quoted,
};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub(super) enum Data {
    Fetch(fetch::Fetch),
}

impl Data {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let Self::Fetch(command) = self;
        command.run(output)
    }
}

/// Reads the training half of each path, and says what was found.
pub(super) fn load(
    paths: &[PathBuf],
    options: &DataOptions,
    required: Option<&InputKind>,
    labelled: bool,
) -> Result<(Vec<Dataset>, Vec<LeftOut>)> {
    let data = paths.iter().map(|path| DataPath::new(path)).collect::<Result<Vec<_>>>()?;
    let paths: Vec<_> = data.iter().map(DataPath::path).collect();
    let Suited { kind, omissions } = options.suit(&paths, required)?;
    if let InputKind::Table(schema) = &kind {
        note(format!("The label is column {}.", schema.label));
    }
    for LeftOut { column, reason } in &omissions.left_out {
        note(format!("Column {column} is left out, since {reason}."));
    }
    for (text, cells) in &omissions.gaps {
        note(format!("Cells with {} are passed over as missing values: {cells}.", quoted(text)));
    }
    let datasets = if labelled {
        Dataset::load_training(&paths, &kind, options.charset())?
    } else {
        let load = |path| Dataset::load_unlabelled(path, Split::Train, &kind, options.charset());
        paths.into_iter().map(load).collect::<Result<_, _>>()?
    };
    let datasets: Vec<_> =
        datasets.into_iter().map(|dataset| dataset.with_task(options.task)).collect();
    for dataset in &datasets {
        note_passed_over(dataset.remarks());
    }
    let samples: usize = datasets.iter().map(Dataset::count).sum();
    note(format!("Read {samples} samples, each {kind}."));
    if options.task.is_none() && required.is_none() && Task::of(&datasets) == Task::Regression {
        note(
            "The label is a measurement, so this is a regression; --task classification makes classes.",
        );
    }
    Ok((datasets, omissions.left_out))
}

pub(super) fn note_passed_over(remarks: &Remarks) {
    for part in &remarks.passed_over {
        note(format!("Passed over {part}."));
    }
    if let Some(line) = remarks.first_unlabelled {
        let count = remarks.unlabelled;
        note(format!("Passed over rows with no label: {count}, the first on line {line}."));
    }
}
