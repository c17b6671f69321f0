//! What every back end provides, and the two fields that it works in.

use crate::field::{self, Words};
use ff::{Field, PrimeField};
use pasta_curves::{Fp, Fq, arithmetic::VartimeField};
use std::ops::{Add, Mul, Sub};

/// The most lanes that any [`Packed`] has.
pub(crate) const MAX_WIDTH: usize = 8;

/// One of the two Pasta fields. Both orders are 2²⁵⁴ + t, with t below 2¹²⁶ and t ≡ 1 mod 2³².
pub(crate) trait Pasta: PrimeField<Repr = [u8; 32]> + VartimeField {
    const ORDER: Words;
    fn from_integer(words: Words) -> Self;
}

impl Pasta for Fp {
    const ORDER: Words = field::MODULUS;
    fn from_integer(words: Words) -> Self {
        Self::from_raw(words)
    }
}

impl Pasta for Fq {
    const ORDER: Words = [0x8c46eb2100000001, 0x224698fc0994a8dd, 0, 1 << 62];
    fn from_integer(words: Words) -> Self {
        Self::from_raw(words)
    }
}

/// [`Packed::WIDTH`] field elements, on which arithmetic acts lane by lane.
pub(crate) trait Packed:
    Copy + Send + Sync + 'static + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    type Scalar: Pasta;
    /// One element in a compact form that needs no arithmetic to pack. The default is zero.
    type Lane: Copy + Send + Sync + Default;
    /// A power of two, up to [`MAX_WIDTH`].
    const WIDTH: usize;

    fn zero() -> Self;
    fn gather<'a>(lane: impl Fn(usize) -> &'a Self::Lane) -> Self;
    fn scatter(self, put: impl FnMut(usize, Self::Lane));
    /// From integers below the field's order.
    fn from_words(lane: impl Fn(usize) -> Words) -> Self;
    /// To integers below the field's order.
    fn to_words(self, put: impl FnMut(usize, Words));
    /// Negates lane i where bit i is set.
    fn negate_lanes(self, mask: u8) -> Self;

    #[inline(always)]
    fn square(self) -> Self {
        self * self
    }

    /// Hints that a lane will soon be gathered.
    #[inline(always)]
    fn prefetch(_lane: &Self::Lane) {}

    /// Swaps rows and lanes of `WIDTH` vectors.
    fn transpose(square: &mut [Self]) {
        debug_assert_eq!(square.len(), 1, "wider types bring their own");
    }

    /// Runs a kernel with this type's instructions enabled, so that its operations can be inlined.
    #[inline(always)]
    fn run<T>(kernel: impl FnOnce() -> T) -> T {
        kernel()
    }

    fn from_scalars(lane: impl Fn(usize) -> Self::Scalar) -> Self {
        Self::from_words(|index| field::words(lane(index)))
    }

    fn splat(scalar: Self::Scalar) -> Self {
        let words = field::words(scalar);
        Self::from_words(|_| words)
    }

    /// The first `WIDTH` are the lanes, and the rest are zero.
    fn scalars(self) -> [Self::Scalar; MAX_WIDTH] {
        let mut scalars = [Self::Scalar::ZERO; MAX_WIDTH];
        self.to_words(|index, words| scalars[index] = Self::Scalar::from_integer(words));
        scalars
    }

    /// Lane i of the result is lane i + `by`, cyclically.
    fn rotate_lanes(self, by: usize) -> Self {
        let mut lanes = [Self::Lane::default(); MAX_WIDTH];
        self.scatter(|index, lane| lanes[index] = lane);
        Self::gather(|index| &lanes[(index + by) % Self::WIDTH])
    }
}
