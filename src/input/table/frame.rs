//! A table that a program holds in memory, such as a data frame.
//!
//! Its cells are read as a file's are, but none of its rows is taken for a title, header or total.

use super::{
    error::{TableError, fail},
    grid::Grid,
    infer::{Omissions, infer},
    row::Row,
    rows::Rows,
};
use crate::input::{DataError, DataFault, DataOptions, Dataset, InputKind, Source, data_error::at};
use rayon::prelude::*;
use std::{borrow::Cow, path::Path};

/// Stands where errors name a file.
const NAME: &str = "the table";

/// One column's cells.
#[derive(Clone, Debug)]
pub enum Cells {
    /// NaN is a missing value.
    Numbers(Vec<f64>),
    /// Spelled as in a file.
    Texts(Vec<String>),
}

/// At least one row and one column. Errors count its rows as lines, from 1.
pub struct Frame(Grid);

impl Cells {
    fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }

    fn text(&self, row: usize) -> Cow<'_, str> {
        match self {
            Self::Texts(texts) => texts[row].as_str().into(),
            Self::Numbers(numbers) if numbers[row].is_nan() => "".into(),
            Self::Numbers(numbers) => {
                let number = numbers[row];
                // The float 0.7 widens to 0.699999988, which is below a cut that its file's cell is not.
                let was_a_float = f64::from(number as f32) == number && number.fract() != 0.0;
                let mut text =
                    if was_a_float { (number as f32).to_string() } else { number.to_string() };
                // Three decimals could be a group of thousands.
                if text.bytes().nth_back(3) == Some(b'.') {
                    text.push('0');
                }
                text.into()
            }
        }
    }
}

impl Frame {
    /// Without names, a model finds its columns by position.
    pub fn new(names: Option<&[String]>, columns: &[Cells]) -> Result<Self, TableError> {
        let count = columns.first().map_or(0, Cells::len);
        if count == 0 {
            return fail("the table is empty");
        } else if columns.iter().any(|column| column.len() != count) {
            return fail("the columns are not equally long");
        } else if names.is_some_and(|names| names.len() != columns.len()) {
            return fail("there is not one name for each column");
        }
        let row = |row: usize| {
            let cells = columns.iter().map(|column| column.text(row));
            Row::new(row as u64 + 1, cells, size_of::<f64>() * columns.len())
        };
        let header = names.map(|names| Row::new(0, names, 0));
        let rows = header.into_par_iter().chain((0..count).into_par_iter().map(row));
        Grid::of_frame(rows.collect::<Result<_, _>>()?, names.is_some()).map(Self)
    }

    /// As [`Dataset::open`]. Also says which columns are left out.
    pub fn to_learn(self, options: &DataOptions) -> Result<(Dataset, Omissions), DataError> {
        let inferred = infer(std::slice::from_ref(&self.0), options);
        let (schema, omissions) = inferred.map_err(at(Path::new(NAME)))?;
        let dataset = self.dataset(&InputKind::Table(schema), true)?;
        Ok((dataset.with_task(options.task), omissions))
    }

    /// Each row as an input. An unknown category, or a gap that the model never learned, is
    /// [remarked on](Dataset::remarks) and not refused.
    pub fn to_answer(self, kind: &InputKind) -> Result<Dataset, DataError> {
        self.dataset(kind, false)
    }

    /// Each row as an input, if the model can answer for every cell.
    pub fn to_prove(self, kind: &InputKind) -> Result<Vec<Vec<u8>>, DataError> {
        let source = self.source(kind)?;
        let groups = source.groups(|index, raw| source.input(index, raw))?;
        groups.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect()
    }

    fn dataset(self, kind: &InputKind, needs_labels: bool) -> Result<Dataset, DataError> {
        Dataset::read(&self.source(kind)?, Path::new(NAME), kind, needs_labels)
    }

    fn source(self, kind: &InputKind) -> Result<Source, DataError> {
        let path = Path::new(NAME);
        let InputKind::Table(schema) = kind else {
            return Err(
                DataFault::OtherKind { found: "a table", wanted: kind.to_string() }.at(path)
            );
        };
        Ok(Source::of_rows(path, kind, Rows::new(self.0, schema).map_err(at(path))?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(cells: &[&str]) -> Cells {
        Cells::Texts(cells.repeat(5).into_iter().map(str::to_owned).collect())
    }

    fn learned() -> Dataset {
        let rents = Cells::Numbers([1200.0, 2500.0, 4100.0, f64::NAN].repeat(5));
        let columns =
            [texts(&["flat", "house", "flat", "Total"]), rents, texts(&["a", "b", "a", "b"])];
        let names = ["kind", "rent", "class"].map(String::from);
        let options = DataOptions { label: Some("class".into()), ..Default::default() };
        Frame::new(Some(&names), &columns).unwrap().to_learn(&options).unwrap().0
    }

    #[test]
    fn a_frame_reads_as_its_file_does_and_keeps_every_row() {
        let dataset = learned();
        assert_eq!(dataset.count(), 20);
        assert_eq!(dataset.input(1), dataset.kind().read(b"rent,kind\n2500,house").unwrap());
    }

    #[test]
    fn a_number_has_one_meaning_and_a_doubt_stops_only_a_proof() {
        let kind = learned().kind().clone();
        let row = |text: &str| {
            Frame::new(None, &[Cells::Texts(vec![text.into()]), Cells::Numbers(vec![4.125])])
                .unwrap()
        };
        assert_eq!(row("flat").to_prove(&kind).unwrap(), [kind.read(b"flat,4").unwrap()]);
        assert_eq!(Cells::Numbers(vec![0.7f32.into()]).text(0), "0.7");
        assert!(row("barn").to_prove(&kind).is_err());
        assert_eq!(row("barn").to_answer(&kind).unwrap().remarks().doubtful, 1);
    }
}
