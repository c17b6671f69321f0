//! Proves every sample of a data set, in a job that carries on after any interruption.
//!
//! The output, a folder of proofs or one aggregate, is safe to share. Openings and all else that
//! is private go to a folder beside it. Earlier work is checked before it counts as done, and
//! whatever has to be done again is kept among the secrets.

mod aggregate;
mod audit;
mod error;
mod place;
mod race;
mod report;
mod run;
mod samples;
mod separate;
mod store;
mod terms;

use crate::{
    circuit::Variant,
    disk,
    format::v1,
    input::Charset,
    model::Model,
    proof::Key,
    prover::{Backend, Disclosure},
};
pub use error::BatchError;
pub use report::{Event, Failure, Flaw, Outcome, Replaced};
use run::Run;
use samples::Samples;
pub use samples::Shard;
use std::{num::NonZeroUsize, path::Path};
use store::Store;
use terms::Terms;

/// A job. Running the same one again does only what is left.
pub struct Batch<'a> {
    /// The model.
    pub model: &'a Model,
    /// A folder of pictures, an IDX file, strokes or a table. It needs no labels.
    pub data: &'a Path,
    /// Its encoding, if it is a table.
    pub charset: Charset,
    /// The folder for the proofs or, for an aggregate, its file.
    pub output: &'a Path,
    /// The kind of proof, which says whether there is one aggregate.
    pub variant: Variant,
    /// What every proof makes public.
    pub disclosure: Disclosure,
    /// Where to compute.
    pub backend: Backend,
    /// Samples from this index on are left out.
    pub limit: Option<NonZeroUsize>,
    /// This run's share of the samples.
    pub shard: Shard,
}

impl Batch<'_> {
    /// The built-in model, or the earlier one if a job that writes to `output` was begun with that.
    pub fn built_in_model_for(output: &Path) -> Model {
        let record = disk::read(&disk::secrets_of(output).join(disk::JOB_FILE)).unwrap_or_default();
        match serde_json::from_slice::<v1::Job>(&record) {
            Ok(job) if job.model == Key::EARLIER_MODEL.to_string() => Model::earlier_digits(),
            _ => Model::digits(),
        }
    }

    /// Proves what is not yet proved, and tells `observe` how that goes.
    pub fn run(&self, observe: impl Fn(Event<'_>)) -> Result<Outcome, BatchError> {
        self.disclosure.check(self.model.readout())?;
        let samples = Samples::open(self)?;
        let terms = Terms::new(self.model, self.variant, &self.disclosure, &samples);
        let store = Store::open(self.output, self.data, terms)?;
        store.write_manifest(&samples)?;

        observe(Event::Started { samples: samples.own().len() });
        let run = Run::new(self.model, self.backend, samples, store, &observe);
        if self.variant.aggregate { aggregate::prove(&run) } else { separate::prove(&run) }
    }
}
