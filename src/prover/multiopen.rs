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
    let (x1, x2) = (session.challenge(), session.challenge());
    let mut sets: Vec<(&[isize], Vec<_>)> = Vec::new();
    for Query { committed, rotations } in queries {
        match sets.iter_mut().find(|(known, _)| known == rotations) {
            Some((_, members)) => members.push(*committed),
            None => sets.push((rotations, vec![*committed])),
        }
    }
    let folded = sets.par_iter().map(|(rotations, members)| {
        let folded = fold(key, members, x1);
        let mut quotient = folded.polynomial.to_scalars();
        rotations.iter().for_each(|&rows| divide(&mut quotient, key.rotate(x, rows)));
        (folded, Committed { polynomial: Coefficients::from_scalars(&quotient), blind: Fp::ZERO })
    });
    // The inner-product argument's mask does not depend on the next challenges but for its
    // constant term, so it is committed to now, while a thread is free.
    let rng = &mut session.rng;
    let ((folded, quotients), (blind, mut mask)): ((Vec<_>, Vec<_>), _) = rayon::join(
        || folded.unzip(),
        || (Fp::random(&mut *rng), Committed::random(key.bases, rng)),
    );
    let quotient = Committed { blind, ..fold(key, &quotients.iter().collect::<Vec<_>>(), x2) };
    let points =
        session.multiply(Stage::Opening, vec![quotient.msm(key.bases), mask.msm(key.bases)]).await;
    session.send_points(&points[..1]);

    let x3 = session.challenge();
    let powers = Coefficients::<P>::powers(Fp::ONE, x3, key.bases.rows);
    session
        .send_scalars(&folded.iter().map(|set| set.polynomial.dot(&powers.0)).collect::<Vec<_>>());
    let x4 = session.challenge();
    let mut opened = fold(key, &[&quotient].into_iter().chain(&folded).collect::<Vec<_>>(), x4);

    let excess = make_root(&mut mask.polynomial, &powers);
    let mask_commitment: Eq = points[1] - key.first_base * excess;
    session.send_points(&[mask_commitment.to_affine_vartime()]);
    opened.add_scaled(session.challenge(), &mask);
    make_root(&mut opened.polynomial, &powers);
    inner_product::prove(key.bases, session, opened, x3).await;
}

/// Horner's rule: the first polynomial gets the highest power of `x`.
fn fold<P: Scalars>(key: &ProvingKey<P>, members: &[&Committed<P>], x: Fp) -> Committed<P> {
    let scaled: Vec<_> = members.iter().rev().zip(field::powers(x)).collect();
    let parts = scaled.par_chunks(scaled.len().div_ceil(threads()).max(8)).map(|part| {
        let mut sum = Committed::zero(key.bases);
        part.iter().for_each(|(member, scale)| sum.add_scaled(*scale, member));
        sum
    });
    let mut parts: Vec<_> = parts.collect();
    let mut sum = parts.pop().expect("a set has a member");
    parts.iter().for_each(|part| sum.add_scaled(Fp::ONE, part));
    sum
}

/// Divides by X − `point` and drops the remainder.
fn divide(coefficients: &mut [Fp], point: Fp) {
    let mut carried = Fp::ZERO;
    for coefficient in coefficients.iter_mut().rev() {
        (*coefficient, carried) = (carried, *coefficient + carried * point);
    }
}

/// Lowers the constant term until the polynomial is zero at a point, and says by how much.
fn make_root<P: Scalars>(
    polynomial: &mut Coefficients<P>,
    powers_of_point: &Coefficients<P>,
) -> Fp {
    let value = polynomial.dot(&powers_of_point.0);
    polynomial.0[0] =
        polynomial.0[0] - P::from_scalars(|lane| if lane == 0 { value } else { Fp::ZERO });
    value
}
