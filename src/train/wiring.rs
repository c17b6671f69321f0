//! Chooses what each filter reads: in a picture, nearby pixels, which show edges and corners.

use super::{
    TrainError,
    data::Data,
    recipe::{Method, Recipe},
    thermometer,
};
use crate::{
    input::InputKind,
    model::{BLOCK, Block, Wire},
};
use rand::{Rng, RngExt, seq::IndexedRandom};
use std::ops::Range;

/// Draws of a wire before a repeat, or one from outside the window, is accepted.
const TRIES: usize = 200;
/// A difference is between bytes at most this many pixels apart on each axis.
const REACH: usize = 2;
/// The samples from which differences take their thresholds.
const SAMPLES: usize = 8 * BLOCK;
/// A difference's bit is other than its usual one in at least this share of them.
const LEAST_UNUSUAL: f32 = 0.02;

pub(super) struct Wiring {
    /// For each pooled byte, its informative wires.
    levels: Vec<Vec<Wire>>,
    /// The bytes that have any.
    informative: Vec<usize>,
    dimensions: [usize; 3],
    window: usize,
    fan_in: usize,
    /// The share of wires that are differences.
    differences: f32,
    /// Pooled samples, with how many each block has.
    samples: Vec<(Block, usize)>,
}

impl Wiring {
    pub(super) fn new(data: &Data<'_>, recipe: &Recipe) -> Result<Self, TrainError> {
        let levels = thermometer::fit(data, recipe).into_iter();
        let levels: Vec<Vec<_>> =
            levels.map(|levels| levels.into_iter().flatten().collect()).collect();
        let informative: Vec<_> =
            (0..levels.len()).filter(|&index| !levels[index].is_empty()).collect();
        if informative.is_empty() {
            return Err(TrainError::Recipe("no input bit varies enough to learn from".into()));
        }
        // A table's columns have no neighbours.
        let window =
            if matches!(data.kind, InputKind::Table(_)) { levels.len() } else { recipe.window };
        let differences = match &recipe.method {
            Method::Gradient(settings) => settings.differences,
            _ => 0.0,
        };
        let pooled = |samples| data.block(samples).pooled(data.kind, recipe.pooling);
        let blocks = data.some(SAMPLES).chunks(BLOCK);
        Ok(Self {
            differences,
            samples: blocks.map(|samples| (pooled(samples), samples.len())).collect(),
            levels,
            informative,
            dimensions: recipe.pooling.dimensions(data.kind),
            window,
            fan_in: recipe.fan_in,
        })
    }

    pub(super) fn draw(&self, filters: usize, rng: &mut impl Rng) -> Vec<Wire> {
        let mut wires = Vec::new();
        for _ in 0..filters {
            let first = wires.len();
            for _ in 0..self.fan_in {
                wires.push(self.join(&wires[first..], rng));
            }
        }
        wires
    }

    /// A random wire that fits in one window with `others`.
    pub(super) fn join(&self, others: &[Wire], rng: &mut impl Rng) -> Wire {
        let [width, height, channels] = self.dimensions;
        let pixels = others.iter().filter_map(|wire| Some(wire.index()? / channels));
        let columns = self.within_window(pixels.clone().map(|pixel| pixel % width), width);
        let rows = self.within_window(pixels.map(|pixel| pixel / width), height);
        let is_difference = self.differences > 0.0 && rng.random::<f32>() < self.differences;
        for _ in 0..TRIES {
            let row = rng.random_range(rows.clone());
            let column = rng.random_range(columns.clone());
            let channel = rng.random_range(..channels);
            let index = (row * width + column) * channels + channel;
            let wire = if is_difference {
                self.difference(index, rng)
            } else {
                self.levels[index].choose(rng).copied()
            };
            if let Some(wire) = wire.filter(|wire| !others.contains(wire)) {
                return wire;
            }
        }
        let anywhere =
            self.informative.choose(rng).and_then(|&index| self.levels[index].choose(rng));
        *anywhere.expect("some byte is informative")
    }

    /// Compares a byte with a random one nearby, just below their difference in a random sample. `None` if
    /// that tells too few samples apart.
    fn difference(&self, index: usize, rng: &mut impl Rng) -> Option<Wire> {
        let [width, height, channels] = self.dimensions;
        let near = |at: usize, size: usize| at.saturating_sub(REACH)..size.min(at + REACH + 1);
        let row = rng.random_range(near(index / channels / width, height));
        let column = rng.random_range(near(index / channels % width, width));
        // Edges matter more than colours, so most differences stay in one channel.
        let is_same_pixel = row * width + column == index / channels;
        let channel = if is_same_pixel || rng.random_ratio(1, 8) {
            rng.random_range(..channels)
        } else {
            index % channels
        };
        let less = (row * width + column) * channels + channel;

        let mut differences = Vec::new();
        for (block, count) in &self.samples {
            let pairs = block.bytes[index].iter().zip(&block.bytes[less]).take(*count);
            differences.extend(pairs.map(|(&byte, &less)| i16::from(byte) - i16::from(less)));
        }
        let chosen = *differences.choose(rng)?;
        let all = differences.len();
        differences.retain(|&difference| difference < chosen);
        let unusual = differences.len().min(all - differences.len());
        // Midway in its gap, so that a sample still meets it when it is a little distorted.
        let next_lower = *differences.iter().max()?;
        let threshold = chosen - (chosen - next_lower - 1) / 2;
        let wire = Wire::Difference { index: index as u32, less: less as u32, threshold };
        (unusual as f32 >= LEAST_UNUSUAL * all as f32).then_some(wire)
    }

    /// The places on an axis of this size that fit in one window with `taken`, or lie among them.
    fn within_window(
        &self,
        taken: impl Iterator<Item = usize> + Clone,
        size: usize,
    ) -> Range<usize> {
        let low = taken.clone().min().unwrap_or(size);
        let past_high = taken.max().unwrap_or(0) + 1;
        let start = past_high.saturating_sub(self.window).min(low);
        let end = (low + self.window).max(past_high).min(size);
        start..end
    }
}
