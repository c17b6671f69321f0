//! halo2 as this crate uses it: its parameters, its verifying keys, and the shape of its proofs.
//!
//! The prover and the verifier both build on this. It knows a circuit only by its layout and its
//! fixed structure, and uses halo2's arithmetic alone.

#[cfg(feature = "disk")]
mod cache;
#[cfg(feature = "disk")]
mod derivation;
pub(crate) mod fold;
mod key;
pub(crate) mod params;
mod short;
#[cfg(test)]
mod tests;
mod transcript;
#[cfg(feature = "web")]
pub(crate) mod web;

#[cfg(feature = "disk")]
pub use cache::{Deriving, on_deriving};
pub(crate) use key::{CircuitKey, transcript_hash};
pub(crate) use short::PublicColumns;
