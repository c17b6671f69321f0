//! Keeps other runs away from a path between looking at what is there and taking it.

use super::{
    error::{At, DiskError},
    staged::PARTIAL,
};
use crate::format::Digest;
use same_file::Handle;
use std::{
    fs::{self, File},
    io::ErrorKind,
    path::{Path, PathBuf},
};

/// A lock on a hidden file beside the path. It ends with its holder, even one that is killed.
pub(super) struct Claim {
    lock_path: PathBuf,
    _lock: Handle,
}

impl Claim {
    pub(super) fn new(path: &Path) -> Result<Self, DiskError> {
        // Some disks take two names that differ in case for one.
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let lock_path =
            path.with_file_name(format!("{PARTIAL}-{:.16}", Digest::of(name.as_bytes())));
        loop {
            let file = File::create(&lock_path).writing(path)?;
            match file.lock() {
                // On a disk without locks, a new file still never replaces one that has appeared.
                Err(error) if error.kind() == ErrorKind::Unsupported => {}
                locked => locked.writing(path)?,
            }
            // The last holder removed its file, and a lock on that one keeps nobody out.
            let lock = Handle::from_file(file).writing(path)?;
            if Handle::from_path(&lock_path).is_ok_and(|current| current == lock) {
                return Ok(Self { lock_path, _lock: lock });
            }
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.lock_path);
    }
}
