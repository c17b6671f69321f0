//! Why there is no proof.

use crate::{
    attest::AttestError,
    circuit::NoCircuit,
    input::InputError,
    model::BoundError,
    proof::{MAX_CHUNK_CLAIMS, MAX_MESSAGE_BYTES},
};

/// Why there is no proof.
#[derive(Debug, thiserror::Error)]
pub enum ProveError {
    /// The input does not suit the model.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The model has no circuit with these options.
    #[error(transparent)]
    NoCircuit(#[from] NoCircuit),
    /// The bound does not suit the model, or the input does not meet it.
    #[error(transparent)]
    Bound(#[from] BoundError),
    /// The credential cannot be used.
    #[error(transparent)]
    Credential(#[from] AttestError),
    /// The message is too long.
    #[error("the message has {0} bytes, and the limit is {MAX_MESSAGE_BYTES}")]
    LongMessage(usize),
    /// A chunk has too few or too many inputs.
    #[error("a chunk takes 1 to {MAX_CHUNK_CLAIMS} inputs, not {0}")]
    ChunkSize(usize),
    /// A prover for aggregates was asked for a single proof, or the other way round.
    #[error("aggregates and single proofs need provers of their own: see `Variant::aggregate`")]
    WrongVariant,
    /// The caller asked for that.
    #[error("the work was stopped")]
    Stopped,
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
