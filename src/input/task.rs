//! Whether labels are classes or measurements.

use super::{Dataset, InputKind, table::looks_numeric};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// More whole numbers than this are a measurement, unless they number classes.
pub(super) const MOST_WHOLE_CLASSES: usize = 20;
/// So are more numbers than this, if some are fractions or most come only once.
const FEW: usize = 5;
/// The squares of numbers up to this can be added up.
const LARGEST: f64 = 1e100;

/// What a model predicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Task {
    /// One of some classes.
    Classification,
    /// A number.
    Regression,
}

/// Says which label cannot be a regression's target.
#[derive(Clone, Debug, thiserror::Error)]
#[error("a regression needs a number in every label; {0}")]
pub struct NotANumber(pub(super) String);

impl Task {
    /// The task that some data was given, or else the one that its labels call for.
    pub fn of(datasets: &[Dataset]) -> Self {
        let is_table = |dataset: &Dataset| matches!(dataset.kind(), InputKind::Table(_));
        let labels = datasets.iter().flat_map(Dataset::labels).map(String::as_str);
        match datasets.iter().find_map(Dataset::task) {
            Some(task) => task,
            None if datasets.iter().all(is_table) && is_measurement(labels) => Self::Regression,
            None => Self::Classification,
        }
    }
}

/// Whether some labels are plainly amounts of something, and not names.
pub(super) fn is_measurement<'a>(labels: impl Iterator<Item = &'a str>) -> bool {
    let mut counts = BTreeMap::<_, usize>::new();
    for label in labels {
        *counts.entry(label).or_default() += 1;
    }
    let rows: usize = counts.values().sum();
    // The odd other label is then an error, and not a reason to see classes.
    counts.retain(|label, _| looks_like_amount(label));
    if 10 * counts.values().sum::<usize>() < 9 * rows || counts.len() <= FEW {
        return false;
    }
    let has_fractions = counts.keys().any(|label| label.contains(['.', ',']));
    let seldom_repeats = 2 * counts.len() > rows;
    let are_many = counts.len() > MOST_WHOLE_CLASSES && !number_classes(&counts);
    has_fractions || seldom_repeats || are_many
}

/// A number, perhaps with a sign for its currency or unit.
fn looks_like_amount(label: &str) -> bool {
    let has_digit = label.contains(|c: char| c.is_ascii_digit());
    has_digit && (!label.contains(char::is_alphabetic) || looks_numeric(label))
}

/// Classes are numbered from 0 or 1 with no gap, and lack the thin tails of a measurement.
fn number_classes(counts: &BTreeMap<&str, usize>) -> bool {
    let numbers = counts.keys().map(|label| label.parse::<usize>().ok());
    let Some(numbers) = numbers.collect::<Option<Vec<_>>>() else {
        return false;
    };
    let first = usize::from(!numbers.contains(&0));
    let mean = counts.values().sum::<usize>() / counts.len();
    numbers.iter().all(|&number| number < first + numbers.len())
        && counts.values().all(|&count| 4 * count >= mean)
}

/// A label's number, if it has one that can be learned. `place` says where the label is.
pub(super) fn target(number: Option<f64>, place: impl Fn() -> String) -> Result<f64, NotANumber> {
    match number {
        Some(number) if number.abs() <= LARGEST => Ok(number),
        Some(_) => Err(NotANumber(format!("{} has one past ±{LARGEST:e}", place()))),
        None => Err(NotANumber(format!("{} has none", place()))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measures(label: impl Fn(usize) -> String) -> bool {
        let labels: Vec<_> = (0..300).map(label).collect();
        is_measurement(labels.iter().map(String::as_str))
    }

    #[test]
    fn amounts_are_measurements() {
        assert!(measures(|row| format!("{}", 900 + 7 * row)));
        assert!(measures(|row| format!("{}", 18 + row % 50)));
        assert!(measures(|row| format!("{},5", row % 8)));
        assert!(measures(|row| format!("${row}")));
        assert!(measures(|row| if row == 7 { "NA".into() } else { format!("{row}") }));
        // A count starts at 0 as class numbers do, but thins out.
        assert!(measures(|row| format!("{}", if row < 30 { row } else { row % 5 })));
    }

    #[test]
    fn grades_names_and_class_numbers_are_not() {
        assert!(!measures(|row| format!("{}", 3 + row % 6)));
        assert!(!measures(|row| format!("{}.5", row % 3)));
        assert!(!measures(|row| format!("c{}", row % 100)));
        assert!(!measures(|row| format!("{}", row % 26)));
        assert!(!measures(|row| format!("{}", 1 + row % 100)));
    }
}
