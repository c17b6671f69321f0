//! Four elements as nine vectors of 29-bit limbs, in Montgomery form with R = 2²⁶¹.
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
use wide::{i32x4, u32x4, u64x4};

const COUNT: usize = 9;
const BITS: usize = 29;
const MASK: u32 = (1 << BITS) - 1;
/// The place of 2²⁵⁴ in the top limb.
const TOP_BIT: u32 = 22;

#[derive(Clone, Copy)]
pub(crate) struct Limbs<F>([u32x4; COUNT], PhantomData<F>);

/// Repeats a statement for each limb. WebAssembly engines keep an array in registers only if
/// every index is a constant.
macro_rules! each_limb {
    ($index:ident => $body:expr) => { each_limb!($index => $body; 0 1 2 3 4 5 6 7 8) };
    ($index:ident => $body:expr; $($value:literal)*) => { $({ let $index: usize = $value; $body; })* };
}

impl<F: Pasta> Limbs<F> {
    const ORDER: [u64; COUNT] = montgomery::limbs(&F::ORDER, BITS);
    const R_SQUARED: Words = montgomery::power_of_two(&F::ORDER, 2 * COUNT * BITS);

    fn raw(lane: impl Fn(usize) -> Words) -> Self {
        let lanes: [_; 4] =
            array::from_fn(|index| montgomery::limbs(&lane(index), BITS).map(|limb| limb as u32));
        Self::gather(|index| &lanes[index])
    }

    /// Divides a product by R, one column at a time. `term(i, j)` is its part in column i + j.
    #[inline(always)]
    fn reduce_product(term: impl Fn(usize, usize) -> u64x4) -> Self {
        let (mut multiples, mut limbs, mut total) =
            ([u32x4::ZERO; COUNT], [u32x4::ZERO; COUNT], u64x4::ZERO);
        let low = |total: u64x4| u32x4::from_array(total.to_array().map(|lane| lane as u32));
        each_limb!(column => {
            each_limb!(i => if i <= column { total += term(i, column - i) });
            each_limb!(i => if i < column { total += Self::times_order(multiples[i], column - i) });
            // The order is 1 modulo 2²⁹, so this multiple of it rounds the column up to a carry.
            multiples[column] = (u32x4::ZERO - low(total)) & u32x4::splat(MASK);
            total = (total + u64x4::splat(MASK.into())) >> BITS as u32;
        });
        each_limb!(column => {
            each_limb!(i => if i > column {
                total += term(i, COUNT + column - i) + Self::times_order(multiples[i], COUNT + column - i);
            });
            limbs[column] = low(total) & u32x4::splat(MASK);
            total >>= BITS as u32;
        });
        debug_assert_eq!(total, u64x4::ZERO);
        Self(limbs, PhantomData)
    }

    #[inline(always)]
    fn times_order(multiple: u32x4, limb: usize) -> u64x4 {
        multiple.widening_mul(u32x4::splat(Self::ORDER[limb] as u32))
    }

    /// Brings a sum or difference near 2²⁵⁴ by the multiple of the order that its top limb shows.
    /// That is at most four times limbs below 3·2²⁷, so nothing passes 2³¹.
    #[inline(always)]
    fn reduce_sum(limb: impl Fn(usize) -> u32x4) -> Self {
        let excess = (limb(COUNT - 1).cast_signed() >> TOP_BIT) - i32x4::ONE;
        let (mut limbs, mut carry) = ([u32x4::ZERO; COUNT], i32x4::ZERO);
        each_limb!(i => {
            debug_assert!(Self::ORDER[i] < 3 << 27);
            carry += limb(i).cast_signed() - excess * i32x4::splat(Self::ORDER[i] as i32);
            limbs[i] = carry.cast_unsigned() & u32x4::splat(MASK);
            carry >>= BITS as u32;
        });
        debug_assert_eq!(carry, i32x4::ZERO);
        Self(limbs, PhantomData)
    }
}

