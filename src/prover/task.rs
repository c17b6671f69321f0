//! What a back end is given to prove, and how it tells of its progress.

use crate::{circuit::Advice, field::Fp};
use rand_chacha::ChaCha20Rng;
use serde::{Deserialize, Serialize};

/// One transcript's private and public values, and its randomness.
pub(super) struct Task {
    pub(super) advice: Vec<Advice>,
    pub(super) instances: Vec<Vec<Fp>>,
    pub(super) rng: ChaCha20Rng,
}

/// How far a proof has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// Running the model inside the circuit.
    Witness,
    /// Committing to the hidden values.
    Commitments,
    /// Showing that they satisfy every constraint.
    Constraints,
    /// Opening the commitments at a random point.
    Opening,
}
