mod aggregate;
mod store;

use super::{
    files::DataPath,
    output::{Output, note},
    progress::{advance, progress_bar},
    prove::ProveOptions,
};
use crate::{
    compute,
    input::{Source, Split},
    model::Model,
    prover::{Backend, Disclosure, Prover},
};
use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use pollster::block_on;
use rayon::prelude::*;
use serde_json::json;
use std::{num::NonZeroUsize, path::PathBuf, str::FromStr, sync::mpsc, thread};
use store::{Store, Terms};

/// The advice cells of the proofs that are in flight at once. Memory grows with this.
const CELLS_IN_FLIGHT: usize = 1 << 18;

/// Prove every sample of a data set. Run it again to carry on after any interruption.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  zkwnn prove-batch t10k-images-idx3-ubyte.gz -o proofs --limit 1000
  zkwnn prove-batch pictures/ -o all.proof --aggregate
  parallel zkwnn prove-batch pictures/ -o proofs --shard {}/4 ::: 1 2 3 4")]
pub(super) struct ProveBatch {
    /// A folder of pictures, an IDX file, strokes or a table. It needs no labels.
    data: PathBuf,
    /// The folder for the proofs, or with --aggregate, the file. Secrets go to OUTPUT.openings/.
    #[arg(short, long)]
    output: PathBuf,
    /// Take only the first N samples.
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Write one smaller proof of all samples.
    #[arg(long)]
    aggregate: bool,
    /// Take every Nth sample, from number I. I may run from 1 to N or from 0 to N − 1.
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    options: ProveOptions,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
struct Shard {
    remainder: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = anyhow::Error;
    fn from_str(text: &str) -> Result<Self> {
        let (index, count) = text.split_once('/').context("expected I/N, such as 2/8")?;
        let (index, count): (usize, usize) = (index.parse()?, count.parse()?);
        ensure!(count > 0 && index <= count, "N must be positive, and I at most N");
        Ok(Self { remainder: index % count, count })
    }
}

/// An input and its index in the data.
type Sample = (usize, Vec<u8>);

/// One run of the command.
struct Run {
    model: Model,
    source: Source,
    store: Store,
    disclosure: Disclosure,
    backend: Backend,
    /// Samples from this index on are left out.
    end: usize,
    shard: Shard,
    bar: ProgressBar,
}

#[derive(Default)]
struct Tally {
    proved: usize,
    already_done: usize,
    failed: Vec<(usize, String)>,
}

impl ProveBatch {
    pub(super) fn run(self, output: Output) -> Result<bool> {
        let (model, disclosure) = (self.options.model.load()?, self.options.disclosure());
        disclosure.check()?;
        let real = [&self.data, &self.output].map(|path| path.canonicalize().ok());
        if let [Some(data), Some(output)] = real {
            ensure!(
                !data.starts_with(output),
                "{} holds the private inputs, so it could not be shared; use a new output",
                self.output.display()
            );
        }
        let data = DataPath::new(&self.data)?;
        let source = Source::open(data.path(), Split::Test, model.input())?;
        let end = self.limit.map_or(source.count(), |limit| source.count().min(limit.get()));
        // A header may promise more samples than its file holds.
        source.samples()?.take(end).try_for_each(|raw| raw.map(drop))?;
        let variant = self.options.circuit.variant(self.aggregate);
        let job = Terms {
            model: model.digest().to_string(),
            variant,
            disclosure: disclosure.clone(),
            samples: source.count(),
            aggregate: self.aggregate.then_some((end, self.shard)),
        };
        let store = Store::open(&self.output, job)?;
        store.write_manifest(&source, end)?;

        let bar = progress_bar((self.shard.remainder..end).step_by(self.shard.count).len());
        let run = Run {
            model,
            source,
            store,
            disclosure,
            backend: self.options.backend,
            end,
            shard: self.shard,
            bar,
        };
        let Tally { proved, already_done, failed } =
            if self.aggregate { run.aggregate()? } else { run.separately()? };
        run.bar.finish_and_clear();

        let (place, secrets) = (self.output.display(), run.store.secrets().display());
        let lines = [
            format!(
                "Proved {proved} samples; {already_done} were already done, and {} failed.",
                failed.len()
            ),
            format!("The proofs in {place} are safe to share. {secrets} is secret."),
        ];
        let failures: Vec<_> =
            failed.iter().map(|(index, error)| json!({ "index": index, "error": error })).collect();
        output.result(
            json!({ "proved": proved, "already_done": already_done, "failed": failures }),
            lines,
        )?;
        Ok(failed.is_empty())
    }
}

impl Run {
    /// Calls `visit` with this run's readable samples, up to `size` at a time, and lists the rest.
    fn for_each_group(
        &self,
        size: usize,
        mut visit: impl FnMut(Vec<Sample>) -> Result<()>,
    ) -> Result<Vec<(usize, String)>> {
        let Shard { remainder, count } = self.shard;
        let mut samples =
            self.source.samples()?.enumerate().take(self.end).skip(remainder).step_by(count);
        let (mut group, mut failed) = (Vec::new(), Vec::new());
        loop {
            let raw: Vec<_> = samples.by_ref().take(size - group.len()).collect();
            let is_last = raw.is_empty();
            let read = raw
                .into_par_iter()
                .map(|(index, raw)| (index, raw.and_then(|raw| self.source.input(index, &raw))));
            for (index, input) in read.collect::<Vec<_>>() {
                match input {
                    Ok(input) => group.push((index, input)),
                    Err(error) => failed.push((index, error.to_string())),
                }
            }
            if group.len() == size || is_last && !group.is_empty() {
                visit(std::mem::take(&mut group))?;
            }
            if is_last {
                return Ok(failed);
            }
        }
    }

