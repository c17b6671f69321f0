//! Whether an attestation counts. Anyone can sign, so that is the verifier's choice.

use super::issuer::Issuer;
use crate::proof::{Date, Terms};
use serde::{Deserialize, Serialize};

/// Whose word a verifier takes, and about whom.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trust {
    /// One of these must have signed.
    pub issuers: Vec<Issuer>,
    /// The subject that they must have signed, byte for byte.
    pub subject: Option<String>,
}

/// An attestation's [`Terms`] as they stood when it was checked. They are worth nothing unless
/// the issuer is trusted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signed {
    /// The signer's key, in hexadecimal.
    pub issuer: String,
    /// Whom or what the signer says that the input is about.
    pub subject: String,
    /// The last day on which it counts.
    pub expires: Option<String>,
    /// Whether that day had passed.
    pub is_expired: bool,
}

/// Why nobody who is trusted vouches for an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Distrust {
    /// There is no attestation.
    #[error("the proof is unattested: no issuer has signed its input")]
    Unattested,
    /// Its key is none of the trusted ones.
    #[error("the proof's input is signed by another key than a required issuer's")]
    OtherIssuer,
    /// It is about someone else.
    #[error("the proof's input is attested for another subject than the required one")]
    OtherSubject,
    /// Its last day has passed.
    #[error("the attestation of the proof's input has expired")]
    Expired,
}

impl Signed {
    pub(crate) fn new(terms: &Terms, today: Date) -> Self {
        Self {
            issuer: terms.issuer.to_string(),
            subject: terms.subject.clone(),
            expires: terms.expires.map(|date| date.to_string()),
            is_expired: terms.expires.is_some_and(|last_day| last_day < today),
        }
    }
}

impl Trust {
    /// The trusted issuer who vouches for an input on which `signed` is the signature, if any.
    pub fn voucher(&self, signed: Option<&Signed>) -> Result<&Issuer, Distrust> {
        let signed = signed.ok_or(Distrust::Unattested)?;
        let issuer = self.find(&signed.issuer).ok_or(Distrust::OtherIssuer)?;
        if self.subject.as_ref().is_some_and(|subject| *subject != signed.subject) {
            Err(Distrust::OtherSubject)
        } else if signed.is_expired {
            Err(Distrust::Expired)
        } else {
            Ok(issuer)
        }
    }

    /// The trusted issuer with this key, which is in hexadecimal.
    pub fn find(&self, key: &str) -> Option<&Issuer> {
        self.issuers.iter().find(|issuer| issuer.key.to_string() == key)
    }
}
