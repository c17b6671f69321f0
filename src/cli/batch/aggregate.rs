//! One proof of many samples. Finished chunks wait beside the secrets until all are there.

use super::{CELLS_IN_FLIGHT, Run, Tally, store::SAMPLES_CHANGED};
use crate::{
    cli::files::{self, Readers},
    proof::{Job, Proof},
    prover::random_bytes,
};
use anyhow::{Result, ensure};
use pollster::block_on;
use std::fs;

impl Run {
    pub(super) fn aggregate(&self) -> Result<Tally> {
        let (store, _lock) = (&self.store, self.store.lock()?);
        let (prover, size) = self.prover(5 * CELLS_IN_FLIGHT)?;
        // Every chunk says how many there are, so the readable samples are counted first.
        let (mut count, mut order) = (0, String::new());
        let failed = self.for_each_group(size, |group| {
            order.extend(group.iter().map(|(index, _)| format!("{index}\n")));
            count += 1;
            Ok(())
        })?;
        self.report_failures(&failed);
        self.bar.dec_length(failed.len() as u64);
        ensure!(count > 0, "there is no sample to prove");

        let waiting = store.secrets().join("chunks");
        let path = |index: u32| waiting.join(index.to_string());
        let finished = store
            .output
            .exists()
            .then(|| files::parse(&store.output, Proof::from_bytes))
            .transpose()?;
        let mut finished = finished.map(|proof| proof.chunks().to_vec().into_iter());
        fs::create_dir_all(&waiting)?;

        let mut tally = Tally { failed, ..Tally::default() };
        let secret = waiting.join("job");
        if !secret.exists() {
            files::write(&secret, &random_bytes::<32>()?, Readers::Owner)?;
        }
        let job = Job::new(files::parse(&secret, |bytes| bytes.try_into())?);
        let mut place = job.place(0, count);
        self.for_each_group(size, |group| {
            let earlier = match &mut finished {
                Some(chunks) => chunks.next(),
                None if path(place.index).exists() => {
                    files::parse(&path(place.index), Proof::from_bytes)?.chunks().last().cloned()
                }
                None => None,
            };
            if let Some(chunk) = earlier {
                place.job = chunk
                    .statement
                    .place
                    .filter(|_| finished.is_some() && place.index == 0)
                    .map_or(place.job, |first| first.job);
                ensure!(chunk.statement.place == Some(place), SAMPLES_CHANGED);
                store.check_same(&chunk.statement, &group, &self.model)?;
                tally.already_done += group.len();
            } else {
                ensure!(
                    finished.is_none(),
                    "{} lacks some chunks; use a new output",
                    store.output.display()
                );
                let inputs: Vec<_> = group.iter().map(|(_, input)| input.as_slice()).collect();
                let (chunk, openings) = block_on(prover.prove_chunk(
                    &inputs,
                    &self.disclosure,
                    &job,
                    (place.index, count),
                ))?;
                let openings = group.iter().map(|(index, _)| *index).zip(&openings);
                store.publish(&path(place.index), &chunk.to_bytes(), openings)?;
                tally.proved += group.len();
            }
            place.index += 1;
            self.advance(group.len());
            Ok(())
        })?;
        ensure!(place.index == count, "the samples changed while they were being proved");

        if finished.is_none() {
            files::write(&store.secrets().join("order.txt"), order.as_bytes(), Readers::Owner)?;
            let join = |file: &mut dyn std::io::Write| {
                (0..count).try_for_each(|index| Ok(file.write_all(&fs::read(path(index))?)?))
            };
            files::write_with(&store.output, Readers::Anyone, join)?;
        }
        fs::remove_dir_all(waiting)?;
        Ok(tally)
    }
}
