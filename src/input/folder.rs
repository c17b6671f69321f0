//! Folders of pictures.

use super::{
    idx,
    source::{DataError, Fault, Split, at},
};
use std::{
    fs, io,
    path::{Path, PathBuf},
};

/// Links can make a folder contain itself.
const MAX_DEPTH: usize = 8;
/// What the halves of a data set are called. Of several, the earliest here is taken.
const TRAIN_NAMES: [&str; 2] = ["train", "training"];
const TEST_NAMES: [&str; 5] = ["test", "testing", "val", "valid", "validation"];

/// The half of a folder that `split` means: an IDX file, a subfolder, or else all of it.
pub(super) fn choose_half(folder: &Path, split: Split) -> Result<PathBuf, DataError> {
    let entries = visible_entries(folder)?;
    // An unpacked archive is often one folder around the real one.
    if let [only] = entries.as_slice()
        && only.is_dir()
        && visible_entries(only)?.iter().any(|path| path.is_dir())
    {
        return choose_half(only, split);
    }
    let subfolder = |names: &[&str]| {
        names.iter().find_map(|name| {
            entries.iter().find(|path| path.is_dir() && file_name(path).eq_ignore_ascii_case(name))
        })
    };
    let half = match (subfolder(&TRAIN_NAMES), subfolder(&TEST_NAMES), split) {
        (Some(train), Some(_), Split::Train) => Some(train),
        (Some(_), Some(test), Split::Test) => Some(test),
        _ => idx::images_among(&entries, split),
    };
    Ok(half.map_or(folder, PathBuf::as_path).to_owned())
}

/// Every picture in and below a folder, in an order that is the same on every machine.
pub(super) fn pictures(folder: &Path) -> Result<Vec<PathBuf>, DataError> {
    let mut found = Vec::new();
    collect(folder, MAX_DEPTH, &mut found)?;
    Ok(found)
}

fn collect(folder: &Path, depth_left: usize, found: &mut Vec<PathBuf>) -> Result<(), DataError> {
    for path in visible_entries(folder)? {
        if path.is_dir() {
            collect(
                &path,
                depth_left.checked_sub(1).ok_or(Fault::TooDeep).map_err(at(&path))?,
                found,
            )?;
        } else if image::ImageFormat::from_path(&path).is_ok()
            || file_name(&path).to_lowercase().ends_with(".heic")
        {
            found.push(path);
        }
    }
    Ok(())
}

/// A folder's entries in name order, without those that operating systems leave.
fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>, DataError> {
    let entries = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
    let mut paths = entries.map_err(at(folder))?;
    paths.retain(|path| !file_name(path).starts_with('.') && file_name(path) != "__MACOSX");
    paths.sort();
    Ok(paths)
}

fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}
