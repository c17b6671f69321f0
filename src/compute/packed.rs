//! Several field elements as one value. Every heavy algorithm is written once, over [`Packed`].

/// Uses instructions that not every CPU has, in a module whose types exist only where it has them.
#[cfg(target_arch = "x86_64")]
macro_rules! supported {
    ($call:expr) => {
        // SAFETY: see the documentation of the module that this is used in.
        unsafe { $call }
    };
}

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod ifma;
#[cfg(any(target_arch = "x86_64", target_arch = "wasm32", test))]
mod limbs;
#[cfg(any(target_arch = "x86_64", target_arch = "wasm32", test))]
mod montgomery;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod portable;
#[cfg(any(target_arch = "wasm32", test))]
pub(crate) mod simd128;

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

/// The ways that this build can do field arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Vectors {
    /// Eight elements at once with AVX-512 IFMA. Only [`Vectors::available`] makes it.
    #[cfg(target_arch = "x86_64")]
    #[non_exhaustive]
    Ifma,
    /// Eight elements at once with AVX2. Only [`Vectors::available`] makes it.
    #[cfg(target_arch = "x86_64")]
    #[non_exhaustive]
    Avx2,
    /// 64-bit limbs, by `pasta_curves`.
    #[cfg(not(target_arch = "wasm32"))]
    Portable,
    /// Four elements at once with WebAssembly's SIMD128.
    #[cfg(any(target_arch = "wasm32", test))]
    Simd128,
}

impl Vectors {
    /// Those that this CPU can run, fastest first.
    pub fn available() -> Vec<Self> {
        let all = [
            #[cfg(target_arch = "x86_64")]
            ifma::is_supported().then_some(Self::Ifma),
            #[cfg(target_arch = "x86_64")]
            avx2::is_supported().then_some(Self::Avx2),
            #[cfg(not(target_arch = "wasm32"))]
            Some(Self::Portable),
            #[cfg(any(target_arch = "wasm32", test))]
            Some(Self::Simd128),
        ];
        all.into_iter().flatten().collect()
    }

    /// The fastest on this CPU.
    pub fn best() -> Self {
        Self::available()[0]
    }
}

/// Evaluates `$body` with `$name<F>` standing for the [`Packed`] type of some [`Vectors`].
macro_rules! with_packed {
    ($vectors:expr, $name:ident => $body:expr) => {
        match $vectors {
            #[cfg(target_arch = "x86_64")]
            $crate::compute::Vectors::Ifma => {
                use $crate::compute::packed::ifma::Ifma as $name;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::compute::Vectors::Avx2 => {
                use $crate::compute::packed::avx2::Avx2 as $name;
                $body
            }
            #[cfg(not(target_arch = "wasm32"))]
            $crate::compute::Vectors::Portable => {
                use $crate::compute::packed::portable::Portable as $name;
                $body
            }
            #[cfg(any(target_arch = "wasm32", test))]
            $crate::compute::Vectors::Simd128 => {
                use $crate::compute::packed::simd128::Simd128 as $name;
                $body
            }
        }
    };
}
pub(crate) use with_packed;
