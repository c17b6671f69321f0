//! Verifies. It is a binary of its own, so that opening a link downloads no prover.

use super::protocol::{Check, from_js, to_js};
use crate::{
    format::{FileKind, FormatError},
    model::Model,
    proof::{Key, link::Link},
    proof_system::web,
    verifier::{Verdict, Verifier},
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

/// Rebuilds the built-in model's key and decompresses its parameters, which is most of a first
/// verdict's work. The build calls this, and scripts/snapshot.js then ships the memory as it stands.
pub fn prepare(parameters: Vec<u8>) {
    web::prepare(parameters);
    let mut verifier = Verifier::from_key_alone(Key::digits());
    verifier.prepare();
    PREPARED.set(Some(verifier));
}

/// Answers one request. A proof that is bad in any way gets a verdict, not an error.
///
/// A number k in place of a verdict asks for the request again, with the parameters for 2^k rows.
pub fn handle(request: JsValue, parameters: Option<Vec<u8>>) -> Result<JsValue, JsError> {
    let check: Check = from_js(request)?;
    let verifier = match LAST.take() {
        Some((file, verifier)) if file == check.trusted => verifier,
        _ => check.verifier()?,
    };
    let answer = check.answer(&verifier, parameters);
    LAST.set(Some((check.trusted, verifier)));
    answer
}

impl Check {
    fn verifier(&self) -> Result<Verifier, JsError> {
        let built_in = || Model::from_own_bytes(&self.built_in);
        Ok(match &self.trusted {
            None => {
                let model = built_in()?;
                let mut verifier =
                    PREPARED.take().unwrap_or_else(|| Verifier::of_model_alone(&model));
                verifier.trust(&model);
                verifier
            }
            Some(key) if FileKind::of(key) == Some(FileKind::Key) => {
                let mut verifier = Verifier::from_key_alone(Key::from_bytes(key)?);
                verifier.restore_with(&built_in()?);
                verifier
            }
            Some(model) => Verifier::of_model_alone(&Model::from_own_bytes(model)?),
        })
    }

    fn answer(&self, verifier: &Verifier, parameters: Option<Vec<u8>>) -> Result<JsValue, JsError> {
        let required = self.demands.read(verifier.readout())?;
        let given = match self.given() {
            Ok(given) => given,
            Err(error) => return to_js(&Verdict::Unreadable(error.into())),
        };
        let is_plain = given.opening.is_none()
            && given.proof.statement().attestation.is_none()
            && verifier.is_prepared_for(&given.proof);
        if !is_plain
            && let Some(k) = verifier.size_for(&given.proof, &required)
            && !web::is_provided(k)
        {
            let Some(parameters) = parameters else { return Ok(k.into()) };
            web::provide(k, parameters);
        }
        to_js(&verifier.judge(&given, &required))
    }

    fn given(&self) -> Result<Link, FormatError> {
        match &self.opening {
            None if self.ignore_opening => {
                Ok(Link { proof: Link::proof_in(&self.proof)?, opening: None })
            }
            opening => {
                Link::with_opening(&self.proof, opening.as_ref().map(|file| file.as_slice()))
            }
        }
    }
}
