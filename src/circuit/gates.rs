//! Every constraint, written once over any algebra: halo2's expressions for keys and
//! verification, and vectors of field elements for our prover.
//!
//! A key's hash covers each expression as it is written, so even the order of a product's factors
//! is part of format version 1.

use super::{
    columns::{ByteColumns, Columns, Lane, LookupColumns, RamColumns},
    finishing,
    ram::SLOT_BITS,
};
use crate::field::{Fp, power_of_two};
use std::ops::{Add, Mul, Sub};

pub(crate) trait Algebra:
    Clone + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
}
impl<T: Clone + Add<Output = T> + Sub<Output = T> + Mul<Output = T>> Algebra for T {}

/// The cells that the gates of one row can see.
pub(crate) trait Row<A> {
    fn advice(&self, column: usize, rows_below: usize) -> A;
    fn fixed(&self, column: usize) -> A;

    /// An advice column that holds one of the verifier's challenges on every row.
    #[inline(always)]
    fn challenge(&self, column: usize) -> A {
        self.advice(column, 0)
    }
}

/// Takes each constraint, with its gate's name. A constraint holds where it is zero.
pub(crate) trait Sink<A> {
    fn require(&mut self, gate: &'static str, zero: A);
}

/// The numbers in the gates, as members of an algebra.
pub(crate) struct Constants<A> {
    pub(crate) one: A,
    four: A,
    low_digit: [A; 2],
    high_digit: [A; 2],
    slot_less_one: A,
}

impl<A: Algebra> Constants<A> {
    pub(crate) fn new(lift: impl Fn(Fp) -> A) -> Self {
        let digit = |unit: u64| [3 * unit, 2 * unit * unit].map(|number| lift(number.into()));
        Self {
            one: lift(Fp::one()),
            four: lift(4.into()),
            low_digit: digit(1),
            high_digit: digit(64),
            slot_less_one: lift(power_of_two(SLOT_BITS) - Fp::one()),
        }
    }
}

/// Some constraints that one fixed column switches on together. A number is a lane's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gate {
    Input,
    Arithmetic(usize),
    Byte(usize),
    Bit(usize),
    Ram,
    /// Stands in for the lookup when witnesses are folded.
    Read,
}

/// Everything that a circuit requires of one row, but for its copies and its lookup.
#[inline(always)]
pub(crate) fn constrain<A: Algebra>(
    columns: &Columns,
    numbers: &Constants<A>,
    row: &impl Row<A>,
    sink: &mut impl Sink<A>,
) {
    if let Some(own) = &columns.finishing {
        return finishing::constrain(columns, own, numbers, row, sink);
    }
    for gate in &columns.gates {
        gate.constrain(columns, numbers, row, sink);
    }
}

/// A circuit lists only the gates whose columns it has.
const PRESENT: &str = "a gate has its columns";

impl Gate {
    #[inline(always)]
    pub(crate) fn constrain<A: Algebra>(
        self,
        columns: &Columns,
        numbers: &Constants<A>,
        row: &impl Row<A>,
        sink: &mut impl Sink<A>,
    ) {
        let enabled = row.fixed(self.switch(columns));
        match self {
            Self::Input => {
                let input = columns.input.as_ref().expect(PRESENT);
                byte("input", enabled, input, numbers, row, sink);
            }
            Self::Arithmetic(lane) => {
                sink.require("arithmetic", enabled * arithmetic(&columns.lanes[lane], row));
            }
            Self::Byte(lane) => byte("byte", enabled, &columns.lanes[lane].a, numbers, row, sink),
            Self::Bit(lane) => {
                let b = row.advice(columns.lanes[lane].b, 0);
                sink.require("bit", enabled * b.clone() * (b - numbers.one.clone()));
            }
            Self::Ram => {
                sink.require("ram", ram_tally(columns.ram.as_ref().expect(PRESENT), numbers, row));
            }
            Self::Read => {
                let reads = columns.reads().expect(PRESENT);
                let product = row.advice(reads.inverses, 0) * reads.wanted(row);
                sink.require("read", enabled * (product - numbers.one.clone()));
            }
        }
    }

