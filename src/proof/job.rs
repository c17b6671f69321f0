//! What ties an aggregate's chunks to each other.
//!
//! Anyone can prove a chunk of their own under another's job id. So the id is an Ed25519 public
//! key, made for one job, that signs each chunk. It says nothing about who the prover is.

use super::{chunk::Chunk, statement::Place};
use crate::format::Digest;
use ed25519_compact::{KeyPair, PublicKey, Seed, Signature};

/// The secret that lets chunks be added to one aggregate. Forget it once that is finished.
pub struct Job(KeyPair);

impl Job {
    /// `secret` must be random, and used for one aggregate only.
    pub fn new(secret: [u8; 32]) -> Self {
        // Hashing keeps clear of the all-zero seed, which the library refuses.
        Self(KeyPair::from_seed(Seed::new(Digest::of(&secret).0)))
    }

    /// The public, random id.
    pub fn id(&self) -> [u8; 32] {
        *self.0.pk
    }

    /// The place of chunk `index` out of `count`.
    pub fn place(&self, index: u32, count: u32) -> Place {
        Place { job: self.id(), index, count, is_folded: true }
    }

    /// Marks a chunk as this job's.
    pub fn sign(&self, chunk: &mut Chunk) {
        chunk.signature = Some(*self.0.sk.sign(chunk.signed_part(), None));
    }
}

impl Chunk {
    /// Whether the job that this chunk names made it. A single proof has no signature.
    pub(crate) fn is_of_its_job(&self) -> bool {
        match (self.statement.place, self.signature) {
            (None, None) => true,
            (Some(place), Some(signature)) => {
                let job = PublicKey::new(place.job);
                job.verify(self.signed_part(), &Signature::new(signature)).is_ok()
            }
            _ => false,
        }
    }
}
