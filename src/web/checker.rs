//! Verifies. It is a binary of its own, so that opening a link downloads no prover.

use super::protocol::{Check, from_js, to_js};
use crate::{
    format::{FileKind, FormatError},
    model::{ClassName, Model},
    proof::{Key, Opening, link::Link},
    verifier::{Requirements, Verdict, Verifier},
};
use serde_bytes::ByteBuf;
use std::cell::RefCell;
use wasm_bindgen::{JsError, JsValue};

thread_local! {
    /// The last verifier, with its keys, and the file that it was made from.
    static LAST: RefCell<Option<(Option<ByteBuf>, Verifier)>> = const { RefCell::new(None) };
}

/// Answers one request. A proof that is bad in any way gets a verdict, not an error.
pub fn handle(request: JsValue) -> Result<JsValue, JsError> {
    let check: Check = from_js(request)?;
    let verifier = match LAST.take() {
        Some((file, verifier)) if file == check.trusted => verifier,
        _ => check.verifier()?,
    };
    let required = check.requirements(verifier.labels())?;
    let verdict = match check.given() {
        Ok(given) => verifier.judge(&given, &required),
        Err(error) => Verdict::Unreadable(error.into()),
    };
    LAST.set(Some((check.trusted, verifier)));
    to_js(&verdict)
}

impl Check {
    fn verifier(&self) -> Result<Verifier, JsError> {
        Ok(match &self.trusted {
            None => Verifier::from_key(Key::digits()),
            Some(key) if FileKind::of(key) == Some(FileKind::Key) => {
                Verifier::from_key(Key::from_bytes(key)?)
            }
            Some(model) => Verifier::new(&Model::from_own_bytes(model)?),
        })
    }

    fn requirements(&self, labels: &[String]) -> Result<Requirements, JsError> {
        let names = [self.label.clone().map(ClassName::Label), self.class.map(ClassName::Index)];
        Ok(Requirements {
            class: ClassName::find_all(names.into_iter().flatten(), labels)?,
            message: self.message.clone(),
            message_prefix: None,
            count: self.count.as_deref().map(str::parse).transpose().map_err(JsError::new)?,
            allow_unsealed: self.allow_unsealed,
            allow_residue: self.allow_residue,
        })
    }

    fn given(&self) -> Result<Link, FormatError> {
        let mut given = Link::from_file(&self.proof)?;
        if let Some(opening) = &self.opening {
            given.opening = Some(Opening::from_bytes(opening)?);
        }
        Ok(given)
    }
}
