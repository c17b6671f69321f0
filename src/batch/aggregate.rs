//! One proof of many samples. Finished chunks wait among the secrets until all are there.

use super::{
    audit::Auditor,
    error::BatchError,
    race::Race,
    report::{Event, Flaw, Outcome},
    run::Run,
    samples::{self, Sample},
    store,
};
use crate::{
    Prover,
    disk::{self, At, DiskError, Holds, Staged},
    proof::Job,
    prover::random_bytes,
};
use std::{
    fs,
    path::PathBuf,
    thread::{self, ScopedJoinHandle},
};

pub(super) fn prove(run: &Run<'_>) -> Result<Outcome, BatchError> {
    let _lock = run.store.lock()?;
    let mut outcome = run.outcome();
    let cpu = run.cpu_prover()?;
    let size = cpu.chunk_size();

    // Every chunk says how many there are, so the readable samples are listed first.
    let mut order = Vec::new();
    outcome.failed = run.samples.for_each_group(run.samples.own(), size, |group| {
        order.extend(group.iter().map(|sample| sample.index));
        Ok(())
    })?;
    run.report_failures(&outcome.failed);
    if order.is_empty() {
        return Err(BatchError::NoSample);
    }

    let aggregate = Aggregate {
        run,
        auditor: Auditor::new(run.model, &run.store),
        waiting: run.store.secrets.join("chunks"),
        order,
        size,
    };
    if aggregate.is_finished(&mut outcome)? {
        outcome.already_done = aggregate.order.len();
    } else {
        let job = aggregate.job()?;
        let missing = aggregate.audit_chunks(&job, &mut outcome)?;
        aggregate.prove_chunks(cpu, &job, &missing, &mut outcome)?;
        aggregate.join()?;
    }
    // The job's secret goes too, so that nobody can ever sign another chunk.
    if aggregate.waiting.exists() {
        fs::remove_dir_all(&aggregate.waiting).writing(&aggregate.waiting)?;
    }
    Ok(outcome)
}

fn wait_for(writer: Option<ScopedJoinHandle<'_, Result<(), DiskError>>>) -> Result<(), DiskError> {
    writer.map_or(Ok(()), |writer| writer.join().expect("writing does not panic"))
}

struct Aggregate<'a> {
    run: &'a Run<'a>,
    auditor: Auditor<'a>,
    /// The folder of finished chunks.
    waiting: PathBuf,
    /// The index of each readable sample.
    order: Vec<usize>,
    /// Samples in each chunk but the last.
    size: usize,
}

