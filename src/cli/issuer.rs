use super::{files, output::Output};
use crate::{
    attest::{Issuer, IssuerSecret},
    disk::{self, Holds, Outputs},
};
use anyhow::{Context, Result, ensure};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub(super) enum Issuers {
    /// Make a pair of keys, with which to vouch for inputs.
    #[command(after_help = "Example:\n  zkwnn issuer new -o bank")]
    New {
        /// Writes NAME.secret, which `attest` takes, and NAME.pub, which `verify` takes.
        #[arg(short, long, value_name = "NAME")]
        output: PathBuf,
    },
}

impl Issuers {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let Self::New { output: stem } = self;
        let is_folder = stem.to_string_lossy().ends_with(std::path::is_separator);
        let name =
            stem.file_name().filter(|_| !is_folder).context("-o takes a name, such as bank")?;
        ensure!(name != "-", "-o takes a name, such as bank");
        let [secret_path, public_path] =
            [".secret", ".pub"].map(|ending| disk::with_suffix(&stem, ending));
        let mut outputs = Outputs::default();
        let secret_file = outputs.add_new(&secret_path, Holds::Secret)?;
        let public_file = outputs.add_new(&public_path, Holds::Public)?;

        let secret = IssuerSecret::generate()?;
        secret_file.write(&secret.to_bytes())?;
        public_file.write(secret.issuer(&name.to_string_lossy()).to_text().as_bytes())?;

        let key = secret.key().to_string();
        let [secret_path, public_path] =
            [secret_path, public_path].map(|path| path.display().to_string());
        let lines = [
            format!("Issuer:  {key}"),
            format!("Secret:  {secret_path} (whoever has it can vouch in your name)"),
            format!("Public:  {public_path} (give it to verifiers)"),
        ];
        output.result(json!({ "issuer": key, "secret": secret_path, "public": public_path }), lines)
    }
}

/// All issuers in a file of public keys.
pub(super) fn load(path: &Path) -> Result<Vec<Issuer>> {
    files::parse(path, |bytes| Issuer::all_in(&encoding_rs::UTF_8.decode(bytes).0))
}
