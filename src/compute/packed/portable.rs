//! One element at a time, by `pasta_curves`. The other back ends are tested against its arithmetic.

use super::traits::{Packed, Pasta};
use crate::field::{self, Words};

#[cfg(not(target_arch = "wasm32"))]
pub(crate) type Portable<F> = F;

impl<F: Pasta> Packed for F {
    type Scalar = F;
    type Lane = F;
    const WIDTH: usize = 1;

    fn zero() -> Self {
        F::ZERO
    }

    #[inline(always)]
    fn gather<'a>(lane: impl Fn(usize) -> &'a F) -> Self {
        *lane(0)
    }

    #[inline(always)]
    fn scatter(self, mut put: impl FnMut(usize, F)) {
        put(0, self);
    }

    fn from_words(lane: impl Fn(usize) -> Words) -> Self {
        F::from_integer(lane(0))
    }

    fn to_words(self, mut put: impl FnMut(usize, Words)) {
        put(0, field::words(self));
    }

    #[inline(always)]
    fn negate_lanes(self, mask: u8) -> Self {
        if mask == 0 { self } else { -self }
    }

    #[inline(always)]
    fn square(self) -> Self {
        ff::Field::square(&self)
    }

    fn from_scalars(lane: impl Fn(usize) -> F) -> Self {
        lane(0)
    }
}
