//! A model as a program for the machine: from bytes to wires, to scores, to the public claim.

use super::{
    builder::{Builder, Sum, Trace, Var},
    claim,
    columns::Memory,
    features::Features,
    planner::NoCircuit,
    ram,
    runs::{self, Run},
    table::Table,
    variant::Variant,
};
use crate::{field::Fp, model::Model};

/// All that decides which steps the machine takes.
#[derive(Clone, Debug)]
pub(super) struct Program {
    pub(super) model: Model,
    pub(super) variant: Variant,
    features: Features,
    /// The lookup table, for all but RAM filters with packed entries, which have their own gate.
    pub(super) table: Option<Table>,
    /// How that gate adds the filters up. There are none with a table.
    pub(super) runs: Vec<Run>,
}

impl Program {
    pub(super) fn new(
        model: &Model,
        variant: Variant,
        table: Option<Table>,
    ) -> Result<Self, NoCircuit> {
        let runs = if table.is_none() { runs::of(model)? } else { Vec::new() };
        Ok(Self { model: model.clone(), variant, features: Features::new(model), table, runs })
    }

    pub(super) fn trace(&self, input: &[u8], instance: &[Fp]) -> Trace {
        let mut builder = Builder::new();
        let scores = self.scores(&mut builder, input);
        if self.model.readout().has_margin() {
            claim::check_margin(&mut builder, &scores, instance);
        } else {
            claim::check_class(&mut builder, &scores, self.model.highest_score(), instance);
        }
        builder.finish()
    }

    /// A trace whose steps are those of every input, and whose values mean nothing.
    pub(super) fn trace_blank(&self) -> Trace {
        let instance = vec![Fp::zero(); claim::most_instance_rows(self.model.classes())];
        self.trace(&vec![0; self.model.input().bytes()], &instance)
    }

    pub(super) fn scores(&self, builder: &mut Builder, input: &[u8]) -> Vec<Var> {
        let wires = self.features.wires(builder, &self.model, input, self.variant.sealed);
        let mut scores = match &self.table {
            None => ram::scores(builder, &self.model, &self.runs, &wires),
            Some(table) => table.scores(builder, &self.model, &wires),
        };
        if self.model.parts().has_floor() {
            scores.push(floor(builder, self.model.filters() as u64, &scores));
        }
        scores
    }
}

/// The votes that some classes lack on average, rounded up. None has more than `filters`.
fn floor(builder: &mut Builder, filters: u64, scores: &[Var]) -> Var {
    let classes = scores.len() as u64;
    let total = scores.iter().fold(0u64, |total, &score| total.wrapping_add(builder.small(score)));
    let floor = builder.unsigned("floor", Fp::from(filters) - Fp::from(total / classes), 16);
    let rest = Fp::from(total) + (builder.value(floor) - Fp::from(filters)) * Fp::from(classes);
    let rest = builder.unsigned("floor's rest", rest, 8);
    builder.at_most(rest, classes - 1);

    let total = Sum::of_all(scores.iter().copied());
    builder.require(total.plus(classes, floor).minus(classes * filters, Var::ONE), rest);
    floor
}

/// The columns that hold a model's votes, with this lookup table or with none.
pub(super) fn memory(model: &Model, table: Option<Table>) -> Memory {
    match table {
        None => Memory::Ram { fan_in: model.parts().fan_in },
        Some(table) => Memory::Table { words: table.encoding().words(model) },
    }
}
