//! Finds the rectangle of cells in a text file.

use super::{
    TableError, fail,
    number::{self, Decimal},
};
use crate::input::Column;

/// In the order that wins a tie: `5,1;3,5` splits evenly at commas too.
const DELIMITERS: [u8; 5] = *b";\t|, ";
/// Lines from which the delimiter and the width are judged.
const SAMPLE_LINES: usize = 200;
const MAX_CELLS: usize = 8_000_000;

pub(super) struct Row {
    pub(super) line: u64,
    pub(super) cells: Vec<String>,
}

/// At least one row, the first of them `width` cells wide. A header is still among the rows.
pub(in crate::input) struct Grid {
    pub(super) rows: Vec<Row>,
    pub(super) width: usize,
    decimal: Option<Decimal>,
    /// Semicolons are the delimiter where a point may mark thousands.
    semicolons: bool,
}

impl Grid {
    pub(in crate::input) fn parse(bytes: &[u8]) -> Result<Self, TableError> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if malformed || text.contains('\0') {
            return fail("this is not a table in UTF-8 text; save it as \"CSV UTF-8\"");
        }
        if most_cells(&text) > MAX_CELLS {
            return fail("the table is past the limit of 8 million cells");
        }
        let delimiter = choose_delimiter(&text);
        let mut rows = split(&text, delimiter, usize::MAX);

        let (full_width, _) = usual_width(&rows[..rows.len().min(SAMPLE_LINES)]);
        let titles = rows.iter().position(|row| !row.is_title(full_width)).unwrap_or(0);
        rows.drain(..titles);
        if rows.is_empty() {
            return fail("this is empty");
        }

        // Spreadsheets pad rows with empty cells. One row cannot tell those from missing values.
        let widest = rows.iter().map(Row::used).max().unwrap_or(0);
        let width = if rows.len() > 1 { full_width.min(widest) } else { full_width };
        for row in &mut rows {
            row.cells.truncate(row.used().max(width));
        }
        let decimal = Decimal::of(rows.iter().flat_map(|row| &row.cells));
        let grid = Self { rows, width, decimal, semicolons: delimiter == b';' };
        grid.cells(0)?;
        Ok(grid)
    }

    pub(super) fn cells(&self, index: usize) -> Result<&[String], TableError> {
        let Row { line, cells } = &self.rows[index];
        if cells.len() != self.width {
            return fail(format!(
                "line {line} has {} cells, but the other rows have {}",
                cells.len(),
                self.width
            ));
        }
        Ok(cells)
    }

    /// `None` for an empty cell.
    pub(super) fn number(
        &self,
        index: usize,
        at: usize,
        column: &Column,
    ) -> Result<Option<f64>, TableError> {
        let cell = &self.cells(index)?[at];
        if number::is_missing(cell) {
            return Ok(None);
        }
        match number::parse(cell, self.decimal, self.semicolons) {
            Ok(value) => Ok(Some(value)),
            Err(why) => {
                // The cell itself may be private, so it is not shown.
                let line = self.rows[index].line;
                fail(format!("line {line}, column {column}: the cell {why}"))
            }
        }
    }
}

impl Row {
    /// The number of cells up to the last that is filled.
    fn used(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// Whether it is mostly text, and not shaped like the rows of a table of this width.
    fn is_title(&self, width: usize) -> bool {
        let filled = self.cells.iter().filter(|cell| !cell.is_empty());
        let numbers = filled.clone().filter(|cell| number::looks_numeric(cell)).count();
        let filled = filled.count();
        let stands_alone = filled == 1 && width > 2;
        2 * numbers <= filled && (self.cells.len() != width || stands_alone)
    }
}

/// How many cells there could be under any delimiter, counted before any is stored.
fn most_cells(text: &str) -> usize {
    let is_gap = |byte: u8| b" \r\n".contains(&byte);
    let is_mark = |byte: u8| DELIMITERS.contains(&byte) && !is_gap(byte);
    // Each mark starts a cell. Spaces and line ends do so only after something else.
    let starts_cell = |before: u8, byte: u8| {
        is_mark(byte) || (is_gap(byte) && !is_gap(before) && !is_mark(before))
    };
    text.as_bytes().windows(2).filter(|pair| starts_cell(pair[0], pair[1])).count()
}

/// The delimiter that splits the most rows alike.
fn choose_delimiter(text: &str) -> u8 {
    let fits = DELIMITERS.map(|delimiter| {
        let (width, rows) = usual_width(&split(text, delimiter, SAMPLE_LINES));
        if width > 1 { rows } else { 0 }
    });
    let best = fits.into_iter().max().unwrap_or(0);
    // A header such as "petal width" may not split as the rows do, so nearly best is enough.
    let chosen = fits.iter().position(|&fit| fit > 0 && 10 * fit >= 9 * best);
    chosen.map_or(b',', |index| DELIMITERS[index])
}

/// The first `limit` rows that are not blank, with their cells trimmed.
fn split(text: &str, delimiter: u8, limit: usize) -> Vec<Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let mut line = 1;
    let mut counted_up_to = 0;
    for record in reader.into_records().map_while(Result::ok) {
        // The reader's own position stands before any blank lines that it skips.
        let position = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[position..].trim_start_matches(['\r', '\n']).len();
        line += text[counted_up_to..start].matches('\n').count() as u64;
        counted_up_to = start;

        // A run of spaces is one delimiter.
        let cells =
            record.iter().map(unwrapped).filter(|cell| delimiter != b' ' || !cell.is_empty());
        let row = Row { line, cells: cells.map(str::to_owned).collect() };
        if row.used() > 0 {
            rows.push(row);
        }
        if rows.len() == limit {
            break;
        }
    }
    rows
}

/// Without spaces and quotes around it. The reader leaves a quote that follows a space.
fn unwrapped(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

/// The most common number of cells, the later row's in a tie, and how many rows have it.
fn usual_width(rows: &[Row]) -> (usize, usize) {
    let alike = |width| rows.iter().filter(|row| row.cells.len() == width).count();
    rows.iter()
        .map(|row| (row.cells.len(), alike(row.cells.len())))
        .max_by_key(|&(_, rows)| rows)
        .unwrap_or((0, 0))
}
