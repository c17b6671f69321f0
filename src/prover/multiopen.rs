//! Reduces many polynomials' openings, at several points, to one polynomial's at one point.

use super::{column::Committed, inner_product, key::ProvingKey, session::Session, task::Stage};
use crate::{
    compute::{
        ntt::{Coefficients, Scalars},
        threads,
    },
    field::{self, Fp},
};
use ff::Field;
use pasta_curves::{Eq, arithmetic::CurveExt};
use rayon::prelude::*;

/// Each thread that folds has a sum of its own to add, so fewer polynomials are not worth one.
const MIN_SHARE: usize = 8;

/// A polynomial and the rows, counted from the challenge point, at which it is opened.
pub(super) struct Query<'a, P> {
    pub(super) committed: &'a Committed<P>,
    pub(super) rotations: Vec<isize>,
}

impl<'a, P> Query<'a, P> {
    pub(super) fn here(committed: &'a Committed<P>) -> Self {
        Self { committed, rotations: vec![0] }
    }
}

pub(super) async fn prove<P: Scalars>(
    key: &ProvingKey<P>,
    session: &mut Session<'_>,
    queries: &[Query<'_, P>],
    x: Fp,
) {
    let x1 = session.challenge();
    let x2 = session.challenge();
    let sets = point_sets(queries);
    let folded = sets.par_iter().map(|PointSet { rotations, members }| {
        let folded = fold(key, members, x1);
        let mut quotient = folded.polynomial.to_scalars();
        for &rows in *rotations {
            divide(&mut quotient, key.rotate(x, rows));
        }
        (folded, Committed { polynomial: Coefficients::from_scalars(&quotient), blind: Fp::ZERO })
    });
    // The inner-product argument's mask does not depend on the next challenges but for its
    // constant term, so it is committed to now, while a thread is free.
    let rng = &mut session.rng;
    let draw = || {
        let quotient_blind = Fp::random(&mut *rng);
        let mask = Committed::random(key.bases, rng);
        (quotient_blind, mask)
    };
    let ((folded, quotients), (blind, mut mask)): ((Vec<_>, Vec<_>), _) =
        rayon::join(|| folded.unzip(), draw);
    let quotients: Vec<_> = quotients.iter().collect();
    let quotient = Committed { blind, ..fold(key, &quotients, x2) };
    let msms = vec![quotient.msm(key.bases), mask.msm(key.bases)];
    let points = session.multiply(Stage::Opening, msms).await;
    session.send_points(&points[..1]);

    let x3 = session.challenge();
    let powers = Coefficients::<P>::powers(Fp::ONE, x3, key.bases.rows);
    let values: Vec<_> = folded.iter().map(|set| set.polynomial.dot(&powers.0)).collect();
    session.send_scalars(&values);
    let x4 = session.challenge();
    let all: Vec<_> = [&quotient].into_iter().chain(&folded).collect();
    let mut opened = fold(key, &all, x4);

    // The mask must be zero at x3, and its early commitment follows the change.
    let excess = make_root(&mut mask.polynomial, &powers);
    let mask_commitment: Eq = points[1] - key.first_base * excess;
    session.send_points(&[mask_commitment.to_affine_vartime()]);
    let xi = session.challenge();
    opened.add_scaled(xi, &mask);
    make_root(&mut opened.polynomial, &powers);
    inner_product::prove(key.bases, session, opened, x3).await;
}

/// Polynomials that are all opened on the same rows.
struct PointSet<'a, P> {
    rotations: &'a [isize],
    members: Vec<&'a Committed<P>>,
}

/// In the order of their first queries, as in halo2.
fn point_sets<'a, P>(queries: &'a [Query<'_, P>]) -> Vec<PointSet<'a, P>> {
    let mut sets: Vec<PointSet<P>> = Vec::new();
    for Query { committed, rotations } in queries {
        match sets.iter_mut().find(|set| set.rotations == rotations) {
            Some(set) => set.members.push(committed),
            None => sets.push(PointSet { rotations, members: vec![committed] }),
        }
    }
    sets
}

/// Horner's rule: the first polynomial gets the highest power of `x`.
fn fold<P: Scalars>(key: &ProvingKey<P>, members: &[&Committed<P>], x: Fp) -> Committed<P> {
    let scaled: Vec<_> = members.iter().rev().zip(field::powers(x)).collect();
    let share = scaled.len().div_ceil(threads()).max(MIN_SHARE);
    let parts = scaled.par_chunks(share).map(|part| {
        let mut sum = Committed::zero(key.bases);
        for (member, scale) in part {
            sum.add_scaled(*scale, member);
        }
        sum
    });
    let mut parts: Vec<_> = parts.collect();
    let mut sum = parts.pop().expect("a set has a member");
    for part in &parts {
        sum.add_scaled(Fp::ONE, part);
    }
    sum
}

/// Divides by X − `point` and drops the remainder.
fn divide(coefficients: &mut [Fp], point: Fp) {
    let mut carried = Fp::ZERO;
    for coefficient in coefficients.iter_mut().rev() {
        let next = *coefficient + carried * point;
        *coefficient = carried;
        carried = next;
    }
}

/// Lowers the constant term until the polynomial is zero at a point, and says by how much.
fn make_root<P: Scalars>(
    polynomial: &mut Coefficients<P>,
    powers_of_point: &Coefficients<P>,
) -> Fp {
    let value = polynomial.dot(&powers_of_point.0);
    let constant = P::from_scalars(|lane| if lane == 0 { value } else { Fp::ZERO });
    polynomial.0[0] = polynomial.0[0] - constant;
    value
}
