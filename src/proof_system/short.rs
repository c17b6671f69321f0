//! The short form of a single proof's transcript.
//!
//! Two fifths of a transcript are the values of public columns at the challenge x. Whoever has the
//! model can compute them, so they need not travel. Nothing rests on doing that rightly: what is
//! put together here is only a transcript, which halo2 then checks like any other.

use super::params;
use crate::{
    circuit::{Layout, Structure},
    field::Fp,
};
use ff::{Field, PrimeField};
use group::Curve;
use halo2_proofs::{
    pasta::EqAffine,
    plonk::VerifyingKey,
    poly::commitment::Blind,
    transcript::{Blake2bRead, Challenge255, Transcript, TranscriptRead},
};
use rayon::prelude::*;
use std::io;

impl Layout {
    /// The exact length of a single proof's transcript in its short form.
    pub(crate) fn short_transcript_bytes(self) -> usize {
        let left_out: usize = self.public_evaluations().iter().map(|range| range.len()).sum();
        self.transcript_bytes(1) - left_out
    }

    /// `None` unless `whole` is as long as a single proof's transcript.
    pub(crate) fn shorten(self, whole: &[u8]) -> Option<Vec<u8>> {
        if whole.len() != self.transcript_bytes(1) {
            return None;
        }
        let mut short = whole.to_vec();
        for range in self.public_evaluations().into_iter().rev() {
            short.drain(range);
        }
        Some(short)
    }
}

/// What it takes to put a circuit's short transcripts together again.
pub(crate) struct PublicColumns {
    layout: Layout,
    fixed: Vec<Vec<Fp>>,
    permutation: Vec<Vec<Fp>>,
}

impl PublicColumns {
    pub(crate) fn new(structure: Structure) -> Self {
        let permutation = structure.permutation();
        Self { layout: structure.layout, fixed: structure.fixed, permutation }
    }

    /// `None` if `short` cannot be a transcript of this circuit.
    pub(crate) fn restore(
        &self,
        key: &VerifyingKey<EqAffine>,
        instance: &[Fp],
        short: &[u8],
    ) -> Option<Vec<u8>> {
        if short.len() != self.layout.short_transcript_bytes() {
            return None;
        }
        let x = self.challenge_x(key, instance, short).ok()?;
        let rows = self.layout.rows();
        // A column's value at x is its rows' sum, weighted by the Lagrange polynomials there.
        let weights = key.get_domain().l_i_range(x, x.pow_vartime([rows as u64]), 0..rows as i32);
        let at_x = |column: &Vec<Fp>| {
            let terms = column.iter().zip(&weights).filter(|(value, _)| !value.is_zero_vartime());
            terms.map(|(value, weight)| value * weight).sum::<Fp>().to_repr()
        };

        let mut whole = short.to_vec();
        let instance = [instance.to_vec()];
        let groups = [instance.as_slice(), &self.fixed, &self.permutation];
        for (range, columns) in self.layout.public_evaluations().into_iter().zip(groups) {
            let values: Vec<_> = columns.par_iter().map(at_x).collect();
            whole.splice(range.start..range.start, values.into_iter().flatten());
        }
        Some(whole)
    }

    /// Replays the transcript as halo2's verifier will, up to the first evaluation.
    fn challenge_x(
        &self,
        key: &VerifyingKey<EqAffine>,
        instance: &[Fp],
        short: &[u8],
    ) -> io::Result<Fp> {
        let mut transcript = Blake2bRead::<_, EqAffine, Challenge255<_>>::init(short);
        key.hash_into(&mut transcript)?;
        transcript.common_point(self.commit(key, instance))?;
        let mut challenge = Fp::ZERO;
        for commitments in self.layout.commitments_before_challenges() {
            for _ in 0..commitments {
                transcript.read_point()?;
            }
            challenge = *transcript.squeeze_challenge_scalar::<()>();
        }
        Ok(challenge)
    }

    fn commit(&self, key: &VerifyingKey<EqAffine>, instance: &[Fp]) -> EqAffine {
        let mut column = key.get_domain().empty_lagrange();
        for (cell, value) in column.iter_mut().zip(instance) {
            *cell = *value;
        }
        let params = params::for_verifying(self.layout.k, instance.len());
        params.commit_lagrange(&column, Blind::default()).to_affine()
    }
}
