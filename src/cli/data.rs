//! Training data: how it is read, and where the public sets come from.

mod fetch;

use super::{
    files::DataPath,
    output::{Output, note},
};
use crate::{
    input::{Dataset, InputKind, Source, Split, TableOptions},
    text::quoted,
};
use anyhow::{Result, bail, ensure};
use std::{collections::HashMap, path::PathBuf};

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

#[derive(clap::Args)]
#[command(next_help_heading = "Data")]
pub(super) struct DataOptions {
    /// The pictures are drawings: crop, centre and invert them as MNIST's digits were.
    #[arg(long)]
    drawings: bool,
    #[command(flatten)]
    table: TableOptions,
}

impl DataOptions {
    /// Reads the training half of each path, as `kind` or else as whatever suits the data.
    pub(super) fn load(
        &self,
        paths: &[PathBuf],
        kind: Option<&InputKind>,
        labelled: bool,
    ) -> Result<Vec<Dataset>> {
        let paths = paths.iter().map(|path| DataPath::new(path)).collect::<Result<Vec<_>>>()?;
        let kind = match kind.or(self.drawings.then_some(&InputKind::Drawing)) {
            Some(kind) => kind.clone(),
            None => match Source::suitable_kind(paths[0].path(), &self.table)? {
                // Pictures that are learned together with strokes are drawings too.
                InputKind::Picture { .. }
                    if paths[1..].iter().any(|data| self.holds_strokes(data)) =>
                {
                    InputKind::Drawing
                }
                kind => kind,
            },
        };
        match &kind {
            InputKind::Table(schema) => note(format!("The label is column {}.", schema.label)),
            _ => ensure!(
                self.table.label.is_none() && self.table.ignore.is_empty(),
                "--label and --ignore are for tables, and this is {kind}"
            ),
        }
        let load = if labelled { Dataset::load } else { Dataset::load_unlabelled };
        let datasets = paths
            .iter()
            .map(|data| load(data.path(), Split::Train, &kind))
            .collect::<Result<Vec<_>, _>>()?;
        note(format!(
            "Read {} samples, each {kind}.",
            datasets.iter().map(|dataset| dataset.labels().len()).sum::<usize>()
        ));
        if labelled {
            check_spelling(&Dataset::classes(&datasets))?;
        }
        Ok(datasets)
    }

    fn holds_strokes(&self, data: &DataPath) -> bool {
        Source::suitable_kind(data.path(), &self.table).is_ok_and(|kind| kind == InputKind::Drawing)
    }
}

/// `Yes` and `yes` are probably one class, but `A` and `a` are probably two.
fn check_spelling(classes: &[String]) -> Result<()> {
    let mut spellings = HashMap::new();
    for class in classes.iter().filter(|class| class.chars().count() > 1) {
        if let Some(other) = spellings.insert(class.to_lowercase(), class) {
            bail!(
                "the labels {} and {} differ only in case; spell them alike, or rename one",
                quoted(other),
                quoted(class)
            );
        }
    }
    Ok(())
}
