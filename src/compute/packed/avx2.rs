//! Eight lanes for [`Limbs`], with AVX2.
//!
//! # Safety
//!
//! An [`Avx2`] is named only by `with_packed!` for `Vectors::Avx2`, which exists only after
//! [`is_supported`]. That is the reason for every `unsafe` block that calls these instructions.

#![allow(unsafe_code)]

use super::limbs::{Limbs, Register};
use crate::field::Words;
use std::{
    arch::x86_64::*,
    ops::{Add, BitAnd, BitXor, Mul, Shl, Shr, Sub},
};
use wide::bytemuck::cast;

pub(crate) type Avx2<F> = Limbs<F, Narrow>;

#[derive(Clone, Copy)]
pub(crate) struct Narrow(__m256i);

/// The even lanes, and the odd ones.
#[derive(Clone, Copy)]
pub(crate) struct Wide(__m256i, __m256i);

pub(super) fn is_supported() -> bool {
    is_x86_feature_detected!("avx2")
}

macro_rules! operators {
    ($($name:ident::$method:ident($a:ident: $left:ty, $b:ident: $right:ty) => $result:expr,)*) => {
        $(impl $name<$right> for $left {
            type Output = Self;
            #[inline(always)]
            fn $method(self, $b: $right) -> Self {
                let $a = self;
                supported!($result)
            }
        })*
    };
}

operators! {
    Add::add(a: Narrow, b: Narrow) => Self(_mm256_add_epi32(a.0, b.0)),
    Sub::sub(a: Narrow, b: Narrow) => Self(_mm256_sub_epi32(a.0, b.0)),
    Mul::mul(a: Narrow, b: Narrow) => Self(_mm256_mullo_epi32(a.0, b.0)),
    BitAnd::bitand(a: Narrow, b: Narrow) => Self(_mm256_and_si256(a.0, b.0)),
    BitXor::bitxor(a: Narrow, b: Narrow) => Self(_mm256_xor_si256(a.0, b.0)),
    Shl::shl(a: Narrow, by: u32) => Self(_mm256_sll_epi32(a.0, count(by))),
    Shr::shr(a: Narrow, by: u32) => Self(_mm256_srl_epi32(a.0, count(by))),
    Add::add(a: Wide, b: Wide) => Self(_mm256_add_epi64(a.0, b.0), _mm256_add_epi64(a.1, b.1)),
    Shr::shr(a: Wide, by: u32) => Self(_mm256_srl_epi64(a.0, count(by)), _mm256_srl_epi64(a.1, count(by))),
}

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
        supported!({
            let (a, b) = (_mm256_srli_epi64::<32>(self.0), _mm256_srli_epi64::<32>(other.0));
            Wide(_mm256_mul_epu32(self.0, other.0), _mm256_mul_epu32(a, b))
        })
    }

    #[inline(always)]
    fn low_halves(Wide(even, odd): Wide) -> Self {
        Self(supported!(_mm256_blend_epi32::<0b1010_1010>(even, _mm256_slli_epi64::<32>(odd))))
    }

    #[inline(always)]
    fn signed_shr(self, by: u32) -> Self {
        Self(supported!(_mm256_sra_epi32(self.0, count(by))))
    }

    /// Swaps blocks of one lane, then of two, then of four.
    #[inline(always)]
    fn transpose(square: &mut [Self]) {
        macro_rules! swap_blocks {
            ($size:literal, $rows:expr, |$a:ident, $b:ident| $upper:expr, $lower:expr) => {
                for row in $rows {
                    let ($a, $b) = (square[row].0, square[row + $size].0);
                    (square[row].0, square[row + $size].0) = supported!(($upper, $lower));
                }
            };
        }
        swap_blocks!(
            1,
            [0, 2, 4, 6],
            |a, b| _mm256_blend_epi32::<0b1010_1010>(a, _mm256_slli_epi64::<32>(b)),
            _mm256_blend_epi32::<0b1010_1010>(_mm256_srli_epi64::<32>(a), b)
        );
        swap_blocks!(
            2,
            [0, 1, 4, 5],
            |a, b| _mm256_unpacklo_epi64(a, b),
            _mm256_unpackhi_epi64(a, b)
        );
        swap_blocks!(
            4,
            [0, 1, 2, 3],
            |a, b| _mm256_permute2x128_si256::<0x20>(a, b),
            _mm256_permute2x128_si256::<0x31>(a, b)
        );
    }

    #[inline(always)]
    fn call<T>(kernel: impl FnOnce() -> T) -> T {
        supported!(enabled(kernel))
    }

    #[inline(always)]
    fn prefetch(lane: &Words) {
        supported!(_mm_prefetch::<_MM_HINT_T1>(lane.as_ptr().cast()));
    }
}

#[inline(never)]
#[target_feature(enable = "avx2")]
fn enabled<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}
