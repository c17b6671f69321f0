//! Elements as nine registers of 29-bit limbs, in Montgomery form with R = 2²⁶¹, for machines
//! whose vector product is 32 by 32 bits.
//!
//! Every value is below 2.1p and every limb below 2²⁹. A column of a product is then at most nine
//! partial products and five of the reduction's, which fit in 64 bits with no carry in between.

use super::{
    montgomery,
    traits::{MAX_WIDTH, Packed, Pasta},
};
use crate::field::Words;
use std::{
    array,
    marker::PhantomData,
    ops::{Add, BitAnd, BitXor, Mul, Shl, Shr, Sub},
};
use wide::bytemuck::{cast, cast_ref};

const COUNT: usize = 9;
const BITS: usize = 29;
const MASK: u32 = (1 << BITS) - 1;
/// The place of 2²⁵⁴ in the top limb.
const TOP_BIT: u32 = 22;

/// A vector of 32-bit lanes, whose arithmetic wraps.
pub(crate) trait Register:
    Copy
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// As many lanes of 64 bits.
    type Wide: Copy + Add<Output = Self::Wide> + Shr<u32, Output = Self::Wide>;
    /// Four or eight.
    const WIDTH: usize;

    fn splat(lane: u32) -> Self;
    fn splat_wide(lane: u32) -> Self::Wide;
    /// From the first `WIDTH` of `lanes`.
    fn load(lanes: &[u32]) -> Self;
    fn store(self, lanes: &mut [u32]);
    fn widening_mul(self, other: Self) -> Self::Wide;
    fn low_halves(wide: Self::Wide) -> Self;
    fn signed_shr(self, by: u32) -> Self;
    /// Swaps rows and lanes of `WIDTH` registers.
    fn transpose(square: &mut [Self]);
    /// Runs a kernel as a function of its own, with this type's instructions enabled.
    fn call<T>(kernel: impl FnOnce() -> T) -> T;
    #[inline(always)]
    fn prefetch(_lane: &Words) {}
}

#[derive(Clone, Copy)]
pub(crate) struct Limbs<F, R>([R; COUNT], PhantomData<F>);

/// Repeats a statement for each limb. WebAssembly engines keep an array in registers only if
/// every index is a constant.
macro_rules! each_limb {
    ($index:ident => $body:expr) => { each_limb!($index => $body; 0 1 2 3 4 5 6 7 8) };
    ($index:ident => $body:expr; $($value:literal)*) => { $({ let $index: usize = $value; $body; })* };
}

impl<F: Pasta, R: Register> Limbs<F, R> {
    const ORDER: [u64; COUNT] = montgomery::limbs(&F::ORDER, BITS);
    const R_SQUARED: Words = montgomery::power_of_two(&F::ORDER, 2 * COUNT * BITS);

    #[inline(always)]
    fn raw(words: &Words) -> Self {
        let limbs = montgomery::limbs::<COUNT>(words, BITS);
        let mut raw = Self::zero();
        each_limb!(i => raw.0[i] = R::splat(limbs[i] as u32));
        raw
    }

    /// Divides a product by R, one column at a time. `term(i, j)` is its part in column i + j.
    #[inline(always)]
    fn reduce_product(term: impl Fn(usize, usize) -> R::Wide) -> Self {
        let mut multiples = Self::zero().0;
        let mut result = Self::zero();
        let mut total = R::splat_wide(0);
        // The low columns choose the multiples of the order, and the high ones are the result.
        each_limb!(column => {
            total = total >> BITS as u32;
            each_limb!(i => if i <= column { total = total + term(i, column - i) });
            each_limb!(i => if i < column { total = total + Self::times_order(multiples[i], column - i) });
            // The order is 1 modulo 2²⁹, so this multiple of it rounds the column up to a carry.
            multiples[column] = (R::splat(0) - R::low_halves(total)) & R::splat(MASK);
            total = total + R::splat_wide(MASK);
        });
        each_limb!(column => {
            total = total >> BITS as u32;
            each_limb!(i => if i > column {
                let j = COUNT + column - i;
                total = total + (term(i, j) + Self::times_order(multiples[i], j));
            });
            result.0[column] = R::low_halves(total) & R::splat(MASK);
        });
        debug_assert!(is_zero(R::low_halves(total >> BITS as u32)));
        result
    }

    #[inline(always)]
    fn times_order(multiple: R, limb: usize) -> R::Wide {
        multiple.widening_mul(R::splat(Self::ORDER[limb] as u32))
    }

    /// Brings a sum or difference near 2²⁵⁴ by the multiple of the order that its top limb shows.
    /// That is at most four times limbs below 3·2²⁷, so nothing passes 2³¹.
    #[inline(always)]
    fn reduce_sum(limb: impl Fn(usize) -> R) -> Self {
        let excess = limb(COUNT - 1).signed_shr(TOP_BIT) - R::splat(1);
        let mut result = Self::zero();
        let mut carry = R::splat(0);
        each_limb!(i => {
            debug_assert!(Self::ORDER[i] < 3 << 27);
            carry = carry.signed_shr(BITS as u32) + (limb(i) - excess * R::splat(Self::ORDER[i] as u32));
            result.0[i] = carry & R::splat(MASK);
        });
        debug_assert!(is_zero(carry.signed_shr(BITS as u32)));
        result
    }
}

