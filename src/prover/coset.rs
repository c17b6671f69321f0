//! The cosets of the rows on which the quotient is evaluated, and all that a key holds for each.

use super::column::Column;
use crate::{
    circuit::Layout,
    compute::ntt::{Coefficients, Domain, Scalars, Values},
    field::{self, Fp},
};
use ff::{Field, PrimeField};
use pasta_curves::arithmetic::VartimeField;
use rayon::prelude::*;
use std::ops::Range;

/// A key's polynomials on one coset.
pub(super) struct Coset<P> {
    pub(super) shift: Fp,
    /// The powers of the shift and of its inverse.
    into: Coefficients<P>,
    pub(super) back: Coefficients<P>,
    /// This coset's share of each piece of the quotient.
    pub(super) shares: Vec<Fp>,
    pub(super) fixed: Vec<Values<P>>,
    pub(super) permutation: Vec<Values<P>>,
    /// 1 on the first row, on the row after the usable ones, and on the usable ones.
    pub(super) first: Values<P>,
    pub(super) last: Values<P>,
    pub(super) usable: Values<P>,
}

impl<P: Scalars> Coset<P> {
    /// One for each piece of the quotient.
    pub(super) fn all(
        layout: Layout,
        domain: &Domain<P>,
        fixed: &[Column<P>],
        permutation: &[Column<P>],
    ) -> Vec<Self> {
        let rows = layout.rows();
        let indicator = |ones: Range<usize>| {
            let column: Vec<_> =
                (0..rows).map(|row| [ones.contains(&row).into(), 0, 0, 0]).collect();
            domain.interpolate(Values::from_words(&column))
        };
        let usable_rows = layout.usable_rows();
        let first = indicator(0..1);
        let last = indicator(usable_rows..usable_rows + 1);
        let usable = indicator(0..usable_rows);

        let pieces = layout.degree() - 1;
        let shifts: Vec<_> =
            field::powers(Fp::MULTIPLICATIVE_GENERATOR).skip(1).take(pieces).collect();
        // What Xⁿ is on each coset.
        let nodes: Vec<_> = shifts.iter().map(|shift| shift.pow_vartime([rows as u64])).collect();

        let cosets = shifts.par_iter().zip(&nodes).map(|(&shift, &node)| {
            let into = Coefficients::powers(Fp::ONE, shift, rows);
            Self {
                shift,
                back: Coefficients::powers(Fp::ONE, invert(shift), rows),
                shares: shares(node, &nodes),
                fixed: evaluate_all(domain, &into, fixed),
                permutation: evaluate_all(domain, &into, permutation),
                first: domain.evaluate(&first, &into),
                last: domain.evaluate(&last, &into),
                usable: domain.evaluate(&usable, &into),
                into,
            }
        });
        cosets.collect()
    }

    /// Each column's values on this coset.
    pub(super) fn evaluate<'a>(
        &self,
        domain: &Domain<P>,
        columns: impl IntoIterator<Item = &'a Column<P>>,
    ) -> Vec<Values<P>> {
        evaluate_all(domain, &self.into, columns)
    }
}

fn evaluate_all<'a, P: Scalars>(
    domain: &Domain<P>,
    shift: &Coefficients<P>,
    columns: impl IntoIterator<Item = &'a Column<P>>,
) -> Vec<Values<P>> {
    let columns: Vec<_> = columns.into_iter().collect();
    columns.par_iter().map(|column| domain.evaluate(&column.committed.polynomial, shift)).collect()
}

/// The coefficients of the polynomial that is 1/(node − 1) at `node` and 0 at the other nodes.
fn shares(node: Fp, nodes: &[Fp]) -> Vec<Fp> {
    let mut polynomial = vec![Fp::ONE];
    let mut divisor = node - Fp::ONE;
    for other in nodes.iter().filter(|&&other| other != node) {
        // Multiplies by X − other.
        polynomial.insert(0, Fp::ZERO);
        for degree in 1..polynomial.len() {
            polynomial[degree - 1] = polynomial[degree - 1] - polynomial[degree] * other;
        }
        divisor *= node - other;
    }
    let scale = invert(divisor);
    polynomial.into_iter().map(|coefficient| coefficient * scale).collect()
}

fn invert(x: Fp) -> Fp {
    x.invert_vartime().expect("the generator's small powers are distinct, and not roots of unity")
}
