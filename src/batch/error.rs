//! Why a batch cannot start or go on. A sample that cannot be read stops nothing.

use crate::{disk::DiskError, input::DataError, prover::ProveError};
use std::path::PathBuf;

/// Why a batch cannot start or go on. Nothing has been lost.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BatchError {
    /// The data cannot be opened.
    #[error(transparent)]
    Data(#[from] DataError),
    /// The prover failed.
    #[error(transparent)]
    Prove(#[from] ProveError),
    /// A file cannot be read or written.
    #[error(transparent)]
    Disk(#[from] DiskError),
    /// The folder for the proofs holds this file, which is or may be a private input.
    #[error("the folder of {} holds the private inputs, so it could not be shared; use a new output", .0.display())]
    HoldsData(PathBuf),
    /// The folder for the proofs holds, or would hold, this secret.
    #[error("{} is secret, so its folder could not be shared; move it, or use a new output", .0.display())]
    HoldsSecret(PathBuf),
    /// This file is in the way, and no record shows that it is this job's.
    #[error("{} is not a proof, or was made with another model or other options; use a new output", .0.display())]
    Occupied(PathBuf),
    /// This record is of another job.
    #[error("the output belongs to a job with another model, other options or other data, by {}; use a new output, or remove that file if it is damaged", .0.display())]
    OtherJob(PathBuf),
    /// This manifest lists other samples.
    #[error("the data is not the one in {}; use a new output, or remove that file if it is damaged", .0.display())]
    OtherData(PathBuf),
    /// The sample with this index was another one when it was proved.
    #[error("sample {0} is not the one that was proved before; use a new output")]
    SampleChanged(usize),
    /// Other samples can be read than when an aggregate was begun.
    #[error("the samples have changed since this job began; use a new output")]
    SamplesChanged,
    /// An aggregate would hold nothing.
    #[error("there is no sample to prove: none can be read, or none meets the bound")]
    NoSample,
}
