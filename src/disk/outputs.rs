//! Decides where a run may write: once before its work, and again as each file takes its name.

use super::{
    claim::Claim,
    contents::{Contents, SECRET_ENDINGS},
    error::{At, DiskError, DiskFault},
    places::{self, is_secrets_folder, resolve, with_suffix},
    staged::{Holds, Staged, temporary_beside},
};
use crate::{
    input,
    proof::{Opening, Proof},
};
use same_file::Handle;
use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

/// The files that one run is to write.
#[derive(Debug, Default)]
pub struct Outputs {
    sources: Vec<PathBuf>,
    taken: Vec<PathBuf>,
}

/// A place that may be written.
#[derive(Debug)]
pub struct Destination {
    /// As the user gave it, for errors.
    named: PathBuf,
    /// With links followed. A device, a pipe or a file that is standard output has none.
    real: Option<PathBuf>,
    holds: Holds,
}

/// A place for a proof, with one for its opening beside it.
#[derive(Debug)]
pub struct ProofDestination {
    proof: Destination,
    opening: PathBuf,
}

/// Where a proof's secrets are.
#[derive(Debug)]
pub struct SavedProof {
    /// Its opening. An unsealed proof has none.
    pub opening: Option<PathBuf>,
    /// An earlier opening that had that name.
    pub earlier_opening: Option<PathBuf>,
}

impl Outputs {
    /// For a run that reads these files and data sets, and perhaps standard input.
    pub fn new(sources: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let sources = sources.into_iter().map(|source| source.as_ref().to_owned());
        Self { sources: sources.collect(), taken: Vec::new() }
    }

    /// Fails now, rather than after long work, if `path` may not or cannot be written.
    pub fn add(&mut self, path: &Path, holds: Holds) -> Result<Destination, DiskError> {
        let destination = self.reserve(path, holds)?;
        destination.check_replaceable()?;
        Ok(destination)
    }

    /// As [`Outputs::add`], for a file that may replace nothing but an empty one.
    pub fn add_new(&mut self, path: &Path, holds: Holds) -> Result<Destination, DiskError> {
        let destination = self.reserve(path, holds)?;
        match destination.check_replaceable()? {
            None | Some(Contents::Empty) => Ok(destination),
            Some(_) => Err(DiskFault::Occupied.at(path)),
        }
    }

    /// As [`Outputs::add`], for an output that may not have been asked for.
    pub fn add_optional(
        &mut self,
        path: Option<&Path>,
        holds: Holds,
    ) -> Result<Option<Destination>, DiskError> {
        path.map(|path| self.add(path, holds)).transpose()
    }

    /// As [`Outputs::add`], for a proof and, if it is sealed, its opening.
    pub fn add_proof(&mut self, path: &Path, sealed: bool) -> Result<ProofDestination, DiskError> {
        let proof = self.reserve(path, Holds::Public)?;
        let destination = ProofDestination { proof, opening: with_suffix(path, ".opening") };
        destination.check_vacant()?;
        if sealed {
            check_private(&destination.opening)?;
        }
        Ok(destination)
    }

    /// All checks but those of what the file holds now.
    pub(crate) fn reserve(&mut self, path: &Path, holds: Holds) -> Result<Destination, DiskError> {
        let named = path.to_owned();
        if path == "-" {
            return Err(DiskFault::Dash.at(path));
        } else if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(DiskFault::Folder.at(path));
        } else if path.exists() && !path.is_file() || own_stream(path).is_some() {
            return Ok(Destination { named, real: None, holds });
        }

        let real = resolve(path).writing(path)?;
        if self.is_source(&real) {
            return Err(DiskFault::Source.at(path));
        } else if self.taken.contains(&real) {
            return Err(DiskFault::Twice.at(path));
        } else if holds != Holds::Public {
            check_private(path)?;
        }
        temporary_beside(&real, holds).writing(path)?;
        self.taken.push(real.clone());
        Ok(Destination { named, real: Some(real), holds })
    }

    /// Whether the run reads this file, under whatever name.
    pub(crate) fn is_source(&self, path: &Path) -> bool {
        let Some(handle) = handle(path) else { return false };
        let mut files = self.sources.iter().flat_map(|source| input::files_behind(source));
        Handle::stdin().is_ok_and(|stdin| stdin == handle)
            || files.any(|file| self::handle(&file).is_some_and(|other| other == handle))
    }
}

