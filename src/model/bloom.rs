//! Bloom filters: a hash spreads a filter's many inputs over a few entries of a small table.

use super::{ModelError, require, within};
use crate::field::{self, Fp};
use pasta_curves::arithmetic::VartimeField;
use serde::Serialize;

/// The most inputs that a Bloom filter may read: the cube of any more would wrap the field.
pub const MAX_BLOOM_FAN_IN: usize = 84;
/// The most hash bits that a filter may use, so that a modulus fits in 64 bits.
const MAX_HASH_BITS: usize = 62;

/// A function of a filter's input number `x`. Its low bits choose the entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hash {
    /// Zero Gravity's x³ mod p.
    MishMash {
        /// p, which is one bit longer than the hash.
        modulus: u64,
    },
    /// 1/x mod p, or 0 where p divides x.
    Inverse {
        /// The prime p, which is one bit longer than the hash.
        modulus: u64,
    },
    /// 1/x in the proof system's own field, or 0 for 0.
    FieldInverse,
}

/// The shape of a Bloom filter. It votes for a class when all its chosen entries do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Bloom {
    /// The hash.
    pub hash: Hash,
    /// How many entries an input chooses.
    pub hashes: usize,
    /// The table has 2 to this power entries.
    pub entry_bits: usize,
}

impl Hash {
    /// The smallest prime modulus for a hash of `bits` bits under which cubing loses nothing.
    pub fn modulus_for(bits: usize) -> u64 {
        let mut candidates = (1 << bits.min(MAX_HASH_BITS)) + 1..;
        // Cubing is one to one where 3 does not divide p − 1.
        candidates.find(|&p| p % 3 != 1 && is_prime(p)).expect("primes do not run out")
    }

    /// The whole hash, as a field element.
    pub(crate) fn in_field(self, x: u128) -> Fp {
        match self {
            Self::FieldInverse => field::from_u128(x).invert_vartime().unwrap_or_default(),
            _ => self.low_bits(x).into(),
        }
    }

    /// The low bits of many hashes. They are independent, so their divisions overlap.
    #[inline(always)]
    pub(super) fn of_all<const N: usize>(self, numbers: &[u128; N]) -> [u64; N] {
        let mut hashes = [0; N];
        match self {
            // With a cube that fits in 64 bits, two multiplications replace each division.
            Self::MishMash { modulus }
                if modulus.checked_pow(3).is_some() && numbers.iter().all(|x| x >> 64 == 0) =>
            {
                let modulus = strength_reduce::StrengthReducedU64::new(modulus);
                for (hash, &x) in hashes.iter_mut().zip(numbers) {
                    *hash = (x as u64 % modulus).pow(3) % modulus;
                }
            }
            _ => {
                for (hash, &x) in hashes.iter_mut().zip(numbers) {
                    *hash = self.low_bits(x);
                }
            }
        }
        hashes
    }

    #[inline]
    fn low_bits(self, x: u128) -> u64 {
        match self {
            Self::MishMash { modulus } => {
                let x = reduce(x, modulus);
                multiply(multiply(x, x, modulus), x, modulus)
            }
            Self::Inverse { modulus } => invert(reduce(x, modulus), modulus),
            Self::FieldInverse => field::words(self.in_field(x))[0],
        }
    }
}

impl Bloom {
    /// The number of hash bits that choose entries.
    pub fn hash_bits(&self) -> usize {
        self.hashes.saturating_mul(self.entry_bits)
    }

    /// The entries that an input number chooses: the hash's digits, lowest first.
    #[inline]
    pub fn entries(&self, x: u128) -> impl Iterator<Item = usize> + Clone + use<> {
        let bloom = *self;
        let hash = self.hash.low_bits(x);
        (0..self.hashes).map(move |digit| bloom.digit(hash, digit))
    }

    #[inline(always)]
    pub(super) fn digit(&self, hash: u64, digit: usize) -> usize {
        (hash >> (digit * self.entry_bits) & ((1 << self.entry_bits) - 1)) as usize
    }

    pub(super) fn validate(&self) -> Result<(), ModelError> {
        within("bits in an entry's number", self.entry_bits, 1..=24)?;
        within("hashes", self.hashes, 1..=16)?;
        within("hash bits", self.hash_bits(), 1..=MAX_HASH_BITS)?;
        let (Hash::MishMash { modulus } | Hash::Inverse { modulus }) = self.hash else {
            return Ok(());
        };
        let bits = self.hash_bits();
        require(
            1 << bits < modulus && modulus < 2 << bits,
            &format!("the modulus {modulus} is not between 2^{bits} and 2^{}", bits + 1),
        )?;
        let invertible = matches!(self.hash, Hash::MishMash { .. }) || is_prime(modulus);
        require(invertible, &format!("the inverse hash needs a prime modulus, not {modulus}"))
    }
}

fn is_prime(number: u64) -> bool {
    primal_check::miller_rabin(number)
}

#[inline]
fn reduce(x: u128, modulus: u64) -> u64 {
    // Dividing 64 bits is one instruction; dividing 128 is a library call.
    match u64::try_from(x) {
        Ok(x) => x % modulus,
        Err(_) => (x % u128::from(modulus)) as u64,
    }
}

#[inline]
fn multiply(a: u64, b: u64, modulus: u64) -> u64 {
    reduce(u128::from(a) * u128::from(b), modulus)
}

/// Euclid's algorithm, which gives 0 for 0.
fn invert(x: u64, prime: u64) -> u64 {
    // Each remainder is its factor times x, modulo the prime.
    let mut remainder = prime;
    let mut factor = 0i64;
    let mut next_remainder = x;
    let mut next_factor = 1i64;
    while next_remainder != 0 {
        let quotient = (remainder / next_remainder) as i64;
        (remainder, next_remainder) = (next_remainder, remainder % next_remainder);
        (factor, next_factor) = (next_factor, factor - quotient * next_factor);
    }
    factor.rem_euclid(prime as i64) as u64
}

impl std::fmt::Display for Hash {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::MishMash { modulus } => write!(f, "MishMash modulo {modulus}"),
            Self::Inverse { modulus } => write!(f, "the inverse modulo {modulus}"),
            Self::FieldInverse => f.write_str("the inverse in the full field"),
        }
    }
}
