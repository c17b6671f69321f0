//! A linear model beside the trees, for the many small trends that trees learn poorly from few rows.
//!
//! Each of its terms is a staircase of questions, so that it too can be put into filters.

use super::{
    booster::Sum,
    column::{Column, Kind, Question},
    targets::Pull,
    tree::Tree,
};

/// The stairs of a number's term, whose questions then fill two filters.
const STAIRS: f32 = 13.0;
/// The height of a category's or an empty cell's one stair.
const FLAG_HEIGHT: f32 = 1.5;
/// Keeps a step finite where all rows are beyond doubt.
const LEAST_CURVATURE: f32 = 1e-3;
/// A dot product is added up in this many sums side by side.
const LANES: usize = 16;

/// What a yes to each of some questions adds.
type Stairs = Vec<(Question, f32)>;

/// The terms of a linear model, without their weights.
pub(super) struct Line {
    terms: Vec<Term>,
    /// The questions in each filter.
    depth: usize,
}

struct Term {
    stairs: Stairs,
    /// The mean height, and each row's height above that.
    mean: f32,
    heights: Vec<f32>,
}

impl Line {
    /// `None` if it would take more than `most_filters`.
    pub(super) fn new(columns: &[Column], depth: usize, most_filters: usize) -> Option<Self> {
        let mut all: Vec<_> =
            columns.iter().enumerate().flat_map(|(index, column)| stairs(index, column)).collect();
        all.retain(|stairs| !stairs.is_empty());
        if all.iter().map(Vec::len).sum::<usize>() > depth * most_filters {
            return None;
        }
        let terms = all.into_iter().map(|stairs| Term::new(stairs, columns)).collect();
        Some(Self { terms, depth })
    }

    pub(super) fn filters(&self) -> usize {
        self.terms.iter().map(|term| term.stairs.len()).sum::<usize>().div_ceil(self.depth)
    }

    /// Moves the scores by `rate` of Newton's step down the steepest slope, and gives what that
    /// adds to each term's weight.
    pub(super) fn step(&self, pulls: &[Pull], rate: f32, scores: &mut [f32]) -> Vec<f32> {
        let slopes: Vec<_> = pulls.iter().map(|pull| pull.slope).collect();
        let direction: Vec<_> = self.terms.iter().map(|term| dot(&term.heights, &slopes)).collect();
        let mut moves = vec![0.0; scores.len()];
        for (term, weight) in self.terms.iter().zip(&direction) {
            for (moved, height) in moves.iter_mut().zip(&term.heights) {
                *moved += weight * height;
            }
        }

        let bend =
            |(pull, moved): (&Pull, &f32)| (pull.curvature + LEAST_CURVATURE) * moved * moved;
        let curvature: f32 = pulls.iter().zip(&moves).map(bend).sum();
        let length = rate * dot(&slopes, &moves) / curvature.max(1e-20);
        for (score, moved) in scores.iter_mut().zip(moves) {
            *score += length * moved;
        }
        direction.into_iter().map(|weight| length * weight).collect()
    }

    /// The filters that add what all of these steps did.
    pub(super) fn sum(&self, steps: &[Vec<f32>]) -> Sum {
        let mut start = 0.0;
        let mut stairs = Stairs::new();
        for (index, term) in self.terms.iter().enumerate() {
            let weight: f32 = steps.iter().map(|step| step[index]).sum();
            start -= weight * term.mean;
            stairs.extend(term.stairs.iter().map(|&(question, rise)| (question, weight * rise)));
        }
        if let Some(&(question, _)) = stairs.first() {
            stairs.resize(self.depth * self.filters(), (question, 0.0));
        }
        Sum { start, trees: stairs.chunks(self.depth).map(tree).collect() }
    }
}

impl Term {
    fn new(stairs: Stairs, columns: &[Column]) -> Self {
        let height = |cell: &u8| -> f32 {
            let climbed =
                stairs.iter().filter(|(stair, _)| (stair.low..=stair.high).contains(cell));
            climbed.map(|(_, rise)| rise).sum()
        };
        let mut heights: Vec<_> = columns[stairs[0].0.column].cells.iter().map(height).collect();
        let mean = heights.iter().sum::<f32>() / heights.len() as f32;
        for height in &mut heights {
            *height -= mean;
        }
        Self { stairs, mean, heights }
    }
}

