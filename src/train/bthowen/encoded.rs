//! Samples after the thermometer: for each bit, one word across a block of samples.

use crate::{
    model::{BLOCK, Block, Wire},
    train::{
        Recipe,
        data::{Data, Sample},
        distort,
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
    pub(super) fn plain(
        data: &Data<'_>,
        samples: &[Sample<'_>],
        recipe: &Recipe,
        wires: &[Option<Wire>],
    ) -> Self {
        let encode = |samples| {
            EncodedBlock::new(
                data.block(samples).pooled(data.kind, recipe.pooling()),
                samples,
                wires,
            )
        };
        Self(samples.par_chunks(BLOCK).map(encode).collect())
    }

    /// The training samples, and if the recipe asks, a shifted copy and a corrupted copy of them.
    pub(super) fn augmented(
        data: &Data<'_>,
        recipe: &Recipe,
        wires: &[Option<Wire>],
        rng: &mut ChaCha8Rng,
    ) -> Self {
        let Self(mut blocks) = Self::plain(data, &data.train, recipe, wires);
        let seeded: Vec<_> = data
            .train
            .chunks(BLOCK)
            .zip(&blocks)
            .map(|pair| (pair, ChaCha8Rng::from_rng(rng)))
            .collect();
        let copies = seeded.into_par_iter().map(|((samples, plain), mut rng)| {
            let shifted = (recipe.shift > 0.0).then(|| {
                let moved = distort::shift(&data.block(samples), data.kind, recipe.shift, &mut rng);
                EncodedBlock::new(moved.pooled(data.kind, recipe.pooling()), samples, wires)
            });
            let [width, ..] = recipe.pooling().dimensions(data.kind);
            let per_pixel = data.kind.dimensions()[2] * recipe.levels;
            [
                shifted,
                (recipe.corruption > 0.0)
                    .then(|| plain.corrupted(width, per_pixel, recipe.corruption, &mut rng)),
            ]
        });
        let copies: Vec<_> = copies.collect();
        blocks.extend(copies.into_iter().flatten().flatten());
        Self(blocks)
    }

    /// Each sample's number on some bits, and its class.
    pub(super) fn numbers(&self, bits: &[usize]) -> impl Iterator<Item = (u128, usize)> {
        self.0.iter().flat_map(move |block| {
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
    fn new(block: Block, samples: &[Sample<'_>], wires: &[Option<Wire>]) -> Self {
        let word = |wire: &Option<Wire>| {
            block.read(wire.as_slice()).iter().rfold(0, |word, &bit| word << 1 | u64::from(bit))
        };
        Self {
            bits: wires.iter().map(word).collect(),
            classes: samples.iter().map(|sample| sample.class).collect(),
        }
    }

    /// Flips, by chance, each bit that differs from a neighbouring pixel's bit of the same level.
    fn corrupted(&self, width: usize, per_pixel: usize, chance: f32, rng: &mut ChaCha8Rng) -> Self {
        let flipped = self.bits.iter().enumerate().map(|(bit, &word)| {
            let (x, row) = (bit / per_pixel % width, width * per_pixel);
            let sideways =
                [(x > 0).then(|| bit - per_pixel), (x + 1 < width).then_some(bit + per_pixel)];
            let neighbours =
                sideways.into_iter().chain([bit.checked_sub(row), Some(bit + row)]).flatten();
            let edges = neighbours
                .filter_map(|other| self.bits.get(other))
                .fold(0, |edges, other| edges | word ^ other);
            let flips = (0..BLOCK)
                .filter(|sample| edges >> sample & 1 == 1 && rng.random_bool(chance.into()));
            flips.fold(word, |word, sample| word ^ 1 << sample)
        });
        Self { bits: flipped.collect(), classes: self.classes.clone() }
    }
}
