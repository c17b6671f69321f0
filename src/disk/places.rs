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

/// What a batch calls the proof of a sample.
pub(crate) fn proof_name(index: usize) -> String {
    format!("{index:06}.proof")
}

/// The index for which [`proof_name`] gives this.
pub(crate) fn index_in(name: &str) -> Option<usize> {
    let index = name.strip_suffix(".proof")?.parse().ok()?;
    (proof_name(index) == name).then_some(index)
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
    let recorded = typed.ancestors().skip(1).chain(real.ancestors()).find(holds_it);
    recorded
        .or_else(|| real.ancestors().find(|folder| looks_like_batch(folder)))
        .map(Path::to_owned)
}

/// A copy of a batch's folder has no secrets beside it, but is still mostly numbered proofs.
fn looks_like_batch(folder: &Path) -> bool {
    const LOOKED_AT: usize = 64;
    let entries = folder.read_dir().into_iter().flatten().flatten().take(LOOKED_AT);
    let files: Vec<_> = entries.map(|entry| entry.path()).filter(|path| !path.is_dir()).collect();
    let is_shared_proof = |path: &&PathBuf| {
        path.file_name().and_then(|name| index_in(name.to_str()?)).is_some()
            && !with_suffix(path, ".opening").exists()
    };
    2 * files.iter().filter(is_shared_proof).count() > files.len()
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
