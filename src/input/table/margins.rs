//! Tells a table's own rows from the titles above them, and the totals and notes below.

use super::{cell::is_text, error::excerpt, number::looks_numeric, row::Row};
use std::collections::{HashMap, VecDeque};

/// Totals and notes take at most this many rows.
const MOST_FOOTER_ROWS: usize = 8;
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

    /// Whether a row is mostly text, and not shaped like the table's.
    pub(super) fn is_title(self, row: &Row) -> bool {
        let numbers = row.filled().filter(|cell| looks_numeric(cell)).count();
        let filled = row.filled().count();
        let stands_alone = filled == 1 && self.most_used > 2;
        2 * numbers <= filled && (!self.fits(row) || stands_alone)
    }

    /// Such as `Source: the census`. A row of the table could have one cell too, but not a sentence.
    fn is_note(self, row: &Row) -> bool {
        let is_sentence = row.used() == 1 && row.cell(0).contains(' ') && self.most_used > 2;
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
}

impl Footer {
    pub(super) fn see(&mut self, row: Row) {
        if let Some(word) = word_for_total(&row) {
            *self.totals.entry(word).or_default() += 1;
        }
        if self.last.len() == MOST_FOOTER_ROWS {
            self.last.pop_front();
        }
        self.last.push_back(row);
    }

    /// The last first.
    pub(super) fn rows(&self, shape: Shape) -> impl Iterator<Item = &Row> {
        let is_total = |row: &Row| word_for_total(row).is_some_and(|word| self.totals[word] == 1);
        self.last.iter().rev().take_while(move |row| is_total(row) || shape.is_note(row))
    }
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
