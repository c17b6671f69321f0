//! The command line, run as people and scripts run it.

mod attested;
mod bad_input;
mod batch;
mod bounds;
mod clutter;
mod fetch;
mod folder;
mod formats;
mod import;
mod large;
mod outputs;
mod pictures;
mod proofs;
mod public_data;
mod resuming;
mod rows;
mod strangers;
mod tables;
mod training;

use assert_cmd::assert::Assert;
use serde_json::Value;
use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
    time::Duration,
};
use walkdir::WalkDir;

/// Only there to turn a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(600);
const BINARY: &str = env!("CARGO_BIN_EXE_zkwnn");

/// A scratch folder that starts with a copy of the fixtures, and in which commands run.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
        for folder in [fixtures.join("v1"), fixtures] {
            let entries = WalkDir::new(&folder)
                .into_iter()
                .filter_entry(|entry| entry.depth() == 0 || entry.file_name() != "v1");
            for entry in entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
                let name = entry.path().strip_prefix(&folder).unwrap();
                desk.write(name.to_str().unwrap(), fs::read(entry.path()).unwrap());
            }
        }
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// `line` is split at spaces.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(line.split(' ')).current_dir(self.0.path()).env_remove("ZKWNN_SITE");
        command.env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    fn run(&self, line: &str) -> Assert {
        let mut command = assert_cmd::Command::from_std(self.command(line));
        command.timeout(PATIENCE).assert().append_context("zkwnn", line.to_owned())
    }

    /// Requires an exit status, and gives the standard output.
    #[track_caller]
    fn prints(&self, status: i32, line: &str) -> String {
        String::from_utf8(self.run(line).code(status).get_output().stdout.clone()).unwrap()
    }

    /// Flips the lowest bit of a file's byte, counted from the end.
    fn damage(&self, name: &str, from_end: usize) {
        let mut bytes = self.read(name);
        *bytes.iter_mut().nth_back(from_end).unwrap() ^= 1;
        self.write(name, bytes);
    }

    fn rename(&self, from: &str, to: &str) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// Runs a shell script, in which `zkwnn` is the binary.
    fn shell(&self, script: &str) -> Output {
        let others = std::env::var_os("PATH").unwrap();
        let own = Path::new(BINARY).parent().unwrap().to_owned();
        let path =
            std::env::join_paths([own].into_iter().chain(std::env::split_paths(&others))).unwrap();
        Command::new("sh")
            .args(["-c", script])
            .env("PATH", path)
            .current_dir(self.0.path())
            .output()
            .unwrap()
    }

    /// Runs with `--json`, requires an exit status, and gives the one object that was printed.
    #[track_caller]
    fn expect(&self, status: i32, line: &str) -> Value {
        serde_json::from_str(&self.prints(status, &format!("{line} --json"))).unwrap()
    }

    #[track_caller]
    fn ok(&self, line: &str) -> Value {
        self.expect(0, line)
    }

    #[track_caller]
    fn fails(&self, line: &str, cause: &str) {
        let error = self.expect(2, line)["error"].to_string();
        assert!(error.contains(cause), "zkwnn {line}: {error}");
    }
}

/// An IDX file of bytes.
fn idx(dimensions: &[u32], contents: &[u8]) -> Vec<u8> {
    let sizes = dimensions.iter().flat_map(|size| size.to_be_bytes());
    [0, 0, 8, dimensions.len() as u8]
        .into_iter()
        .chain(sizes)
        .chain(contents.iter().copied())
        .collect()
}

/// Text as Windows PowerShell saves it.
fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
