//! Works out a training table's header, columns and encodings.

use super::{
    Grid, TableError,
    cuts::{cuts, knots},
    fail, is_named, list,
    number::{is_missing, is_text, looks_numeric},
};
use crate::input::{Column, DataOptions, Encoding, Feature, Schema};
use std::collections::BTreeSet;

const MAX_CATEGORIES: usize = 100;

impl Grid {
    /// The options name columns as [`find`] reads them.
    pub(in crate::input) fn schema(mut self, options: &DataOptions) -> Result<Schema, TableError> {
        for index in 0..self.rows.len() {
            self.cells(index)?;
        }
        let mut columns = self.take_header();
        if self.rows.is_empty() || self.width < 2 {
            return fail("a training table needs a label column, another column and some rows");
        }

        let ignored = options.ignore.iter().map(|name| find(&columns, name));
        let ignored = ignored.collect::<Result<Vec<_>, _>>()?;
        let named_label = options.label.as_ref().map(|name| find(&columns, name)).transpose()?;
        columns.retain(|column| !ignored.contains(column));
        let label = match named_label {
            Some(label) => label,
            None => self.only_plausible_label(&columns, options.task)?,
        };
        columns.retain(|column| *column != label);
        if columns.is_empty() {
            return fail("no column is left to learn from");
        }
        check_names_differ(&columns, &label)?;

        let mut features = Vec::new();
        for column in columns {
            features.push(Feature::new(column.clone(), self.encoding(&column, options)?));
        }
        Ok(Schema { width: self.width, label, features, missing: None })
    }

    /// The columns, named by the header if there is one, which then stops being a row.
    fn take_header(&mut self) -> Vec<Column> {
        let names = if self.has_header() { self.rows.remove(0).cells } else { Vec::new() };
        let column = |position: usize| Column { position, name: names.get(position).cloned() };
        (0..self.width).map(column).collect()
    }

    /// Text above numbers is a name. So is text that never comes again, if it stands above a few
    /// categories or beside column numbers.
    fn has_header(&self) -> bool {
        let top = &self.rows[0].cells;
        let below = |at: usize| self.rows[1..].iter().map(move |row| row.cells[at].as_str());
        let (numeric, textual): (Vec<_>, Vec<_>) =
            (0..self.width).partition(|&at| is_numeric(below(at)));
        if numeric.iter().any(|&at| is_text(&top[at])) {
            return true;
        }

        let has_categories = textual.iter().any(|&at| {
            !is_missing(&top[at]) && 10 * below(at).collect::<BTreeSet<_>>().len() < self.rows.len()
        });
        // Some programs name columns 0, 1, 2 and so on. A short row of data could read so too.
        let counts_up = numeric
            .iter()
            .enumerate()
            .all(|(count, &at)| top[at] == count.to_string() || top[at] == at.to_string());
        let is_numbered = counts_up && (!textual.is_empty() || self.width > 3);
        let never_recurs = |&at: &usize| below(at).all(|cell| cell != top[at]);
        (has_categories || is_numbered) && textual.iter().all(never_recurs)
    }

    pub(super) fn filled(&self, column: &Column) -> impl Iterator<Item = &str> {
        let at = column.position;
        self.rows.iter().map(move |row| row.cells[at].as_str()).filter(|cell| !is_missing(cell))
    }

    fn encoding(&self, column: &Column, options: &DataOptions) -> Result<Encoding, TableError> {
        if !is_numeric(self.filled(column)) {
            let encoding = if options.spread { Encoding::Category } else { Encoding::Choice };
            return self.categories(column).map(encoding);
        }
        let values = self.sorted_numbers(column)?;
        Ok(if options.spread {
            Encoding::Number(knots(&values))
        } else {
            Encoding::Ranks(cuts(&values))
        })
    }

    fn categories(&self, column: &Column) -> Result<Vec<String>, TableError> {
        let names: BTreeSet<_> = self.filled(column).map(str::to_lowercase).collect();
        // In fewer than 20 rows, even true categories may all differ.
        let nearly_all = self.rows.len().max(20) * 9 / 10;
        if names.len() > MAX_CATEGORIES.min(nearly_all) {
            return Err(TableError::TooManyTexts { column: column.clone(), texts: names.len() });
        }
        Ok(names.into_iter().collect())
    }

    fn sorted_numbers(&self, column: &Column) -> Result<Vec<f64>, TableError> {
        let mut values = Vec::new();
        for index in 0..self.rows.len() {
            values.extend(self.number(index, column.position, column)?);
        }
        values.retain(|value| value.is_finite());
        values.sort_by(f64::total_cmp);
        Ok(values)
    }
}

/// Later files are matched by these names.
fn check_names_differ(features: &[Column], label: &Column) -> Result<(), TableError> {
    for (index, column) in features.iter().enumerate() {
        let mut others = features[..index].iter().chain([label]);
        if let Some(name) = &column.name
            && others.any(|other| is_named(other, name))
        {
            return fail(format!("two columns are named {column}; rename one"));
        }
    }
    Ok(())
}

/// Mostly numbers. The odd other cell is then an error, and not a reason to see categories.
pub(super) fn is_numeric<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let mut filled = 0;
    let mut numbers = 0;
    for cell in cells.filter(|cell| !is_missing(cell)) {
        filled += 1;
        numbers += usize::from(looks_numeric(cell));
    }
    filled > 0 && 10 * numbers >= 9 * filled
}

/// The column with this name, or else `first`, `last`, or the one with this number from 1.
fn find(columns: &[Column], wanted: &str) -> Result<Column, TableError> {
    let by_name = columns.iter().find(|column| is_named(column, wanted.trim()));
    let found = by_name.or_else(|| match wanted {
        "first" => columns.first(),
        "last" => columns.last(),
        number => columns.get(number.parse::<usize>().ok()?.checked_sub(1)?),
    });
    match found {
        Some(column) => Ok(column.clone()),
        None => fail(format!("there is no column {wanted:?}; the columns are {}", list(columns))),
    }
}
