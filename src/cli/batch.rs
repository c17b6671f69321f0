use super::{
    files::{DataPath, TextEncoding},
    output::{Output, note},
    progress::{advance, progress_bar},
    prove::ProveOptions,
};
use crate::batch::{Batch, Event, Failure, Outcome, Replaced, Shard};
use anyhow::Result;
use indicatif::ProgressBar;
use serde_json::json;
use std::{num::NonZeroUsize, path::PathBuf};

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
    encoding: TextEncoding,
    #[command(flatten)]
    options: ProveOptions,
}

impl ProveBatch {
    pub(super) fn run(self, output: Output) -> Result<bool> {
        let model = match self.options.model.model {
            Some(_) => self.options.model.load()?,
            None => Batch::built_in_model_for(&self.output),
        };
        let data = DataPath::new(&self.data)?;
        let batch = Batch {
            model: &model,
            data: data.path(),
            charset: self.encoding.charset(),
            output: &self.output,
            variant: self.options.circuit.variant(self.aggregate),
            disclosure: self.options.disclosure(model.readout())?,
            backend: self.options.backend,
            limit: self.limit,
            shard: self.shard,
        };
        let bar = progress_bar(0);
        let Outcome { proved, already_done, failed, replaced, secrets } =
            batch.run(|event| show(event, &bar))?;
        drop(bar);

        let place = self.output.display();
        let mut lines = vec![
            format!(
                "Proved {proved} samples; {already_done} were already done, and {} failed.",
                failed.len()
            ),
            format!("The proofs in {place} are safe to share. {} is secret.", secrets.display()),
        ];
        if batch.disclosure.bound.is_some() && !self.aggregate && !failed.is_empty() {
            lines.push("Their numbers show which samples have no proof of the bound; --aggregate hides that.".into());
        }
        let replaced = replaced.iter().map(|Replaced { file, flaw, kept_as }| {
            let [file, kept_as] = [file, kept_as].map(|path| path.to_string_lossy());
            json!({ "file": file, "reason": flaw.to_string(), "kept_as": kept_as })
        });
        let json = json!({
            "proved": proved, "already_done": already_done, "failed": failed,
            "replaced": replaced.collect::<Vec<_>>(),
        });
        output.result(json, lines)?;
        Ok(failed.is_empty())
    }
}

fn show(event: Event<'_>, bar: &ProgressBar) {
    let say = |line: String| bar.suspend(|| note(line));
    match event {
        Event::Started { samples } => bar.set_length(samples as u64),
        Event::Replaced(Replaced { file, flaw, kept_as }) => say(format!(
            "{} is done again, since {flaw}. It was kept as {}.",
            file.display(),
            kept_as.display()
        )),
        Event::Proving { adapter } => {
            if let Some(adapter) = adapter {
                say(format!("Proving on {adapter}."));
            }
            bar.reset_eta();
        }
        Event::Failed(Failure { index, error }) => {
            say(format!("sample {index}: {error}"));
            bar.dec_length(1);
        }
        Event::Advanced(samples) => advance(bar, bar.position() + samples as u64),
    }
}
