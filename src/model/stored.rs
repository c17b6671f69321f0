//! A model's parts, to and from its file.

use super::{Bloom, Filter, Hash, Parts, Pool, Pooling, Wire};
use crate::format::{FormatError, Stored, v1};

impl Parts {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        // Every field is named, so that a new one cannot be left out of the digest.
        let Self { input, pooling, labels, filter, fan_in, wires, votes } = self;
        let stored = v1::Model {
            input: input.into(),
            pool: pooling.pool.into(),
            pool_side: pooling.side,
            labels: labels.clone(),
            filter: (*filter).into(),
            fan_in: *fan_in,
            wires: wires.iter().map(|&Wire { index, threshold }| (index, threshold)).collect(),
            votes,
        };
        stored.encode()
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let stored = v1::Model::decode(bytes)?;
        let wires = stored.wires.into_iter().map(|(index, threshold)| Wire { index, threshold });
        Ok(Self {
            input: stored.input.into(),
            pooling: Pooling { pool: stored.pool.into(), side: stored.pool_side },
            labels: stored.labels,
            filter: stored.filter.into(),
            fan_in: stored.fan_in,
            wires: wires.collect(),
            votes: stored.votes.to_vec(),
        })
    }
}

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
