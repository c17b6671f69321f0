//! Works out a training table's header, label column and encodings.

use super::{
    Grid, TableError, fail,
    number::{is_missing, looks_numeric},
    same_name,
};
use crate::{
    input::{Column, Encoding, Feature, Schema},
    model::MAX_CLASSES,
};
use std::collections::BTreeSet;

const KNOTS: usize = 17;
const MAX_CATEGORIES: usize = 100;
/// A column of whole numbers with more values than this is not guessed to be the label.
const MAX_GUESSED_NUMBERS: usize = 20;

/// What a user may say about a training table.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct TableOptions {
    /// A table's label column: first, last, its name, or its number from 1.
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN"))]
    pub label: Option<String>,
    /// Columns to leave out, such as IDs, named in the same way.
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMNS", value_delimiter = ','))]
    pub ignore: Vec<String>,
}

impl Grid {
    pub(in crate::input) fn schema(mut self, options: &TableOptions) -> Result<Schema, TableError> {
        (0..self.rows.len()).try_for_each(|index| self.cells(index).map(drop))?;
        let names = self.has_header().then(|| self.rows.remove(0).cells);
        if self.rows.is_empty() || self.width < 2 {
            return fail("a training table needs a label column, another column and some rows");
        }
        let column = |position: usize| Column {
            position,
            name: names.as_ref().map(|names| names[position].clone()),
        };
        let mut columns: Vec<_> = (0..self.width).map(column).collect();

        let ignored = options
            .ignore
            .iter()
            .map(|name| find(&columns, name))
            .collect::<Result<Vec<_>, _>>()?;
        let label = options.label.as_ref().map(|name| find(&columns, name)).transpose()?;
        columns.retain(|column| !ignored.contains(column));
        let label = label.map_or_else(|| self.only_plausible_label(&columns), Ok)?;
        columns.retain(|column| *column != label);
        if columns.is_empty() {
            return fail("no column is left to learn from");
        }
        for (index, column) in columns.iter().enumerate() {
            let is_twin = |other: &Column| {
                other.name.as_ref().zip(column.name.as_ref()).is_some_and(|(a, b)| same_name(a, b))
            };
            if columns[..index].iter().chain([&label]).any(is_twin) {
                return fail(format!("two columns are named {column}; rename one"));
            }
        }
        let features = columns
            .into_iter()
            .map(|column| Ok(Feature { encoding: self.encoding(&column)?, column }));
        Ok(Schema { width: self.width, label, features: features.collect::<Result<_, _>>()? })
    }

    /// Text above numbers is a name. So is text that never comes again, if it stands above a few
    /// categories or beside column numbers.
    fn has_header(&self) -> bool {
        let top = &self.rows[0].cells;
        let below = |at: usize| self.rows[1..].iter().map(move |row| row.cells[at].as_str());
        let numeric: Vec<_> = (0..self.width).filter(|&at| is_numeric(below(at))).collect();
        let is_name = |at: usize| !is_missing(&top[at]) && !looks_numeric(&top[at]);
        let is_new = |at: usize| below(at).all(|cell| cell != top[at]);
        // Some programs name columns 0, 1, 2 and so on.
        let is_numbered = numeric
            .iter()
            .enumerate()
            .all(|(count, &at)| top[at] == count.to_string() || top[at] == at.to_string());
        let mut texts = (0..self.width).filter(|at| !numeric.contains(at)).peekable();
        let has_categories = texts.clone().any(|at| {
            !is_missing(&top[at]) && 10 * below(at).collect::<BTreeSet<_>>().len() < self.rows.len()
        });
        let counts_as_header = (has_categories
            || is_numbered && (texts.peek().is_some() || self.width > 3))
            && texts.all(is_new);
        numeric.iter().any(|&at| is_name(at)) || counts_as_header
    }

    fn filled(&self, column: &Column) -> impl Iterator<Item = &str> + Clone {
        let at = column.position;
        self.rows.iter().map(move |row| row.cells[at].as_str()).filter(|cell| !is_missing(cell))
    }

    fn only_plausible_label(&self, columns: &[Column]) -> Result<Column, TableError> {
        let is_plausible = |column: &&Column| {
            let values: BTreeSet<_> = self.filled(column).collect();
            let limit = match is_numeric(values.iter().copied()) {
                true if values.iter().all(|value| value.parse::<i64>().is_ok()) => {
                    MAX_GUESSED_NUMBERS
                }
                true => 0,
                false => MAX_CLASSES,
            };
            (2..=limit.min(self.rows.len() / 2)).contains(&values.len())
        };
        let plausible: Vec<_> = columns.iter().filter(is_plausible).collect();
        let says_so = |column: &Column| {
            ["label", "class", "target"]
                .iter()
                .any(|word| column.name.as_ref().is_some_and(|name| same_name(name, word)))
        };
        let named: Vec<_> =
            columns.iter().filter(|column| says_so(column) && plausible.contains(column)).collect();
        match (named.as_slice(), plausible.as_slice()) {
            ([only], _) | (_, [only]) => Ok((*only).clone()),
            (_, []) => {
                fail("no column looks like a label; choose one with --label first, last or NAME")
            }
            (_, several) => {
                let several: Vec<_> = several.iter().map(ToString::to_string).collect();
                fail(format!(
                    "columns {} could each be the label; choose with --label first, last or NAME",
                    several.join(", ")
                ))
            }
        }
    }

    fn encoding(&self, column: &Column) -> Result<Encoding, TableError> {
        if !is_numeric(self.filled(column)) {
            let names: BTreeSet<_> = self.filled(column).map(str::to_lowercase).collect();
            if names.len() > MAX_CATEGORIES.min(self.rows.len().max(20) * 9 / 10) {
                return fail(format!(
                    "column {column} has {} different texts, too many for categories; leave it out with --ignore",
                    names.len()
                ));
            }
            return Ok(Encoding::Category(names.into_iter().collect()));
        }
        let values = (0..self.rows.len())
            .filter_map(|index| self.number(index, column.position, column).transpose());
        let mut values = values.collect::<Result<Vec<_>, _>>()?;
        values.retain(|value| value.is_finite());
        values.sort_by(f64::total_cmp);
        values.dedup();
        // Quantiles rather than equal steps, so that a few outliers do not take most of the bytes.
        let count = values.len().min(KNOTS);
        let knot = |index| values[index * (values.len() - 1) / (count - 1).max(1)];
        Ok(Encoding::Number((0..count).map(knot).collect()))
    }
}

/// Mostly numbers. The odd other cell is then an error, and not a reason to see categories.
fn is_numeric<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let filled = cells.filter(|cell| !is_missing(cell));
    let (numbers, all) = filled
        .fold((0, 0), |(numbers, all), cell| (numbers + usize::from(looks_numeric(cell)), all + 1));
    all > 0 && 10 * numbers >= 9 * all
}

fn find(columns: &[Column], wanted: &str) -> Result<Column, TableError> {
    let by_name = columns
        .iter()
        .find(|column| column.name.as_ref().is_some_and(|name| same_name(name, wanted.trim())));
    let found = by_name.or_else(|| match wanted {
        "first" => columns.first(),
        "last" => columns.last(),
        number => columns.get(number.parse::<usize>().ok()?.checked_sub(1)?),
    });
    let all: Vec<_> = columns.iter().map(ToString::to_string).collect();
    found.cloned().map_or_else(
        || fail(format!("there is no column {wanted:?}; the columns are {}", all.join(", "))),
        Ok,
    )
}
