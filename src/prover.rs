//! Our prover for halo2's protocol.
//!
//! Given the same random numbers it writes the same bytes as `halo2_proofs::plonk::create_proof`,
//! on every back end, so it hides exactly what that does. Like that prover, it is not constant
//! time: its running time may depend on the input.

mod attested;
mod backend;
mod column;
mod coset;
mod engine;
mod error;
pub(crate) mod fold;
mod inner_product;
mod key;
mod lockstep;
mod lookup;
mod multiopen;
mod permutation;
mod prepare;
mod queries;
mod quotient;
mod reference;
mod rounds;
mod session;
mod task;
#[cfg(test)]
mod tests;
mod witness;

use crate::{
    circuit::{Circuit, Variant},
    compute::Vectors,
    model::Model,
    proof::{Chunk, Job, MAX_CHUNK_CLAIMS, Opening, Proof},
};
pub use backend::Backend;
use engine::Engine;
pub use error::ProveError;
pub use prepare::{Disclosure, random_bytes};
pub(crate) use prepare::{Setting, fresh_rng};
use rand_chacha::ChaCha20Rng;
use std::{sync::Arc, time::Duration};
pub use task::Stage;
use web_time::Instant;

/// The most advice cells in a chunk, which are all held at once. It decides which samples a waiting
/// chunk holds, so another value would have unfinished aggregates start again.
const CELLS_IN_A_CHUNK: usize = 9_000_000;

/// A proof of one input.
#[derive(Clone, Debug)]
pub struct Proved {
    /// The class that it proves, unless it proves a value or a bound.
    pub class: Option<usize>,
    /// The value that it proves, unless it proves a class or a bound.
    pub value: Option<f64>,
    /// That class's name, or else the value or the bound in words.
    pub result: String,
    /// The part to share.
    pub proof: Proof,
    /// The part to keep secret. An unsealed proof has none.
    pub opening: Option<Opening>,
}

/// Proves what one model says. Making one is the set-up; each proof after that is quick.
///
/// Its methods are `async` because a browser's GPU is. [`crate::Prover`] is the one that blocks.
pub struct Prover {
    circuit: Arc<Circuit>,
    engine: Engine,
    on_stage: Option<Box<dyn Fn(Stage) + Send + Sync>>,
}

impl Prover {
    /// Sets up. [`Backend::Auto`] times a proof on each device, if there is a real GPU.
    pub async fn new(
        model: &Model,
        variant: Variant,
        backend: Backend,
    ) -> Result<Self, ProveError> {
        Self::with_vectors(model, variant, backend, Vectors::best()).await
    }

    /// As [`Prover::new`], with a choice of CPU arithmetic for comparing them.
    pub async fn with_vectors(
        model: &Model,
        variant: Variant,
        backend: Backend,
        vectors: Vectors,
    ) -> Result<Self, ProveError> {
        let circuit = Arc::new(Circuit::new(model, variant)?);
        let engine = match backend {
            Backend::Reference => Engine::reference(&circuit),
            _ => Engine::cpu(&circuit, vectors),
        };
        Self { circuit, engine, on_stage: None }.on(backend, 1).await
    }

    /// A prover on another back end, which shares this one's set-up where it can.
    /// [`Backend::Auto`] picks the one that is faster for `batch` proofs at once.
    pub async fn on(&self, backend: Backend, batch: usize) -> Result<Self, ProveError> {
        let on_cpu = || self.with_engine(self.engine.on_cpu(&self.circuit));
        match backend {
            Backend::Reference => Ok(self.with_engine(self.engine.as_reference(&self.circuit))),
            Backend::Cpu => Ok(on_cpu()),
            Backend::Gpu => Ok(self.with_engine(on_cpu().engine.on_gpu(true).await?)),
            Backend::Auto => {
                let cpu = on_cpu();
                let Some(gpu) = cpu.contender().await else { return Ok(cpu) };
                let blank = self.blank_input();
                let inputs = vec![blank.as_slice(); batch];
                // The first run also pays for fresh memory.
                cpu.trial(&inputs, None).await?;
                let time = cpu.trial(&inputs, None).await?;
                Ok(if gpu.beats(time, &inputs).await { gpu } else { cpu })
            }
        }
    }

    /// A prover on a real GPU, if there is one that takes less than `time` for a proof. Its trial
    /// is dropped as soon as it has taken that long.
    pub async fn on_faster_gpu(&self, time: Duration) -> Option<Self> {
        self.on_faster_gpu_for(&[&self.blank_input()], time).await
    }

    pub(crate) async fn on_faster_gpu_for(&self, inputs: &[&[u8]], time: Duration) -> Option<Self> {
        let gpu = self.contender().await?;
        gpu.beats(time, inputs).await.then_some(gpu)
    }

    async fn beats(&self, time: Duration, inputs: &[&[u8]]) -> bool {
        self.engine.warm_up().await.is_ok()
            && self.trial(inputs, Some(time)).await.is_ok_and(|taken| taken < time)
    }

