//! The proof system's fields, seen as the integers that their elements stand for.

use ff::PrimeField;
pub use pasta_curves::Fp;

/// An integer below 2²⁵⁶, least significant word first.
pub(crate) type Words = [u64; 4];

/// The order of [`Fp`], in which circuits compute.
pub(crate) const MODULUS: Words = [0x992d30ed00000001, 0x224698fc094cf91b, 0, 1 << 62];

#[inline]
pub(crate) fn words<F: PrimeField<Repr = [u8; 32]>>(element: F) -> Words {
    let bytes = element.to_repr();
    std::array::from_fn(|word| u64::from_le_bytes(bytes.as_chunks().0[word]))
}

pub(crate) fn from_u128(value: u128) -> Fp {
    Fp::from_raw([value as u64, (value >> 64) as u64, 0, 0])
}

pub(crate) fn from_i64(value: i64) -> Fp {
    let magnitude = Fp::from(value.unsigned_abs());
    if value < 0 { -magnitude } else { magnitude }
}

/// 2 to a power below 255.
pub(crate) fn power_of_two(exponent: usize) -> Fp {
    let mut words = [0; 4];
    words[exponent / 64] = 1 << (exponent % 64);
    Fp::from_raw(words)
}

/// `count` bits from position `start`, where `count` is below 64.
#[inline]
pub(crate) const fn bits(words: &Words, start: usize, count: usize) -> u64 {
    let word = start / 64;
    let shift = start % 64;
    let low = if word < 4 { words[word] as u128 } else { 0 };
    let high = if word < 3 { words[word + 1] as u128 } else { 0 };
    ((high << 64 | low) >> shift) as u64 & ((1 << count) - 1)
}

/// The number made of any `count` bits of `element`, from position `start`.
pub(crate) fn slice(element: Fp, start: usize, count: usize) -> Fp {
    let source = words(element);
    Fp::from_raw(std::array::from_fn(|word| {
        // `bits` cannot give a whole word at once.
        let half = |at: usize| bits(&source, start + at, count.saturating_sub(at).min(32));
        half(64 * word) | half(64 * word + 32) << 32
    }))
}

/// 1, x, x², and so on.
pub(crate) fn powers(x: Fp) -> impl Iterator<Item = Fp> {
    std::iter::successors(Some(Fp::one()), move |power| Some(power * x))
}
