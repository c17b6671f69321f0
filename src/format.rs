//! What all of zkwnn's files share: four bytes that name the kind, a version byte, and then a
//! value in postcard's encoding. docs/formats.md lists the values.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::fmt;

const VERSION: u8 = 1;

/// The kinds of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A trained model.
    Model,
    /// A proof, or an aggregate of many.
    Proof,
    /// The secret behind a proof's seal.
    Opening,
    /// What it takes to verify one model's proofs.
    Key,
    /// A classifier made by `zkwnn evolve`.
    Evolved,
}

/// Why some bytes are not a file of the wanted kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    /// There are no bytes.
    #[error("this is empty, so it is not {0}")]
    Empty(FileKind),
    /// The bytes are not one of zkwnn's files.
    #[error("this is not {0}")]
    Foreign(FileKind),
    /// The bytes are another of zkwnn's files.
    #[error("this is {found}, not {wanted}")]
    WrongKind {
        /// What was asked for.
        wanted: FileKind,
        /// What it is.
        found: FileKind,
    },
    /// A later version wrote the file.
    #[error("this is {0} in format version {1}, which needs a newer zkwnn")]
    Newer(FileKind, u8),
    /// Some text holds links to different proofs.
    #[error("this holds several proof links; check one at a time")]
    SeveralLinks,
    /// The end is missing.
    #[error("this is {0} that has been cut short")]
    Truncated(FileKind),
    /// The bytes have been changed.
    #[error("this is {0} that has been damaged or altered")]
    Damaged(FileKind),
}

impl FileKind {
    /// The kind of file that starts with these bytes.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let all = [Self::Model, Self::Proof, Self::Opening, Self::Key, Self::Evolved];
        all.into_iter().find(|kind| bytes.starts_with(kind.magic()))
    }

    fn magic(self) -> &'static [u8; 4] {
        match self {
            Self::Model => b"ZKWM",
            Self::Proof => b"ZKWP",
            Self::Opening => b"ZKWO",
            Self::Key => b"ZKWK",
            Self::Evolved => b"ZKWE",
        }
    }

    pub(crate) fn encode(self, value: &impl Serialize) -> Vec<u8> {
        let header = [self.magic().as_slice(), &[VERSION]].concat();
        postcard::to_extend(value, header).expect("a vector has room for anything")
    }

    pub(crate) fn decode<T: Serialize + DeserializeOwned>(
        self,
        bytes: &[u8],
    ) -> Result<T, FormatError> {
        match self.decode_first(bytes)? {
            (value, []) => Ok(value),
            _ => Err(FormatError::Damaged(self)),
        }
    }

    /// Also gives the bytes that follow. Only the one encoding that we would write is accepted.
    pub(crate) fn decode_first<T: Serialize + DeserializeOwned>(
        self,
        bytes: &[u8],
    ) -> Result<(T, &[u8]), FormatError> {
        let body = match (bytes.strip_prefix(self.magic()), Self::of(bytes)) {
            (Some([VERSION, body @ ..]), _) => body,
            (Some([0, ..]), _) => return Err(FormatError::Damaged(self)),
            (Some([version, ..]), _) => return Err(FormatError::Newer(self, *version)),
            _ if bytes.is_empty() => return Err(FormatError::Empty(self)),
            _ if self.magic().starts_with(bytes) => return Err(FormatError::Truncated(self)),
            (_, Some(found)) => return Err(FormatError::WrongKind { wanted: self, found }),
            (_, None) => return Err(FormatError::Foreign(self)),
        };
        match postcard::take_from_bytes(body) {
            Ok((value, rest)) if self.encode(&value) == bytes[..bytes.len() - rest.len()] => {
                Ok((value, rest))
            }
            Err(postcard::Error::DeserializeUnexpectedEnd) => Err(FormatError::Truncated(self)),
            _ => Err(FormatError::Damaged(self)),
        }
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Model => "a zkwnn model",
            Self::Proof => "a zkwnn proof",
            Self::Opening => "a zkwnn opening",
            Self::Key => "a zkwnn key",
            Self::Evolved => "an evolved classifier",
        })
    }
}

/// A BLAKE2b-256 hash of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        let hash = blake2b_simd::Params::new().hash_length(32).hash(bytes);
        Self(hash.as_bytes().try_into().expect("32 bytes were asked for"))
    }
}

impl fmt::Display for Digest {
    /// Hexadecimal. A precision, as in `{:.16}`, shortens it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.map(|byte| format!("{byte:02x}")).concat())
    }
}