    fn blank_input(&self) -> Vec<u8> {
        vec![0; self.circuit.model().input().bytes()]
    }

    /// The prover that [`Backend::Auto`] times against this one: on a GPU, if there is a real one.
    async fn contender(&self) -> Option<Self> {
        let engine = self.engine.on_gpu(false).await.ok()?;
        Some(self.with_engine(engine))
    }

    fn with_engine(&self, engine: Engine) -> Self {
        Self { circuit: self.circuit.clone(), engine, on_stage: None }
    }

    /// The back end that does the work; never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        self.engine.backend()
    }

    /// The name of the GPU in use, marked if it is only software.
    pub fn adapter(&self) -> Option<String> {
        self.engine.adapter()
    }

    /// The circuit that is proved.
    pub fn circuit(&self) -> &Circuit {
        &self.circuit
    }

    /// Calls `listener` as each proof moves on.
    pub fn on_stage(&mut self, listener: impl Fn(Stage) + Send + Sync + 'static) {
        self.on_stage = Some(Box::new(listener));
    }

    /// Proves what the model says about one input.
    pub async fn prove(&self, input: &[u8], disclosure: &Disclosure) -> Result<Proved, ProveError> {
        Ok(self.prove_each(&[input], disclosure).await?.remove(0))
    }

    /// Makes a separate proof of each input, all in step, so that every dispatch is full.
    pub async fn prove_each(
        &self,
        inputs: &[&[u8]],
        disclosure: &Disclosure,
    ) -> Result<Vec<Proved>, ProveError> {
        let chunks: Vec<_> = inputs.chunks(1).collect();
        let proved = self.prove_chunks(&chunks, disclosure, &Setting::default(), fresh_rng).await?;
        Ok(proved
            .into_iter()
            .map(|(chunk, mut openings)| self.proved(chunk, openings.pop()))
            .collect())
    }

    fn proved(&self, chunk: Chunk, opening: Option<Opening>) -> Proved {
        let readout = self.circuit.model().readout();
        let claim = &chunk.statement.claims[0];
        Proved {
            class: claim.class.map(usize::from),
            value: claim.scores.as_ref().and_then(|scores| readout.value(scores)),
            result: chunk.statement.result(claim, readout).expect("it is about this model"),
            opening,
            proof: chunk.into(),
        }
    }

    /// How many inputs are best folded at once.
    pub fn chunk_size(&self) -> usize {
        let most = (CELLS_IN_A_CHUNK / self.circuit.cells_per_input()).clamp(1, MAX_CHUNK_CLAIMS);
        // A fold is padded to a power of two.
        1 << most.ilog2()
    }

    /// Folds many inputs into chunk `index` of an aggregate's `count`, and gives each one's opening.
    pub async fn prove_chunk(
        &self,
        inputs: &[&[u8]],
        disclosure: &Disclosure,
        job: &Job,
        (index, count): (u32, u32),
    ) -> Result<(Chunk, Vec<Opening>), ProveError> {
        let setting = Setting { place: Some(job.place(index, count)), attestation: None };
        let (mut chunk, openings) =
            self.prove_chunks(&[inputs], disclosure, &setting, fresh_rng).await?.remove(0);
        job.sign(&mut chunk);
        Ok((chunk, openings))
    }

    pub(crate) async fn prove_chunks(
        &self,
        chunks: &[&[&[u8]]],
        disclosure: &Disclosure,
        setting: &Setting,
        rng: impl Fn() -> Result<ChaCha20Rng, ProveError> + Sync,
    ) -> Result<Vec<(Chunk, Vec<Opening>)>, ProveError> {
        let report = |stage| {
            if let Some(listener) = &self.on_stage {
                listener(stage);
            }
        };
        report(Stage::Witness);
        let (work, waiting) = prepare::all(&self.circuit, chunks, disclosure, setting, rng)?;
        let transcripts = self.engine.prove(work, report, None).await?;
        let mut finished = Vec::new();
        for ((statement, openings), transcript) in waiting.into_iter().zip(transcripts) {
            finished.push((Chunk::new(statement, transcript), openings));
        }
        Ok(finished)
    }

    /// The time that proving some inputs at once takes. A GPU gives up after `limit`.
    async fn trial(
        &self,
        inputs: &[&[u8]],
        limit: Option<Duration>,
    ) -> Result<Duration, ProveError> {
        let is_aggregate = self.circuit.variant().aggregate;
        let place = is_aggregate.then(|| Job::new([0; 32]).place(0, 1));
        let setting = Setting { place, attestation: None };
        let chunks: Vec<_> = inputs.chunks(if is_aggregate { inputs.len() } else { 1 }).collect();

        let start = Instant::now();
        let (work, _) =
            prepare::all(&self.circuit, &chunks, &Disclosure::default(), &setting, fresh_rng)?;
        self.engine.prove(work, |_| (), limit.map(|limit| start + limit)).await?;
        Ok(start.elapsed())
    }
}
