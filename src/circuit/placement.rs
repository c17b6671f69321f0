//! Lays a trace out in columns.

use super::{
    builder::{Step, Trace, Var},
    columns::{ByteColumns, Columns, Lane, Layout},
    program::Program,
    ram,
};
use crate::field::{self, Fp, Words};
use ff::{Field, PrimeField};
use halo2_proofs::poly::EvaluationDomain;
use std::iter::repeat;

/// The usable rows of each advice column.
pub(crate) type Advice = Vec<Vec<Fp>>;

/// The first rows of each advice column, as integers. All below them are zero.
pub(crate) type Cells = Vec<Vec<Words>>;

/// A cell of an advice column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    pub(crate) column: usize,
    pub(crate) row: usize,
}

/// The part of a circuit that no input changes.
#[derive(Clone)]
pub(crate) struct Structure {
    pub(crate) layout: Layout,
    /// All rows of each fixed column.
    pub(crate) fixed: Vec<Vec<Fp>>,
    /// Cells that must be equal. These pairs and the next form no cycle.
    pub(crate) copies: Vec<[Cell; 2]>,
    /// Cells that must equal a row of the instance column.
    pub(crate) public: Vec<(Cell, usize)>,
}

/// How many of each advice column's first rows can be other than zero.
pub(super) fn heights(layout: Layout, trace: &Trace) -> Vec<usize> {
    let columns = layout.columns();
    let mut heights = vec![0; columns.reach.len()];
    let mut raise = |byte: &ByteColumns, rows: usize| {
        for column in byte.digits.into_iter().chain([byte.value]) {
            heights[column] = rows;
        }
    };
    if let Some(input) = &columns.input {
        raise(input, trace.inputs.len());
    }
    let steps = trace.lookup_steps.len() + trace.steps.len();
    let rows_of =
        |lane: usize| steps.saturating_sub(lane * layout.capacity()).min(layout.capacity());
    for (number, lane) in columns.lanes.iter().enumerate() {
        raise(&lane.a, rows_of(number));
    }
    for (number, lane) in columns.lanes.iter().enumerate() {
        heights[lane.b] = rows_of(number);
        heights[lane.carry] = rows_of(number) + 1;
    }
    if let Some(ram) = &columns.ram {
        heights[ram.tally..ram.address.end].fill(trace.ram_rows.len());
    }
    heights
}

pub(super) fn cells(layout: Layout, trace: &Trace) -> Cells {
    let columns = layout.columns();
    let values: Vec<_> = trace.values.iter().copied().map(field::words).collect();
    let mut cells: Cells =
        heights(layout, trace).into_iter().map(|rows| vec![[0; 4]; rows]).collect();
    visit_cells(layout, &columns, trace, trace.inputs.len(), |cell, var| {
        cells[cell.column][cell.row] = values[var.index()];
    });

    let mut add_digits = |byte: &ByteColumns, row: usize| {
        let value = cells[byte.value][row][0];
        for (place, &column) in byte.digits.iter().enumerate() {
            cells[column][row][0] = value >> (2 * place) & 3;
        }
    };
    if let Some(input) = &columns.input {
        for row in 0..trace.inputs.len() {
            add_digits(input, row);
        }
    }
    for (lane, row, step) in placed(layout, &columns, trace) {
        if step.a_is_byte {
            add_digits(&lane.a, row);
        }
    }
    cells
}

impl Layout {
    /// The same columns, in the form that halo2 takes.
    pub(crate) fn advice(self, cells: &Cells) -> Advice {
        let padded = |column: &Vec<Words>| {
            let values = column.iter().copied().map(Fp::from_raw);
            values.chain(repeat(Fp::ZERO)).take(self.usable_rows()).collect()
        };
        cells.iter().map(padded).collect()
    }
}

pub(super) fn structure(program: &Program, layout: Layout, trace: &Trace) -> Structure {
    let columns = layout.columns();
    let mut classes = Classes::new(trace);
    // Every later cell of a class is a copy of its first.
    let mut first_cells = vec![None; trace.values.len()];
    let mut copies = Vec::new();
    // Zeros fill the input column, so that the seal commits to the input and nothing else.
    visit_cells(layout, &columns, trace, layout.usable_rows(), |cell, var| {
        let first = *first_cells[classes.find(var)].get_or_insert(cell);
        if first != cell {
            copies.push([first, cell]);
        }
    });
    let public = trace.public.iter().map(|&(var, row)| {
        (first_cells[classes.find(var)].expect("every public value is used"), row)
    });
    let fixed = fixed(program, layout, &columns, trace);
    Structure { layout, fixed, copies, public: public.collect() }
}

/// A cell that holds each of `vars`.
pub(super) fn cells_of(layout: Layout, trace: &Trace, vars: &[Var]) -> Vec<Cell> {
    let mut cells = vec![None; trace.values.len()];
    visit_cells(layout, &layout.columns(), trace, layout.usable_rows(), |cell, var| {
        cells[var.index()] = Some(cell)
    });
    vars.iter().map(|var| cells[var.index()].expect("every variable has a cell")).collect()
}

