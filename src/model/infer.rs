//! Inference on the CPU. Samples go through in blocks, so that each step is a vector operation.

use super::{
    Filter, MASK_BITS, Model, Wire,
    pooling::{Pool, Pooling},
};
use crate::input::{InputError, InputKind};
use multiversion::multiversion;
use rayon::prelude::*;
use std::array::from_fn;
use wide::u8x16;

/// Samples in a [`Block`].
pub(crate) const BLOCK: usize = 64;
/// The side of a square of bytes that can be transposed in registers.
const SIDE: usize = 16;

/// What a model says about one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prediction {
    /// The class with the highest score.
    pub class: usize,
    /// Each class's votes.
    pub scores: Vec<u32>,
}

/// The class with the highest score. Ties go to the lowest class.
pub fn winner<T: PartialOrd>(scores: &[T]) -> usize {
    (1..scores.len()).fold(0, |best, class| if scores[class] > scores[best] { class } else { best })
}

/// Up to [`BLOCK`] inputs, transposed: for each byte position, that byte of every input.
#[derive(Clone)]
pub(crate) struct Block(pub(crate) Vec<[u8; BLOCK]>);

impl Block {
    pub(crate) fn new<'a>(inputs: impl Iterator<Item = &'a [u8]>, input_bytes: usize) -> Self {
        let mut positions = vec![[0; BLOCK]; input_bytes];
        let inputs: Vec<_> = inputs.take(BLOCK).collect();
        for (group, inputs) in inputs.chunks(SIDE).enumerate() {
            // Whole squares turn in registers, and the rest goes byte by byte.
            let squares = if inputs.len() == SIDE { input_bytes / SIDE } else { 0 };
            let (of_squares, _) = positions.as_chunks_mut::<SIDE>();
            for (square, positions) in of_squares[..squares].iter_mut().enumerate() {
                let row = |sample: usize| u8x16::from_array(inputs[sample].as_chunks().0[square]);
                let mut rows = from_fn(row);
                transpose(&mut rows);
                for (position, row) in positions.iter_mut().zip(&rows) {
                    position.as_chunks_mut().0[group] = row.to_array();
                }
            }
            let turned = SIDE * squares;
            for (sample, input) in (SIDE * group..).zip(inputs) {
                for (position, &byte) in positions[turned..].iter_mut().zip(&input[turned..]) {
                    position[sample] = byte;
                }
            }
        }
        Self(positions)
    }

    pub(crate) fn pooled(self, kind: &InputKind, pooling: Pooling) -> Self {
        let Self(positions) = self;
        if pooling.side == 1 {
            return Self(positions);
        }
        let pooled = (0..pooling.dimensions(kind).iter().product()).map(|index| {
            let window = pooling.window(kind, index).map(|at| positions[at].map(u16::from));
            let merged = window.reduce(|a, b| {
                from_fn(|sample| match pooling.pool {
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
    #[inline(always)]
    fn read_number(&self, wires: &[Wire]) -> [u128; BLOCK] {
        let mut numbers = [[0; 16]; BLOCK];
        for (place, wires) in wires.chunks(8).enumerate() {
            for (number, byte) in numbers.iter_mut().zip(self.read(wires)) {
                number[place] = byte;
            }
        }
        numbers.map(u128::from_le_bytes)
    }

    /// For each sample, the bits on up to eight wires, the first wire's in the lowest place.
    #[inline(always)]
    pub(crate) fn read(&self, wires: &[Wire]) -> [u8; BLOCK] {
        let mut patterns = [0; BLOCK];
        for (place, wire) in wires.iter().enumerate() {
            // No byte meets a threshold of 256.
            let Ok(threshold) = u8::try_from(wire.threshold) else { continue };
            for (pattern, &byte) in patterns.iter_mut().zip(&self.0[wire.index as usize]) {
                *pattern |= if byte >= threshold { 1 << place } else { 0 };
            }
        }
        patterns
    }
}

/// Each round interleaves the upper rows with the lower, which moves one bit of a byte's row number
/// to its column number, and one the other way.
#[inline(always)]
fn transpose(rows: &mut [u8x16; SIDE]) {
    for _ in 0..SIDE.ilog2() {
        let pairs: [_; SIDE / 2] = from_fn(|row| {
            let upper = rows[row];
            let lower = rows[row + SIDE / 2];
            [upper.interleave_low(lower), upper.interleave_high(lower)]
        });
        rows.copy_from_slice(pairs.as_flattened());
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
        let mut scores = vec![0; self.input().count(inputs)? * self.classes()];
        let input_bytes = self.input().bytes();
        scores
            .par_chunks_mut(BLOCK * self.classes())
            .zip(inputs.par_chunks(BLOCK * input_bytes))
            .for_each(|(scores, inputs)| self.score(&self.block(inputs), scores));
        Ok(scores)
    }

    /// Up to [`BLOCK`] inputs, ready for the wires.
    pub(crate) fn block(&self, inputs: &[u8]) -> Block {
        let bytes = self.input().bytes();
        Block::new(inputs.chunks_exact(bytes), bytes).pooled(self.input(), self.parts.pooling)
    }

    pub(crate) fn score(&self, block: &Block, scores: &mut [u32]) {
        let tallies = tallies(self, block);
        for (sample, scores) in scores.chunks_exact_mut(self.classes()).enumerate() {
            for (score, tally) in scores.iter_mut().zip(&tallies) {
                *score = tally[sample].into();
            }
        }
    }

    /// Gives each filter's votes on each sample, one group of [`MASK_BITS`] classes at a time.
    #[inline(always)]
    pub(crate) fn for_each_vote(&self, block: &Block, mut take: impl FnMut(usize, [u16; BLOCK])) {
        let groups = self.classes().div_ceil(MASK_BITS);
        for (filter, wires) in self.wiring().enumerate() {
            let mut votes = [0; BLOCK];
            match self.parts.filter {
                Filter::Ram => {
                    let entries = block.read(wires);
                    for group in 0..groups {
                        let table = self.table(group, filter);
                        // The mask changes no entry; it shows the compiler that none is too large.
                        let last = table.len().checked_sub(1).expect("a table has entries");
                        for (votes, &entry) in votes.iter_mut().zip(&entries) {
                            *votes = table[usize::from(entry) & last];
                        }
                        take(group, votes);
                    }
                }
                Filter::Bloom(bloom) => {
                    let hashes = bloom.hash.of_all(&block.read_number(wires));
                    for group in 0..groups {
                        let table = self.table(group, filter);
                        votes.fill(u16::MAX);
                        for digit in 0..bloom.hashes {
                            for (votes, &hash) in votes.iter_mut().zip(&hashes) {
                                *votes &= table[bloom.digit(hash, digit)];
                            }
                        }
                        take(group, votes);
                    }
                }
            }
        }
    }
}

/// Each class's votes on each sample.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn tallies(model: &Model, block: &Block) -> Vec<[u16; BLOCK]> {
    let mut tallies = vec![[0; BLOCK]; model.classes()];
    model.for_each_vote(
        block,
        #[inline(always)]
        |group, votes| {
            let classes = group * MASK_BITS..tallies.len().min((group + 1) * MASK_BITS);
            tally(votes, &mut tallies[classes]);
        },
    );
    tallies
}

/// Adds bit `c` of each sample's mask to that sample's tally for class `c`.
#[inline(always)]
fn tally(mut masks: [u16; BLOCK], tallies: &mut [[u16; BLOCK]]) {
    for class in tallies {
        for (tally, mask) in class.iter_mut().zip(&mut masks) {
            *tally += *mask & 1;
            *mask >>= 1;
        }
    }
}
