//! An empty row for someone to fill in.

use crate::{input::Schema, text::for_spreadsheet};

impl Schema {
    /// CSV with the header that the model reads, and one row of empty cells.
    pub fn template(&self) -> String {
        let titles = self.features.iter().map(|feature| feature.column.title());
        let titles = titles.map(|title| for_spreadsheet(&title.replace(char::is_whitespace, " ")));
        let mut table = csv::Writer::from_writer(Vec::new());
        for row in [titles.collect(), vec![String::new(); self.features.len()]] {
            table.write_record(row).expect("a vector has room for anything");
        }
        String::from_utf8_lossy_owned(table.into_inner().expect("as it has for the end"))
    }
}
