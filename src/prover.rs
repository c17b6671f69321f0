//! Our prover for halo2's protocol.
//!
//! Given the same random numbers it writes the same bytes as `halo2_proofs::plonk::create_proof`,
//! on every back end, so it hides exactly what that does. Like that prover, it is not constant
//! time: its running time may depend on the input.

mod column;
mod coset;
mod engine;
mod inner_product;
mod key;
mod lockstep;
mod lookup;
mod multiopen;
mod permutation;
mod quotient;
mod reference;
mod rounds;
mod session;
mod task;
#[cfg(test)]
mod tests;
mod witness;

use crate::{
    circuit::{Circuit, TooLarge, Variant},
    compute::Vectors,
    input::InputError,
    model::Model,
    proof::{
        Chunk, Claim, Job, MAX_CHUNK_CLAIMS, MAX_MESSAGE_BYTES, Opening, Place, Proof, Statement,
    },
};
use column::Blinding;
use engine::Engine;
use rand_chacha::{ChaCha20Rng, rand_core::SeedableRng};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::{fmt, sync::Arc};
pub use task::Stage;
use task::Task;

/// Where a proof is computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Backend {
    /// The faster of `cpu` and `gpu` on this device, and never a software GPU.
    #[default]
    Auto,
    /// Our prover, on all CPU threads and the best vector instructions.
    Cpu,
    /// Our prover, with its multi-scalar multiplications on WebGPU.
    Gpu,
    /// halo2's own prover.
    Reference,
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// What a proof makes public besides the class.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Disclosure {
    /// What the proof is for, such as a contest and an entrant, or a challenge.
    pub message: String,
    /// Whether to publish every score. Scores say more about the input than the class does.
    pub scores: bool,
}

impl Disclosure {
    /// Whether a proof can carry this.
    pub fn check(&self) -> Result<(), ProveError> {
        let bytes = self.message.len();
        if bytes <= MAX_MESSAGE_BYTES { Ok(()) } else { Err(ProveError::LongMessage(bytes)) }
    }
}

/// A proof of one input.
#[derive(Clone, Debug)]
pub struct Proved {
    /// The class that it proves.
    pub class: usize,
    /// The part to share.
    pub proof: Proof,
    /// The part to keep secret. An unsealed proof has none.
    pub opening: Option<Opening>,
}

/// Why there is no proof.
#[derive(Debug, thiserror::Error)]
pub enum ProveError {
    /// The input does not suit the model.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The model does not fit in a circuit.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// The message is too long.
    #[error("the message has {0} bytes, and the limit is {MAX_MESSAGE_BYTES}")]
    LongMessage(usize),
    /// A chunk has too few or too many inputs.
    #[error("a chunk takes 1 to {MAX_CHUNK_CLAIMS} inputs, not {0}")]
    ChunkSize(usize),
    /// A prover for aggregates was asked for a single proof, or the other way round.
    #[error("aggregates and single proofs need provers of their own: see `Variant::aggregate`")]
    WrongVariant,
    /// The operating system gave no random numbers.
    #[error("no source of randomness: {0}")]
    Randomness(getrandom::Error),
    /// The GPU is missing or failed.
    #[cfg(feature = "gpu")]
    #[error(transparent)]
    Gpu(#[from] crate::compute::GpuError),
    /// This build has no GPU code.
    #[cfg(not(feature = "gpu"))]
    #[error("this build of zkwnn has no GPU support")]
    NoGpu,
}

/// Proves what one model says. Making one is the set-up; each proof after that is quick.
pub struct Prover {
    circuit: Arc<Circuit>,
    engine: Engine,
    on_stage: Option<Box<dyn Fn(Stage)>>,
}

/// Fresh randomness from the operating system.
pub fn random_bytes<const N: usize>() -> Result<[u8; N], ProveError> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(ProveError::Randomness)?;
    Ok(bytes)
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
        let with = |engine| Self { circuit: self.circuit.clone(), engine, on_stage: None };
        let cpu = || with(self.engine.on_cpu(&self.circuit));
        match backend {
            Backend::Reference => Ok(with(self.engine.as_reference(&self.circuit))),
            Backend::Cpu => Ok(cpu()),
            Backend::Gpu => Ok(with(cpu().engine.on_gpu(true).await?)),
            Backend::Auto => {
                let cpu = cpu();
                let Ok(gpu) = cpu.engine.on_gpu(false).await.map(with) else { return Ok(cpu) };
                let cpu_time = cpu.warm_time(batch).await?;
                let gpu_wins = gpu.warm_time(batch).await.is_ok_and(|time| time < cpu_time);
                Ok(if gpu_wins { gpu } else { cpu })
            }
        }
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
    pub fn on_stage(&mut self, listener: impl Fn(Stage) + 'static) {
        self.on_stage = Some(Box::new(listener));
    }

