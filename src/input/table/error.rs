//! Why a table, or one of its rows, cannot be used.

use crate::{input::Column, text::quoted};
use std::{fmt, io};

/// An error shows this much of a cell.
const SHOWN_CHARACTERS: usize = 40;
/// And this many of one row's cells.
const SHOWN_PROBLEMS: usize = 20;

/// Why a table, or one of its rows, cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    /// The label column was not named, and none could be it.
    #[error("no column looks like a label")]
    NoLabel,
    /// The label column was not named, and each of these could be it.
    #[error("columns {} could each be the label", list(.0))]
    SeveralLabels(Vec<Column>),
    /// Each of these columns has a cell, on this line, that is unlike its others.
    #[error("{}", unusable(.0))]
    Unusable(Vec<(u64, Problem)>),
    /// The row on this line has cells that the model cannot answer for.
    #[error("line {}, {}", .0, refused(.1))]
    Refused(u64, Vec<Problem>),
    /// The text on this line is not in this encoding.
    #[error("line {0} is not {1} text")]
    Encoding(u64, &'static str),
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Anything else, in words.
    #[error("{0}")]
    Other(String),
}

/// What is wrong with one cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// Where it is.
    pub column: Column,
    /// In words, which show the cell.
    pub fault: String,
    /// Whether it can pass for an empty cell, in training and in measuring.
    pub(super) is_doubt: bool,
}

impl Problem {
    /// `why` completes a sentence that starts with the cell.
    pub(super) fn new(column: &Column, cell: &str, why: &str) -> Self {
        let fault = format!("the cell {} {why}", excerpt(cell));
        Self { column: column.clone(), fault, is_doubt: false }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "column {}: {}", self.column, self.fault)
    }
}

pub(super) fn fail<T>(reason: impl Into<String>) -> Result<T, TableError> {
    Err(TableError::Other(reason.into()))
}

pub(super) fn list<'a>(columns: impl IntoIterator<Item = &'a Column>) -> String {
    columns.into_iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// The start of a cell, in quotes.
pub(super) fn excerpt(cell: &str) -> String {
    match cell.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => quoted(&format!("{}…", &cell[..end])),
        None => quoted(cell),
    }
}

fn unusable(problems: &[(u64, Problem)]) -> String {
    let each = problems.iter().map(|(line, problem)| format!("line {line}, {problem}"));
    each.collect::<Vec<_>>().join("; ")
}

fn refused(problems: &[Problem]) -> String {
    let mut each: Vec<_> = problems.iter().take(SHOWN_PROBLEMS).map(ToString::to_string).collect();
    if problems.len() > SHOWN_PROBLEMS {
        each.push(format!("and {} more columns", problems.len() - SHOWN_PROBLEMS));
    }
    each.join("; ")
}
