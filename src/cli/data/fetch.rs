use crate::{
    cli::output::{Output, note},
    disk::{self, Holds, Outputs},
    format::Digest,
};
use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;
use serde_json::json;
use std::{
    fs,
    io::Read,
    path::PathBuf,
    process::{Command, Stdio},
};

const FILES: [&str; 4] = [
    "train-images-idx3-ubyte.gz",
    "train-labels-idx1-ubyte.gz",
    "t10k-images-idx3-ubyte.gz",
    "t10k-labels-idx1-ubyte.gz",
];
/// More than the largest file holds, packed or not.
const MAX_BYTES: u64 = 64 << 20;
/// A server that has sent next to nothing for this long is given up on.
const PATIENCE_SECONDS: &str = "15";

/// Download a public data set with curl, and check it against known checksums.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  zkwnn data fetch mnist && zkwnn eval mnist")]
pub(in crate::cli) struct Fetch {
    /// The data set.
    #[arg(value_enum)]
    name: Name,
    /// The folder to put it in. The default is its name.
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Download from this address instead of the usual one.
    #[arg(long, env = "ZKWNN_MIRROR", value_name = "URL")]
    mirror: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Name {
    /// Handwritten digits, by LeCun, Cortes and Burges.
    Mnist,
    /// Pictures of clothes, by Xiao, Rasul and Vollgraf of Zalando Research.
    FashionMnist,
}

impl Name {
    /// The folder, the usual address, and each file's BLAKE2b-256 once unpacked, since mirrors
    /// compress differently.
    fn details(self) -> (&'static str, &'static str, [&'static str; 4]) {
        match self {
            Self::Mnist => (
                "mnist",
                "https://storage.googleapis.com/cvdf-datasets/mnist",
                [
                    "17e421d4af3467ff3aa6f7fdf9dcc06de262f489ba1ec9eb269eb812d3538fd2",
                    "68c29e2306d059bcaafaaf5535deff89d9dff17ed8a45973b4916914da1d5c80",
                    "11df93099ac5d89d29a946c06dd862608f950a45d3234797ce21502846e6a66f",
                    "187767ce7e18ef3014a0f32ee5b10d810fad89db51f2730f29bb7a3f2de57c7e",
                ],
            ),
            Self::FashionMnist => (
                "fashion-mnist",
                "https://raw.githubusercontent.com/zalandoresearch/fashion-mnist/master/data/fashion",
                [
                    "c302ce0066db7cdba8041b506dec7e7b867e402896744871a3c9e4b827e76219",
                    "82b5a603b63505a7c7a1d8b095a8f6a53a79f7e55733914b498883e56857ebc1",
                    "93be07fb2e8deb9a3550a1d7fd72d3db38ae7cfbd96d3a434e86ce5beaa5b06f",
                    "672657fb4086ae2e2e9cc93f935ff3692bf9172634f33fc3e481fd05abcd7948",
                ],
            ),
        }
    }
}

impl Fetch {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let (folder, address, checksums) = self.name.details();
        let folder = self.output.unwrap_or_else(|| folder.into());
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        for (name, checksum) in FILES.into_iter().zip(checksums) {
            let path = folder.join(name);
            if path.exists() {
                let intact = matches(&disk::read(&path)?, checksum);
                ensure!(
                    intact,
                    "{} is there already, but is not this data set's file; move it away",
                    path.display()
                );
                continue;
            }
            let file = Outputs::default().add(&path, Holds::Public)?;
            let url = format!(
                "{}/{name}",
                self.mirror.as_deref().unwrap_or(address).trim_end_matches('/')
            );
            note(format!("Downloading {url}"));
            let packed = download(&url).with_context(|| format!("cannot download {url}"))?;
            ensure!(
                matches(&packed, checksum),
                "{url} does not match its checksum, and was not saved"
            );
            file.write(&packed)?;
        }
        output.result(
            json!({ "folder": folder.to_string_lossy() }),
            [format!("{} is complete.", folder.display())],
        )
    }
}

/// curl brings the system's certificates and proxies, and spares every build a TLS library.
fn download(url: &str) -> Result<Vec<u8>> {
    let mut curl = Command::new("curl")
        .args(["--fail", "--location", "--globoff", "--silent", "--show-error"])
        .args(["--proto", "=http,https", "--connect-timeout", PATIENCE_SECONDS])
        .args(["--speed-limit", "100", "--speed-time", PATIENCE_SECONDS, "--url", url])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("curl cannot be run; install it, or put this file in the folder yourself")?;
    let mut packed = Vec::new();
    let body = curl.stdout.take().expect("it is piped");
    body.take(MAX_BYTES).read_to_end(&mut packed)?;
    let outcome = curl.wait_with_output()?;
    ensure!((packed.len() as u64) < MAX_BYTES, "it is larger than any of this data set's files");
    ensure!(outcome.status.success(), "{}", String::from_utf8_lossy(&outcome.stderr).trim());
    Ok(packed)
}

fn matches(packed: &[u8], checksum: &str) -> bool {
    let mut contents = Vec::new();
    GzDecoder::new(packed).take(MAX_BYTES).read_to_end(&mut contents).is_ok()
        && Digest::of(&contents).to_string() == checksum
}