fn fixed(program: &Program, layout: Layout, columns: &Columns, trace: &Trace) -> Vec<Vec<Fp>> {
    let model = &program.model;
    let mut fixed = vec![vec![Fp::ZERO; layout.rows()]; columns.fixed];
    fixed[columns.active][..layout.capacity()].fill(Fp::ONE);
    for (lane, row, step) in placed(layout, columns, trace) {
        let weight_columns = lane.weights.into_array().into_iter();
        for (column, weight) in weight_columns.zip(step.weights.into_array()) {
            fixed[column][row] = weight;
        }
        fixed[lane.a_is_byte][row] = step.a_is_byte.into();
        fixed[lane.b_is_bit][row] = step.b_is_bit.into();
    }
    if let Some(ram) = &columns.ram {
        for (row, ram_row) in trace.ram_rows.iter().enumerate() {
            let Some((run, filter)) = ram_row.adds else { continue };
            fixed[ram.enabled][row] = Fp::ONE;
            let words = ram::coefficients(model, &program.runs[run], filter);
            for (column, word) in ram.words.clone().zip(words) {
                fixed[column][row] = word;
            }
        }
    }
    if let (Some(lookup), Some(table)) = (&columns.lookup, program.table) {
        assert!(trace.lookup_steps.len() <= layout.capacity(), "lookups stay in the first lane");
        for row in (0..trace.lookup_steps.len()).step_by(lookup.table.len()) {
            fixed[lookup.enabled][row] = Fp::ONE;
        }
        let encoding = table.encoding();
        for row in 0..encoding.rows(model) {
            // A tag is its row's number in the circuit, where row 0 stays zero.
            let tag = row + 1;
            fixed[lookup.table.start][tag] = (tag as u64).into();
            for (place, column) in lookup.table.clone().skip(1).enumerate() {
                fixed[column][tag] = encoding.word(model, row, place);
            }
        }
    }
    fixed
}

/// Steps fill one lane after another.
fn placed<'a>(
    layout: Layout,
    columns: &'a Columns,
    trace: &'a Trace,
) -> impl Iterator<Item = (&'a Lane, usize, &'a Step)> {
    let steps = trace.lookup_steps.iter().chain(&trace.steps);
    let rows = layout.capacity();
    steps.enumerate().map(move |(index, step)| (&columns.lanes[index / rows], index % rows, step))
}

/// Visits every cell that holds a variable, but only `input_rows` of the input column's.
fn visit_cells(
    layout: Layout,
    columns: &Columns,
    trace: &Trace,
    input_rows: usize,
    mut visit: impl FnMut(Cell, Var),
) {
    let mut put = |column, row, var| visit(Cell { column, row }, var);
    let mut previous = Var::ZERO;
    for (lane, row, step) in placed(layout, columns, trace) {
        if row == 0 {
            // A sum may run on from the foot of one lane to the head of the next.
            put(lane.carry, 0, previous);
        }
        if let Some(a) = step.a {
            put(lane.a.value, row, a);
        }
        if let Some(b) = step.b {
            put(lane.b, row, b);
        }
        put(lane.carry, row + 1, step.result);
        previous = step.result;
    }
    if let Some(input) = &columns.input {
        for row in 0..input_rows {
            put(input.value, row, trace.inputs.get(row).copied().unwrap_or(Var::ZERO));
        }
    }
    if let Some(ram) = &columns.ram {
        for (row, ram_row) in trace.ram_rows.iter().enumerate() {
            put(ram.tally, row, ram_row.tally);
            let Some((_, filter)) = ram_row.adds else { continue };
            let bits = &trace.ram_wires[filter * ram.address.len()..];
            for (column, &bit) in ram.address.clone().zip(bits) {
                put(column, row, bit);
            }
        }
    }
}

/// Variables that are required to be equal, as a union-find forest.
struct Classes(Vec<usize>);

impl Classes {
    fn new(trace: &Trace) -> Self {
        let mut classes = Self((0..trace.values.len()).collect());
        for &(a, b) in &trace.equal {
            let a = classes.find(a);
            let b = classes.find(b);
            classes.0[a.max(b)] = a.min(b);
        }
        classes
    }

    fn find(&mut self, var: Var) -> usize {
        let mut index = var.index();
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }
}

impl Structure {
    /// That of the circuit which finishes a fold.
    pub(crate) fn finishing(self) -> Self {
        Self { layout: self.layout.finishing(), ..self }
    }

    /// The columns of halo2's permutation argument: cell (c, r) is named δᶜωʳ, and each cell holds
    /// the name of the next in its cycle of copies.
    pub(crate) fn permutation(&self) -> Vec<Vec<Fp>> {
        let copied = self.layout.columns().copied;
        let rows = self.layout.rows();
        let omega = EvaluationDomain::<Fp>::new(2, self.layout.k).get_omega();
        let mut names = Vec::with_capacity((copied.len() + 1) * rows);
        for first in field::powers(Fp::DELTA).take(copied.len() + 1) {
            names.extend(std::iter::successors(Some(first), |name| Some(name * omega)).take(rows));
        }
        let index_of = |cell: Cell| {
            let place = copied.partition_point(|&column| column < cell.column);
            place * rows + cell.row
        };
        let instance_start = copied.len() * rows;
        // One swap joins two cycles, exactly as halo2's key generation does it.
        for &[a, b] in &self.copies {
            names.swap(index_of(a), index_of(b));
        }
        for &(cell, row) in &self.public {
            names.swap(index_of(cell), instance_start + row);
        }
        names.chunks(rows).map(<[Fp]>::to_vec).collect()
    }
}
