//! Redraws ink at one size with one pen, then scales and centres it as MNIST's digits were.

use super::{DRAWING_SIDE, InputError, Stroke, bounds::Bounds, possible::MIN_CONTRAST};
use image::{GrayImage, Luma, imageops};
use std::ops::RangeInclusive;

/// The longer side of the ink in a sketch.
const SIZE: f32 = 100.0;
/// Room around the ink for the pen.
const MARGIN: u32 = 10;
/// The pen that draws strokes, as a share of the drawing's size.
const PEN: f32 = 0.14;
/// A picture's lines are thickened or thinned into this range, as a share of its size.
const LINE_WIDTHS: RangeInclusive<f32> = 0.11..=0.19;
/// The longer side of the ink in the model's input.
const INK_SIDE: f32 = 20.0;
/// A stroke is a stray if it is under this share of the largest, and this far from the large ones.
const STRAY_SIZE: f32 = 0.25;
const STRAY_GAP: f32 = 0.2;
const INK: Luma<u8> = Luma([255]);
const PAPER: Luma<u8> = Luma([0]);

/// A black-and-white drawing, [`SIZE`] pixels on its longer side.
pub(super) struct Sketch(GrayImage);

impl Sketch {
    fn blank() -> Self {
        let side = SIZE as u32 + 2 * MARGIN;
        Self(GrayImage::new(side, side))
    }

    pub(super) fn from_strokes(strokes: &[Stroke]) -> Result<Self, InputError> {
        if strokes.iter().flatten().flatten().any(|coordinate| !coordinate.is_finite()) {
            return Err(InputError::BadCoordinate);
        }
        let (strokes, bounds) = without_strays(strokes).ok_or(InputError::Blank)?;
        let size = bounds.size().max(f32::MIN_POSITIVE);
        if !size.is_finite() {
            return Err(InputError::BadCoordinate);
        }
        let place =
            |p: &[f32; 2]| [0, 1].map(|i| (p[i] - bounds.low[i]) / size * SIZE + MARGIN as f32);

        let mut sketch = Self::blank();
        for stroke in strokes {
            // The first point is joined to itself, so that a stroke of one point is a dot.
            let previous = stroke.first().into_iter().chain(stroke);
            for (from, to) in previous.zip(stroke) {
                sketch.line(place(from), place(to), PEN * SIZE / 2.0, INK);
            }
        }
        Ok(sketch)
    }

    /// `ink` is light on black and cropped.
    pub(super) fn from_ink(ink: &GrayImage) -> Self {
        let (width, height) = scaled_to(ink.width(), ink.height(), SIZE);
        let scaled = imageops::resize(ink, width, height, imageops::FilterType::Triangle);
        // Shrinking makes a hairline faint, so the cut is relative to the strongest ink.
        let floor = scaled.iter().max().map_or(0, |peak| peak / 3);
        let mut sketch = Self::blank();
        for (x, y, _) in scaled.enumerate_pixels().filter(|(.., pixel)| pixel[0] > floor) {
            sketch.0.put_pixel(x + MARGIN, y + MARGIN, INK);
        }
        sketch.with_usual_line_width()
    }

    fn with_usual_line_width(self) -> Self {
        let is_edge = |&(x, y): &(u32, u32)| {
            let beside = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
            beside.iter().any(|&(x, y)| *self.0.get_pixel(x, y) == PAPER)
        };
        let outline: Vec<_> = self.inked().filter(is_edge).collect();
        // A long line's area is its width times half its outline.
        let width = 2.0 * self.inked().count() as f32 / outline.len().max(1) as f32;
        let share = (width / SIZE).clamp(*LINE_WIDTHS.start(), *LINE_WIDTHS.end());
        // Solves (width + 2 growth) / (SIZE + 2 growth) = share.
        let growth = (share * SIZE - width) / (2.0 * (1.0 - share));
        if growth.abs() < 0.5 {
            return self;
        }
        let paint = if growth > 0.0 { INK } else { PAPER };
        let mut redrawn = Self(self.0.clone());
        for (x, y) in outline {
            let point = [x as f32, y as f32];
            redrawn.line(point, point, growth.abs(), paint);
        }
        if redrawn.inked().next().is_some() { redrawn } else { self }
    }

