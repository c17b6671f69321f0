//! What one run of a batch works with.

use super::{
    error::BatchError,
    report::{Event, Failure, Flaw, Outcome, Replaced},
    samples::Samples,
    store::Store,
};
use crate::{Prover, model::Model, prover::Backend};
use std::path::Path;

pub(super) struct Run<'a> {
    pub(super) model: &'a Model,
    pub(super) backend: Backend,
    pub(super) samples: Samples,
    pub(super) store: Store,
    pub(super) observe: &'a dyn Fn(Event<'_>),
}

impl<'a> Run<'a> {
    pub(super) fn new(
        model: &'a Model,
        backend: Backend,
        samples: Samples,
        store: Store,
        observe: &'a dyn Fn(Event<'_>),
    ) -> Self {
        Self { model, backend, samples, store, observe }
    }

    pub(super) fn outcome(&self) -> Outcome {
        Outcome { secrets: self.store.secrets.clone(), ..Outcome::default() }
    }

    pub(super) fn cpu_prover(&self) -> Result<Prover, BatchError> {
        Ok(Prover::with(self.model, self.store.terms.variant, Backend::Cpu)?)
    }

    pub(super) fn report_failures(&self, failed: &[Failure]) {
        for failure in failed {
            (self.observe)(Event::Failed(failure));
        }
    }

    /// The store's lock must be held.
    pub(super) fn set_aside(
        &self,
        file: &Path,
        name: &str,
        flaw: Flaw,
    ) -> Result<Replaced, BatchError> {
        let kept_as = self.store.set_aside(file, name)?;
        let replaced = Replaced { file: file.to_owned(), flaw, kept_as };
        (self.observe)(Event::Replaced(&replaced));
        Ok(replaced)
    }
}
