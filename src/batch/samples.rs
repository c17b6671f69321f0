//! The samples of a run, read a group at a time so that memory does not grow with the data.

use super::{Batch, error::BatchError, report::Failure};
use crate::{
    input::{Raw, Source, Split},
    model::{Bound, Model},
};
use rayon::prelude::*;
use std::str::FromStr;

/// Every Nth sample, so that N runs can share a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(super) remainder: usize,
    pub(super) count: usize,
}

impl Shard {
    /// Every sample.
    pub const ALL: Self = Self { remainder: 0, count: 1 };

    /// The samples whose index leaves the same remainder as `index` when divided by `count`.
    /// So `index` may run from 0 to `count` − 1, or from 1 to `count`.
    pub fn new(index: usize, count: usize) -> Option<Self> {
        (count > 0 && index <= count).then(|| Self { remainder: index % count, count })
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/');
        let shard =
            numbers.and_then(|(index, count)| Self::new(index.parse().ok()?, count.parse().ok()?));
        shard.ok_or("expected I/N, such as 2/8, with N positive and I at most N")
    }
}

pub(super) struct Sample {
    /// Its place in the data.
    pub(super) index: usize,
    pub(super) input: Vec<u8>,
}

pub(super) struct Samples {
    pub(super) source: Source,
    /// Samples from this index on are left out.
    pub(super) end: usize,
    pub(super) shard: Shard,
    model: Model,
    /// A sample outside it has no proof.
    bound: Option<Bound>,
}

impl Samples {
    pub(super) fn open(batch: &Batch<'_>) -> Result<Self, BatchError> {
        let Batch { model, data, charset, limit, shard, .. } = *batch;
        let source = Source::open(data, Split::Test, model.input(), charset)?;
        let end = limit.map_or(source.count(), |limit| source.count().min(limit.get()));
        // A header may promise more samples than its file holds.
        for raw in source.samples()?.take(end) {
            raw?;
        }
        Ok(Self { source, end, shard, model: model.clone(), bound: batch.disclosure.bound })
    }

    /// The indices that this run is to prove.
    pub(super) fn own(&self) -> impl ExactSizeIterator<Item = usize> + use<> {
        (self.shard.remainder..self.end).step_by(self.shard.count)
    }

    pub(super) fn is_own(&self, index: usize) -> bool {
        index < self.end && index % self.shard.count == self.shard.remainder
    }

    /// Calls `visit` with the provable samples among rising `indices`, `size` at a time but for
    /// the last group, and lists the others.
    pub(super) fn for_each_group(
        &self,
        indices: impl Iterator<Item = usize>,
        size: usize,
        visit: impl FnMut(Vec<Sample>) -> Result<(), BatchError>,
    ) -> Result<Vec<Failure>, BatchError> {
        self.for_each_group_within(self.bound, indices, size, visit)
    }

    /// As [`Samples::for_each_group`], with another bound than the job's.
    pub(super) fn for_each_group_within(
        &self,
        bound: Option<Bound>,
        indices: impl Iterator<Item = usize>,
        size: usize,
        mut visit: impl FnMut(Vec<Sample>) -> Result<(), BatchError>,
    ) -> Result<Vec<Failure>, BatchError> {
        let mut all = self.source.samples()?.enumerate();
        let mut wanted = indices.map_while(|wanted| all.find(|(index, _)| *index == wanted)).fuse();
        let mut group = Vec::new();
        let mut failed = Vec::new();
        loop {
            let raws: Vec<_> = wanted.by_ref().take(size - group.len()).collect();
            if raws.is_empty() {
                break;
            }
            let read = raws.into_par_iter().map(|(index, raw)| {
                let input = raw
                    .map_err(|error| error.to_string())
                    .and_then(|raw| self.input(index, &raw, bound));
                (index, input)
            });
            for (index, input) in read.collect::<Vec<_>>() {
                match input {
                    Ok(input) => group.push(Sample { index, input }),
                    Err(error) => failed.push(Failure { index, error }),
                }
            }
            if group.len() == size {
                visit(std::mem::take(&mut group))?;
            }
        }
        if !group.is_empty() {
            visit(group)?;
        }
        Ok(failed)
    }

    /// A sample's input, or why it has no proof.
    fn input(&self, index: usize, raw: &Raw, bound: Option<Bound>) -> Result<Vec<u8>, String> {
        let input = self.source.input(index, raw).map_err(|error| error.to_string())?;
        if let Some(bound) = bound {
            let scores = self.model.scores(&input).map_err(|error| error.to_string())?;
            // The number itself is private, and a report of failures may be passed on.
            bound.require(self.model.readout(), &scores).or(Err("it is outside the bound"))?;
        }
        Ok(input)
    }
}

pub(super) fn inputs(samples: &[Sample]) -> Vec<&[u8]> {
    samples.iter().map(|sample| sample.input.as_slice()).collect()
}
