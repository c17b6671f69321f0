//! A table's rows of data, read by a schema.

use super::{
    cell::tidy,
    error::{Problem, TableError, fail},
    grid::Grid,
    habits::Habits,
    label::is_label,
    places::{Names, Places},
    reader::{Read, Reader},
    row::{Given, Row},
};
use crate::input::{Column, NotANumber, Schema, task::target};

pub(in crate::input) struct Rows {
    grid: Grid,
    reader: Reader,
    places: Places,
}

/// A row to learn from or to measure on.
pub(in crate::input) struct Labelled {
    pub(in crate::input) input: Vec<u8>,
    /// Why [`Rows::input`] would refuse it.
    pub(in crate::input) doubt: Option<TableError>,
    pub(in crate::input) label: String,
    line: u64,
    /// The label as a number, read as the table's other numbers are.
    number: Result<f64, &'static str>,
}

impl Rows {
    pub(in crate::input) fn new(mut grid: Grid, schema: &Schema) -> Result<Self, TableError> {
        let places = Places::find(schema, &grid)?;
        let reader = Reader::new(schema);
        let features = || places.features.iter().copied().enumerate();
        let numeric =
            features().filter(|&(feature, _)| schema.features[feature].encoding.is_numeric());
        grid.habits.pool(numeric.map(|(_, at)| at));
        // "Average" may be a rating.
        grid.take_back_footer(|at, text| {
            features().any(|(feature, own)| own == at && reader.has_category(feature, text))
        });
        Ok(Self { grid, reader, places })
    }

    pub(in crate::input) fn len(&self) -> usize {
        self.grid.count - self.headers()
    }

    fn headers(&self) -> usize {
        self.places.has_header.into()
    }

    pub(in crate::input) fn line(&self, index: usize) -> u64 {
        self.grid.line(index + self.headers())
    }

    pub(in crate::input) fn passed_over(&self) -> Vec<String> {
        self.grid.passed_over()
    }

    /// The place of the one column that has this name, which the model must not read.
    pub(in crate::input) fn unread_column(&self, name: &str) -> Result<usize, TableError> {
        let column = Column { position: 0, name: Some(name.to_owned()) };
        if !self.places.has_header {
            return fail(format!("there is no header, and so no column {column}"));
        }
        match Names::of(&self.grid.head[0], self.grid.width).all(&column) {
            [] => fail(format!("the header has no column {column}")),
            [place] if self.places.features.contains(place) => {
                fail(format!("the model reads the column {column}, which proofs must not show"))
            }
            &[place] => Ok(place),
            _ => fail(format!("two columns are named {column}; rename one")),
        }
    }

    /// Starts again from the first.
    pub(in crate::input) fn iter(
        &self,
    ) -> Result<impl Iterator<Item = Result<Row, TableError>>, TableError> {
        Ok(self.grid.rows()?.skip(self.headers()))
    }

    /// Fails for any cell that the model cannot answer for.
    pub(in crate::input) fn input(&self, row: &Row) -> Result<Vec<u8>, TableError> {
        let Read { bytes, problems } = self.read(row)?;
        if problems.is_empty() { Ok(bytes) } else { Err(TableError::Refused(row.line, problems)) }
    }

    /// Fails if other rows' decimal marks or dates turn a cell into another value than it has alone.
    pub(in crate::input) fn check_stands_alone(&self, row: &Row) -> Result<(), TableError> {
        let alone = self.reader.read(self.features(row), &Habits::default()).bytes;
        // A cell that is unclear alone has no bytes, and only its table can settle it.
        let is_alike = |(&alone, among_others): (&u8, u8)| alone == 0 || alone == among_others;
        if alone.iter().zip(self.read(row)?.bytes).all(is_alike) {
            return Ok(());
        }
        fail(format!(
            "line {} has a number or a date that other rows would give another value; write dates as 2030-12-31, and numbers with one decimal mark throughout",
            row.line
        ))
    }

    /// `None` if it has no label. Where none is needed, it has an empty one.
    pub(in crate::input) fn labelled(
        &self,
        row: &Row,
        needs_label: bool,
    ) -> Result<Option<Labelled>, TableError> {
        let schema = &self.reader.schema;
        self.grid.check(row)?;
        let cell = match self.places.label {
            _ if !needs_label => "",
            Some(at) if is_label(row.cell(at), schema.missing.as_ref()) => row.cell(at),
            Some(_) => return Ok(None),
            None => return fail(format!("the label column {} is missing", schema.label)),
        };
        let Read { bytes, mut problems } = self.read(row)?;
        if problems.iter().any(|problem| !problem.is_doubt) {
            problems.retain(|problem| !problem.is_doubt);
            return Err(TableError::Refused(row.line, problems));
        }
        Ok(Some(Labelled {
            input: bytes,
            doubt: (!problems.is_empty()).then_some(TableError::Refused(row.line, problems)),
            label: tidy(cell),
            line: row.line,
            number: self.grid.habits.quantity(cell, self.places.label.unwrap_or(0)),
        }))
    }

    /// A row's label as a regression's target.
    pub(in crate::input) fn value(&self, row: &Labelled) -> Result<f64, NotANumber> {
        let line = row.line;
        match row.number {
            Ok(number) => target(Some(number), || format!("line {line}")),
            Err(why) => {
                let problem = Problem::new(&self.reader.schema.label, &row.label, why);
                Err(NotANumber(format!("line {line}, {problem}")))
            }
        }
    }

    fn read(&self, row: &Row) -> Result<Read, TableError> {
        self.grid.check(row)?;
        Ok(self.reader.read(self.features(row), &self.grid.habits))
    }

    fn features<'a>(&self, row: &'a Row) -> impl Iterator<Item = (usize, Given<'a>)> {
        self.places.features.iter().map(|&at| (at, row.given(at)))
    }
}
