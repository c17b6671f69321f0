//! Lays several MSM plans side by side, so that one dispatch does a pass of them all.

use crate::compute::msm::{Groups, Plan};
use rayon::prelude::*;
use std::ops::Range;

/// The words of a [`Share`] before its ends.
const HEADER: usize = 4;

pub(super) struct Schedule {
    pub(super) passes: Vec<Pass>,
    /// The last of the sums, which are every plan's places, next to each other to be read in one go.
    pub(super) answers: Range<usize>,
}

pub(super) struct Pass {
    /// msm.wgsl's `work`: where each plan's share starts, and then the shares.
    pub(super) work: Vec<u32>,
    /// In any one share.
    pub(super) most_groups: usize,
}

/// One plan's part in a pass.
struct Share<'a> {
    groups: &'a Groups,
    /// Where the sums start that the plan's sources count from.
    own_sums: usize,
    first_result: usize,
}

impl Schedule {
    pub(super) fn of<const FAN_IN: usize>(plans: &[Plan<FAN_IN>]) -> Self {
        let idle = Groups::default();
        let places: Vec<_> = plans.iter().map(places).collect();
        let additions = plans.iter().map(|plan| plan.passes.len()).max().unwrap_or(0);
        let all_sums = plans.iter().map(Plan::sums).sum();

        let mut shares: Vec<Vec<Share<'_>>> = (0..=additions).map(|_| Vec::new()).collect();
        let mut next_sum = 0;
        let mut answers = all_sums..all_sums;
        for (plan, places) in plans.iter().zip(&places) {
            let own_sums = next_sum;
            for (number, pass) in shares[..additions].iter_mut().enumerate() {
                let groups = plan.passes.get(number).unwrap_or(&idle);
                pass.push(Share { groups, own_sums, first_result: next_sum });
                next_sum += groups.ends.len();
            }
            shares[additions].push(Share { groups: places, own_sums, first_result: answers.end });
            answers.end += places.ends.len();
        }
        Self { passes: shares.par_iter().map(|shares| Pass::of(shares)).collect(), answers }
    }
}

/// A group for each of a plan's places, which only copies it.
fn places<const FAN_IN: usize>(plan: &Plan<FAN_IN>) -> Groups {
    let mut places = Groups::default();
    for &place in plan.places.iter().flatten() {
        places.push(place);
    }
    places
}

impl Pass {
    fn of(shares: &[Share<'_>]) -> Self {
        let words =
            |share: &Share<'_>| HEADER + share.groups.ends.len() + share.groups.sources.len();
        let mut work = vec![0; shares.len()];
        work.reserve(shares.iter().map(words).sum());
        for (number, &Share { groups, own_sums, first_result }) in shares.iter().enumerate() {
            work[number] = work.len() as u32;
            // The 0 is where the first group starts.
            let header: [_; HEADER] = [own_sums, first_result, groups.ends.len(), 0];
            work.extend(header.map(|word| word as u32));
            work.extend(&groups.ends);
            work.extend(&groups.sources);
        }
        let most_groups = shares.iter().map(|share| share.groups.ends.len()).max().unwrap_or(0);
        Self { work, most_groups }
    }
}
