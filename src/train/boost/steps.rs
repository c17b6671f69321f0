//! One count of progress over all trials and the last run.

use crate::train::{Observer, Progress};

/// Each stage counts as this many steps.
const STEPS_PER_STAGE: usize = 100;
/// The most rounds between two reports.
const LONGEST_STRIDE: usize = 10;

pub(super) struct Steps<'a> {
    observe: Observer<'a>,
    stages: usize,
    started: usize,
    /// The rounds that the present stage has done, and the most that it will.
    rounds: usize,
    most_rounds: usize,
    is_stopped: bool,
}

impl<'a> Steps<'a> {
    pub(super) fn new(observe: Observer<'a>, stages: usize) -> Self {
        Self { observe, stages, started: 0, rounds: 0, most_rounds: 0, is_stopped: false }
    }

    pub(super) fn start_stage(&mut self, most_rounds: usize) {
        self.started += 1;
        self.rounds = 0;
        self.most_rounds = most_rounds;
    }

    /// Tells the observer that more rounds are done.
    pub(super) fn advance(&mut self, rounds: usize) {
        self.rounds += rounds;
        let in_stage = (STEPS_PER_STAGE * self.rounds).div_ceil(self.most_rounds);
        let done = STEPS_PER_STAGE * (self.started - 1) + in_stage;
        let total = STEPS_PER_STAGE * self.stages;
        self.is_stopped |= (self.observe)(Progress { done, total, validation: None }).is_break();
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.is_stopped
    }
}

/// Cuts some rounds into the stretches between two reports.
pub(super) fn strides(rounds: usize) -> impl Iterator<Item = usize> {
    let stride = rounds.div_ceil(STEPS_PER_STAGE).min(LONGEST_STRIDE);
    (0..rounds).step_by(stride).map(move |first| stride.min(rounds - first))
}
