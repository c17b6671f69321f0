//! What a prover hands over and a verifier reads: proofs, links, openings and keys.
//!
//! Nothing here is verified. Only [`crate::verifier`] says whether a statement is true.

mod chunk;
mod cost;
mod job;
mod key;
pub mod link;
mod opening;
mod statement;

use crate::format::{FileKind, FormatError};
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
}

impl From<Chunk> for Proof {
    fn from(chunk: Chunk) -> Self {
        Self { chunks: vec![chunk] }
    }
}

impl Proof {
    /// `None` if there is no chunk.
    pub fn from_chunks(chunks: Vec<Chunk>) -> Option<Self> {
        (!chunks.is_empty()).then_some(Self { chunks })
    }

    /// Reads a proof file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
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
        Ok(Self { chunks })
    }

    /// The proof's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.chunks.iter().flat_map(Chunk::to_bytes).collect()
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
