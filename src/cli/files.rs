//! Reads the files that the command line names, where `-` is standard input.

use crate::{
    attest::{Credential, Held},
    disk,
    format::FileKind,
    input::{Charset, InputKind},
    model::Model,
};
use anyhow::{Context, Result, ensure};
use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

const STANDARD_INPUT: &str = "standard input";
const MAX_PIPED_BYTES: u64 = 2 << 30;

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

/// The built-in models have names, unless a file has one of those.
pub(super) fn load_model(path: &Path) -> Result<Model> {
    match path.to_str().filter(|_| !path.exists()) {
        Some("builtin") => Ok(Model::digits()),
        Some("builtin-0.1") => Ok(Model::earlier_digits()),
        _ => parse(path, Model::from_bytes),
    }
}

#[derive(clap::Args)]
pub(super) struct TextEncoding {
    /// A table's text encoding, such as windows-1252. The default is UTF-8.
    #[arg(long, value_name = "NAME")]
    encoding: Option<Charset>,
}

impl TextEncoding {
    pub(super) fn charset(&self) -> Charset {
        self.encoding.unwrap_or_default()
    }

    pub(super) fn load_input(&self, path: &Path, kind: &InputKind) -> Result<Vec<u8>> {
        parse(path, |bytes| kind.read_as(bytes, self.charset()))
    }

    pub(super) fn load_held(&self, path: &Path, kind: &InputKind) -> Result<Held> {
        parse(path, |bytes| match FileKind::of(bytes) {
            Some(FileKind::Credential) => Ok(Held::Attested(Credential::from_bytes(bytes)?)),
            _ => anyhow::Ok(Held::Plain(kind.read_as(bytes, self.charset())?)),
        })
    }
}

/// Reads a file, or standard input for `-`, and parses it.
pub(super) fn parse<T, E: Into<anyhow::Error>>(
    path: &Path,
    parser: impl FnOnce(&[u8]) -> Result<T, E>,
) -> Result<T> {
    let (name, bytes) = if path == "-" {
        let name = Path::new(STANDARD_INPUT);
        (name, disk::read_from(io::stdin(), name)?)
    } else {
        (path, disk::read(path)?)
    };
    parser(&bytes).map_err(Into::into).with_context(|| name.display().to_string())
}

/// A data set's path. Data is read more than once, so standard input goes to a private file first.
pub(super) struct DataPath {
    path: PathBuf,
    _spool: Option<tempfile::NamedTempFile>,
}

impl DataPath {
    pub(super) fn new(path: &Path) -> Result<Self> {
        if path == "-" {
            Self::spooled(io::stdin()).context(STANDARD_INPUT)
        } else if path.exists() && !path.is_file() && !path.is_dir() {
            let spooled = File::open(path).map_err(Into::into).and_then(Self::spooled);
            spooled.with_context(|| path.display().to_string())
        } else {
            Ok(Self { path: path.to_owned(), _spool: None })
        }
    }

    fn spooled(pipe: impl Read) -> Result<Self> {
        let cannot_write = || format!("cannot write in {}", std::env::temp_dir().display());
        let mut file = tempfile::Builder::new().prefix("standard-input-").tempfile()?;
        let path = file.path().to_owned();
        // Linux can open a file that has no name, and that no kill can therefore leave behind.
        #[cfg(target_os = "linux")]
        let path = {
            std::fs::remove_file(path).with_context(cannot_write)?;
            format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&file)).into()
        };
        let copied =
            io::copy(&mut pipe.take(MAX_PIPED_BYTES), &mut file).with_context(cannot_write)?;
        ensure!(copied < MAX_PIPED_BYTES, "piped data is past the limit of 2 GiB");
        Ok(Self { path, _spool: Some(file) })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }
}
