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

mod rejection;
#[cfg(all(test, feature = "prover"))]
mod tests;
mod verdict;
mod verified;

use crate::{
    circuit::{Circuit, Layout, Variant},
    field::Fp,
    format::Digest,
    input::InputKind,
    model::Model,
    proof::{Chunk, Key, MAX_CHUNK_CLAIMS, MAX_MESSAGE_BYTES, Place, Proof, Statement, link::Link},
    proof_system::params,
};
use halo2_proofs::{
    pasta::EqAffine,
    plonk::{SingleVerifier, VerifyingKey, verify_proof},
    transcript::Blake2bRead,
};
use rayon::prelude::*;
pub use rejection::Rejection;
use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};
pub use verdict::{Accepted, Cause, Finding, Refusal, Verdict};
pub use verified::{Verified, VerifiedClaim, repeated};

/// What the verifier demands of a proof, beyond being true. The default demands a seal.
#[derive(Clone, Debug, Default)]
pub struct Requirements {
    /// The class that every claim must have.
    pub class: Option<usize>,
    /// The message that the proof must be for.
    pub message: Option<String>,
    /// Accept a proof that commits to no input.
    pub allow_unsealed: bool,
}

/// Checks proofs about the one model that its maker chose.
pub struct Verifier {
    digest: Digest,
    input: InputKind,
    labels: Vec<String>,
    /// Keys are rebuilt from this where it covers them, and otherwise generated from the model.
    key: Option<Key>,
    model: Option<Model>,
    ready: Mutex<HashMap<Variant, Arc<Keys>>>,
}

struct Keys {
    layout: Layout,
    key: VerifyingKey<EqAffine>,
}

/// A chunk that has passed every check but halo2's.
struct Admitted<'a> {
    chunk: &'a Chunk,
    keys: Arc<Keys>,
    instances: Vec<Vec<Fp>>,
}

impl Verifier {
    /// A verifier for any kind of proof about `model`.
    pub fn new(model: &Model) -> Self {
        Self {
            digest: model.digest(),
            input: model.input().clone(),
            labels: model.labels().to_vec(),
            key: Some(Key::digits()).filter(|key| key.model() == model.digest()),
            model: Some(model.clone()),
            ready: Mutex::default(),
        }
    }

    /// A verifier for the kinds of proof that `key` covers.
    pub fn from_key(key: Key) -> Self {
        let (digest, input, labels) = (key.model(), key.input().clone(), key.labels().to_vec());
        Self { digest, input, labels, key: Some(key), model: None, ready: Mutex::default() }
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
        &self.labels
    }

    /// Checks one proof.
    pub fn verify(&self, proof: &Proof, required: &Requirements) -> Result<Verified, Rejection> {
        let chunks = self.admit(proof, required)?;
        if !chunks.par_iter().all(Admitted::is_true) {
            return Err(Rejection::False);
        }
        Ok(Verified::new(self, &chunks))
    }

    /// Checks a proof and any opening that came with it, and reports as every front end does.
    pub fn judge(&self, given: &Link, required: &Requirements) -> Verdict {
        Verdict::new(self.verify(&given.proof, required), given.opening.as_ref())
    }

    /// Checks many proofs, sharing most of the work as long as they are true.
    #[cfg(feature = "batch")]
    pub fn verify_batch(
        &self,
        proofs: &[Proof],
        required: &Requirements,
    ) -> Vec<Result<Verified, Rejection>> {
        let admitted: Vec<_> = proofs.iter().map(|proof| self.admit(proof, required)).collect();
        let mut by_variant = HashMap::<_, Vec<_>>::new();
        for (index, chunks) in admitted.iter().enumerate() {
            for chunk in chunks.iter().flatten() {
                by_variant.entry(chunk.chunk.statement.variant()).or_default().push((index, chunk));
            }
        }
        let mut is_false = vec![false; proofs.len()];
        by_variant.values().for_each(|chunks| find_false(chunks, &mut is_false));
        let verdicts =
            admitted.into_iter().zip(is_false).map(|(chunks, is_false)| match is_false {
                true => Err(Rejection::False),
                false => Ok(Verified::new(self, &chunks?)),
            });
        verdicts.collect()
    }

