//! Tables as people save them, and the stored rules that turn a row into bytes.

mod cuts;
mod grid;
mod infer;
mod label;
mod number;
#[cfg(test)]
mod tests;

use super::{Column, Encoding, Feature, NotANumber, Schema, schema::rank_bytes, task::target};
pub(super) use grid::Grid;
pub(super) use number::looks_numeric;
use number::{is_missing, is_text};

/// What a column of IDs or row numbers is usually headed.
const ID_NAMES: [&str; 4] = ["", "id", "index", "unnamed: 0"];
const ID_FIRST: &str = "the first column looks like an ID, but the model has no column names and would read it; remove it";

/// Why a table, or one of its rows, cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    /// The label column was not named, and none could be it.
    #[error("no column looks like a label")]
    NoLabel,
    /// The label column was not named, and each of these could be it.
    #[error("columns {} could each be the label", list(.0))]
    SeveralLabels(Vec<Column>),
    /// A column holds IDs or prose.
    #[error("column {column} has {texts} different texts, too many for categories")]
    TooManyTexts {
        /// Which one.
        column: Column,
        /// How many.
        texts: usize,
    },
    /// Anything else, in words.
    #[error("{0}")]
    Other(String),
}

fn fail<T>(reason: impl Into<String>) -> Result<T, TableError> {
    Err(TableError::Other(reason.into()))
}

