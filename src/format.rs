//! What all of zkwnn's files share: four bytes that name the kind, a version byte, and then a
//! value in postcard's encoding.
//!
//! Each kind counts its own versions, and the values of each version are frozen in a module such
//! as `v1`. A live type may grow, but is always written in the oldest version that can hold it.
//! So a stored file keeps its bytes, and with them its digest, its hashes and its signatures.

/// Says which kind of file each type is, in one version.
macro_rules! stored_as {
    ($version:literal: $($type:ty => $kind:ident,)*) => {
        $(impl Stored for $type {
            const KIND: FileKind = FileKind::$kind;
            const VERSION: u8 = $version;
        })*
    };
}

pub(crate) mod attested;
pub(crate) mod folded;
mod limit;
pub(crate) mod v1;
pub(crate) mod v2;

use postcard::{DecodeError, DeserializerError, UnexpectedEnd};
use serde::{Deserialize, Serialize};
use std::fmt;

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
    /// An input that an issuer has signed, with its secrets.
    Credential,
    /// What an issuer signs with.
    IssuerSecret,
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
        use FileKind::*;
        let all = [Model, Proof, Opening, Key, Evolved, Credential, IssuerSecret];
        all.into_iter().find(|kind| bytes.starts_with(kind.magic()))
    }

    fn magic(self) -> &'static [u8; 4] {
        match self {
            Self::Model => b"ZKWM",
            Self::Proof => b"ZKWP",
            Self::Opening => b"ZKWO",
            Self::Key => b"ZKWK",
            Self::Evolved => b"ZKWE",
            Self::Credential => b"ZKWC",
            Self::IssuerSecret => b"ZKWS",
        }
    }

    /// The latest version of this kind of file. Every one from 1 up to it can be read.
    pub fn latest_version(self) -> u8 {
        match self {
            Self::Model => v2::Model::VERSION,
            Self::Proof => folded::Statement::VERSION,
            Self::Opening => v1::Opening::VERSION,
            Self::Key => v2::Key::VERSION,
            Self::Evolved => v2::Evolved::VERSION,
            Self::Credential => attested::Credential::VERSION,
            Self::IssuerSecret => attested::IssuerSecret::VERSION,
        }
    }

    /// Why `bytes` do not start as a file of this kind and the expected version does.
    fn fault_in_header(self, bytes: &[u8]) -> FormatError {
        match bytes.strip_prefix(self.magic()) {
            Some(&[version, ..]) if version > self.latest_version() => {
                FormatError::Newer(self, version)
            }
            Some([_, ..]) => FormatError::Damaged(self),
            _ if bytes.is_empty() => FormatError::Empty(self),
            _ if self.magic().starts_with(bytes) => FormatError::Truncated(self),
            _ => match Self::of(bytes) {
                Some(found) => FormatError::WrongKind { wanted: self, found },
                None => FormatError::Foreign(self),
            },
        }
    }
}

/// Refuses a file that is not what its contents would be written as, such as one in a later version
/// than they need. Each value then has one digest.
pub(crate) fn require_same(kind: FileKind, read: &[u8], written: &[u8]) -> Result<(), FormatError> {
    if read == written { Ok(()) } else { Err(FormatError::Damaged(kind)) }
}

/// Whether some bytes start as an ONNX file does, with the tag of its version field.
pub fn is_onnx(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x08])
}

/// A value as one version of one kind of file holds it.
pub(crate) trait Stored: Serialize + Sized {
    const KIND: FileKind;
    const VERSION: u8;

    fn header() -> [u8; 5] {
        let [a, b, c, d] = *Self::KIND.magic();
        [a, b, c, d, Self::VERSION]
    }

    /// Whether `bytes` start as this version of this kind does.
    fn is_in(bytes: &[u8]) -> bool {
        bytes.starts_with(&Self::header())
    }

    fn encode(&self) -> Vec<u8> {
        let mut bytes = Self::header().to_vec();
        postcard::to_extend(self, &mut bytes).expect("a vector has room for anything");
        bytes
    }

    fn decode<'a>(bytes: &'a [u8]) -> Result<Self, FormatError>
    where
        Self: Deserialize<'a>,
    {
        match Self::decode_first(bytes)? {
            (value, []) => Ok(value),
            _ => Err(FormatError::Damaged(Self::KIND)),
        }
    }

    /// Also gives the bytes that follow. Only the one encoding that we would write is accepted.
    fn decode_first<'a>(bytes: &'a [u8]) -> Result<(Self, &'a [u8]), FormatError>
    where
        Self: Deserialize<'a>,
    {
        let Some(body) = bytes.strip_prefix(&Self::header()) else {
            return Err(Self::KIND.fault_in_header(bytes));
        };
        let (value, rest) =
            postcard::take_from_bytes::<Self>(body).map_err(|error| match error {
                DeserializerError::Decode(DecodeError::Pop(UnexpectedEnd { .. })) => {
                    FormatError::Truncated(Self::KIND)
                }
                _ => FormatError::Damaged(Self::KIND),
            })?;
        let used = &bytes[..bytes.len() - rest.len()];
        if value.encode() != used {
            return Err(FormatError::Damaged(Self::KIND));
        }
        Ok((value, rest))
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
            Self::Credential => "a zkwnn credential",
            Self::IssuerSecret => "an issuer's secret",
        })
    }
}

/// A BLAKE2b-256 hash of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
