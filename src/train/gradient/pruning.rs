//! Training may start with more filters than it keeps, and drop a few of the least useful at a time.
//!
//! A filter's worth is how much the loss would fall if its votes counted for more. Weights are
//! bounded, so that stays high for a filter that has more to say than they allow.

use super::shard::Shard;
use std::ops::Range;

/// The part of training over which filters are dropped.
const PRUNING: Range<f32> = 0.05..0.4;
/// They go at this many evenly spaced moments.
const CUTS: f32 = 60.0;
/// The share of its worth that a filter keeps past a cut, which changes what the rest are needed for.
const MEMORY: f32 = 0.8;

/// How many of `surplus` filters are left when `done` of training has passed. Most go early, while
/// the worthless are easily told.
pub(super) fn surplus_left(surplus: usize, done: f32) -> usize {
    let progress = ((done - PRUNING.start) / (PRUNING.end - PRUNING.start)).clamp(0.0, 1.0);
    let to_go = 1.0 - (progress * CUTS).ceil() / CUTS;
    (surplus as f32 * to_go * to_go) as usize
}

/// For each shard and each of its filters, whether it is among the `count` that are worth most.
pub(super) fn worthiest(shards: &[Shard], count: usize) -> Vec<Vec<bool>> {
    let mut ranking = Vec::new();
    for (shard, Shard { worths, .. }) in shards.iter().enumerate() {
        ranking.extend(worths.iter().enumerate().map(|(filter, &worth)| (worth, shard, filter)));
    }
    ranking.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut chosen: Vec<_> = shards.iter().map(|shard| vec![false; shard.filters()]).collect();
    for &(_, shard, filter) in &ranking[..count] {
        chosen[shard][filter] = true;
    }
    chosen
}

/// Leaves `count` filters.
pub(super) fn cut(shards: &mut Vec<Shard>, count: usize) {
    let chosen = worthiest(shards, count);
    for (shard, chosen) in shards.iter_mut().zip(chosen) {
        shard.retain(&chosen);
        shard.worths.iter_mut().for_each(|worth| *worth *= MEMORY);
    }
    shards.retain(|shard| shard.filters() > 0);
}
