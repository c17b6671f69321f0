//! Chooses what each filter reads: in a picture, nearby pixels, which show edges and corners.

use crate::{
    input::InputKind,
    model::Wire,
    train::{Recipe, TrainError, data::Data, thermometer},
};
use rand::{Rng, RngExt, seq::IndexedRandom};

/// Draws of a wire before a repeat, or one from outside the window, is accepted.
const TRIES: usize = 200;

pub(in crate::train) struct Wiring {
    /// For each pooled byte, its informative wires.
    levels: Vec<Vec<Wire>>,
    /// The bytes that have any.
    informative: Vec<usize>,
    dimensions: [usize; 3],
    window: usize,
    fan_in: usize,
}

impl Wiring {
    pub(in crate::train) fn new(data: &Data<'_>, recipe: &Recipe) -> Result<Self, TrainError> {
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
            dimensions: recipe.pooling().dimensions(data.kind),
            window,
            fan_in: recipe.fan_in,
        })
    }

    pub(in crate::train) fn draw(&self, filters: usize, rng: &mut impl Rng) -> Vec<Wire> {
        let mut wires = Vec::new();
        for _ in 0..filters {
            let first = wires.len();
            (0..self.fan_in).for_each(|_| wires.push(self.join(&wires[first..], rng)));
        }
        wires
    }

    /// A random wire that fits in one window with `others`.
    pub(super) fn join(&self, others: &[Wire], rng: &mut impl Rng) -> Wire {
        let [width, height, channels] = self.dimensions;
        let span = |place: &dyn Fn(usize) -> usize, size: usize| {
            let places = || others.iter().map(|wire| place(wire.index as usize / channels));
            let (low, high) = (places().min().unwrap_or(size), places().max().unwrap_or(0));
            (high + 1).saturating_sub(self.window).min(low)
                ..size.min((low + self.window).max(high + 1))
        };
        let (columns, rows) =
            (span(&|pixel| pixel % width, width), span(&|pixel| pixel / width, height));
        for _ in 0..TRIES {
            let pixel = rng.random_range(rows.clone()) * width + rng.random_range(columns.clone());
            let levels = &self.levels[pixel * channels + rng.random_range(..channels)];
            if let Some(&wire) = levels.choose(rng).filter(|wire| !others.contains(wire)) {
                return wire;
            }
        }
        let anywhere =
            self.informative.choose(rng).and_then(|&index| self.levels[index].choose(rng));
        *anywhere.expect("some byte is informative")
    }
}
