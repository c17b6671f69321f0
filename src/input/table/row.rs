//! One row of cells, from a file of any format.

use super::error::{TableError, fail};
use csv::StringRecord;
use std::borrow::Cow;

pub(super) const MAX_COLUMNS: usize = 100_000;

/// A file's rows in turn. An error ends them.
pub(super) type Stream<'a> = Box<dyn Iterator<Item = Result<Row, TableError>> + 'a>;

#[derive(Clone, Default)]
pub(in crate::input) struct Row {
    /// Counted from 1.
    pub(super) line: u64,
    cells: StringRecord,
    /// From a program: the numbers that stand for empty cells, with NaN at every other place.
    numbers: Vec<f64>,
    /// Completes a sentence that starts with the line, if that could not be split into cells.
    pub(super) flaw: Option<&'static str>,
}

/// A cell to read by a model's rules.
#[derive(Clone, Copy)]
pub(super) enum Given<'a> {
    Text(&'a str),
    Number(f64),
}

impl<'a> Given<'a> {
    /// As a file would have it, with only one meaning.
    pub(super) fn text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text.into(),
            Self::Number(number) => {
                let mut text = number.to_string();
                // Three decimals could be a group of thousands.
                if text.bytes().nth_back(3) == Some(b'.') {
                    text.push('0');
                }
                text.into()
            }
        }
    }
}

impl Row {
    /// Trims the cells.
    pub(super) fn new<T: AsRef<str>>(
        line: u64,
        cells: impl IntoIterator<Item = T>,
        bytes: usize,
    ) -> Result<Self, TableError> {
        let cells = cells.into_iter();
        let count = cells.size_hint().1.unwrap_or(0).min(MAX_COLUMNS);
        let mut record = StringRecord::with_capacity(bytes, count);
        for cell in cells {
            if record.len() == MAX_COLUMNS {
                return fail(format!("line {line} is past the limit of 100,000 columns"));
            }
            record.push_field(cell.as_ref().trim());
        }
        Ok(Self { line, cells: record, numbers: Vec::new(), flaw: None })
    }

    pub(super) fn with_numbers(self, numbers: Vec<f64>) -> Self {
        Self { numbers, ..self }
    }

    pub(super) fn flawed(line: u64, flaw: &'static str) -> Self {
        Self { line, flaw: Some(flaw), ..Self::default() }
    }

    /// Past the end, cells are empty.
    pub(in crate::input) fn cell(&self, at: usize) -> &str {
        self.cells.get(at).unwrap_or("")
    }

    pub(super) fn given(&self, at: usize) -> Given<'_> {
        match self.numbers.get(at) {
            Some(&number) if !number.is_nan() => Given::Number(number),
            _ => Given::Text(self.cell(at)),
        }
    }

    pub(super) fn cells(&self) -> csv::StringRecordIter<'_> {
        self.cells.iter()
    }

    pub(super) fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells().filter(|cell| !cell.is_empty())
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    /// The number of cells up to the last that is filled.
    pub(super) fn used(&self) -> usize {
        self.len() - self.cells().rev().take_while(|cell| cell.is_empty()).count()
    }

    /// About how much memory it takes.
    pub(in crate::input) fn bytes(&self) -> usize {
        self.cells.as_slice().len() + size_of::<usize>() * self.len() + size_of_val(&*self.numbers)
    }
}
