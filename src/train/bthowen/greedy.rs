//! Greedy selection: each candidate is kept if it meets α and β, and is unlike those kept before.

use super::{
    counter::{Bleached, Counter, STRIDE},
    thresholded::Group,
};
use crate::train::{Observer, Progress, TrainError, recipe::Greedy};
use rayon::prelude::*;
use std::ops::ControlFlow;

/// The search gives up after this many draws of candidates in a row add nothing.
const PATIENCE: usize = 5;

struct Search<'a> {
    counter: &'a Counter<'a>,
    settings: &'a Greedy,
    wanted: Option<usize>,
    chosen: Vec<Bleached>,
}

/// Goes through `groups`, and then through what `redraw` gives until there are enough to keep.
pub(super) fn choose(
    counter: &Counter<'_>,
    settings: &Greedy,
    mut groups: Vec<Group>,
    mut redraw: impl FnMut() -> Option<Vec<Group>>,
    observe: Observer<'_>,
) -> Result<Vec<Bleached>, TrainError> {
    let wanted = settings.criteria.keep.map(usize::from);
    let mut search = Search { counter, settings, wanted, chosen: Vec::new() };
    let mut idle_draws = 0;
    loop {
        let before = search.chosen.len();
        let flow = search.consider(&groups, observe);
        let found = search.chosen.len();
        if flow.is_break() {
            return if found == 0 { Err(TrainError::Stopped) } else { Ok(search.chosen) };
        }
        let too_few = TrainError::too_few_features(found, &settings.criteria);
        if wanted.is_none() {
            return if found == 0 { Err(too_few) } else { Ok(search.chosen) };
        }
        idle_draws = if found > before { 0 } else { idle_draws + 1 };
        if idle_draws == PATIENCE {
            return Err(too_few);
        }
        groups = redraw().ok_or(too_few)?;
    }
}

impl Search<'_> {
    /// Keeps the groups that qualify. Breaks when it has enough, or is told to stop.
    fn consider(&mut self, groups: &[Group], observe: Observer<'_>) -> ControlFlow<()> {
        let mut tried = 0;
        for some in groups.chunks(STRIDE) {
            for feature in self.significant(some) {
                if !self.has_enough() && self.is_new(&feature.counted.bits) {
                    self.chosen.push(feature);
                }
            }
            tried += some.len();
            let (done, total) = match self.wanted {
                Some(wanted) => (self.chosen.len(), wanted),
                None => (tried, groups.len()),
            };
            observe(Progress { done, total, validation: None })?;
            if self.has_enough() {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }

    fn significant(&self, groups: &[Group]) -> Vec<Bleached> {
        let Self { counter, settings, .. } = self;
        let counted = groups.par_iter().map(|bits| counter.count(bits));
        counted.filter_map(|counted| counter.bleach_alone(counted, &settings.criteria)).collect()
    }

    fn has_enough(&self) -> bool {
        self.wanted == Some(self.chosen.len())
    }

    fn is_new(&self, bits: &[usize]) -> bool {
        let most_shared = self.settings.overlap * bits.len() as f32;
        self.chosen.iter().all(|other| {
            let shared = other.counted.bits.iter().filter(|bit| bits.contains(bit)).count();
            shared as f32 <= most_shared
        })
    }
}
