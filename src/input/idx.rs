//! MNIST's IDX files: a type, big-endian dimensions, then bytes.

use super::source::{Fault, Split};
use std::{
    io::Read,
    path::{Path, PathBuf},
};

const UNSIGNED_BYTES: [u8; 3] = [0, 0, 8];
const MAX_SAMPLES: usize = 10_000_000;
const MAX_SIDE: usize = 4096;

pub(super) fn is_idx(start: &[u8]) -> bool {
    start.starts_with(&UNSIGNED_BYTES)
}

/// Reads the dimensions, the first of which counts the samples.
pub(super) fn header<const RANK: usize>(file: &mut impl Read) -> Result<[usize; RANK], Fault> {
    let mut word = || {
        let mut bytes = [0; 4];
        read(file, &mut bytes).map(|()| bytes)
    };
    let start @ [.., rank] = word()?;
    if !is_idx(&start) || usize::from(rank) != RANK {
        return Err(Fault::IdxKind(if RANK == 1 { "labels" } else { "images" }));
    }
    let mut dimensions = [0; RANK];
    for (axis, dimension) in dimensions.iter_mut().enumerate() {
        *dimension = u32::from_be_bytes(word()?) as usize;
        if !(1..=if axis == 0 { MAX_SAMPLES } else { MAX_SIDE }).contains(dimension) {
            return Err(Fault::IdxSize);
        }
    }
    Ok(dimensions)
}

pub(super) fn read(file: &mut impl Read, bytes: &mut [u8]) -> Result<(), Fault> {
    file.read_exact(bytes).map_err(|error| match error.kind() {
        std::io::ErrorKind::UnexpectedEof => Fault::Truncated,
        _ => error.into(),
    })
}

/// The labels file beside an images file. Either may be the gzipped one.
pub(super) fn labels_beside(images: &Path) -> Option<PathBuf> {
    let name = images.file_name()?.to_str().filter(|name| name.contains("images"))?;
    let plain = name.trim_end_matches(".gz").replace("images", "labels").replace("idx3", "idx1");
    let candidates = [format!("{plain}.gz"), plain].map(|name| images.with_file_name(name));
    candidates.into_iter().find(|path| path.is_file())
}

/// The images file of one half of a set, among a folder's entries.
pub(super) fn images_among(entries: &[PathBuf], split: Split) -> Option<&PathBuf> {
    let halves: &[&str] = match split {
        Split::Train => &["train-images"],
        Split::Test => &["t10k-images", "test-images"],
    };
    entries.iter().find(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        path.is_file()
            && (name.contains("idx") || name.contains("ubyte"))
            && halves.iter().any(|half| name.contains(half))
    })
}
