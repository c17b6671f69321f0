//! Reads a file, or tells whether it holds a proof or a secret.

use super::error::{At, DiskError, DiskFault};
use crate::{format::FileKind, proof::link};
use std::{fs::File, io::Read, path::Path};

/// The most that is read of a model, proof, key, opening or single input.
const MAX_BYTES: u64 = 256 << 20;

/// The endings by which a damaged secret is still known.
pub(crate) const SECRET_ENDINGS: [&str; 3] = ["opening", "credential", "secret"];

/// Reads a whole file of up to 256 MiB.
pub fn read(path: &Path) -> Result<Vec<u8>, DiskError> {
    let file = File::open(path).reading(path)?;
    let length = file.metadata().reading(path)?.len();
    if length > MAX_BYTES {
        return Err(DiskFault::TooLarge.at(path));
    }
    fill(Vec::with_capacity(length as usize), file, path)
}

/// As [`read`], for a path that the user did not name. Opening a pipe could wait for ever.
pub(crate) fn read_ordinary(path: &Path) -> Result<Vec<u8>, DiskError> {
    if path.metadata().reading(path)?.is_file() {
        read(path)
    } else {
        Err(DiskFault::Special.at(path))
    }
}

/// As [`read`], for a stream that errors call `name`.
pub fn read_from(stream: impl Read, name: &Path) -> Result<Vec<u8>, DiskError> {
    fill(Vec::new(), stream, name)
}

fn fill(mut bytes: Vec<u8>, stream: impl Read, name: &Path) -> Result<Vec<u8>, DiskError> {
    stream.take(MAX_BYTES + 1).read_to_end(&mut bytes).reading(name)?;
    if bytes.len() as u64 > MAX_BYTES { Err(DiskFault::TooLarge.at(name)) } else { Ok(bytes) }
}

/// What a file holds, whole or not, whatever it is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    Empty,
    /// A proof file, or text with a proof link.
    Proof,
    /// Text with a link that carries its opening.
    Reveal,
    Opening,
    /// A credential, or an issuer's secret.
    OtherSecret,
    Other,
}

impl Contents {
    /// Opening a pipe could wait for ever, so only an ordinary file is looked at.
    pub(crate) fn of(path: &Path) -> Result<Self, DiskError> {
        let metadata = path.metadata().reading(path)?;
        if !metadata.is_file() {
            return Err(DiskFault::Special.at(path));
        }
        let start = read_from(File::open(path).reading(path)?.take(4), path)?;
        Ok(match FileKind::of(&start) {
            _ if start.is_empty() => Self::Empty,
            Some(FileKind::Proof) => Self::Proof,
            Some(FileKind::Opening) => Self::Opening,
            Some(FileKind::Credential | FileKind::IssuerSecret) => Self::OtherSecret,
            None if metadata.len() <= link::MAX_TEXT_BYTES as u64 => Self::of_text(&read(path)?),
            _ => Self::Other,
        })
    }

    fn of_text(text: &[u8]) -> Self {
        if !link::is_link(text) {
            Self::Other
        } else if link::is_reveal(text) {
            Self::Reveal
        } else {
            Self::Proof
        }
    }

    pub(crate) fn is_secret(self) -> bool {
        matches!(self, Self::Reveal | Self::Opening | Self::OtherSecret)
    }
}
