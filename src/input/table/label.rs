//! Which column is the label, where only one can be, and which of its cells are labels.

use super::{
    cell::{fold, lacks_value},
    error::TableError,
    header::is_named,
    tally::{Kind, Tally},
};
use crate::input::{
    Column, Missing, Task, Unit,
    task::{MOST_WHOLE_CLASSES, is_measurement},
};
use std::iter::repeat_n;

/// A text column with more values than this is not the label, since no model has so many classes.
const MAX_GUESSED_TEXTS: usize = 200;
/// Of several columns that could be the label, one with such a name is.
const LABEL_NAMES: [&str; 3] = ["label", "class", "target"];
/// North America, or the opposite of +. These are classes if they are about as common as the others.
const PERHAPS_CLASSES: [&str; 3] = ["na", "n/a", "-"];

pub(super) fn is_label(cell: &str, missing: Option<&Missing>) -> bool {
    let Some(Missing { markers, classes }) = missing else { return !cell.is_empty() };
    !lacks_value(cell, markers) || classes.contains(&fold(cell))
}

/// The labels that are classes, although they are spelled as missing values.
pub(super) fn classes_spelled_as_missing(tally: &Tally, markers: &[String]) -> Vec<String> {
    if tally.unit().is_some() {
        return Vec::new();
    }
    let rarest = tally.filled_spellings().map(|(_, rows)| rows).min().unwrap_or(0);
    let is_class = |&(spelling, rows): &(&str, usize)| {
        PERHAPS_CLASSES.contains(&fold(spelling).as_str())
            && (2 * rows >= rarest || tally.distinct() < 2)
    };
    let marks = tally.spellings(|kind| kind == Kind::Missing).filter(is_class);
    let words = tally.spellings(|kind| kind == Kind::WordForMissing);
    let mut classes: Vec<_> = marks.chain(words).map(|(spelling, _)| fold(spelling)).collect();
    classes.retain(|class| !markers.contains(class));
    classes.sort();
    classes.dedup();
    classes
}

/// The place among `columns` of the only one that could be the label.
pub(super) fn only_plausible(
    columns: &[&Column],
    tallies: &[Tally],
    task: Option<Task>,
) -> Result<usize, TableError> {
    let says_so = |at: usize| LABEL_NAMES.iter().any(|name| is_named(columns[at], name));
    let is_plausible = |&at: &usize| match task {
        Some(Task::Classification) => could_be_classes(&tallies[at]),
        Some(Task::Regression) => is_numeric(&tallies[at]),
        // Most tables are full of measurements, so only its name can make one the label.
        None => could_be_classes(&tallies[at]) || says_so(at) && measures(&tallies[at]),
    };
    let plausible: Vec<_> = (0..columns.len()).filter(is_plausible).collect();
    let named: Vec<_> = plausible.iter().copied().filter(|&at| says_so(at)).collect();
    let several = |places: &[usize]| {
        Err(TableError::SeveralLabels(places.iter().map(|&at| columns[at].clone()).collect()))
    };
    match (&named[..], &plausible[..]) {
        (&[only], _) => Ok(only),
        (_, &[only]) => {
            // A kind of house among the columns may well be there to predict the price at the end.
            let last = columns.len() - 1;
            let has_rival =
                task.is_none() && ![0, last].contains(&only) && measures(&tallies[last]);
            if has_rival { several(&[only, last]) } else { Ok(only) }
        }
        (_, []) => Err(TableError::NoLabel),
        _ => several(&plausible),
    }
}

/// Whether it has a few texts or whole numbers, with two rows to each on average.
fn could_be_classes(tally: &Tally) -> bool {
    let most = match tally.unit() {
        None => MAX_GUESSED_TEXTS,
        Some(Unit::Plain) if tally.count(Kind::Number) == 0 => MOST_WHOLE_CLASSES,
        Some(_) => return false,
    };
    let rows = tally.filled() + tally.count(Kind::Missing);
    (2..=most.min(rows / 2)).contains(&tally.distinct())
}

fn is_numeric(tally: &Tally) -> bool {
    tally.unit().is_some_and(|unit| !matches!(unit, Unit::Date(_)))
}

fn measures(tally: &Tally) -> bool {
    let labels = tally.filled_spellings().flat_map(|(spelling, rows)| repeat_n(spelling, rows));
    is_numeric(tally) && is_measurement(labels)
}
