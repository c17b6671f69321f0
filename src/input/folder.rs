//! Folders of data: their halves, and the pictures in them.

use super::data_error::{DataError, DataFault};
use std::{
    borrow::Cow,
    path::{Path, PathBuf},
};
use walkdir::WalkDir;

/// How far below a data set's folder another may lie.
const MAX_DEPTH: usize = 8;
/// What the halves of a data set are called. Of several, the earliest here is taken.
const TRAIN_NAMES: [&str; 2] = ["train", "training"];
const TEST_NAMES: [&str; 5] = ["test", "testing", "val", "valid", "validation"];

/// Which half of a data set to take, where a folder holds both.
#[derive(Clone, Copy, Debug)]
pub enum Split {
    /// The half to learn from.
    Train,
    /// The half to measure on.
    Test,
}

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
        _ => entries.iter().find(|path| is_idx_half(path, split)),
    };
    Ok(half.map_or(folder, PathBuf::as_path).to_owned())
}

/// Every picture in and below a folder, in an order that is the same on every machine.
pub(super) fn pictures(folder: &Path) -> Result<Vec<PathBuf>, DataError> {
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || is_visible(entry.path())) {
        let file = match entry {
            Ok(entry) if !entry.file_type().is_dir() => entry.into_path(),
            Ok(entry) if entry.depth() > MAX_DEPTH => {
                return Err(DataFault::TooDeep.at(entry.path()));
            }
            Ok(_) => continue,
            Err(error) => match error.path() {
                // A link that cannot be followed never reaches the filter.
                Some(link) if error.depth() > 0 && !is_visible(link) => continue,
                // A broken link to a picture is one bad sample, and not a bad data set.
                Some(link) if !link.is_dir() => link.to_owned(),
                _ => return Err(unwalkable(error, folder)),
            },
        };
        if is_picture(&file) {
            found.push(file);
        }
    }
    // The walk gives broken links out of turn, and a batch numbers its samples by this order.
    found.sort();
    Ok(found)
}

/// Every file that reading `path` as an input or as either half of a data set may touch.
#[cfg(feature = "disk")]
pub(crate) fn files_behind(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return [path.to_owned()].into_iter().chain(super::idx::labels_beside(path)).collect();
    }
    let entries = WalkDir::new(path).follow_links(true).into_iter().flatten();
    entries.map(walkdir::DirEntry::into_path).filter(|file| is_named_as_data(file)).collect()
}

/// Whether a file of this name is read where a data set is a folder.
#[cfg(feature = "disk")]
pub(crate) fn is_named_as_data(path: &Path) -> bool {
    is_picture(path) || is_idx(path)
}

/// A folder's own entries, in name order.
fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>, DataError> {
    let mut paths = Vec::new();
    for entry in WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name() {
        let path = entry.map_err(|error| unwalkable(error, folder))?.into_path();
        if is_visible(&path) {
            paths.push(path);
        }
    }
    Ok(paths)
}

fn unwalkable(error: walkdir::Error, folder: &Path) -> DataError {
    let path = error.path().unwrap_or(folder).to_owned();
    // The only other error is a link that makes a folder contain itself.
    error.into_io_error().map_or(DataFault::TooDeep, DataFault::Io).at(&path)
}

/// Whether it is more than something that an operating system left.
fn is_visible(path: &Path) -> bool {
    let name = file_name(path);
    !name.starts_with('.') && name != "__MACOSX"
}

/// A phone's HEIC cannot be decoded, but is to be reported rather than passed over.
fn is_picture(path: &Path) -> bool {
    image::ImageFormat::from_path(path).is_ok() || file_name(path).to_lowercase().ends_with(".heic")
}

fn is_idx(path: &Path) -> bool {
    let name = file_name(path);
    (name.contains("idx") || name.contains("ubyte"))
        && (name.contains("images") || name.contains("labels"))
}

/// Whether it is the IDX images file of one half of a set.
fn is_idx_half(path: &Path, split: Split) -> bool {
    let halves: &[&str] = match split {
        Split::Train => &["train-images"],
        Split::Test => &["t10k-images", "test-images"],
    };
    let name = file_name(path);
    path.is_file() && is_idx(path) && halves.iter().any(|half| name.contains(half))
}

fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::{fs, os::unix::fs::symlink};

    #[test]
    fn links_are_followed_and_only_a_visible_loop_is_an_error() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path();
        for file in ["b/2.png", "b/10.png", "b/notes.txt", "b/.3.png", "__MACOSX/4.png", "b.png"] {
            fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
            fs::write(root.join(file), "").unwrap();
        }
        for (link, target) in [("a", "b"), ("lost.png", "gone"), ("lost", "gone"), (".loop", ".")] {
            symlink(target, root.join(link)).unwrap();
        }
        let expected = ["a/10.png", "a/2.png", "b/10.png", "b/2.png", "b.png", "lost.png"];
        assert_eq!(pictures(root).unwrap(), expected.map(|name| root.join(name)));

        symlink(".", root.join("loop")).unwrap();
        assert!(matches!(pictures(root), Err(DataError::File { fault: DataFault::TooDeep, .. })));
    }
}
