//! The prover for callers that have no executor.

use crate::{
    attest::Credential,
    circuit::{Circuit, Variant},
    model::Model,
    proof::{Chunk, Job, Opening, Proof},
    prover::{self, Backend, Disclosure, ProveError, Proved, random_bytes},
};
use pollster::block_on;
use std::ops::ControlFlow;

/// Proves what one model says. Making one is the set-up; each proof after that is quick.
///
/// It blocks, and threads may share it. [`prover::Prover`] is the same with `async` methods.
pub struct Prover(prover::Prover);

impl Prover {
    /// Sets up for sealed, single proofs on the CPU.
    pub fn new(model: &Model) -> Result<Self, ProveError> {
        Self::with(model, Variant::default(), Backend::Auto)
    }

    /// Sets up with other options. Here [`Backend::Auto`] is the CPU, on which a few proofs take
    /// less time than opening a GPU; [`Prover::on`] times both.
    pub fn with(model: &Model, variant: Variant, backend: Backend) -> Result<Self, ProveError> {
        let backend = if backend == Backend::Auto { Backend::Cpu } else { backend };
        block_on(prover::Prover::new(model, variant, backend)).map(Self)
    }

    /// A prover on another back end, which shares this one's set-up where it can.
    /// [`Backend::Auto`] picks the one that is faster for `batch` proofs at once.
    pub fn on(&self, backend: Backend, batch: usize) -> Result<Self, ProveError> {
        block_on(self.0.on(backend, batch)).map(Self)
    }

    #[cfg(feature = "disk")]
    pub(crate) fn on_faster_gpu(
        &self,
        inputs: &[&[u8]],
        time: std::time::Duration,
    ) -> Option<Self> {
        block_on(self.0.on_faster_gpu_for(inputs, time)).map(Self)
    }

    /// Proves the class of one input.
    pub fn prove(&self, input: &[u8], disclosure: &Disclosure) -> Result<Proved, ProveError> {
        block_on(self.0.prove(input, disclosure))
    }

    /// Proves what the model says about a credential's input, and that its issuer signed that.
    pub fn prove_attested(
        &self,
        credential: &Credential,
        disclosure: &Disclosure,
    ) -> Result<Proved, ProveError> {
        block_on(self.0.prove_attested(credential, disclosure))
    }

    #[cfg(feature = "cli")]
    pub(crate) fn prove_held(
        &self,
        held: &crate::attest::Held,
        disclosure: &Disclosure,
    ) -> Result<Proved, ProveError> {
        block_on(self.0.prove_held(held, disclosure))
    }

    /// Makes a separate proof of each input, which is quicker than making them in turn.
    pub fn prove_each(
        &self,
        inputs: &[&[u8]],
        disclosure: &Disclosure,
    ) -> Result<Vec<Proved>, ProveError> {
        block_on(self.0.prove_each(inputs, disclosure))
    }

    /// Folds any number of inputs into one proof, and gives each one's opening. `observe` is told
    /// before each chunk how many are done, and may stop the work.
    pub fn prove_aggregate(
        &self,
        inputs: &[&[u8]],
        disclosure: &Disclosure,
        mut observe: impl FnMut(usize) -> ControlFlow<()>,
    ) -> Result<(Proof, Vec<Opening>), ProveError> {
        let job = Job::new(random_bytes()?);
        let size = self.chunk_size();
        let count = inputs.len().div_ceil(size) as u32;
        let mut chunks = Vec::new();
        let mut openings = Vec::new();
        for (index, inputs) in (0..).zip(inputs.chunks(size)) {
            if observe(index as usize * size).is_break() {
                return Err(ProveError::Stopped);
            }
            let (chunk, own_openings) =
                self.prove_chunk(inputs, disclosure, &job, (index, count))?;
            chunks.push(chunk);
            openings.extend(own_openings);
        }
        Ok((Proof::from_chunks(chunks).ok_or(ProveError::ChunkSize(0))?, openings))
    }

    /// How many inputs are best folded at once.
    pub fn chunk_size(&self) -> usize {
        self.0.chunk_size()
    }

    /// Folds many inputs into chunk `index` of an aggregate's `count`, and gives each one's opening.
    pub fn prove_chunk(
        &self,
        inputs: &[&[u8]],
        disclosure: &Disclosure,
        job: &Job,
        (index, count): (u32, u32),
    ) -> Result<(Chunk, Vec<Opening>), ProveError> {
        block_on(self.0.prove_chunk(inputs, disclosure, job, (index, count)))
    }

    /// The back end that does the work; never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        self.0.backend()
    }

    /// The name of the GPU in use, marked if it is only software.
    pub fn adapter(&self) -> Option<String> {
        self.0.adapter()
    }

    /// The circuit that is proved.
    pub fn circuit(&self) -> &Circuit {
        self.0.circuit()
    }
}
