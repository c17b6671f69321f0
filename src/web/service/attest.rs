//! Issuers and credentials, as the page and JavaScript get them.

use crate::{
    attest::{Credential, IssuerSecret},
    model::Model,
    web::state::ReadCredential,
};
use serde_bytes::ByteBuf;
use wasm_bindgen::JsError;

/// The secret file, and the public one.
pub(super) fn new_issuer(name: &str) -> Result<(ByteBuf, String), JsError> {
    let secret = IssuerSecret::generate()?;
    Ok((secret.to_bytes().into(), secret.issuer(name).to_text()))
}

pub(super) fn read_credential(file: &[u8], model: &Model) -> Result<ReadCredential, JsError> {
    let credential = Credential::from_bytes(file)?;
    let input = credential.checked_input(model)?;
    Ok(ReadCredential {
        input: input.to_vec().into(),
        shown: model.input().show(input).unwrap_or_default(),
        signed: credential.signed(),
    })
}
