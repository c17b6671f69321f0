//! Eight elements as five vectors of 52-bit limbs, in Montgomery form with R = 2²⁶⁰.
//!
//! Every value is below 3p and every limb below 2⁵². A product is then below 9p²/R + p < 3p.
//!
//! # Safety
//!
//! An [`Ifma`] is named only by `with_packed!` for `Vectors::Ifma`, which exists only after
//! [`is_supported`]. That is the reason for every `unsafe` block that calls these instructions.

#![allow(unsafe_code)]

use super::{Packed, Pasta, montgomery};
use crate::field::Words;
use std::{
    arch::x86_64::*,
    marker::PhantomData,
    mem::transmute,
    ops::{Add, Mul, Sub},
};

const COUNT: usize = 5;
const BITS: usize = 52;
const MASK: u64 = (1 << BITS) - 1;
/// The place of 2²⁵⁴ in the top limb.
const TOP_BIT: u32 = 46;

type Vector = __m512i;

#[derive(Clone, Copy)]
pub(crate) struct Ifma<F>([Vector; COUNT], PhantomData<F>);

pub(super) fn is_supported() -> bool {
    is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512ifma")
}

/// Defines functions that may use the instructions.
macro_rules! with_ifma {
    ($($function:item)*) => {
        $(#[inline] #[target_feature(enable = "avx512f,avx512ifma")] $function)*
    };
}

const fn vector(lanes: [u64; 8]) -> Vector {
    // SAFETY: both are 64 bytes in which any bits are valid.
    unsafe { transmute(lanes) }
}

const fn all(lane: u64) -> Vector {
    vector([lane; 8])
}

impl<F: Pasta> Ifma<F> {
    /// Limb 3 is zero and limb 4 is 2⁴⁶.
    const ORDER: [u64; COUNT] = montgomery::limbs(&F::ORDER, BITS);
    /// −1/p modulo 2⁶⁴: p is 1 + e with e² ≡ 0, so 1/p is 1 − e.
    const NEGATIVE_INVERSE: u64 = F::ORDER[0].wrapping_sub(2);
    const R_SQUARED: Self = Self::raw(&montgomery::power_of_two(&F::ORDER, 2 * COUNT * BITS));
    /// For each low limb, (q − 1) times that limb of the order, at index q modulo 16.
    const MULTIPLES: [[Vector; 2]; 3] =
        [Self::multiples(0), Self::multiples(1), Self::multiples(2)];

    const fn raw(words: &Words) -> Self {
        let [a, b, c, d, e] = montgomery::limbs(words, BITS);
        Self([all(a), all(b), all(c), all(d), all(e)], PhantomData)
    }

    const fn multiples(limb: usize) -> [Vector; 2] {
        let (mut halves, mut q) = ([[0; 8]; 2], -8i64);
        while q < 8 {
            halves[(q < 0) as usize][(q & 7) as usize] =
                ((q - 1) * Self::ORDER[limb] as i64) as u64;
            q += 1;
        }
        [vector(halves[0]), vector(halves[1])]
    }

    with_ifma! {
        fn product(a: &Self, b: &Self) -> Self {
            let mut columns = [all(0); 2 * COUNT];
            for i in 0..COUNT {
                for j in 0..COUNT {
                    multiply_add(&mut columns, i + j, a.0[i], b.0[j]);
                }
            }
            Self::reduce_product(columns)
        }

        fn squared(a: &Self) -> Self {
            let mut columns = [all(0); 2 * COUNT];
            for i in 0..COUNT {
                for j in i + 1..COUNT {
                    multiply_add(&mut columns, i + j, a.0[i], a.0[j]);
                }
            }
            for column in &mut columns {
                *column = _mm512_add_epi64(*column, *column);
            }
            for i in 0..COUNT {
                multiply_add(&mut columns, 2 * i, a.0[i], a.0[i]);
            }
            Self::reduce_product(columns)
        }

        fn sum<const SUBTRACT: bool>(a: &Self, b: &Self) -> Self {
            let mut limbs = a.0;
            for (limb, b) in limbs.iter_mut().zip(b.0) {
                *limb = if SUBTRACT { _mm512_sub_epi64(*limb, b) } else { _mm512_add_epi64(*limb, b) };
            }
            // The top limb shows about q·2²⁵⁴. Taking (q − 1)·p off leaves about p to 2p.
            let q = _mm512_srai_epi64::<TOP_BIT>(limbs[4]);
            for (limb, [low, high]) in limbs.iter_mut().zip(Self::MULTIPLES) {
                *limb = _mm512_sub_epi64(*limb, _mm512_permutex2var_epi64(low, q, high));
            }
            let below = _mm512_and_si512(limbs[4], all((1 << TOP_BIT) - 1));
            limbs[4] = _mm512_or_si512(below, all(1 << TOP_BIT));
            Self::carry(limbs)
        }

        fn negated(a: &Self, mask: u8) -> Self {
            let mut result = Self::sum::<true>(&Self::zero(), a);
            for (limb, kept) in result.0.iter_mut().zip(a.0) {
                *limb = _mm512_mask_blend_epi64(mask, kept, *limb);
            }
            result
        }

        fn load<'a>(lane: impl Fn(usize) -> &'a Words) -> Self {
            let pair = |low: usize| {
                let ([a, b, c, d], [e, f, g, h]) = (*lane(low), *lane(low + 2));
                let half = |a, b, c, d| _mm256_set_epi64x(d as i64, c as i64, b as i64, a as i64);
                _mm512_inserti64x4::<1>(_mm512_castsi256_si512(half(a, b, c, d)), half(e, f, g, h))
            };
            let ([even_low, odd_low], [even_high, odd_high]) =
                (unpack(pair(0), pair(1)), unpack(pair(4), pair(5)));
            let ([w0, w2], [w1, w3]) = (deal(even_low, even_high), deal(odd_low, odd_high));
            let low_limb = |a, b| _mm512_and_si512(_mm512_or_si512(a, b), all(MASK));
            let limbs = [
                low_limb(w0, all(0)),
                low_limb(_mm512_srli_epi64::<52>(w0), _mm512_slli_epi64::<12>(w1)),
                low_limb(_mm512_srli_epi64::<40>(w1), _mm512_slli_epi64::<24>(w2)),
                low_limb(_mm512_srli_epi64::<28>(w2), _mm512_slli_epi64::<36>(w3)),
                _mm512_srli_epi64::<16>(w3),
            ];
            Self(limbs, PhantomData)
        }

        fn store(a: &Self, mut put: impl FnMut(usize, Words)) {
            let [l0, l1, l2, l3, l4] = a.0;
            let w0 = _mm512_or_si512(l0, _mm512_slli_epi64::<52>(l1));
            let w1 = _mm512_or_si512(_mm512_srli_epi64::<12>(l1), _mm512_slli_epi64::<40>(l2));
            let w2 = _mm512_or_si512(_mm512_srli_epi64::<24>(l2), _mm512_slli_epi64::<28>(l3));
            let w3 = _mm512_or_si512(_mm512_srli_epi64::<36>(l3), _mm512_slli_epi64::<16>(l4));
            let ([even_low, odd_low], [even_high, odd_high]) = (unpack(w0, w1), unpack(w2, w3));
            for (first, low, high) in [(0, even_low, even_high), (1, odd_low, odd_high)] {
                for (lane, order) in [(0, [0, 1, 8, 9, 2, 3, 10, 11]), (4, [4, 5, 12, 13, 6, 7, 14, 15])] {
                    let pair = _mm512_permutex2var_epi64(low, vector(order), high);
                    // SAFETY: both are 64 bytes in which any bits are valid.
                    let [a, b]: [Words; 2] = unsafe { transmute(pair) };
                    put(first + lane, a);
                    put(first + lane + 2, b);
                }
            }
        }

        fn transposed(square: &mut [Self; 8]) {
            for limb in 0..COUNT {
                let pairs = |row: usize| unpack(square[row].0[limb], square[row + 1].0[limb]);
                let pairs = [pairs(0), pairs(2), pairs(4), pairs(6)];
                for parity in 0..2 {
                    let top = deal(pairs[0][parity], pairs[1][parity]);
                    let bottom = deal(pairs[2][parity], pairs[3][parity]);
                    for half in 0..2 {
                        let [low, high] = deal(top[half], bottom[half]);
                        square[parity + 2 * half].0[limb] = low;
                        square[parity + 2 * half + 4].0[limb] = high;
                    }
                }
            }
        }

        fn enabled<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
    }

    /// Divides a double-length product by R.
    #[inline(always)]
    fn reduce_product(mut columns: [Vector; 2 * COUNT]) -> Self {
        for i in 0..COUNT {
            supported!({
                let multiple =
                    _mm512_madd52lo_epu64(all(0), columns[i], all(Self::NEGATIVE_INVERSE));
                // Adding the multiple rounds the column up to a whole carry.
                let carry = _mm512_srli_epi64::<52>(_mm512_add_epi64(columns[i], all(MASK)));
                let carry = _mm512_madd52hi_epu64(carry, multiple, all(Self::ORDER[0]));
                for j in [1, 2, 4] {
                    multiply_add(&mut columns, i + j, multiple, all(Self::ORDER[j]));
                }
                columns[i + 1] = _mm512_add_epi64(columns[i + 1], carry);
            });
        }
        Self::carry([columns[5], columns[6], columns[7], columns[8], columns[9]])
    }

    /// Narrows signed limbs whose total is not negative.
    #[inline(always)]
    fn carry(mut limbs: [Vector; COUNT]) -> Self {
        for i in 0..COUNT - 1 {
            limbs[i + 1] =
                supported!(_mm512_add_epi64(limbs[i + 1], _mm512_srai_epi64::<52>(limbs[i])));
            limbs[i] = supported!(_mm512_and_si512(limbs[i], all(MASK)));
        }
        Self(limbs, PhantomData)
    }
}

