//! The small types within a model, to and from their stored twins.

use crate::{
    format::{v1, v2},
    model::{Bloom, Filter, Hash, Meaning, Pool, Scale, Wire},
};

impl From<Pool> for v1::Pool {
    fn from(pool: Pool) -> Self {
        match pool {
            Pool::Min => Self::Min,
            Pool::Max => Self::Max,
            Pool::Average => Self::Average,
        }
    }
}

impl From<v1::Pool> for Pool {
    fn from(stored: v1::Pool) -> Self {
        match stored {
            v1::Pool::Min => Self::Min,
            v1::Pool::Max => Self::Max,
            v1::Pool::Average => Self::Average,
        }
    }
}

impl From<Filter> for v1::Filter {
    fn from(filter: Filter) -> Self {
        let Bloom { hash, hashes, entry_bits } = match filter {
            Filter::Ram => return Self::Ram,
            Filter::Bloom(bloom) => bloom,
        };
        let hash = match hash {
            Hash::MishMash { modulus } => v1::Hash::MishMash { modulus },
            Hash::Inverse { modulus } => v1::Hash::Inverse { modulus },
            Hash::FieldInverse => v1::Hash::FieldInverse,
        };
        Self::Bloom { hash, hashes, entry_bits }
    }
}

impl From<v1::Filter> for Filter {
    fn from(stored: v1::Filter) -> Self {
        let v1::Filter::Bloom { hash, hashes, entry_bits } = stored else {
            return Self::Ram;
        };
        let hash = match hash {
            v1::Hash::MishMash { modulus } => Hash::MishMash { modulus },
            v1::Hash::Inverse { modulus } => Hash::Inverse { modulus },
            v1::Hash::FieldInverse => Hash::FieldInverse,
        };
        Self::Bloom(Bloom { hash, hashes, entry_bits })
    }
}

impl From<Wire> for v2::Wire {
    fn from(wire: Wire) -> Self {
        match wire {
            Wire::Threshold { index, threshold } => Self::Threshold { index, threshold },
            Wire::Difference { index, less, threshold } => {
                Self::Difference { index, less, threshold }
            }
            Wire::Conjunction(number) => Self::Conjunction(number),
        }
    }
}

impl From<v2::Wire> for Wire {
    fn from(stored: v2::Wire) -> Self {
        match stored {
            v2::Wire::Threshold { index, threshold } => Self::Threshold { index, threshold },
            v2::Wire::Difference { index, less, threshold } => {
                Self::Difference { index, less, threshold }
            }
            v2::Wire::Conjunction(number) => Self::Conjunction(number),
        }
    }
}

impl From<&Scale> for v2::Scale {
    fn from(scale: &Scale) -> Self {
        let Scale { meaning, unit, zeros } = scale.clone();
        let meaning = match meaning {
            Meaning::Logits => v2::Meaning::Logits,
            Meaning::Shares => v2::Meaning::Shares,
            Meaning::Value => v2::Meaning::Value,
        };
        Self { meaning, unit, zeros }
    }
}

impl From<v2::Scale> for Scale {
    fn from(v2::Scale { meaning, unit, zeros }: v2::Scale) -> Self {
        let meaning = match meaning {
            v2::Meaning::Logits => Meaning::Logits,
            v2::Meaning::Shares => Meaning::Shares,
            v2::Meaning::Value => Meaning::Value,
        };
        Self { meaning, unit, zeros }
    }
}
