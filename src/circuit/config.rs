//! Hands the columns, the gates and their values to halo2.

use super::{
    columns::Layout,
    gates::{self, Constants, Row, Sink},
    placement::{Advice, Cell, Structure},
};
use crate::field::Fp;
use ff::Field;
use halo2_proofs::{
    circuit::{AssignedCell, Layouter, Region, Table, Value},
    plonk::{self, Column, ConstraintSystem, Error, Expression, TableColumn},
    poly::Rotation,
};

pub(super) type Assigned = AssignedCell<Fp, Fp>;

/// The columns of a [`WnnChip`](super::WnnChip).
#[derive(Clone, Debug)]
pub struct WnnConfig {
    advice: Vec<Column<plonk::Advice>>,
    fixed: Vec<Column<plonk::Fixed>>,
    table: Vec<TableColumn>,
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
        let first_gate = match (layout.is_finishing, layout.variant.sealed) {
            (true, _) => "ends",
            (false, true) => "input",
            (false, false) => "arithmetic",
        };
        meta.create_gate(first_gate, |cells| {
            for (&column, &reach) in config.advice.iter().zip(&columns.reach) {
                let rotations = (0..reach as i32).map(Rotation);
                row.advice.push(rotations.map(|at| cells.query_advice(column, at)).collect());
            }
            row.fixed = config.fixed.iter().map(|&column| cells.query_fixed(column)).collect();
            let numbers = Constants::new(Expression::Constant);
            gates::constrain(&columns, &numbers, &row, &mut constraints);
            let (_, first_constraint) = constraints.remove(0);
            [first_constraint]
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
        for &column in &columns.copied {
            meta.enable_equality(config.advice[column]);
        }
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
        let layout = structure.layout;
        let (plain, table) = structure.fixed.split_at(self.fixed.len());
        if !table.is_empty() {
            layouter.assign_table(|| "votes", |rows| self.assign_table(rows, layout, table))?;
        }
        layouter.assign_region(
            || "weightless network",
            |mut region| {
                self.assign_fixed(&mut region, plain)?;
                let cells = self.assign_advice(&mut region, layout, advice)?;
                let cell = |Cell { column, row }| cells[column][row].cell();
                for &[a, b] in &structure.copies {
                    region.constrain_equal(cell(a), cell(b))?;
                }
                finish(&mut region, &cells)
            },
        )
    }

    fn assign_table(
        &self,
        mut table: Table<'_, Fp>,
        layout: Layout,
        columns: &[Vec<Fp>],
    ) -> Result<(), Error> {
        for (&column, values) in self.table.iter().zip(columns) {
            for (row, &value) in values[..layout.capacity()].iter().enumerate() {
                table.assign_cell(|| "", column, row, || Value::known(value))?;
            }
        }
        Ok(())
    }

    fn assign_fixed(&self, region: &mut Region<'_, Fp>, columns: &[Vec<Fp>]) -> Result<(), Error> {
        for (&column, values) in self.fixed.iter().zip(columns) {
            for (row, &value) in values.iter().enumerate() {
                // A cell is zero unless assigned, and halo2 refuses any on the blinding rows.
                if value != Fp::ZERO {
                    region.assign_fixed(|| "", column, row, || Value::known(value))?;
                }
            }
        }
        Ok(())
    }

    fn assign_advice(
        &self,
        region: &mut Region<'_, Fp>,
        layout: Layout,
        advice: Value<&Advice>,
    ) -> Result<Vec<Vec<Assigned>>, Error> {
        let mut columns = Vec::new();
        for (index, &column) in self.advice.iter().enumerate() {
            let mut cells = Vec::with_capacity(layout.usable_rows());
            for row in 0..layout.usable_rows() {
                let value = || advice.map(|all| all[index][row]);
                cells.push(region.assign_advice(|| "", column, row, value)?);
            }
            columns.push(cells);
        }
        Ok(columns)
    }
}

/// The cells that a row's gates can see, as halo2's expressions.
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
