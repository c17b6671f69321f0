//! Inference on the CPU. Samples go through in blocks, so that each step is a vector operation.

use super::{
    Filter, MASK_BITS, Model, Numbers, Table,
    block::{BLOCK, Block},
    numbers::tables,
};
use crate::input::InputError;
use multiversion::multiversion;
use rayon::prelude::*;

/// Classes whose numbers are added at once.
const LANES: usize = 16;

/// What a model says about one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prediction {
    /// The class with the highest score.
    pub class: usize,
    /// Each class's score.
    pub scores: Vec<u32>,
}

/// The class with the highest score. Ties go to the lowest class.
pub fn winner<T: PartialOrd>(scores: &[T]) -> usize {
    (1..scores.len()).fold(0, |best, class| if scores[class] > scores[best] { class } else { best })
}

impl Model {
    /// Classifies one input.
    pub fn predict(&self, input: &[u8]) -> Result<Prediction, InputError> {
        self.input().check_length(input)?;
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
        self.prepared(Block::new(inputs.chunks_exact(bytes), bytes))
    }

    /// Makes a block of raw inputs ready for the wires.
    pub(crate) fn prepared(&self, block: Block) -> Block {
        block.pooled(self.input(), self.parts.pooling).joined(&self.parts.conjunctions)
    }

    pub(crate) fn score(&self, block: &Block, scores: &mut [u32]) {
        if let Some(numbers) = self.numbers() {
            return match &self.small_numbers {
                Some(small) => add_numbers(self, numbers, small, block, scores),
                None => add_numbers(self, numbers, &numbers.entries, block, scores),
            };
        }
        let tallies = tallies(self, block);
        for (sample, scores) in scores.chunks_exact_mut(self.classes()).enumerate() {
            for (score, tally) in scores.iter_mut().zip(&tallies) {
                *score = tally[sample].into();
            }
        }
        self.set_floors(scores);
    }

    /// Completes some inputs' counts of votes, if the last class is [a floor](super::Votes::Floored).
    pub(crate) fn set_floors(&self, scores: &mut [u32]) {
        if !self.parts.has_floor() {
            return;
        }
        for scores in scores.chunks_exact_mut(self.classes()) {
            let (floor, others) = scores.split_last_mut().expect("a model has classes");
            let mean = others.iter().sum::<u32>() / others.len() as u32;
            *floor = self.filters() as u32 - mean;
        }
    }

    /// Gives each filter's bit votes on each sample, one group of [`MASK_BITS`] classes at a time.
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

/// Writes the scores of as many samples as `scores` has room for.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn add_numbers<T: Copy + Into<u32>>(
    model: &Model,
    numbers: &Numbers,
    entries: &[T],
    block: &Block,
    scores: &mut [u32],
) {
    let classes = model.classes();
    // A filter for one class adds to all samples at once, and any other to all its classes at once.
    let mut by_class = vec![[0; BLOCK]; classes];
    let padded_classes = classes + LANES;
    let mut by_sample = vec![0; scores.len() / classes * padded_classes];
    for (table, wires) in tables(&numbers.spans, entries, model.parts.fan_in).zip(model.wiring()) {
        let addresses = block.read(wires);
        if table.span.len() == 1 {
            // The mask changes no address; it shows the compiler that none is too large.
            let last = table.entries.len().checked_sub(1).expect("a table has entries");
            for (sum, address) in by_class[table.span.start].iter_mut().zip(addresses) {
                *sum += table.entries[usize::from(address) & last].into();
            }
        } else {
            add_entries(&table, &addresses, &mut by_sample, padded_classes);
        }
    }
    let samples = scores.chunks_exact_mut(classes).zip(by_sample.chunks_exact(padded_classes));
    for (sample, (scores, sums)) in samples.enumerate() {
        for (class, score) in scores.iter_mut().enumerate() {
            *score = numbers.biases[class] + by_class[class][sample] + sums[class];
        }
    }
}

/// Adds each sample's entry to its sums, which are `stride` apart and have a vector to spare.
#[inline(always)]
fn add_entries(
    table: &Table<'_, impl Copy + Into<u32>>,
    addresses: &[u8],
    sums: &mut [u32],
    stride: usize,
) {
    let width = table.span.len();
    for first in (0..width).step_by(LANES) {
        let mask: [u32; LANES] =
            std::array::from_fn(|lane| if first + lane < width { u32::MAX } else { 0 });
        for (sums, &address) in sums.chunks_exact_mut(stride).zip(addresses) {
            let sums: &mut [u32; LANES] =
                sums[table.span.start + first..].first_chunk_mut().expect("the sums are padded");
            let entry = &table.entries[usize::from(address) * width + first..];
            // Only near the table's end is there less than a whole vector to read.
            match entry.first_chunk::<LANES>() {
                Some(vector) => add_masked(sums, vector, &mask),
                None => add_masked(sums, entry, &mask),
            }
        }
    }
}

#[inline(always)]
fn add_masked(sums: &mut [u32; LANES], numbers: &[impl Copy + Into<u32>], mask: &[u32; LANES]) {
    for ((sum, &number), mask) in sums.iter_mut().zip(numbers).zip(mask) {
        *sum += number.into() & mask;
    }
}
