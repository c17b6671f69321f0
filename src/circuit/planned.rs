//! A model's program, at the size that the planner chose for it.

use super::{
    columns::Layout,
    placement::{self, Structure},
    planner::{self, NoCircuit},
    program::{self, Program},
    variant::Variant,
};
use crate::model::Model;

/// One model's circuit.
#[derive(Clone, Debug)]
pub struct Circuit {
    pub(super) program: Program,
    /// These are all of the layout that the program does not decide.
    k: u32,
    lanes: usize,
}

impl Circuit {
    /// Picks the cheapest layout in which the model fits.
    pub fn new(model: &Model, variant: Variant) -> Result<Self, NoCircuit> {
        let (program, Layout { k, lanes, .. }) = planner::plan(model, variant)?;
        Ok(Self { program, k, lanes })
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
        let memory = program::memory(self.model(), self.program.table);
        Layout::new(self.k, self.lanes, self.variant(), memory)
    }

    /// The fixed columns and the copies, which no input changes.
    pub(crate) fn structure(&self) -> Structure {
        placement::structure(&self.program, self.layout(), &self.program.trace_blank())
    }

    /// How many cells an input fills, which rows that only a table needs do not add to.
    #[cfg(feature = "prover")]
    pub(crate) fn cells_per_input(&self) -> usize {
        placement::heights(self.layout(), &self.program.trace_blank()).into_iter().sum()
    }

    /// The advice columns for an input of the model's length, given its instance column.
    #[cfg(any(feature = "prover", test))]
    pub(crate) fn cells(&self, input: &[u8], instance: &[crate::field::Fp]) -> placement::Cells {
        placement::cells(self.layout(), &self.program.trace(input, instance))
    }

    #[cfg(test)]
    pub(crate) fn advice(&self, input: &[u8], instance: &[crate::field::Fp]) -> placement::Advice {
        self.layout().advice(&self.cells(input, instance))
    }
}
