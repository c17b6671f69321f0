//! What a prover hands over and a verifier reads: proofs, links, openings and keys.
//!
//! Nothing here is verified. Only [`crate::verifier`] says whether a statement is true.

mod attestation;
mod chunk;
mod cost;
mod job;
mod key;
pub mod link;
mod opening;
mod statement;

use crate::format::{FileKind, FormatError};
pub(crate) use attestation::Scope;
pub use attestation::{Attestation, Date, IssuerKey, MAX_SUBJECT_BYTES, NotADate, Terms, Tie};
pub use chunk::{Chunk, Signature};
pub use cost::Cost;
pub use job::Job;
pub use key::Key;
pub use opening::{Opening, Seal};
pub use statement::{Claim, MAX_CHUNK_CLAIMS, MAX_MESSAGE_BYTES, Place, Statement};

/// A proof file: one chunk about one input, or the chunks of an aggregate end to end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// Never empty.
    chunks: Vec<Chunk>,
    /// If so, there is one chunk, of no aggregate, and its transcript is in the short form.
    is_short: bool,
}

impl From<Chunk> for Proof {
    fn from(chunk: Chunk) -> Self {
        Self { chunks: vec![chunk], is_short: false }
    }
}

impl Proof {
    /// `None` if there is no chunk.
    pub fn from_chunks(chunks: Vec<Chunk>) -> Option<Self> {
        (!chunks.is_empty()).then_some(Self { chunks, is_short: false })
    }

    /// Reads a proof file, in either form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        match Chunk::read_short(bytes)? {
            Some((chunk, [])) => return Ok(Self { chunks: vec![chunk], is_short: true }),
            Some(_) => return Err(FormatError::Damaged(FileKind::Proof)),
            None => {}
        }
        let (first, mut rest) = Chunk::read_first(bytes)?;
        let mut chunks = vec![first];
        while !rest.is_empty() {
            let (chunk, after) = Chunk::read_first(rest).map_err(|error| match error {
                FormatError::Truncated(_) => error,
                _ => FormatError::Damaged(FileKind::Proof),
            })?;
            chunks.push(chunk);
            rest = after;
        }
        Ok(Self { chunks, is_short: false })
    }

    /// The proof's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.file_parts().flatten().collect()
    }

    /// The proof's file, a chunk at a time.
    pub fn file_parts(&self) -> impl Iterator<Item = Vec<u8>> {
        self.chunks.iter().map(if self.is_short { Chunk::to_short_bytes } else { Chunk::to_bytes })
    }

    /// Whether it leaves out what its model gives. [`crate::Verifier::restore`] puts that back.
    pub fn is_short(&self) -> bool {
        self.is_short
    }

    /// The short form, which links carry, if this is a single proof about the built-in model.
    ///
    /// Every verifier has that model. Another model's proofs stay whole, so that a key file alone
    /// verifies them.
    pub fn shortened(&self) -> Option<Self> {
        if self.is_short {
            return Some(self.clone());
        }
        let [whole @ Chunk { statement, transcript, .. }] = self.chunks.as_slice() else {
            return None;
        };
        if statement.model != Key::DIGITS_MODEL || !whole.may_be_short() {
            return None;
        }
        let transcript = Key::digits_layout(statement.variant())?.shorten(transcript)?;
        let chunk = Chunk { transcript, ..whole.clone() };
        Some(Self { chunks: vec![chunk], is_short: true })
    }

    /// The length of the proof that `bytes` start with. A chunk says how many follow it.
    fn length_at_start(bytes: &[u8]) -> Result<usize, FormatError> {
        if let Some((_, rest)) = Chunk::read_short(bytes)? {
            return Ok(bytes.len() - rest.len());
        }
        let (first, mut rest) = Chunk::read_first(bytes)?;
        for _ in 1..first.statement.place.map_or(1, |place| place.count) {
            if rest.is_empty() {
                return Err(FormatError::Truncated(FileKind::Proof));
            }
            rest = Chunk::read_first(rest)?.1;
        }
        Ok(bytes.len() - rest.len())
    }

    /// The chunks, in order. There is at least one.
    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    #[cfg(all(test, feature = "prover"))]
    pub(crate) fn chunks_mut(&mut self) -> &mut Vec<Chunk> {
        &mut self.chunks
    }

    /// The first chunk's statement. In a true proof, all have its model, options and message.
    pub fn statement(&self) -> &Statement {
        &self.chunks[0].statement
    }

    /// The seal that the first claim says it has, which is the start of its transcript.
    pub fn first_seal(&self) -> Option<Seal> {
        let start = self.chunks[0].transcript.first_chunk()?;
        self.statement().sealed.then_some(Seal(*start))
    }

    /// The claims of all chunks.
    pub fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.chunks.iter().flat_map(|chunk| &chunk.statement.claims)
    }
}
