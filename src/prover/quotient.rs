//! The quotient h = (all constraints, folded by y) / (Xⁿ − 1), in pieces of n coefficients.
//!
//! For degree d there are d − 1 pieces. On a coset g·H, Xⁿ is the constant gⁿ, so h there is
//! Σ gⁿⁱ·hᵢ: d − 1 cosets give as many equations, where halo2 rounds up to a power of two.

use super::{
    coset::Coset, key::ProvingKey, lookup, permutation::Factors, session::Challenges,
    witness::Witness,
};
use crate::{
    circuit::gates::{self, Row, Sink},
    compute::ntt::{self, Coefficients, Scalars, Values},
    field::Fp,
};
use rayon::prelude::*;

/// Rows that one task evaluates.
const TASK_ROWS: usize = 256;

pub(super) fn pieces<P: Scalars>(
    key: &ProvingKey<P>,
    witness: &Witness<P>,
    challenges: Challenges,
    y: Fp,
) -> Vec<Coefficients<P>> {
    let on_cosets = key.cosets.par_iter().map(|coset| {
        let factors = Factors::new(key, challenges, coset.shift);
        let theta = P::splat(challenges.theta);
        let y = P::splat(y);
        let mut folded = vec![P::zero(); key.points.0.len()];
        let own = coset.evaluate(&key.domain, witness.columns());
        let task = TASK_ROWS / P::WIDTH;
        folded.par_chunks_mut(task).enumerate().for_each(|(index, folded)| {
            P::run(
                #[inline(always)]
                || {
                    for (total, at) in folded.iter_mut().zip(index * task..) {
                        let row = CosetRow { key, coset, own: &own, at };
                        let mut fold = Fold { total: P::zero(), y };
                        gates::constrain(&key.columns, &key.constants, &row, &mut fold);
                        row.permutation(witness.products.len(), &factors, &mut fold);
                        row.lookup(&factors, theta, &mut fold);
                        *total = fold.total;
                    }
                },
            );
        });
        let mut polynomial = key.domain.interpolate(Values(folded));
        P::run(
            #[inline(always)]
            || ntt::scale(&mut polynomial.0, &coset.back.0),
        );
        polynomial
    });
    let on_cosets: Vec<_> = on_cosets.collect();

    let piece = |index: usize| {
        let mut piece = Coefficients(vec![P::zero(); key.points.0.len()]);
        for (coset, polynomial) in key.cosets.iter().zip(&on_cosets) {
            piece.add_scaled(coset.shares[index], polynomial);
        }
        piece
    };
    (0..key.cosets.len()).into_par_iter().map(piece).collect()
}

/// Horner's rule over the constraints, in halo2's order.
struct Fold<P> {
    total: P,
    y: P,
}

impl<P: Scalars> Sink<P> for Fold<P> {
    #[inline(always)]
    fn require(&mut self, _gate: &'static str, zero: P) {
        self.total = self.total * self.y + zero;
    }
}

struct CosetRow<'a, P> {
    key: &'a ProvingKey<P>,
    coset: &'a Coset<P>,
    /// The values of [`Witness::columns`].
    own: &'a [Values<P>],
    at: usize,
}

impl<P: Scalars> Row<P> for CosetRow<'_, P> {
    #[inline(always)]
    fn advice(&self, column: usize, rows_below: usize) -> P {
        self.own[column].at(self.at, rows_below as isize)
    }

    #[inline(always)]
    fn fixed(&self, column: usize) -> P {
        self.coset.fixed[column].0[self.at]
    }
}

impl<P: Scalars> CosetRow<'_, P> {
    /// A running product starts at 1, and ends at 0 or 1.
    #[inline(always)]
    fn product_ends(&self, start: P, end: P, fold: &mut Fold<P>) {
        fold.require("product", (self.key.constants.one - start) * self.coset.first.0[self.at]);
        fold.require("product", (end.square() - end) * self.coset.last.0[self.at]);
    }

    #[inline(always)]
    fn permutation(&self, products: usize, factors: &Factors<P>, fold: &mut Fold<P>) {
        let Self { key, coset, own, at } = *self;
        let instance = key.columns.reach.len();
        let products = &own[instance + 1..][..products];
        self.product_ends(products[0].0[at], products[products.len() - 1].0[at], fold);
        for pair in products.windows(2) {
            let handed_over = pair[0].at(at, -(key.layout.blinding_rows() as isize));
            fold.require("permutation", (pair[1].0[at] - handed_over) * coset.first.0[at]);
        }
        for (index, product) in products.iter().enumerate() {
            let (owns, nexts) = factors.at(
                key.columns_of_product(index),
                key.points.0[at],
                #[inline(always)]
                |column| {
                    let value = key.columns.copied.get(column).map_or(instance, |&advice| advice);
                    (own[value].0[at], coset.permutation[column].0[at])
                },
            );
            let step = product.at(at, 1) * nexts - product.0[at] * owns;
            fold.require("permutation", step * coset.usable.0[at]);
        }
    }

    #[inline(always)]
    fn lookup(&self, &Factors { beta, gamma, .. }: &Factors<P>, theta: P, fold: &mut Fold<P>) {
        let Self { key, coset, own, at } = *self;
        let (Some(_), [.., product, sorted_input, sorted_table]) = (&key.columns.lookup, own)
        else {
            return;
        };
        let (input, table) = lookup::compress(&key.columns, self, theta);
        let sorted = sorted_input.0[at];
        let beside = sorted_table.0[at];
        let step = product.at(at, 1) * (sorted + beta) * (beside + gamma)
            - product.0[at] * (input + beta) * (table + gamma);
        self.product_ends(product.0[at], product.0[at], fold);
        fold.require("lookup", step * coset.usable.0[at]);
        fold.require("lookup", (sorted - beside) * coset.first.0[at]);
        let repeats = sorted - sorted_input.at(at, -1);
        fold.require("lookup", (sorted - beside) * repeats * coset.usable.0[at]);
    }
}
