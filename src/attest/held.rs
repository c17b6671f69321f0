//! What a front end is given to prove.

use super::{credential::Credential, error::AttestError};
use crate::model::Model;

/// An input, with or without an issuer's word for it.
pub(crate) enum Held {
    Plain(Vec<u8>),
    Attested(Credential),
}

impl Held {
    /// For showing the input, or the model's answer. A prover checks a credential for itself.
    pub(crate) fn checked_input(&self, model: &Model) -> Result<&[u8], AttestError> {
        match self {
            Self::Plain(input) => Ok(input),
            Self::Attested(credential) => credential.checked_input(model),
        }
    }
}