    /// Proves the class of one input.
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
        let proved = self.prove_chunks(&chunks, disclosure, None, fresh_rng).await?.into_iter();
        let proved = proved.map(|(chunk, mut openings)| Proved {
            class: chunk.statement.claims[0].class.into(),
            proof: chunk.into(),
            opening: openings.pop(),
        });
        Ok(proved.collect())
    }

    /// Proves many inputs as chunk `index` of an aggregate's `count`, and gives each one's opening.
    pub async fn prove_chunk(
        &self,
        inputs: &[&[u8]],
        disclosure: &Disclosure,
        job: &Job,
        (index, count): (u32, u32),
    ) -> Result<(Chunk, Vec<Opening>), ProveError> {
        let place = Some(job.place(index, count));
        let (mut chunk, openings) =
            self.prove_chunks(&[inputs], disclosure, place, fresh_rng).await?.remove(0);
        job.sign(&mut chunk);
        Ok((chunk, openings))
    }

    async fn prove_chunks(
        &self,
        chunks: &[&[&[u8]]],
        disclosure: &Disclosure,
        place: Option<Place>,
        rng: impl Fn() -> Result<ChaCha20Rng, ProveError> + Sync,
    ) -> Result<Vec<(Chunk, Vec<Opening>)>, ProveError> {
        let circuit = &*self.circuit;
        let report = |stage| self.on_stage.iter().for_each(|listener| listener(stage));
        report(Stage::Witness);
        let prepared = chunks.par_iter().map(|inputs| {
            let statement = statement(circuit, inputs, disclosure, place)?;
            let instances = statement.instances(circuit.model().classes());
            let advice = inputs
                .par_iter()
                .zip(&instances)
                .map(|(input, instance)| circuit.advice(input, instance));
            let task = Task { advice: advice.collect(), instances, rng: rng()? };
            let openings = openings(circuit, inputs, task.rng.clone());
            Ok((task, (statement, openings)))
        });
        let (tasks, public): (_, Vec<_>) =
            prepared.collect::<Result<Vec<_>, ProveError>>()?.into_iter().unzip();
        let transcripts = self.engine.prove(tasks, report).await?;
        let finished = public.into_iter().zip(transcripts);
        Ok(finished
            .map(|((statement, openings), transcript)| {
                (Chunk { statement, transcript, signature: None }, openings)
            })
            .collect())
    }

    /// The time of a second run on blank inputs. The first also pays for compiling shaders.
    async fn warm_time(&self, batch: usize) -> Result<std::time::Duration, ProveError> {
        let blank = vec![0; self.circuit.model().input().bytes()];
        let inputs = vec![blank.as_slice(); batch];
        let place =
            self.circuit.variant().aggregate.then_some(Place { job: [0; 32], index: 0, count: 1 });
        let chunks: Vec<_> = inputs.chunks(if place.is_some() { batch } else { 1 }).collect();
        self.prove_chunks(&chunks, &Disclosure::default(), place, fresh_rng).await?;
        let start = web_time::Instant::now();
        self.prove_chunks(&chunks, &Disclosure::default(), place, fresh_rng).await?;
        Ok(start.elapsed())
    }
}

fn fresh_rng() -> Result<ChaCha20Rng, ProveError> {
    random_bytes().map(ChaCha20Rng::from_seed)
}

fn statement(
    circuit: &Circuit,
    inputs: &[&[u8]],
    disclosure: &Disclosure,
    place: Option<Place>,
) -> Result<Statement, ProveError> {
    let (model, Variant { sealed, lookup, aggregate }) = (circuit.model(), circuit.variant());
    if aggregate != place.is_some() {
        return Err(ProveError::WrongVariant);
    } else if !(1..=MAX_CHUNK_CLAIMS).contains(&inputs.len()) {
        return Err(ProveError::ChunkSize(inputs.len()));
    }
    disclosure.check()?;
    let claims = inputs.iter().map(|input| {
        let prediction = model.predict(input)?;
        Ok(Claim {
            class: prediction.class as u8,
            scores: disclosure.scores.then_some(prediction.scores),
        })
    });
    let claims = claims.collect::<Result<_, InputError>>()?;
    Ok(Statement {
        model: model.digest(),
        sealed,
        lookup,
        message: disclosure.message.clone(),
        place,
        claims,
    })
}

/// The advice columns' blinding is the first thing that either prover draws, so a copy of the
/// generator gives it.
fn openings(circuit: &Circuit, inputs: &[&[u8]], mut rng: ChaCha20Rng) -> Vec<Opening> {
    let opening = |input: &&[u8]| {
        let Blinding { rows, blind } =
            Blinding::for_advice(circuit.layout(), &mut rng).swap_remove(0);
        Opening::new(input, &rows, blind)
    };
    inputs.iter().filter(|_| circuit.variant().sealed).map(opening).collect()
}
