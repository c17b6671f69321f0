//! The circuit as a halo2 chip, for use inside other circuits.

use super::{
    builder::{Builder, Trace, Var},
    claim,
    config::{Assigned, WnnConfig},
    placement,
    planned::Circuit,
    planner::NoCircuit,
    variant::Variant,
};
use crate::{
    field::{self, Fp},
    model::Model,
};
use halo2_proofs::{
    circuit::{Layouter, Value},
    plonk::{ConstraintSystem, Error},
};

/// Computes a model's scores from cells that hold its input, and checks that those are bytes.
///
/// It brings its own columns, and takes one region of nearly [`WnnChip::rows`] rows.
#[derive(Clone, Debug)]
pub struct WnnChip(Circuit);

/// The cells that a [`WnnChip`] computes.
#[derive(Clone, Debug)]
pub struct WnnOutputs {
    /// Each class's score.
    pub scores: Vec<Assigned>,
    /// The number of the class with the highest score, the lowest in a tie.
    pub class: Assigned,
}

impl WnnChip {
    /// Plans the chip for one model.
    pub fn new(model: &Model) -> Result<Self, NoCircuit> {
        Circuit::new(model, Variant::default()).map(Self)
    }

    /// The fewest rows that a circuit with this chip can have.
    pub fn rows(&self) -> usize {
        self.0.layout().rows()
    }

    /// Adds the chip's columns and gates.
    pub fn configure(&self, meta: &mut ConstraintSystem<Fp>) -> WnnConfig {
        WnnConfig::new(meta, self.0.layout())
    }

    /// Classifies an input. The input's columns must have equality enabled.
    pub fn assign(
        &self,
        config: &WnnConfig,
        mut layouter: impl Layouter<Fp>,
        input: &[Assigned],
    ) -> Result<WnnOutputs, Error> {
        if input.len() != self.0.model().input().bytes() {
            return Err(Error::Synthesis);
        }
        let layout = self.0.layout();
        let (blank, outputs) = self.trace(&vec![0; input.len()]);
        let structure = placement::structure(&self.0.program, layout, &blank);
        let outputs = placement::cells_of(layout, &blank, &outputs);

        // A cell that holds more than its low byte then fails its copy.
        let low_byte = |&value: &Fp| field::words(value)[0] as u8;
        let bytes: Value<Vec<u8>> = input.iter().map(|cell| cell.value().map(low_byte)).collect();
        let advice = bytes.map(|bytes| {
            let (trace, _) = self.trace(&bytes);
            layout.advice(&placement::cells(layout, &trace))
        });

        config.assign(&mut layouter, &structure, advice.as_ref(), |region, cells| {
            let input_column = &cells[0];
            for (given, own) in input.iter().zip(input_column) {
                region.constrain_equal(given.cell(), own.cell())?;
            }
            let mut scores: Vec<_> =
                outputs.iter().map(|at| cells[at.column][at.row].clone()).collect();
            let class = scores.pop().expect("the class comes last");
            Ok(WnnOutputs { scores, class })
        })
    }

    /// The program with a private class in place of the public claim. Also gives the variables for
    /// the scores and then the class.
    fn trace(&self, input: &[u8]) -> (Trace, Vec<Var>) {
        let mut builder = Builder::new();
        let mut outputs = self.0.program.scores(&mut builder, input);
        let class = claim::class(&mut builder, &outputs, self.0.model().highest_score());
        outputs.push(class);
        (builder.finish(), outputs)
    }
}