    /// The model's input: the ink scaled into 20 × 20, with its centre of mass in the middle.
    pub(super) fn centred(&self) -> Result<Vec<u8>, InputError> {
        let bounds = Bounds::of_pixels(self.inked()).ok_or(InputError::Blank)?;
        let [left, top, width, height] = bounds.window(0.0, self.0.dimensions());
        let cropped = imageops::crop_imm(&self.0, left, top, width, height).to_image();
        let (width, height) = scaled_to(width, height, INK_SIDE);
        let ink = imageops::thumbnail(&cropped, width, height);

        let side = DRAWING_SIDE as u32;
        let offset = |centre: f32, extent: u32| {
            let to_middle = (side as f32 / 2.0 - centre).round() as i64;
            to_middle.clamp(0, (side - extent).into())
        };
        let [across, down] = centre_of_mass(&ink);
        let left = offset(across, width);
        let top = offset(down, height);
        let mut input = GrayImage::new(side, side);
        imageops::replace(&mut input, &ink, left, top);
        Ok(input.into_raw())
    }

    fn inked(&self) -> impl Iterator<Item = (u32, u32)> {
        self.0.enumerate_pixels().filter(|(.., pixel)| **pixel == INK).map(|(x, y, _)| (x, y))
    }

    /// Paints every pixel within `radius` of a segment.
    fn line(&mut self, from: [f32; 2], to: [f32; 2], radius: f32, paint: Luma<u8>) {
        let last = self.0.width() - 1;
        let reach = |axis: usize| {
            let low = (from[axis].min(to[axis]) - radius) as u32;
            let high = (from[axis].max(to[axis]) + radius) as u32;
            low..=high.min(last)
        };
        let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
        let length_squared = (dx * dx + dy * dy).max(f32::MIN_POSITIVE);
        for y in reach(1) {
            for x in reach(0) {
                let (px, py) = (x as f32 - from[0], y as f32 - from[1]);
                let along = ((px * dx + py * dy) / length_squared).clamp(0.0, 1.0);
                let (ex, ey) = (px - along * dx, py - along * dy);
                if ex * ex + ey * ey <= radius * radius {
                    self.0.put_pixel(x, y, paint);
                }
            }
        }
    }
}

/// The strokes but for small ones that are far from the large ones, and the bounds of those kept.
fn without_strays(strokes: &[Stroke]) -> Option<(Vec<&Stroke>, Bounds)> {
    let bounded = || {
        strokes
            .iter()
            .filter_map(|stroke| Some((stroke, Bounds::of_points(stroke.iter().copied())?)))
    };
    let largest = bounded().map(|(_, bounds)| bounds.size()).fold(0.0, f32::max);
    let all = bounded().map(|(_, bounds)| bounds);
    let body = all.filter(|bounds| bounds.size() >= STRAY_SIZE * largest).reduce(Bounds::union)?;

    let mut kept = Vec::new();
    let mut whole = body;
    for (stroke, bounds) in
        bounded().filter(|(_, bounds)| bounds.gap(body) <= STRAY_GAP * body.size())
    {
        kept.push(stroke);
        whole = whole.union(bounds);
    }
    Some((kept, whole))
}

/// Whether a picture is as [`Sketch::centred`] leaves one, and as all of MNIST's are.
pub(super) fn is_normalised(picture: &GrayImage) -> bool {
    let side = DRAWING_SIDE as u32;
    if picture.dimensions() != (side, side) {
        return false;
    }
    let inked = picture.enumerate_pixels().filter(|(.., pixel)| pixel[0] >= MIN_CONTRAST);
    let Some(bounds) = Bounds::of_pixels(inked.map(|(x, y, _)| (x, y))) else { return false };
    let centre = centre_of_mass(picture);
    // Ink whose mass is all at one end stops at the edge, short of the middle.
    let is_centred = |axis: usize| match centre[axis] - side as f32 / 2.0 {
        ..-1.0 => bounds.high[axis] == side as f32,
        1.0.. => bounds.low[axis] == 0.0,
        _ => true,
    };
    (INK_SIDE - 2.0..=INK_SIDE).contains(&bounds.size()) && is_centred(0) && is_centred(1)
}

fn centre_of_mass(ink: &GrayImage) -> [f32; 2] {
    let moment = |arm: fn(u32, u32) -> u32| {
        ink.enumerate_pixels().map(|(x, y, ink)| arm(x, y) * u32::from(ink[0])).sum::<u32>() as f32
    };
    let mass = moment(|_, _| 1);
    [moment(|x, _| x) / mass, moment(|_, y| y) / mass]
}

fn scaled_to(width: u32, height: u32, longer_side: f32) -> (u32, u32) {
    let scale = longer_side / width.max(height) as f32;
    let scaled = |side: u32| ((side as f32 * scale).round() as u32).max(1);
    (scaled(width), scaled(height))
}
