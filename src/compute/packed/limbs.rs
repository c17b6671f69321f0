//! One element as nine 29-bit limbs, in Montgomery form with R = 2²⁶¹.
//!
//! Every value is below 3p and every limb below 2²⁹. A column of a product is then at most nine
//! partial products and five of the reduction's, which fit in 64 bits with no carry in between.

use super::{Packed, Pasta, montgomery};
use crate::field::Words;
use std::{
    array,
    marker::PhantomData,
    ops::{Add, Mul, Sub},
};

const COUNT: usize = 9;
const BITS: usize = 29;
const MASK: u64 = (1 << BITS) - 1;
/// The place of 2²⁵⁴ in the top limb.
const TOP_BIT: usize = 254 - (COUNT - 1) * BITS;

#[derive(Clone, Copy, Default)]
pub(crate) struct Limbs<F>([u32; COUNT], PhantomData<F>);

/// Repeats a statement for each limb. WebAssembly engines keep an array in registers only if
/// every index is a constant.
macro_rules! each_limb {
    ($index:ident => $body:expr) => { each_limb!($index => $body; 0 1 2 3 4 5 6 7 8) };
    ($index:ident => $body:expr; $($value:literal)*) => { $({ let $index: usize = $value; $body; })* };
}

impl<F: Pasta> Limbs<F> {
    const ORDER: [u64; COUNT] = montgomery::limbs(&F::ORDER, BITS);
    const R_SQUARED: Words = montgomery::power_of_two(&F::ORDER, 2 * COUNT * BITS);

    fn raw(words: &Words) -> Self {
        Self(montgomery::limbs::<COUNT>(words, BITS).map(|limb| limb as u32), PhantomData)
    }

    /// Divides a double-length product by R.
    #[inline(always)]
    fn reduce_product(mut columns: [u64; 2 * COUNT]) -> Self {
        each_limb!(i => {
            // The order is 1 modulo 2²⁹, so this multiple of it clears the column.
            let multiple = columns[i].wrapping_neg() & MASK;
            each_limb!(j => columns[i + j] += multiple * Self::ORDER[j]);
            columns[i + 1] += columns[i] >> BITS;
        });
        let (mut limbs, mut carry) = ([0; COUNT], 0);
        each_limb!(i => {
            carry += columns[COUNT + i];
            limbs[i] = (carry & MASK) as u32;
            carry >>= BITS;
        });
        debug_assert_eq!(carry, 0);
        Self(limbs, PhantomData)
    }

    /// Brings a sum or difference near 2²⁵⁴ by the multiple of the order that its top limb shows.
    #[inline(always)]
    fn reduce_sum(limb: impl Fn(usize) -> i64) -> Self {
        let excess = (limb(COUNT - 1) >> TOP_BIT) - 1;
        let (mut limbs, mut carry) = ([0; COUNT], 0);
        each_limb!(i => {
            carry += limb(i) - excess * Self::ORDER[i] as i64;
            limbs[i] = (carry & MASK as i64) as u32;
            carry >>= BITS;
        });
        debug_assert_eq!(carry, 0);
        Self(limbs, PhantomData)
    }
}

impl<F: Pasta> Add for Limbs<F> {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::reduce_sum(|i| i64::from(self.0[i]) + i64::from(other.0[i]))
    }
}

impl<F: Pasta> Sub for Limbs<F> {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::reduce_sum(|i| i64::from(self.0[i]) - i64::from(other.0[i]))
    }
}

impl<F: Pasta> Mul for Limbs<F> {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let mut columns = [0; 2 * COUNT];
        each_limb!(i => each_limb!(j => {
            columns[i + j] += u64::from(self.0[i]) * u64::from(other.0[j]);
        }));
        Self::reduce_product(columns)
    }
}

impl<F: Pasta> Packed for Limbs<F> {
    type Scalar = F;
    type Lane = Self;
    const WIDTH: usize = 1;

    fn zero() -> Self {
        Self::default()
    }

    #[inline(always)]
    fn gather<'a>(lane: impl Fn(usize) -> &'a Self) -> Self {
        *lane(0)
    }

    #[inline(always)]
    fn scatter(self, mut put: impl FnMut(usize, Self)) {
        put(0, self);
    }

    fn from_words(lane: impl Fn(usize) -> Words) -> Self {
        Self::raw(&lane(0)) * Self::raw(&Self::R_SQUARED)
    }

    fn to_words(self, mut put: impl FnMut(usize, Words)) {
        let plain =
            Self::reduce_product(array::from_fn(|i| self.0.get(i).map_or(0, |&l| l.into())));
        let mut words = [0; 5];
        for (index, limb) in plain.0.into_iter().enumerate() {
            let (word, shifted) = (index * BITS / 64, u128::from(limb) << (index * BITS % 64));
            words[word] |= shifted as u64;
            words[word + 1] |= (shifted >> 64) as u64;
        }
        put(0, montgomery::canonical(array::from_fn(|word| words[word]), &F::ORDER));
    }

    #[inline(always)]
    fn negate_lanes(self, mask: u8) -> Self {
        if mask == 0 { self } else { Self::default() - self }
    }

    fn square(self) -> Self {
        let mut columns = [0; 2 * COUNT];
        each_limb!(i => each_limb!(j => if i <= j {
            columns[i + j] += u64::from(self.0[i] << u32::from(i < j)) * u64::from(self.0[j]);
        }));
        Self::reduce_product(columns)
    }
}
