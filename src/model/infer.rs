//! Inference on the CPU. Samples go through in blocks, so that each step is a vector operation.

use super::{Filter, MASK_BITS, Model, Pool, Pooling, Wire};
use crate::input::{InputError, InputKind};
use maybe_rayon::prelude::*;

/// Samples in a [`Block`].
pub(crate) const BLOCK: usize = 64;

/// What a model says about one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prediction {
    /// The class with the highest score.
    pub class: usize,
    /// Each class's votes.
    pub scores: Vec<u32>,
}

/// The class with the highest score. Ties go to the lowest class.
pub fn winner(scores: &[u32]) -> usize {
    let ranked = scores.iter().enumerate().rev().max_by_key(|(_, score)| **score);
    ranked.map_or(0, |(class, _)| class)
}

/// Up to [`BLOCK`] inputs, pooled and transposed: for each byte position, that byte of every input.
pub(crate) struct Block(Vec<[u8; BLOCK]>);

impl Block {
    pub(crate) fn new(inputs: &[u8], kind: &InputKind, pooling: Pooling) -> Self {
        let input_bytes = kind.bytes();
        let mut positions = vec![[0; BLOCK]; input_bytes];
        for (sample, input) in (0..BLOCK).zip(inputs.chunks_exact(input_bytes)) {
            for (position, &byte) in positions.iter_mut().zip(input) {
                position[sample] = byte;
            }
        }
        if pooling.side == 1 {
            return Self(positions);
        }
        let pooled = (0..pooling.dimensions(kind).iter().product()).map(|index| {
            let window = pooling.window(kind, index).map(|at| positions[at].map(u16::from));
            let merged = window.reduce(|a, b| {
                std::array::from_fn(|sample| match pooling.pool {
                    Pool::Min => a[sample].min(b[sample]),
                    Pool::Max => a[sample].max(b[sample]),
                    Pool::Average => a[sample] + b[sample],
                })
            });
            let divisor = if pooling.pool == Pool::Average { pooling.side.pow(2) } else { 1 };
            merged.expect("a window is not empty").map(|merged| (merged / divisor as u16) as u8)
        });
        Self(pooled.collect())
    }

    /// For each sample, the bits on any number of wires, as a little-endian number.
    pub(crate) fn read_number(&self, wires: &[Wire]) -> [u128; BLOCK] {
        let mut numbers = [[0; 16]; BLOCK];
        for (place, wires) in wires.chunks(8).enumerate() {
            for (number, byte) in numbers.iter_mut().zip(self.read(wires)) {
                number[place] = byte;
            }
        }
        numbers.map(u128::from_le_bytes)
    }

    /// For each sample, the bits on up to eight wires, the first wire's in the lowest place.
    #[inline]
    pub(crate) fn read(&self, wires: &[Wire]) -> [u8; BLOCK] {
        let mut patterns = [0; BLOCK];
        for (place, wire) in wires.iter().enumerate() {
            let Ok(threshold) = u8::try_from(wire.threshold) else { continue };
            for (pattern, &byte) in patterns.iter_mut().zip(&self.0[wire.index as usize]) {
                *pattern |= if byte >= threshold { 1 << place } else { 0 };
            }
        }
        patterns
    }
}

impl Model {
    /// Classifies one input.
    pub fn predict(&self, input: &[u8]) -> Result<Prediction, InputError> {
        if input.len() != self.input().bytes() {
            return Err(InputError::Length { expected: self.input().bytes(), found: input.len() });
        }
        let scores = self.scores(input)?;
        Ok(Prediction { class: winner(&scores), scores })
    }

    /// The scores of many inputs. Both are laid end to end.
    pub fn scores(&self, inputs: &[u8]) -> Result<Vec<u32>, InputError> {
        let mut scores = vec![0; self.count_inputs(inputs)? * self.classes()];
        let input_bytes = self.input().bytes();
        scores
            .par_chunks_mut(BLOCK * self.classes())
            .zip(inputs.par_chunks(BLOCK * input_bytes))
            .for_each(|(scores, inputs)| self.score(&self.block(inputs), scores));
        Ok(scores)
    }

    /// How many inputs lie end to end in `inputs`.
    pub(crate) fn count_inputs(&self, inputs: &[u8]) -> Result<usize, InputError> {
        let expected = self.input().bytes();
        match inputs.len() % expected {
            0 => Ok(inputs.len() / expected),
            found => Err(InputError::Length { expected, found }),
        }
    }

    pub(crate) fn block(&self, inputs: &[u8]) -> Block {
        Block::new(inputs, self.input(), self.parts.pooling)
    }

    fn score(&self, block: &Block, scores: &mut [u32]) {
        let mut tallies = vec![[0u16; BLOCK]; self.classes()];
        for (filter, wires) in self.wiring().enumerate() {
            match self.parts.filter {
                Filter::Ram => {
                    let entries = block.read(wires);
                    for (group, tallies) in tallies.chunks_mut(MASK_BITS).enumerate() {
                        let table = self.table(group, filter);
                        tally(entries.map(|entry| table[usize::from(entry)]), tallies);
                    }
                }
                Filter::Bloom(bloom) => {
                    let chosen = block.read_number(wires).map(|number| bloom.entries(number));
                    for (group, tallies) in tallies.chunks_mut(MASK_BITS).enumerate() {
                        let table = self.table(group, filter);
                        let all = |mask, entry: usize| mask & table[entry];
                        tally(chosen.clone().map(|entries| entries.fold(u16::MAX, all)), tallies);
                    }
                }
            }
        }
        for (sample, scores) in scores.chunks_exact_mut(self.classes()).enumerate() {
            for (score, tally) in scores.iter_mut().zip(&tallies) {
                *score = tally[sample].into();
            }
        }
    }
}

/// Adds bit `c` of each sample's mask to that sample's tally for class `c`.
#[inline]
fn tally(mut masks: [u16; BLOCK], tallies: &mut [[u16; BLOCK]]) {
    for class in tallies {
        for (tally, mask) in class.iter_mut().zip(&mut masks) {
            *tally += *mask & 1;
            *mask >>= 1;
        }
    }
}
