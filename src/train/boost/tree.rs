//! An oblivious tree asks the same question in every node of a level, which makes it a RAM filter.

use super::{
    Problem,
    column::{Column, Question},
    draw::Draw,
    histogram::{Histogram, Level},
    style::Style,
    targets::Pull,
};
use multiversion::multiversion;
use rand::{Rng, RngExt, seq::index};
use rayon::prelude::*;

/// A tree sees at least this many columns, so that a narrow table's can still interact.
const LEAST_COLUMNS: usize = 4;
/// And at most this many, so that a wide table takes no longer.
const MOST_COLUMNS: usize = 256;
/// Fewer cells than this are not worth handing to another thread.
const CELLS_PER_TASK: usize = 30_000;
/// Where a class is thought all but impossible, Newton's step would be far too long.
const LONGEST_LOGIT_STEP: f64 = 5.0;

#[derive(Clone)]
pub(super) struct Tree {
    /// The first one's answer is the lowest bit of a leaf's number.
    pub(super) questions: Vec<Question>,
    /// What each leaf adds to the output.
    pub(super) steps: Vec<f32>,
}

impl Tree {
    /// A tree that takes `rate` of Newton's step, and the leaf of each row.
    pub(super) fn grow(
        problem: &Problem,
        pulls: &[Pull],
        style: &Style,
        rate: f32,
        rng: &mut impl Rng,
    ) -> (Self, Vec<u8>) {
        let draw = Draw::new(pulls, problem.rows_per_tree(), style.draws_evenly, rng);
        let (questions, leaves) = choose_questions(problem, &draw, style, rng);

        // The rows that were not drawn temper what the questions found by chance.
        let mut sums = vec![Pull::default(); 1 << questions.len()];
        for (&leaf, pull) in leaves.iter().zip(pulls) {
            sums[usize::from(leaf)] +=
                Pull { slope: f64::from(pull.slope), curvature: f64::from(pull.curvature) };
        }
        let longest = if problem.has_classes() { LONGEST_LOGIT_STEP } else { f64::INFINITY };
        let shrink = |step: f64| rate * step.clamp(-longest, longest) as f32;
        let steps = newton_steps(&sums, style).into_iter().map(shrink).collect();
        (Self { questions, steps }, leaves)
    }
}

/// Takes the best question for each level in turn. Also gives the leaf of every row.
fn choose_questions(
    problem: &Problem,
    draw: &Draw,
    style: &Style,
    rng: &mut impl Rng,
) -> (Vec<Question>, Vec<u8>) {
    let columns = &problem.columns;
    let per_task = CELLS_PER_TASK.div_ceil(draw.rows.len().max(1));
    let seen = draw_columns(columns.len(), style, rng).into_par_iter().with_min_len(per_task);
    let mut histograms: Vec<_> =
        seen.map(|(index, seed)| Histogram::new(columns, index, draw, style, seed)).collect();

    let noise = style.noise * draw.chance_gain();
    let penalty = style.question_penalty;
    let mut questions = Vec::new();
    let mut leaves = vec![0; problem.targets.rows()];
    for asked in 0..problem.depth {
        let drawn_leaves: Vec<_> = draw.rows.iter().map(|&row| leaves[row as usize]).collect();
        let level = Level { asked, leaves: &drawn_leaves, pulls: &draw.pulls, penalty, noise };
        let tasks = histograms.par_iter_mut().with_min_len(per_task);
        let offers: Vec<_> = tasks.map(|histogram| histogram.best(&level)).collect();
        let best = offers.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        let (_, question) = best.expect("some column varies");
        answer(question, &columns[question.column], asked, &mut leaves);
        questions.push(question);
    }
    (questions, leaves)
}

/// The columns that a tree sees, each with a seed.
fn draw_columns(all: usize, style: &Style, rng: &mut impl Rng) -> Vec<(usize, u64)> {
    let share = (style.columns * all as f32).ceil() as usize;
    let count = share.clamp(LEAST_COLUMNS, MOST_COLUMNS).min(all);
    index::sample(rng, all, count).into_iter().map(|index| (index, rng.random())).collect()
}

/// Puts each row's answer into one bit of its leaf's number.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn answer(question: Question, column: &Column, bit: usize, leaves: &mut [u8]) {
    let Question { low, high, .. } = question;
    let mask = 1 << bit;
    for (leaf, &cell) in leaves.iter_mut().zip(&column.cells) {
        *leaf |= if cell.wrapping_sub(low) <= high - low { mask } else { 0 };
    }
}

/// Each leaf's step: what its answers add one at a time, and then what it adds to those.
///
/// An answer's step rests on half of the leaves, so a leaf with few rows borrows from the others.
fn newton_steps(sums: &[Pull<f64>], style: &Style) -> Vec<f64> {
    let after = |sum: Pull<f64>, step: f64| Pull { slope: sum.slope - step * sum.curvature, ..sum };
    let newton = |sum: Pull<f64>, penalty: f32| sum.slope / (sum.curvature + f64::from(penalty));

    let mut steps = vec![0.0; sums.len()];
    for bit in 0..sums.len().ilog2() {
        let mut sides = [Pull::default(); 2];
        for (leaf, &sum) in sums.iter().enumerate() {
            sides[leaf >> bit & 1] += after(sum, steps[leaf]);
        }
        let side_steps = sides.map(|side| newton(side, style.answer_penalty));
        for (leaf, step) in steps.iter_mut().enumerate() {
            *step += side_steps[leaf >> bit & 1];
        }
    }
    for (step, &sum) in steps.iter_mut().zip(sums) {
        *step += newton(after(sum, *step), style.leaf_penalty);
    }
    steps
}
