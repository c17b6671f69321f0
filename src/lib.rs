//! Zero-knowledge proofs of what a weightless neural network says about a private input.
//!
//! ```
//! # #[cfg(all(feature = "prover", feature = "train"))] {
//! use zkwnn::{DataOptions, Dataset, Model, Prover, Verifier};
//!
//! let options = DataOptions { label: Some("size".into()), ..Default::default() };
//! let model = Model::train(&Dataset::open("tests/fixtures/pets.csv", &options)?)?;
//! let row = model.input().read(b"weight,height,coat\n52.4,66.4,curly")?;
//! let proved = Prover::new(&model)?.prove(&row, &Default::default())?;
//! let verified = Verifier::new(&model).verify(&proved.proof, &Default::default())?;
//! assert_eq!(verified.claims()[0].label, "large");
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Everything at the root blocks, and threads may share a prover or a verifier. The module `prover`
//! has the `async` prover that a browser needs.
//!
//! The modules follow the data: [`input`], [`model`], [`circuit`], then a prover and
//! [`verifier`], which share only [`proof`] and the proof system under it.

pub mod attest;
#[cfg(feature = "disk")]
pub mod batch;
#[cfg(any(feature = "python", feature = "web"))]
mod binding;
#[cfg(feature = "prover")]
mod blocking;
pub mod challenge;
pub mod circuit;
#[cfg(feature = "train")]
pub mod classifier;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "prover")]
pub mod compute;
#[cfg(feature = "disk")]
pub mod disk;
#[cfg(feature = "train")]
pub mod evolve;
mod field;
#[cfg(feature = "disk")]
pub mod folder;
pub mod format;
#[cfg(feature = "import")]
pub mod import;
pub mod input;
pub mod model;
pub mod proof;
mod proof_system;
#[cfg(feature = "prover")]
pub mod prover;
#[cfg(feature = "python")]
mod python;
pub mod text;
#[cfg(feature = "train")]
pub mod train;
pub mod verifier;
#[cfg(feature = "web")]
#[doc(hidden)]
pub mod web;
// The page's state needs no browser, so its tests run natively.
#[cfg(all(test, feature = "prover", not(feature = "web")))]
#[doc(hidden)]
pub mod web {
    pub mod state;
}

#[cfg(feature = "files")]
pub use input::{DataOptions, Dataset};
#[cfg(feature = "disk")]
pub use proof_system::{Deriving, on_deriving};
#[cfg(feature = "prover")]
pub use {
    blocking::Prover,
    prover::{Disclosure, Proved},
};
pub use {
    model::Model,
    proof::{Key, Opening, Proof},
    verifier::{Requirements, Verdict, Verifier},
};
