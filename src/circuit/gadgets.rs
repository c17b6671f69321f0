//! Integers on top of field elements: ranges, comparisons and choices.

use super::builder::{Builder, Sum, Var};
use crate::field::{self, Fp, power_of_two};

impl Builder {
    /// A hint below 2^`bits`, where `bits` is below 254. Higher bits of `value` are dropped.
    pub(super) fn unsigned(&mut self, name: &'static str, value: Fp, bits: usize) -> Var {
        let limbs = self.limbs(name, value, bits);
        self.sum(limbs)
    }

    /// As [`Self::unsigned`], in fewer steps where `bits` is 8 or a little less.
    pub(super) fn narrow(&mut self, name: &'static str, value: u64, bits: usize) -> Var {
        if !(3..=8).contains(&bits) {
            return self.unsigned(name, value.into(), bits);
        }
        let byte = self.byte(name, value as u8);
        if bits < 8 {
            self.at_most(byte, (1 << bits) - 1);
        }
        byte
    }

    /// As [`Self::unsigned`], but left as a sum to which the caller can add.
    pub(super) fn limbs(&mut self, name: &'static str, value: Fp, bits: usize) -> Sum {
        let words = field::words(Self::choose(name, value));
        // A step checks one byte and one bit, so take as many bytes as gives the fewest steps.
        let bytes = (0..=bits / 8).min_by_key(|&bytes| bytes.max(bits - 8 * bytes)).unwrap_or(0);
        let mut sum = Sum::default();
        for at in (0..8 * bytes).step_by(8) {
            sum = sum.plus(power_of_two(at), self.byte("limb", field::bits(&words, at, 8) as u8));
        }
        for at in 8 * bytes..bits {
            sum = sum.plus(power_of_two(at), self.bit("limb", field::bits(&words, at, 1) == 1));
        }
        sum
    }

    /// Requires `small ≤ limit`, of a variable that is known to be below 2^128.
    pub(super) fn at_most(&mut self, small: Var, limit: u64) {
        let bits = (u64::BITS - limit.leading_zeros()).next_multiple_of(8) as usize;
        let room = self.limbs("room", Fp::from(limit) - self.value(small), bits);
        self.require(room.plus(1, small).minus(limit, Var::ONE), Var::ZERO);
    }

    /// The bit `x ≥ weight · y`, where both sides are known to be bytes.
    ///
    /// x − weight·y lies in −255..=255, and equals gap − 256 + 256·bit for just one byte and bit.
    pub(super) fn at_least(&mut self, x: Var, weight: u64, y: Var) -> Var {
        let left = self.small(x);
        let right = self.small(y).wrapping_mul(weight);
        let bit = self.bit("comparison", left >= right);
        let gap = self.byte("gap", left.wrapping_sub(right) as u8);
        self.require(Sum::of(gap).plus(256, bit).minus(256, Var::ONE).plus(weight, y), x);
        bit
    }

    /// The bit `x − y ≥ threshold`, where x and y are known to be bytes, and the threshold is ±255 at most.
    ///
    /// x − y − threshold lies in −510..=510, and equals gap − 512 + 512·bit for just one bit and one
    /// gap of nine bits.
    pub(super) fn leads_by(&mut self, x: Var, y: Var, threshold: i16) -> Var {
        let lead = self.small(x).wrapping_sub(self.small(y)).cast_signed();
        let excess = lead.wrapping_sub(threshold.into());
        let bit = self.bit("comparison", excess >= 0);
        let gap = self.byte("gap", excess as u8);
        let gap_top = self.bit("gap top", excess & 256 != 0);
        let gap = Sum::of(gap).plus(256, gap_top);
        let offset = field::from_i64(i64::from(threshold) - 512);
        self.require(gap.plus(512, bit).plus(offset, Var::ONE).plus(1, y), x);
        bit
    }

    /// Whether two literals hold. Each is a variable that is known to be a bit, and whether it is negated.
    pub(super) fn both(&mut self, [(a, not_a), (b, not_b)]: [(Var, bool); 2]) -> Var {
        // A literal is `negated + sign·bit`.
        let sign = |negated: bool| field::from_i64(if negated { -1 } else { 1 });
        let mut product = Sum::default().plus_product(sign(not_a != not_b), a, b);
        if not_a {
            product = product.plus(sign(not_b), b);
        }
        if not_b {
            product = product.plus(sign(not_a), a);
        }
        self.sum(product.plus(not_a && not_b, Var::ONE))
    }

    /// `count` bits, of which [`Sum::plus_position`] requires that exactly one is set.
    pub(super) fn one_hot(
        &mut self,
        name: &'static str,
        position: usize,
        count: usize,
    ) -> Vec<Var> {
        if count == 1 {
            return vec![Var::ONE];
        }
        let position = Self::choose(name, (position as u64).into());
        (0..count as u64).map(|place| self.bit("pick", position == place.into())).collect()
    }
}

impl Sum {
    /// Completes [`Builder::one_hot`]: adds the set bit's position times `stride`, and 2^`guard`
    /// for each set bit too many. If all else in the sum is far below that, and it must be zero,
    /// exactly one bit is set.
    pub(super) fn plus_position(self, picks: &[Var], stride: usize, guard: usize) -> Self {
        let guard = power_of_two(guard);
        let mut sum = self.minus(guard, Var::ONE);
        for (position, &pick) in picks.iter().enumerate() {
            sum = sum.plus(guard + Fp::from((position * stride) as u64), pick);
        }
        sum
    }
}