#[inline(never)]
fn product<F: Pasta>(a: &Limbs<F>, b: &Limbs<F>) -> Limbs<F> {
    Limbs::reduce_product(
        #[inline(always)]
        |i, j| a.0[i].widening_mul(b.0[j]),
    )
}

#[inline(never)]
fn sum<F: Pasta, const SUBTRACT: bool>(a: &Limbs<F>, b: &Limbs<F>) -> Limbs<F> {
    Limbs::reduce_sum(
        #[inline(always)]
        |i| if SUBTRACT { a.0[i] - b.0[i] } else { a.0[i] + b.0[i] },
    )
}

impl<F: Pasta> Add for Limbs<F> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        sum::<F, false>(&self, &other)
    }
}

impl<F: Pasta> Sub for Limbs<F> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        sum::<F, true>(&self, &other)
    }
}

impl<F: Pasta> Mul for Limbs<F> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        product(&self, &other)
    }
}

impl<F: Pasta> Packed for Limbs<F> {
    type Scalar = F;
    type Lane = [u32; COUNT];
    const WIDTH: usize = 4;

    fn zero() -> Self {
        Self([u32x4::ZERO; COUNT], PhantomData)
    }

    #[inline(always)]
    fn gather<'a>(lane: impl Fn(usize) -> &'a Self::Lane) -> Self {
        let lanes = [lane(0), lane(1), lane(2), lane(3)];
        let four = |at: usize| {
            u32x4::transpose(lanes.map(|lane| u32x4::from_array(lane.as_chunks().0[at])))
        };
        let ([a, b, c, d], [e, f, g, h]) = (four(0), four(1));
        Self([a, b, c, d, e, f, g, h, u32x4::from_array(lanes.map(|lane| lane[8]))], PhantomData)
    }

    #[inline(always)]
    fn scatter(self, mut put: impl FnMut(usize, Self::Lane)) {
        let [low, high] = [0, 1].map(|at| u32x4::transpose(self.0.as_chunks().0[at]));
        for (lane, top) in self.0[8].to_array().into_iter().enumerate() {
            let ([a, b, c, d], [e, f, g, h]) = (low[lane].to_array(), high[lane].to_array());
            put(lane, [a, b, c, d, e, f, g, h, top]);
        }
    }

    fn from_words(lane: impl Fn(usize) -> Words) -> Self {
        Self::raw(lane) * Self::raw(|_| Self::R_SQUARED)
    }

    fn to_words(self, mut put: impl FnMut(usize, Words)) {
        (self * Self::raw(|_| [1, 0, 0, 0])).scatter(|lane, limbs| {
            let mut words = [0; 4];
            each_limb!(i => {
                let (word, shift, limb) = (i * BITS / 64, i * BITS % 64, u64::from(limbs[i]));
                words[word] |= limb << shift;
                words.get_mut(word + 1).into_iter().for_each(|next| *next |= limb >> 1 >> (63 - shift));
            });
            put(lane, montgomery::canonical(words, &F::ORDER));
        });
    }

    #[inline(always)]
    fn negate_lanes(self, mask: u8) -> Self {
        let flips =
            u32x4::from_array([0, 1, 2, 3].map(|lane| u32::from(mask >> lane & 1).wrapping_neg()));
        if mask == 0 { self } else { Self::reduce_sum(|i| (self.0[i] ^ flips) - flips) }
    }

    #[inline(never)]
    fn square(self) -> Self {
        Self::reduce_product(
            #[inline(always)]
            |i, j| {
                if i > j {
                    u64x4::ZERO
                } else {
                    (self.0[i] << u32::from(i < j)).widening_mul(self.0[j])
                }
            },
        )
    }

    fn transpose(square: &mut [Self]) {
        for limb in 0..COUNT {
            let turned = u32x4::transpose(array::from_fn(|row| square[row].0[limb]));
            square.iter_mut().zip(turned).for_each(|(row, turned)| row.0[limb] = turned);
        }
    }
}
