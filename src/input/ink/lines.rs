//! Thin straight lines that run across a relief. For those that run down, transpose it.

use image::GrayImage;
use std::ops::Range;

const WIDEST: u32 = 12;
const SHORTEST: u32 = 36;
/// A line is at least this many times as long as it is wide.
const SLENDERNESS: f32 = 10.0;
/// Slopes are tried in these steps, up to 20° either way.
const SLOPE_STEP: f32 = 0.004;
const SLOPE_STEPS: i32 = 90;
/// How far a line's middle may stray from straight.
const WOBBLE: f32 = 1.2;
/// A faint line may vanish for this long.
const LONGEST_BREAK: u32 = 8;
const MOST_LINES: usize = 80;

pub(super) struct Line {
    course: Course,
    pub(super) columns: Range<u32>,
    pub(super) width: f32,
    depth: u8,
}

#[derive(Clone, Copy)]
struct Course {
    slope: f32,
    /// At column 0.
    start: f32,
}

/// Where a column cuts through something thin.
#[derive(Clone, Copy)]
struct Crossing {
    x: u32,
    middle: f32,
    width: u32,
    depth: u8,
}

/// Hough's transform: how many crossings each course passes, by slope and start.
struct Votes {
    counts: Vec<u16>,
    starts: usize,
    /// Added to a start, so that none is negative.
    offset: f32,
}

pub(super) fn find(relief: &GrayImage) -> Vec<Line> {
    let mut crossings = crossings(relief);
    let mut votes = Votes::new(relief);
    for crossing in &crossings {
        votes.cast(crossing, 1);
    }
    let mut lines = Vec::new();
    for _ in 0..MOST_LINES {
        let Some(rough) = votes.favourite() else { break };
        let course = rough.fitted_to(&crossings);
        let is_on_it = |crossing: &mut Crossing| course.passes(crossing) || rough.passes(crossing);
        let taken: Vec<_> = crossings.extract_if(.., is_on_it).collect();
        for crossing in &taken {
            votes.cast(crossing, -1);
        }
        let stretches = course.stretches(relief).into_iter();
        lines.extend(stretches.filter_map(|columns| Line::new(course, columns, &taken)));
    }
    lines
}

/// In the order of their columns.
fn crossings(relief: &GrayImage) -> Vec<Crossing> {
    let mut crossings = Vec::new();
    for x in 0..relief.width() {
        let mut y = 0;
        while y < relief.height() {
            let rows = run(relief, x, y);
            y = rows.end.max(y + 1);
            if (1..=WIDEST).contains(&(rows.end - rows.start)) {
                let depths = rows.clone().map(|y| (y as f32, f32::from(relief[(x, y)][0])));
                let moment: f32 = depths.clone().map(|(y, depth)| y * depth).sum();
                let middle = moment / depths.map(|(_, depth)| depth).sum::<f32>();
                crossings.push(Crossing {
                    x,
                    middle,
                    width: rows.end - rows.start,
                    depth: deepest(relief, x, rows),
                });
            }
        }
    }
    crossings
}

/// The rows of a column's unbroken ink through a pixel.
fn run(relief: &GrayImage, x: u32, y: u32) -> Range<u32> {
    let is_ink = |y: &u32| relief[(x, *y)][0] > 0;
    let down = (y..relief.height()).take_while(is_ink).count() as u32;
    let up = if down > 0 { (0..y).rev().take_while(is_ink).count() as u32 } else { 0 };
    y - up..y + down
}

fn deepest(relief: &GrayImage, x: u32, rows: Range<u32>) -> u8 {
    rows.map(|y| relief[(x, y)][0]).max().unwrap_or(0)
}

impl Votes {
    fn new(relief: &GrayImage) -> Self {
        let offset = SLOPE_STEP * SLOPE_STEPS as f32 * relief.width() as f32 + 1.0;
        let starts = relief.height() as usize + 2 * offset as usize + 4;
        Self { counts: vec![0; starts * (2 * SLOPE_STEPS as usize + 1)], starts, offset }
    }

    /// For the start on either side of each slope's own.
    fn cast(&mut self, crossing: &Crossing, vote: i16) {
        for (counts, step) in self.counts.chunks_mut(self.starts).zip(-SLOPE_STEPS..) {
            let start =
                crossing.middle - SLOPE_STEP * step as f32 * crossing.x as f32 + self.offset;
            for count in &mut counts[start as usize..][..2] {
                *count = count.wrapping_add_signed(vote);
            }
        }
    }

