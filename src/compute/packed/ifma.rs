//! Eight elements as five vectors of 52-bit limbs, in Montgomery form with R = 2²⁶⁰.
//!
//! Every value is below 3·2²⁵⁴, which is just short of 3p, and every limb is below 2⁵². A product
//! is then below 9p²/R + p < 1.2p, and a sum or difference is brought to about 2p or less.
//!
//! # Safety
//!
//! Only `with_packed!` names [`Ifma`], and it first asserts [`is_supported`]. So wherever an `Ifma`
//! exists, the CPU has the instructions. The arithmetic is safe code, in functions that enable
//! them; only the calls into it, from the traits below, are `unsafe`.

#![allow(unsafe_code)]

use super::{
    montgomery,
    traits::{Packed, Pasta},
};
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

pub(crate) fn is_supported() -> bool {
    is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512ifma")
}

const fn vector(lanes: [u64; 8]) -> Vector {
    // SAFETY: both are 64 bytes in which any bits are valid.
    unsafe { transmute(lanes) }
}

const fn lanes_of(vector: Vector) -> [u64; 8] {
    // SAFETY: both are 64 bytes in which any bits are valid.
    unsafe { transmute(vector) }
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
        let mut halves = [[0; 8]; 2];
        let mut q = -8i64;
        while q < 8 {
            halves[(q < 0) as usize][(q & 7) as usize] =
                ((q - 1) * Self::ORDER[limb] as i64) as u64;
            q += 1;
        }
        [vector(halves[0]), vector(halves[1])]
    }

    /// Every result of arithmetic, and all that is loaded, comes through here.
    #[inline(always)]
    fn new(limbs: [Vector; COUNT]) -> Self {
        let is_below = |limb: usize, bound: u64| lanes_of(limbs[limb]).iter().all(|&x| x < bound);
        debug_assert!((0..COUNT).all(|limb| is_below(limb, 1 << BITS)), "a limb is too wide");
        debug_assert!(is_below(COUNT - 1, 3 << TOP_BIT), "a value is not below 3p");
        Self(limbs, PhantomData)
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    #[expect(clippy::needless_range_loop, reason = "a limb's index is also its column")]
    fn product(a: &Self, b: &Self) -> Self {
        let mut columns = [all(0); 2 * COUNT];
        for i in 0..COUNT {
            for j in 0..COUNT {
                multiply_add(&mut columns, i + j, a.0[i], b.0[j]);
            }
        }
        for column in 0..COUNT {
            Self::clear_column(&mut columns, column);
        }
        Self::carry(upper_half(columns))
    }

    /// Each product of two different limbs is made once, and doubled.
    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    #[expect(clippy::needless_range_loop, reason = "a limb's index is also its column")]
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
        for column in 0..COUNT {
            Self::clear_column(&mut columns, column);
        }
        Self::carry(upper_half(columns))
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    fn sum<const SUBTRACT: bool>(a: &Self, b: &Self) -> Self {
        let mut limbs = a.0;
        for (limb, b) in limbs.iter_mut().zip(b.0) {
            *limb = if SUBTRACT { _mm512_sub_epi64(*limb, b) } else { _mm512_add_epi64(*limb, b) };
        }
        // The top limb shows about q·2²⁵⁴. Taking (q − 1)·p off leaves about p to 2p.
        let q = _mm512_srai_epi64::<TOP_BIT>(limbs[4]);
        debug_assert!(lanes_of(q).iter().all(|&q| (-8..8).contains(&(q as i64))));
        for (limb, [low, high]) in limbs.iter_mut().zip(Self::MULTIPLES) {
            *limb = _mm512_sub_epi64(*limb, _mm512_permutex2var_epi64(low, q, high));
        }
        let below = _mm512_and_si512(limbs[4], all((1 << TOP_BIT) - 1));
        limbs[4] = _mm512_or_si512(below, all(1 << TOP_BIT));
        Self::carry(limbs)
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    fn negated(a: &Self, mask: u8) -> Self {
        let mut result = Self::sum::<true>(&Self::zero(), a);
        for (limb, kept) in result.0.iter_mut().zip(a.0) {
            *limb = _mm512_mask_blend_epi64(mask, kept, *limb);
        }
        result
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    fn load<'a>(lane: impl Fn(usize) -> &'a Words) -> Self {
        let pair = |low: usize| {
            let [a, b, c, d] = *lane(low);
            let [e, f, g, h] = *lane(low + 2);
            let half = |a, b, c, d| _mm256_set_epi64x(d as i64, c as i64, b as i64, a as i64);
            _mm512_inserti64x4::<1>(_mm512_castsi256_si512(half(a, b, c, d)), half(e, f, g, h))
        };
        // A transposition: wᵢ gets word i of every lane.
        let [even_low, odd_low] = unpack(pair(0), pair(1));
        let [even_high, odd_high] = unpack(pair(4), pair(5));
        let [w0, w2] = deal(even_low, even_high);
        let [w1, w3] = deal(odd_low, odd_high);
        let low_limb = |a, b| _mm512_and_si512(_mm512_or_si512(a, b), all(MASK));
        let limbs = [
            low_limb(w0, all(0)),
            low_limb(_mm512_srli_epi64::<52>(w0), _mm512_slli_epi64::<12>(w1)),
            low_limb(_mm512_srli_epi64::<40>(w1), _mm512_slli_epi64::<24>(w2)),
            low_limb(_mm512_srli_epi64::<28>(w2), _mm512_slli_epi64::<36>(w3)),
            _mm512_srli_epi64::<16>(w3),
        ];
        Self::new(limbs)
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    fn store(a: &Self, mut put: impl FnMut(usize, Words)) {
        let [l0, l1, l2, l3, l4] = a.0;
        let w0 = _mm512_or_si512(l0, _mm512_slli_epi64::<52>(l1));
        let w1 = _mm512_or_si512(_mm512_srli_epi64::<12>(l1), _mm512_slli_epi64::<40>(l2));
        let w2 = _mm512_or_si512(_mm512_srli_epi64::<24>(l2), _mm512_slli_epi64::<28>(l3));
        let w3 = _mm512_or_si512(_mm512_srli_epi64::<36>(l3), _mm512_slli_epi64::<16>(l4));
        let [even_low, odd_low] = unpack(w0, w1);
        let [even_high, odd_high] = unpack(w2, w3);
        for (first, low, high) in [(0, even_low, even_high), (1, odd_low, odd_high)] {
            for (lane, order) in
                [(0, [0, 1, 8, 9, 2, 3, 10, 11]), (4, [4, 5, 12, 13, 6, 7, 14, 15])]
            {
                let pair = _mm512_permutex2var_epi64(low, vector(order), high);
                // SAFETY: both are 64 bytes in which any bits are valid.
                let [a, b]: [Words; 2] = unsafe { transmute(pair) };
                put(first + lane, a);
                put(first + lane + 2, b);
            }
        }
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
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

    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    fn enabled<T>(kernel: impl FnOnce() -> T) -> T {
        kernel()
    }

    /// One step of dividing a double-length product by R: adds the multiple of the order that
    /// leaves nothing of column `i` but a carry.
    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    fn clear_column(columns: &mut [Vector; 2 * COUNT], i: usize) {
        let multiple = _mm512_madd52lo_epu64(all(0), columns[i], all(Self::NEGATIVE_INVERSE));
        // Adding the multiple rounds the column up to a whole carry.
        let carry = _mm512_srli_epi64::<52>(_mm512_add_epi64(columns[i], all(MASK)));
        let carry = _mm512_madd52hi_epu64(carry, multiple, all(Self::ORDER[0]));
        for j in [1, 2, 4] {
            multiply_add(columns, i + j, multiple, all(Self::ORDER[j]));
        }
        columns[i + 1] = _mm512_add_epi64(columns[i + 1], carry);
    }

    /// Narrows signed limbs whose total is not negative.
    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    fn carry(mut limbs: [Vector; COUNT]) -> Self {
        for i in 0..COUNT - 1 {
            limbs[i + 1] = _mm512_add_epi64(limbs[i + 1], _mm512_srai_epi64::<52>(limbs[i]));
            limbs[i] = _mm512_and_si512(limbs[i], all(MASK));
        }
        Self::new(limbs)
    }
}

#[inline(always)]
fn upper_half([.., a, b, c, d, e]: [Vector; 2 * COUNT]) -> [Vector; COUNT] {
    [a, b, c, d, e]
}

#[inline]
#[target_feature(enable = "avx512f,avx512ifma")]
fn multiply_add(columns: &mut [Vector; 2 * COUNT], at: usize, a: Vector, b: Vector) {
    columns[at] = _mm512_madd52lo_epu64(columns[at], a, b);
    columns[at + 1] = _mm512_madd52hi_epu64(columns[at + 1], a, b);
}

/// The even lanes of both, in turn, and the odd lanes.
#[inline]
#[target_feature(enable = "avx512f,avx512ifma")]
fn unpack(a: Vector, b: Vector) -> [Vector; 2] {
    [_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b)]
}

/// The even 128-bit quarters of `a` then `b`, and the odd ones.
#[inline]
#[target_feature(enable = "avx512f,avx512ifma")]
fn deal(a: Vector, b: Vector) -> [Vector; 2] {
    [_mm512_shuffle_i64x2::<0b10_00_10_00>(a, b), _mm512_shuffle_i64x2::<0b11_01_11_01>(a, b)]
}

impl<F: Pasta> Add for Ifma<F> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: an `Ifma` exists, so the CPU has the instructions.
        unsafe { Self::sum::<false>(&self, &other) }
    }
}

