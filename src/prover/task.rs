//! What a back end is given to prove, and how it tells of its progress.

use super::column::Blinding;
use crate::{
    circuit::Cells,
    field::{Fp, Words},
};
use rand_chacha::ChaCha20Rng;
use serde::{Deserialize, Serialize};

/// One input's private and public values.
pub(super) struct Assignment {
    pub(super) cells: Cells,
    pub(super) instance: Vec<Fp>,
    /// One for each advice column.
    pub(super) blinding: Vec<Blinding>,
}

impl Assignment {
    pub(super) fn add_column(&mut self, rows: Vec<Words>, blinding: Blinding) {
        self.cells.push(rows);
        self.blinding.push(blinding);
    }
}

/// What one chunk is made of: a single proof's one input, or all that are to be folded.
pub(super) struct Work {
    pub(super) inputs: Vec<Assignment>,
    pub(super) rng: ChaCha20Rng,
}

/// One run of halo2's protocol.
pub(super) struct Task {
    pub(super) assignment: Assignment,
    /// For all that is drawn after the advice columns' blinding.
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
