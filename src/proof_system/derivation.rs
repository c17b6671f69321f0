//! Derives halo2's parameters in steps, since `Params::new` cannot say how far it has come.
//!
//! Nothing rests on this being right: the cache compares the result with halo2's by its digest.

use crate::field::{self, Fp};
use ff::{Field, PrimeField};
use group::GroupEncoding;
use pasta_curves::{Eq, EqAffine, arithmetic::CurveExt, glv::GlvParams};
use rayon::prelude::*;

const DOMAIN: &str = "Halo2-Parameters";

/// One for the hashing, one for each stage of the transform, and one for its scaling.
pub(super) fn steps(k: u32) -> usize {
    k as usize + 2
}

/// The same bytes as halo2's `Params::new(k)` writes.
pub(super) fn derive(k: u32, after_step: impl Fn()) -> Vec<u8> {
    let numbers = (0..1u32 << k).into_par_iter();
    let bases = numbers.map_init(
        || Eq::hash_to_curve(DOMAIN),
        |hash, number| hash(&[&[0], number.to_le_bytes().as_slice()].concat()),
    );
    let bases: Vec<Eq> = bases.collect();
    after_step();
    let lagrange = inverse_transform(&bases, k, after_step);
    let blinding_and_u = [[1], [2]].map(|message| Eq::hash_to_curve(DOMAIN)(&message));

    let points = [bases, lagrange, blinding_and_u.to_vec()].concat();
    let mut affine = vec![EqAffine::default(); points.len()];
    Eq::batch_normalize_vartime(&points, &mut affine);
    k.to_le_bytes().into_iter().chain(affine.iter().flat_map(EqAffine::to_bytes)).collect()
}

/// The radix-2 transform from the coefficient basis to the Lagrange basis.
fn inverse_transform(bases: &[Eq], k: u32, after_step: impl Fn()) -> Vec<Eq> {
    let reversed = |index: usize| index.reverse_bits() >> (usize::BITS - k);
    let mut points: Vec<_> = (0..bases.len()).map(|index| bases[reversed(index)]).collect();
    for stage in 1..=k {
        let half = 1 << (stage - 1);
        let root = Fp::ROOT_OF_UNITY_INV.pow_vartime([1 << (Fp::S - stage)]);
        let twiddles: Vec<_> = field::powers(root).take(half).collect();
        points.par_chunks_mut(2 * half).for_each(|block| {
            let (lows, highs) = block.split_at_mut(half);
            (lows, highs, &twiddles).into_par_iter().for_each(|(low, high, twiddle)| {
                let turned = if *twiddle == Fp::ONE { *high } else { high.mul_glv(twiddle) };
                *high = *low - turned;
                *low += turned;
            });
        });
        after_step();
    }
    let scale = Fp::TWO_INV.pow_vartime([k.into()]);
    points.par_iter_mut().for_each(|point| *point = point.mul_glv(&scale));
    after_step();
    points
}