impl<F: Pasta> Sub for Ifma<F> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // SAFETY: an `Ifma` exists, so the CPU has the instructions.
        unsafe { Self::sum::<true>(&self, &other) }
    }
}

impl<F: Pasta> Mul for Ifma<F> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        // SAFETY: an `Ifma` exists, so the CPU has the instructions.
        unsafe { Self::product(&self, &other) }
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
        // SAFETY: `with_packed!` checks the CPU before it names this type.
        unsafe { Self::load(lane) }
    }

    #[inline(always)]
    fn scatter(self, put: impl FnMut(usize, Words)) {
        // SAFETY: an `Ifma` exists, so the CPU has the instructions.
        unsafe { Self::store(&self, put) }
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
        if mask == 0 {
            return self;
        }
        // SAFETY: an `Ifma` exists, so the CPU has the instructions.
        unsafe { Self::negated(&self, mask) }
    }

    #[inline(always)]
    fn square(self) -> Self {
        // SAFETY: an `Ifma` exists, so the CPU has the instructions.
        unsafe { Self::squared(&self) }
    }

    #[inline(always)]
    fn prefetch(lane: &Words) {
        // SAFETY: every x86-64 CPU has this instruction, and it is only a hint.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(lane.as_ptr().cast()) }
    }

    #[inline(always)]
    fn transpose(square: &mut [Self]) {
        let square = square.try_into().expect("a square has eight rows");
        // SAFETY: the square holds `Ifma`s, so the CPU has the instructions.
        unsafe { Self::transposed(square) }
    }

    #[inline(always)]
    fn run<T>(kernel: impl FnOnce() -> T) -> T {
        // SAFETY: `with_packed!` checks the CPU before it names this type.
        unsafe { Self::enabled(kernel) }
    }
}
