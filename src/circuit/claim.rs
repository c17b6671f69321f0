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
    let per_class = (0..classes).flat_map(|each| {
        [(each == class).into(), scores.map_or(0, |scores| u64::from(scores[each])).into()]
    });
    [header, scores.is_some().into()].into_iter().chain(per_class).collect()
}

/// Each score is known to be at most `highest`.
pub(super) fn check(builder: &mut Builder, scores: &[Var], highest: usize, instance: &[Fp]) {
    // Ranks order classes by score, and equal scores by lowest class. No two are equal.
    let classes = scores.len() as u64;
    let bonus = |class: usize| classes - 1 - class as u64;
    let rank_bits = ((highest as u64 + 1) * classes).ilog2() as usize + 1;

    let reveal = builder.public(instance, REVEAL_ROW);
    let mut best = Sum::default();
    for (class, &score) in scores.iter().enumerate() {
        let [wins, shown] =
            [0, 1].map(|i| builder.public(instance, FIRST_CLASS_ROW + 2 * class + i));
        builder.require(Sum::product(score, reveal), shown);
        best = best.plus_product(classes, score, wins).plus(bonus(class), wins);
    }
    let best = builder.sum(best);

    for (class, &score) in scores.iter().enumerate() {
        let rank = builder.value(score) * Fp::from(classes) + Fp::from(bonus(class));
        let lead = builder.limbs("lead", builder.value(best) - rank, rank_bits.next_multiple_of(8));
        builder.require(lead.plus(classes, score).plus(bonus(class), Var::ONE), best);
    }
}
