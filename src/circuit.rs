//! The circuit: from an input's bytes to its class, with nothing in between left unchecked.
//!
//! Five gates and one lookup (`gates`) make a small machine. A model becomes a program for that
//! machine (`builder`), which is then laid out in columns (`placement`). docs/circuit.md is
//! the specification.

mod builder;
mod chip;
mod claim;
mod columns;
mod features;
mod gadgets;
pub(crate) mod gates;
mod hash;
mod placement;
mod planner;
mod ram;
mod residue;
mod standalone;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod variant;

use crate::{field::Fp, model::Model};
use builder::{Builder, Trace, Var};
pub use chip::{WnnChip, WnnConfig, WnnOutputs};
pub(crate) use claim::instance;
#[cfg(feature = "prover")]
pub(crate) use columns::Columns;
pub use columns::Layout;
pub(crate) use columns::Memory;
use features::Features;
pub(crate) use placement::{Advice, Cell, Structure};
#[cfg(feature = "prover")]
pub(crate) use standalone::Standalone;
use table::Table;
pub use variant::{Lookup, Variant};

/// The model does not fit in the largest circuit.
#[derive(Debug, thiserror::Error)]
#[error("this model needs a circuit of more than 2^{} rows, which is the limit", Layout::MAX_K)]
pub struct TooLarge;

/// One model's circuit.
#[derive(Clone, Debug)]
pub struct Circuit {
    program: Program,
    layout: Layout,
}

/// All that decides which steps the machine takes.
#[derive(Clone, Debug)]
struct Program {
    model: Model,
    variant: Variant,
    features: Features,
    /// The lookup table, for all but RAM filters with packed entries, which have their own gate.
    table: Option<Table>,
}

impl Circuit {
    /// Picks the cheapest layout in which the model fits.
    pub fn new(model: &Model, variant: Variant) -> Result<Self, TooLarge> {
        planner::plan(model, variant)
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.program.model
    }

    /// The options.
    pub fn variant(&self) -> Variant {
        self.program.variant
    }

    /// The rows and columns.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The fixed columns and the copies, which no input changes.
    pub(crate) fn structure(&self) -> Structure {
        placement::structure(self, &self.program.trace_blank())
    }

    /// The advice columns for an input of the model's length, given its [`instance`].
    #[cfg(any(feature = "prover", test))]
    pub(crate) fn advice(&self, input: &[u8], instance: &[Fp]) -> Advice {
        placement::advice(self.layout, &self.program.trace(input, instance))
    }
}

impl Program {
    fn trace(&self, input: &[u8], instance: &[Fp]) -> Trace {
        let mut builder = Builder::new();
        let scores = self.scores(&mut builder, input);
        claim::check(&mut builder, &scores, self.model.filters(), instance);
        builder.finish()
    }

    /// A trace whose steps are those of every input, and whose values mean nothing.
    fn trace_blank(&self) -> Trace {
        let instance = instance(Fp::zero(), self.model.classes(), 0, None);
        self.trace(&vec![0; self.model.input().bytes()], &instance)
    }

    fn scores(&self, builder: &mut Builder, input: &[u8]) -> Vec<Var> {
        let wires = self.features.wires(builder, &self.model, input, self.variant.sealed);
        match &self.table {
            None => ram::scores(builder, &self.model, &wires),
            Some(table) => table.scores(builder, &self.model, &wires),
        }
    }
}
