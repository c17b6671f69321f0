//! One gate on just the rows where it is at work, packed into vectors.
//!
//! So an input pays nothing for a row where a gate is off, or that only the table fills.

use super::{Folding, survey::Survey};
use crate::{
    circuit::{
        Cells,
        gates::{Constants, Gate, Row, Sink},
    },
    compute::ntt::{self, Scalars},
    field::{self, Fp},
};
use ff::Field;

pub(super) struct Block<'a, P> {
    folding: &'a Folding,
    gate: Gate,
    survey: Survey,
    rows: Vec<usize>,
    /// Where each advice and each fixed column starts among the survey's.
    advice_places: Vec<usize>,
    fixed_places: Vec<usize>,
    /// For each vector of rows, the survey's fixed cells. A witness's cells are packed likewise.
    fixed: Vec<P>,
    /// Zero in the lanes that are left over.
    row_weights: Vec<P>,
    constraint_weights: Vec<P>,
    challenges: Vec<P>,
    numbers: Constants<P>,
}

impl<'a, P: Scalars> Block<'a, P> {
    /// One for each gate. Below `heights`, every witness's columns are zero.
    pub(super) fn all(folding: &'a Folding, heights: &[usize], challenges: &[Fp]) -> Vec<Self> {
        let Folding { structure, columns, own, .. } = folding;
        let challenge = |column: usize| challenges[column - own.challenges.start];
        let height = heights.iter().copied().fold(0, usize::max);
        let row_weights: Vec<_> = field::powers(challenge(own.step)).take(height).collect();
        let mut weights = own.weights.clone().map(challenge).chain([Fp::ONE]).map(P::splat);

        let block = |&gate: &Gate| {
            let survey = Survey::of(gate, columns);
            let height =
                survey.cells.iter().map(|&(column, _)| heights[column]).fold(0, usize::max);
            let rows = folding.rows_with(gate.switch(columns));
            let rows: Vec<_> = rows.take_while(|&row| row < height).collect();
            let fixed =
                |row: usize, place: usize| field::words(structure.fixed[survey.fixed[place]][row]);
            Self {
                folding,
                gate,
                advice_places: places(
                    heights.len(),
                    survey.cells.iter().map(|&(column, _)| column),
                ),
                fixed_places: places(columns.fixed, survey.fixed.iter().copied()),
                fixed: pack(&rows, survey.fixed.len(), fixed),
                row_weights: pack(&rows, 1, |row, _| field::words(row_weights[row])),
                constraint_weights: weights.by_ref().take(survey.constraints).collect(),
                challenges: challenges.iter().copied().map(P::splat).collect(),
                numbers: Constants::new(P::splat),
                survey,
                rows,
            }
        };
        columns.gates.iter().map(block).collect()
    }

    pub(super) fn degree(&self) -> usize {
        self.survey.degree
    }

    /// The cells of a witness that this gate reads.
    pub(super) fn gather(&self, witness: &Cells) -> Vec<P> {
        pack(
            &self.rows,
            self.survey.cells.len(),
            #[inline(always)]
            |row, place| {
                let (column, rows_below) = self.survey.cells[place];
                witness[column].get(row + rows_below).copied().unwrap_or_default()
            },
        )
    }

    /// Puts gathered cells back.
    pub(super) fn scatter(&self, packed: &[P], witness: &mut Cells) {
        let Survey { cells, .. } = &self.survey;
        for (rows, packed) in self.rows.chunks(P::WIDTH).zip(packed.chunks(cells.len())) {
            for (&(column, rows_below), vector) in cells.iter().zip(packed) {
                let column = &mut witness[column];
                column.resize(column.len().max(rows[rows.len() - 1] + rows_below + 1), [0; 4]);
                vector.to_words(|lane, cell| {
                    if let Some(row) = rows.get(lane) {
                        column[row + rows_below] = cell;
                    }
                });
            }
        }
    }

    /// This gate's weighted total for the witnesses at 2, 3 and so on, `count` in all, on the line
    /// that has `low` at 0 and `high` at 1.
    pub(super) fn totals_beyond(&self, low: &[P], high: &[P], count: usize) -> Vec<Fp> {
        let constraints = self.constraint_weights.len();
        let width = self.survey.cells.len();
        let mut totals = vec![P::zero(); count * constraints];
        let mut cells = vec![P::zero(); width];
        let mut strides = cells.clone();
        let vectors = low.chunks(width).zip(high.chunks(width));
        let shared = self.fixed.chunks(self.survey.fixed.len()).zip(&self.row_weights);
        P::run(
            #[inline(always)]
            || {
                for ((low, high), (fixed, &row_weight)) in vectors.zip(shared) {
                    cells.copy_from_slice(high);
                    for (stride, (&low, &high)) in strides.iter_mut().zip(low.iter().zip(high)) {
                        *stride = high - low;
                    }
                    for totals in totals.chunks_mut(constraints) {
                        for (cell, &stride) in cells.iter_mut().zip(&strides) {
                            *cell = *cell + stride;
                        }
                        let row = BlockRow { block: self, cells: &cells, fixed };
                        let mut sink = Totals { rest: totals.iter_mut(), row_weight };
                        self.gate.constrain(&self.folding.columns, &self.numbers, &row, &mut sink);
                    }
                }
            },
        );
        totals
            .chunks(constraints)
            .map(|totals| ntt::dot(totals, &self.constraint_weights))
            .collect()
    }
}

/// Where each of so many columns first stands in a list.
fn places(
    columns: usize,
    list: impl ExactSizeIterator<Item = usize> + DoubleEndedIterator,
) -> Vec<usize> {
    let mut places = vec![0; columns];
    for (place, column) in list.enumerate().rev() {
        places[column] = place;
    }
    places
}

/// For each vector of `rows`, `width` vectors, whose lanes `cell` gives by row and place.
#[inline(always)]
fn pack<P: Scalars>(
    rows: &[usize],
    width: usize,
    cell: impl Fn(usize, usize) -> field::Words,
) -> Vec<P> {
    ntt::collect(
        rows.len().div_ceil(P::WIDTH) * width,
        #[inline(always)]
        |at| {
            let (rows, place) = (&rows[at / width * P::WIDTH..], at % width);
            P::from_words(|lane| rows.get(lane).map_or([0; 4], |&row| cell(row, place)))
        },
    )
}

struct BlockRow<'a, P> {
    block: &'a Block<'a, P>,
    cells: &'a [P],
    fixed: &'a [P],
}

impl<P: Scalars> Row<P> for BlockRow<'_, P> {
    #[inline(always)]
    fn advice(&self, column: usize, rows_below: usize) -> P {
        self.cells[self.block.advice_places[column] + rows_below]
    }

    #[inline(always)]
    fn fixed(&self, column: usize) -> P {
        self.fixed[self.block.fixed_places[column]]
    }

    #[inline(always)]
    fn challenge(&self, column: usize) -> P {
        self.block.challenges[column - self.block.folding.own.challenges.start]
    }
}

/// Adds each constraint to a total of its own, so that its weight is needed only once.
struct Totals<'a, P> {
    rest: std::slice::IterMut<'a, P>,
    row_weight: P,
}

impl<P: Scalars> Sink<P> for Totals<'_, P> {
    #[inline(always)]
    fn require(&mut self, _gate: &'static str, zero: P) {
        let total = self.rest.next().expect("each constraint has a total");
        *total = *total + self.row_weight * zero;
    }
}
