//! Which polynomials are opened on which rows. halo2 sends their values in one order, and proves
//! them in another.

use super::{
    column::{Column, Committed},
    key::ProvingKey,
    multiopen::Query,
    witness::Witness,
};
use crate::{
    compute::ntt::{Coefficients, Scalars},
    field::Fp,
};
use ff::Field;
use rayon::prelude::*;

pub(super) struct Queries<'a, P> {
    instance: Query<'a, P>,
    advice: Vec<Query<'a, P>>,
    products: Vec<Query<'a, P>>,
    lookup: Vec<Query<'a, P>>,
    fixed: Vec<Query<'a, P>>,
    permutation: Vec<Query<'a, P>>,
    mask: Query<'a, P>,
}

impl<'a, P: Scalars> Queries<'a, P> {
    pub(super) fn new(
        key: &'a ProvingKey<P>,
        witness: &'a Witness<P>,
        mask: &'a Committed<P>,
    ) -> Self {
        let query =
            |column: &'a Column<P>, rotations| Query { committed: &column.committed, rotations };

        let mut advice = Vec::new();
        for (column, &reach) in witness.advice.iter().zip(&key.columns.reach) {
            advice.push(query(column, (0..reach as isize).collect()));
        }
        let mut products = Vec::new();
        for (index, product) in witness.products.iter().enumerate() {
            let mut rotations = vec![0, 1];
            // All but the last hand their final value over to the next.
            if index + 1 < witness.products.len() {
                rotations.push(-(key.layout.blinding_rows() as isize));
            }
            products.push(query(product, rotations));
        }
        let lookup = match (&witness.lookup, &witness.lookup_product) {
            (Some(lookup), Some(product)) => vec![
                query(product, vec![0, 1]),
                query(&lookup.sorted_input, vec![0, -1]),
                query(&lookup.sorted_table, vec![0]),
            ],
            _ => Vec::new(),
        };
        let on_own_row = |columns: &'a [Column<P>]| {
            columns.iter().map(|column| query(column, vec![0])).collect()
        };
        Self {
            instance: query(&witness.instance, vec![0]),
            advice,
            products,
            lookup,
            fixed: on_own_row(&key.fixed),
            permutation: on_own_row(&key.permutation),
            mask: Query::here(mask),
        }
    }

    /// Their values around `x`, in the order that halo2 sends them. The quotient's is left out,
    /// since the verifier computes it.
    pub(super) fn evaluations(&self, key: &ProvingKey<P>, x: Fp) -> Vec<Fp> {
        let mut ordered = vec![&self.instance];
        ordered.extend(self.advice.iter().chain(&self.fixed));
        ordered.push(&self.mask);
        ordered.extend(self.permutation.iter().chain(&self.products).chain(&self.lookup));
        evaluate(key, &ordered, x)
    }

    /// All queries, in the order that halo2 opens them.
    pub(super) fn openings(self, quotient: &'a Committed<P>) -> Vec<Query<'a, P>> {
        let Self { instance, advice, products, lookup, fixed, permutation, mask } = self;
        let last = vec![Query::here(quotient), mask];
        [vec![instance], advice, products, lookup, fixed, permutation, last]
            .into_iter()
            .flatten()
            .collect()
    }
}

fn evaluate<P: Scalars>(key: &ProvingKey<P>, queries: &[&Query<'_, P>], x: Fp) -> Vec<Fp> {
    let mut wanted = Vec::new();
    for query in queries {
        wanted.extend(query.rotations.iter().map(|&rotation| (query.committed, rotation)));
    }

    // There are few points, so each one's powers are made once, and a value is an inner product.
    let mut rotations: Vec<_> = wanted.iter().map(|&(_, rotation)| rotation).collect();
    rotations.sort_unstable();
    rotations.dedup();
    let powers_at = |&rotation: &isize| {
        Coefficients::<P>::powers(Fp::ONE, key.rotate(x, rotation), key.bases.rows)
    };
    let powers: Vec<_> = rotations.par_iter().map(powers_at).collect();

    let value = |(committed, rotation): (&Committed<P>, isize)| {
        let point = rotations.partition_point(|&other| other < rotation);
        committed.polynomial.dot(&powers[point].0)
    };
    wanted.into_par_iter().map(value).collect()
}
