//! What a file of trees leaves unsaid: the table's column names, and where its label is.

use super::{ImportError, ensemble::Ensemble};
use crate::{
    input::{Column, Encoding, Feature, Schema},
    model::Meaning,
    text::quoted,
};
use std::collections::HashSet;

/// What a predicted quantity is called if its column has no name.
const UNNAMED_VALUE: &str = "value";

/// What a user may say about the table that some trees were trained on.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Trees"))]
pub struct Names {
    /// The features' names, in the order of training, with or without the label's among them.
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAMES", value_delimiter = ','))]
    pub columns: Vec<String>,
    /// The label column in test data: first, last, its name, or its number from 1. The default is last.
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN"))]
    pub label: Option<String>,
    /// Names for the classes, in the file's order, in place of the file's own.
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAMES", value_delimiter = ','))]
    pub classes: Vec<String>,
}

impl Names {
    /// Whether nothing was said.
    pub fn is_empty(&self) -> bool {
        self.columns.is_empty() && self.label.is_none() && self.classes.is_empty()
    }

    /// A table of the features in their order, and a label column.
    pub(super) fn schema(&self, encodings: Vec<Encoding>) -> Result<Schema, ImportError> {
        let features = encodings.len();
        let width = features + 1;
        let mut names: Vec<_> = self.columns.iter().map(|name| name.trim().to_owned()).collect();
        if ![0, features, width].contains(&names.len()) {
            let given = names.len();
            return fail(format!("the trees read {features} columns, but {given} were named"));
        }

        let mut label = self.label_column(&names, width)?;
        if names.len() == width {
            label.name = Some(names.remove(label.position));
        }
        check_differ(names.iter().chain(&label.name))?;
        let feature = |(number, encoding): (usize, Encoding)| {
            let position = number + usize::from(number >= label.position);
            Feature::new(Column { position, name: names.get(number).cloned() }, encoding)
        };
        let features = encodings.into_iter().enumerate().map(feature).collect();
        Ok(Schema { width, label, features, missing: None })
    }

    fn label_column(&self, names: &[String], width: usize) -> Result<Column, ImportError> {
        let at = |position| Ok(Column { position, name: None });
        let Some(wanted) = self.label.as_deref().map(str::trim) else { return at(width - 1) };
        let is_listed = names.len() == width;
        let by_name = names.iter().position(|name| name.to_lowercase() == wanted.to_lowercase());
        if let (true, Some(position)) = (is_listed, by_name) {
            return at(position);
        }
        match (wanted, wanted.parse::<usize>()) {
            ("first", _) => at(0),
            ("last", _) => at(width - 1),
            (_, Ok(number)) if (1..=width).contains(&number) => at(number - 1),
            (name, Err(_)) if !is_listed => {
                Ok(Column { position: width - 1, name: Some(name.to_owned()) })
            }
            _ => fail(format!("there is no column {} among the {width}", quoted(wanted))),
        }
    }

    /// The model's class names, or the one name of the quantity that it predicts.
    pub(super) fn labels(
        &self,
        ensemble: &Ensemble,
        schema: &Schema,
    ) -> Result<Vec<String>, ImportError> {
        let classes = ensemble.labels.len();
        match self.classes.len() {
            0 if ensemble.meaning == Meaning::Value => {
                Ok(vec![schema.label.name.as_deref().unwrap_or(UNNAMED_VALUE).to_owned()])
            }
            0 => Ok(ensemble.labels.clone()),
            given if given == classes => {
                Ok(self.classes.iter().map(|name| name.trim().to_owned()).collect())
            }
            given => fail(format!("the trees have {classes} classes, but {given} were named")),
        }
    }
}

/// A header is matched to these names, whatever its case.
fn check_differ<'a>(names: impl Iterator<Item = &'a String>) -> Result<(), ImportError> {
    let mut seen = HashSet::new();
    for name in names {
        if name.is_empty() {
            return fail("a column's name is empty".to_owned());
        } else if !seen.insert(name.to_lowercase()) {
            return fail(format!("two columns are named {}", quoted(name)));
        }
    }
    Ok(())
}

fn fail<T>(reason: String) -> Result<T, ImportError> {
    Err(ImportError::Names(reason))
}
