//! MNIST's IDX files: a type, big-endian dimensions, then bytes.

use super::dataset::{Fault, MAX_BYTES, Split, open};
use std::{
    io::Read,
    path::{Path, PathBuf},
};

const UNSIGNED_BYTES: [u8; 3] = [0, 0, 8];

/// The dimensions and contents of an IDX file of `RANK` dimensions.
pub(super) fn read<const RANK: usize>(path: &Path) -> Result<([usize; RANK], Vec<u8>), Fault> {
    let mut file = open(path)?;
    let mut word = || {
        let mut bytes = [0; 4];
        file.read_exact(&mut bytes).map(|()| bytes).map_err(|_| Fault::NotData)
    };
    let [kind @ .., rank] = word()?;
    if kind != UNSIGNED_BYTES {
        return Err(Fault::NotData);
    }
    if usize::from(rank) != RANK {
        return Err(Fault::IdxRank { expected: RANK, found: rank });
    }
    let mut dimensions = [0; RANK];
    for dimension in &mut dimensions {
        *dimension = u32::from_be_bytes(word()?) as usize;
    }
    let expected = dimensions.into_iter().fold(1, usize::saturating_mul);
    if expected > MAX_BYTES {
        return Err(Fault::TooLarge);
    }
    let mut contents = Vec::new();
    file.take(expected as u64 + 1).read_to_end(&mut contents)?;
    if contents.len() != expected {
        return Err(Fault::IdxLength { expected });
    }
    Ok((dimensions, contents))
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
        path.is_file() && halves.iter().any(|half| name.contains(half))
    })
}
