//! What a proof claims, all of which is public.

pub(super) mod stored;

use super::attestation::Attestation;
use crate::{
    circuit::{self, Lookup, Variant},
    field::Fp,
    format::{Digest, Stored},
    model::{Bound, Readout},
    text,
};
use ff::FromUniformBytes;
use serde::Serialize;
use std::ops::RangeInclusive;
use stored::Versioned;

/// The longest message, in bytes.
pub const MAX_MESSAGE_BYTES: usize = 1024;
/// The most inputs in one chunk of an aggregate.
pub const MAX_CHUNK_CLAIMS: usize = 256;

/// "I know inputs, sealed in this proof, on which this model gives the claimed results."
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
    /// Where every input's value or probability lies. The claims then say nothing more.
    pub bound: Option<Bound>,
    /// One for each input.
    pub claims: Vec<Claim>,
    /// An issuer's signature on the one input.
    pub attestation: Option<Attestation>,
}

/// What the model says about one input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Claim {
    /// The winning class, unless there is a bound or the model predicts a value.
    pub class: Option<u8>,
    /// Every class's score, if the prover chose to reveal them. A value is claimed by its score.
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
    /// Whether the chunk's inputs are folded into one, which those of release 0.1 are not.
    pub is_folded: bool,
}

impl Statement {
    /// The circuit that this statement needs.
    pub fn variant(&self) -> Variant {
        Variant { sealed: self.sealed, lookup: self.lookup, aggregate: self.place.is_some() }
    }

    /// Whether its proof is a fold.
    pub(crate) fn is_folded(&self) -> bool {
        self.place.is_some_and(|place| place.is_folded)
    }

    /// Whether each claim is of a kind that can be made about such a model. halo2 would pad missing
    /// scores with zeros, and the circuit takes a range as it is given.
    pub(crate) fn suits(&self, readout: &Readout) -> bool {
        let classes = readout.labels().len();
        let suits = |Claim { class, scores }: &Claim| match (self.bound, *class, scores) {
            (Some(_), None, None) => true,
            (None, None, Some(scores)) => readout.is_value() && scores.len() == 1,
            (None, Some(class), scores) => {
                let is_a_class = !readout.is_value() && usize::from(class) < classes;
                is_a_class && scores.as_ref().is_none_or(|scores| scores.len() == classes)
            }
            _ => false,
        };
        self.bound.is_none_or(|bound| bound.check(readout).is_ok()) && self.claims.iter().all(suits)
    }

    /// Each claim's instance column, which holds a hash of this whole statement as it is stored.
    /// The statement must suit the model.
    pub(crate) fn instances(&self, readout: &Readout) -> Vec<Vec<Fp>> {
        let stored = match Versioned::from(self) {
            Versioned::One(stored) => stored.encode(),
            Versioned::Two(stored) => stored.encode(),
            Versioned::Three(stored) => stored.encode(),
            Versioned::Four(stored) => stored.encode(),
        };
        let hash = blake2b_simd::Params::new().personal(b"zkwnn statement").hash(&stored);
        let header = Fp::from_uniform_bytes(hash.as_array());

        let classes = readout.labels().len();
        let bounded = self.bound.map(|bound| bound.margins(readout));
        let column = |Claim { class, scores }: &Claim| {
            let scores = scores.as_deref();
            let margins = match class.map(usize::from) {
                Some(class) if !readout.has_margin() => {
                    return circuit::class_instance(header, classes, class, scores);
                }
                Some(class) => Readout::margins_of(class),
                None => bounded.clone().unwrap_or_else(|| readout.all_margins()),
            };
            circuit::margin_instance(header, classes, &margins, scores)
        };
        self.claims.iter().map(column).collect()
    }

    /// The margins that a claim's bound or scores leave open. A class alone is not taken for a bound.
    pub(crate) fn margins(&self, claim: &Claim, readout: &Readout) -> Option<RangeInclusive<i64>> {
        if let Some(bound) = self.bound {
            return Some(bound.margins(readout));
        }
        let margin = Readout::margin(claim.scores.as_ref()?);
        Some(margin..=margin)
    }

    /// A claim's class name, or else its value or the bound, in words. It is not verified.
    /// `None` if the statement does not suit the model.
    pub fn result(&self, claim: &Claim, readout: &Readout) -> Option<String> {
        if let Some(bound) = self.bound {
            return bound.check(readout).is_ok().then(|| bound.describe(readout));
        }
        if let Some(class) = claim.class {
            return readout.labels().get(usize::from(class)).cloned();
        }
        let value = text::number(readout.value(claim.scores.as_ref()?)?);
        Some(format!("{} is {value}", readout.quantity(None)))
    }
}
