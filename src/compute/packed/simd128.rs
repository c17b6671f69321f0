//! Four lanes for [`Limbs`], by `wide`. They are NEON on ARM, and SIMD128 in WebAssembly.

use super::limbs::{Limbs, Register};
use wide::{u32x4, u64x4};

pub(crate) type Simd128<F> = Limbs<F, u32x4>;

impl Register for u32x4 {
    type Wide = u64x4;
    const WIDTH: usize = 4;

    #[inline(always)]
    fn splat(lane: u32) -> Self {
        Self::splat(lane)
    }

    #[inline(always)]
    fn splat_wide(lane: u32) -> u64x4 {
        u64x4::splat(lane.into())
    }

    #[inline(always)]
    fn load(lanes: &[u32]) -> Self {
        Self::from_array(lanes.as_chunks().0[0])
    }

    #[inline(always)]
    fn store(self, lanes: &mut [u32]) {
        lanes.as_chunks_mut().0[0] = self.to_array();
    }

    #[inline(always)]
    fn widening_mul(self, other: Self) -> u64x4 {
        Self::widening_mul(self, other)
    }

    #[inline(always)]
    fn low_halves(wide: u64x4) -> Self {
        Self::from_array(wide.to_array().map(|lane| lane as u32))
    }

    #[inline(always)]
    fn signed_shr(self, by: u32) -> Self {
        (self.cast_signed() >> by).cast_unsigned()
    }

    #[inline(always)]
    fn transpose(square: &mut [Self]) {
        let square = &mut square.as_chunks_mut().0[0];
        *square = Self::transpose(*square);
    }

    #[inline(never)]
    fn call<T>(kernel: impl FnOnce() -> T) -> T {
        kernel()
    }
}
