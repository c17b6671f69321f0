//! Finds a model's columns in a later table.

use super::{
    cell::{fold, is_text},
    error::{TableError, fail, list},
    grid::Grid,
    ids,
    number::looks_numeric,
    row::Row,
};
use crate::input::{Column, Schema};
use std::collections::HashMap;

const ID_FIRST: &str = "the first column looks like an ID, but the model has no column names and would read it; remove it";

/// A row's cells, taken for the names of columns.
pub(super) struct Names(HashMap<String, Vec<usize>>);

impl Names {
    pub(super) fn of(row: &Row, width: usize) -> Self {
        let mut places = HashMap::<_, Vec<_>>::new();
        for at in 0..width {
            let cell = row.cell(at);
            if cell.is_empty() {
                places.entry(Column { position: at, name: None }.title()).or_default().push(at);
            }
            // A spreadsheet puts an apostrophe before what it must not take for a formula.
            places.entry(fold(cell.trim_start_matches('\''))).or_default().push(at);
        }
        Self(places)
    }

    /// The first that has a column's name or its title.
    pub(super) fn find(&self, column: &Column) -> Option<usize> {
        self.all(column).first().copied()
    }

    pub(super) fn all(&self, column: &Column) -> &[usize] {
        let places = |name: &String| self.0.get(&fold(name.trim_start_matches('\'')));
        let found = places(&column.title()).or_else(|| column.name.as_ref().and_then(places));
        found.map_or(&[], Vec::as_slice)
    }
}

/// Where in a row each of a schema's columns is.
pub(super) struct Places {
    pub(super) features: Vec<usize>,
    pub(super) label: Option<usize>,
    pub(super) has_header: bool,
}

impl Places {
    /// By name, or else by position.
    pub(super) fn find(schema: &Schema, grid: &Grid) -> Result<Self, TableError> {
        if grid.is_bare() {
            // One cell too many is more likely an index before the row than a label after it.
            if grid.width == schema.width {
                return fail(format!("rows have {} cells, which is one too many", grid.width));
            }
            return Self::by_position(schema, grid.width);
        }
        let top = &grid.head[0];
        let names = Names::of(top, grid.width);
        let columns = || schema.features.iter().map(|feature| &feature.column);
        // An empty cell could stand for a column that has no name, but a row of them is no header.
        let by_name: Option<Vec<_>> = columns().map(|column| names.find(column)).collect();
        if let Some(features) = by_name.filter(|all| all.iter().any(|&at| !top.cell(at).is_empty()))
        {
            return Self::by_name(schema, grid, &names, features);
        }

        let has_names = columns().any(|column| column.name.is_some());
        let lacks = || {
            let lost = columns().filter(|column| names.find(column).is_none());
            fail(format!("the header has no column {}", list(lost)))
        };
        if is_header(schema, top) || grid.is_headed && has_names {
            return lacks();
        }
        if let Some(header) = grid.titles.iter().find(|title| is_header(schema, title)) {
            let [line, named] = [header.line as usize, header.len()];
            let width = grid.width;
            return fail(format!(
                "line {line} names {named} columns, but the rows have {width} cells"
            ));
        }

        let mut places = Self::by_position(schema, grid.width)?;
        places.has_header = grid.is_headed || places.has_text_for_every_number(schema, top);
        if places.has_header && has_names {
            lacks()
        } else if places.would_read_an_id(schema, top) {
            fail(ID_FIRST)
        } else {
            Ok(places)
        }
    }

    fn by_name(
        schema: &Schema,
        grid: &Grid,
        names: &Names,
        features: Vec<usize>,
    ) -> Result<Self, TableError> {
        let is_ambiguous = |column: &&Column| {
            column.name.as_ref().is_some_and(|name| !name.is_empty()) && names.all(column).len() > 1
        };
        let mut columns = schema.features.iter().map(|feature| &feature.column);
        if let Some(column) = columns.find(is_ambiguous) {
            return fail(format!("two columns are named {column}; rename one"));
        }
        let label = match schema.label.name {
            // An imported model may know the names of its features alone.
            None if grid.width == schema.width => {
                let mut is_free = vec![true; grid.head[0].len().max(grid.width)];
                for &at in &features {
                    is_free[at] = false;
                }
                let own = Some(schema.label.position).filter(|&at| is_free[at]);
                own.or_else(|| is_free.iter().position(|&is_free| is_free))
            }
            _ => names.find(&schema.label),
        };
        Ok(Self { features, label, has_header: true })
    }

    /// A row may be as in training, hold only what the model reads, or lack the label.
    fn by_position(schema: &Schema, width: usize) -> Result<Self, TableError> {
        let positions = schema.features.iter().map(|feature| feature.column.position);
        let label = schema.label.position;
        let (features, label) = if width == schema.width {
            (positions.collect(), Some(label))
        } else if width == schema.features.len() {
            ((0..width).collect(), None)
        } else if width + 1 == schema.width {
            (positions.map(|at| if at > label { at - 1 } else { at }).collect(), None)
        } else {
            return fail(format!(
                "rows have {width} columns, but the model was trained on {}, the label included",
                schema.width
            ));
        };
        Ok(Self { features, label, has_header: false })
    }

    /// Whether `row` is a header whose first column is an ID, which would push the last feature into
    /// the label's place.
    fn would_read_an_id(&self, schema: &Schema, row: &Row) -> bool {
        let mut others = std::iter::zip(&schema.features, &self.features).skip(1);
        self.label.is_some()
            && self.features[0] == 0
            && ids::names_row_numbers(row.cell(0))
            && others.any(|(feature, &at)| feature.encoding.is_numeric() && is_text(row.cell(at)))
    }

    /// Whether the schema has numeric columns, and `row` has text in each.
    fn has_text_for_every_number(&self, schema: &Schema, row: &Row) -> bool {
        let mut numeric = std::iter::zip(&schema.features, &self.features)
            .filter(|(feature, _)| feature.encoding.is_numeric())
            .peekable();
        let is_name = |cell| is_text(cell) && !cell.starts_with(|c: char| c.is_ascii_digit());
        numeric.peek().is_some() && numeric.all(|(_, &at)| is_name(row.cell(at)))
    }
}

/// Half of the names make a header. One that is a number could match a value by chance.
fn is_header(schema: &Schema, row: &Row) -> bool {
    let names = Names::of(row, row.len());
    let found = schema.features.iter().filter_map(|feature| names.find(&feature.column));
    let is_name = |&at: &usize| !row.cell(at).is_empty() && !looks_numeric(row.cell(at));
    2 * found.filter(is_name).count() >= schema.features.len()
}
