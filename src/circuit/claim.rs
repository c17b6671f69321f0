//! Ties the scores to what a proof says in public.
//!
//! The instance column starts with the header's hash, which no gate reads, since the transcript
//! binds the whole column; and then a bit that says whether scores are revealed. The verifier makes
//! the column, so all of it is as described here.

use super::builder::{Builder, Sum, Var};
use crate::{
    field::{self, Fp},
    model::MAX_SCORE_BITS,
};
use std::ops::RangeInclusive;

const REVEAL_ROW: usize = 1;
const FIRST_CLASS_ROW: usize = 2;
const LOWEST_MARGIN_ROW: usize = 2;
const HIGHEST_MARGIN_ROW: usize = 3;
const FIRST_SCORE_ROW: usize = 4;

/// Enough rows for either kind of instance.
pub(crate) fn most_instance_rows(classes: usize) -> usize {
    FIRST_SCORE_ROW + 2 * classes
}

/// For each class, a bit that says whether it wins, and its score or zero. Exactly one wins.
pub(crate) fn class_instance(
    header: Fp,
    classes: usize,
    class: usize,
    scores: Option<&[u32]>,
) -> Vec<Fp> {
    let mut column = vec![header, scores.is_some().into()];
    for each in 0..classes {
        column.extend([Fp::from(each == class), shown(scores, each)]);
    }
    column
}

/// The ends of a range, each within ±2³¹, and then each class's score or zero.
pub(crate) fn margin_instance(
    header: Fp,
    classes: usize,
    margins: &RangeInclusive<i64>,
    scores: Option<&[u32]>,
) -> Vec<Fp> {
    let mut column = vec![header, scores.is_some().into()];
    column.extend([*margins.start(), *margins.end()].map(field::from_i64));
    column.extend((0..classes).map(|class| shown(scores, class)));
    column
}

fn shown(scores: Option<&[u32]>, class: usize) -> Fp {
    scores.map_or(0, |scores| u64::from(scores[class])).into()
}

/// Each score is known to be at most `highest`.
pub(super) fn check_class(builder: &mut Builder, scores: &[Var], highest: usize, instance: &[Fp]) {
    let reveal = builder.public(instance, REVEAL_ROW);
    let mut wins = Vec::new();
    for (&score, row) in scores.iter().zip((FIRST_CLASS_ROW..).step_by(2)) {
        wins.push(builder.public(instance, row));
        let shown = builder.public(instance, row + 1);
        builder.require(Sum::product(score, reveal), shown);
    }
    require_best(builder, scores, highest, &wins);
}

/// The margin is the only score, or the second less the first. Each is known to be below 2³¹.
///
/// A class, a bound and a value are all ranges of it, so one key serves for each.
pub(super) fn check_margin(builder: &mut Builder, scores: &[Var], instance: &[Fp]) {
    let reveal = builder.public(instance, REVEAL_ROW);
    for (&score, row) in scores.iter().zip(FIRST_SCORE_ROW..) {
        let shown = builder.public(instance, row);
        builder.require(Sum::product(score, reveal), shown);
    }
    let margin = match *scores {
        [first, second] => builder.sum(Sum::of(second).minus(1, first)),
        _ => scores[0],
    };
    let lowest = builder.public(instance, LOWEST_MARGIN_ROW);
    let highest = builder.public(instance, HIGHEST_MARGIN_ROW);
    for (lower, upper) in [(lowest, margin), (margin, highest)] {
        let slack = builder.value(upper) - builder.value(lower);
        let slack = builder.limbs("slack", slack, MAX_SCORE_BITS as usize + 1);
        builder.require(slack.plus(1, lower), upper);
    }
}

/// The winner's number, for a circuit that keeps it private. The planner leaves it room.
pub(super) fn class(builder: &mut Builder, scores: &[Var], highest: usize) -> Var {
    let values: Vec<_> = scores.iter().map(|&score| builder.small(score)).collect();
    let wins = builder.one_hot("class", crate::model::winner(&values), scores.len());
    require_best(builder, scores, highest, &wins);
    builder.require(Sum::of_all(wins.iter().copied()), Var::ONE);

    let mut number = Sum::default();
    // Class 0 would add nothing.
    for (class, &wins) in wins.iter().enumerate().skip(1) {
        number = number.plus(class as u64, wins);
    }
    builder.sum(number)
}

/// Exactly one of `wins` is known to be set.
fn require_best(builder: &mut Builder, scores: &[Var], highest: usize, wins: &[Var]) {
    // Ranks order classes by score, and equal scores by lowest class. No two are equal.
    let classes = scores.len() as u64;
    let bonus = |class: usize| classes - 1 - class as u64;
    let rank_bits = ((highest as u64 + 1) * classes).ilog2() as usize + 1;

    let mut best = Sum::default();
    for (class, (&score, &wins)) in scores.iter().zip(wins).enumerate() {
        best = best.plus_product(classes, score, wins).plus(bonus(class), wins);
    }
    let best = builder.sum(best);

    // The best rank leads each rank by a number that is not negative.
    for (class, &score) in scores.iter().enumerate() {
        let rank = builder.value(score) * Fp::from(classes) + Fp::from(bonus(class));
        let lead = builder.limbs("lead", builder.value(best) - rank, rank_bits.next_multiple_of(8));
        builder.require(lead.plus(classes, score).plus(bonus(class), Var::ONE), best);
    }
}
