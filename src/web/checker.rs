//! Verifies. It is a binary of its own, so that opening a link downloads no prover.

use super::protocol::{Check, from_js, to_js};
use crate::{
    circuit::Variant,
    format::{FileKind, FormatError},
    model::{ClassName, Model, Readout},
    proof::{Key, Opening, link::Link},
    proof_system::params,
    verifier::{Requirements, Verdict, Verifier},
};
use serde_bytes::ByteBuf;
use std::cell::RefCell;
use wasm_bindgen::{JsError, JsValue};

thread_local! {
    /// The last verifier, with its keys, and the file that it was made from.
    static LAST: RefCell<Option<(Option<ByteBuf>, Verifier)>> = const { RefCell::new(None) };
    /// The built-in model's verifier as the build left it, until it is first needed.
    static PREPARED: RefCell<Option<Verifier>> = const { RefCell::new(None) };
}

/// Rebuilds the built-in model's key, which is most of a first verdict's work. The build calls
/// this, and scripts/snapshot.js then ships the memory as it stands.
pub fn prepare() {
    let verifier = Verifier::from_key_alone(Key::digits());
    verifier.prepare();
    PREPARED.set(Some(verifier));
}

/// Loads the built-in model's parameters, for a worker that is still waiting for its first proof.
pub fn warm() {
    if let Some(circuit) = Key::digits().circuit(Variant::default()) {
        params::get(circuit.layout.k);
    }
}

/// Answers one request. A proof that is bad in any way gets a verdict, not an error.
pub fn handle(request: JsValue) -> Result<JsValue, JsError> {
    let check: Check = from_js(request)?;
    let verifier = match LAST.take() {
        Some((file, verifier)) if file == check.trusted => verifier,
        _ => check.verifier()?,
    };
    let answer = check.answer(&verifier);
    LAST.set(Some((check.trusted, verifier)));
    answer
}

impl Check {
    fn verifier(&self) -> Result<Verifier, JsError> {
        let built_in = || Model::from_own_bytes(&self.built_in);
        Ok(match &self.trusted {
            None => {
                let model = built_in()?;
                let mut verifier = PREPARED.take().unwrap_or_else(|| Verifier::new(&model));
                verifier.trust(&model);
                verifier
            }
            Some(key) if FileKind::of(key) == Some(FileKind::Key) => {
                let mut verifier = Verifier::from_key_alone(Key::from_bytes(key)?);
                verifier.restore_with(&built_in()?);
                verifier
            }
            Some(model) => Verifier::new(&Model::from_own_bytes(model)?),
        })
    }

    fn answer(&self, verifier: &Verifier) -> Result<JsValue, JsError> {
        let required = self.requirements(verifier.readout())?;
        to_js(&match self.given() {
            Ok(given) => verifier.judge(&given, &required),
            Err(error) => Verdict::Unreadable(error.into()),
        })
    }

    fn requirements(&self, readout: &Readout) -> Result<Requirements, JsError> {
        let names = [self.label.clone().map(ClassName::Label), self.class.map(ClassName::Index)];
        Ok(Requirements {
            class: ClassName::find_all(names.into_iter().flatten(), readout)?,
            bound: self.bound.read(readout)?,
            message: self.message.clone(),
            message_prefix: None,
            count: self.count.as_deref().map(str::parse).transpose().map_err(JsError::new)?,
            allow_unsealed: self.allow_unsealed,
            allow_residue: self.allow_residue,
        })
    }

    fn given(&self) -> Result<Link, FormatError> {
        let mut given = if self.ignore_opening || self.opening.is_some() {
            Link { proof: Link::proof_in(&self.proof)?, opening: None }
        } else {
            Link::from_file(&self.proof)?
        };
        if let Some(opening) = &self.opening {
            given.opening = Some(Opening::from_bytes(opening)?);
        }
        Ok(given)
    }
}
