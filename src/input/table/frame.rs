//! A table that a program holds in memory, such as a data frame.
//!
//! Its cells are read as a file's are, but none of its rows is taken for a title, header or total.

use super::{
    error::{TableError, fail},
    grid::Grid,
    infer::{Omissions, infer},
    row::{Given, Row},
    rows::Rows,
};
use crate::input::{DataError, DataFault, DataOptions, Dataset, InputKind, Source, data_error::at};
use rayon::prelude::*;
use std::path::Path;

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
pub struct Frame<'a> {
    names: Option<&'a [String]>,
    columns: &'a [Cells],
}

impl Cells {
    fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }

    fn given(&self, row: usize) -> Given<'_> {
        match self {
            Self::Texts(texts) => Given::Text(&texts[row]),
            Self::Numbers(numbers) if numbers[row].is_nan() => Given::Text(""),
            Self::Numbers(numbers) => Given::Number(as_typed(numbers[row])),
        }
    }
}

/// The float 0.7 widens to 0.699999988, which is below a cut that its file's cell is not.
fn as_typed(number: f64) -> f64 {
    let float = number as f32;
    if f64::from(float) == number && number.fract() != 0.0 {
        float.to_string().parse().expect("a float is written as a number")
    } else {
        number
    }
}

impl<'a> Frame<'a> {
    /// Without names, a model finds its columns by position.
    pub fn new(names: Option<&'a [String]>, columns: &'a [Cells]) -> Result<Self, TableError> {
        let count = columns.first().map_or(0, Cells::len);
        if count == 0 {
            return fail("the table is empty");
        } else if columns.iter().any(|column| column.len() != count) {
            return fail("the columns are not equally long");
        } else if names.is_some_and(|names| names.len() != columns.len()) {
            return fail("there is not one name for each column");
        }
        Ok(Self { names, columns })
    }

    /// As [`Dataset::open`]. Also says which columns are left out.
    pub fn to_learn(self, options: &DataOptions) -> Result<(Dataset, Omissions), DataError> {
        let path = Path::new(NAME);
        let grid = self.grid(Self::spelled_row)?;
        let (schema, omissions) = infer(std::slice::from_ref(&grid), options).map_err(at(path))?;
        let kind = &InputKind::Table(schema);
        let dataset = Dataset::read(&source(grid, kind)?, path, kind, true)?;
        Ok((dataset.with_task(options.task), omissions))
    }

    /// Each row as an input. An unknown category, or a gap that the model never learned, is
    /// [remarked on](Dataset::remarks) and not refused.
    pub fn to_answer(self, kind: &InputKind) -> Result<Dataset, DataError> {
        Dataset::read(&source(self.grid(Self::row)?, kind)?, Path::new(NAME), kind, false)
    }

    /// Each row as an input, if the model can answer for every cell.
    pub fn to_prove(self, kind: &InputKind) -> Result<Vec<Vec<u8>>, DataError> {
        let source = source(self.grid(Self::row)?, kind)?;
        let groups = source.groups(|index, raw| source.input(index, raw))?;
        groups.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect()
    }

    fn grid(&self, row: fn(&Self, usize) -> Result<Row, TableError>) -> Result<Grid, DataError> {
        let header = self.names.map(|names| Row::new(0, names, 0));
        let rows = (0..self.columns[0].len()).into_par_iter().map(|index| row(self, index));
        let rows = header.into_par_iter().chain(rows).collect::<Result<_, _>>();
        rows.and_then(|rows| Grid::of_frame(rows, self.names.is_some()))
            .map_err(at(Path::new(NAME)))
    }

    /// With its numbers as texts, from which the columns' types are inferred.
    fn spelled_row(&self, index: usize) -> Result<Row, TableError> {
        let cells = self.columns.iter().map(|column| column.given(index).text());
        Row::new(index as u64 + 1, cells, size_of::<f64>() * self.columns.len())
    }

    fn row(&self, index: usize) -> Result<Row, TableError> {
        let cell = |column: &'a Cells| match column.given(index) {
            Given::Text(text) => (text, f64::NAN),
            Given::Number(number) => ("", number),
        };
        let (texts, numbers): (Vec<_>, _) = self.columns.iter().map(cell).unzip();
        Ok(Row::new(index as u64 + 1, texts, 0)?.with_numbers(numbers))
    }
}

fn source(grid: Grid, kind: &InputKind) -> Result<Source, DataError> {
    let path = Path::new(NAME);
    let InputKind::Table(schema) = kind else {
        return Err(DataFault::OtherKind { found: "a table", wanted: kind.to_string() }.at(path));
    };
    Ok(Source::of_rows(path, kind, Rows::new(grid, schema).map_err(at(path))?))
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
        let row = |text: &str| [Cells::Texts(vec![text.into()]), Cells::Numbers(vec![4.125])];
        let [flat, barn] = ["flat", "barn"].map(row);
        let frame = |columns| Frame::new(None, columns).unwrap();
        assert_eq!(frame(&flat).to_prove(&kind).unwrap(), [kind.read(b"flat,4").unwrap()]);
        assert_eq!(Cells::Numbers(vec![0.7f32.into()]).given(0).text(), "0.7");
        assert!(frame(&barn).to_prove(&kind).is_err());
        assert_eq!(frame(&barn).to_answer(&kind).unwrap().remarks().doubtful, 1);
    }

    #[test]
    fn numbers_are_answered_as_they_were_learned() {
        let numbers = |cells: [f64; 4]| Cells::Numbers(cells.repeat(5));
        let columns = [
            numbers([0.125, 1.375, f64::NAN, f64::INFINITY]),
            numbers([7.0, -999.0, 950.0, 2e22]),
            numbers([1.0, 2.0, 3.0, 4.0]),
            texts(&["a", "b", "a", "b"]),
        ];
        let names = ["share", "debt", "code", "class"].map(String::from);
        let frame = || Frame::new(Some(&names), &columns).unwrap();
        for missing in [vec![], vec!["-999".to_owned()]] {
            let types = vec!["code=category".parse().unwrap()];
            let label = Some("class".into());
            let options = DataOptions { label, types, missing, ..Default::default() };
            let (learned, _) = frame().to_learn(&options).unwrap();
            assert_eq!(frame().to_answer(learned.kind()).unwrap().inputs(), learned.inputs());
        }
    }
}
