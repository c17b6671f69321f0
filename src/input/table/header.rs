//! A training table's columns: whether a header names them, and which one a user means.

use super::{
    cell::{fold, is_missing, is_text, lacks_value},
    error::{TableError, fail, list},
    grid::Grid,
    number::looks_numeric,
};
use crate::input::Column;
use std::collections::HashSet;

impl Grid {
    /// Text above numbers is a name. So is text that never comes again, if it stands above a few
    /// categories or beside column numbers, or is what the user calls the label.
    ///
    /// A number above numbers speaks against a header, since a row that is taken for one is stored.
    pub(super) fn has_header(&self, label: Option<&str>) -> bool {
        let (top, rows) = self.head.split_first().expect("a grid has a row");
        let below = |at: usize| rows.iter().map(move |row| row.cell(at));
        let (numeric, textual): (Vec<_>, Vec<_>) =
            (0..self.width).partition(|&at| mostly(below(at), looks_numeric));
        let (numbers, names): (Vec<_>, Vec<_>) = numeric
            .iter()
            .map(|&at| top.cell(at))
            .filter(|cell| !lacks_value(cell, &[]))
            .partition(|cell| looks_numeric(cell));
        let is_above_dates =
            |&&at: &&usize| is_text(top.cell(at)) && mostly(below(at), |cell| !is_text(cell));
        let names = names.len() + textual.iter().filter(is_above_dates).count();

        // Some programs name columns 0, 1, 2 and so on. A short row of data could read so too.
        let counts_up = numeric.iter().enumerate().all(|(count, &at)| {
            top.cell(at) == count.to_string() || top.cell(at) == at.to_string()
        });
        let is_numbered = counts_up && (!textual.is_empty() || self.width > 3);
        let numbers_may_be_names = counts_up || are_headings(&numbers);
        if self.is_headed || names > numbers.len() || names > 0 && numbers_may_be_names {
            return true;
        }

        let has_categories = textual.iter().any(|&at| {
            !is_missing(top.cell(at)) && 10 * below(at).collect::<HashSet<_>>().len() <= rows.len()
        });
        let names_label = label.is_some_and(|label| {
            is_text(label) && top.cells().any(|cell| fold(cell) == fold(label))
        });
        let never_recurs = |&at: &usize| below(at).all(|cell| cell != top.cell(at));
        (has_categories && numbers_may_be_names || is_numbered || names_label)
            && textual.iter().all(never_recurs)
    }

    pub(super) fn columns(&self, has_header: bool) -> Vec<Column> {
        let name = |position| has_header.then(|| self.head[0].cell(position).to_owned());
        (0..self.width).map(|position| Column { position, name: name(position) }).collect()
    }
}

/// Years, or a long rising scale such as wavelengths.
fn are_headings(numbers: &[&str]) -> bool {
    let values: Vec<f64> = numbers.iter().map(|cell| cell.parse().unwrap_or(f64::NAN)).collect();
    let is_year = |value: &f64| (1900.0..2100.0).contains(value) && value.fract() == 0.0;
    values.iter().all(is_year) || values.len() > 5 && values.is_sorted_by(|a, b| a < b)
}

/// Whether nine in ten of the filled cells are of some kind.
fn mostly<'a>(cells: impl Iterator<Item = &'a str>, is_of_kind: impl Fn(&str) -> bool) -> bool {
    let mut filled = 0;
    let mut of_kind = 0;
    for cell in cells.filter(|cell| !lacks_value(cell, &[])) {
        filled += 1;
        of_kind += usize::from(is_of_kind(cell));
    }
    filled > 0 && 10 * of_kind >= 9 * filled
}

pub(super) fn is_named(column: &Column, name: &str) -> bool {
    column.name.as_ref().is_some_and(|own| fold(own) == fold(name))
}

/// The column with this name, or else `first`, `last`, or the one with this number from 1.
pub(super) fn find<'a>(columns: &'a [Column], wanted: &str) -> Result<&'a Column, TableError> {
    let by_name = columns.iter().find(|column| is_named(column, wanted));
    let found = by_name.or_else(|| match wanted {
        "first" => columns.first(),
        "last" => columns.last(),
        number => columns.get(number.parse::<usize>().ok()?.checked_sub(1)?),
    });
    match found {
        Some(column) => Ok(column),
        None => fail(format!("there is no column {wanted:?}; the columns are {}", list(columns))),
    }
}

/// Later files are matched by these names.
pub(super) fn check_names_differ<'a>(
    columns: impl Iterator<Item = &'a Column>,
) -> Result<(), TableError> {
    let mut seen = HashSet::new();
    for column in columns {
        if !seen.insert(fold(&column.title())) {
            return fail(format!("two columns are named {column}; rename one"));
        }
    }
    Ok(())
}
