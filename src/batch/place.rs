//! Decides whether a batch may have the output that it was given.

use super::error::BatchError;
use crate::{
    disk::{self, At, Contents, DiskFault, Outputs},
    input,
};
use std::{
    fs,
    path::{Path, PathBuf},
};
use walkdir::WalkDir;

/// Makes the folder for separate proofs, and gives the name beside which its secrets go.
pub(super) fn make_folder(folder: &Path, data: &Path) -> Result<PathBuf, BatchError> {
    if folder.file_name().is_some() {
        // Early too, so that a refusal leaves no empty folder behind.
        check_secrets(&folder.components().collect::<PathBuf>())?;
    }
    fs::create_dir_all(folder).writing(folder)?;
    let real = folder.canonicalize().writing(folder)?;
    // `proofs/` and `.` must not put the secrets inside.
    let named =
        if folder.file_name().is_some() { folder.components().collect() } else { real.clone() };
    check_secrets(&named)?;
    check_shareable(&named, data)?;

    // Through a link, the name beside a folder can lie within it.
    let secrets = disk::secrets_of(&named);
    if disk::resolve(&secrets).writing(&secrets)?.starts_with(real) {
        return Err(BatchError::HoldsSecret(secrets));
    }
    Ok(named)
}

/// One batch's secrets may not go in another's folder of proofs.
pub(super) fn check_secrets(output: &Path) -> Result<(), BatchError> {
    let secrets = disk::secrets_of(output);
    match disk::batch_folder_around(&secrets) {
        Some(folder) => Err(DiskFault::Shared(folder).at(&secrets).into()),
        None => Ok(()),
    }
}

/// Whoever copies a folder may follow its links, so this does too.
fn check_shareable(folder: &Path, data: &Path) -> Result<(), BatchError> {
    // A folder's samples are known by their names, and so are copies of them.
    let sources = Outputs::new([data].into_iter().filter(|data| !data.is_dir()));
    for entry in WalkDir::new(folder).min_depth(1).follow_links(true) {
        // Another shard may just have renamed its file, and a broken link gives nothing away.
        let Ok(entry) = entry else { continue };
        let path = entry.path();
        if disk::is_secrets_folder(path)
            || path.extension().is_some_and(|ending| ending == "opening")
            || Contents::of(path).is_ok_and(Contents::is_secret)
        {
            return Err(BatchError::HoldsSecret(path.to_owned()));
        }
        if path.is_file() && (input::is_named_as_data(path) || sources.is_source(path)) {
            return Err(BatchError::HoldsData(path.to_owned()));
        }
    }
    Ok(())
}
