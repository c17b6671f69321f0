//! Where secrets are kept, and which folders are meant to be shared.

use super::{error::DiskError, staged::rename_new};
use std::{
    ffi::OsString,
    io,
    path::{self, Path, PathBuf},
};

/// The record of a batch's options, among its secrets.
pub(crate) const JOB_FILE: &str = "job.json";

/// `path` with more added to its last part.
pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = OsString::from(path);
    name.push(suffix);
    name.into()
}

/// The folder of secrets that goes with a batch's folder, or an aggregate's file.
pub(crate) fn secrets_of(output: &Path) -> PathBuf {
    with_suffix(output, ".openings")
}

pub(crate) fn is_secrets_folder(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "openings") && path.is_dir()
}

/// Where a file is, or would be, once links are followed. Its folder must exist.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    if path.symlink_metadata().is_ok() {
        return path.canonicalize();
    }
    let name = path.file_name().ok_or(io::ErrorKind::NotFound)?;
    let folder = Path::new(".").join(path).with_file_name("");
    Ok(folder.canonicalize()?.join(name))
}

/// The folder of a batch's proofs that `path` lies in, however deep and by whatever links.
pub(crate) fn batch_folder_around(path: &Path) -> Option<PathBuf> {
    let typed = path::absolute(path).ok()?;
    let real = typed.ancestors().find_map(|existing| existing.canonicalize().ok())?;
    // A batch's secrets lie beside the name that it was given, which may be a link.
    let holds_it = |folder: &&Path| {
        secrets_of(folder).join(JOB_FILE).is_file()
            && folder.canonicalize().is_ok_and(|folder| real.starts_with(folder))
    };
    typed.ancestors().skip(1).chain(real.ancestors()).find(holds_it).map(Path::to_owned)
}

/// Renames an opening whose proof is not here: that may have been moved, or shared as a link.
pub(crate) fn set_aside(opening: &Path) -> Result<Option<PathBuf>, DiskError> {
    if opening.symlink_metadata().is_err() {
        return Ok(None);
    }
    let mut names = (1..).map(|number| opening.with_extension(format!("{number}.opening")));
    let free = names.find(|name| name.symlink_metadata().is_err()).expect("numbers do not run out");
    rename_new(opening, &free)?;
    Ok(Some(free))
}