    fn admit<'a>(
        &self,
        proof: &'a Proof,
        required: &Requirements,
    ) -> Result<Vec<Admitted<'a>>, Rejection> {
        let first = proof.statement();
        if first.model != self.digest {
            return Err(Rejection::OtherModel { named: first.model, wanted: self.digest });
        }
        for (index, Chunk { statement, .. }) in proof.chunks().iter().enumerate() {
            let count = proof.chunks().len() as u32;
            let place = first.place.map(|first| Place { index: index as u32, count, ..first });
            let alike = (statement.model, statement.variant(), &statement.message)
                == (first.model, first.variant(), &first.message);
            if !alike || statement.place != place || place.is_none() && count > 1 {
                return Err(Rejection::Rearranged);
            }
            self.check(statement, required)?;
        }
        if !proof.chunks().iter().all(Chunk::is_of_its_job) {
            return Err(Rejection::Rearranged);
        }

        // halo2 would ignore bytes after the end.
        let keys = self.keys(first.variant(), |layout| {
            let fits = |chunk: &Chunk| {
                chunk.transcript.len() == layout.transcript_bytes(chunk.statement.claims.len())
            };
            proof.chunks().iter().all(fits).then_some(()).ok_or(Rejection::Malformed)
        })?;
        let admit = |chunk: &'a Chunk| {
            let instances = chunk.statement.instances(self.labels.len());
            Admitted { chunk, keys: keys.clone(), instances }
        };
        Ok(proof.chunks().iter().map(admit).collect())
    }

    fn check(&self, statement: &Statement, required: &Requirements) -> Result<(), Rejection> {
        // halo2 would accept a proof of no inputs, and would pad missing scores with zeros.
        let most_claims = if statement.place.is_some() { MAX_CHUNK_CLAIMS } else { 1 };
        let classes = self.labels.len();
        let fits = statement.claims.iter().all(|claim| {
            usize::from(claim.class) < classes
                && claim.scores.as_ref().is_none_or(|scores| scores.len() == classes)
        });
        let counted = (1..=most_claims).contains(&statement.claims.len());
        if !fits || !counted || statement.message.len() > MAX_MESSAGE_BYTES {
            Err(Rejection::Malformed)
        } else if !statement.sealed && !required.allow_unsealed {
            Err(Rejection::Unsealed)
        } else if required
            .class
            .is_some_and(|class| statement.claims.iter().any(|c| usize::from(c.class) != class))
        {
            Err(Rejection::OtherClass)
        } else if required.message.as_ref().is_some_and(|message| *message != statement.message) {
            Err(Rejection::OtherMessage)
        } else {
            Ok(())
        }
    }

    /// `check` sees the layout first, since making keys can take seconds.
    fn keys(
        &self,
        variant: Variant,
        check: impl Fn(Layout) -> Result<(), Rejection>,
    ) -> Result<Arc<Keys>, Rejection> {
        let ready = || self.ready.lock().expect("no holder panics");
        if let Some(keys) = ready().get(&variant) {
            return check(keys.layout).map(|()| keys.clone());
        }
        let keys = match (self.key.as_ref().and_then(|key| key.circuit(variant)), &self.model) {
            (Some(stored), _) => {
                check(stored.layout)?;
                let (key, _) = rayon::join(|| stored.rebuild(), || params::get(stored.layout.k));
                Keys { layout: stored.layout, key: key.ok_or(Rejection::DamagedKey)? }
            }
            (None, Some(model)) => {
                let circuit = Circuit::new(model, variant).map_err(|_| Rejection::Malformed)?;
                let layout = circuit.layout();
                check(layout)?;
                Keys { layout, key: circuit.structure().verifying_key(params::get(layout.k)) }
            }
            (None, None) => return Err(Rejection::NotCovered(variant)),
        };
        Ok(ready().entry(variant).or_insert(Arc::new(keys)).clone())
    }
}

impl Admitted<'_> {
    fn is_true(&self) -> bool {
        let params = params::get(self.keys.layout.k);
        let columns: Vec<_> = self.instances.iter().map(|column| [column.as_slice()]).collect();
        let instances: Vec<_> = columns.iter().map(|columns| columns.as_slice()).collect();
        let mut transcript = Blake2bRead::init(self.chunk.transcript.as_slice());
        let strategy = SingleVerifier::new(params);
        verify_proof(params, &self.keys.key, strategy, &instances, &mut transcript).is_ok()
    }
}

/// Marks the proofs that own a false chunk, by halving any batch that fails. All share one key.
#[cfg(feature = "batch")]
fn find_false(chunks: &[(usize, &Admitted<'_>)], is_false: &mut [bool]) {
    // halo2 would accept an empty batch.
    let Some((owner, Admitted { keys, .. })) = chunks.first() else { return };
    let mut batch = halo2_proofs::plonk::BatchVerifier::new();
    for (_, admitted) in chunks {
        let instances = admitted.instances.iter().map(|column| vec![column.clone()]).collect();
        batch.add_proof(instances, admitted.chunk.transcript.clone());
    }
    if batch.finalize(params::get(keys.layout.k), &keys.key) {
        return;
    }
    match chunks.split_at(chunks.len() / 2) {
        ([], _) => is_false[*owner] = true,
        (left, right) => [left, right].into_iter().for_each(|half| find_false(half, is_false)),
    }
}
