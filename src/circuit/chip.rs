//! The circuit as a halo2 chip, for our own keys and for use inside other circuits.

use super::{
    Advice, Circuit, Layout, Structure, TooLarge, Variant,
    builder::Builder,
    claim,
    gates::{self, Constants, Row, Sink},
    placement::{self, Cell},
};
use crate::{
    field::{self, Fp},
    model::Model,
};
use ff::Field;
use halo2_proofs::{
    circuit::{AssignedCell, Layouter, Region, Value},
    plonk::{self, Column, ConstraintSystem, Error, Expression, TableColumn},
    poly::Rotation,
};

type Assigned = AssignedCell<Fp, Fp>;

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

/// The columns of a [`WnnChip`].
#[derive(Clone, Debug)]
pub struct WnnConfig {
    advice: Vec<Column<plonk::Advice>>,
    fixed: Vec<Column<plonk::Fixed>>,
    table: Vec<TableColumn>,
}

impl WnnChip {
    /// Plans the chip for one model.
    pub fn new(model: &Model) -> Result<Self, TooLarge> {
        Circuit::new(model, Variant::default()).map(Self)
    }

    /// The fewest rows that a circuit with this chip can have.
    pub fn rows(&self) -> usize {
        self.0.layout.rows()
    }

    /// Adds the chip's columns and gates.
    pub fn configure(&self, meta: &mut ConstraintSystem<Fp>) -> WnnConfig {
        WnnConfig::new(meta, self.0.layout)
    }

    /// Classifies an input. The input's columns must have equality enabled.
    pub fn assign(
        &self,
        config: &WnnConfig,
        mut layouter: impl Layouter<Fp>,
        input: &[Assigned],
    ) -> Result<WnnOutputs, Error> {
        let Circuit { program, layout } = &self.0;
        if input.len() != program.model.input().bytes() {
            return Err(Error::Synthesis);
        }
        let run = |bytes: &[u8]| {
            let mut builder = Builder::new();
            let mut outputs = program.scores(&mut builder, bytes);
            outputs.push(claim::class(&mut builder, &outputs, program.model.filters()));
            (builder.finish(), outputs)
        };
        let (blank, outputs) = run(&vec![0; input.len()]);
        let (structure, outputs) =
            (placement::structure(&self.0, &blank), placement::cells_of(*layout, &blank, &outputs));
        let bytes =
            input.iter().map(|cell| cell.value().map(|&value| field::words(value)[0] as u8));
        let bytes: Value<Vec<u8>> = bytes.collect();
        let advice = bytes.map(|bytes| placement::advice(*layout, &run(&bytes).0));

        config.assign(&mut layouter, &structure, advice.as_ref(), |region, cells| {
            for (given, own) in input.iter().zip(&cells[0]) {
                region.constrain_equal(given.cell(), own.cell())?;
            }
            let mut scores: Vec<_> =
                outputs.iter().map(|at| cells[at.column][at.row].clone()).collect();
            Ok(WnnOutputs { class: scores.pop().expect("the class comes last"), scores })
        })
    }
}

impl WnnConfig {
    pub(super) fn new(meta: &mut ConstraintSystem<Fp>, layout: Layout) -> Self {
        let columns = layout.columns();
        let advice: Vec<_> = columns.reach.iter().map(|_| meta.advice_column()).collect();
        let fixed: Vec<_> = (0..columns.plain_fixed()).map(|_| meta.fixed_column()).collect();
        let table = (fixed.len()..columns.fixed).map(|_| meta.lookup_table_column()).collect();
        let config = Self { advice, fixed, table };

        // A proof lists evaluations in the order of their first query. Querying everything in
        // column order, for the first gate, gives our prover an order that it can know.
        let mut row = Queries::default();
        let mut constraints = Vec::new();
        meta.create_gate(if layout.variant.sealed { "input" } else { "arithmetic" }, |cells| {
            for (&column, &reach) in config.advice.iter().zip(&columns.reach) {
                let rotations = (0..reach as i32).map(Rotation);
                row.advice.push(rotations.map(|at| cells.query_advice(column, at)).collect());
            }
            row.fixed = config.fixed.iter().map(|&column| cells.query_fixed(column)).collect();
            gates::constrain(
                &columns,
                &Constants::new(Expression::Constant),
                &row,
                &mut constraints,
            );
            [constraints.remove(0).1]
        });
        for (gate, constraint) in constraints {
            meta.create_gate(gate, |_| [constraint]);
        }
        if let Some(lookup) = &columns.lookup {
            let (enabled, parts) = gates::looked_up(&columns, lookup, &row);
            let parts = parts.map(|part| enabled.clone() * part);
            meta.lookup(|_| parts.zip(config.table.iter().copied()).collect());
        }
        meta.set_minimum_degree(layout.degree().max(meta.degree()));
        columns.copied.iter().for_each(|&column| meta.enable_equality(config.advice[column]));
        config
    }

    /// Fills the columns, and lets `finish` use the advice cells, by column and row.
    pub(super) fn assign<T>(
        &self,
        layouter: &mut impl Layouter<Fp>,
        structure: &Structure,
        advice: Value<&Advice>,
        finish: impl Fn(&mut Region<'_, Fp>, &[Vec<Assigned>]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (plain, table) = structure.fixed.split_at(self.fixed.len());
        if !table.is_empty() {
            layouter.assign_table(
                || "votes",
                |mut rows| {
                    for (&column, values) in self.table.iter().zip(table) {
                        for (row, &value) in
                            values[..structure.layout.capacity()].iter().enumerate()
                        {
                            rows.assign_cell(|| "", column, row, || Value::known(value))?;
                        }
                    }
                    Ok(())
                },
            )?;
        }
        layouter.assign_region(
            || "weightless network",
            |mut region| {
                for (&column, values) in self.fixed.iter().zip(plain) {
                    for (row, &value) in values.iter().enumerate().filter(|(_, v)| **v != Fp::ZERO)
                    {
                        region.assign_fixed(|| "", column, row, || Value::known(value))?;
                    }
                }
                let mut cells = Vec::new();
                for (index, &column) in self.advice.iter().enumerate() {
                    let rows = (0..structure.layout.usable_rows()).map(|row| {
                        region.assign_advice(
                            || "",
                            column,
                            row,
                            || advice.map(|all| all[index][row]),
                        )
                    });
                    cells.push(rows.collect::<Result<Vec<_>, _>>()?);
                }
                let cell = |Cell { column, row }| cells[column][row].cell();
                for &[a, b] in &structure.copies {
                    region.constrain_equal(cell(a), cell(b))?;
                }
                finish(&mut region, &cells)
            },
        )
    }
}

#[derive(Default)]
struct Queries {
    advice: Vec<Vec<Expression<Fp>>>,
    fixed: Vec<Expression<Fp>>,
}

impl Row<Expression<Fp>> for Queries {
    fn advice(&self, column: usize, rows_below: usize) -> Expression<Fp> {
        self.advice[column][rows_below].clone()
    }

    fn fixed(&self, column: usize) -> Expression<Fp> {
        self.fixed[column].clone()
    }
}

impl<A> Sink<A> for Vec<(&'static str, A)> {
    fn require(&mut self, gate: &'static str, zero: A) {
        self.push((gate, zero));
    }
}
