//! What a model's proofs will cost, known without making one.

use super::{
    chunk::Chunk,
    statement::{Claim, Statement},
};
use crate::{
    circuit::{Circuit, Layout, NoCircuit, Variant},
    model::Model,
};

/// What one proof about a model takes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Cost {
    /// The circuit's rows and columns.
    pub layout: Layout,
    /// An estimate of its time, as a multiple of the built-in model's.
    pub relative_time: f64,
    /// The length of its file, without a message, scores or a bound.
    pub proof_bytes: usize,
}

impl Cost {
    /// For a single proof with the options of `variant`.
    pub fn of(model: &Model, variant: Variant) -> Result<Self, NoCircuit> {
        let layout = Circuit::new(model, Variant { aggregate: false, ..variant })?.layout();
        let statement = Statement {
            model: model.digest(),
            sealed: variant.sealed,
            lookup: variant.lookup,
            message: String::new(),
            place: None,
            bound: None,
            claims: vec![Claim { class: Some(0), scores: None }],
            attestation: None,
        };
        let transcript = vec![0; layout.transcript_bytes(1)];
        let proof_bytes = Chunk::new(statement, transcript).to_bytes().len();
        Ok(Self { layout, relative_time: layout.relative_time(), proof_bytes })
    }
}
