//! Random variations of samples, so that the tables learn shapes rather than samples.
//!
//! A few samples share each variation. A block is transposed, so they then move as one vector.

use super::recipe::Distortion;
use crate::{
    input::InputKind,
    model::{BLOCK, Block},
};
use multiversion::multiversion;
use rand::{Rng, RngExt, seq::IndexedRandom};
use std::ops::RangeInclusive;

/// Samples that share a variation.
const SHARED: usize = 16;
/// The warp is drawn at the corners of a grid with this many cells a side.
const CELLS: usize = 3;
/// How far a stroke's edge moves, in 128ths of a pixel. Thinning any further breaks strokes.
const THICKENING: RangeInclusive<i16> = -85..=128;
const NEIGHBOURS: [[isize; 2]; 8] =
    [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

/// Where in the input each corner of the output's grid comes from.
type Corners = [[[f32; 2]; CELLS + 1]; CELLS + 1];

pub(super) fn distort(
    mut block: Block,
    kind: &InputKind,
    limits: &Distortion,
    rng: &mut impl Rng,
) -> Block {
    if limits.thicken > 0.0 {
        block = thickened(&block, kind, limits.thicken, rng);
    }
    if limits.moves() || limits.gain != 0.0 {
        let mut moved = Block::of_bytes(vec![[0; BLOCK]; block.bytes.len()]);
        for group in 0..BLOCK / SHARED {
            let gains = std::array::from_fn(|_| 1.0 + spread(limits.gain, rng));
            let corners = corners(kind, limits, rng);
            resample(&block.bytes, &mut moved.bytes, group, kind.dimensions(), &corners, &gains);
        }
        block = moved;
    }
    if limits.noise > 0 {
        add_noise(&mut block, limits.noise, rng);
    }
    block
}

/// Moves one side of every stroke, by mixing each byte with a neighbour that is lighter, or darker.
fn thickened(block: &Block, kind: &InputKind, chance: f32, rng: &mut impl Rng) -> Block {
    let [width, height, channels] = kind.dimensions();
    let &[across, down] = NEIGHBOURS.choose(rng).expect("there are eight");
    let amounts: [i16; BLOCK] = std::array::from_fn(|_| {
        if rng.random_bool(chance.into()) { rng.random_range(THICKENING) } else { 0 }
    });
    let mut bytes = block.bytes.clone();
    for (y, row) in bytes.chunks_exact_mut(width * channels).enumerate() {
        for (x, pixel) in row.chunks_exact_mut(channels).enumerate() {
            let near_x = x.saturating_add_signed(across).min(width - 1);
            let near_y = y.saturating_add_signed(down).min(height - 1);
            let neighbour = &block.bytes[(near_y * width + near_x) * channels..];
            for (own, near) in pixel.iter_mut().zip(neighbour) {
                for sample in 0..BLOCK {
                    let rise = i16::from(near[sample]) - i16::from(own[sample]);
                    let amount = amounts[sample];
                    let change = rise.max(0) * amount.max(0) - rise.min(0) * amount.min(0);
                    own[sample] = (i16::from(own[sample]) + change / 128) as u8;
                }
            }
        }
    }
    Block::of_bytes(bytes)
}

fn add_noise(block: &mut Block, most: u8, rng: &mut impl Rng) {
    let mut random = [0; BLOCK];
    for bytes in &mut block.bytes {
        rng.fill_bytes(&mut random);
        for (byte, random) in bytes.iter_mut().zip(random) {
            // The odd numbers from −255 to 255 lie evenly about zero.
            let centred = i32::from(random as i8) * 2 + 1;
            let change = centred * i32::from(most) / 255;
            // 0 is an empty cell, or a category that does not apply.
            *byte = if *byte == 0 { 0 } else { (i32::from(*byte) + change).clamp(1, 255) as u8 };
        }
    }
}

/// Moves each sample by whole pixels, repeating its border.
pub(super) fn shift(block: &Block, kind: &InputKind, most: f32, rng: &mut impl Rng) -> Block {
    let most = most.round() as i32;
    let mut moved = Block::of_bytes(vec![[0; BLOCK]; block.bytes.len()]);
    for group in 0..BLOCK / SHARED {
        let by: [_; 2] = std::array::from_fn(|_| rng.random_range(-most..=most) as f32);
        let corners =
            grid(|at| [0, 1].map(|axis| (at[axis] + 0.5) * extent(kind)[axis] + by[axis]));
        resample(
            &block.bytes,
            &mut moved.bytes,
            group,
            kind.dimensions(),
            &corners,
            &[1.0; SHARED],
        );
    }
    moved
}

fn corners(kind: &InputKind, limits: &Distortion, rng: &mut impl Rng) -> Corners {
    let (sin, cos) = libm::sincosf(spread(limits.turn, rng));
    let shear = spread(limits.shear, rng);
    let facing = if rng.random_bool(limits.mirror.into()) { -1.0 } else { 1.0 };
    let size = extent(kind).map(|size| size * (1.0 + spread(limits.scale, rng)));
    let centre = extent(kind).map(|size| size / 2.0 + spread(limits.shift, rng));
    grid(|[across, down]| {
        let y = down * size[1];
        let x = facing * across * size[0] + shear * y;
        let turned = [cos * x - sin * y, sin * x + cos * y];
        [0, 1].map(|axis| centre[axis] + turned[axis] + spread(limits.warp, rng))
    })
}

/// `source` takes a corner's place, from −½ to ½ on each axis.
fn grid(mut source: impl FnMut([f32; 2]) -> [f32; 2]) -> Corners {
    std::array::from_fn(|row| {
        std::array::from_fn(|column| source([column, row].map(|at| at as f32 / CELLS as f32 - 0.5)))
    })
}

fn extent(kind: &InputKind) -> [f32; 2] {
    let [width, height, _] = kind.dimensions();
    [width as f32 - 1.0, height as f32 - 1.0]
}

/// Fills one group of samples by bilinear interpolation, in fixed point, and scales each by its gain.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn resample(
    input: &[[u8; BLOCK]],
    output: &mut [[u8; BLOCK]],
    group: usize,
    dimensions: [usize; 3],
    corners: &Corners,
    gains: &[f32; SHARED],
) {
    let [width, height, channels] = dimensions;
    let cell_of = |position: usize, size: usize| {
        let scaled = position as f32 / (size - 1).max(1) as f32 * CELLS as f32;
        let cell = (scaled as usize).min(CELLS - 1);
        (cell, scaled - cell as f32)
    };
    let between =
        |a: [f32; 2], b: [f32; 2], t: f32| [a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t];
    // A pixel and the next, and the next one's weight in 256ths.
    let straddle = |at: f32, size: usize| {
        let fixed = ((at * 256.0 + 0.5) as u32).min(256 * (size as u32 - 1));
        let pixel = (fixed >> 8) as usize;
        (pixel, (pixel + 1).min(size - 1), fixed & 255)
    };
    let columns: Vec<_> = (0..width).map(|x| cell_of(x, width)).collect();
    let gains = gains.map(|gain| (gain * 64.0).round() as u32);

    for (y, row) in output.chunks_exact_mut(width * channels).enumerate() {
        let (cell, down) = cell_of(y, height);
        let knots: [_; CELLS + 1] =
            std::array::from_fn(|i| between(corners[cell][i], corners[cell + 1][i], down));
        for (pixel, &(cell, across)) in row.chunks_exact_mut(channels).zip(&columns) {
            let [x, y] = between(knots[cell], knots[cell + 1], across);
            let (left, right, dx) = straddle(x, width);
            let (top, bottom, dy) = straddle(y, height);
            for (channel, bytes) in pixel.iter_mut().enumerate() {
                let at = |x: usize, y: usize| {
                    input[(y * width + x) * channels + channel].as_chunks::<SHARED>().0[group]
                };
                let above = [at(left, top), at(right, top)];
                let below = [at(left, bottom), at(right, bottom)];
                let mut mixed = [0; SHARED];
                for i in 0..SHARED {
                    let upper = u32::from(above[0][i]) * (256 - dx) + u32::from(above[1][i]) * dx;
                    let lower = u32::from(below[0][i]) * (256 - dx) + u32::from(below[1][i]) * dx;
                    // Two weights in 256ths and a gain in 64ths make 22 bits to round away.
                    let scaled = (upper * (256 - dy) + lower * dy) * gains[i];
                    mixed[i] = ((scaled + (1 << 21)) >> 22).min(255) as u8;
                }
                bytes.as_chunks_mut().0[group] = mixed;
            }
        }
    }
}

fn spread(limit: f32, rng: &mut impl Rng) -> f32 {
    limit * (2.0 * rng.random::<f32>() - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::tests::{grey, rng};

    #[test]
    fn thickening_moves_an_edge_either_way_by_at_most_a_pixel() {
        let row = [0, 0, 255, 255, 255, 0, 0];
        let bar = Block::of_bytes(row.map(|byte| [byte; BLOCK]).into());
        let mut inks = Vec::new();
        for seed in 0..8 {
            let block = thickened(&bar, &grey(7, 1), 1.0, &mut rng(seed));
            assert_eq!([0, 3, 6].map(|at| block.bytes[at]), [0, 3, 6].map(|at| bar.bytes[at]));
            let ink =
                |sample: usize| block.bytes.iter().map(|at| u32::from(at[sample])).sum::<u32>();
            inks.extend((0..BLOCK).map(ink));
        }
        inks.sort_unstable();
        assert!((2 * 255..3 * 255).contains(&inks[0]), "{inks:?}");
        assert!((3 * 255 + 1..=4 * 255).contains(&inks[inks.len() - 1]), "{inks:?}");
    }
}
