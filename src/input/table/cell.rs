//! When two cells say the same, and when one says nothing.

use super::{date::Date, number::looks_numeric};
use unicode_normalization::UnicodeNormalization;

/// Missing values in any column.
const MARKS: [&str; 20] = [
    "", "?", "-", "--", "–", "—", ".", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "\\n",
    "#null!", "#div/0!", "#value!", "#ref!", "(empty)",
];
/// Missing values among numbers or dates. Among texts, they may be categories.
const WORDS: [&str; 6] = ["none", "nil", "nat", "missing", "unknown", "not available"];

/// The form in which names are compared: composed, in lower case, and with single spaces.
pub(in crate::input) fn fold(text: &str) -> String {
    let words: Vec<_> = without_zero_decimals(text).split_whitespace().collect();
    words.join(" ").to_lowercase().nfc().collect()
}

/// The form in which a label or a category is stored.
pub(super) fn tidy(text: &str) -> String {
    let text = without_zero_decimals(text);
    if text.is_ascii() { text.to_owned() } else { text.nfc().collect() }
}

/// A spreadsheet may turn 3 into 3.0.
fn without_zero_decimals(text: &str) -> &str {
    match text.split_once(['.', ',']) {
        Some((whole, "0" | "00")) if whole.parse::<i64>().is_ok() => whole,
        _ => text,
    }
}

pub(super) fn is_missing(cell: &str) -> bool {
    is_among(&MARKS, cell)
}

pub(super) fn is_word_for_missing(cell: &str) -> bool {
    is_among(&WORDS, cell)
}

/// `markers` are folded.
pub(super) fn is_marked(cell: &str, markers: &[String]) -> bool {
    !markers.is_empty() && markers.contains(&fold(cell))
}

/// Whether a cell that should hold a number or a date holds none.
pub(super) fn lacks_value(cell: &str, markers: &[String]) -> bool {
    let starts_with_digit = cell.starts_with(|c: char| c.is_ascii_digit());
    !starts_with_digit && (is_missing(cell) || is_word_for_missing(cell))
        || is_marked(cell, markers)
}

/// Neither a number, nor a date, nor a missing one.
pub(super) fn is_text(cell: &str) -> bool {
    !lacks_value(cell, &[]) && !looks_numeric(cell) && Date::parse(cell).is_none()
}

fn is_among(spellings: &[&str], cell: &str) -> bool {
    spellings.iter().any(|spelling| cell.eq_ignore_ascii_case(spelling))
}
