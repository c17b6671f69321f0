//! Tells a table's own rows from the titles above them, and the totals and notes below.

use super::{
    cell::is_text,
    error::excerpt,
    number::{Number, looks_numeric},
    row::Row,
};
use std::collections::{HashMap, VecDeque};

/// Totals and notes take at most this many rows.
const MOST_FOOTER_ROWS: usize = 8;
/// A longer table is no spreadsheet with sums below it, and adding it up would take time.
const MOST_SUMMED_ROWS: usize = 100_000;
const TOTALS: [&str; 10] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "summe",
    "gesamt",
    "totale",
    "average",
    "mean",
];

/// The numbers of cells that a table's rows have. Spreadsheets pad rows with empty ones.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) least: usize,
    pub(super) most_used: usize,
}

impl Shape {
    pub(super) fn fits(self, row: &Row) -> bool {
        row.len() >= self.least && row.used() <= self.most_used
    }

    /// How many of a file's first rows stand above its table.
    pub(super) fn count_titles(self, rows: &[Row]) -> usize {
        // A title may have several cells, but fewer than a header with numbers below it.
        let is_above_header = |at: usize| match &rows[at..] {
            [title, header, data, ..] => {
                title.filled().count() < header.filled().count()
                    && header.filled().all(is_text)
                    && !title.filled().all(looks_numeric)
                    && 2 * data.filled().filter(|cell| looks_numeric(cell)).count() >= header.len()
            }
            _ => false,
        };
        (0..rows.len()).find(|&at| !self.is_title(&rows[at]) && !is_above_header(at)).unwrap_or(0)
    }

    /// Whether a row is mostly text, and not shaped like the table's.
    fn is_title(self, row: &Row) -> bool {
        let numbers = row.filled().filter(|cell| looks_numeric(cell)).count();
        let filled = row.filled().count();
        let stands_alone = filled == 1 && self.most_used > 2;
        2 * numbers <= filled && (!self.fits(row) || stands_alone)
    }

    /// Such as `Source: the census`. A row of the table could have one cell too, but not a sentence.
    fn is_note(self, row: &Row) -> bool {
        let is_sentence = row.used() == 1
            && self.most_used > 2
            && (row.cell(0).contains(": ") || row.cell(0).split(' ').count() > 3);
        let is_prose = row.filled().all(is_text) || row.len() == 1 && row.cell(0).contains(' ');
        is_prose && (!self.fits(row) || is_sentence)
    }
}

/// Watches rows go by, to find those at the end that are no data.
#[derive(Default)]
pub(super) struct Footer {
    last: VecDeque<Row>,
    /// How many rows start with each word for a total. One that comes again is a category.
    totals: HashMap<&'static str, usize>,
    sums: Vec<Sum>,
    rows: usize,
}

/// Of one column's numbers.
#[derive(Clone, Copy, Default)]
struct Sum {
    /// Under each decimal mark.
    totals: [f64; 2],
    /// How many are not zero.
    terms: usize,
}

impl Footer {
    pub(super) fn see(&mut self, row: Row) {
        if let Some(word) = word_for_total(&row) {
            *self.totals.entry(word).or_default() += 1;
        }
        self.rows += 1;
        if self.rows <= MOST_SUMMED_ROWS {
            self.sums.resize(self.sums.len().max(row.len()), Sum::default());
            for (sum, values) in self.sums.iter_mut().zip(row.cells().map(values)) {
                let Some([with_point, with_comma]) = values else { continue };
                sum.totals = [sum.totals[0] + with_point, sum.totals[1] + with_comma];
                sum.terms += usize::from(with_point != 0.0);
            }
        }
        if self.last.len() == MOST_FOOTER_ROWS {
            self.last.pop_front();
        }
        self.last.push_back(row);
    }

    /// The last first.
    pub(super) fn rows(&self, shape: Shape) -> impl Iterator<Item = &Row> {
        let is_total = |row: &Row| word_for_total(row).is_some_and(|word| self.totals[word] == 1);
        self.last
            .iter()
            .rev()
            .take_while(move |row| is_total(row) || self.is_sum(row) || shape.is_note(row))
    }

    /// Whether half of a row's numbers add up all others of their columns, whatever it is called.
    fn is_sum(&self, row: &Row) -> bool {
        let mut numbers = 0;
        let mut sums = 0;
        for (sum, values) in self.sums.iter().zip(row.cells().map(values)) {
            let Some(values) = values else { continue };
            let is_half = |(value, total): (f64, f64)| (total / value - 2.0).abs() < 1e-4;
            numbers += 1;
            sums += usize::from(sum.terms > 5 && values.into_iter().zip(sum.totals).any(is_half));
        }
        self.rows <= MOST_SUMMED_ROWS && sums > 0 && 2 * sums >= numbers
    }
}

/// A cell's number under each decimal mark.
fn values(cell: &str) -> Option<[f64; 2]> {
    let Number { with_point, with_comma, .. } = Number::parse(cell)?;
    Some([with_point.or(with_comma)?, with_comma.or(with_point)?])
}

fn word_for_total(row: &Row) -> Option<&'static str> {
    let word = row.filled().next()?.split([':', '(']).next()?.trim_end();
    TOTALS.into_iter().find(|total| word.eq_ignore_ascii_case(total))
}

/// To follow "passed over".
pub(super) fn describe(row: &Row, place: &str) -> String {
    let start = excerpt(row.filled().next().unwrap_or_default());
    format!("line {} {place} the table, which starts with {start}", row.line)
}
