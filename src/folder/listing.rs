//! Sorts the files in and below a folder by what they hold.

use crate::disk::{self, At, Contents, DiskError, DiskFault, index_in, proof_name};
use serde::Serialize;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};
use walkdir::WalkDir;

/// A file that was not checked.
#[derive(Debug, Serialize)]
pub struct PassedOver {
    /// Its name.
    pub file: String,
    /// Why.
    pub reason: String,
}

/// A run of proofs that a batch's numbers leave out.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Gap {
    /// The first missing file.
    pub first: String,
    /// The last, which may be the first.
    pub last: String,
}

pub(super) struct File {
    pub(super) path: PathBuf,
    /// From the folder down, with `/` on every system.
    pub(super) name: String,
}

impl File {
    pub(super) fn passed_over(self, reason: impl ToString) -> PassedOver {
        PassedOver { file: self.name, reason: reason.to_string() }
    }
}

#[derive(Default)]
pub(super) struct Listing {
    pub(super) proofs: Vec<File>,
    pub(super) secrets: Vec<String>,
    pub(super) others: Vec<PassedOver>,
}

impl Listing {
    pub(super) fn of(folder: &Path) -> Result<Self, DiskError> {
        let mut listing = Self::default();
        for (file, contents) in walk(folder)? {
            listing.add(file, contents);
        }
        Ok(listing)
    }

    fn add(&mut self, file: File, contents: Result<Contents, DiskFault>) {
        // A damaged secret, and a batch's records, are known only by their names.
        let ending = file.name.rsplit_once('.').map_or("", |(_, ending)| ending);
        let is_named_as_secret =
            disk::SECRET_ENDINGS.contains(&ending) || file.name.contains(".openings/");
        let name = file.name.rsplit('/').next().unwrap_or_default();
        let is_unfinished =
            name.starts_with(disk::PARTIAL) || name.starts_with('.') && name.ends_with(".staged");
        match contents {
            Ok(Contents::Proof | Contents::Empty) if is_unfinished => {
                self.others.push(file.passed_over("this is the unfinished work of a run"));
            }
            Ok(Contents::Proof) => self.proofs.push(file),
            Ok(Contents::Reveal) => {
                self.secrets.push(file.name.clone());
                self.proofs.push(file);
            }
            Ok(Contents::Opening | Contents::OtherSecret) => self.secrets.push(file.name),
            _ if is_named_as_secret => self.secrets.push(file.name),
            // A proof that is damaged or cannot be read is rejected, and not passed over.
            _ if is_named_as_proof(&file.path) => self.proofs.push(file),
            Ok(_) => self.others.push(file.passed_over("this is not a proof, and holds no link")),
            Err(fault) => self.others.push(file.passed_over(fault)),
        }
    }

    /// Each subfolder counts from 0 on its own. Nothing shows what is missing after the last.
    pub(super) fn gaps(&self) -> Vec<Gap> {
        let mut by_folder = BTreeMap::<_, Vec<_>>::new();
        for File { name, .. } in &self.proofs {
            let (folder, name) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
            by_folder.entry(folder).or_default().extend(index_in(name));
        }
        let mut gaps = Vec::new();
        for (folder, mut indices) in by_folder {
            indices.sort_unstable();
            let name = |index| format!("{folder}{}", proof_name(index));
            let mut expected = 0;
            for index in indices {
                if index > expected {
                    gaps.push(Gap { first: name(expected), last: name(index - 1) });
                }
                expected = index.saturating_add(1);
            }
        }
        gaps
    }
}

/// A file, and what it holds or why that is unknown.
type Found = (File, Result<Contents, DiskFault>);

/// Every file in name order, with what it holds. A link to a folder is listed, and not entered.
pub(super) fn walk(folder: &Path) -> Result<Vec<Found>, DiskError> {
    let file = |path: &Path| {
        let relative = path.strip_prefix(folder).ok().filter(|relative| !relative.is_empty());
        let steps: Vec<_> =
            relative.unwrap_or(path).iter().map(|step| step.to_string_lossy()).collect();
        let name = if relative.is_some() { steps.join("/") } else { path.display().to_string() };
        File { path: path.to_owned(), name }
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() || entry.depth() == 0 && folder.is_dir() => {}
            Ok(entry) => {
                let contents = Contents::of(entry.path()).map_err(|error| error.fault);
                found.push((file(entry.path()), contents));
            }
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let is_root = error.depth() == 0;
                let error = error.into_io_error().unwrap_or(std::io::ErrorKind::Other.into());
                if is_root {
                    return Err(error).reading(folder);
                }
                found.push((file(&path), Err(DiskFault::Read(error))));
            }
        }
    }
    Ok(found)
}

/// `a.proof` and a download's `a.proof (1)`, but not `a.proof.sig`, or the `._a.proof` that macOS
/// leaves on a foreign disk.
fn is_named_as_proof(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let Some((_, after)) = name.rsplit_once(".proof") else { return false };
    !name.starts_with("._") && !after.starts_with(|c: char| c == '.' || c.is_alphabetic())
}
