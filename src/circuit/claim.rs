//! Ties the scores to what a proof says in public.
//!
//! The instance column holds the header's hash, a bit that says whether scores are revealed, and
//! for each class a bit that says whether it wins and its score, or zero if that is private.
//! The verifier makes this column, so exactly one class wins.

use super::builder::{Builder, Sum, Var};
use crate::field::Fp;

const REVEAL_ROW: usize = 1;
const FIRST_CLASS_ROW: usize = 2;

/// The instance column. No gate reads `header`: the transcript binds the whole column.
pub(crate) fn instance(
    header: Fp,
    classes: usize,
    class: usize,
    scores: Option<&[u32]>,
) -> Vec<Fp> {
    let mut column = vec![header, scores.is_some().into()];
    for each in 0..classes {
        let wins = each == class;
        let shown = scores.map_or(0, |scores| u64::from(scores[each]));
        column.extend([Fp::from(wins), Fp::from(shown)]);
    }
    column
}

/// Each score is known to be at most `highest`.
pub(super) fn check(builder: &mut Builder, scores: &[Var], highest: usize, instance: &[Fp]) {
    let reveal = builder.public(instance, REVEAL_ROW);
    let mut wins = Vec::new();
    for (&score, row) in scores.iter().zip((FIRST_CLASS_ROW..).step_by(2)) {
        wins.push(builder.public(instance, row));
        let shown = builder.public(instance, row + 1);
        builder.require(Sum::product(score, reveal), shown);
    }
    require_best(builder, scores, highest, &wins);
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
