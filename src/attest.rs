//! Inputs that someone vouches for. docs/attestation.md specifies the protocol.
//!
//! An issuer commits to an input and signs the commitment. Its holder then proves results about
//! that input, each with a [`Tie`] from the proof's own seal to the issuer's commitment.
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

mod attestation;
#[cfg(feature = "prover")]
mod attester;
#[cfg(feature = "prover")]
mod credential;
mod date;
#[cfg(feature = "prover")]
mod error;
mod issuer;
#[cfg(feature = "prover")]
mod secret;
#[cfg(feature = "disk")]
mod table;
#[cfg(all(test, feature = "prover"))]
mod tests;
mod tie;
mod trust;

pub use attestation::{Attestation, MAX_SUBJECT_BYTES, Terms};
pub use date::{Date, NotADate};
pub use issuer::{Issuer, IssuerError, IssuerKey};
#[cfg(feature = "disk")]
pub use table::{INDEX_FILE, Issued, TableFault};
pub use tie::Tie;
pub use trust::{Distrust, Signed, Trust};
#[cfg(feature = "prover")]
pub use {attester::Attester, credential::Credential, error::AttestError, secret::IssuerSecret};
