//! Constants for Montgomery arithmetic on limbs narrower than a word, made at compile time.

use crate::field::{Words, bits};

/// `words` as `N` limbs of `width` bits.
#[inline(always)]
pub(super) const fn limbs<const N: usize>(words: &Words, width: usize) -> [u64; N] {
    let mut limbs = [0; N];
    let mut index = 0;
    while index < N {
        limbs[index] = bits(words, index * width, width);
        index += 1;
    }
    limbs
}

/// 2^`exponent` modulo an order below 2²⁵⁵.
pub(super) const fn power_of_two(order: &Words, exponent: usize) -> Words {
    let order_low = order[0] as u128 | (order[1] as u128) << 64;
    let order_high = order[2] as u128 | (order[3] as u128) << 64;
    let mut low = 1u128;
    let mut high = 0u128;
    let mut done = 0;
    while done < exponent {
        high = high << 1 | low >> 127;
        low <<= 1;
        if high > order_high || high == order_high && low >= order_low {
            let (difference, borrow) = low.overflowing_sub(order_low);
            low = difference;
            high = high - order_high - borrow as u128;
        }
        done += 1;
    }
    [low as u64, (low >> 64) as u64, high as u64, (high >> 64) as u64]
}

/// Leaving Montgomery form gives a number up to the order, which stands for zero.
#[inline(always)]
pub(super) fn canonical(words: Words, order: &Words) -> Words {
    debug_assert!(words.iter().rev().le(order.iter().rev()));
    if words == *order { [0; 4] } else { words }
}
