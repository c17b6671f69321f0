//! What an issuer signs, all of which is public.

mod date;
mod tie;

use super::chunk::Signature;
use crate::{
    format::{Digest, attested},
    input::InputKind,
};
pub use date::{Date, NotADate};
use ed25519_compact::PublicKey;
use serde::Serialize;
use std::fmt;
pub use tie::Tie;

/// The longest subject, in bytes.
pub const MAX_SUBJECT_BYTES: usize = 256;

/// An Ed25519 public key. As text, it is hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IssuerKey(pub [u8; 32]);

impl IssuerKey {
    /// `None` unless this is 64 hexadecimal digits.
    pub fn parse(text: &str) -> Option<Self> {
        let digits: Vec<_> = text.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
        let byte = |at: usize| (16 * digits[2 * at] + digits[2 * at + 1]) as u8;
        (digits.len() == 64).then(|| Self(std::array::from_fn(byte)))
    }
}

impl fmt::Display for IssuerKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Digest(self.0).fmt(f)
    }
}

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
    /// It also covers a model, its rules for reading and a circuit's size, which the verifier supplies.
    pub signature: Signature,
}

/// What a signature is good for. A proof does not say: its verifier knows.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    pub(crate) model: Digest,
    /// The [`InputKind::digest`] by which the issuer read the input. A key file could otherwise pair
    /// one model's digest with rules that make a bad row look good to it.
    pub(crate) reading: Digest,
    /// The commitment is on the bases of 2^k rows.
    pub(crate) k: u32,
}

impl Scope {
    #[cfg(feature = "prover")]
    pub(crate) fn of(model: &crate::model::Model, k: u32) -> Self {
        Self { model: model.digest(), reading: model.input().digest(), k }
    }
}

impl InputKind {
    /// The same for a model and for its key, whichever version stores them.
    pub(crate) fn digest(&self) -> Digest {
        Digest::of(&encoded(b"zkwnn input rules", &self.to_v2()))
    }
}

fn encoded(domain: &[u8], value: &impl Serialize) -> Vec<u8> {
    let mut bytes = domain.to_vec();
    postcard::to_extend(value, &mut bytes).expect("a vector has room for anything");
    bytes
}

impl Terms {
    /// The bytes that are signed.
    pub(crate) fn message(
        &self,
        Scope { model, reading, k }: Scope,
        commitment: [u8; 32],
    ) -> Vec<u8> {
        let signed = attested::SignedTerms {
            model: model.0,
            reading: reading.0,
            k,
            commitment,
            terms: self.into(),
        };
        encoded(b"zkwnn attestation 1", &signed)
    }
}

impl Attestation {
    pub(crate) fn is_signed_for(&self, scope: Scope) -> bool {
        let message = self.terms.message(scope, self.commitment);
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
    type Error = NotADate;

    fn try_from(stored: attested::Terms) -> Result<Self, Self::Error> {
        let attested::Terms { issuer, subject, expires } = stored;
        let expires = expires.map(Date::from_digits).transpose()?;
        Ok(Self { issuer: IssuerKey(issuer), subject, expires })
    }
}
