//! Files that appear whole or not at all, and with their readers already set.

use super::error::{At, DiskError};
use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};
use tempfile::{NamedTempFile, TempPath};

/// Temporary files start with this.
pub(crate) const PARTIAL: &str = ".zkwnn-partial";

/// What a file gives away, which decides where it may go and who may read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// Nothing private.
    Public,
    /// Something of a data set's samples, as a report does. It stays out of folders of proofs.
    Samples,
    /// A private input or an opening. It also is readable only by its owner.
    Secret,
}

/// A file that is safely on the disk under a temporary name, beside where it is to go.
pub(crate) struct Staged {
    file: NamedTempFile,
    path: PathBuf,
}

impl Staged {
    pub(crate) fn new(path: &Path, holds: Holds, bytes: &[u8]) -> Result<Self, DiskError> {
        Self::filled(path, holds, |file| file.write_all(bytes).writing(path))
    }

    pub(crate) fn copy_of(source: &Path, path: &Path, holds: Holds) -> Result<Self, DiskError> {
        let mut source = fs::File::open(source).reading(source)?;
        Self::filled(path, holds, |file| io::copy(&mut source, file).map(drop).writing(path))
    }

    pub(crate) fn filled<E: From<DiskError>>(
        path: &Path,
        holds: Holds,
        fill: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut file = temporary_beside(path, holds).writing(path)?;
        let mut buffered = BufWriter::new(file.as_file_mut());
        fill(&mut buffered)?;
        buffered.into_inner().writing(path)?.sync_data().writing(path)?;
        Ok(Self { file, path: path.to_owned() })
    }

    /// Takes the name, whatever has it now.
    pub(crate) fn replace(self) -> Result<(), DiskError> {
        self.file.persist(&self.path).map(drop).writing(&self.path)
    }

    /// Takes the name only if nothing has it.
    pub(crate) fn create(self) -> Result<(), DiskError> {
        self.file.persist_noclobber(&self.path).map(drop).writing(&self.path)
    }
}

/// Renames a file, unless the new name is taken.
pub(crate) fn rename_new(from: &Path, to: &Path) -> Result<(), DiskError> {
    let mut file = TempPath::try_from_path(from).writing(from)?;
    file.disable_cleanup(true);
    file.persist_noclobber(to).writing(to)
}

/// Makes a folder, if it is not there, that only its owner may enter.
pub(crate) fn create_secret_folder(path: &Path) -> Result<(), DiskError> {
    if path.is_dir() {
        return Ok(());
    }
    let mut folder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(path).writing(path)?;
    if cfg!(windows) {
        keep_to_windows_owner(path, "(OI)(CI)F").writing(path)?;
    }
    Ok(())
}

pub(super) fn temporary_beside(path: &Path, holds: Holds) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    {
        let mode = if holds == Holds::Secret { 0o600 } else { 0o666 };
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    }
    let file = builder.prefix(PARTIAL).tempfile_in(path.parent().unwrap_or(path))?;
    if cfg!(windows) && holds == Holds::Secret {
        keep_to_windows_owner(file.path(), "F")?;
    }
    Ok(file)
}

/// Drops the rights that Windows lets a new file inherit, and grants some to its owner alone.
fn keep_to_windows_owner(path: &Path, rights: &str) -> io::Result<()> {
    const OWNER: &str = "*S-1-3-4";
    let status = Command::new("icacls")
        .arg(path)
        .args(["/inheritance:r", "/grant:r", &format!("{OWNER}:{rights}")])
        .stdout(Stdio::null())
        .status()?;
    if status.success() { Ok(()) } else { Err(io::Error::other("others could read a secret here")) }
}
