//! Chooses what each filter reads.

use super::Recipe;
use crate::{input::InputKind, model::Wire};
use rand::{Rng, RngExt, seq::IndexedRandom};

/// Random wires within one random window. Nearby pixels together show edges and corners.
pub(super) fn draw(input: &InputKind, recipe: &Recipe, rng: &mut impl Rng) -> Vec<Wire> {
    let [width, height, channels] = input.dimensions();
    let side = rng.random_range(recipe.window[0]..=recipe.window[1]);
    // The frame of a drawing is nearly always blank.
    let frame = if *input == InputKind::Drawing { 2 } else { 0 };
    let mut span = |size: usize| {
        let side = side.min(size - 2 * frame);
        let start = rng.random_range(frame..=size - frame - side);
        start..start + side
    };
    let (columns, rows) = (span(width), span(height));

    let mut candidates = Vec::new();
    for y in rows {
        for index in (y * width + columns.start) * channels..(y * width + columns.end) * channels {
            let wire = |&threshold: &u8| Wire { index: index as u32, threshold: threshold.into() };
            candidates.extend(recipe.thresholds.iter().map(wire));
        }
    }
    let distinct: Vec<_> = candidates.sample(rng, recipe.fan_in).copied().collect();
    distinct.into_iter().cycle().take(recipe.fan_in).collect()
}
