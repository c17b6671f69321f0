//! Statements that are known to be true. Only a [`Verifier`] can make one.

use super::{Admitted, Rejection, Verifier};
use crate::{
    circuit::{Layout, Variant},
    format::Digest,
    proof::{Opening, Seal},
};

/// What an accepted proof proves.
#[derive(Clone, Debug)]
pub struct Verified {
    model: Digest,
    variant: Variant,
    message: String,
    claims: Vec<VerifiedClaim>,
    layout: Layout,
    input_bytes: usize,
}

/// What an accepted proof proves about one input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VerifiedClaim {
    /// The class that the model gives it.
    pub class: usize,
    /// That class's name, from the verifier's own model.
    pub label: String,
    /// All scores, if they were revealed.
    pub scores: Option<Vec<u32>>,
    /// The commitment to it, unless the proof is unsealed.
    pub seal: Option<Seal>,
}

impl Verified {
    /// `chunks` are all of a proof's, at least one, and halo2 has accepted each.
    pub(super) fn new(verifier: &Verifier, chunks: &[Admitted<'_>]) -> Self {
        let (first, layout) = (&chunks[0].chunk.statement, chunks[0].keys.layout);
        let claims = chunks.iter().flat_map(|Admitted { chunk, .. }| {
            // A transcript starts with each input's advice commitments, the input column's first.
            let seals = chunk.transcript.as_chunks().0.iter().step_by(layout.advice_columns());
            chunk.statement.claims.iter().zip(seals).map(|(claim, &seal)| VerifiedClaim {
                class: claim.class.into(),
                label: verifier.labels[usize::from(claim.class)].clone(),
                scores: claim.scores.clone(),
                seal: layout.variant.sealed.then_some(Seal(seal)),
            })
        });
        Self {
            model: first.model,
            variant: first.variant(),
            message: first.message.clone(),
            claims: claims.collect(),
            layout,
            input_bytes: verifier.input.bytes(),
        }
    }

    /// The digest of the model.
    pub fn model(&self) -> Digest {
        self.model
    }

    /// The kind of proof.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// What the proof was made for.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// One for each input; never empty.
    pub fn claims(&self) -> &[VerifiedClaim] {
        &self.claims
    }

    /// The groups of claims that share a seal, and so are about one input.
    pub fn repeated_seals(&self) -> Vec<Vec<usize>> {
        repeated(
            self.claims
                .iter()
                .enumerate()
                .filter_map(|(index, claim)| Some((claim.seal?, index)))
                .collect(),
        )
    }

    /// Which claim is about the input in `opening`.
    pub fn open(&self, opening: &Opening) -> Result<usize, Rejection> {
        let seal = opening.seal(self.layout, self.input_bytes).ok_or(Rejection::OtherOpening)?;
        self.claims.iter().position(|claim| claim.seal == Some(seal)).ok_or(Rejection::OtherOpening)
    }
}

/// The groups of owners that share a seal.
pub fn repeated<T: Clone>(mut owners: Vec<(Seal, T)>) -> Vec<Vec<T>> {
    owners.sort_by_key(|(seal, _)| seal.0);
    let groups = owners.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1);
    groups.map(|group| group.iter().map(|(_, owner)| owner.clone()).collect()).collect()
}
