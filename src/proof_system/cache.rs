//! Keeps the parameters that are too large to ship in the user's cache folder.
//!
//! Deriving them takes from seconds to minutes, and is done once. Whoever could choose them could
//! forge proofs, so a file is used only if it has the digest of the ones that halo2 derives.

use super::derivation;
use crate::format::Digest;
use etcetera::BaseStrategy;
use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::OnceLock,
};

/// For 2^k rows, the digest of what halo2's `Params::new(k)` writes.
pub(super) const PINNED: [(u32, &str); 4] = [
    (15, "1eef393892a47e431d6385d684efe3fc0011382011ca878b596da2ad3b89e400"),
    (16, "96148e6086e2a9d113583a62a6bbc1e1faae9f9ab5c3fa6ec545601ea5fcd802"),
    (17, "375331e30b21a0188a9dcc63a67a11979ac7df716c93148a09bff27cd6c743c7"),
    (18, "663977f311205eb942bd53700d0cad4e19bd17cfa20b375933d66d8e658f8598"),
];

/// How the derivation of some parameters is going.
#[derive(Debug)]
#[non_exhaustive]
pub enum Deriving<'a> {
    /// It has begun.
    Started {
        /// The rows of the circuits that they serve.
        rows: usize,
        /// How often [`Deriving::Advanced`] will follow.
        steps: usize,
    },
    /// One more step is done.
    Advanced,
    /// It is over, and they are kept in this file.
    Saved(&'a Path),
    /// It is over, but they cannot be kept, so the next run will derive them again.
    NotSaved(&'a io::Error),
}

type Listener = Box<dyn Fn(Deriving<'_>) + Send + Sync>;

static LISTENER: OnceLock<Listener> = OnceLock::new();

/// Has `listener` told whenever a circuit of more than 2¹⁴ rows makes this process derive
/// parameters, which takes long. Only the first listener counts.
pub fn on_deriving(listener: impl Fn(Deriving<'_>) + Send + Sync + 'static) {
    _ = LISTENER.set(Box::new(listener));
}

/// The encoded parameters for 2^k rows, if that size is one to be cached.
pub(super) fn get(k: u32) -> Option<&'static [u8]> {
    static LOADED: [OnceLock<Vec<u8>>; PINNED.len()] = [const { OnceLock::new() }; PINNED.len()];
    let index = PINNED.iter().position(|(size, _)| *size == k)?;
    // Not `get_or_init`: a thread that waits in rayon runs other work, which could come back here.
    Some(LOADED[index].get().unwrap_or_else(|| {
        let bytes = load(k, PINNED[index].1);
        LOADED[index].get_or_init(|| bytes)
    }))
}

fn load(k: u32, pinned: &str) -> Vec<u8> {
    let is_pinned = |bytes: &[u8]| Digest::of(bytes).to_string() == pinned;
    if let Some(bytes) = read(k).ok().filter(|bytes| is_pinned(bytes)) {
        return bytes;
    }
    tell(Deriving::Started { rows: 1 << k, steps: derivation::steps(k) });
    let bytes = derivation::derive(k, || tell(Deriving::Advanced));
    assert!(is_pinned(&bytes), "the parameters that were derived are not halo2's");
    match save(k, &bytes) {
        Ok(path) => tell(Deriving::Saved(&path)),
        Err(error) => tell(Deriving::NotSaved(&error)),
    }
    bytes
}

fn read(k: u32) -> io::Result<Vec<u8>> {
    let more_than_enough = 128 << k;
    let mut bytes = Vec::new();
    File::open(folder()?.join(name(k)))?.take(more_than_enough).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn save(k: u32, bytes: &[u8]) -> io::Result<PathBuf> {
    let folder = folder()?;
    let path = folder.join(name(k));
    let write = || {
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(bytes)?;
        file.persist(&path).map_err(io::Error::from)
    };
    match write() {
        Ok(_) => Ok(path),
        Err(error) => Err(io::Error::new(error.kind(), format!("{}: {error}", path.display()))),
    }
}

fn folder() -> io::Result<PathBuf> {
    let folders = etcetera::choose_base_strategy().map_err(io::Error::other)?;
    Ok(folders.cache_dir().join("zkwnn"))
}

fn name(k: u32) -> String {
    format!("parameters-{k}.bin")
}

fn tell(event: Deriving<'_>) {
    if let Some(listener) = LISTENER.get() {
        listener(event);
    }
}
