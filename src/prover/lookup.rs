//! The columns that show that every row looked up is in the table.

use super::{
    column::{Blinding, Column},
    key::ProvingKey,
    permutation::running_product,
    session::Challenges,
};
use crate::{
    circuit::{
        Columns,
        gates::{self, Row},
    },
    compute::{
        msm::Msm,
        ntt::{self, Scalars, Values},
    },
    field::{Fp, Words},
};

pub(super) struct Lookup<P> {
    input: Values<P>,
    table: Values<P>,
    pub(super) sorted_input: Column<P>,
    /// Equal to the sorted input wherever that takes a new value.
    pub(super) sorted_table: Column<P>,
}

/// One vector of rows of the circuit itself, rather than of a coset.
struct PlainRow<'a, P> {
    key: &'a ProvingKey<P>,
    advice: &'a [Column<P>],
    at: usize,
}

impl<P: Scalars> Row<P> for PlainRow<'_, P> {
    #[inline(always)]
    fn advice(&self, column: usize, rows_below: usize) -> P {
        self.advice[column].values.at(self.at, rows_below as isize)
    }

    #[inline(always)]
    fn fixed(&self, column: usize) -> P {
        self.key.fixed[column].values.0[self.at]
    }
}

/// What a row looks up and what it offers, each folded into one value by powers of θ.
#[inline(always)]
pub(super) fn compress<P: Scalars>(columns: &Columns, row: &impl Row<P>, theta: P) -> (P, P) {
    let lookup = columns.lookup.as_ref().expect("only a circuit with a lookup gets here");
    let (enabled, parts) = gates::looked_up(columns, lookup, row);
    let mut input = P::zero();
    let mut table = P::zero();
    for (part, column) in parts.zip(lookup.table.clone()) {
        input = input * theta + part;
        table = table * theta + row.fixed(column);
    }
    (enabled * input, table)
}

impl<P: Scalars> Lookup<P> {
    pub(super) fn new(
        key: &ProvingKey<P>,
        advice: &[Column<P>],
        theta: Fp,
        blinding: &[Blinding],
    ) -> (Self, [Msm; 2]) {
        let theta = P::splat(theta);
        let mut table = Values(Vec::new());
        let input = Values(ntt::collect(
            key.points.0.len(),
            #[inline(always)]
            |at| {
                let (input, offered) = compress(&key.columns, &PlainRow { key, advice, at }, theta);
                table.0.push(offered);
                input
            },
        ));
        let sorted = |values: &Values<P>| {
            let mut rows = values.to_words();
            rows.truncate(key.layout.usable_rows());
            // halo2 sorts them as integers, so the most significant word comes first.
            rows.sort_unstable_by_key(|&[a, b, c, d]| [d, c, b, a]);
            rows
        };
        let (inputs, offered) = rayon::join(|| sorted(&input), || sorted(&table));
        let offered = align(&inputs, offered);
        let ((sorted_input, input_msm), (sorted_table, table_msm)) =
            rayon::join(|| key.column(inputs, &blinding[0]), || key.column(offered, &blinding[1]));
        (Self { input, table, sorted_input, sorted_table }, [input_msm, table_msm])
    }

    pub(super) fn product(
        &self,
        key: &ProvingKey<P>,
        challenges: Challenges,
        blinding: &Blinding,
    ) -> (Column<P>, Msm) {
        let beta = P::splat(challenges.beta);
        let gamma = P::splat(challenges.gamma);
        let product = running_product(
            self.input.0.len(),
            #[inline(always)]
            |at| {
                let sorted_input = self.sorted_input.values.0[at];
                let sorted_table = self.sorted_table.values.0[at];
                let numerator = (self.input.0[at] + beta) * (self.table.0[at] + gamma);
                let denominator = (sorted_input + beta) * (sorted_table + gamma);
                (numerator, denominator)
            },
        );
        key.column(product.to_words(), blinding)
    }
}

/// Puts each value of the sorted table beside the first of its run in the sorted input. Those left
/// over fill the other rows from the bottom up, as in halo2.
fn align(inputs: &[Words], table: Vec<Words>) -> Vec<Words> {
    let is_first = |row: &usize| *row == 0 || inputs[*row] != inputs[*row - 1];
    let mut wanted = (0..inputs.len()).filter(is_first).map(|row| inputs[row]).peekable();
    let mut repeats = (0..inputs.len()).rev().filter(|row| !is_first(row));
    // The first row of each run holds the right value already.
    let mut aligned = inputs.to_vec();
    for value in table {
        let is_left_over = wanted.next_if_eq(&value).is_none();
        if is_left_over && let Some(row) = repeats.next() {
            aligned[row] = value;
        }
    }
    aligned
}
