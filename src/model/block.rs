//! Samples side by side, so that reading a wire is one vector operation.

use super::{Literal, Pool, Pooling, Wire};
use crate::input::InputKind;
use std::array::from_fn;
use wide::u8x16;

/// Samples in a [`Block`].
pub(crate) const BLOCK: usize = 64;
/// The side of a square of bytes that can be transposed in registers.
const SIDE: usize = 16;

/// Up to [`BLOCK`] inputs, transposed.
#[derive(Clone)]
pub(crate) struct Block {
    /// For each byte position, that byte of every input.
    pub(crate) bytes: Vec<[u8; BLOCK]>,
    /// For each conjunction, its bit on every input.
    conjunctions: Vec<[u8; BLOCK]>,
}

impl Block {
    pub(crate) fn of_bytes(bytes: Vec<[u8; BLOCK]>) -> Self {
        Self { bytes, conjunctions: Vec::new() }
    }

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
        Self::of_bytes(positions)
    }

    pub(crate) fn pooled(self, kind: &InputKind, pooling: Pooling) -> Self {
        if pooling.side == 1 {
            return self;
        }
        let pooled = (0..pooling.dimensions(kind).iter().product()).map(|index| {
            let window = pooling.window(kind, index).map(|at| self.bytes[at].map(u16::from));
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
        Self::of_bytes(pooled.collect())
    }

    /// Works out a model's conjunctions, so that wires can read them.
    pub(super) fn joined(mut self, conjunctions: &[[Literal; 2]]) -> Self {
        self.conjunctions.reserve_exact(conjunctions.len());
        for literals in conjunctions {
            let mut both = [1; BLOCK];
            for &Literal { wire, negated } in literals {
                for (both, bit) in both.iter_mut().zip(self.read(&[wire])) {
                    *both &= bit ^ u8::from(negated);
                }
            }
            self.conjunctions.push(both);
        }
        self
    }

    /// For each sample, the bits on any number of wires, as a little-endian number.
    #[inline(always)]
    pub(super) fn read_number(&self, wires: &[Wire]) -> [u128; BLOCK] {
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
        for (place, &wire) in wires.iter().enumerate() {
            let bit = 1 << place;
            match wire {
                Wire::Threshold { index, threshold } => {
                    // No byte meets a threshold of 256.
                    let Ok(threshold) = u8::try_from(threshold) else { continue };
                    set_where_met(&mut patterns, bit, &self.bytes[index as usize], threshold);
                }
                Wire::Difference { index, less, threshold } => {
                    let pairs = self.bytes[index as usize].iter().zip(&self.bytes[less as usize]);
                    for (pattern, (&byte, &less)) in patterns.iter_mut().zip(pairs) {
                        let is_met = i16::from(byte) - i16::from(less) >= threshold;
                        *pattern |= if is_met { bit } else { 0 };
                    }
                }
                Wire::Conjunction(number) => {
                    set_where_met(&mut patterns, bit, &self.conjunctions[number as usize], 1);
                }
            }
        }
        patterns
    }
}

#[inline(always)]
fn set_where_met(patterns: &mut [u8; BLOCK], bit: u8, bytes: &[u8; BLOCK], threshold: u8) {
    for (pattern, &byte) in patterns.iter_mut().zip(bytes) {
        *pattern |= if byte >= threshold { bit } else { 0 };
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
