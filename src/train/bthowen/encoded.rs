//! Samples after the thermometer: for each bit, one word across a block of samples.

use super::thresholded::Thresholded;
use crate::{
    model::{BLOCK, Block, Wire},
    train::{
        data::{Data, Sample},
        distort,
        recipe::Bthowen,
    },
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

pub(super) struct Encoded(Vec<EncodedBlock>);

struct EncodedBlock {
    bits: Vec<u64>,
    classes: Vec<usize>,
}

impl Encoded {
    pub(super) fn plain(data: &Data<'_>, samples: &[Sample<'_>], input: &Thresholded) -> Self {
        let encode = |samples| {
            let pooled = data.block(samples).pooled(data.kind, input.pooling);
            EncodedBlock::new(&pooled, samples, &input.wires)
        };
        Self(samples.par_chunks(BLOCK).map(encode).collect())
    }

    /// The training samples, and if the settings ask, a shifted copy and a corrupted copy of them.
    pub(super) fn augmented(
        data: &Data<'_>,
        input: &Thresholded,
        settings: &Bthowen,
        rng: &mut ChaCha8Rng,
    ) -> Self {
        let Self(mut blocks) = Self::plain(data, &data.train, input);
        // Each block has a generator of its own, so that threads cannot reorder the draws.
        let generators: Vec<_> = blocks.iter().map(|_| ChaCha8Rng::from_rng(rng)).collect();
        let originals = (data.train.par_chunks(BLOCK), &blocks, generators).into_par_iter();
        let copies = originals.flat_map_iter(|(samples, plain, mut rng)| {
            let mut copies = Vec::new();
            if settings.shift > 0.0 {
                let moved =
                    distort::shift(&data.block(samples), data.kind, settings.shift, &mut rng);
                let pooled = moved.pooled(data.kind, input.pooling);
                copies.push(EncodedBlock::new(&pooled, samples, &input.wires));
            }
            if settings.corruption > 0.0 {
                copies.push(plain.corrupted(input, settings.corruption, &mut rng));
            }
            copies
        });
        let copies: Vec<_> = copies.collect();
        blocks.extend(copies);
        Self(blocks)
    }

    /// Each sample's number on some bits, and its class.
    pub(super) fn numbers(&self, bits: &[usize]) -> impl Iterator<Item = (u128, usize)> {
        self.0.iter().flat_map(move |block| {
            // Vector units have no 128-bit lanes, so each number is gathered in two halves.
            let mut halves = [[0u64; BLOCK]; 2];
            for (place, &bit) in bits.iter().enumerate() {
                for (sample, half) in halves[place / 64].iter_mut().enumerate() {
                    *half |= (block.bits[bit] >> sample & 1) << (place % 64);
                }
            }
            let number = move |sample: usize| {
                u128::from(halves[1][sample]) << 64 | u128::from(halves[0][sample])
            };
            block.classes.iter().enumerate().map(move |(sample, &class)| (number(sample), class))
        })
    }
}

impl EncodedBlock {
    fn new(pooled: &Block, samples: &[Sample<'_>], wires: &[Option<Wire>]) -> Self {
        let word = |wire: &Option<Wire>| {
            pooled.read(wire.as_slice()).iter().rfold(0, |word, &bit| word << 1 | u64::from(bit))
        };
        Self {
            bits: wires.iter().map(word).collect(),
            classes: samples.iter().map(|sample| sample.class).collect(),
        }
    }

    /// Flips, by chance, each bit that is at an edge.
    fn corrupted(&self, input: &Thresholded, chance: f32, rng: &mut ChaCha8Rng) -> Self {
        let mut bits = self.bits.clone();
        for (bit, word) in bits.iter_mut().enumerate() {
            let edges = self.edges(input, bit);
            for sample in (0..BLOCK).filter(|sample| edges >> sample & 1 == 1) {
                if rng.random_bool(chance.into()) {
                    *word ^= 1 << sample;
                }
            }
        }
        Self { bits, classes: self.classes.clone() }
    }

    /// The samples in which a bit differs from a neighbouring pixel's bit of the same plane.
    fn edges(&self, &Thresholded { width, planes, .. }: &Thresholded, bit: usize) -> u64 {
        let x = bit / planes % width;
        let left = (x > 0).then(|| bit - planes);
        let right = (x + 1 < width).then_some(bit + planes);
        let above = bit.checked_sub(width * planes);
        let below = Some(bit + width * planes).filter(|&below| below < self.bits.len());
        let neighbours = [left, right, above, below].into_iter().flatten();
        neighbours.fold(0, |edges, other| edges | (self.bits[bit] ^ self.bits[other]))
    }
}
