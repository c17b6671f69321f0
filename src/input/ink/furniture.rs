//! The straight lines that a page comes with: rules, squares, boxes and underlines.
//!
//! A 1, a 4 or a 7 has straight lines too, so a line is furniture only by its company or its length.

use super::{
    lines::{self, Line},
    transposed,
};
use image::GrayImage;

/// No digit has a bar that is this much longer than the rest of it.
const LONGEST_BAR: f32 = 1.25;
/// Shorter lines may have parallels by chance, in a desk's grain.
const SHORTEST_RULE: f32 = 100.0;
/// A line that ends this near to the picture's edge runs out of it.
const EDGE: f32 = 6.0;

/// What to make of a long line that has no others like it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LoneLines {
    /// Margins and underlines.
    Furniture,
    /// The strokes of a thin digit that fills the picture.
    Drawn,
}

pub(super) struct Furniture {
    /// Those that run across, and those that run down.
    lines: [Vec<Line>; 2],
    /// Whether each is furniture whatever the drawing is.
    is_certain: [Vec<bool>; 2],
    lone: LoneLines,
}

impl Furniture {
    pub(super) fn find(relief: &GrayImage, lone: LoneLines) -> Self {
        let lines = [lines::find(relief), lines::find(&transposed(relief))];
        let [width, height] = [relief.width(), relief.height()].map(|side| side as f32);
        let mut is_certain = [rules(&lines[0], [width, height]), rules(&lines[1], [height, width])];

        let [across, down] = &lines;
        let sides: Vec<_> = down.iter().map(|side| box_ends(side, across)).collect();
        for (side, ends) in sides.iter().enumerate() {
            let is_opposite = |(other, its_ends): (&Line, _)| {
                its_ends == ends && other.is_parallel_to(&down[side])
            };
            if let &Some([top, bottom]) = ends
                && down.iter().zip(&sides).any(is_opposite)
            {
                is_certain[1][side] = true;
                is_certain[0][top] = true;
                is_certain[0][bottom] = true;
            }
        }
        // A margin's line comes alone. A 1 that is cropped tightly leaves a narrow picture.
        let is_ruled = is_certain[0].contains(&true);
        for (line, is_certain) in down.iter().zip(&mut is_certain[1]) {
            let is_hairline = line.length() > 35.0 * line.width && width > 0.5 * height;
            let is_through = runs_through(line, [height, width]);
            *is_certain |= is_through && (is_ruled || is_hairline && lone == LoneLines::Furniture)
                || is_ruled && is_hairline && line.length() > 0.75 * height;
        }
        Self { lines, is_certain, lone }
    }

    /// The relief without it, given the size of the drawing. With 0, every line across goes.
    pub(super) fn erased_from(&self, relief: &GrayImage, size: f32) -> GrayImage {
        let [across, down] = [0, 1].map(|way| {
            let may_underline = way == 0 && self.lone == LoneLines::Furniture;
            let is_long = |line: &Line| may_underline && line.length() > LONGEST_BAR * size;
            let lines = self.lines[way].iter().zip(&self.is_certain[way]);
            lines
                .filter(|&(line, &is_certain)| is_certain || is_long(line))
                .map(|(line, _)| line)
                .collect::<Vec<_>>()
        });
        let mut relief = relief.clone();
        for (lines, crosswise) in [(&across, &down), (&down, &across)] {
            for line in lines {
                line.erase(&mut relief, crosswise);
            }
            relief = transposed(&relief);
        }
        relief
    }
}

/// Which lines have two parallels that are about as long, or run right through as one other does.
fn rules(lines: &[Line], sides: [f32; 2]) -> Vec<bool> {
    let is_rule = |line: &Line| {
        let parallels = || lines.iter().filter(|other| line.is_parallel_to(other));
        let is_as_long = |other: &&Line| (0.75..1.33).contains(&(other.length() / line.length()));
        line.length() > SHORTEST_RULE && parallels().filter(is_as_long).count() >= 2
            || runs_through(line, sides) && parallels().any(|other| runs_through(other, sides))
    };
    lines.iter().map(is_rule).collect()
}

fn runs_through(line: &Line, sides: [f32; 2]) -> bool {
    let is_at_edge =
        |end: [f32; 2]| (0..2).any(|axis| end[axis].min(sides[axis] - end[axis]) <= EDGE);
    line.ends().into_iter().all(is_at_edge)
}

/// The two lines across on which a line that runs down ends, as a box's side does.
fn box_ends(side: &Line, across: &[Line]) -> Option<[usize; 2]> {
    // Corners may be rounded.
    let slack = side.width + 0.08 * side.length();
    let [top, bottom] = side.ends().map(|[y, x]| {
        let is_met = |line: &Line| {
            let columns = line.columns.start as f32 - slack..line.columns.end as f32 + slack;
            columns.contains(&x) && (line.row(x) - y).abs() <= slack
        };
        across.iter().position(is_met)
    });
    Some([top?, bottom?])
}