with_ifma! {
    fn multiply_add(columns: &mut [Vector; 2 * COUNT], at: usize, a: Vector, b: Vector) {
        columns[at] = _mm512_madd52lo_epu64(columns[at], a, b);
        columns[at + 1] = _mm512_madd52hi_epu64(columns[at + 1], a, b);
    }

    /// The even lanes of both, in turn, and the odd lanes.
    fn unpack(a: Vector, b: Vector) -> [Vector; 2] {
        [_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b)]
    }

    /// The even 128-bit quarters of `a` then `b`, and the odd ones.
    fn deal(a: Vector, b: Vector) -> [Vector; 2] {
        [_mm512_shuffle_i64x2::<0b10_00_10_00>(a, b), _mm512_shuffle_i64x2::<0b11_01_11_01>(a, b)]
    }
}

impl<F: Pasta> Add for Ifma<F> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        supported!(Self::sum::<false>(&self, &other))
    }
}

impl<F: Pasta> Sub for Ifma<F> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        supported!(Self::sum::<true>(&self, &other))
    }
}

impl<F: Pasta> Mul for Ifma<F> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        supported!(Self::product(&self, &other))
    }
}

impl<F: Pasta> Packed for Ifma<F> {
    type Scalar = F;
    /// The same number as the limbs hold.
    type Lane = Words;
    const WIDTH: usize = 8;

