//! A model's parts, to and from its file.

mod small;

use super::{
    Literal, ModelError, Numbers, Parts, Pooling, Votes, Wire,
    numbers::{self, MAX_SCORE_BITS},
};
use crate::format::{FileKind, FormatError, Stored, require_same, v1, v2};

const DAMAGED: FormatError = FormatError::Damaged(FileKind::Model);

impl Parts {
    /// The parts must be valid.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        self.to_v1().unwrap_or_else(|| self.to_v2())
    }

    /// The parts have not been validated.
    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        if !v2::Model::is_in(bytes) {
            return Ok(Self::from_v1(v1::Model::decode(bytes)?));
        }
        let parts = Self::from_v2(v2::Model::decode(bytes)?)?;
        require_same(FileKind::Model, bytes, &parts.to_bytes())?;
        Ok(parts)
    }

    fn to_v1(&self) -> Option<Vec<u8>> {
        // Every field is named, so that a new one cannot be left out of the digest.
        let Self { input, pooling, labels, filter, fan_in, wires, conjunctions, votes } = self;
        let (Votes::Bits(votes), []) = (votes, conjunctions.as_slice()) else { return None };
        let store = |wire: &Wire| match *wire {
            Wire::Threshold { index, threshold } => Some((index, threshold)),
            Wire::Difference { .. } | Wire::Conjunction(_) => None,
        };
        let stored = v1::Model {
            input: input.to_v1()?,
            pool: pooling.pool.into(),
            pool_side: pooling.side,
            labels: labels.clone(),
            filter: (*filter).into(),
            fan_in: *fan_in,
            wires: wires.iter().map(store).collect::<Option<_>>()?,
            votes,
        };
        Some(stored.encode())
    }

    fn from_v1(stored: v1::Model<'_>) -> Self {
        let load = |(index, threshold)| Wire::Threshold { index, threshold };
        Self {
            input: stored.input.into(),
            pooling: Pooling { pool: stored.pool.into(), side: stored.pool_side },
            labels: stored.labels,
            filter: stored.filter.into(),
            fan_in: stored.fan_in,
            wires: stored.wires.into_iter().map(load).collect(),
            conjunctions: Vec::new(),
            votes: Votes::Bits(stored.votes.to_vec()),
        }
    }

    fn to_v2(&self) -> Vec<u8> {
        let Self { input, pooling, labels, filter, fan_in, wires, conjunctions, votes } = self;
        let (entries, tables) = match votes {
            Votes::Bits(bits) => (v2::Entries::Bits, bits),
            Votes::Floored(bits) => (v2::Entries::Floored, bits),
            Votes::Numbers(numbers @ Numbers { spans, entries, biases, scale }) => {
                let entry_bits = numbers.entry_bits();
                let stored = v2::Numbers {
                    spans: spans.iter().map(|span| (span.start as u8, span.end as u8)).collect(),
                    entry_bits: entry_bits as u8,
                    biases: biases.clone(),
                    scale: scale.into(),
                };
                (v2::Entries::Numbers(stored), &pack(entries, entry_bits))
            }
        };
        let store = |Literal { wire, negated }| (wire.into(), negated);
        let stored = v2::Model {
            input: input.to_v2(),
            pool: pooling.pool.into(),
            pool_side: pooling.side,
            labels: labels.clone(),
            filter: (*filter).into(),
            fan_in: *fan_in,
            wires: wires.iter().map(|&wire| wire.into()).collect(),
            conjunctions: conjunctions.iter().map(|pair| pair.map(store)).collect(),
            entries,
            tables,
        };
        stored.encode()
    }

    fn from_v2(stored: v2::Model<'_>) -> Result<Self, ModelError> {
        let votes = match stored.entries {
            v2::Entries::Bits => Votes::Bits(stored.tables.to_vec()),
            v2::Entries::Floored => Votes::Floored(stored.tables.to_vec()),
            v2::Entries::Numbers(v2::Numbers { spans, entry_bits, biases, scale }) => {
                let spans: Vec<_> =
                    spans.into_iter().map(|(start, end)| start.into()..end.into()).collect();
                let count = numbers::count(&spans, stored.labels.len(), stored.fan_in)?;
                let entries = unpack(stored.tables, entry_bits.into(), count).ok_or(DAMAGED)?;
                Votes::Numbers(Numbers { spans, entries, biases, scale: scale.into() })
            }
        };
        let load = |(wire, negated): (v2::Wire, bool)| Literal { wire: wire.into(), negated };
        Ok(Self {
            input: stored.input.into(),
            pooling: Pooling { pool: stored.pool.into(), side: stored.pool_side },
            labels: stored.labels,
            filter: stored.filter.into(),
            fan_in: stored.fan_in,
            wires: stored.wires.into_iter().map(Wire::from).collect(),
            conjunctions: stored.conjunctions.into_iter().map(|pair| pair.map(load)).collect(),
            votes,
        })
    }
}

fn pack(entries: &[u32], bits: u32) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(entries.len() / 8 * bits as usize + 8);
    let mut waiting = 0u64;
    let mut waiting_bits = 0;
    for &entry in entries {
        waiting |= u64::from(entry) << waiting_bits;
        waiting_bits += bits;
        if waiting_bits >= u32::BITS {
            bytes.extend((waiting as u32).to_le_bytes());
            waiting >>= u32::BITS;
            waiting_bits -= u32::BITS;
        }
    }
    bytes.extend(&waiting.to_le_bytes()[..waiting_bits.div_ceil(8) as usize]);
    bytes
}

/// `None` unless the bytes hold just `count` entries of that size.
fn unpack(bytes: &[u8], bits: u32, count: usize) -> Option<Vec<u32>> {
    let all_bits = count as u64 * u64::from(bits);
    if !(1..=MAX_SCORE_BITS).contains(&bits) || all_bits.div_ceil(8) != bytes.len() as u64 {
        return None;
    }
    let padded = [bytes, &[0; size_of::<u64>()]].concat();
    let entry = |start: u64| {
        let window = padded[(start / 8) as usize..].first_chunk().expect("the bytes are padded");
        (u64::from_le_bytes(*window) >> (start % 8)) as u32 & ((1 << bits) - 1)
    };
    Some((0..all_bits).step_by(bits as usize).map(entry).collect())
}
