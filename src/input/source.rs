//! A data set on disk, read one sample at a time.

use super::{
    InputKind,
    data_error::{DataError, DataFault, at},
    file::Drawing,
    folder::Split,
    idx,
    origin::Origin,
    picture::read_picture,
    stream::{self, FilledLines},
    table::{Charset, Row, Rows, TableError},
};
use image::GrayImage;
use rayon::prelude::*;
use std::{
    io::BufRead,
    path::{Path, PathBuf},
};

/// Samples are read until they fill this, and are then decoded together.
const GROUP_BYTES: usize = 1 << 21;

/// The samples of a file or folder, as inputs of one kind. There is at least one.
pub struct Source {
    path: PathBuf,
    kind: InputKind,
    origin: Origin<Rows>,
}

/// What has to be read in order. [`Source::input`] does the rest, on any thread.
#[derive(Default)]
pub struct Raw {
    bytes: Vec<u8>,
    pub(super) row: Option<Row>,
}

impl Raw {
    /// A row's cell in a [`Source::unread_column`].
    pub fn cell(&self, column: usize) -> &str {
        self.row.as_ref().map_or("", |row| row.cell(column))
    }
}

/// Gives each sample's [`Raw`] part in turn.
enum Reader<'a> {
    Idx(idx::Images, Box<dyn BufRead>),
    Strokes(FilledLines),
    Table(Box<dyn Iterator<Item = Result<Row, TableError>> + 'a>),
    /// Pictures can be reached in any order.
    Nothing,
}

impl Source {
    /// Opens pictures, an IDX file, strokes or a table.
    pub fn open(
        path: &Path,
        split: Split,
        kind: &InputKind,
        charset: Charset,
    ) -> Result<Self, DataError> {
        use InputKind::{Drawing, Picture, Table};

        let (path, origin) = Origin::locate(path, split, charset)?;
        let origin = match (origin, kind) {
            (Origin::Idx(images), Drawing | Picture { .. }) => Origin::Idx(images),
            (Origin::Pictures(files), Drawing | Picture { .. }) => Origin::Pictures(files),
            (Origin::Strokes(lines), Drawing) => Origin::Strokes(lines),
            (Origin::Table(grid), Table(schema)) => {
                Origin::Table(Rows::new(*grid, schema).map_err(at(&path))?.into())
            }
            (other, _) => {
                let found = other.description();
                return Err(DataFault::OtherKind { found, wanted: kind.to_string() }.at(&path));
            }
        };
        let source = Self { path, kind: kind.clone(), origin };
        if source.count() == 0 {
            return Err(DataFault::Empty.at(&source.path));
        }
        Ok(source)
    }

    /// There must be a row. `path` only names them in errors.
    pub(super) fn of_rows(path: &Path, kind: &InputKind, rows: Rows) -> Self {
        Self { path: path.to_owned(), kind: kind.clone(), origin: Origin::Table(rows.into()) }
    }

    /// The number of samples, readable or not.
    pub fn count(&self) -> usize {
        match &self.origin {
            Origin::Idx(images) => images.count,
            Origin::Pictures(files) => files.len(),
            Origin::Strokes(lines) => lines.len(),
            Origin::Table(rows) => rows.len(),
        }
    }

    /// Where in the data a sample is, in words that do not depend on where the data is.
    pub fn name(&self, index: usize) -> String {
        match &self.origin {
            Origin::Idx(_) => format!("image {index}"),
            Origin::Pictures(files) => self.steps_to(&files[index]).join("/"),
            Origin::Strokes(lines) => format!("line {}", lines[index]),
            Origin::Table(rows) => format!("line {}", rows.line(index)),
        }
    }

    /// Starts reading from the first sample.
    pub fn samples(&self) -> Result<impl Iterator<Item = Result<Raw, DataError>>, DataError> {
        let mut reader = self.reader().map_err(at(&self.path))?;
        let samples = std::iter::repeat_with(move || reader.read().map_err(at(&self.path)));
        Ok(samples.take(self.count()))
    }

    /// What `decode` makes of each sample's index and raw part, on all threads and a group at a time.
    pub(crate) fn groups<T: Send>(
        &self,
        decode: impl Fn(usize, &Raw) -> T + Sync,
    ) -> Result<impl Iterator<Item = Result<Vec<T>, DataError>>, DataError> {
        let mut samples = self.samples()?.enumerate();
        let input_bytes = self.kind.bytes();
        let mut next_group = move || {
            let mut group = Vec::new();
            let mut held = 0;
            while held < GROUP_BYTES
                && let Some((index, raw)) = samples.next()
            {
                let raw = raw?;
                held += input_bytes + raw.bytes.len() + raw.row.as_ref().map_or(0, Row::bytes);
                group.push((index, raw));
            }
            let decoded: Vec<_> =
                group.par_iter().map(|(index, raw)| decode(*index, raw)).collect();
            Ok((!decoded.is_empty()).then_some(decoded))
        };
        Ok(std::iter::from_fn(move || next_group().transpose()))
    }