#[inline(always)]
fn is_zero(register: impl Register) -> bool {
    let mut lanes = [0; MAX_WIDTH];
    register.store(&mut lanes);
    lanes == [0; MAX_WIDTH]
}

/// Defines an operator whose code exists once, however often it is used.
macro_rules! operator {
    ($name:ident::$method:ident($a:ident, $b:ident) => $reduce:ident($part:expr)) => {
        impl<F: Pasta, R: Register> $name for Limbs<F, R> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (&self.0, &other.0);
                R::call(
                    #[inline(always)]
                    move || {
                        Self::$reduce(
                            #[inline(always)]
                            $part,
                        )
                    },
                )
            }
        }
    };
}

operator!(Add::add(a, b) => reduce_sum(|i| a[i] + b[i]));
operator!(Sub::sub(a, b) => reduce_sum(|i| a[i] - b[i]));
operator!(Mul::mul(a, b) => reduce_product(|i, j| a[i].widening_mul(b[j])));

impl<F: Pasta, R: Register> Packed for Limbs<F, R> {
    type Scalar = F;
    /// The same number as the limbs hold.
    type Lane = Words;
    const WIDTH: usize = R::WIDTH;

    #[inline(always)]
    fn zero() -> Self {
        Self([R::splat(0); COUNT], PhantomData)
    }

    #[inline(always)]
    fn gather<'a>(lane: impl Fn(usize) -> &'a Words) -> Self {
        // Once transposed, register i holds the 32-bit half-word i of every lane.
        let mut halves = [R::splat(0); 8];
        for (row, half) in halves.iter_mut().enumerate() {
            let lane: &[u32; 8] = cast_ref(lane(row % R::WIDTH));
            *half = R::load(&lane[row - row % R::WIDTH..]);
        }
        for square in halves.chunks_exact_mut(R::WIDTH) {
            R::transpose(square);
        }
        let mut result = Self::zero();
        each_limb!(i => {
            let half = i * BITS / 32;
            let shift = (i * BITS % 32) as u32;
            let above = if shift > 0 && half < 7 { halves[half + 1] << (32 - shift) } else { R::splat(0) };
            result.0[i] = ((halves[half] >> shift) ^ above) & R::splat(MASK);
        });
        result
    }

    #[inline(always)]
    fn scatter(self, mut put: impl FnMut(usize, Words)) {
        let mut halves = [R::splat(0); 8];
        for (i, half) in halves.iter_mut().enumerate() {
            let shift = (i * (32 - BITS)) as u32;
            *half = (self.0[i] >> shift) ^ (self.0[i + 1] << (BITS as u32 - shift));
        }
        for square in halves.chunks_exact_mut(R::WIDTH) {
            R::transpose(square);
        }
        let mut lanes = [[0u32; 8]; MAX_WIDTH];
        for (row, half) in halves.into_iter().enumerate() {
            half.store(&mut lanes[row % R::WIDTH][row - row % R::WIDTH..]);
        }
        for (index, &lane) in lanes[..R::WIDTH].iter().enumerate() {
            put(index, cast(lane));
        }
    }

    #[inline(always)]
    fn from_words(lane: impl Fn(usize) -> Words) -> Self {
        let lanes: [_; MAX_WIDTH] = array::from_fn(|i| if i < R::WIDTH { lane(i) } else { [0; 4] });
        R::call(
            #[inline(always)]
            || Self::gather(|index| &lanes[index]) * Self::raw(&Self::R_SQUARED),
        )
    }

    #[inline(always)]
    fn to_words(self, mut put: impl FnMut(usize, Words)) {
        R::call(
            #[inline(always)]
            || {
                let plain = self * Self::raw(&[1, 0, 0, 0]);
                plain.scatter(|index, words| put(index, montgomery::canonical(words, &F::ORDER)));
            },
        );
    }

    #[inline(always)]
    fn negate_lanes(self, mask: u8) -> Self {
        if mask == 0 {
            return self;
        }
        // Moves bit i of the mask to the sign of lane i, and then fills the lane with it.
        let to_sign = [31, 30, 29, 28, 27, 26, 25, 24].map(|place| 1 << place);
        let flips = (R::splat(mask.into()) * R::load(&to_sign)).signed_shr(31);
        Self::reduce_sum(
            #[inline(always)]
            |i| (self.0[i] ^ flips) - flips,
        )
    }

    #[inline(always)]
    fn square(self) -> Self {
        let a = &self.0;
        R::call(
            #[inline(always)]
            move || {
                Self::reduce_product(
                    #[inline(always)]
                    |i, j| {
                        // A product of two different limbs is made once, and doubled.
                        if i > j {
                            R::splat_wide(0)
                        } else {
                            (a[i] << u32::from(i < j)).widening_mul(a[j])
                        }
                    },
                )
            },
        )
    }

    #[inline(always)]
    fn prefetch(lane: &Words) {
        R::prefetch(lane);
    }

    #[inline(always)]
    fn transpose(square: &mut [Self]) {
        for limb in 0..COUNT {
            let mut turned: [_; MAX_WIDTH] = array::from_fn(|row| square[row % R::WIDTH].0[limb]);
            R::transpose(&mut turned[..R::WIDTH]);
            for (row, turned) in square.iter_mut().zip(turned) {
                row.0[limb] = turned;
            }
        }
    }

    #[inline(always)]
    fn run<T>(kernel: impl FnOnce() -> T) -> T {
        R::call(kernel)
    }
}
