//! What a user should hear of how their table was read.

use crate::input::TableError;

/// What reading a table passed over, or had doubts about.
#[derive(Clone, Debug, Default)]
pub struct Remarks {
    /// Titles, totals and the like, in words.
    pub passed_over: Vec<String>,
    /// How many rows have no label, and so are no samples.
    pub unlabelled: usize,
    /// The line of the first of those.
    pub first_unlabelled: Option<u64>,
    /// How many samples would be refused as an input, for a missing value or an unknown category.
    pub doubtful: usize,
    /// Why the first of those would be.
    pub first_doubt: Option<String>,
}

impl Remarks {
    pub(super) fn add_unlabelled(&mut self, line: u64) {
        self.unlabelled += 1;
        self.first_unlabelled.get_or_insert(line);
    }

    pub(super) fn add_doubt(&mut self, doubt: &TableError) {
        self.doubtful += 1;
        self.first_doubt.get_or_insert_with(|| doubt.to_string());
    }
}
