//! The running products that show that copied cells are equal.

use super::{
    column::{Blinding, Column},
    key::ProvingKey,
    session::Challenges,
};
use crate::{
    compute::{
        inverses::invert_all,
        msm::Msm,
        ntt::{self, Scalars, Values},
    },
    field::{self, Fp},
};
use ff::{Field, PrimeField};
use rayon::prelude::*;
use std::ops::Range;

/// The factors of one row of a running product, on the rows or on a coset.
pub(super) struct Factors<P> {
    pub(super) beta: P,
    pub(super) gamma: P,
    /// β·δᶜ for each column c, times the coset's shift.
    scales: Vec<P>,
}

impl<P: Scalars> Factors<P> {
    pub(super) fn new(
        key: &ProvingKey<P>,
        Challenges { beta, gamma, .. }: Challenges,
        shift: Fp,
    ) -> Self {
        let scales = field::powers(Fp::DELTA).map(|delta| P::splat(beta * delta * shift));
        Self {
            beta: P::splat(beta),
            gamma: P::splat(gamma),
            scales: scales.take(key.permutation.len()).collect(),
        }
    }

    /// Π (value + β·own name + γ) and Π (value + β·next name in its cycle + γ).
    /// `cell` gives a column's value and next name.
    #[inline(always)]
    pub(super) fn at(
        &self,
        columns: Range<usize>,
        point: P,
        cell: impl Fn(usize) -> (P, P),
    ) -> (P, P) {
        let mut products = None;
        for column in columns {
            let (value, next_name) = cell(column);
            let value = value + self.gamma;
            let own = value + self.scales[column] * point;
            let next = value + self.beta * next_name;
            products = Some(match products {
                Some((owns, nexts)) => (own * owns, next * nexts),
                None => (own, next),
            });
        }
        products.expect("a product has a column")
    }
}

pub(super) fn products<P: Scalars>(
    key: &ProvingKey<P>,
    advice: &[Column<P>],
    instance: &Column<P>,
    challenges: Challenges,
    blinding: &[Blinding],
) -> Vec<(Column<P>, Msm)> {
    let factors = Factors::new(key, challenges, Fp::ONE);
    let copied = key.columns.copied.iter().map(|&column| &advice[column]);
    let copied: Vec<_> = copied.chain([instance]).collect();
    let from_one = (0..blinding.len()).into_par_iter().map(|index| {
        running_product(
            key.points.0.len(),
            #[inline(always)]
            |at| {
                let cell = |column: usize| {
                    (copied[column].values.0[at], key.permutation[column].values.0[at])
                };
                factors.at(key.columns_of_product(index), key.points.0[at], cell)
            },
        )
    });
    let from_one: Vec<_> = from_one.collect();

    // Each product starts where the one before it ends.
    let mut starts = Vec::with_capacity(from_one.len());
    let mut start = Fp::ONE;
    for product in &from_one {
        starts.push(P::splat(start));
        start *= product.at(0, key.layout.usable_rows() as isize).scalars()[0];
    }
    let columns =
        from_one.into_par_iter().zip(starts).zip(blinding).map(|((product, start), blinding)| {
            let product = Values(ntt::collect(
                product.0.len(),
                #[inline(always)]
                |at| product.0[at] * start,
            ));
            key.column(product.to_words(), blinding)
        });
    columns.collect()
}

/// 1 on the first row, and on each next row the last one times its numerator over its denominator.
/// A denominator is zero with negligible chance.
#[inline(always)]
pub(super) fn running_product<P: Scalars>(
    vectors: usize,
    fraction: impl Fn(usize) -> (P, P),
) -> Values<P> {
    let mut denominators = Vec::with_capacity(vectors);
    let mut products = ntt::collect(
        vectors,
        #[inline(always)]
        |at| {
            let (numerator, denominator) = fraction(at);
            denominators.push(denominator);
            numerator
        },
    );
    P::run(
        #[inline(always)]
        || {
            invert_all(&mut denominators);
            ntt::scale(&mut products, &denominators);
            let mut running = P::splat(Fp::ONE);
            for product in &mut products {
                let next = running * *product;
                *product = running;
                running = next;
            }
            // Each lane has run through its own rows from 1, and must start where those before end.
            if P::WIDTH > 1 {
                let totals = running.scalars();
                let starts = P::from_scalars(|lane| totals[..lane].iter().product());
                for product in &mut products {
                    *product = *product * starts;
                }
            }
        },
    );
    Values(products)
}
