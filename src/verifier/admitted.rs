//! The checks that halo2 leaves to its caller, and then halo2's own.

use super::{
    fold::{self, Finish},
    rejection::Rejection,
};
use crate::{
    circuit::Layout,
    field::Fp,
    model::Readout,
    proof::{Chunk, MAX_CHUNK_CLAIMS, MAX_MESSAGE_BYTES, Place, Proof, Scope, Statement},
    proof_system::{params, transcript_hash},
};
use halo2_proofs::{
    pasta::EqAffine,
    plonk::{SingleVerifier, VerifyingKey, verify_proof},
    transcript::Blake2bRead,
};
use rayon::prelude::*;
use std::{borrow::Cow, sync::Arc};

/// Chunks, at least one, that have passed every check but [`Admitted::check`].
pub(super) struct Admitted<'a> {
    pub(super) chunks: Cow<'a, [Chunk]>,
    pub(super) layout: Layout,
    /// The finishing circuit's, if the chunks are folded.
    pub(super) key: Arc<VerifyingKey<EqAffine>>,
    pub(super) readout: Arc<Readout>,
    /// The verifier's own, if the proof is attested.
    pub(super) scope: Option<Scope>,
}

impl Admitted<'_> {
    /// Stops at the first bad chunk, so that a long file of junk costs no more than a short one.
    pub(super) fn check(&self) -> Result<(), Rejection> {
        self.chunks.par_iter().try_for_each(|chunk| {
            if !chunk.is_of_its_job() {
                return Err(Rejection::Rearranged);
            }
            let (is_true, attested) =
                rayon::join(|| self.is_true(chunk), || self.check_attestation(chunk));
            // A proof that has been altered breaks its tie too, which would be a misleading reason.
            match attested {
                Ok(()) | Err(Rejection::Untied) if !is_true => Err(Rejection::False),
                attested => attested,
            }
        })
    }

    /// Whether halo2's word is all that a single proof lacks.
    #[cfg(feature = "batch")]
    pub(super) fn awaits_halo2(&self) -> bool {
        let [chunk] = &*self.chunks else { return false };
        !self.layout.variant.aggregate
            && chunk.is_of_its_job()
            && self.check_attestation(chunk).is_ok()
    }

    fn check_attestation(&self, chunk: &Chunk) -> Result<(), Rejection> {
        let Some(attestation) = &chunk.statement.attestation else { return Ok(()) };
        if !self.scope.is_some_and(|scope| attestation.is_signed_for(scope)) {
            return Err(Rejection::FalseSignature);
        }
        match &chunk.tie {
            Some(tie) if tie.holds(chunk, self.layout, &attestation.commitment) => Ok(()),
            _ => Err(Rejection::Untied),
        }
    }

    fn is_true(&self, chunk: &Chunk) -> bool {
        let instances = chunk.statement.instances(&self.readout);
        if chunk.statement.is_folded() {
            self.is_true_fold(&instances, &chunk.transcript)
        } else {
            self.halo2_accepts(&instances, &chunk.transcript)
        }
    }

    pub(super) fn is_true_fold(&self, instances: &[Vec<Fp>], transcript: &[u8]) -> bool {
        fold::finish(self.layout, transcript_hash(&self.key), instances, transcript)
            .is_some_and(|Finish { instance, proof }| self.halo2_accepts(&[instance], &proof))
    }

    fn halo2_accepts(&self, instances: &[Vec<Fp>], proof: &[u8]) -> bool {
        let instance_rows = instances.iter().map(Vec::len).fold(0, usize::max);
        let params = params::for_verifying(self.layout.k, instance_rows);
        let columns: Vec<_> = instances.iter().map(|column| [column.as_slice()]).collect();
        let instances: Vec<_> = columns.iter().map(|columns| columns.as_slice()).collect();
        let mut transcript = Blake2bRead::init(proof);
        let strategy = SingleVerifier::new(params);
        verify_proof(params, &self.key, strategy, &instances, &mut transcript).is_ok()
    }
}

/// A proof is one single chunk, or all of one aggregate's in their order.
pub(super) fn check_order(proof: &Proof) -> Result<(), Rejection> {
    let first = proof.statement();
    let count = proof.chunks().len() as u32;
    if first.place.is_none() && count > 1 {
        return Err(Rejection::Rearranged);
    }
    for (index, Chunk { statement, .. }) in (0..).zip(proof.chunks()) {
        let place = first.place.map(|first| Place { index, count, ..first });
        let belongs = statement.place == place
            && statement.model == first.model
            && statement.variant() == first.variant()
            && statement.message == first.message
            && statement.bound == first.bound;
        if !belongs {
            return Err(Rejection::Rearranged);
        }
    }
    Ok(())
}

/// halo2 would accept a proof of no inputs.
pub(super) fn check_shape(statement: &Statement, readout: &Readout) -> Result<(), Rejection> {
    let most_claims = if statement.place.is_some() { MAX_CHUNK_CLAIMS } else { 1 };
    // Only then does a transcript start with the commitment to a column of one input.
    let may_be_attested = statement.sealed && statement.place.is_none();
    let is_sound = (1..=most_claims).contains(&statement.claims.len())
        && statement.suits(readout)
        && (may_be_attested || statement.attestation.is_none())
        && statement.message.len() <= MAX_MESSAGE_BYTES;
    if is_sound { Ok(()) } else { Err(Rejection::Malformed) }
}

/// halo2 would ignore bytes after the end.
pub(super) fn check_lengths(
    chunks: &[Chunk],
    is_short: bool,
    layout: Layout,
) -> Result<(), Rejection> {
    let fits = |chunk: &Chunk| {
        let claims = chunk.statement.claims.len();
        let bytes = if is_short {
            layout.short_transcript_bytes()
        } else if chunk.statement.is_folded() {
            layout.folded_bytes(claims)
        } else {
            layout.transcript_bytes(claims)
        };
        chunk.transcript.len() == bytes
    };
    if chunks.iter().all(fits) { Ok(()) } else { Err(Rejection::Malformed) }
}