fn list(columns: &[Column]) -> String {
    columns.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// A table's data rows, to be read by a schema.
pub(super) struct Rows {
    grid: Grid,
    schema: Schema,
    places: Places,
}

/// Where in a row each of a schema's columns is.
struct Places {
    features: Vec<usize>,
    label: Option<usize>,
}

impl Rows {
    pub(super) fn new(mut grid: Grid, schema: &Schema) -> Result<Self, TableError> {
        let (places, has_header) = Places::find(schema, &grid)?;
        if has_header {
            grid.rows.remove(0);
        }
        Ok(Self { grid, schema: schema.clone(), places })
    }

    pub(super) fn len(&self) -> usize {
        self.grid.rows.len()
    }

    pub(super) fn line(&self, index: usize) -> u64 {
        self.grid.rows[index].line
    }

    pub(super) fn input(&self, index: usize) -> Result<Vec<u8>, TableError> {
        let cells = self.grid.cells(index)?;
        let places = &self.places.features;
        if places.iter().all(|&at| is_missing(&cells[at])) {
            let line = self.line(index);
            return fail(format!("line {line}: every cell that the model reads is empty"));
        }
        let mut bytes = Vec::new();
        for (Feature { column, encoding, .. }, &at) in self.schema.features.iter().zip(places) {
            match encoding {
                Encoding::Number(knots) => {
                    let value = self.grid.number(index, at, column)?;
                    bytes.push(value.map_or(0, |value| quantise(value, knots)));
                }
                Encoding::Ranks(cuts) => match self.grid.number(index, at, column)? {
                    Some(value) => {
                        bytes.extend(rank_bytes(cuts.partition_point(|&cut| cut <= value), cuts));
                    }
                    None => bytes.resize(bytes.len() + encoding.bytes(), 0),
                },
                Encoding::Choice(names) => {
                    let place = names.iter().position(|name| same_name(name, &cells[at]));
                    bytes.push(place.map_or(0, |place| place as u8 + 1));
                }
                Encoding::Category(names) => {
                    let byte = |name: &String| if same_name(name, &cells[at]) { 255 } else { 0 };
                    bytes.extend(names.iter().map(byte));
                }
            }
        }
        Ok(bytes)
    }

    pub(super) fn label(&self, index: usize) -> Result<String, TableError> {
        let Some(at) = self.places.label else {
            return fail(format!("the label column {} is missing", self.schema.label));
        };
        let label = &self.grid.cells(index)?[at];
        if label.is_empty() {
            return fail(format!("line {}: the label is empty", self.line(index)));
        }
        // A spreadsheet may turn 3 into 3.0.
        match label.split_once(['.', ',']) {
            Some((whole, "0" | "00")) if whole.parse::<i64>().is_ok() => Ok(whole.to_owned()),
            _ => Ok(label.clone()),
        }
    }

    /// The label as a number, read as the table's other numbers are.
    pub(super) fn value(&self, index: usize) -> Result<f64, NotANumber> {
        let read = |at| self.grid.number(index, at, &self.schema.label);
        let number = self.places.label.map_or(Ok(None), read);
        let number = number.map_err(|error| NotANumber(error.to_string()))?;
        target(number, || format!("line {}", self.line(index)))
    }
}

impl Places {
    /// Finds the columns by name, or else by position, and says whether the table has a header.
    fn find(schema: &Schema, grid: &Grid) -> Result<(Self, bool), TableError> {
        let top = &grid.rows[0].cells;
        let named = |column: &Column| top.iter().position(|cell| is_named(column, cell));
        let lacks =
            |feature: &Feature| fail(format!("the header has no column {}", feature.column));

        let by_name: Vec<_> =
            schema.features.iter().map(|feature| named(&feature.column)).collect();
        let found = by_name.iter().flatten().copied();
        let Some(lost) = by_name.iter().position(Option::is_none) else {
            let features: Vec<_> = found.collect();
            let label = match schema.label.name {
                // An imported model may know the names of its features alone.
                None if grid.width == schema.width => {
                    (0..grid.width).find(|at| !features.contains(at))
                }
                _ => named(&schema.label),
            };
            return Ok((Self { features, label }, true));
        };
        // Half of the names make a header. One that is a number could match a value by chance.
        if 2 * found.filter(|&at| !looks_numeric(&top[at])).count() >= by_name.len() {
            return lacks(&schema.features[lost]);
        }

        let places = Self::by_position(schema, grid.width)?;
        let has_header = places.has_text_for_every_number(schema, top);
        if has_header && schema.features[0].column.name.is_some() {
            return lacks(&schema.features[0]);
        }
        if places.would_read_an_id(schema, top) {
            return fail(ID_FIRST);
        }
        Ok((places, has_header))
    }

    /// A row may be as in training, hold only what the model reads, or lack the label.
    fn by_position(schema: &Schema, width: usize) -> Result<Self, TableError> {
        let positions = schema.features.iter().map(|feature| feature.column.position);
        let label = schema.label.position;
        if width == schema.width {
            Ok(Self { features: positions.collect(), label: Some(label) })
        } else if width == schema.features.len() {
            Ok(Self { features: (0..width).collect(), label: None })
        } else if width + 1 == schema.width {
            let closed_up = positions.map(|at| if at > label { at - 1 } else { at });
            Ok(Self { features: closed_up.collect(), label: None })
        } else {
            fail(format!(
                "rows have {width} columns, but the model was trained on {}, the label included",
                schema.width
            ))
        }
    }

    /// Whether `row` is a header whose first column is an ID, which would push the last feature into
    /// the label's place.
    fn would_read_an_id(&self, schema: &Schema, row: &[String]) -> bool {
        let mut others = std::iter::zip(&schema.features, &self.features).skip(1);
        self.label.is_some()
            && self.features[0] == 0
            && ID_NAMES.iter().any(|name| same_name(name, &row[0]))
            && others.any(|(feature, &at)| feature.encoding.is_numeric() && is_text(&row[at]))
    }

    /// Whether the schema has numeric columns, and `row` has text in each.
    fn has_text_for_every_number(&self, schema: &Schema, row: &[String]) -> bool {
        let mut numeric = std::iter::zip(&schema.features, &self.features)
            .filter(|(feature, _)| feature.encoding.is_numeric())
            .peekable();
        numeric.peek().is_some() && numeric.all(|(_, &at)| is_text(&row[at]))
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
            let steps = (above - 1) as f64 + (value - low) / (high - low);
            steps / (knots.len() - 1) as f64
        }
    };
    (1.0 + 254.0 * place).round() as u8
}

fn is_named(column: &Column, name: &str) -> bool {
    column.name.as_ref().is_some_and(|own| same_name(own, name))
}

fn same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}
