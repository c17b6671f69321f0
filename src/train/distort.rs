//! Random variations of a picture, so that the tables learn shapes rather than samples.

use crate::input::InputKind;
use rand::{Rng, RngExt};

/// The warp is drawn at the corners of a grid with this many cells a side.
const CELLS: usize = 3;

/// The largest change of each kind. Each is drawn evenly between plus and minus its value.
#[derive(Clone, Copy, Debug)]
pub struct Distortion {
    /// Rotation, in radians.
    pub turn: f32,
    /// Stretching of each axis, as a share of its length.
    pub scale: f32,
    /// Slant, in pixels across per pixel down.
    pub shear: f32,
    /// Movement along each axis, in pixels.
    pub shift: f32,
    /// Smooth local movement, in pixels.
    pub warp: f32,
    /// Brightness, as a share. Before a threshold it makes lines thicker or thinner.
    pub gain: f32,
}

impl Distortion {
    pub(super) fn apply(&self, kind: &InputKind, input: &[u8], rng: &mut impl Rng) -> Vec<u8> {
        let [width, height, channels] = kind.dimensions();
        let size = [width as f32 - 1.0, height as f32 - 1.0];
        let corners = self.corners(size, rng);
        let gain = 1.0 + spread(self.gain, rng);

        let cell_of = |position: usize, extent: f32| {
            let scaled = position as f32 / extent.max(1.0) * CELLS as f32;
            let cell = (scaled as usize).min(CELLS - 1);
            (cell, scaled - cell as f32)
        };
        let columns: Vec<_> = (0..width).map(|x| cell_of(x, size[0])).collect();
        let between = |a: [f32; 2], b: [f32; 2], t| [mix(a[0], b[0], t), mix(a[1], b[1], t)];

        let mut output = vec![0; input.len()];
        for (y, row) in output.chunks_exact_mut(width * channels).enumerate() {
            let (cell, down) = cell_of(y, size[1]);
            let knots: [_; CELLS + 1] =
                std::array::from_fn(|i| between(corners[cell][i], corners[cell + 1][i], down));
            for (pixel, &(cell, across)) in row.chunks_exact_mut(channels).zip(&columns) {
                let [x, y] = between(knots[cell], knots[cell + 1], across);
                let (x, y) = (x.clamp(0.0, size[0]), y.clamp(0.0, size[1]));
                let (left, top) = (x as u16, y as u16);
                let (dx, dy) = (x - f32::from(left), y - f32::from(top));
                let (left, top) = (usize::from(left), usize::from(top));
                let (right, bottom) = ((left + 1).min(width - 1), (top + 1).min(height - 1));
                for (channel, byte) in pixel.iter_mut().enumerate() {
                    let at = |x, y| f32::from(input[(y * width + x) * channels + channel]);
                    let row = |y| mix(at(left, y), at(right, y), dx);
                    *byte = (gain * mix(row(top), row(bottom), dy) + 0.5) as u8;
                }
            }
        }
        output
    }

    /// Where in the input each corner of the output's grid comes from.
    fn corners(&self, size: [f32; 2], rng: &mut impl Rng) -> [[[f32; 2]; CELLS + 1]; CELLS + 1] {
        let (sin, cos) = libm::sincosf(spread(self.turn, rng));
        let shear = spread(self.shear, rng);
        let extent = size.map(|size| size * (1.0 + spread(self.scale, rng)));
        let centre = size.map(|size| size / 2.0 + spread(self.shift, rng));
        std::array::from_fn(|row| {
            std::array::from_fn(|column| {
                let y = (row as f32 / CELLS as f32 - 0.5) * extent[1];
                let x = (column as f32 / CELLS as f32 - 0.5) * extent[0] + shear * y;
                let turned = [cos * x - sin * y, sin * x + cos * y];
                [0, 1].map(|axis| centre[axis] + turned[axis] + spread(self.warp, rng))
            })
        })
    }
}

fn spread(limit: f32, rng: &mut impl Rng) -> f32 {
    limit * (2.0 * rng.random::<f32>() - 1.0)
}

fn mix(a: f32, b: f32, t: f32) -> f32 {
    a + (b - a) * t
}
