//! How far each pixel is below the paper around it, however that is lit.

use super::transposed;
use crate::input::histogram::Histogram;
use image::GrayImage;

/// Even on a clean ground, less than this is not ink.
const FAINTEST: u8 = 7;

/// Zero on paper, and on any dark area that is wider than twice `reach`.
pub(super) fn of(shades: &GrayImage, reach: u32) -> GrayImage {
    // A morphological closing paints narrow marks over, and leaves edges and gradients as they are.
    let mut relief = spread(&spread(shades, reach, u8::max), reach, u8::min);
    for (paper, &shade) in relief.iter_mut().zip(shades.iter()) {
        *paper = paper.saturating_sub(shade);
    }
    // Low quantiles measure the paper's grain, even if a desk fills most of the picture.
    let depths = Histogram::of(relief.iter().copied());
    let [low, usual] = [0.05, 0.3].map(|share| depths.quantile(share));
    // Over a longer reach, uneven light adds more.
    let least = FAINTEST + (reach / 4) as u8;
    let floor = usual.saturating_add(least.max((usual - low).saturating_mul(3)));
    for depth in relief.iter_mut() {
        *depth = if *depth > floor { *depth - usual } else { 0 };
    }
    relief
}

/// Each pixel becomes the pick of the square around it.
pub(super) fn spread(
    picture: &GrayImage,
    reach: u32,
    pick: impl Fn(u8, u8) -> u8 + Copy,
) -> GrayImage {
    let down = spread_down(picture.clone(), reach, pick);
    transposed(&spread_down(transposed(&down), reach, pick))
}

/// Each pass trebles the stretch that a pixel stands for.
fn spread_down(mut picture: GrayImage, reach: u32, pick: impl Fn(u8, u8) -> u8) -> GrayImage {
    let width = picture.width() as usize;
    let last = picture.height() as usize - 1;
    let mut reached = 0;
    while reached < reach as usize {
        let step = (2 * reached + 1).min(reach as usize - reached);
        let before = picture.to_vec();
        for (y, row) in picture.chunks_mut(width).enumerate() {
            let above = &before[y.saturating_sub(step) * width..];
            let below = &before[(y + step).min(last) * width..];
            for (shade, (&above, &below)) in row.iter_mut().zip(above.iter().zip(below)) {
                *shade = pick(*shade, pick(above, below));
            }
        }
        reached += step;
    }
    picture
}