impl Destination {
    /// Writes the whole file, or leaves what was there.
    pub fn write(&self, bytes: &[u8]) -> Result<(), DiskError> {
        self.write_with(|file| file.write_all(bytes).writing(&self.named))
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.named
    }

    /// As [`Destination::write`], for a file that is made as it goes.
    pub fn write_with<E: From<DiskError>>(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(real) = &self.real else {
            return match own_stream(&self.named) {
                Some(mut stream) => fill(&mut stream),
                None => fill(&mut fs::File::create(&self.named).writing(&self.named)?),
            };
        };
        let staged = Staged::filled(real, self.holds, fill)?;
        let _claim = Claim::new(real)?;
        Ok(if self.check_replaceable()?.is_some() { staged.replace() } else { staged.create() }?)
    }

    /// What is there now, if it may be replaced.
    fn check_replaceable(&self) -> Result<Option<Contents>, DiskError> {
        let Some(real) = self.real.as_ref().filter(|real| real.exists()) else { return Ok(None) };
        let contents = Contents::of(real)?;
        // A damaged proof or secret may be known only by its name.
        let is_named = |ending| {
            contents != Contents::Empty && real.extension().is_some_and(|own| own == ending)
        };
        let is_secret = contents.is_secret() || SECRET_ENDINGS.into_iter().any(is_named);
        if is_secret || real.ancestors().any(is_secrets_folder) {
            Err(DiskFault::Secret.at(&self.named))
        } else if contents == Contents::Proof || is_named("proof") {
            Err(DiskFault::Proof.at(&self.named))
        } else {
            Ok(Some(contents))
        }
    }
}

impl ProofDestination {
    /// Writes the opening and then the proof, so that a proof that exists can always be opened.
    /// Of several runs that write to one place, one succeeds and the others change nothing.
    pub fn write(&self, proof: &Proof, opening: Option<&Opening>) -> Result<SavedProof, DiskError> {
        let bytes = proof.to_bytes();
        let stage =
            |opening: &Opening| Staged::new(&self.opening, Holds::Secret, &opening.to_bytes());
        let opening = opening.map(stage).transpose()?;
        let Some(real) = &self.proof.real else {
            let saved = self.place_opening(opening)?;
            return self.proof.write(&bytes).map(|()| saved);
        };
        let proof = Staged::new(real, Holds::Public, &bytes)?;

        let _claim = Claim::new(real)?;
        let is_empty_file = self.check_vacant()?;
        let saved = self.place_opening(opening)?;
        if is_empty_file {
            proof.replace()?
        } else {
            proof.create()?
        }
        Ok(saved)
    }

    fn place_opening(&self, opening: Option<Staged>) -> Result<SavedProof, DiskError> {
        let earlier_opening = places::set_aside(&self.opening)?;
        let is_sealed = opening.is_some();
        opening.map(Staged::create).transpose()?;
        Ok(SavedProof { opening: is_sealed.then(|| self.opening.clone()), earlier_opening })
    }

    /// A proof replaces nothing but an empty file, such as `mktemp` makes. Says if there is one.
    fn check_vacant(&self) -> Result<bool, DiskError> {
        match self.proof.check_replaceable() {
            Ok(None) => Ok(false),
            Ok(Some(Contents::Empty)) => Ok(true),
            Ok(Some(_)) => Err(DiskFault::Taken.at(&self.proof.named)),
            Err(DiskError { fault: DiskFault::Proof, path }) if self.opening.exists() => {
                Err(DiskFault::OpenedProof.at(&path))
            }
            Err(error) => Err(error),
        }
    }
}

pub(super) fn check_private(path: &Path) -> Result<(), DiskError> {
    match places::batch_folder_around(path) {
        Some(folder) => Err(DiskFault::Shared(folder).at(path)),
        None => Ok(()),
    }
}

/// Standard output or error, if that goes to this file, as /dev/stdout does after `>> log`.
/// Replacing the file would lose all else that is written there.
fn own_stream(path: &Path) -> Option<Box<dyn Write>> {
    let file = handle(path)?;
    if Handle::stdout().is_ok_and(|stdout| stdout == file) {
        Some(Box::new(io::stdout()))
    } else if Handle::stderr().is_ok_and(|stderr| stderr == file) {
        Some(Box::new(io::stderr()))
    } else {
        None
    }
}

/// Opening a pipe could wait for ever, so only an ordinary file has one.
fn handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}
