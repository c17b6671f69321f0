//! Why a file cannot be read or written. Every error names its file.

use std::{
    io,
    path::{Path, PathBuf},
};

/// A file that could not be read or written, and why.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct DiskError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong.
    pub fault: DiskFault,
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DiskFault {
    /// The system refused to read it.
    #[error("{0}")]
    Read(io::Error),
    /// The system refused to write it.
    #[error("cannot write here: {0}")]
    Write(io::Error),
    /// It is too large to read.
    #[error("this is larger than the limit of 256 MiB")]
    TooLarge,
    /// It is a pipe or a device, where a file was expected.
    #[error("this is not an ordinary file")]
    Special,
    /// An output's name is a folder's.
    #[error("this is a folder")]
    Folder,
    /// An output is named `-`.
    #[error("this name is only for input; name a file to write")]
    Dash,
    /// An output is among the inputs.
    #[error("this is also an input, or part of one, and would be lost")]
    Source,
    /// Two outputs are one file.
    #[error("this is named for two outputs, so one would be lost")]
    Twice,
    /// An output would replace a proof.
    #[error("this holds a proof, which would be lost; choose another name")]
    Proof,
    /// A proof would replace another, and that one's opening.
    #[error("this exists, and a new proof would overwrite its opening; choose another name")]
    OpenedProof,
    /// An output would replace a secret.
    #[error("this is an opening or another secret, which would be lost; choose another name")]
    Secret,
    /// A proof would replace some other file.
    #[error("this exists and is not a proof; choose another name")]
    Taken,
    /// A new file or folder would take the place of another.
    #[error("this exists, and would be lost; choose another name")]
    Occupied,
    /// A private output would lie in this folder of proofs.
    #[error("this would be private, but {} holds a batch's proofs, or has its openings beside it, and so is to be shared; choose another place", .0.display())]
    Shared(PathBuf),
}

impl DiskFault {
    pub(crate) fn at(self, path: &Path) -> DiskError {
        DiskError { path: path.to_owned(), fault: self }
    }
}

/// Gives the system's error its file.
pub(crate) trait At<T> {
    fn reading(self, path: &Path) -> Result<T, DiskError>;
    fn writing(self, path: &Path) -> Result<T, DiskError>;
}

impl<T, E: Into<io::Error>> At<T> for Result<T, E> {
    fn reading(self, path: &Path) -> Result<T, DiskError> {
        self.map_err(|error| DiskFault::Read(error.into()).at(path))
    }

    fn writing(self, path: &Path) -> Result<T, DiskError> {
        self.map_err(|error| DiskFault::Write(error.into()).at(path))
    }
}
