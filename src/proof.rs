//! What a prover hands over and a verifier reads: proofs, links, openings and keys.
//!
//! Nothing here is verified. Only [`crate::verifier`] says whether a statement is true.

mod job;
mod key;
pub mod link;
mod opening;

use crate::{
    circuit::{self, Lookup, Variant},
    field::Fp,
    format::{Digest, FileKind, FormatError},
};
use ff::FromUniformBytes;
pub use job::Job;
pub use key::Key;
pub use opening::{Opening, Seal};
use serde::{Deserialize, Serialize};

/// The longest message, in bytes.
pub const MAX_MESSAGE_BYTES: usize = 1024;
/// The most inputs in one chunk of an aggregate.
pub const MAX_CHUNK_CLAIMS: usize = 256;

/// "I know inputs, sealed in this proof, that this model classifies as claimed."
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statement {
    /// The model's digest.
    pub model: Digest,
    /// Whether the proof commits to its inputs.
    pub sealed: bool,
    /// How the circuit stores the tables.
    pub lookup: Lookup,
    /// What the proof was made for. May be empty.
    pub message: String,
    /// Where this statement stands in an aggregate. A single proof has none.
    pub place: Option<Place>,
    /// One for each input.
    pub claims: Vec<Claim>,
}

/// What the model says about one input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// The winning class.
    pub class: u8,
    /// Every class's score, if the prover chose to reveal them.
    pub scores: Option<Vec<u32>>,
}

/// A chunk's place in an aggregate, so that none can be dropped, moved or brought in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The [`Job::id`], which is the same in all chunks.
    pub job: [u8; 32],
    /// Counts from 0.
    pub index: u32,
    /// The number of chunks.
    pub count: u32,
}

/// A statement and halo2's proof of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chunk {
    /// What is claimed.
    pub statement: Statement,
    /// halo2's proof.
    pub transcript: Vec<u8>,
    /// In an aggregate, the [`Job`]'s signature of the rest of this chunk. Otherwise empty.
    pub signature: Vec<u8>,
}

/// A proof file: one chunk about one input, or the chunks of an aggregate end to end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// The chunks, in order.
    pub chunks: Vec<Chunk>,
}

impl Statement {
    /// The circuit that this statement needs.
    pub fn variant(&self) -> Variant {
        Variant { sealed: self.sealed, lookup: self.lookup, aggregate: self.place.is_some() }
    }

    /// Each claim's instance column, which holds a hash of this whole statement.
    pub(crate) fn instances(&self, classes: usize) -> Vec<Vec<Fp>> {
        let mut hasher = blake2b_simd::Params::new();
        let hash = hasher.personal(b"zkwnn statement").hash(&FileKind::Proof.encode(self));
        let header = Fp::from_uniform_bytes(hash.as_array());
        let column = |claim: &Claim| {
            circuit::instance(header, classes, claim.class.into(), claim.scores.as_deref())
        };
        self.claims.iter().map(column).collect()
    }
}

impl Chunk {
    /// This chunk's part of a proof file.
    pub fn to_bytes(&self) -> Vec<u8> {
        FileKind::Proof.encode(self)
    }
}

impl From<Chunk> for Proof {
    fn from(chunk: Chunk) -> Self {
        Self { chunks: vec![chunk] }
    }
}

impl Proof {
    /// Reads a proof file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let (first, mut rest) = FileKind::Proof.decode_first(bytes)?;
        let mut chunks = vec![first];
        while !rest.is_empty() {
            let (chunk, after) =
                FileKind::Proof.decode_first(rest).map_err(|error| match error {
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

    /// The seal that the first claim says it has, which is the start of its transcript.
    pub fn first_seal(&self) -> Option<Seal> {
        let chunk = self.chunks.first().filter(|chunk| chunk.statement.sealed)?;
        chunk.transcript.first_chunk().copied().map(Seal)
    }

    /// The claims of all chunks.
    pub fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.chunks.iter().flat_map(|chunk| &chunk.statement.claims)
    }
}
