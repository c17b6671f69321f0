//! Verifies. It is a binary of its own, so that opening a link downloads no prover.

use super::protocol::{Accepted, Cause, Check, Shown, Verdict, from_js, to_js};
use crate::{
    format::{FileKind, FormatError},
    model::Model,
    proof::{Key, Opening, link::Link},
    verifier::{Rejection, Requirements, Verifier},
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
    let verifier = match LAST.take().filter(|(file, _)| *file == check.trusted) {
        Some((_, verifier)) => verifier,
        None => match &check.trusted {
            None => Verifier::from_key(Key::digits()),
            Some(key) if FileKind::of(key) == Some(FileKind::Key) => {
                Verifier::from_key(Key::from_bytes(key)?)
            }
            Some(model) => Verifier::new(&Model::from_own_bytes(model)?),
        },
    };
    let named =
        check.label.as_ref().map(|label| verifier.labels().iter().position(|known| known == label));
    let named = named
        .map(|class| class.ok_or_else(|| JsError::new("the model has no class with that label")))
        .transpose()?;
    if named.zip(check.class).is_some_and(|(named, numbered)| named != numbered) {
        return Err(JsError::new("`class` and `label` name different classes"));
    }
    let required = Requirements {
        class: named.or(check.class),
        message: check.message.clone(),
        allow_unsealed: check.allow_unsealed,
    };
    let verdict = verify(&verifier, &check, &required)
        .map_or_else(|(cause, reason)| Verdict::Refused { cause, reason }, Verdict::Accepted);
    LAST.set(Some((check.trusted, verifier)));
    to_js(&verdict)
}

fn verify(
    verifier: &Verifier,
    check: &Check,
    required: &Requirements,
) -> Result<Accepted, (Cause, String)> {
    let Link { proof, opening } = Link::from_file(&check.proof).map_err(unreadable)?;
    let given = check
        .opening
        .as_ref()
        .map(|bytes| Opening::from_bytes(bytes))
        .transpose()
        .map_err(unreadable)?;
    let verified = verifier.verify(&proof, required).map_err(rejected)?;
    let opened = given
        .or(opening)
        .map(|opening| Ok((verified.open(&opening)?, ByteBuf::from(opening.input()))));
    let claims = verified.claims().iter().map(|claim| Shown {
        class: claim.class,
        label: claim.label.clone(),
        scores: claim.scores.clone(),
        fingerprint: claim.seal.map(|seal| seal.fingerprint()),
    });
    Ok(Accepted {
        model: verified.model().to_string(),
        message: verified.message().to_owned(),
        sealed: verified.variant().sealed,
        claims: claims.collect(),
        opened: opened.transpose().map_err(rejected)?,
        repeated: verified.repeated_seals(),
    })
}

fn unreadable(error: FormatError) -> (Cause, String) {
    let cause = match error {
        FormatError::Truncated(FileKind::Opening) | FormatError::Damaged(FileKind::Opening) => {
            Cause::BadOpening
        }
        FormatError::Truncated(_) => Cause::Truncated,
        FormatError::Newer(..) => Cause::Newer,
        FormatError::Damaged(_) => Cause::Damaged,
        _ => Cause::NotAProof,
    };
    (cause, error.to_string())
}

fn rejected(rejection: Rejection) -> (Cause, String) {
    let cause = match rejection {
        Rejection::False | Rejection::Malformed | Rejection::Rearranged => Cause::Altered,
        Rejection::OtherModel { .. } => Cause::UnknownModel,
        Rejection::NotCovered(_) | Rejection::DamagedKey => Cause::NotCovered,
        Rejection::Unsealed => Cause::Unsealed,
        Rejection::OtherOpening => Cause::OtherOpening,
        Rejection::OtherClass | Rejection::OtherMessage => Cause::NotAsRequired,
    };
    (cause, rejection.to_string())
}
