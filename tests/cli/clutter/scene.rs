//! Made-up photos and screenshots of a digit, with one kind of clutter each.

use image::{Rgb, RgbImage};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use std::f32::consts::TAU;

pub type Point = [f32; 2];
type Colour = [f32; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clutter {
    Plain,
    Desk,
    StripOfDesk,
    StickyNote,
    Ruled,
    Squared,
    FormBox,
    Underline,
    Shadow,
    StrayMark,
    AtTheEdge,
    Frame,
    Toolbar,
    DarkPad,
}

use Clutter::*;

pub const ALL: [Clutter; 14] = [
    Plain,
    Desk,
    StripOfDesk,
    StickyNote,
    Ruled,
    Squared,
    FormBox,
    Underline,
    Shadow,
    StrayMark,
    AtTheEdge,
    Frame,
    Toolbar,
    DarkPad,
];
const SIZES: [[u32; 2]; 5] = [[320, 240], [640, 480], [480, 640], [300, 400], [500, 500]];
const PENS: [Colour; 5] =
    [[15., 15., 15.], [30., 45., 140.], [170., 30., 30.], [20., 100., 50.], [125., 125., 125.]];
const DESKS: [Colour; 5] =
    [[120., 80., 45.], [70., 45., 30.], [40., 40., 45.], [170., 135., 90.], [30., 70., 110.]];
const NOTES: [Colour; 3] = [[240., 225., 110.], [250., 170., 190.], [160., 220., 240.]];
const PRINT: [Colour; 4] =
    [[150., 175., 215.], [120., 120., 125.], [90., 110., 170.], [175., 175., 175.]];

struct Scene {
    rng: ChaCha8Rng,
    sides: [u32; 2],
    pixels: Vec<Colour>,
    /// Of the page. Its points are in units of the digit's size, from the digit's centre.
    centre: Point,
    size: f32,
    tilt: f32,
}

pub fn picture(clutter: Clutter, strokes: &[Vec<Point>], seed: u64) -> RgbImage {
    let mut scene = Scene::new(clutter, seed);
    let mut pen =
        *PENS[..if clutter.is_on_screen() { 4 } else { 5 }].choose(&mut scene.rng).unwrap();
    if clutter == DarkPad {
        pen = [255.0; 3];
    }
    let thickness = scene.between(0.12, 0.33).powi(2);
    scene.add(clutter, pen, thickness);
    for stroke in fitted(strokes) {
        scene.stroke(&stroke, thickness, pen);
    }
    if !clutter.is_on_screen() {
        scene.photograph(clutter == Shadow);
    }
    let pixel =
        |x, y| Rgb(scene.pixels[(y * scene.sides[0] + x) as usize].map(|shade| shade as u8));
    RgbImage::from_fn(scene.sides[0], scene.sides[1], pixel)
}

impl Clutter {
    pub fn is_on_screen(self) -> bool {
        matches!(self, Frame | Toolbar | DarkPad)
    }
}

/// Centred on the origin, and one unit along the longer side.
fn fitted(strokes: &[Vec<Point>]) -> Vec<Vec<Point>> {
    let ends = |axis: usize| {
        let all = strokes.iter().flatten().map(|point| point[axis]);
        [all.clone().fold(f32::MAX, f32::min), all.fold(f32::MIN, f32::max)]
    };
    let [[left, right], [top, bottom]] = [ends(0), ends(1)];
    let size = (right - left).max(bottom - top);
    let fit =
        |&[x, y]: &Point| [(x - left.midpoint(right)) / size, (y - top.midpoint(bottom)) / size];
    strokes.iter().map(|stroke| stroke.iter().map(fit).collect()).collect()
}

impl Scene {
    fn new(clutter: Clutter, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let sides = *SIZES.choose(&mut rng).unwrap();
        let light = if clutter.is_on_screen() { 255.0 } else { rng.random_range(195.0..250.0) };
        let paper = match clutter {
            StickyNote => *NOTES.choose(&mut rng).unwrap(),
            _ => [light, light - rng.random_range(0.0..5.0), light - rng.random_range(0.0..20.0)],
        };
        let size = rng.random_range(0.22..0.55) * sides[0].min(sides[1]) as f32;
        let mut centre = sides.map(|side| side as f32 * rng.random_range(0.44..0.56));
        if clutter == AtTheEdge {
            centre =
                sides.map(|side| *[0.5 * size, side as f32 - 0.5 * size].choose(&mut rng).unwrap());
        }
        let tilt = if clutter.is_on_screen() { 0.0 } else { rng.random_range(-0.14..0.14) };
        Self { rng, sides, pixels: vec![paper; (sides[0] * sides[1]) as usize], centre, size, tilt }
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.rng.random_range(low..high)
    }

    fn add(&mut self, clutter: Clutter, pen: Colour, thickness: f32) {
        let print = *PRINT.choose(&mut self.rng).unwrap();
        let [across, down] = [self.between(0.6, 0.9), self.between(0.58, 0.8)];
        let share = self.between(0.02, 0.15);
        let fine = self.between(0.008, 0.02);
        match clutter {
            Plain | Shadow | AtTheEdge => {}
            Desk => self.desk(|[x, y], _| x.abs() > 1.5 * across || y.abs() > 1.15 * down),
            StickyNote => self.desk(|[x, y], _| x.abs().max(y.abs()) > across),
            StripOfDesk => {
                let side = self.rng.random_range(..4usize);
                self.desk(|_, [x, y]| [x, y, 1.0 - x, 1.0 - y][side] < share + 0.03 * (x - y));
            }
            Ruled | Squared => {
                let step = self.between(0.2, 1.1);
                let start = self.between(0.0, step);
                let is_on_line = |at: f32| (at - start).rem_euclid(step) < fine;
                self.paint(print, |[x, y], _| is_on_line(y) || clutter == Squared && is_on_line(x));
            }
            FormBox => {
                let corners = [[-1., -1.], [1., -1.], [1., 1.], [-1., 1.], [-1., -1.]];
                let outline = corners.map(|[x, y]: Point| [x * across, y * down]);
                self.stroke(&outline, fine, print.map(|shade| shade * 4.0 * share));
            }
            Underline => self.stroke(
                &[[-across, down], [1.5 - across, down + share / 3.0]],
                fine + thickness / 3.0,
                pen,
            ),
            StrayMark => {
                let angle = self.between(0.0, TAU);
                let [x, y] = [angle.cos(), angle.sin()].map(|way| way * (across + 0.45));
                self.stroke(
                    &[[x, y], [x + share, y + share / 2.0], [x, y + share]],
                    thickness,
                    pen,
                );
            }
            Frame => {
                let is_in_frame =
                    |edge: f32| (share / 3.0..share / 3.0 + 1.5 * fine).contains(&edge);
                self.paint(print.map(|shade| shade * down), |_, [x, y]| {
                    is_in_frame(x.min(y).min(1.0 - x).min(1.0 - y))
                });
            }
            Toolbar => {
                self.paint(print.map(|shade| shade * 8.0 * share), |_, [x, y]| {
                    y < 0.11 || x < share / 2.0
                });
                let is_in_letter = |x: f32| x < 0.5 && (60.0 * x).sin() * (170.0 * x).sin() > 0.1;
                self.paint([250.0; 3], |_, [x, y]| (0.035..0.075).contains(&y) && is_in_letter(x));
            }
            DarkPad => self.paint([200.0 * share; 3], |[x, y], _| x.abs().max(y.abs()) < across),
        }
    }

    /// Wherever `is_there` holds of a pixel's point on the page, and of its place from 0 to 1.
    fn paint(&mut self, colour: Colour, is_there: impl Fn(Point, Point) -> bool) {
        self.shade(|_| colour, is_there);
    }

    fn desk(&mut self, is_there: impl Fn(Point, Point) -> bool) {
        let wood = *DESKS.choose(&mut self.rng).unwrap();
        let strength = self.between(2.0, 20.0);
        let grain: Vec<_> = (0..256).map(|_| self.between(-strength, strength)).collect();
        self.shade(|row| wood.map(|shade| shade + grain[row as usize / 3]), is_there);
    }

    /// Four samples to a pixel soften the edges.
    fn shade(
        &mut self,
        colour_of_row: impl Fn(u32) -> Colour,
        is_there: impl Fn(Point, Point) -> bool,
    ) {
        let (sin, cos) = self.tilt.sin_cos();
        for (index, pixel) in (0..).zip(&mut self.pixels) {
            let [column, row] = [index % self.sides[0], index / self.sides[0]];
            let covers = |&&[dx, dy]: &&Point| {
                let [x, y] = [column as f32 + dx, row as f32 + dy];
                let [u, v] = [(x - self.centre[0]) / self.size, (y - self.centre[1]) / self.size];
                is_there(
                    [cos * u + sin * v, cos * v - sin * u],
                    [x / self.sides[0] as f32, y / self.sides[1] as f32],
                )
            };
            let covered =
                [[0.1, 0.4], [0.4, 0.9], [0.6, 0.1], [0.9, 0.6]].iter().filter(covers).count();
            mix(pixel, colour_of_row(row), covered as f32 / 4.0);
        }
    }

    fn stroke(&mut self, points: &[Point], thickness: f32, colour: Colour) {
        let (sin, cos) = self.tilt.sin_cos();
        let radius = (thickness * self.size / 2.0).max(0.6);
        let place = |[x, y]: Point| {
            [
                self.centre[0] + self.size * (cos * x - sin * y),
                self.centre[1] + self.size * (sin * x + cos * y),
            ]
        };
        let mut cover = vec![0.0_f32; self.pixels.len()];
        for pair in points.array_windows() {
            let [from, to] = pair.map(place);
            let reach = |axis: usize| {
                (from[axis].min(to[axis]) - radius - 1.0) as u32
                    ..self.sides[axis].min((from[axis].max(to[axis]) + radius + 2.0) as u32)
            };
            let [dx, dy] = [to[0] - from[0], to[1] - from[1]];
            for (x, y) in reach(1).flat_map(|y| reach(0).map(move |x| (x, y))) {
                let [px, py] = [x as f32 - from[0], y as f32 - from[1]];
                let along = ((px * dx + py * dy) / (dx * dx + dy * dy).max(1e-6)).clamp(0.0, 1.0);
                let inked = &mut cover[(y * self.sides[0] + x) as usize];
                *inked =
                    inked.max((radius + 0.5 - (px - along * dx).hypot(py - along * dy)).min(1.0));
            }
        }
        for (pixel, share) in self.pixels.iter_mut().zip(cover) {
            mix(pixel, colour, share);
        }
    }

    /// Uneven light, and a sensor's noise.
    fn photograph(&mut self, has_shadow: bool) {
        let [slope, vignette, noise] =
            [self.between(0.0, 0.25), self.between(0.0, 0.3), self.between(1.0, 8.0)];
        let shadow = if has_shadow { self.between(0.25, 0.55) } else { 0.0 };
        let [edge, softness] = [self.between(-0.35, 0.35), self.between(0.003, 0.03)];
        let (sin, cos) = self.between(0.0, TAU).sin_cos();
        for (index, pixel) in (0..).zip(&mut self.pixels) {
            let x = (index % self.sides[0]) as f32 / self.sides[0] as f32 - 0.5;
            let y = (index / self.sides[0]) as f32 / self.sides[1] as f32 - 0.5;
            let shaded = (0.5 + (x * sin - y * cos - edge) / softness).clamp(0.0, 1.0);
            let light = (0.88 - slope * (x * cos + y * sin) - vignette * (x * x + y * y))
                * (1.0 - shadow * shaded);
            let grain = self.rng.random_range(-noise..noise);
            *pixel = pixel.map(|shade| shade * light + grain);
        }
    }
}

fn mix(pixel: &mut Colour, colour: Colour, share: f32) {
    *pixel = [0, 1, 2].map(|channel| pixel[channel] + share * (colour[channel] - pixel[channel]));
}
