//! A verifier's keys, each made when a proof first needs it.

use super::rejection::Rejection;
use crate::{
    circuit::{Circuit, Layout, Structure, Variant},
    model::{Model, Readout},
    proof::{Chunk, Key},
    proof_system::{CircuitKey, PublicColumns, params},
};
use halo2_proofs::{pasta::EqAffine, plonk::VerifyingKey};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

pub(super) struct Keys {
    /// Keys are rebuilt from this where it covers them.
    stored: Option<Key>,
    /// Whether other keys are generated from the model. A key file allows only what it covers.
    pub(super) may_generate: bool,
    /// The kind of proof whose key was rebuilt ahead of time.
    #[cfg(feature = "web")]
    pub(super) prepared: Option<Variant>,
    model: Option<Model>,
    circuits: Memo<Circuit>,
    keys: Memo<VerifyingKey<EqAffine>>,
    finishing_keys: Memo<VerifyingKey<EqAffine>>,
    columns: Memo<PublicColumns>,
}

impl Keys {
    pub(super) fn from_model(model: &Model) -> Self {
        let stored = (model.digest() == Key::DIGITS_MODEL).then(Key::digits);
        Self { may_generate: true, model: Some(model.clone()), ..Self::new(stored) }
    }

    pub(super) fn new(stored: Option<Key>) -> Self {
        Self {
            stored,
            may_generate: false,
            #[cfg(feature = "web")]
            prepared: None,
            model: None,
            circuits: Memo::new(),
            keys: Memo::new(),
            finishing_keys: Memo::new(),
            columns: Memo::new(),
        }
    }

    pub(super) fn restore_with(&mut self, model: &Model) {
        self.model = Some(model.clone());
    }

    /// Rebuilds a stored key now, and loads nothing else.
    #[cfg(feature = "web")]
    pub(super) fn prepare(&mut self, variant: Variant) {
        if let Some(stored) = self.stored(variant) {
            _ = self.keys.get(variant, || stored.rebuild().ok_or(Rejection::DamagedKey));
            self.prepared = Some(variant);
        }
    }

    pub(super) fn is_stored(&self, variant: Variant) -> bool {
        self.stored(variant).is_some()
    }

    pub(super) fn layout(&self, variant: Variant) -> Result<Layout, Rejection> {
        match self.stored(variant) {
            Some(stored) => Ok(stored.layout),
            None if self.may_generate => Ok(self.circuit(variant)?.layout()),
            None => Err(Rejection::NotCovered(variant)),
        }
    }

    pub(super) fn verifying_key(
        &self,
        variant: Variant,
    ) -> Result<Arc<VerifyingKey<EqAffine>>, Rejection> {
        self.keys.get(variant, || self.make(variant, CircuitKey::rebuild, |structure| structure))
    }

    /// The key of the circuit that finishes a fold.
    pub(super) fn finishing_key(
        &self,
        variant: Variant,
    ) -> Result<Arc<VerifyingKey<EqAffine>>, Rejection> {
        let make = || self.make(variant, CircuitKey::rebuild_finishing, Structure::finishing);
        self.finishing_keys.get(variant, make)
    }

    /// Rebuilds a stored key, or else generates one for what `adapt` makes of the model's structure.
    fn make(
        &self,
        variant: Variant,
        rebuild: fn(&CircuitKey) -> Option<VerifyingKey<EqAffine>>,
        adapt: fn(Structure) -> Structure,
    ) -> Result<VerifyingKey<EqAffine>, Rejection> {
        if let Some(stored) = self.stored(variant) {
            // The parameters are needed next, and can load meanwhile.
            let (key, _) = rayon::join(|| rebuild(stored), || params::get(stored.layout.k));
            return key.ok_or(Rejection::DamagedKey);
        }
        let circuit = self.circuit(variant)?;
        Ok(adapt(circuit.structure()).verifying_key(params::get(circuit.layout().k)))
    }

    /// A short proof's one chunk, made whole.
    pub(super) fn restore(&self, short: &Chunk, readout: &Readout) -> Result<Chunk, Rejection> {
        let variant = short.statement.variant();
        let layout = self.layout(variant)?;
        if self.model.is_none() {
            return Err(Rejection::Short);
        }
        let circuit = self.circuit(variant)?;
        if circuit.layout() != layout {
            return Err(Rejection::DamagedKey);
        }
        let (key, columns) = rayon::join(
            || self.verifying_key(variant),
            || self.columns.get(variant, || Ok(PublicColumns::new(circuit.structure()))),
        );
        let instance = &short.statement.instances(readout)[0];
        let whole = columns?.restore(&*key?, instance, &short.transcript);
        Ok(Chunk { transcript: whole.ok_or(Rejection::False)?, ..short.clone() })
    }

    fn stored(&self, variant: Variant) -> Option<&CircuitKey> {
        self.stored.as_ref()?.circuit(variant)
    }

    fn circuit(&self, variant: Variant) -> Result<Arc<Circuit>, Rejection> {
        let model = self.model.as_ref().ok_or(Rejection::NotCovered(variant))?;
        // No true proof names a circuit that is too large to be built.
        let plan = || Circuit::new(model, variant).map_err(|_| Rejection::Malformed);
        self.circuits.get(variant, plan)
    }
}

/// Remembers failures too, or a folder of junk would repeat the work for each file.
struct Memo<T>(Mutex<HashMap<Variant, Result<Arc<T>, Rejection>>>);

impl<T> Memo<T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(
        &self,
        variant: Variant,
        make: impl FnOnce() -> Result<T, Rejection>,
    ) -> Result<Arc<T>, Rejection> {
        let known = || self.0.lock().expect("no holder panics");
        if let Some(outcome) = known().get(&variant) {
            return outcome.clone();
        }
        // The lock is not held meanwhile: a thread that waits in rayon may come back here.
        let outcome = make().map(Arc::new);
        known().entry(variant).or_insert(outcome).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_not_tried_again() {
        let memo = Memo::new();
        let variant = Variant::default();
        assert_eq!(memo.get(variant, || Err(Rejection::DamagedKey)), Err(Rejection::DamagedKey));
        assert_eq!(memo.get(variant, || Ok(())), Err(Rejection::DamagedKey));
    }
}
