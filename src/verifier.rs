//! Decides whether a proof is true. Only halo2's own `verify_proof` ever says yes.
//!
//! ```
//! use zkwnn::{proof::{Key, link::Link}, verifier::*};
//!
//! let Link { proof, .. } = Link::parse(include_str!("../tests/fixtures/v1/builtin.link"))?;
//! let verifier = Verifier::from_key(Key::digits());
//!
//! let wanting = |class| Requirements { class: Some(class), ..Default::default() };
//! assert!(verifier.verify(&proof, &wanting(7)).is_ok());
//! assert_eq!(verifier.verify(&proof, &wanting(1)).unwrap_err(), Rejection::OtherClass);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod admitted;
#[cfg(feature = "batch")]
mod batch;
mod fold;
mod keys;
mod rejection;
mod requirements;
#[cfg(all(test, feature = "prover"))]
pub(crate) mod tests;
mod verdict;
mod verified;

use crate::{
    circuit::{Layout, Lookup},
    format::Digest,
    input::InputKind,
    model::{Model, Readout},
    proof::{Chunk, Key, Proof, Scope, link::Link},
};
use admitted::Admitted;
use keys::Keys;
pub use rejection::Rejection;
pub use requirements::{Count, Requirements};
use std::{
    borrow::Cow,
    sync::{Arc, LazyLock, OnceLock},
};
pub use verdict::{Accepted, Cause, Finding, NamedBound, Refusal, Verdict};
pub use verified::{Verified, VerifiedClaim, repeated};

/// Checks proofs about the one model that its maker chose. Threads may share it.
///
/// To choose the built-in model is to choose [its predecessor](Model::earlier_digits) too, so that
/// released proofs still verify. [`Verified::model`] says which one a proof is about.
pub struct Verifier {
    digest: Digest,
    input: Arc<InputKind>,
    readout: Arc<Readout>,
    /// The digest of `input`, which only an attested proof needs.
    reading: OnceLock<Digest>,
    keys: Keys,
    earlier: Option<LazyLock<Box<Self>>>,
}

impl Verifier {
    /// A verifier for any kind of proof about `model`.
    pub fn new(model: &Model) -> Self {
        Self::of_model_alone(model).with_earlier(|| {
            let mut earlier = Self::from_key_alone(Key::earlier_digits());
            earlier.trust(&Model::earlier_digits());
            Box::new(earlier)
        })
    }

    /// As [`Verifier::new`], for a binary that leaves the built-in models out.
    pub(crate) fn of_model_alone(model: &Model) -> Self {
        Self {
            digest: model.digest(),
            input: Arc::new(model.input().clone()),
            readout: Arc::new(model.readout().clone()),
            reading: OnceLock::new(),
            keys: Keys::from_model(model),
            earlier: None,
        }
    }

    /// A verifier for the kinds of proof that `key` covers.
    pub fn from_key(key: Key) -> Self {
        let is_built_in = key.model() == Key::DIGITS_MODEL;
        let mut verifier = Self::from_key_alone(key);
        if is_built_in {
            verifier.restore_with(&Model::digits());
        }
        verifier.with_earlier(|| Box::new(Self::from_key_alone(Key::earlier_digits())))
    }

    fn with_earlier(mut self, make: fn() -> Box<Self>) -> Self {
        self.earlier = (self.digest == Key::DIGITS_MODEL).then(|| LazyLock::new(make));
        self
    }

    /// Takes no proof about another model than its own, even if that is the built-in one.
    #[must_use]
    pub fn without_earlier(self) -> Self {
        Self { earlier: None, ..self }
    }

    /// The verifier for the model that a chunk names, if this has one, and else this.
    fn for_chunk(&self, chunk: &Chunk) -> &Self {
        match &self.earlier {
            Some(earlier) if chunk.statement.model == Key::EARLIER_MODEL => earlier,
            _ => self,
        }
    }

    /// As [`Verifier::from_key`], for a binary that leaves the built-in model out.
    pub(crate) fn from_key_alone(key: Key) -> Self {
        Self {
            digest: key.model(),
            input: Arc::new(key.input().clone()),
            readout: Arc::new(key.readout().clone()),
            reading: OnceLock::new(),
            keys: Keys::new(Some(key)),
            earlier: None,
        }
    }

    /// Does now the slow part of checking a proof with the default options, for which the prepared
    /// parameters must be enough.
    #[cfg(feature = "web")]
    pub(crate) fn prepare(&mut self) {
        let layout = self.keys.layout(Default::default()).expect("its key covers them");
        let instance_rows = crate::circuit::most_instance_rows(self.labels().len());
        assert!(crate::proof_system::web::prepared(layout.k, instance_rows).is_some());
        self.keys.prepare(layout.variant);
    }

    /// Whether [`Verifier::prepare`] made the key for this proof.
    #[cfg(feature = "web")]
    pub(crate) fn is_prepared_for(&self, proof: &Proof) -> bool {
        self.keys.prepared == Some(proof.statement().variant())
    }

    /// Makes a verifier that has only a key as good as one made from `model`, if that is the key's.
    pub(crate) fn trust(&mut self, model: &Model) {
        self.restore_with(model);
        self.keys.may_generate = model.digest() == self.digest;
    }

