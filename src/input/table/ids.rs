//! Row numbers and IDs. A table that is sorted by its label would be learned from them alone.

use super::{
    cell::fold,
    tally::{HANDFUL, Kind, Tally},
};
use crate::input::Column;

/// What pandas, R and spreadsheets call a column of row numbers.
const ROW_NUMBERS: [&str; 10] =
    ["", "id", "index", "idx", "row", "rownames", "sno", "#", "unnamed: 0", "...1"];
/// The last word of a name such as `customer_id`.
const IDS: [&str; 4] = ["id", "uuid", "guid", "rowid"];
/// These may also end the name of a count, or of a category.
const PERHAPS_IDS: [&str; 4] = ["number", "no", "nr", "key"];
/// In fewer rows, any numbers could happen to count up.
const LEAST_COUNTED: usize = 20;

pub(super) fn names_row_numbers(name: &str) -> bool {
    ROW_NUMBERS.contains(&fold(name).as_str())
}

/// Whether a column is named as IDs are, and has cells to match.
pub(super) fn is_named_id(column: &Column, tally: &Tally) -> bool {
    let Some(name) = &column.name else { return false };
    if tally.count(Kind::Number) + tally.count(Kind::Date) > 0 {
        return false;
    }
    let distinct = tally.distinct();
    let word = last_word(name);
    let is_sure = names_row_numbers(name) && (!name.is_empty() || column.position == 0)
        || IDS.contains(&word.as_str());
    if is_sure {
        distinct > HANDFUL || distinct == tally.filled()
    } else {
        // Alone, NO may be nitric oxide.
        let least = if word.len() == name.len() { tally.filled() } else { tally.filled() / 3 };
        PERHAPS_IDS.contains(&word.as_str()) && distinct > HANDFUL && distinct >= least
    }
}

/// Whether a column's values, in the order of its rows, count those. Some rows may have been taken out.
pub(super) fn counts_rows(column: &Column, values: &[f64]) -> bool {
    let [first, .., last] = *values else { return false };
    let name = fold(&column.title());
    let is_dense = last - first < 1.5 * values.len() as f64;
    let starts_as_count = column.position == 0 && name != "year" || (0.0..=2.0).contains(&first);
    values.len() >= LEAST_COUNTED
        && (is_dense && starts_as_count || name.ends_with("id") && !name.ends_with("paid"))
        && values.is_sorted_by(|a, b| a < b)
        && values.iter().all(|value| value.fract() == 0.0)
}

/// In lower case. A word starts after a mark, or at a capital that follows a small letter.
fn last_word(name: &str) -> String {
    let mut word = String::new();
    let mut before = ' ';
    for letter in name.trim_end_matches('.').chars() {
        if !before.is_alphanumeric() || before.is_lowercase() && letter.is_uppercase() {
            word.clear();
        }
        word.push(letter.to_ascii_lowercase());
        before = letter;
    }
    word
}
