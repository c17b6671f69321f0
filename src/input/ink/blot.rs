//! A connected piece of ink, and how much it looks like a drawing's.

use crate::input::{bounds::Bounds, histogram::Histogram};
use image::GrayImage;

/// Toolbars, frames and strips of desk lie this near to the picture's edge.
const RIM: u32 = 12;
/// A blot that is not this much darker than its surroundings is grain.
const FAINTEST: f32 = 9.0;

pub(super) struct Blot {
    pub(super) pixels: Vec<(u32, u32)>,
    pub(super) bounds: Bounds,
    /// Of its strokes.
    pub(super) width: f32,
    /// Of its darker parts.
    pub(super) depth: u8,
    /// The share of its outline at which the picture does get lighter.
    isolation: f32,
}

/// The connected regions of a relief.
pub(super) fn all(relief: &GrayImage, shades: &GrayImage) -> Vec<Blot> {
    let mut unvisited = relief.clone();
    // Whether a pixel is ink that no blot has yet. It is blacked out, so that none takes it again.
    let mut claim = |pixel: &(u32, u32)| std::mem::take(&mut unvisited[*pixel][0]) > 0;
    let mut blots = Vec::new();
    for (x, y, _) in relief.enumerate_pixels() {
        if claim(&(x, y)) {
            let mut pixels = vec![(x, y)];
            let mut visited = 0;
            while let Some(&(x, y)) = pixels.get(visited) {
                pixels.extend(neighbourhood(relief, x, y).filter(&mut claim));
                visited += 1;
            }
            blots.extend(Blot::new(pixels, relief, shades));
        }
    }
    blots
}

fn neighbourhood(picture: &GrayImage, x: u32, y: u32) -> impl Iterator<Item = (u32, u32)> + use<> {
    let near = |at: u32, size: u32| at.saturating_sub(1)..size.min(at + 2);
    let columns = near(x, picture.width());
    near(y, picture.height()).flat_map(move |y| columns.clone().map(move |x| (x, y)))
}

