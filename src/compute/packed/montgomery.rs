//! Constants for Montgomery arithmetic on limbs narrower than a word, made at compile time.

use crate::field::{Words, bits};

/// `words` as `N` limbs of `width` bits.
#[inline(always)]
pub(super) const fn limbs<const N: usize>(words: &Words, width: usize) -> [u64; N] {
    let (mut limbs, mut index) = ([0; N], 0);
    while index < N {
        limbs[index] = bits(words, index * width, width);
        index += 1;
    }
    limbs
}

/// 2^`exponent` modulo an order below 2²⁵⁵.
pub(super) const fn power_of_two(order: &Words, exponent: usize) -> Words {
    let order =
        [order[0] as u128 | (order[1] as u128) << 64, order[2] as u128 | (order[3] as u128) << 64];
    let (mut low, mut high, mut done) = (1u128, 0u128, 0);
    while done < exponent {
        (low, high) = (low << 1, high << 1 | low >> 127);
        if high > order[1] || high == order[1] && low >= order[0] {
            let (difference, borrow) = low.overflowing_sub(order[0]);
            (low, high) = (difference, high - order[1] - borrow as u128);
        }
        done += 1;
    }
    [low as u64, (low >> 64) as u64, high as u64, (high >> 64) as u64]
}

/// Leaving Montgomery form gives a number up to the order, which stands for zero.
#[inline(always)]
pub(super) fn canonical(words: Words, order: &Words) -> Words {
    if words == *order { [0; 4] } else { words }
}
