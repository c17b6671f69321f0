//! A proof of each sample, in a folder that several shards may share.

use super::{
    audit::Auditor,
    error::BatchError,
    race::Race,
    report::{Event, Flaw, Outcome},
    run::Run,
    samples::{self, Sample},
    store::{self, Store},
};
use crate::{
    compute,
    disk::{self, DiskError},
    prover::Proved,
};
use rayon::prelude::*;
use std::{collections::HashSet, slice, thread};

/// The advice cells in flight at once, for every eight threads. Memory grows with this.
const CELLS_IN_FLIGHT: usize = 1 << 18;
/// Earlier proofs that are verified together.
const AUDITED_AT_ONCE: usize = 256;
/// A shard checks this many of the others' proofs, or it would not notice that its data differs.
const OTHERS_AUDITED: usize = 8;

pub(super) fn prove(run: &Run<'_>) -> Result<Outcome, BatchError> {
    let mut outcome = run.outcome();
    let Audit { done, flawed } = audit(run)?;
    for (index, flaw) in flawed {
        let _lock = run.store.lock()?;
        let path = run.store.proof_path(index);
        // Another run may have got there first.
        if path.exists() {
            outcome.replaced.push(run.set_aside(&path, &disk::proof_name(index), flaw)?);
        }
    }
    outcome.already_done = done.len();
    if done.len() < run.samples.own().len() {
        prove_rest(run, &done, &mut outcome)?;
    }
    Ok(outcome)
}

/// What earlier runs left of this shard's proofs.
#[derive(Default)]
struct Audit {
    done: HashSet<usize>,
    flawed: Vec<(usize, Flaw)>,
}

/// Changes nothing, so that other data is refused before any file has moved.
fn audit(run: &Run<'_>) -> Result<Audit, BatchError> {
    let Run { samples, store, .. } = run;
    let mut present = store.proved()?;
    present.retain(|&index| index < samples.source.count());
    let (mut indices, others): (Vec<_>, Vec<_>) =
        present.into_iter().partition(|&index| samples.is_own(index));
    indices.extend(others.into_iter().take(OTHERS_AUDITED));
    indices.sort_unstable();

    let auditor = Auditor::new(run.model, store);
    let mut audit = Audit::default();
    // A sample that cannot be read is reported when its turn to be proved comes. One that is
    // now outside the bound has changed, and must be compared with its proof like any other.
    samples.for_each_group_within(None, indices.into_iter(), AUDITED_AT_ONCE, |group| {
        let proofs = group.iter().map(|sample| store::read_proof(&store.proof_path(sample.index)));
        let verified = auditor.verify(proofs.collect::<Result<_, _>>()?);
        let flaws = verified.par_iter().zip(&group).map(|(verified, sample)| match verified {
            Some(verified) => auditor.compare(verified, 0, slice::from_ref(sample)),
            None => Ok(Some(Flaw::Proof)),
        });
        let flaws: Vec<_> = flaws.collect();

        let done_before = audit.done.len();
        for (sample, flaw) in group.iter().zip(flaws) {
            match flaw? {
                _ if !samples.is_own(sample.index) => {}
                Some(flaw) => audit.flawed.push((sample.index, flaw)),
                None => _ = audit.done.insert(sample.index),
            }
        }
        (run.observe)(Event::Advanced(audit.done.len() - done_before));
        Ok(())
    })?;
    Ok(audit)
}

fn prove_rest(
    run: &Run<'_>,
    done: &HashSet<usize>,
    outcome: &mut Outcome,
) -> Result<(), BatchError> {
    let store = &run.store;
    let cpu = run.cpu_prover()?;
    let cells = CELLS_IN_FLIGHT * compute::threads().div_ceil(8);
    let layout = cpu.circuit().layout();
    let size = (cells / (layout.rows() * layout.advice_columns())).clamp(1, 64);
    let groups = (run.samples.own().len() - done.len()).div_ceil(size);
    let mut race = Race::start(run, cpu, groups)?;

    let rest = run.samples.own().filter(|index| !done.contains(index));
    thread::scope(|scope| {
        // Waiting for the disk overlaps the next proofs.
        let mut writing: Option<thread::ScopedJoinHandle<'_, _>> = None;
        let wait = |writer: Option<thread::ScopedJoinHandle<'_, _>>| {
            writer.map_or(Ok(()), |writer| writer.join().expect("the writer does not panic"))
        };
        outcome.failed = run.samples.for_each_group(rest, size, |group| {
            let inputs = samples::inputs(&group);
            let proofs =
                race.prove(&inputs, |prover| prover.prove_each(&inputs, &store.terms.disclosure))?;
            wait(writing.take())?;
            outcome.proved += group.len();
            (run.observe)(Event::Advanced(group.len()));
            writing = Some(scope.spawn(move || save(store, &group, proofs)));
            Ok(())
        })?;
        wait(writing)?;
        run.report_failures(&outcome.failed);
        Ok(())
    })
}

fn save(store: &Store, samples: &[Sample], proofs: Vec<Proved>) -> Result<(), DiskError> {
    let _lock = store.lock()?;
    for (sample, Proved { proof, opening, .. }) in samples.iter().zip(proofs) {
        // Another run may have got there first.
        let path = store.proof_path(sample.index);
        if !path.exists() {
            store.publish(&path, &proof.to_bytes(), slice::from_ref(sample), opening.as_slice())?;
        }
    }
    Ok(())
}
