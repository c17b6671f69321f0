//! Answers for a whole data set, as a table that a spreadsheet can open.

use super::{Answer, Classifier};
use crate::{
    input::{DataError, InputError, Source},
    text::{for_spreadsheet, number},
};
use std::io::{self, Write};

/// What came of [`Classifier::write_predictions`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Predictions {
    /// The inputs, answered or not.
    pub total: usize,
    /// Those that have a problem in place of an answer.
    pub problems: usize,
    /// The first of those problems.
    pub first_problem: Option<String>,
}

/// Why a data set's answers could not be written. An input that is bad stops nothing.
#[derive(Debug, thiserror::Error)]
pub enum PredictError {
    /// The data cannot be read to its end.
    #[error(transparent)]
    Data(#[from] DataError),
    /// The data was opened as another kind of input than the classifier reads.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The answers cannot be written.
    #[error(transparent)]
    Output(#[from] io::Error),
}

impl Classifier {
    /// Writes CSV with a header, and a line for each input. Memory does not grow with the data.
    pub fn write_predictions(
        &self,
        source: &Source,
        mut output: impl Write,
    ) -> Result<Predictions, PredictError> {
        let columns = self.answer_columns();
        // Without this mark, Excel takes UTF-8 for its own code page.
        if !self.labels().iter().all(|label| label.is_ascii()) {
            output.write_all("\u{feff}".as_bytes())?;
        }
        let mut table =
            Table { writer: csv::Writer::from_writer(output), has_files: source.is_folder() };
        table.write("index", &columns, "problem", || "file".into())?;

        let unanswered = vec![String::new(); columns.len()];
        let mut done = Predictions::default();
        for group in source.groups(|index, raw| source.input(index, raw))? {
            let group = group?;
            let inputs: Vec<_> = group.iter().flatten().flatten().copied().collect();
            let mut answers = self.predict(&inputs)?.into_iter();
            for input in group {
                let index = done.total;
                let file = || source.name(index);
                done.total += 1;
                if let Err(error) = input {
                    let problem = error.without_path();
                    table.write(&index.to_string(), &unanswered, &problem, file)?;
                    done.problems += 1;
                    done.first_problem.get_or_insert(problem);
                } else if let Some(answer) = answers.next() {
                    table.write(&index.to_string(), &self.cells(answer), "", file)?;
                }
            }
        }
        table.writer.flush()?;
        Ok(done)
    }

    fn answer_columns(&self) -> Vec<String> {
        if self.predicts_value() {
            return vec!["value".into()];
        }
        let classes = if self.scale().is_some() { self.labels() } else { &[] };
        let probabilities =
            classes.iter().map(|class| for_spreadsheet(&format!("probability_{class}")));
        ["label".into()].into_iter().chain(probabilities).collect()
    }

    fn cells(&self, answer: Answer) -> Vec<String> {
        match answer {
            Answer::Value(value) => vec![number(value)],
            Answer::Class { class, probabilities } => {
                let label = for_spreadsheet(&self.labels()[class]);
                [label].into_iter().chain(probabilities.into_iter().flatten().map(number)).collect()
            }
        }
    }
}

struct Table<W: Write> {
    writer: csv::Writer<W>,
    /// Whether there is a last column for each input's file.
    has_files: bool,
}

impl<W: Write> Table<W> {
    fn write(
        &mut self,
        index: &str,
        answer: &[String],
        problem: &str,
        file: impl Fn() -> String,
    ) -> io::Result<()> {
        let problem = for_spreadsheet(problem);
        let file = self.has_files.then(|| for_spreadsheet(&file()));
        let others = answer.iter().chain([&problem]).chain(&file).map(String::as_str);
        Ok(self.writer.write_record([index].into_iter().chain(others))?)
    }
}