    fn favourite(&self) -> Option<Course> {
        let most = self
            .counts
            .iter()
            .copied()
            .max()
            .filter(|&most| u32::from(most) >= SHORTEST * 2 / 3)?;
        let place = self.counts.iter().position(|&count| count == most)?;
        let slope = SLOPE_STEP * ((place / self.starts) as i32 - SLOPE_STEPS) as f32;
        Some(Course { slope, start: (place % self.starts) as f32 - self.offset })
    }
}

impl Course {
    fn row(self, x: f32) -> f32 {
        self.start + self.slope * x
    }

    fn passes(self, crossing: &Crossing) -> bool {
        (self.row(crossing.x as f32) - crossing.middle).abs() <= WOBBLE
    }

    /// By least squares, to the crossings that it passes.
    fn fitted_to(self, crossings: &[Crossing]) -> Self {
        let passed: Vec<_> = crossings.iter().filter(|crossing| self.passes(crossing)).collect();
        let mean = |of: &dyn Fn(f32, f32) -> f32| {
            passed.iter().map(|crossing| of(crossing.x as f32, crossing.middle)).sum::<f32>()
                / passed.len() as f32
        };
        let [x0, y0] = [mean(&|x, _| x), mean(&|_, y| y)];
        let slope = mean(&|x, y| (x - x0) * (y - y0)) / mean(&|x, _| (x - x0) * (x - x0));
        if slope.is_finite() { Self { slope, start: y0 - slope * x0 } } else { self }
    }

    /// The ink that it meets in a column, if it meets any.
    fn ink(self, relief: &GrayImage, x: u32) -> Option<Range<u32>> {
        let rows = [0.5, -0.5, 1.5].map(|shift| self.row(x as f32) + shift);
        let inside = rows.into_iter().filter(|&y| (0.0..relief.height() as f32).contains(&y));
        inside.map(|y| run(relief, x, y as u32)).find(|rows| !rows.is_empty())
    }

    /// The columns in which it meets ink, but for short breaks.
    fn stretches(self, relief: &GrayImage) -> Vec<Range<u32>> {
        let inked: Vec<_> =
            (0..relief.width()).filter(|&x| self.ink(relief, x).is_some()).collect();
        let stretches = inked.chunk_by(|before, x| x - before <= LONGEST_BREAK);
        stretches.map(|columns| columns[0]..columns[columns.len() - 1] + 1).collect()
    }
}

impl Line {
    fn new(course: Course, columns: Range<u32>, crossings: &[Crossing]) -> Option<Self> {
        let mut own: Vec<_> =
            crossings.iter().filter(|crossing| columns.contains(&crossing.x)).collect();
        if columns.len() < SHORTEST as usize || 2 * own.len() < columns.len() {
            return None;
        }
        // High quantiles, since a line may run from shade into light.
        let typical = own.len() * 3 / 4;
        let width =
            own.select_nth_unstable_by_key(typical, |crossing| crossing.width).1.width as f32;
        let depth = own.select_nth_unstable_by_key(typical, |crossing| crossing.depth).1.depth;
        (columns.len() as f32 >= SLENDERNESS * width).then_some(Self {
            course,
            columns,
            width,
            depth,
        })
    }

    pub(super) fn length(&self) -> f32 {
        self.columns.len() as f32
    }

    pub(super) fn row(&self, x: f32) -> f32 {
        self.course.row(x)
    }

    /// Its two ends, as column and row.
    pub(super) fn ends(&self) -> [[f32; 2]; 2] {
        [self.columns.start, self.columns.end - 1].map(|x| [x as f32, self.row(x as f32)])
    }

    pub(super) fn is_parallel_to(&self, other: &Self) -> bool {
        let [[x, y], _] = self.ends();
        (self.course.slope - other.course.slope).abs() < 0.06
            && (other.row(x) - y).abs() > 1.5 * self.width
    }

    /// Rubs it out, except where something wider or darker lies on it. Where one of the lines that
    /// run the other way does, that counts for nothing.
    pub(super) fn erase(&self, relief: &mut GrayImage, crosswise: &[&Self]) {
        for x in self.columns.clone() {
            let Some(rows) = self.course.ink(relief, x) else { continue };
            let is_junction = |other: &&Self| {
                (other.row(self.row(x as f32)) - x as f32).abs() <= other.width / 2.0 + 1.5
            };
            let is_thin = rows.len() as f32 <= 1.2 * self.width + 1.0;
            let is_faint =
                f32::from(deepest(relief, x, rows.clone())) <= 1.25 * f32::from(self.depth) + 5.0;
            if is_thin && (is_faint || crosswise.iter().any(is_junction)) {
                for y in rows {
                    relief[(x, y)][0] = 0;
                }
            }
        }
    }
}
