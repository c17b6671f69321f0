//! Statements that are known to be true. Only a [`super::Verifier`] can make one.

use super::{
    admitted::Admitted,
    rejection::Rejection,
    requirements::{self, Requirements},
};
use crate::{
    attest::{Issuer, Signed},
    circuit::{Layout, Variant},
    format::Digest,
    input::InputKind,
    model::{Bound, Readout},
    proof::{Opening, Seal},
};
use std::sync::Arc;

/// What an accepted proof proves.
#[derive(Clone, Debug)]
pub struct Verified {
    model: Digest,
    message: String,
    bound: Option<Bound>,
    pub(super) readout: Arc<Readout>,
    claims: Vec<VerifiedClaim>,
    layout: Layout,
    pub(super) input: Arc<InputKind>,
    /// Whether the verifier said how many inputs it expects.
    is_counted: bool,
    signed: Option<Signed>,
    voucher: Option<Issuer>,
}

/// What an accepted proof proves about one input.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VerifiedClaim {
    /// The class that the model gives it, unless a value or a bound is proved.
    pub class: Option<usize>,
    /// That class's name, from the verifier's own model; or else the value or the bound in words.
    pub label: String,
    /// The value that the model gives it, unless a class or a bound is proved.
    pub value: Option<f64>,
    /// All scores, if they were revealed.
    pub scores: Option<Vec<u32>>,
    /// The commitment to it, unless the proof is unsealed.
    pub seal: Option<Seal>,
}

impl Verified {
    /// halo2 must have accepted every chunk.
    pub(super) fn new(
        &Admitted { ref chunks, layout, ref readout, .. }: &Admitted<'_>,
        input: Arc<InputKind>,
        required: &Requirements,
    ) -> Self {
        let mut claims = Vec::new();
        for chunk in chunks.iter() {
            // A transcript starts with each input's advice commitments, the input column's first.
            let seals = chunk.transcript.as_chunks().0.iter().step_by(layout.advice_columns());
            for (claim, &seal) in chunk.statement.claims.iter().zip(seals) {
                claims.push(VerifiedClaim {
                    class: claim.class.map(usize::from),
                    label: chunk.statement.result(claim, readout).expect("it suits the model"),
                    value: claim.scores.as_ref().and_then(|scores| readout.value(scores)),
                    scores: claim.scores.clone(),
                    seal: layout.variant.sealed.then_some(Seal(seal)),
                });
            }
        }
        let first = &chunks[0].statement;
        let signed = requirements::signed(first);
        let voucher = required.trust.as_ref().and_then(|trust| trust.voucher(signed.as_ref()).ok());
        Self {
            model: first.model,
            message: first.message.clone(),
            bound: first.bound,
            readout: readout.clone(),
            claims,
            layout,
            input,
            is_counted: required.count.is_some(),
            voucher: voucher.cloned(),
            signed,
        }
    }

    /// The digest of the model.
    pub fn model(&self) -> Digest {
        self.model
    }

    /// The kind of proof.
    pub fn variant(&self) -> Variant {
        self.layout.variant
    }

    /// What the proof was made for.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where every input's value or probability lies, if that is what was proved.
    pub fn bound(&self) -> Option<Bound> {
        self.bound
    }

    /// The trusted issuer who vouches for the input, if the requirements named any.
    pub fn voucher(&self) -> Option<&Issuer> {
        self.voucher.as_ref()
    }

    /// What some key has signed about the input. Anyone can sign: see [`Verified::voucher`].
    pub fn signed(&self) -> Option<&Signed> {
        self.signed.as_ref()
    }

    /// One for each input; never empty.
    pub fn claims(&self) -> &[VerifiedClaim] {
        &self.claims
    }

    /// The groups of claims that share a seal, and so are about one input.
    pub fn repeated_seals(&self) -> Vec<Vec<usize>> {
        let numbered = self.claims.iter().enumerate();
        repeated(numbered.filter_map(|(index, claim)| Some((claim.seal?, index))).collect())
    }

    /// Which claim is about the input in `opening`.
    ///
    /// The input must be one that a picture or a row could be read as. One of many is opened only
    /// if the requirements had a [`super::Count`].
    pub fn open(&self, opening: &Opening) -> Result<usize, Rejection> {
        let seal = self.seal_of(opening).ok_or(Rejection::OtherOpening)?;
        let index = self.claims.iter().position(|claim| claim.seal == Some(seal));
        let index = index.ok_or(Rejection::OtherOpening)?;
        self.check_opened(opening)?;
        Ok(index)
    }

    /// The seal that `opening` would open, in a proof of this kind.
    pub(crate) fn seal_of(&self, opening: &Opening) -> Option<Seal> {
        opening.seal(self.layout, self.input.bytes())
    }

    /// What is required of an opening once it is known to match a seal.
    pub(crate) fn check_opened(&self, opening: &Opening) -> Result<(), Rejection> {
        if self.claims.len() > 1 && !self.is_counted {
            return Err(Rejection::Several(self.claims.len()));
        }
        self.input.check(opening.input()).map_err(Rejection::ImpossibleInput)
    }
}

/// The groups of owners that share a seal.
pub fn repeated<T: Clone>(mut owners: Vec<(Seal, T)>) -> Vec<Vec<T>> {
    owners.sort_by_key(|(seal, _)| seal.0);
    let groups = owners.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1);
    groups.map(|group| group.iter().map(|(_, owner)| owner.clone()).collect()).collect()
}
