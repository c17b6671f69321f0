//! A data set on disk, read one sample at a time.

use super::{
    InputError, InputKind, TableError, TableOptions,
    file::Drawing,
    folder, idx, read_picture,
    table::{Grid, Rows},
};
use flate2::bufread::MultiGzDecoder;
use rayon::prelude::*;
use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

const MAX_TEXT_BYTES: u64 = 256 << 20;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Pictures up to this size are learned as they are. Larger ones shrink to half of it.
const MAX_PICTURE_SIDE: u32 = 64;

/// Which half of a data set to take, where a folder holds both.
#[derive(Clone, Copy, Debug)]
pub enum Split {
    /// The half to learn from.
    Train,
    /// The half to measure on.
    Test,
}

/// A data file that could not be used, and why.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct DataError {
    path: PathBuf,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error("line {0}: {1}")]
    Line(usize, InputError),
    #[error("this is not an IDX file of {0}")]
    IdxKind(&'static str),
    #[error("an IDX file may declare 1 to 10 million images, of up to 4096 × 4096")]
    IdxSize,
    #[error("the file has been cut short")]
    Truncated,
    #[error("no labels file beside it (the same name, with `labels-idx1` for `images-idx3`)")]
    NoLabelsFile,
    #[error("there are {0} images, but {1} labels")]
    LabelCount(usize, usize),
    #[error(
        "this has no label: pictures go in one subfolder per class, and drawings need \"label\""
    )]
    NoLabel,
    #[error("this is {found}, but the model reads {wanted}")]
    OtherKind { found: &'static str, wanted: String },
    #[error("the data is past the limit of {0}")]
    TooLarge(&'static str),
    #[error("folders are nested too deeply")]
    TooDeep,
    #[error("there are no samples here")]
    Empty,
}

pub(super) fn at<E: Into<Fault>>(path: &Path) -> impl FnOnce(E) -> DataError {
    move |fault| DataError { path: path.to_owned(), fault: fault.into() }
}

/// The samples of a file or folder, as inputs of one kind. There is at least one.
pub struct Source {
    path: PathBuf,
    kind: InputKind,
    origin: Origin<Rows>,
}

enum Origin<T> {
    Idx {
        count: usize,
        width: usize,
        height: usize,
    },
    Pictures(Vec<PathBuf>),
    /// The number of each line that is not blank.
    Strokes(Vec<usize>),
    Table(T),
}

/// What has to be read in order. [`Source::input`] does the rest, on any thread.
#[derive(Default)]
pub struct Raw(pub(super) Vec<u8>);

impl Source {
    /// Opens pictures, an IDX file, strokes or a table.
    pub fn open(path: &Path, split: Split, kind: &InputKind) -> Result<Self, DataError> {
        let (path, origin) = locate(path, split)?;
        let origin = match (origin, kind) {
            (Origin::Table(grid), InputKind::Table(schema)) => {
                Origin::Table(Rows::new(grid, schema).map_err(at(&path))?)
            }
            (Origin::Strokes(lines), InputKind::Drawing) => Origin::Strokes(lines),
            (Origin::Pictures(files), InputKind::Drawing | InputKind::Picture { .. }) => {
                Origin::Pictures(files)
            }
            (
                Origin::Idx { count, width, height },
                InputKind::Drawing | InputKind::Picture { .. },
            ) => Origin::Idx { count, width, height },
            (origin, _) => {
                let found = match origin {
                    Origin::Table(_) => {
                        "a table, or other text that does not start with a drawing's `{`"
                    }
                    Origin::Strokes(_) => "a file of strokes",
                    _ => "a set of pictures",
                };
                return Err(at(&path)(Fault::OtherKind { found, wanted: kind.to_string() }));
            }
        };
        let source = Self { path, kind: kind.clone(), origin };
        if source.count() == 0 { Err(at(&source.path)(Fault::Empty)) } else { Ok(source) }
    }

    /// The kind of input that suits some training data.
    pub fn suitable_kind(path: &Path, options: &TableOptions) -> Result<InputKind, DataError> {
        let picture = |sizes: &[(u32, u32)], colour| {
            let (width, height) = sizes[0];
            let fits =
                sizes.iter().all(|&size| size == sizes[0]) && width.max(height) <= MAX_PICTURE_SIDE;
            let [width, height] = if fits { [width, height] } else { [MAX_PICTURE_SIDE / 2; 2] }
                .map(|side| side as u16);
            InputKind::Picture { width, height, colour }
        };
        let (path, origin) = locate(path, Split::Train)?;
        Ok(match origin {
            Origin::Table(grid) => InputKind::Table(grid.schema(options).map_err(at(&path))?),
            Origin::Strokes(_) => InputKind::Drawing,
            Origin::Idx { width, height, .. } => picture(&[(width as u32, height as u32)], false),
            Origin::Pictures(files) if files.is_empty() => return Err(at(&path)(Fault::Empty)),
            Origin::Pictures(files) => {
                let some: Vec<_> = files.iter().step_by(files.len().div_ceil(200)).collect();
                let seen = some.into_par_iter().map(|file| {
                    let pixels = read_picture(file).map_err(at(file))?.into_rgb8();
                    Ok((
                        pixels.dimensions(),
                        pixels.pixels().any(|rgb| rgb[0] != rgb[1] || rgb[1] != rgb[2]),
                    ))
                });
                let (sizes, colours): (Vec<_>, Vec<_>) =
                    seen.collect::<Result<Vec<_>, DataError>>()?.into_iter().unzip();
                picture(&sizes, colours.contains(&true))
            }
        })
    }

    /// The number of samples, readable or not.
    pub fn count(&self) -> usize {
        match &self.origin {
            Origin::Idx { count, .. } => *count,
            Origin::Pictures(files) => files.len(),
            Origin::Strokes(lines) => lines.len(),
            Origin::Table(rows) => rows.len(),
        }
    }

    /// Where in the data a sample is, in words that do not depend on where the data is.
    pub fn name(&self, index: usize) -> String {
        match &self.origin {
            Origin::Idx { .. } => format!("image {index}"),
            Origin::Pictures(files) => self.steps_to(&files[index]).join("/"),
            Origin::Strokes(lines) => format!("line {}", lines[index]),
            Origin::Table(rows) => format!("line {}", rows.line(index)),
        }
    }

    /// Starts reading from the first sample.
    pub fn samples(&self) -> Result<impl Iterator<Item = Result<Raw, DataError>>, DataError> {
        let mut next: Box<dyn FnMut() -> Result<Vec<u8>, Fault>> = match self.origin {
            Origin::Idx { width, height, .. } => {
                let mut file = open(&self.path).map_err(at(&self.path))?;
                idx::header::<3>(&mut file).map_err(at(&self.path))?;
                Box::new(move || {
                    let mut pixels = vec![0; width * height];
                    idx::read(&mut file, &mut pixels).map(|()| pixels)
                })
            }
            Origin::Strokes(_) => {
                let mut lines = filled_lines(open(&self.path).map_err(at(&self.path))?);
                Box::new(move || Ok(lines.next().ok_or(Fault::Truncated)??.1))
            }
            _ => Box::new(|| Ok(Vec::new())),
        };
        Ok((0..self.count()).map(move |_| next().map(Raw).map_err(at(&self.path))))
    }

    /// Decodes and normalises one sample.
    pub fn input(&self, index: usize, Raw(raw): &Raw) -> Result<Vec<u8>, DataError> {
        match self.origin {
            Origin::Idx { width, height, .. } if [width, height, 1] == self.kind.dimensions() => {
                Ok(raw.clone())
            }
            Origin::Idx { width, height, .. } => {
                let grey = image::GrayImage::from_raw(width as u32, height as u32, raw.clone());
                self.kind
                    .normalise(&grey.expect("a sample is one image").into())
                    .map_err(at(&self.path))
            }
            Origin::Pictures(ref files) => read_picture(&files[index])
                .and_then(|picture| self.kind.normalise(&picture))
                .map_err(at(&files[index])),
            Origin::Strokes(ref lines) => {
                let input = Drawing::parse(raw).and_then(|drawing| drawing.input());
                input.map_err(|error| Fault::Line(lines[index], error)).map_err(at(&self.path))
            }
            Origin::Table(ref rows) => rows.input(index).map_err(at(&self.path)),
        }
    }

    /// Every sample's label.
    pub(super) fn labels(&self) -> Result<Vec<String>, DataError> {
        match &self.origin {
            Origin::Idx { count, .. } => {
                let path = idx::labels_beside(&self.path)
                    .ok_or(Fault::NoLabelsFile)
                    .map_err(at(&self.path))?;
                let read = || {
                    let mut file = open(&path)?;
                    let mut labels = vec![0; idx::header::<1>(&mut file)?[0]];
                    idx::read(&mut file, &mut labels)?;
                    if labels.len() == *count {
                        Ok(labels)
                    } else {
                        Err(Fault::LabelCount(*count, labels.len()))
                    }
                };
                Ok(read().map_err(at(&path))?.iter().map(u8::to_string).collect())
            }
            Origin::Pictures(files) => {
                let label = |file: &PathBuf| match self.steps_to(file).as_slice() {
                    [class, _, ..] => Ok(class.clone()),
                    _ => Err(at(file)(Fault::NoLabel)),
                };
                files.iter().map(label).collect()
            }
            Origin::Strokes(lines) => {
                let label = |(raw, &line): (Result<Raw, _>, _)| {
                    let drawing = Drawing::parse(&raw?.0).map_err(|error| Fault::Line(line, error));
                    drawing
                        .and_then(|drawing| drawing.label().ok_or(Fault::NoLabel))
                        .map_err(at(&self.path))
                };
                self.samples()?.zip(lines).map(label).collect()
            }
            Origin::Table(rows) => {
                (0..rows.len()).map(|index| rows.label(index).map_err(at(&self.path))).collect()
            }
        }
    }

    fn steps_to(&self, file: &Path) -> Vec<String> {
        let relative = file.strip_prefix(&self.path).unwrap_or(file);
        relative.iter().map(|step| step.to_string_lossy().into_owned()).collect()
    }
}

/// Tells the kinds of data apart by their contents.
fn locate(path: &Path, split: Split) -> Result<(PathBuf, Origin<Grid>), DataError> {
    let path = if path.is_dir() { folder::choose_half(path, split)? } else { path.to_owned() };
    if path.is_dir() {
        return folder::pictures(&path).map(|files| (path, Origin::Pictures(files)));
    }
    let read = || {
        let mut file = open(&path)?;
        let start = file.fill_buf()?;
        if idx::is_idx(start) {
            let [count, height, width] = idx::header(&mut file)?;
            Ok(Origin::Idx { count, width, height })
        } else if Drawing::is_json(start) {
            Ok(Origin::Strokes(
                filled_lines(file).map(|line| Ok(line?.0)).collect::<Result<_, Fault>>()?,
            ))
        } else if image::guess_format(start)
            .is_ok_and(|format| format.reading_enabled() && start.contains(&0))
        {
            Err(Fault::OtherKind {
                found: "one picture",
                wanted: "a data set here, such as a folder of pictures".into(),
            })
        } else {
            let mut text = Vec::new();
            match file.take(MAX_TEXT_BYTES).read_to_end(&mut text)? as u64 {
                MAX_TEXT_BYTES => Err(Fault::TooLarge("256 MiB for a table")),
                _ => Ok(Origin::Table(Grid::parse(&text)?)),
            }
        }
    };
    read().map_err(at(&path)).map(|origin| (path.clone(), origin))
}

/// The lines that are not blank, each with its number.
fn filled_lines(mut file: impl BufRead) -> impl Iterator<Item = Result<(usize, Vec<u8>), Fault>> {
    const MAX_LINE: usize = 1 << 22;
    let lines = (1..).map_while(move |number| {
        let mut line = Vec::new();
        match file.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut line) {
            Ok(0) => None,
            _ if number > 10_000_000 => Some(Err(Fault::TooLarge("10 million lines"))),
            Ok(MAX_LINE) => Some(Err(Fault::TooLarge("4 MiB for a line"))),
            read => Some(read.map(|_| (number, line)).map_err(Fault::from)),
        }
    });
    lines.filter(|line| !line.as_ref().is_ok_and(|(_, text)| text.trim_ascii().is_empty()))
}

/// A file's contents, unpacked if it is gzipped.
fn open(path: &Path) -> io::Result<Box<dyn BufRead>> {
    let mut file = BufReader::new(File::open(path)?);
    let gzipped = file.fill_buf()?.starts_with(&GZIP_MAGIC);
    Ok(if gzipped {
        Box::new(BufReader::with_capacity(1 << 16, MultiGzDecoder::new(file)))
    } else {
        Box::new(file)
    })
}