    /// The parts of a table's file that are not read, such as titles and totals, in words.
    pub fn passed_over(&self) -> Vec<String> {
        self.rows().map(Rows::passed_over).unwrap_or_default()
    }

    /// Where in a table's rows the column with this name is. The model must not read it.
    pub fn unread_column(&self, name: &str) -> Result<usize, DataError> {
        let rows = self.rows().ok_or_else(|| DataError::NotATable(self.kind.clone()))?;
        rows.unread_column(name).map_err(at(&self.path))
    }

    /// Whether each sample is a file, which its number alone would not tell.
    pub fn is_folder(&self) -> bool {
        matches!(self.origin, Origin::Pictures(_))
    }

    pub(super) fn rows(&self) -> Option<&Rows> {
        if let Origin::Table(rows) = &self.origin { Some(rows) } else { None }
    }

    fn reader(&self) -> Result<Reader<'_>, DataFault> {
        Ok(match &self.origin {
            &Origin::Idx(images) => {
                let mut file = stream::open(&self.path)?;
                idx::Images::read_header(&mut file)?;
                Reader::Idx(images, file)
            }
            Origin::Strokes(_) => Reader::Strokes(FilledLines::new(stream::open(&self.path)?)),
            Origin::Table(rows) => Reader::Table(Box::new(rows.iter()?)),
            Origin::Pictures(_) => Reader::Nothing,
        })
    }

    /// Decodes and normalises one sample.
    pub fn input(&self, index: usize, Raw { bytes: raw, row }: &Raw) -> Result<Vec<u8>, DataError> {
        match &self.origin {
            &Origin::Idx(idx::Images { width, height, .. }) => {
                if [width, height, 1] == self.kind.dimensions() {
                    return Ok(raw.clone());
                }
                let grey = GrayImage::from_raw(width as u32, height as u32, raw.clone())
                    .expect("a sample is one image");
                self.kind.normalise(&grey.into()).map_err(at(&self.path))
            }
            Origin::Pictures(files) => read_picture(&files[index])
                .and_then(|picture| self.kind.normalise(&picture))
                .map_err(at(&files[index])),
            Origin::Strokes(lines) => Drawing::parse(raw)
                .and_then(|drawing| drawing.input())
                .map_err(|error| DataFault::Line(lines[index], error).at(&self.path)),
            Origin::Table(rows) => {
                let row = row.as_ref().expect("a table's sample is a row");
                rows.input(row).map_err(at(&self.path))
            }
        }
    }

    /// As [`Source::input`], but only if no other sample has a say in it.
    pub fn input_alone(&self, index: usize, raw: &Raw) -> Result<Vec<u8>, DataError> {
        if let (Some(rows), Some(row)) = (self.rows(), &raw.row) {
            rows.check_stands_alone(row).map_err(at(&self.path))?;
        }
        self.input(index, raw)
    }

    /// Every sample's label, unless this is a table, whose rows bring their own.
    pub(super) fn labels(&self) -> Result<Vec<String>, DataError> {
        match &self.origin {
            Origin::Idx(images) => images.labels(&self.path),
            Origin::Pictures(files) => files.iter().map(|file| self.class_folder(file)).collect(),
            Origin::Strokes(lines) => self.drawing_labels(lines).map_err(at(&self.path)),
            Origin::Table(_) => Ok(Vec::new()),
        }
    }

    fn class_folder(&self, file: &Path) -> Result<String, DataError> {
        match self.steps_to(file).as_slice() {
            [class, _, ..] => Ok(class.clone()),
            _ => Err(DataFault::NoLabel.at(file)),
        }
    }

    fn drawing_labels(&self, lines: &[usize]) -> Result<Vec<String>, DataFault> {
        let mut reader = self.reader()?;
        let mut labels = Vec::new();
        for &line in lines {
            let json = reader.read()?.bytes;
            let drawing = Drawing::parse(&json).map_err(|error| DataFault::Line(line, error))?;
            labels.push(drawing.label().ok_or(DataFault::NoLabel)?);
        }
        Ok(labels)
    }

    fn steps_to(&self, file: &Path) -> Vec<String> {
        let relative = file.strip_prefix(&self.path).unwrap_or(file);
        relative.iter().map(|step| step.to_string_lossy().into_owned()).collect()
    }
}

impl Reader<'_> {
    fn read(&mut self) -> Result<Raw, DataFault> {
        let mut raw = Raw::default();
        match self {
            Self::Idx(images, file) => raw.bytes = images.read_next(file)?,
            Self::Strokes(lines) => raw.bytes = lines.read()?.ok_or(DataFault::Truncated)?.text,
            Self::Table(rows) => raw.row = Some(rows.next().ok_or(DataFault::Truncated)??),
            Self::Nothing => {}
        }
        Ok(raw)
    }
}
