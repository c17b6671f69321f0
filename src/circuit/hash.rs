//! The hashes of [`crate::model::Hash`], from a filter's input number to its entries.

use super::builder::{Builder, Sum, Var};
use crate::{
    field::{self, Fp, MODULUS, power_of_two},
    model::{Bloom, Hash},
};
use ff::Field;
use pasta_curves::arithmetic::VartimeField;

/// The entries that `x` chooses. `x` is known to be below 2^`fan_in`.
pub(super) fn entries(builder: &mut Builder, bloom: Bloom, x: Var, fan_in: usize) -> Vec<Var> {
    let [low, high, ..] = field::words(builder.value(x));
    let honest = bloom.hash.in_field(u128::from(high) << 64 | u128::from(low));
    let hash = Builder::choose("hash", honest);
    let bits = bloom.entry_bits;
    let digit = |digit| builder.unsigned("entry", field::slice(hash, digit * bits, bits), bits);
    let entries: Vec<_> = (0..bloom.hashes).map(digit).collect();
    let used = Sum::of_digits(entries.iter().copied(), bits);

    match bloom.hash {
        Hash::MishMash { modulus } => {
            // Below 2^252 on the left and 2^254 on the right, so the field does not wrap.
            let remainder = remainder(builder, hash, used, modulus);
            let square = builder.sum(Sum::product(x, x));
            let multiple = builder.sum(Sum::product(square, x).minus(1, remainder));
            let quotient_bits = (3 * fan_in).saturating_sub(bloom.hash_bits());
            require_multiple(builder, multiple, modulus, quotient_bits);
        }
        Hash::Inverse { modulus } => {
            let inverse = remainder(builder, hash, used, modulus);
            let multiple = inversion_error(builder, x, inverse);
            require_multiple(builder, multiple, modulus, fan_in);
        }
        Hash::FieldInverse => {
            let inverse = canonical(builder, hash, used, bloom.hash_bits());
            let error = inversion_error(builder, x, inverse);
            builder.require(Sum::of(error), Var::ZERO);
        }
    }
    entries
}

/// A number below `modulus`, all but whose top bit is `used`.
fn remainder(builder: &mut Builder, value: Fp, used: Sum, modulus: u64) -> Var {
    let top_place = modulus.ilog2() as usize;
    let top = builder.bit("top bit", field::slice(value, top_place, 1) == Fp::ONE);
    let remainder = builder.sum(used.plus(power_of_two(top_place), top));
    builder.at_most(remainder, modulus - 1);
    remainder
}

fn require_multiple(builder: &mut Builder, multiple: Var, modulus: u64, quotient_bits: usize) {
    let divisor = Fp::from(modulus).invert_vartime().expect("a modulus is not zero");
    let quotient = builder.unsigned("quotient", builder.value(multiple) * divisor, quotient_bits);
    builder.require(Sum::default().plus(modulus, quotient), multiple);
}

/// x·y − 1, or x where the prover says that x has no inverse, which forces y = 0.
/// Either is zero modulo a prime exactly when y is the hash of x.
fn inversion_error(builder: &mut Builder, x: Var, y: Var) -> Var {
    let none = builder.bit("no inverse", builder.value(y).is_zero_vartime());
    builder.require(Sum::product(y, none), Var::ZERO);
    let product = Sum::product(x, y).plus_product(Fp::ONE, x, none);
    builder.sum(product.plus(1, none).minus(1, Var::ONE))
}

/// A field element whose lowest bits, as an integer below the field's order, are `used`.
///
/// The order is 2²⁵⁴ + t with t below 2¹²⁸, so with the top bit set, the middle bits must be
/// clear and the low 128 must be below t.
fn canonical(builder: &mut Builder, value: Fp, used: Sum, used_bits: usize) -> Var {
    let mut part = |name, start: usize, end: usize| {
        builder.unsigned(name, field::slice(value, start, end - start), end - start)
    };
    let unused = part("low", used_bits, 128);
    let middle = part("middle", 128, 254);
    let top = part("top", 254, 255);
    let low = builder.sum(used.plus(power_of_two(used_bits), unused));
    builder.require(Sum::product(middle, top), Var::ZERO);

    // room = top·(t − 1 − low) must not be negative.
    let limit = Fp::from_raw([MODULUS[0] - 1, MODULUS[1], 0, 0]);
    let room = builder.limbs("room", builder.value(top) * (limit - builder.value(low)), 128);
    builder.require(room.plus_product(Fp::ONE, low, top).minus(limit, top), Var::ZERO);
    builder.sum(Sum::of(low).plus(power_of_two(128), middle).plus(power_of_two(254), top))
}
