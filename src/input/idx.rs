//! MNIST's IDX files: a type, big-endian dimensions, then bytes.

use super::{
    data_error::{DataError, DataFault, at},
    stream,
};
use std::{
    io::{ErrorKind, Read},
    path::{Path, PathBuf},
};

const UNSIGNED_BYTES: [u8; 3] = [0, 0, 8];
const MAX_SAMPLES: usize = 10_000_000;
const MAX_SIDE: usize = 4096;

/// What the header of an images file declares.
#[derive(Clone, Copy)]
pub(super) struct Images {
    pub(super) count: usize,
    pub(super) width: usize,
    pub(super) height: usize,
}

impl Images {
    pub(super) fn read_header(file: &mut impl Read) -> Result<Self, DataFault> {
        let [count, height, width] = header(file, "images")?;
        Ok(Self { count, width, height })
    }

    /// The pixels of the next image.
    pub(super) fn read_next(self, file: &mut impl Read) -> Result<Vec<u8>, DataFault> {
        let mut pixels = vec![0; self.width * self.height];
        fill(file, &mut pixels)?;
        Ok(pixels)
    }

    /// Each image's label, from the file beside the one at `path`.
    pub(super) fn labels(self, path: &Path) -> Result<Vec<String>, DataError> {
        let path = labels_beside(path).ok_or_else(|| DataFault::NoLabelsFile.at(path))?;
        let labels = read_labels(&path).map_err(at(&path))?;
        if labels.len() != self.count {
            return Err(DataFault::LabelCount(self.count, labels.len()).at(&path));
        }
        Ok(labels.iter().map(u8::to_string).collect())
    }
}

pub(super) fn is_idx(start: &[u8]) -> bool {
    start.starts_with(&UNSIGNED_BYTES)
}

/// The labels file beside an images file. Either may be the gzipped one.
pub(super) fn labels_beside(images: &Path) -> Option<PathBuf> {
    let name = images.file_name()?.to_str().filter(|name| name.contains("images"))?;
    let plain = name.trim_end_matches(".gz").replace("images", "labels").replace("idx3", "idx1");
    let candidates = [format!("{plain}.gz"), plain].map(|name| images.with_file_name(name));
    candidates.into_iter().find(|path| path.is_file())
}

fn read_labels(path: &Path) -> Result<Vec<u8>, DataFault> {
    let mut file = stream::open(path)?;
    let [count] = header(&mut file, "labels")?;
    let mut labels = vec![0; count];
    fill(&mut file, &mut labels)?;
    Ok(labels)
}

/// Reads the dimensions, the first of which counts the samples.
fn header<const RANK: usize>(
    file: &mut impl Read,
    contents: &'static str,
) -> Result<[usize; RANK], DataFault> {
    let start @ [.., rank] = word(file)?;
    if !is_idx(&start) || usize::from(rank) != RANK {
        return Err(DataFault::IdxKind(contents));
    }
    let mut dimensions = [0; RANK];
    for (axis, dimension) in dimensions.iter_mut().enumerate() {
        *dimension = u32::from_be_bytes(word(file)?) as usize;
        let most = if axis == 0 { MAX_SAMPLES } else { MAX_SIDE };
        if !(1..=most).contains(dimension) {
            return Err(DataFault::IdxSize);
        }
    }
    Ok(dimensions)
}

fn word(file: &mut impl Read) -> Result<[u8; 4], DataFault> {
    let mut bytes = [0; 4];
    fill(file, &mut bytes)?;
    Ok(bytes)
}

fn fill(file: &mut impl Read, bytes: &mut [u8]) -> Result<(), DataFault> {
    file.read_exact(bytes).map_err(|error| match error.kind() {
        ErrorKind::UnexpectedEof => DataFault::Truncated,
        _ => error.into(),
    })
}