impl Aggregate<'_> {
    /// Whether the output is there and good. A bad one is set aside, and cannot be mended chunk
    /// by chunk, since the secret that signed them is gone.
    fn is_finished(&self, outcome: &mut Outcome) -> Result<bool, BatchError> {
        let output = &self.run.store.output;
        if !self.run.store.has_aggregate() {
            return Ok(false);
        }
        let order = self.order_text().into_bytes();
        let earlier_order = store::read(&self.order_path())?;
        let Some(flaw) = self.audit_output()? else {
            if earlier_order != Some(order) {
                self.run.store.keep_damaged(&self.order_path())?;
                self.write_order()?;
            }
            return Ok(true);
        };
        if earlier_order.is_some_and(|earlier| earlier != order) {
            return Err(BatchError::SamplesChanged);
        }
        let name = output.file_name().unwrap_or_default().to_string_lossy();
        outcome.replaced.push(self.run.set_aside(output, &name, flaw)?);
        Ok(false)
    }

    fn audit_output(&self) -> Result<Option<Flaw>, BatchError> {
        let proof = store::read_proof(&self.run.store.output)?;
        let verified = self.auditor.verify(vec![proof]).remove(0);
        let Some(verified) = verified.filter(|all| all.claims().len() == self.order.len()) else {
            return Ok(Some(Flaw::Proof));
        };
        let mut flaw = None;
        self.for_each_chunk(&self.all_chunks(), |number, samples| {
            let first = number as usize * self.size;
            flaw = flaw.or(self.auditor.compare(&verified, first, &samples)?);
            Ok(())
        })?;
        Ok(flaw)
    }

    /// The key that signs the chunks. If its file is damaged, no waiting chunk is this job's.
    fn job(&self) -> Result<Job, BatchError> {
        disk::create_secret_folder(&self.waiting)?;
        let path = self.waiting.join("job");
        if let Some(secret) = store::read(&path)?.and_then(|bytes| bytes.try_into().ok()) {
            return Ok(Job::new(secret));
        }
        let secret = random_bytes()?;
        Staged::new(&path, Holds::Secret, &secret)?.replace()?;
        Ok(Job::new(secret))
    }

    /// Sets bad chunks aside, and lists all that are then missing.
    fn audit_chunks(&self, job: &Job, outcome: &mut Outcome) -> Result<Vec<u32>, BatchError> {
        let is_present = |number: &u32| self.chunk_path(*number).exists();
        let present: Vec<_> = self.all_chunks().into_iter().filter(is_present).collect();
        let mut flawed = Vec::new();
        self.for_each_chunk(&present, |number, samples| {
            if let Some(flaw) = self.audit_chunk(job, number, &samples)? {
                flawed.push((number, flaw));
            } else {
                outcome.already_done += samples.len();
                (self.run.observe)(Event::Advanced(samples.len()));
            }
            Ok(())
        })?;
        for (number, flaw) in flawed {
            let name = format!("chunk-{number}");
            outcome.replaced.push(self.run.set_aside(&self.chunk_path(number), &name, flaw)?);
        }
        Ok(self.all_chunks().into_iter().filter(|number| !is_present(number)).collect())
    }

    fn audit_chunk(
        &self,
        job: &Job,
        number: u32,
        samples: &[Sample],
    ) -> Result<Option<Flaw>, BatchError> {
        let file = store::read_proof(&self.chunk_path(number))?;
        let Some([chunk]) = file.as_ref().map(|file| file.chunks()) else {
            return Ok(Some(Flaw::Proof));
        };
        if !chunk.statement.is_folded() {
            return Ok(Some(Flaw::Unfolded));
        }
        let is_in_place = chunk.statement.place == Some(job.place(number, self.count()))
            && chunk.statement.claims.len() == samples.len();
        match self.auditor.verify_chunk(chunk) {
            Some(verified) if is_in_place => self.auditor.compare(&verified, 0, samples),
            _ => Ok(Some(Flaw::Proof)),
        }
    }

    fn prove_chunks(
        &self,
        cpu: Prover,
        job: &Job,
        numbers: &[u32],
        outcome: &mut Outcome,
    ) -> Result<(), BatchError> {
        let store = &self.run.store;
        let mut race = Race::start(self.run, cpu, numbers.len())?;
        // Each opening waits for the disk, so a chunk is written while the next is proved.
        thread::scope(|scope| {
            let mut writing = None;
            let proved = self.for_each_chunk(numbers, |number, samples| {
                let place = (number, self.count());
                let inputs = samples::inputs(&samples);
                let (chunk, openings) = race.prove(&inputs, |prover| {
                    prover.prove_chunk(&inputs, &store.terms.disclosure, job, place)
                })?;
                wait_for(writing.take())?;
                outcome.proved += samples.len();
                (self.run.observe)(Event::Advanced(samples.len()));

                let path = self.chunk_path(number);
                let publish = move || store.publish(&path, &chunk.to_bytes(), &samples, &openings);
                writing = Some(scope.spawn(publish));
                Ok(())
            });
            wait_for(writing)?;
            proved
        })
    }

    fn write_order(&self) -> Result<(), BatchError> {
        Ok(Staged::new(&self.order_path(), Holds::Secret, self.order_text().as_bytes())?
            .replace()?)
    }

    fn join(&self) -> Result<(), BatchError> {
        self.write_order()?;
        let destination = self.run.store.destination.as_ref().expect("an aggregate has one");
        destination.write_with(|file| {
            for number in self.all_chunks() {
                file.write_all(&disk::read(&self.chunk_path(number))?)
                    .writing(destination.path())?;
            }
            Ok(())
        })
    }

    /// Calls `visit` with each of some rising chunk numbers, and that chunk's samples.
    fn for_each_chunk(
        &self,
        numbers: &[u32],
        mut visit: impl FnMut(u32, Vec<Sample>) -> Result<(), BatchError>,
    ) -> Result<(), BatchError> {
        let chunks: Vec<_> = self.order.chunks(self.size).collect();
        let indices = numbers.iter().flat_map(|&number| chunks[number as usize]).copied();
        let mut numbers = numbers.iter();
        let failed = self.run.samples.for_each_group(indices, self.size, |group| {
            let &number = numbers.next().expect("there are no more groups than chunks");
            // A sample that could be read a moment ago may be gone.
            if !group.iter().map(|sample| &sample.index).eq(chunks[number as usize]) {
                return Err(BatchError::SamplesChanged);
            }
            visit(number, group)
        })?;
        if failed.is_empty() { Ok(()) } else { Err(BatchError::SamplesChanged) }
    }

    fn count(&self) -> u32 {
        self.order.len().div_ceil(self.size) as u32
    }

    fn all_chunks(&self) -> Vec<u32> {
        (0..self.count()).collect()
    }

    fn chunk_path(&self, number: u32) -> PathBuf {
        self.waiting.join(number.to_string())
    }

    fn order_path(&self) -> PathBuf {
        self.run.store.secrets.join("order.txt")
    }

    fn order_text(&self) -> String {
        self.order.iter().map(|index| format!("{index}\n")).collect()
    }
}
