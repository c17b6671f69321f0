//! A new folder of secrets, which appears whole or not at all.

use super::{
    error::{At, DiskError, DiskFault},
    outputs::check_private,
    places::resolve,
    staged::{Holds, PARTIAL, create_secret_folder, temporary_beside},
};
use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};
use tempfile::TempDir;

pub(crate) struct SecretFolder {
    /// As the user gave it, for errors.
    named: PathBuf,
    real: PathBuf,
    /// Holds the folder until it is finished, and takes it along if it never is.
    scratch: TempDir,
}

impl SecretFolder {
    /// Nothing may have the name but an empty folder.
    pub(crate) fn new(path: &Path) -> Result<Self, DiskError> {
        if path == "-" {
            return Err(DiskFault::Dash.at(path));
        }
        let real = resolve(path).writing(path)?;
        if real.exists() && !real.read_dir().is_ok_and(|mut files| files.next().is_none()) {
            return Err(DiskFault::Occupied.at(path));
        }
        check_private(path)?;
        let scratch =
            TempDir::with_prefix_in(PARTIAL, real.parent().unwrap_or(&real)).writing(path)?;
        let folder = Self { named: path.to_owned(), real, scratch };
        create_secret_folder(&folder.staged())?;
        Ok(folder)
    }

    pub(crate) fn add(&self, name: &str, bytes: &[u8]) -> Result<(), DiskError> {
        let path = self.staged().join(name);
        let mut file = temporary_beside(&path, Holds::Secret).writing(&self.named)?;
        file.write_all(bytes).writing(&self.named)?;
        file.persist(path).map(drop).writing(&self.named)
    }

    pub(crate) fn finish(self) -> Result<(), DiskError> {
        // Neither step can replace a folder that has been filled meanwhile.
        if self.real.is_dir() {
            fs::remove_dir(&self.real).writing(&self.named)?;
        }
        fs::rename(self.staged(), &self.real).writing(&self.named)
    }

    fn staged(&self) -> PathBuf {
        self.scratch.path().join("secrets")
    }
}
