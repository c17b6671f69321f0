//! Reading and writing files. Errors name the file, and a file is written whole or not at all.

use crate::{format::FileKind, input::InputKind, model::Model};
use anyhow::{Context, Result, ensure};
use std::{
    collections::HashSet,
    ffi::OsString,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

/// The most that is read of a model, proof, key, opening or single input.
const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(clap::Args)]
pub(super) struct ModelChoice {
    /// A model file, ours or Zero Gravity's HDF5. The default is the built-in digit model.
    #[arg(long, value_name = "MODEL")]
    pub(super) model: Option<PathBuf>,
}

impl ModelChoice {
    pub(super) fn load(&self) -> Result<Model> {
        self.model.as_deref().map_or_else(|| Ok(Model::digits()), load_model)
    }
}

/// `builtin` names the built-in model, unless a file has that name.
pub(super) fn load_model(path: &Path) -> Result<Model> {
    if path == "builtin" && !path.exists() {
        Ok(Model::digits())
    } else {
        parse(path, Model::from_bytes)
    }
}

pub(super) fn load_input(path: &Path, kind: &InputKind) -> Result<Vec<u8>> {
    parse(path, |bytes| kind.read(bytes))
}

/// Reads a file, or standard input for `-`, and parses it.
pub(super) fn parse<T, E: Into<anyhow::Error>>(
    path: &Path,
    parser: impl FnOnce(&[u8]) -> Result<T, E>,
) -> Result<T> {
    let parsed = read(path).and_then(|bytes| parser(&bytes).map_err(Into::into));
    parsed.with_context(|| {
        if path == "-" { "standard input".into() } else { path.display().to_string() }
    })
}

fn read(path: &Path) -> Result<Vec<u8>> {
    const TOO_LARGE: &str = "this is larger than the limit of 256 MiB";
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        ensure!(fs::metadata(path)?.len() <= MAX_FILE_BYTES, TOO_LARGE);
        Box::new(File::open(path)?)
    };
    let mut bytes = Vec::new();
    source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, TOO_LARGE);
    Ok(bytes)
}

/// Who may read a new file.
#[derive(Clone, Copy)]
pub(super) enum Readers {
    Anyone = 0o666,
    Owner = 0o600,
}

/// Temporary files start with this.
pub(super) const PARTIAL: &str = ".zkwnn-partial";

pub(super) fn write(path: &Path, bytes: &[u8], readers: Readers) -> Result<()> {
    write_with(path, readers, |file| Ok(file.write_all(bytes)?))
}

/// Fills a temporary file, and renames it once it is safely on the disk.
pub(super) fn write_with(
    path: &Path,
    readers: Readers,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let attempt = || {
        // A rename would replace a device or a pipe, such as /dev/stdout, with a file.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return fill(&mut File::create(path)?);
        }
        let mut file = temporary_beside(path, readers)?;
        let mut buffered = io::BufWriter::new(file.as_file_mut());
        fill(&mut buffered)?;
        buffered.into_inner().map_err(io::IntoInnerError::into_error)?.sync_data()?;
        file.persist(path)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Fails now, rather than after long work, if `path` cannot be written, or holds one of `sources`
/// or an opening.
pub(super) fn check_destination<'a>(
    path: &Path,
    sources: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let is_same = |source: &PathBuf| {
        path.canonicalize().is_ok_and(|path| source.canonicalize().is_ok_and(|s| s == path))
    };
    ensure!(
        !sources.into_iter().any(is_same),
        "{} is also an input, and would be lost",
        path.display()
    );
    ensure!(path != "-", "`-` is only for input; name a file to write");
    ensure!(!path.is_dir(), "{} is a folder", path.display());
    ensure!(
        kind_of(path) != Some(FileKind::Opening),
        "{} is an opening, which could never be made again; choose another name",
        path.display()
    );
    if !path.exists() {
        temporary_beside(path, Readers::Owner)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// Checks the destinations of one command, no two of which may be the same file.
pub(super) fn check_destinations<'a>(
    paths: impl IntoIterator<Item = &'a PathBuf>,
    sources: impl IntoIterator<Item = &'a PathBuf> + Clone,
) -> Result<()> {
    let mut places = HashSet::new();
    for path in paths {
        check_destination(path, sources.clone())?;
        let folder = Path::new(".").join(path).with_file_name("").canonicalize()?;
        let is_new = places.insert((folder, path.file_name()));
        ensure!(is_new, "{} is named for two outputs, so one would be lost", path.display());
    }
    Ok(())
}

/// Which of our files is at `path`. A pipe is left unread.
pub(super) fn kind_of(path: &Path) -> Option<FileKind> {
    let mut start = [0; 4];
    path.is_file().then(|| File::open(path)?.read_exact(&mut start))?.ok()?;
    FileKind::of(&start)
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn temporary_beside(path: &Path, readers: Readers) -> io::Result<tempfile::NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(readers as u32));
    builder.prefix(PARTIAL).tempfile_in(path.parent().unwrap_or(path))
}

/// `path` with more added to its last part.
pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = OsString::from(path);
    name.push(suffix);
    name.into()
}

/// A data set's path. Data is read more than once, so standard input goes to a private file first.
pub(super) struct DataPath {
    path: PathBuf,
    _spool: Option<tempfile::NamedTempFile>,
}

impl DataPath {
    pub(super) fn new(path: &Path) -> Result<Self> {
        let source: Box<dyn Read> = match path.metadata() {
            _ if path == "-" => Box::new(io::stdin()),
            Ok(pipe) if !pipe.is_file() && !pipe.is_dir() => Box::new(File::open(path)?),
            _ => return Ok(Self { path: path.to_owned(), _spool: None }),
        };
        let mut file = tempfile::Builder::new().prefix("standard-input-").tempfile()?;
        let path = file.path().to_owned();
        // Linux can open a file that has no name, and that no kill can therefore leave behind.
        #[cfg(target_os = "linux")]
        let path = fs::remove_file(path)
            .map(|()| format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&file)).into())?;
        let limit = 8 * MAX_FILE_BYTES;
        ensure!(
            io::copy(&mut source.take(limit), &mut file)? < limit,
            "piped data is past the limit of 2 GiB"
        );
        Ok(Self { path, _spool: Some(file) })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }
}

/// Renames an opening whose proof is not here: that may have been moved, or shared as a link.
pub(super) fn set_aside(opening: &Path) -> Result<Option<PathBuf>> {
    let mut names = (1..).map(|number| opening.with_extension(format!("{number}.opening")));
    let free = opening.exists().then(|| names.find(|name| !name.exists())).flatten();
    free.iter().try_for_each(|free| fs::rename(opening, free))?;
    Ok(free)
}
