//! Moves a batch to the GPU, if it is long enough to repay a trial and the GPU wins that.

use super::{error::BatchError, report::Event, run::Run};
use crate::{
    Prover,
    prover::{Backend, ProveError},
};
use std::time::{Duration, Instant};

/// About what it takes to open a GPU and send it the table.
const OPENING: Duration = Duration::from_millis(300);
/// The work that is left must take this many times as long as a trial, which may be in vain.
const PAYBACK: u32 = 4;
/// The group that is timed. The first also pays for fresh memory.
const TIMED_GROUP: usize = 2;

pub(super) struct Race<'a> {
    run: &'a Run<'a>,
    prover: Prover,
    groups: usize,
    proved: usize,
}

impl<'a> Race<'a> {
    /// On the back end that was asked for. `auto` starts on the CPU.
    pub(super) fn start(run: &'a Run<'a>, cpu: Prover, groups: usize) -> Result<Self, BatchError> {
        let prover = if run.backend == Backend::Auto { cpu } else { cpu.on(run.backend, 1)? };
        let race = Self { run, prover, groups, proved: 0 };
        race.announce();
        Ok(race)
    }

    /// Has `prove` do the next group, whose inputs these are.
    pub(super) fn prove<T>(
        &mut self,
        inputs: &[&[u8]],
        prove: impl FnOnce(&Prover) -> Result<T, ProveError>,
    ) -> Result<T, ProveError> {
        let start = Instant::now();
        let proofs = prove(&self.prover)?;
        let time = start.elapsed();
        self.proved += 1;

        if self.run.backend == Backend::Auto
            && self.proved == TIMED_GROUP
            && repays_a_trial(self.groups.saturating_sub(self.proved), time)
            && let Some(gpu) = self.prover.on_faster_gpu(inputs, time)
        {
            self.prover = gpu;
            self.announce();
        }
        Ok(proofs)
    }

    fn announce(&self) {
        (self.run.observe)(Event::Proving { adapter: self.prover.adapter().as_deref() });
    }
}

fn repays_a_trial(groups_left: usize, each: Duration) -> bool {
    each.mul_f64(groups_left as f64) > PAYBACK * (OPENING + each)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trial_is_only_for_a_batch_with_much_left() {
        let repays = |groups, each| repays_a_trial(groups, Duration::from_millis(each));
        assert!(repays(12, 560) && repays(1000, 5));
        assert!(!repays(5, 220) && !repays(4, 60_000) && !repays(100, 5));
    }
}