    /// Lets a verifier that has only a key take short proofs, if `model` is that key's.
    pub(crate) fn restore_with(&mut self, model: &Model) {
        if model.digest() == self.digest {
            self.keys.restore_with(model);
        }
    }

    /// The digest of the model.
    pub fn model(&self) -> Digest {
        self.digest
    }

    /// What the model reads.
    pub fn input(&self) -> &InputKind {
        &self.input
    }

    /// The model's class names.
    pub fn labels(&self) -> &[String] {
        self.readout.labels()
    }

    /// All that it takes to read the model's scores.
    pub fn readout(&self) -> &Readout {
        &self.readout
    }

    /// Checks one proof.
    pub fn verify(&self, proof: &Proof, required: &Requirements) -> Result<Verified, Rejection> {
        let admitted = self.admit_whole(proof, required)?;
        admitted.check()?;
        Ok(self.verified(&admitted, required))
    }

    /// Checks a proof and any opening that came with it, and reports as every front end does.
    pub fn judge(&self, given: &Link, required: &Requirements) -> Verdict {
        let verified = self.verify(&given.proof, required);
        let accepted = verified.and_then(|verified| verified.report(given.opening.as_ref()));
        accepted.map_or_else(|rejection| Verdict::Rejected(rejection.into()), Verdict::Accepted)
    }

    /// The whole form of a proof that meets `required`, which may be short. It is not verified.
    pub fn restore(&self, proof: &Proof, required: &Requirements) -> Result<Proof, Rejection> {
        let chunks = self.admit_whole(proof, required)?.chunks.into_owned();
        Ok(Proof::from_chunks(chunks).expect("a proof has a chunk"))
    }

    /// Checks one chunk of an aggregate that is not finished.
    #[cfg(feature = "disk")]
    pub(crate) fn verify_chunk(
        &self,
        chunk: &Chunk,
        required: &Requirements,
    ) -> Result<Verified, Rejection> {
        let admitted = self.admit(std::slice::from_ref(chunk), false, required)?;
        admitted.check()?;
        Ok(self.verified(&admitted, required))
    }

    fn admit_whole<'a>(
        &self,
        proof: &'a Proof,
        required: &Requirements,
    ) -> Result<Admitted<'a>, Rejection> {
        admitted::check_order(proof)?;
        self.admit(proof.chunks(), proof.is_short(), required)
    }

    /// The size of the parameters that checking a proof takes, unless it is rejected before that.
    #[cfg(feature = "web")]
    pub(crate) fn size_for(&self, proof: &Proof, required: &Requirements) -> Option<u32> {
        admitted::check_order(proof).ok()?;
        Some(self.screen(proof.chunks(), proof.is_short(), required).ok()?.k)
    }

    /// `chunks` are all alike.
    fn admit<'a>(
        &self,
        chunks: &'a [Chunk],
        is_short: bool,
        required: &Requirements,
    ) -> Result<Admitted<'a>, Rejection> {
        let own @ Self { keys, readout, .. } = self.for_chunk(&chunks[0]);
        let layout = own.screen(chunks, is_short, required)?;
        let chunks = if is_short {
            Cow::Owned(vec![keys.restore(&chunks[0], readout)?])
        } else {
            Cow::Borrowed(chunks)
        };
        let key = if chunks[0].statement.is_folded() {
            keys.finishing_key(layout.variant)?
        } else {
            keys.verifying_key(layout.variant)?
        };
        let scope = chunks[0].statement.attestation.is_some().then(|| Scope {
            model: own.digest,
            reading: *own.reading.get_or_init(|| own.input.digest()),
            k: layout.k,
        });
        Ok(Admitted { chunks, layout, key, readout: readout.clone(), scope })
    }

    /// Makes every quick check before a key, which can take seconds.
    fn screen(
        &self,
        chunks: &[Chunk],
        is_short: bool,
        required: &Requirements,
    ) -> Result<Layout, Rejection> {
        let first = &chunks[0].statement;
        if first.model != self.digest {
            return Err(Rejection::OtherModel { named: first.model, wanted: self.digest });
        }
        for Chunk { statement, .. } in chunks {
            admitted::check_shape(statement, &self.readout)?;
            required.check(statement, &self.readout)?;
        }
        required.check_count(chunks.iter().map(|chunk| chunk.statement.claims.len()).sum())?;

        let variant = first.variant();
        let is_allowed = required.allow_residue || self.keys.is_stored(variant);
        if variant.lookup == Lookup::Residue && self.readout.scale().is_some() {
            return Err(Rejection::Malformed);
        } else if variant.lookup == Lookup::Residue && !is_allowed {
            return Err(Rejection::Residue);
        }
        let layout = self.keys.layout(variant)?;
        admitted::check_lengths(chunks, is_short, layout)?;
        Ok(layout)
    }

    /// halo2 must have accepted every chunk.
    fn verified(&self, admitted: &Admitted<'_>, required: &Requirements) -> Verified {
        Verified::new(admitted, self.input.clone(), required)
    }
}