    fn report_failures(&self, failed: &[(usize, String)]) {
        self.bar.suspend(|| {
            failed.iter().for_each(|(index, error)| note(format!("sample {index}: {error}")))
        });
    }

    fn advance(&self, samples: usize) {
        advance(&self.bar, self.bar.position() + samples as u64);
    }

    /// A prover, and how many inputs it should hold at once when `cells` advice cells may be.
    fn prover(&self, cells: usize) -> Result<(Prover, usize)> {
        let cpu = block_on(Prover::new(&self.model, self.store.job.variant, Backend::Cpu))?;
        let layout = cpu.circuit().layout();
        let size = (cells / (layout.rows() * layout.advice_columns())).clamp(1, 64);
        let prover = block_on(cpu.on(self.backend, size))?;
        self.bar.suspend(|| {
            prover.adapter().into_iter().for_each(|name| note(format!("Proving on {name}.")))
        });
        self.bar.reset_eta();
        Ok((prover, size))
    }

    /// A shard never meets another's samples, so it would not notice other data without this.
    fn check_data(&self) -> Result<()> {
        let finished = self.store.some_finished(self.source.count());
        let samples =
            self.source.samples()?.enumerate().take(finished.last().map_or(0, |last| last + 1));
        for (index, raw) in samples.filter(|(index, _)| finished.contains(index)) {
            self.store.holds(&(index, self.source.input(index, &raw?)?), &self.model)?;
        }
        Ok(())
    }

    fn separately(&self) -> Result<Tally> {
        self.check_data()?;
        let (prover, size) = self.prover(CELLS_IN_FLIGHT * compute::threads().div_ceil(8))?;
        let (mut tally, (finished, to_write)) = (Tally::default(), mpsc::sync_channel(1));
        thread::scope(|scope| {
            // Waiting for the disk overlaps the next proofs.
            let writer =
                scope.spawn(|| to_write.into_iter().try_for_each(|proofs| self.store.save(proofs)));
            let proving = self.for_each_group(size, |group| {
                let (count, mut missing) = (group.len(), Vec::new());
                for sample in group {
                    missing.extend((!self.store.holds(&sample, &self.model)?).then_some(sample));
                }
                let inputs: Vec<_> = missing.iter().map(|(_, input)| input.as_slice()).collect();
                let proofs = block_on(prover.prove_each(&inputs, &self.disclosure))?;
                finished.send(missing.iter().map(|(index, _)| *index).zip(proofs).collect())?;
                tally.proved += missing.len();
                tally.already_done += count - missing.len();
                self.advance(count);
                Ok(())
            });
            drop(finished);
            writer.join().expect("the writer does not panic")?;
            tally.failed = proving?;
            self.report_failures(&tally.failed);
            Ok(tally)
        })
    }
}
