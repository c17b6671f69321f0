//! The command line, run as people and scripts run it.

mod bad_input;
mod batch;
mod fetch;
mod formats;
mod pictures;
mod proofs;
mod public_data;
mod training;

use serde_json::Value;
use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};
use walkdir::WalkDir;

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
        command
    }

    /// Runs a shell script, in which `zkwnn` is the binary.
    fn shell(&self, script: &str) -> Output {
        let path = format!(
            "{}:{}",
            Path::new(BINARY).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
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
        let output = self.command(line).arg("--json").output().unwrap();
        let printed =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes)).concat();
        assert_eq!(output.status.code(), Some(status), "zkwnn {line}\n{printed}");
        serde_json::from_slice(&output.stdout).unwrap()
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