    #[inline(always)]
    fn zero() -> Self {
        Self([all(0); COUNT], PhantomData)
    }

    #[inline(always)]
    fn gather<'a>(lane: impl Fn(usize) -> &'a Words) -> Self {
        supported!(Self::load(lane))
    }

    #[inline(always)]
    fn scatter(self, put: impl FnMut(usize, Words)) {
        supported!(Self::store(&self, put));
    }

    #[inline(always)]
    fn from_words(lane: impl Fn(usize) -> Words) -> Self {
        let lanes: [Words; 8] = std::array::from_fn(lane);
        Self::gather(|index| &lanes[index]) * Self::R_SQUARED
    }

    #[inline(always)]
    fn to_words(self, mut put: impl FnMut(usize, Words)) {
        let plain = self * const { Self::raw(&[1, 0, 0, 0]) };
        plain.scatter(|index, words| put(index, montgomery::canonical(words, &F::ORDER)));
    }

    #[inline(always)]
    fn negate_lanes(self, mask: u8) -> Self {
        if mask == 0 { self } else { supported!(Self::negated(&self, mask)) }
    }

    #[inline(always)]
    fn square(self) -> Self {
        supported!(Self::squared(&self))
    }

    #[inline(always)]
    fn prefetch(lane: &Words) {
        supported!(_mm_prefetch::<_MM_HINT_T1>(lane.as_ptr().cast()));
    }

    #[inline(always)]
    fn transpose(square: &mut [Self]) {
        let square = square.try_into().expect("a square has eight rows");
        supported!(Self::transposed(square));
    }

    #[inline(always)]
    fn run<T>(kernel: impl FnOnce() -> T) -> T {
        supported!(Self::enabled(kernel))
    }
}