impl Blot {
    fn new(pixels: Vec<(u32, u32)>, relief: &GrayImage, shades: &GrayImage) -> Option<Self> {
        if pixels.len() < 4 {
            return None;
        }
        let mut outline = 0;
        let mut lighter = 0;
        for &(x, y) in &pixels {
            for (across, down) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
                let at = |picture: &GrayImage, steps: i32| {
                    let [x, y] = [
                        x.wrapping_add_signed(steps * across),
                        y.wrapping_add_signed(steps * down),
                    ];
                    picture.get_pixel_checked(x, y).map(|pixel| pixel[0])
                };
                if at(relief, 1).unwrap_or(0) == 0 {
                    outline += 1;
                    let inside = at(shades, -1).unwrap_or(255).min(shades[(x, y)][0]);
                    lighter += u32::from(at(shades, 2).unwrap_or(255) > inside.saturating_add(3));
                }
            }
        }
        Some(Self {
            bounds: Bounds::of_pixels(pixels.iter().copied())?,
            // A long stroke's area is its width times half its outline, which steps make longer.
            width: 2.5 * pixels.len() as f32 / outline as f32,
            depth: Histogram::of(pixels.iter().map(|&pixel| relief[pixel][0])).quantile(0.8),
            isolation: lighter as f32 / outline as f32,
            pixels,
        })
    }

    /// Such as an underline.
    pub(super) fn is_flat(&self) -> bool {
        let [width, height] = self.bounds.sides();
        height - self.width < 0.2 * width && width > 3.0 * height
    }

    /// How likely it is to be the main part of a drawing. Large, clear and central is best.
    pub(super) fn merit(&self, shades: &GrayImage) -> f32 {
        let contrast = self.contrast(shades);
        if contrast < FAINTEST || self.is_furniture(shades) {
            return 0.0;
        }
        let size = self.bounds.size();
        let sides = [shades.width(), shades.height()].map(|side| side as f32);
        let off_centre =
            [0, 1].map(|axis| (2.0 * self.bounds.centre()[axis] / sides[axis] - 1.0).abs());
        let centrality = 1.0 / (1.0 + 2.0 * off_centre[0].max(off_centre[1]).powi(2));
        let shape = match self.is_flat() || self.width > 0.3 * size {
            _ if self.is_sheet() => 0.1,
            true => 0.25,
            false => 1.0,
        };
        let clearance = 1.0 / (1.0 + 30.0 * self.along_rim(shades).powi(3));
        size * contrast.sqrt() * centrality * shape * clearance * self.isolation.powi(4)
    }

    /// Paper between strokes is narrow too, but unlike ink, has the shade of most that is near it.
    fn contrast(&self, shades: &GrayImage) -> f32 {
        let [left, top, width, height] =
            self.bounds.window(0.2 * self.bounds.size() + 2.0, shades.dimensions());
        let around =
            (top..top + height).flat_map(|y| (left..left + width).map(move |x| shades[(x, y)][0]));
        let paper = Histogram::of(around).quantile(0.5);
        let ink = Histogram::of(self.pixels.iter().map(|&pixel| shades[pixel][0])).quantile(0.2);
        f32::from(self.depth).min(1.5 * f32::from(paper.saturating_sub(ink)))
    }

    /// An empty frame, or a strip at the picture's edge.
    pub(super) fn is_furniture(&self, shades: &GrayImage) -> bool {
        let is_hollow = self.places().all(|[across, down]| across.abs().max(down.abs()) > 0.55);
        let [width, height] = self.bounds.sides();
        let is_narrow =
            3.0 * width < shades.width() as f32 || 3.0 * height < shades.height() as f32;
        is_hollow && self.squareness() > 1.7
            || is_narrow && self.bounds.size() > 100.0 && self.along_rim(shades) > 0.95
    }

    /// A whole note or pad, less what is drawn on it. A digit of straight bars may look so too.
    pub(super) fn is_sheet(&self) -> bool {
        let fill = self.pixels.len() as f32 / self.bounds.area();
        let squareness = self.squareness();
        self.bounds.size() > 30.0
            && (fill > 0.6 && squareness > 1.58 || fill > 0.35 && squareness > 1.68)
    }

    /// How far it reaches into every corner of its box: an oval √2, and a rectangle up to 2.
    fn squareness(&self) -> f32 {
        let [width, height] = self.bounds.sides();
        if width.min(height) < 0.4 * width.max(height) {
            return 0.0;
        }
        let mut corners = [0.0_f32; 4];
        for [across, down] in self.places() {
            let corner = &mut corners[usize::from(across > 0.0) + 2 * usize::from(down > 0.0)];
            *corner = corner.max(across.abs() + down.abs());
        }
        corners.into_iter().fold(2.0, f32::min)
    }

    /// Each pixel's place in its box, from −1 to 1 each way.
    fn places(&self) -> impl Iterator<Item = [f32; 2]> {
        let centre = self.bounds.centre();
        let sides = self.bounds.sides();
        let place =
            move |at: u32, axis: usize| 2.0 * (at as f32 + 0.5 - centre[axis]) / sides[axis];
        self.pixels.iter().map(move |&(x, y)| [place(x, 0), place(y, 1)])
    }

    /// For how much of its size it follows the picture's edges.
    pub(super) fn along_rim(&self, shades: &GrayImage) -> f32 {
        let (width, height) = shades.dimensions();
        let mut columns = vec![false; width as usize];
        let mut rows = vec![false; height as usize];
        for &(x, y) in &self.pixels {
            columns[x as usize] |= y.min(height - 1 - y) < RIM;
            rows[y as usize] |= x.min(width - 1 - x) < RIM;
        }
        let count = |flags: Vec<bool>| flags.into_iter().filter(|&flag| flag).count();
        count(columns).max(count(rows)) as f32 / self.bounds.size()
    }
}