    /// The fixed column that is zero where the gate requires nothing.
    #[inline(always)]
    pub(crate) fn switch(self, columns: &Columns) -> usize {
        match self {
            Self::Input | Self::Arithmetic(_) => columns.active,
            Self::Byte(lane) => columns.lanes[lane].a_is_byte,
            Self::Bit(lane) => columns.lanes[lane].b_is_bit,
            Self::Ram => columns.ram.as_ref().expect(PRESENT).enabled,
            Self::Read => columns.reads().expect(PRESENT).lookup.enabled,
        }
    }

    /// How many constraints it has.
    pub(super) fn constraints(self) -> usize {
        if matches!(self, Self::Input | Self::Byte(_)) { 4 } else { 1 }
    }
}

/// ```text
/// | a | b | carry  |     result = w_carry·carry + w_a·a + w_b·b + w_product·a·b + w_constant
/// |   |   | result |
/// ```
#[inline(always)]
fn arithmetic<A: Algebra>(lane: &Lane, row: &impl Row<A>) -> A {
    let a = row.advice(lane.a.value, 0);
    let b = row.advice(lane.b, 0);
    let weights = &lane.weights;
    row.fixed(weights.carry) * row.advice(lane.carry, 0)
        + (row.fixed(weights.a) + row.fixed(weights.product) * b.clone()) * a
        + row.fixed(weights.b) * b
        + row.fixed(weights.constant)
        - row.advice(lane.carry, 1)
}

/// ```text
/// | value | d₀ | d₁ | d₂ |     each dᵢ ∈ {0, 1, 2, 3}
///                              value − d₀ − 4d₁ − 16d₂ ∈ {0, 64, 128, 192}
/// ```
#[inline(always)]
fn byte<A: Algebra>(
    gate: &'static str,
    enabled: A,
    columns: &ByteColumns,
    numbers: &Constants<A>,
    row: &impl Row<A>,
    sink: &mut impl Sink<A>,
) {
    let [d0, d1, d2] = columns.digits;
    let four = || numbers.four.clone();
    let low = (row.advice(d2, 0) * four() + row.advice(d1, 0)) * four() + row.advice(d0, 0);
    for digit in columns.digits {
        sink.require(gate, enabled.clone() * is_digit(row.advice(digit, 0), &numbers.low_digit));
    }
    sink.require(gate, enabled * is_digit(row.advice(columns.value, 0) - low, &numbers.high_digit));
}

/// d(d − u)(d − 2u)(d − 3u) in two products, given 3u and 2u².
#[inline(always)]
fn is_digit<A: Algebra>(d: A, [three_units, two_squares]: &[A; 2]) -> A {
    let outer = d.clone() * (d - three_units.clone());
    outer.clone() * (outer + two_squares.clone())
}

/// ```text
/// | low address bits | top | tally  |     (tally' − tally)·(top ? 2⁸⁰ : 1) = word(low bits)
/// |                  |     | tally' |
/// ```
/// The fixed columns are the coefficients of `word` as a multilinear polynomial, and are all zero
/// where the gate is off. [`super::ram`] says what a word holds.
#[inline(always)]
fn ram_tally<A: Algebra>(ram: &RamColumns, numbers: &Constants<A>, row: &impl Row<A>) -> A {
    let top = ram.address.end - 1;
    let step = row.advice(ram.tally, 1) - row.advice(ram.tally, 0);
    let scale = row.advice(top, 0) * numbers.slot_less_one.clone() + numbers.one.clone();

    // Counts in binary: `pending[i]` waits for the half that address bit i switches on.
    let mut pending: [Option<A>; crate::model::MAX_RAM_FAN_IN] = Default::default();
    for column in ram.words.clone() {
        let mut word = row.fixed(column);
        let mut bit = 0;
        while let Some(lower) = pending[bit].take() {
            word = lower + row.advice(ram.address.start + bit, 0) * word;
            bit += 1;
        }
        pending[bit] = Some(word);
    }
    let word = pending[top - ram.address.start].take().expect("the columns number a power of two");
    row.fixed(ram.enabled) * step * scale - word
}

/// A row looks up the first lane's `a` on it and the rows below, each times the switch given with
/// them. Where that is off, all parts are zero, as the table's first row is.
#[inline(always)]
pub(crate) fn looked_up<A: Algebra>(
    columns: &Columns,
    lookup: &LookupColumns,
    row: &impl Row<A>,
) -> (A, impl Iterator<Item = A>) {
    let column = columns.lanes[0].a.value;
    let parts = (0..lookup.table.len()).map(move |place| row.advice(column, place));
    (row.fixed(lookup.enabled), parts)
}
