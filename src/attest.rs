//! Inputs that someone vouches for. docs/attestation.md specifies the protocol.
//!
//! An issuer commits to an input and signs the commitment. Its holder then proves results about
//! that input, each with a [`crate::proof::Tie`] from the proof's own seal to the issuer's commitment.
//!
//! ```
//! # #[cfg(feature = "prover")] {
//! use zkwnn::{Model, Prover, Requirements, Verifier, attest::*};
//!
//! let model = Model::digits();
//! let secret = IssuerSecret::generate()?;
//! let credential = Attester::new(&model, &secret)?.attest(&[0; 784], "Ada", None)?;
//!
//! let proved = Prover::new(&model)?.prove_attested(&credential, &Default::default())?;
//!
//! let trust = Trust { issuers: vec![secret.issuer("bank")], subject: Some("Ada".into()) };
//! let required = Requirements { trust: Some(trust), ..Default::default() };
//! let verified = Verifier::new(&model).verify(&proved.proof, &required)?;
//! assert_eq!(verified.voucher().unwrap().name, "bank");
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "prover")]
mod attester;
#[cfg(feature = "prover")]
mod credential;
#[cfg(feature = "prover")]
mod error;
#[cfg(any(feature = "cli", feature = "web"))]
mod held;
mod issuer;
#[cfg(feature = "prover")]
mod secret;
#[cfg(feature = "disk")]
mod table;
#[cfg(all(test, feature = "prover"))]
mod tests;
mod trust;

pub use crate::proof::{Date, IssuerKey};
#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) use held::Held;
pub use issuer::{Issuer, IssuerError};
#[cfg(feature = "disk")]
pub use table::{INDEX_FILE, Issued, TableFault};
pub use trust::{Distrust, Signed, Trust};
#[cfg(feature = "prover")]
pub use {attester::Attester, credential::Credential, error::AttestError, secret::IssuerSecret};
