//! What a batch tells its caller.

use serde::Serialize;
use std::path::PathBuf;

/// Something that happens during a run.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The run has this many samples, done or not.
    Started {
        /// How many.
        samples: usize,
    },
    /// Earlier work was bad, and will be done again.
    Replaced(&'a Replaced),
    /// The set-up is over, or the work has moved to a GPU.
    Proving {
        /// The GPU's name, if one is used.
        adapter: Option<&'a str>,
    },
    /// A sample cannot be read or is outside the bound, and is left out.
    Failed(&'a Failure),
    /// This many more samples are proved, or were found to be.
    Advanced(usize),
}

/// What a run did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// Samples that this run proved.
    pub proved: usize,
    /// Samples whose earlier proof was checked and is good.
    pub already_done: usize,
    /// Samples that have no proof.
    pub failed: Vec<Failure>,
    /// Earlier work that was done again.
    pub replaced: Vec<Replaced>,
    /// The folder of openings, which is not to be shared.
    pub secrets: PathBuf,
}

/// A sample that cannot be read, or is outside the bound.
#[derive(Debug, Serialize)]
pub struct Failure {
    /// Its place in the data.
    pub index: usize,
    /// Why.
    pub error: String,
}

/// A file of earlier work that was moved out of the way.
#[derive(Debug)]
pub struct Replaced {
    /// Where it was.
    pub file: PathBuf,
    /// What is wrong with it.
    pub flaw: Flaw,
    /// Where it is now.
    pub kept_as: PathBuf,
}

/// Why earlier work does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// It is no true proof of this job's.
    #[error("it is damaged, or another job's")]
    Proof,
    /// It could not be opened.
    #[error("an opening is missing, damaged or another proof's")]
    Opening,
    /// It is a chunk that release 0.1 left waiting.
    #[error("it is not folded, as all chunks now are")]
    Unfolded,
}