/// The stairs of each term that a column has.
fn stairs(index: usize, column: &Column) -> Vec<Stairs> {
    let flag = |low, high| vec![(Question { column: index, low, high }, FLAG_HEIGHT)];
    match column.kind {
        Kind::Category(count) => (1..=count as u8).map(|cell| flag(cell, cell)).collect(),
        _ if column.has_blanks => vec![trend(index, column), flag(1, u8::MAX)],
        _ => vec![trend(index, column)],
    }
}

/// Climbs as a normal distribution's quantiles about do, so that neither a column's unit nor its
/// outliers matter. An empty cell is as high as the median.
fn trend(index: usize, column: &Column) -> Stairs {
    let mut filled = column.cells.clone();
    filled.retain(|&cell| cell != 0 || !column.has_blanks);
    filled.sort_unstable();

    let mut stairs = Stairs::new();
    let mut below = 0;
    let mut last = column.has_blanks.then_some(0.0);
    for alike in filled.chunk_by(|a, b| a == b) {
        let rank = (below as f32 + alike.len() as f32 / 2.0) / filled.len() as f32;
        let share = ((rank * STAIRS).floor() + 0.5) / STAIRS;
        let height = libm::logf(share / (1.0 - share)) / 1.7;
        if let Some(last) = last.filter(|&last| last != height) {
            stairs.push((Question { column: index, low: alike[0], high: u8::MAX }, height - last));
        }
        below += alike.len();
        last = Some(height);
    }
    stairs
}

/// A tree whose leaves add up the stairs that they have climbed.
fn tree(stairs: &[(Question, f32)]) -> Tree {
    let height = |leaf: usize| -> f32 {
        (0..stairs.len()).filter(|bit| leaf >> bit & 1 == 1).map(|bit| stairs[bit].1).sum()
    };
    let questions = stairs.iter().map(|&(question, _)| question).collect();
    Tree { questions, steps: (0..1 << stairs.len()).map(height).collect() }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut lanes = [0.0; LANES];
    for (a, b) in a.chunks(LANES).zip(b.chunks(LANES)) {
        for ((lane, a), b) in lanes.iter_mut().zip(a).zip(b) {
            *lane += a * b;
        }
    }
    lanes.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::tests::rng;
    use rand::RngExt;

    #[test]
    fn its_filters_add_what_its_steps_did() {
        let mut rng = rng(0);
        let mut column = |kind, most: u8| {
            Column::of_cells(0, kind, (0..200).map(|_| rng.random_range(..=most)).collect())
        };
        let columns =
            [column(Kind::Number, 30), column(Kind::Shade, 255), column(Kind::Category(4), 4)];
        assert!(Line::new(&columns, 4, 5).is_none());
        let line = Line::new(&columns, 4, 10).unwrap();

        let mut scores = vec![0.0; 200];
        let pull = |&cell: &u8| Pull { slope: f32::from(cell % 7) - 3.0, curvature: 0.25 };
        let pulls: Vec<_> = columns[0].cells.iter().map(pull).collect();
        let sum = line.sum(&[0.5, 0.2].map(|rate| line.step(&pulls, rate, &mut scores)));
        assert!(sum.trees.len() == line.filters() && scores.iter().any(|score| score.abs() > 0.1));
        for (row, score) in scores.into_iter().enumerate() {
            let is_yes = |q: &Question| (q.low..=q.high).contains(&columns[q.column].cells[row]);
            let leaf = |tree: &Tree| {
                tree.questions.iter().rfold(0, |leaf, q| 2 * leaf + usize::from(is_yes(q)))
            };
            let total: f32 = sum.trees.iter().map(|tree| tree.steps[leaf(tree)]).sum();
            assert!((sum.start + total - score).abs() < 1e-4, "{row}");
        }
    }
}
