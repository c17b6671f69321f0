//! Decides whether an earlier run's work counts as done.
//!
//! It does if the proof is true, is this job's, and opens to the very sample that is there now.
//! Damage is a [`Flaw`], to be mended. A sound proof of other data is an error, since only the
//! user knows which data was meant.

use super::{error::BatchError, report::Flaw, samples::Sample, store::Store};
use crate::{
    model::Model,
    proof::{Chunk, Proof},
    prover::ProveError,
    verifier::{Count, Requirements, Verified, Verifier},
};
use rayon::prelude::*;

pub(super) struct Auditor<'a> {
    model: &'a Model,
    store: &'a Store,
    verifier: Verifier,
    required: Requirements,
}

impl<'a> Auditor<'a> {
    pub(super) fn new(model: &'a Model, store: &'a Store) -> Self {
        // `Terms::describes` is the stricter check, and comes first.
        let required = Requirements {
            count: Some(Count::Any),
            allow_unsealed: true,
            allow_residue: true,
            ..Requirements::default()
        };
        Self { model, store, verifier: Verifier::new(model), required }
    }

    /// What each proof proves, if it is there, is this job's and is true.
    pub(super) fn verify(&self, proofs: Vec<Option<Proof>>) -> Vec<Option<Verified>> {
        let is_ours = |proof: &Proof| proof.chunks().iter().all(|chunk| self.is_ours(chunk));
        let ours: Vec<_> = proofs.into_iter().map(|proof| proof.filter(is_ours)).collect();
        let mut verdicts =
            self.verifier.verify_batch(ours.iter().flatten(), &self.required).into_iter();
        let mut verified = Vec::new();
        for proof in &ours {
            verified.push(if proof.is_some() {
                verdicts.next().and_then(Result::ok)
            } else {
                None
            });
        }
        verified
    }

    pub(super) fn verify_chunk(&self, chunk: &Chunk) -> Option<Verified> {
        self.is_ours(chunk).then(|| self.verifier.verify_chunk(chunk, &self.required).ok())?
    }

    fn is_ours(&self, chunk: &Chunk) -> bool {
        self.store.terms.describes(&chunk.statement)
    }

    /// Compares samples with a true proof's claims, from number `first` on.
    pub(super) fn compare(
        &self,
        verified: &Verified,
        first: usize,
        samples: &[Sample],
    ) -> Result<Option<Flaw>, BatchError> {
        let numbered = samples.par_iter().enumerate();
        let flaws = numbered.map(|(at, sample)| self.compare_one(verified, first + at, sample));
        let flaws: Vec<_> = flaws.collect::<Result<_, _>>()?;
        Ok(flaws.into_iter().flatten().next())
    }

    fn compare_one(
        &self,
        verified: &Verified,
        number: usize,
        sample: &Sample,
    ) -> Result<Option<Flaw>, BatchError> {
        let changed = Err(BatchError::SampleChanged(sample.index));
        let Some(claim) = verified.claims().get(number) else { return Ok(Some(Flaw::Proof)) };
        if claim.seal.is_some() {
            let opening = self.store.opening(sample.index)?;
            return match opening.filter(|opening| verified.seal_of(opening) == claim.seal) {
                None => Ok(Some(Flaw::Opening)),
                Some(opening) if opening.input() == sample.input => Ok(None),
                Some(_) => changed,
            };
        }

        let prediction = self.model.predict(&sample.input).map_err(ProveError::from)?;
        let says_the_same = claim.class.is_none_or(|class| class == prediction.class)
            && claim.scores.as_ref().is_none_or(|scores| *scores == prediction.scores);
        match (self.store.has_changed(sample)?, says_the_same) {
            (Some(true), _) | (None, false) => changed,
            (Some(false), false) => Ok(Some(Flaw::Proof)),
            (_, true) => Ok(None),
        }
    }
}
