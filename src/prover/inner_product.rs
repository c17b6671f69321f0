//! The inner-product argument: a committed polynomial is zero at a point.
//!
//! Each round halves the coefficients and the bases. The bases are never folded here: a folded
//! base is a known mix of the original ones, so its scalar is spread over those, and every round
//! uses the precomputed table.

use super::{
    column::{Bases, Committed},
    session::Session,
    task::Stage,
};
use crate::{
    compute::{msm::Msm, ntt::Scalars},
    field::{self, Fp},
};
use ff::Field;
use halo2_proofs::arithmetic::eval_polynomial;
use pasta_curves::arithmetic::VartimeField;

pub(super) async fn prove<P: Scalars>(
    bases: Bases,
    session: &mut Session<'_>,
    opened: Committed<P>,
    x: Fp,
) {
    let z = session.challenge();
    let mut coefficients = opened.polynomial.to_scalars();
    let mut blind = opened.blind;
    // Folded base i is Σ mix[t] · G[t·len + i]. The folded powers of x are `scale` times 1, x, x²…
    let mut mix = vec![Fp::ONE];
    let mut scale = Fp::ONE;

    while coefficients.len() > 1 {
        let half = coefficients.len() / 2;
        let (low, high) = coefficients.split_at_mut(half);
        let x_half = x.pow_vartime([half as u64]);
        let left_blind = Fp::random(&mut session.rng);
        let right_blind = Fp::random(&mut session.rng);
        let cross_term = |scalars: &[Fp], offset: usize, scale: Fp, blind: Fp| {
            let inner_product = scale * eval_polynomial(scalars, x);
            let mut msm = bases.blinded(bases.u(), &[field::words(z * inner_product)], blind);
            spread(&mut msm, scalars, &mix, offset);
            msm
        };
        let (left, right) = rayon::join(
            || cross_term(high, 0, scale, left_blind),
            || cross_term(low, half, scale * x_half, right_blind),
        );
        session.commit(Stage::Opening, vec![left, right]).await;

        let u = session.challenge();
        let inverse = u.invert_vartime().expect("a challenge is zero with negligible chance");
        for (low, high) in low.iter_mut().zip(high) {
            *low += *high * inverse;
        }
        coefficients.truncate(half);
        mix = mix.iter().flat_map(|&weight| [weight, weight * u]).collect();
        scale *= Fp::ONE + u * x_half;
        blind += left_blind * inverse + right_blind * u;
    }
    session.send_scalars(&[coefficients[0], blind]);
}

/// Adds `scalars` on the folded bases from `offset` on, as terms on the original bases.
fn spread(msm: &mut Msm, scalars: &[Fp], mix: &[Fp], offset: usize) {
    for (block, weight) in mix.iter().enumerate() {
        let first_base = 2 * block * scalars.len() + offset;
        let weighted = scalars.iter().map(|scalar| field::words(scalar * weight));
        msm.0.extend((first_base as u32..).zip(weighted));
    }
}
