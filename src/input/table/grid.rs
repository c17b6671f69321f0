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
        let is_break = |byte: &u8| DELIMITERS.contains(byte) || b"\r\n".contains(byte);
        // Each delimiter starts a cell. Spaces and line ends do so only after something else.
        let starts_cell = |pair: &&[u8]| {
            DELIMITERS[..4].contains(&pair[1]) || is_break(&pair[1]) && !is_break(&pair[0])
        };
        if text.as_bytes().windows(2).filter(starts_cell).count() > MAX_CELLS {
            return fail("the table is past the limit of 8 million cells");
        }
        let fit = |&delimiter: &u8| {
            let (width, rows) =
                usual_width(&split(&text, delimiter).take(SAMPLE_LINES).collect::<Vec<_>>());
            if width > 1 { rows } else { 0 }
        };
        // A header such as "petal width" may not split as the rows do, so nearly best is enough.
        let fits = DELIMITERS.each_ref().map(fit);
        let best = fits.into_iter().max().unwrap_or(0);
        let chosen = fits.iter().position(|&fit| fit > 0 && 10 * fit >= 9 * best);
        let delimiter = chosen.map_or(b',', |index| DELIMITERS[index]);
        let mut rows: Vec<_> = split(&text, delimiter).collect();

        let (full_width, _) = usual_width(&rows[..rows.len().min(SAMPLE_LINES)]);
        let is_title = |row: &Row| {
            let filled: Vec<_> = row.cells.iter().filter(|cell| !cell.is_empty()).collect();
            let is_text = 2 * filled.iter().filter(|cell| number::looks_numeric(cell)).count()
                <= filled.len();
            is_text && (row.cells.len() != full_width || filled.len() == 1 && full_width > 2)
        };
        rows.drain(..rows.iter().position(|row| !is_title(row)).unwrap_or(0));
        if rows.is_empty() {
            return fail("this is empty");
        }

        // Spreadsheets pad rows with empty cells. A few rows cannot tell those from missing values.
        let used = |row: &Row| {
            row.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
        };
        let widest = rows.iter().map(used).max().unwrap_or(0);
        let width = if rows.len() > 1 { full_width.min(widest) } else { full_width };
        rows.iter_mut().for_each(|row| row.cells.truncate(used(row).max(width)));
        let decimal = Decimal::of(rows.iter().flat_map(|row| &row.cells));
        let grid = Self { rows, width, decimal, semicolons: delimiter == b';' };
        grid.cells(0)?;
        Ok(grid)
    }

    pub(super) fn first_row(&self) -> Vec<String> {
        self.rows[0].cells.clone()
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
        let (cell, line) = (&self.cells(index)?[at], self.rows[index].line);
        let parsed = (!number::is_missing(cell))
            .then(|| number::parse(cell, self.decimal, self.semicolons))
            .transpose();
        parsed.or_else(|why| {
            // The cell itself may be private.
            fail(format!("line {line}, column {column}: the cell {why}"))
        })
    }
}

/// The rows that are not blank, with their cells trimmed.
fn split(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    let records =
        reader.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut line, mut counted) = (1, 0);
    let rows = records.into_records().map_while(Result::ok).map(move |record| {
        // The reader's own position stands before any blank lines that it skips.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count() as u64;
        // A quote that follows a space is not one to the reader.
        let cells = record.iter().map(str::trim).map(|cell| {
            cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell)
        });
        Row {
            line,
            cells: cells
                .filter(|cell| delimiter != b' ' || !cell.is_empty())
                .map(str::to_owned)
                .collect(),
        }
    });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
}

/// The most common number of cells, the later row's in a tie, and how many rows have it.
fn usual_width(rows: &[Row]) -> (usize, usize) {
    let alike = |width| rows.iter().filter(|row| row.cells.len() == width).count();
    rows.iter()
        .map(|row| (row.cells.len(), alike(row.cells.len())))
        .max_by_key(|&(_, rows)| rows)
        .unwrap_or((0, 0))
}
