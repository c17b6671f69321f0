//! Attests every row of a table, into a new folder that only its owner can read.

use super::attester::Attester;
use crate::{
    disk::{At, DiskError, SecretFolder},
    input::{Charset, DataError, Raw, Source, Split},
    proof::Date,
    text::for_spreadsheet,
};
use std::{collections::HashSet, path::Path};

/// In the folder, says which file is whose.
pub const INDEX_FILE: &str = "index.csv";

/// What came of [`Attester::attest_table`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Issued {
    /// The rows, attested or not.
    pub total: usize,
    /// Those that have a problem in place of a credential.
    pub problems: usize,
    /// The first of those problems.
    pub first_problem: Option<String>,
    /// The credentials whose subject an earlier one has too.
    pub repeated_subjects: usize,
    /// The parts of the file that are no rows, such as titles and totals, in words.
    pub passed_over: Vec<String>,
}

/// Why nothing was written. A row that is bad stops nothing.
#[derive(Debug, thiserror::Error)]
pub enum TableFault {
    /// The table cannot be read to its end, or lacks the subjects' column.
    #[error(transparent)]
    Data(#[from] DataError),
    /// The folder cannot be written.
    #[error(transparent)]
    Disk(#[from] DiskError),
}

impl Attester {
    /// Writes a numbered credential for each row, about the subject that a column names, and an
    /// index of them. The folder appears whole, or not at all.
    pub fn attest_table(
        &self,
        table: &Path,
        charset: Charset,
        subject_column: &str,
        expires: Option<Date>,
        folder: &Path,
    ) -> Result<Issued, TableFault> {
        let staged = SecretFolder::new(folder)?;
        let source = Source::open(table, Split::Test, self.input(), charset)?;
        let column = source.unread_column(subject_column)?;
        let credential = |index, raw: &Raw| -> Result<Vec<u8>, String> {
            let input = source.input_alone(index, raw).map_err(DataError::without_path)?;
            let place = || source.name(index);
            match raw.cell(column) {
                "" => Err(format!("{} names no subject", place())),
                subject => match self.attest(&input, subject, expires) {
                    Ok(credential) => Ok(credential.to_bytes()),
                    Err(error) => Err(format!("{}: {error}", place())),
                },
            }
        };

        // Without this mark, Excel takes UTF-8 for its own code page.
        let mut index = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
        index.write_record(["file", "subject", "problem"]).writing(folder)?;
        let mut issued = Issued { passed_over: source.passed_over(), ..Issued::default() };
        let row = |index, raw: &Raw| (for_spreadsheet(raw.cell(column)), credential(index, raw));
        let mut subjects = HashSet::new();
        for group in source.groups(row)? {
            for (subject, outcome) in group? {
                let record = match outcome {
                    Ok(bytes) => {
                        let name = format!("{:06}.credential", issued.total);
                        staged.add(&name, &bytes)?;
                        issued.repeated_subjects += usize::from(!subjects.insert(subject.clone()));
                        [name, subject, String::new()]
                    }
                    Err(problem) => {
                        issued.problems += 1;
                        issued.first_problem.get_or_insert_with(|| problem.clone());
                        [String::new(), subject, for_spreadsheet(&problem)]
                    }
                };
                index.write_record(record).writing(folder)?;
                issued.total += 1;
            }
        }
        index.flush().writing(folder)?;
        staged.add(INDEX_FILE, index.get_ref())?;
        staged.finish()?;
        Ok(issued)
    }
}
