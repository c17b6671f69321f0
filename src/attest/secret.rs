//! What an issuer signs with.

use super::{error::AttestError, issuer::Issuer};
use crate::{
    format::{Digest, FileKind, FormatError, Stored, attested},
    proof::{IssuerKey, Signature},
};
use ed25519_compact::{KeyPair, Seed};

/// Whoever has this can vouch for any input in its issuer's name.
#[derive(Clone)]
pub struct IssuerSecret {
    seed: [u8; 32],
    pair: KeyPair,
}

impl IssuerSecret {
    /// A new issuer's, from the operating system's randomness.
    pub fn generate() -> Result<Self, AttestError> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed).map_err(AttestError::Randomness)?;
        Ok(Self::from_seed(seed))
    }

    fn from_seed(seed: [u8; 32]) -> Self {
        // Hashing keeps clear of the all-zero seed, which the library refuses.
        Self { seed, pair: KeyPair::from_seed(Seed::new(Digest::of(&seed).0)) }
    }

    /// Reads a `.secret` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let attested::IssuerSecret { seed, key } = attested::IssuerSecret::decode(bytes)?;
        let secret = Self::from_seed(seed);
        // A damaged seed would be another issuer's, whom nobody trusts.
        if secret.key().0 == key {
            Ok(secret)
        } else {
            Err(FormatError::Damaged(FileKind::IssuerSecret))
        }
    }

    /// Its `.secret` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        attested::IssuerSecret { seed: self.seed, key: self.key().0 }.encode()
    }

    /// The public part.
    pub fn key(&self) -> IssuerKey {
        IssuerKey(*self.pair.pk)
    }

    /// The public part, under a name.
    pub fn issuer(&self, name: &str) -> Issuer {
        Issuer { key: self.key(), name: name.to_owned() }
    }

    pub(super) fn sign(&self, message: &[u8]) -> Signature {
        *self.pair.sk.sign(message, None)
    }
}
