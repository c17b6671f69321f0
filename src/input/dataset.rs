//! Labelled samples, from IDX files, folders of pictures or pen strokes.

use super::{InputError, InputKind, Stroke, idx, normalise_strokes, read_picture};
use flate2::bufread::MultiGzDecoder;
use maybe_rayon::prelude::*;
use serde::Deserialize;
use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

/// The most bytes that a data file may hold once unpacked.
pub(super) const MAX_BYTES: usize = 1 << 31;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Which half of a data set to take, where a folder holds both.
#[derive(Clone, Copy, Debug)]
pub enum Split {
    /// The half to learn from.
    Train,
    /// The half to measure on.
    Test,
}

/// Model inputs, each with a label. Never empty.
#[derive(Clone, Debug)]
pub struct Dataset {
    kind: InputKind,
    inputs: Vec<u8>,
    labels: Vec<String>,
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
    #[error("not an IDX file of bytes, a .jsonl file of strokes or a folder")]
    NotData,
    #[error("this IDX file has {found} dimensions, not {expected} (images have 3, labels 1)")]
    IdxRank { expected: usize, found: u8 },
    #[error("this IDX file is damaged: it should hold exactly {expected} bytes of data")]
    IdxLength { expected: usize },
    #[error("no labels file beside it (the same name, with `labels-idx1` for `images-idx3`)")]
    NoLabels,
    #[error("{images} images, but {labels} labels")]
    LabelCount { images: usize, labels: usize },
    #[error("line {line}: {reason}")]
    Line { line: usize, reason: String },
    #[error("the model does not read drawings, so it cannot take strokes")]
    NotDrawings,
    #[error("more than 2 GiB of data")]
    TooLarge,
    #[error("no samples here: expected IDX files, strokes, or one subfolder of pictures per class")]
    Empty,
}

fn at<E: Into<Fault>>(path: &Path) -> impl FnOnce(E) -> DataError {
    move |fault| DataError { path: path.to_owned(), fault: fault.into() }
}

impl Dataset {
    /// Reads a data set as inputs of the given kind.
    pub fn load(path: &Path, split: Split, kind: &InputKind) -> Result<Self, DataError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let dataset = if path.is_dir() {
            let entries = visible_entries(path)?;
            match idx::images_among(&entries, split) {
                Some(images) => Self::from_idx(images, kind)?,
                None => Self::from_class_folders(&entries, kind)?,
            }
        } else if name.trim_end_matches(".gz").ends_with(".jsonl") {
            Self::from_strokes(path, kind).map_err(at(path))?
        } else {
            Self::from_idx(path, kind)?
        };
        if dataset.labels.is_empty() { Err(at(path)(Fault::Empty)) } else { Ok(dataset) }
    }

    /// What the inputs are.
    pub fn kind(&self) -> &InputKind {
        &self.kind
    }

    /// All inputs, end to end.
    pub fn inputs(&self) -> &[u8] {
        &self.inputs
    }

    /// Each sample's label.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    fn from_samples(kind: &InputKind, samples: Vec<(Vec<u8>, String)>) -> Self {
        let (inputs, labels): (Vec<_>, _) = samples.into_iter().unzip();
        Self { kind: kind.clone(), inputs: inputs.concat(), labels }
    }

    fn from_idx(path: &Path, kind: &InputKind) -> Result<Self, DataError> {
        let ([images, height, width], mut inputs) = idx::read(path).map_err(at(path))?;
        let beside = idx::labels_beside(path).ok_or(Fault::NoLabels).map_err(at(path))?;
        let ([labels], classes) = idx::read(&beside).map_err(at(&beside))?;
        if inputs.is_empty() {
            return Err(at(path)(Fault::Empty));
        } else if images != labels {
            return Err(at(path)(Fault::LabelCount { images, labels }));
        } else if images.saturating_mul(kind.bytes()) > MAX_BYTES {
            return Err(at(path)(Fault::TooLarge));
        }
        if [width, height, 1] != kind.dimensions() {
            let normalised = inputs.par_chunks_exact(width * height).map(|pixels| {
                let grey = image::GrayImage::from_raw(width as u32, height as u32, pixels.to_vec());
                kind.normalise(&grey.expect("a chunk is one image").into())
            });
            inputs = normalised.collect::<Result<Vec<_>, _>>().map_err(at(path))?.concat();
        }
        Ok(Self { kind: kind.clone(), inputs, labels: classes.iter().map(u8::to_string).collect() })
    }

    fn from_class_folders(entries: &[PathBuf], kind: &InputKind) -> Result<Self, DataError> {
        let mut files = Vec::new();
        for folder in entries.iter().filter(|entry| entry.is_dir()) {
            let label = folder.file_name().unwrap_or_default().to_string_lossy();
            let pictures = visible_entries(folder)?.into_iter();
            let pictures = pictures.filter(|file| image::ImageFormat::from_path(file).is_ok());
            files.extend(pictures.map(|file| (file, label.to_string())));
        }
        let samples = files.into_par_iter().map(|(file, label)| {
            let input = read_picture(&file).and_then(|picture| kind.normalise(&picture));
            Ok((input.map_err(at(&file))?, label))
        });
        Ok(Self::from_samples(kind, samples.collect::<Result<_, _>>()?))
    }

    fn from_strokes(path: &Path, kind: &InputKind) -> Result<Self, Fault> {
        if *kind != InputKind::Drawing {
            return Err(Fault::NotDrawings);
        }
        let text = io::read_to_string(open(path)?.take(MAX_BYTES as u64 + 1))?;
        if text.len() > MAX_BYTES {
            return Err(Fault::TooLarge);
        }
        let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
        let lines: Vec<_> = lines.filter(|(text, _)| !text.trim().is_empty()).collect();
        let samples = lines
            .into_par_iter()
            .map(|(text, line)| parse_drawing(text).map_err(|reason| Fault::Line { line, reason }));
        Ok(Self::from_samples(kind, samples.collect::<Result<_, _>>()?))
    }
}

fn parse_drawing(line: &str) -> Result<(Vec<u8>, String), String> {
    #[derive(Deserialize)]
    struct Drawing {
        label: Label,
        strokes: Vec<Stroke>,
    }
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a label must be a number or a string")]
    enum Label {
        Number(f64),
        Text(String),
    }
    let drawing: Drawing = serde_json::from_str(line)
        .map_err(|error| error.to_string().replace(" at line 1 column", " at column"))?;
    let input = normalise_strokes(&drawing.strokes).map_err(|error| error.to_string())?;
    match drawing.label {
        Label::Number(number) => Ok((input, number.to_string())),
        Label::Text(text) => Ok((input, text.trim().to_owned())),
    }
}

/// A file's contents, unpacked if it is gzipped.
pub(super) fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    let mut file = BufReader::new(File::open(path)?);
    let gzipped = file.fill_buf()?.starts_with(&GZIP_MAGIC);
    Ok(if gzipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) })
}

/// A folder's entries in name order, without the hidden ones that operating systems leave.
fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>, DataError> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).map_err(at(folder))? {
        let entry = entry.map_err(at(folder))?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}
