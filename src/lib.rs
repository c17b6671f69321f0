//! Zero-knowledge proofs of what a weightless neural network says about a private input.
//!
//! ```
//! # #[cfg(feature = "prover")]
//! # pollster::block_on(async {
//! use zkwnn::{circuit::Variant, input, model::Model, prover::*, verifier::*};
//!
//! let model = Model::digits();
//! let seven = input::normalise_strokes(&[vec![[0.0, 0.0], [60.0, 0.0], [20.0, 100.0]]])?;
//!
//! let prover = Prover::new(&model, Variant::default(), Backend::Cpu).await?;
//! let proved = prover.prove(&seven, &Disclosure::default()).await?;
//!
//! let verified = Verifier::new(&model).verify(&proved.proof, &Requirements::default())?;
//! assert_eq!(verified.claims()[0].label, "7");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! # }).unwrap();
//! ```
//!
//! The modules follow the data: [`input`], [`model`], [`circuit`], then a prover and
//! [`verifier`], which share only [`proof`].

#[cfg(feature = "disk")]
pub mod batch;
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
pub mod input;
pub mod model;
pub mod proof;
mod proof_system;
#[cfg(feature = "prover")]
pub mod prover;
pub mod text;
#[cfg(feature = "train")]
pub mod train;
pub mod verifier;
#[cfg(feature = "web")]
#[doc(hidden)]
pub mod web;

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
