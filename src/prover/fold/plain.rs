//! The columns of a fold that are too few or too thin to be worth vectors.

use super::Folding;
use crate::{
    circuit::{
        Cells,
        finishing::{self, ReadColumns},
        gates::{Constants, Row},
    },
    field::{self, Fp, Words},
    prover::task::Assignment,
};
use ff::Field;
use pasta_curves::arithmetic::{VartimeBatchInvert, VartimeField};
use rayon::prelude::*;

struct PlainRow<'a> {
    folding: &'a Folding,
    cells: &'a Cells,
    challenges: &'a [Fp],
    row: usize,
}

impl Row<Fp> for PlainRow<'_> {
    fn advice(&self, column: usize, rows_below: usize) -> Fp {
        self.cells[column].get(self.row + rows_below).map_or(Fp::ZERO, |&cell| Fp::from_raw(cell))
    }

    fn fixed(&self, column: usize) -> Fp {
        self.folding.structure.fixed[column][self.row]
    }

    fn challenge(&self, column: usize) -> Fp {
        self.challenges[column - self.folding.own.challenges.start]
    }
}

/// How often each row of the table is read. A read's tag is that row's number.
pub(super) fn counts(
    folding: &Folding,
    reads: &ReadColumns,
    reading_rows: &[usize],
    inputs: &[Assignment],
) -> Vec<Words> {
    let mut counts = vec![[0; 4]; folding.structure.layout.capacity()];
    for input in inputs {
        for &row in reading_rows {
            let tag = input.cells[reads.looked_up][row][0];
            if let Some(count) = counts.get_mut(tag as usize) {
                count[0] += 1;
            }
        }
    }
    counts
}

/// One input's column of inverses.
pub(super) fn inverses(
    folding: &Folding,
    reads: &ReadColumns,
    reading_rows: &[usize],
    cells: &Cells,
    challenges: &[Fp],
) -> Vec<Words> {
    let wanted = |&row: &usize| reads.wanted(&PlainRow { folding, cells, challenges, row });
    let mut inverses: Vec<_> = reading_rows.iter().map(wanted).collect();
    inverses.iter_mut().batch_invert_vartime();

    let mut column = vec![[0; 4]; reading_rows.last().map_or(0, |last| last + 1)];
    for (&row, inverse) in reading_rows.iter().zip(inverses) {
        column[row] = field::words(inverse);
    }
    column
}

/// The last columns of the finishing circuit, given all before them.
pub(super) fn running_sums(folding: &Folding, cells: &Cells, challenges: &[Fp]) -> Vec<Vec<Words>> {
    let Folding { columns, own, .. } = folding;
    let at = |row: usize| PlainRow { folding, cells, challenges, row };
    let rows = folding.structure.layout.capacity();

    let numbers = Constants::new(|number| number);
    let height = cells[..own.folded()].iter().map(Vec::len).fold(0, usize::max);
    let unclaimed = |row: usize| {
        let gates =
            (row < height).then(|| finishing::weighed_gates(columns, own, &numbers, &at(row)));
        at(row).advice(own.claim, 0) - gates.unwrap_or(Fp::ZERO)
    };
    // A challenge is zero with negligible chance.
    let step_back = at(0).challenge(own.step).invert_vartime().unwrap_or(Fp::ZERO);
    let mut sums = vec![running_sum((0..rows).into_par_iter().map(unclaimed).collect(), step_back)];

    if let Some(reads) = &own.reads {
        let mut offered: Vec<_> =
            (0..rows).into_par_iter().map(|row| reads.offered(&at(row))).collect();
        offered.iter_mut().batch_invert_vartime();
        let unmatched = offered.into_iter().enumerate().map(|(row, inverse)| {
            let row = at(row);
            let read = row.fixed(reads.lookup.enabled) * row.advice(reads.all_inverses, 0);
            read - row.advice(reads.counts, 0) * inverse
        });
        sums.push(running_sum(unmatched.collect(), Fp::ONE));
    }
    sums
}

/// Zero, and then on each row the last one plus a term, times `scale`.
fn running_sum(terms: Vec<Fp>, scale: Fp) -> Vec<Words> {
    let mut sum = Fp::ZERO;
    let mut column = vec![[0; 4]];
    for term in terms {
        sum = (sum + term) * scale;
        column.push(field::words(sum));
    }
    column
}
