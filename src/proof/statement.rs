//! What a proof claims, all of which is public.

use crate::{
    circuit::{self, Lookup, Variant},
    field::Fp,
    format::{Digest, Stored, v1},
};
use ff::FromUniformBytes;
use serde::Serialize;

/// The longest message, in bytes.
pub const MAX_MESSAGE_BYTES: usize = 1024;
/// The most inputs in one chunk of an aggregate.
pub const MAX_CHUNK_CLAIMS: usize = 256;

/// "I know inputs, sealed in this proof, that this model classifies as claimed."
#[derive(Clone, Debug, PartialEq, Eq)]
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Claim {
    /// The winning class.
    pub class: u8,
    /// Every class's score, if the prover chose to reveal them.
    pub scores: Option<Vec<u32>>,
}

/// A chunk's place in an aggregate, so that none can be dropped, moved or brought in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The [`super::Job::id`], which is the same in all chunks.
    pub job: [u8; 32],
    /// Counts from 0.
    pub index: u32,
    /// The number of chunks.
    pub count: u32,
}

impl Statement {
    /// The circuit that this statement needs.
    pub fn variant(&self) -> Variant {
        Variant { sealed: self.sealed, lookup: self.lookup, aggregate: self.place.is_some() }
    }

    /// Each claim's instance column, which holds a hash of this whole statement as it is stored.
    pub(crate) fn instances(&self, classes: usize) -> Vec<Vec<Fp>> {
        let stored = v1::Statement::from(self).encode();
        let hash = blake2b_simd::Params::new().personal(b"zkwnn statement").hash(&stored);
        let header = Fp::from_uniform_bytes(hash.as_array());
        let column = |claim: &Claim| {
            circuit::instance(header, classes, claim.class.into(), claim.scores.as_deref())
        };
        self.claims.iter().map(column).collect()
    }
}

impl From<&Statement> for v1::Statement {
    fn from(statement: &Statement) -> Self {
        // Every field is named, so that a new one cannot be left out of the hash.
        let Statement { model, sealed, lookup, message, place, claims } = statement.clone();
        let claims = claims.into_iter().map(|Claim { class, scores }| v1::Claim { class, scores });
        Self {
            model: model.0,
            sealed,
            lookup: lookup.into(),
            message,
            place: place.map(|Place { job, index, count }| v1::Place { job, index, count }),
            claims: claims.collect(),
        }
    }
}

impl From<v1::Statement> for Statement {
    fn from(stored: v1::Statement) -> Self {
        let v1::Statement { model, sealed, lookup, message, place, claims } = stored;
        let claims = claims.into_iter().map(|v1::Claim { class, scores }| Claim { class, scores });
        Self {
            model: Digest(model),
            sealed,
            lookup: lookup.into(),
            message,
            place: place.map(|v1::Place { job, index, count }| Place { job, index, count }),
            claims: claims.collect(),
        }
    }
}
