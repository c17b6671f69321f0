//! Chooses what each filter reads: in a picture, nearby pixels, which show edges and corners.

use super::{TrainError, data::Data, recipe::Recipe, thermometer};
use crate::{input::InputKind, model::Wire};
use rand::{Rng, RngExt, seq::IndexedRandom};
use std::ops::Range;

/// Draws of a wire before a repeat, or one from outside the window, is accepted.
const TRIES: usize = 200;

pub(super) struct Wiring {
    /// For each pooled byte, its informative wires.
    levels: Vec<Vec<Wire>>,
    /// The bytes that have any.
    informative: Vec<usize>,
    dimensions: [usize; 3],
    window: usize,
    fan_in: usize,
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
        Ok(Self {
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
        for _ in 0..TRIES {
            let row = rng.random_range(rows.clone());
            let column = rng.random_range(columns.clone());
            let channel = rng.random_range(..channels);
            let levels = &self.levels[(row * width + column) * channels + channel];
            if let Some(&wire) = levels.choose(rng).filter(|wire| !others.contains(wire)) {
                return wire;
            }
        }
        let anywhere =
            self.informative.choose(rng).and_then(|&index| self.levels[index].choose(rng));
        *anywhere.expect("some byte is informative")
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
