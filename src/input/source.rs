//! A data set on disk, read one sample at a time.

use super::{
    InputKind, NotANumber,
    data_error::{DataError, DataFault, at},
    file::{Drawing, read_picture},
    folder::Split,
    idx,
    origin::Origin,
    stream::{self, FilledLines},
    table::Rows,
};
use image::GrayImage;
use std::{
    io::BufRead,
    path::{Path, PathBuf},
};

/// The samples of a file or folder, as inputs of one kind. There is at least one.
pub struct Source {
    path: PathBuf,
    kind: InputKind,
    origin: Origin<Rows>,
}

/// What has to be read in order. [`Source::input`] does the rest, on any thread.
#[derive(Default)]
pub struct Raw(pub(super) Vec<u8>);

/// Gives each sample's [`Raw`] part in turn.
enum Reader {
    Idx(idx::Images, Box<dyn BufRead>),
    Strokes(FilledLines),
    /// Pictures and rows can be reached in any order.
    Nothing,
}

impl Source {
    /// Opens pictures, an IDX file, strokes or a table.
    pub fn open(path: &Path, split: Split, kind: &InputKind) -> Result<Self, DataError> {
        use InputKind::{Drawing, Picture, Table};

        let (path, origin) = Origin::locate(path, split)?;
        let origin = match (origin, kind) {
            (Origin::Idx(images), Drawing | Picture { .. }) => Origin::Idx(images),
            (Origin::Pictures(files), Drawing | Picture { .. }) => Origin::Pictures(files),
            (Origin::Strokes(lines), Drawing) => Origin::Strokes(lines),
            (Origin::Table(grid), Table(schema)) => {
                Origin::Table(Rows::new(grid, schema).map_err(at(&path))?)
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

    fn reader(&self) -> Result<Reader, DataFault> {
        Ok(match self.origin {
            Origin::Idx(images) => {
                let mut file = stream::open(&self.path)?;
                idx::Images::read_header(&mut file)?;
                Reader::Idx(images, file)
            }
            Origin::Strokes(_) => Reader::Strokes(FilledLines::new(stream::open(&self.path)?)),
            Origin::Pictures(_) | Origin::Table(_) => Reader::Nothing,
        })
    }

    /// Decodes and normalises one sample.
    pub fn input(&self, index: usize, Raw(raw): &Raw) -> Result<Vec<u8>, DataError> {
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
            Origin::Table(rows) => rows.input(index).map_err(at(&self.path)),
        }
    }

    /// Every sample's label.
    pub(super) fn labels(&self) -> Result<Vec<String>, DataError> {
        match &self.origin {
            Origin::Idx(images) => images.labels(&self.path),
            Origin::Pictures(files) => files.iter().map(|file| self.class_folder(file)).collect(),
            Origin::Strokes(lines) => self.drawing_labels(lines).map_err(at(&self.path)),
            Origin::Table(rows) => {
                (0..rows.len()).map(|index| rows.label(index).map_err(at(&self.path))).collect()
            }
        }
    }

    /// Every label as a number, if this is a table, whose other cells show how numbers are written.
    pub(super) fn values(&self) -> Option<Result<Vec<f64>, NotANumber>> {
        match &self.origin {
            Origin::Table(rows) => Some((0..rows.len()).map(|index| rows.value(index)).collect()),
            _ => None,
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
            let Raw(json) = reader.read()?;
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

impl Reader {
    fn read(&mut self) -> Result<Raw, DataFault> {
        Ok(Raw(match self {
            Self::Idx(images, file) => images.read_next(file)?,
            Self::Strokes(lines) => lines.read()?.ok_or(DataFault::Truncated)?.text,
            Self::Nothing => Vec::new(),
        }))
    }
}
