//! What an issuer hands to an input's holder.

use super::{attester::commit, error::AttestError, trust::Signed};
use crate::{
    circuit::{Circuit, Variant},
    field::Fp,
    format::{Digest, FileKind, FormatError, Stored, attested},
    model::Model,
    proof::{Attestation, Date, Scope, Signature, Terms},
    proof_system::params,
};
use ff::PrimeField;
use std::fmt;

/// An input, with all that it takes to prove that an issuer signed it. Whoever has this has the
/// input, and can prove as its holder.
#[derive(Clone, PartialEq, Eq)]
pub struct Credential {
    pub(super) model: Digest,
    pub(super) input: Vec<u8>,
    pub(super) terms: Terms,
    /// A commitment is on the bases of one size of circuit, and options can change the size.
    pub(super) commitments: Vec<SignedCommitment>,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct SignedCommitment {
    pub(super) k: u32,
    pub(super) point: [u8; 32],
    pub(super) blind: Fp,
    pub(super) signature: Signature,
}

impl fmt::Debug for Credential {
    /// Leaves the secrets out, so that they cannot reach a log.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Credential").field("terms", &self.terms).finish_non_exhaustive()
    }
}

impl Credential {
    /// Reads a credential's file. Nothing is checked but its form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        const DAMAGED: FormatError = FormatError::Damaged(FileKind::Credential);
        let stored = attested::Credential::decode(bytes)?;
        let mut commitments = Vec::new();
        for attested::Commitment { k, point, blind, signature } in stored.commitments {
            let blind = Fp::from_repr(blind).into_option().ok_or(DAMAGED)?;
            commitments.push(SignedCommitment { k, point, blind, signature: signature.into() });
        }
        Ok(Self {
            model: Digest(stored.model),
            input: stored.input.to_vec(),
            terms: stored.terms.try_into().or(Err(DAMAGED))?,
            commitments,
        })
    }

    /// The credential's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let store = |&SignedCommitment { k, point, blind, signature }| attested::Commitment {
            k,
            point,
            blind: blind.to_repr(),
            signature: signature.into(),
        };
        attested::Credential {
            model: self.model.0,
            input: &self.input,
            terms: (&self.terms).into(),
            commitments: self.commitments.iter().map(store).collect(),
        }
        .encode()
    }

    /// The digest that follows the header of a credential's file, for a binary that reads no more.
    #[cfg(any(feature = "web", test))]
    pub(crate) fn model_in(file: &[u8]) -> Option<Digest> {
        file.strip_prefix(&attested::Credential::header())?.first_chunk().copied().map(Digest)
    }

    /// The digest of the model that it says it is for.
    pub fn model(&self) -> Digest {
        self.model
    }

    /// What it says was signed, and how that stands today.
    pub fn signed(&self) -> Signed {
        Signed::new(&self.terms, Date::today())
    }

    /// The input, if it is for `model`. A prover finds out for itself if that was the signed one.
    pub fn input(&self, model: &Model) -> Result<&[u8], AttestError> {
        if self.model != model.digest() {
            Err(AttestError::OtherModel { named: self.model, given: model.digest() })
        } else if self.input.len() != model.input().bytes() {
            Err(AttestError::Altered)
        } else {
            Ok(&self.input)
        }
    }

    /// As [`Credential::input`], and only if it is the input that was signed, on these terms.
    pub fn checked_input(&self, model: &Model) -> Result<&[u8], AttestError> {
        let input = self.input(model)?;
        let k = Circuit::new(model, Variant::default())?.layout().k;
        let (attestation, blind) = self.attestation(model, k)?;
        let is_signed =
            commit(input, blind, &params::bases(k, 0..input.len())) == attestation.commitment;
        if is_signed { Ok(input) } else { Err(AttestError::Altered) }
    }

    /// What a proof of 2^k rows carries, and the blind of its commitment.
    pub(crate) fn attestation(
        &self,
        model: &Model,
        k: u32,
    ) -> Result<(Attestation, Fp), AttestError> {
        let signed = self.commitments.iter().find(|commitment| commitment.k == k);
        let &SignedCommitment { point, blind, signature, .. } =
            signed.ok_or(AttestError::NotCovered)?;
        let attestation = Attestation { terms: self.terms.clone(), commitment: point, signature };
        if attestation.is_signed_for(Scope::of(model, k)) {
            Ok((attestation, blind))
        } else {
            Err(AttestError::Altered)
        }
    }
}
