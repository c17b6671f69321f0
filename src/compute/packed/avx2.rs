//! Eight lanes for [`Limbs`], with AVX2.
//!
//! # Safety
//!
//! Only `with_packed!` names [`Avx2`], and it first asserts [`is_supported`]. Nothing else uses the
//! registers here. So wherever a [`Narrow`] or a [`Wide`] exists, the CPU has AVX2.

#![allow(unsafe_code)]

use super::limbs::{Limbs, Register};
use crate::field::Words;
use std::{
    arch::x86_64::*,
    ops::{Add, BitAnd, BitXor, Mul, Shl, Shr, Sub},
};
use wide::bytemuck::cast;

const ODD_LANES: i32 = 0b1010_1010;

pub(crate) type Avx2<F> = Limbs<F, Narrow>;

#[derive(Clone, Copy)]
pub(crate) struct Narrow(__m256i);

/// The even lanes, and the odd ones.
#[derive(Clone, Copy)]
pub(crate) struct Wide(__m256i, __m256i);

pub(crate) fn is_supported() -> bool {
    is_x86_feature_detected!("avx2")
}

impl Add for Narrow {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: a `Narrow` exists, so the CPU has AVX2.
        unsafe { Self(_mm256_add_epi32(self.0, other.0)) }
    }
}

impl Sub for Narrow {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // SAFETY: a `Narrow` exists, so the CPU has AVX2.
        unsafe { Self(_mm256_sub_epi32(self.0, other.0)) }
    }
}

impl Mul for Narrow {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        // SAFETY: a `Narrow` exists, so the CPU has AVX2.
        unsafe { Self(_mm256_mullo_epi32(self.0, other.0)) }
    }
}

impl BitAnd for Narrow {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        // SAFETY: a `Narrow` exists, so the CPU has AVX2.
        unsafe { Self(_mm256_and_si256(self.0, other.0)) }
    }
}

impl BitXor for Narrow {
    type Output = Self;
    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        // SAFETY: a `Narrow` exists, so the CPU has AVX2.
        unsafe { Self(_mm256_xor_si256(self.0, other.0)) }
    }
}

impl Shl<u32> for Narrow {
    type Output = Self;
    #[inline(always)]
    fn shl(self, by: u32) -> Self {
        // SAFETY: a `Narrow` exists, so the CPU has AVX2.
        unsafe { Self(_mm256_sll_epi32(self.0, count(by))) }
    }
}

impl Shr<u32> for Narrow {
    type Output = Self;
    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        // SAFETY: a `Narrow` exists, so the CPU has AVX2.
        unsafe { Self(_mm256_srl_epi32(self.0, count(by))) }
    }
}

impl Add for Wide {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: a `Wide` exists, so the CPU has AVX2.
        unsafe { Self(_mm256_add_epi64(self.0, other.0), _mm256_add_epi64(self.1, other.1)) }
    }
}

impl Shr<u32> for Wide {
    type Output = Self;
    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        // SAFETY: a `Wide` exists, so the CPU has AVX2.
        unsafe { Self(_mm256_srl_epi64(self.0, count(by)), _mm256_srl_epi64(self.1, count(by))) }
    }
}

/// A shift's distance, as the instructions take it.
#[inline(always)]
fn count(by: u32) -> __m128i {
    cast([by, 0, 0, 0])
}

impl Register for Narrow {
    type Wide = Wide;
    const WIDTH: usize = 8;

    #[inline(always)]
    fn splat(lane: u32) -> Self {
        Self(cast([lane; 8]))
    }

    #[inline(always)]
    fn splat_wide(lane: u32) -> Wide {
        let half = cast([u64::from(lane); 4]);
        Wide(half, half)
    }

    #[inline(always)]
    fn load(lanes: &[u32]) -> Self {
        Self(cast(lanes.as_chunks::<8>().0[0]))
    }

    #[inline(always)]
    fn store(self, lanes: &mut [u32]) {
        lanes.as_chunks_mut::<8>().0[0] = cast(self.0);
    }

    #[inline(always)]
    fn widening_mul(self, other: Self) -> Wide {
        // SAFETY: a `Narrow` exists, so the CPU has AVX2.
        unsafe { widening_mul(self.0, other.0) }
    }

    #[inline(always)]
    fn low_halves(Wide(even, odd): Wide) -> Self {
        // SAFETY: a `Wide` exists, so the CPU has AVX2.
        unsafe { Self(even_lanes(even, odd)) }
    }

    #[inline(always)]
    fn signed_shr(self, by: u32) -> Self {
        // SAFETY: a `Narrow` exists, so the CPU has AVX2.
        unsafe { Self(_mm256_sra_epi32(self.0, count(by))) }
    }

    /// Swaps blocks of one lane, then of two, then of four.
    #[inline(always)]
    fn transpose(square: &mut [Self]) {
        swap_blocks::<1>(square, [0, 2, 4, 6]);
        swap_blocks::<2>(square, [0, 1, 4, 5]);
        swap_blocks::<4>(square, [0, 1, 2, 3]);
    }

    #[inline(always)]
    fn call<T>(kernel: impl FnOnce() -> T) -> T {
        // SAFETY: only an `Avx2` calls this, and `with_packed!` checks the CPU before it names one.
        unsafe { enabled(kernel) }
    }

    #[inline(always)]
    fn prefetch(lane: &Words) {
        // SAFETY: every x86-64 CPU has this instruction, and it is only a hint.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(lane.as_ptr().cast()) }
    }
}

/// Pairs each of `rows` with the one `SIZE` below it, and exchanges blocks of `SIZE` lanes.
#[inline(always)]
fn swap_blocks<const SIZE: usize>(square: &mut [Narrow], rows: [usize; 4]) {
    for row in rows {
        // SAFETY: the square holds `Narrow`s, so the CPU has AVX2.
        let [upper, lower] = unsafe { interleave::<SIZE>(square[row].0, square[row + SIZE].0) };
        square[row] = Narrow(upper);
        square[row + SIZE] = Narrow(lower);
    }
}

/// The even blocks of `SIZE` lanes from `a` and `b` in turn, and then the odd ones.
#[inline]
#[target_feature(enable = "avx2")]
fn interleave<const SIZE: usize>(a: __m256i, b: __m256i) -> [__m256i; 2] {
    match SIZE {
        1 => [even_lanes(a, b), _mm256_blend_epi32::<ODD_LANES>(_mm256_srli_epi64::<32>(a), b)],
        2 => [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)],
        _ => [_mm256_permute2x128_si256::<0x20>(a, b), _mm256_permute2x128_si256::<0x31>(a, b)],
    }
}

/// The even lanes of `a` and `b` in turn.
#[inline]
#[target_feature(enable = "avx2")]
fn even_lanes(a: __m256i, b: __m256i) -> __m256i {
    _mm256_blend_epi32::<ODD_LANES>(a, _mm256_slli_epi64::<32>(b))
}

/// The instruction reads only the even lanes, so the odd ones move down for a second.
#[inline]
#[target_feature(enable = "avx2")]
fn widening_mul(a: __m256i, b: __m256i) -> Wide {
    let a_odd = _mm256_srli_epi64::<32>(a);
    let b_odd = _mm256_srli_epi64::<32>(b);
    Wide(_mm256_mul_epu32(a, b), _mm256_mul_epu32(a_odd, b_odd))
}

#[inline(never)]
#[target_feature(enable = "avx2")]
fn enabled<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}
