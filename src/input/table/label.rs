//! Guesses which column is the label, where only one can be.

use super::{Grid, TableError, infer::is_numeric, is_named};
use crate::input::{
    Column, Task,
    task::{MOST_WHOLE_CLASSES, is_measurement},
};
use std::collections::BTreeSet;

/// A text column with more values than this is not the label, since no model has so many classes.
const MAX_GUESSED_TEXTS: usize = 200;
/// Of several columns that could be the label, one with such a name is.
const LABEL_NAMES: [&str; 3] = ["label", "class", "target"];

impl Grid {
    pub(super) fn only_plausible_label(
        &self,
        columns: &[Column],
        task: Option<Task>,
    ) -> Result<Column, TableError> {
        let says_so = |column: &Column| LABEL_NAMES.iter().any(|name| is_named(column, name));
        let is_plausible = |column: &&Column| match task {
            Some(Task::Classification) => self.could_be_classes(column),
            Some(Task::Regression) => is_numeric(self.filled(column)),
            // Most tables are full of measurements, so only its name can make one the label.
            None => {
                self.could_be_classes(column)
                    || says_so(column) && is_measurement(self.filled(column))
            }
        };
        let plausible: Vec<_> = columns.iter().filter(is_plausible).cloned().collect();
        let named: Vec<_> = plausible.iter().filter(|column| says_so(column)).cloned().collect();
        match (named.as_slice(), plausible.as_slice()) {
            ([only], _) => Ok(only.clone()),
            // A kind of house among the columns may well be there to predict the price at the end.
            (_, [only])
                if task.is_none()
                    && let [first, .., last] = columns
                    && ![first, last].contains(&only)
                    && is_measurement(self.filled(last)) =>
            {
                Err(TableError::SeveralLabels(vec![only.clone(), last.clone()]))
            }
            (_, [only]) => Ok(only.clone()),
            (_, []) => Err(TableError::NoLabel),
            _ => Err(TableError::SeveralLabels(plausible)),
        }
    }

    /// Whether it has a few texts or whole numbers, with two rows to each on average.
    fn could_be_classes(&self, column: &Column) -> bool {
        let values: BTreeSet<_> = self.filled(column).collect();
        let most = if !is_numeric(values.iter().copied()) {
            MAX_GUESSED_TEXTS
        } else if values.iter().all(|value| value.parse::<i64>().is_ok()) {
            MOST_WHOLE_CLASSES
        } else {
            return false;
        };
        (2..=most.min(self.rows.len() / 2)).contains(&values.len())
    }
}
