//! What an issuer signs, all of which is public.

use super::{date::Date, issuer::IssuerKey};
use crate::{
    format::{Digest, attested},
    proof::Signature,
};
use ed25519_compact::PublicKey;

/// The longest subject, in bytes.
pub const MAX_SUBJECT_BYTES: usize = 256;

const DOMAIN: &[u8] = b"zkwnn attestation 1";

/// Who vouches for an input, about whom, and for how long.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms {
    /// Who signed.
    pub issuer: IssuerKey,
    /// Whom or what the input is about. May be empty.
    pub subject: String,
    /// The last day on which it counts.
    pub expires: Option<Date>,
}

/// An issuer's signed commitment to an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attestation {
    /// What the issuer says of it.
    pub terms: Terms,
    /// It hides the input, and is the same in all proofs from one credential.
    pub commitment: [u8; 32],
    /// It also covers a model and a circuit's size, which the verifier supplies.
    pub signature: Signature,
}

impl Terms {
    /// The bytes that are signed for a commitment on the bases of 2^k rows.
    pub(super) fn message(&self, Digest(model): Digest, k: u32, commitment: [u8; 32]) -> Vec<u8> {
        let mut message = DOMAIN.to_vec();
        let signed = attested::SignedTerms { model, k, commitment, terms: self.into() };
        postcard::to_extend(&signed, &mut message).expect("a vector has room for anything");
        message
    }
}

impl Attestation {
    /// Whether its issuer signed it for this model, in a circuit of 2^k rows.
    pub(crate) fn is_signed_for(&self, model: Digest, k: u32) -> bool {
        let message = self.terms.message(model, k, self.commitment);
        let signature = ed25519_compact::Signature::new(self.signature);
        PublicKey::new(self.terms.issuer.0).verify(message, &signature).is_ok()
    }
}

impl From<&Terms> for attested::Terms {
    fn from(Terms { issuer, subject, expires }: &Terms) -> Self {
        Self { issuer: issuer.0, subject: subject.clone(), expires: expires.map(Date::digits) }
    }
}

impl TryFrom<attested::Terms> for Terms {
    type Error = super::NotADate;

    fn try_from(stored: attested::Terms) -> Result<Self, Self::Error> {
        let attested::Terms { issuer, subject, expires } = stored;
        let expires = expires.map(Date::from_digits).transpose()?;
        Ok(Self { issuer: IssuerKey(issuer), subject, expires })
    }
}
