//! What to do about a library error. The library states causes, and only this module adds flags.

use crate::input::{DataError, DataFault, TableError};
use std::error::Error;

/// Advice to follow an error's message, after a semicolon.
pub(super) fn for_error(error: &anyhow::Error) -> Option<String> {
    error.chain().find_map(for_cause).map(str::to_owned)
}

fn for_cause(cause: &(dyn Error + 'static)) -> Option<&'static str> {
    for_data(cause.downcast_ref()?)
}

fn for_data(error: &DataError) -> Option<&'static str> {
    match error {
        DataError::NotATable(_) => Some("--label and --ignore are for tables"),
        DataError::File { fault: DataFault::Table(error), .. } => for_table(error),
        _ => None,
    }
}

fn for_table(error: &TableError) -> Option<&'static str> {
    match error {
        TableError::NoLabel => Some("choose one with --label first, last or NAME"),
        TableError::SeveralLabels(_) => Some("choose with --label first, last or NAME"),
        TableError::TooManyTexts { .. } => Some("leave it out with --ignore"),
        TableError::Other(_) => None,
    }
}
