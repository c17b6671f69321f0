//! Tables as people save them, and the stored rules that turn a row into bytes.

mod grid;
mod infer;
mod number;
#[cfg(test)]
mod tests;

use super::{Encoding, Feature, Schema};
pub(super) use grid::Grid;
pub use infer::TableOptions;
use number::is_missing;

/// Why a table, or one of its rows, cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TableError(String);

fn fail<T>(reason: impl Into<String>) -> Result<T, TableError> {
    Err(TableError(reason.into()))
}

/// A table's data rows, with the place in them of each of a schema's columns.
pub(super) struct Rows {
    grid: Grid,
    schema: Schema,
    features: Vec<usize>,
    label: Option<usize>,
}

impl Rows {
    /// Finds columns by name if the table has a header, and otherwise by position.
    pub(super) fn new(mut grid: Grid, schema: &Schema) -> Result<Self, TableError> {
        let top = grid.first_row();
        let find = |name: &Option<String>| {
            top.iter().position(|cell| name.as_ref().is_some_and(|name| same_name(cell, name)))
        };
        let by_name: Vec<_> =
            schema.features.iter().map(|feature| find(&feature.column.name)).collect();
        let (features, label, has_header) = if by_name.iter().all(Option::is_some) {
            (by_name.into_iter().flatten().collect(), find(&schema.label.name), true)
        } else if 2 * by_name
            .iter()
            .flatten()
            .filter(|&&at| !number::looks_numeric(&top[at]))
            .count()
            >= by_name.len()
        {
            let lost = by_name.iter().position(Option::is_none).unwrap_or(0);
            return fail(format!("the header has no column {}", schema.features[lost].column));
        } else {
            let (features, label) = by_position(schema, grid.width)?;
            let numeric = schema.features.iter().zip(&features);
            let mut numeric = numeric
                .filter(|(feature, _)| matches!(feature.encoding, Encoding::Number(_)))
                .peekable();
            let is_name = |at: usize| !is_missing(&top[at]) && !number::looks_numeric(&top[at]);
            let has_header = numeric.peek().is_some() && numeric.all(|(_, &at)| is_name(at));
            if has_header && schema.features[0].column.name.is_some() {
                return fail(format!("the header has no column {}", schema.features[0].column));
            }
            (features, label, has_header)
        };
        if has_header {
            grid.rows.remove(0);
        }
        Ok(Self { grid, schema: schema.clone(), features, label })
    }

    pub(super) fn len(&self) -> usize {
        self.grid.rows.len()
    }

    pub(super) fn line(&self, index: usize) -> u64 {
        self.grid.rows[index].line
    }

    pub(super) fn input(&self, index: usize) -> Result<Vec<u8>, TableError> {
        let (cells, mut bytes) = (self.grid.cells(index)?, Vec::new());
        if self.features.iter().all(|&at| is_missing(&cells[at])) {
            return fail(format!(
                "line {}: every cell that the model reads is empty",
                self.line(index)
            ));
        }
        for (Feature { column, encoding }, &at) in self.schema.features.iter().zip(&self.features) {
            match encoding {
                Encoding::Number(knots) => bytes.push(
                    self.grid.number(index, at, column)?.map_or(0, |value| quantise(value, knots)),
                ),
                Encoding::Category(names) => bytes
                    .extend(names.iter().map(|name| 255 * u8::from(same_name(name, &cells[at])))),
            }
        }
        Ok(bytes)
    }

    pub(super) fn label(&self, index: usize) -> Result<String, TableError> {
        let Some(at) = self.label else {
            return fail(format!("the label column {} is missing", self.schema.label));
        };
        match self.grid.cells(index)?[at].as_str() {
            "" => fail(format!("line {}: the label is empty", self.line(index))),
            // A spreadsheet may turn 3 into 3.0.
            label => Ok(match label.split_once(['.', ',']) {
                Some((whole, zeros))
                    if whole.parse::<i64>().is_ok() && ["0", "00"].contains(&zeros) =>
                {
                    whole.to_owned()
                }
                _ => label.to_owned(),
            }),
        }
    }
}

/// A row may be as in training, lack the label, or hold only what the model reads.
fn by_position(schema: &Schema, width: usize) -> Result<(Vec<usize>, Option<usize>), TableError> {
    let (positions, label) =
        (schema.features.iter().map(|feature| feature.column.position), schema.label.position);
    if width == schema.width {
        Ok((positions.collect(), Some(label)))
    } else if width == schema.features.len() {
        Ok(((0..width).collect(), None))
    } else if width + 1 == schema.width {
        Ok((positions.map(|at| at - usize::from(at > label)).collect(), None))
    } else {
        fail(format!(
            "rows have {width} columns, but the model was trained on {}, the label included",
            schema.width
        ))
    }
}

/// 1 to 255, in equal steps from each knot to the next. 0 is kept for an empty cell.
fn quantise(value: f64, knots: &[f64]) -> u8 {
    let place = match knots.partition_point(|&knot| knot <= value) {
        0 => 0.0,
        above if above == knots.len() => 1.0,
        above => {
            // Halving first keeps the differences of huge numbers finite.
            let [value, low, high] = [value, knots[above - 1], knots[above]].map(|x| x / 2.0);
            ((above - 1) as f64 + (value - low) / (high - low)) / (knots.len() - 1) as f64
        }
    };
    (1.0 + 254.0 * place).round() as u8
}

fn same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}
