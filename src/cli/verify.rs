mod folder;
mod single;

use super::{
    bound::BoundFlags,
    class::WantedClass,
    files::{self, ModelChoice},
    issuer,
    output::Output,
};
use crate::{
    attest::Trust,
    circuit::Lookup,
    disk::{Holds, Outputs},
    proof::{
        Key, Opening,
        link::{self, Link},
    },
    verifier::{Cause, Count, Refusal, Requirements, Verdict, Verifier},
};
use anyhow::{Context, Result, bail, ensure};
use std::path::PathBuf;

/// Check a proof, a link, or a folder of proofs.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  zkwnn verify seven.proof --class 7 --message 'Ada, contest 12'
  zkwnn verify seven.proof --opening seven.proof.opening --save-input shown.png
  zkwnn verify me.proof --key risk.key --at-most 5% --of default
  zkwnn verify me.proof --key risk.key --issuer bank.pub --subject Ada
  zkwnn verify proofs/ --key digits.key --count 1000
  zkwnn verify entries/ --message-prefix 'contest 12: ' --openings reveals/

Exit status: 0 if accepted, 1 if rejected, 2 if something cannot be read.")]
pub(super) struct Verify {
    /// A proof file, a link, or a folder of those; `-` is standard input.
    #[arg(value_name = "PROOF|LINK|DIR")]
    proof: PathBuf,
    #[command(flatten)]
    model: ModelChoice,
    /// Verify from a key file instead of a model.
    #[arg(long, conflicts_with = "model")]
    key: Option<PathBuf>,
    #[command(flatten)]
    class: WantedClass,
    /// Require this message.
    #[arg(long, value_name = "TEXT")]
    message: Option<String>,
    /// Require a message that starts with this, such as a contest's name.
    #[arg(long, value_name = "TEXT")]
    message_prefix: Option<String>,
    /// Require that one of these issuers vouches for the input.
    #[arg(long, value_name = "NAME.pub", num_args = 1..)]
    issuer: Vec<PathBuf>,
    /// Require that the issuer signed the input as being about this subject.
    #[arg(long, value_name = "TEXT", requires = "issuer")]
    subject: Option<String>,
    /// Require this many inputs; in a folder, in all. Without it, a proof whose message is
    /// required, or that is opened, must be about one.
    #[arg(long, value_name = "N|any")]
    count: Option<Count>,
    /// Also accept proofs made with this option, whose key is slow to make.
    #[arg(long, value_enum)]
    lookup: Option<Lookup>,
    /// Accept a proof that commits to no input.
    #[arg(long)]
    allow_unsealed: bool,
    /// Also require that this opening is the proof's.
    #[arg(long, value_name = "FILE")]
    opening: Option<PathBuf>,
    /// Require that the openings and reveal links in this folder open every input.
    #[arg(long, value_name = "DIR", conflicts_with_all = ["opening", "save_input"])]
    openings: Option<PathBuf>,
    /// Write the opened input here, for its owner alone: a PNG, or a table's bytes as CSV.
    #[arg(long, value_name = "FILE")]
    save_input: Option<PathBuf>,
    #[command(flatten)]
    bound: BoundFlags,
}

/// A verifier, and how to tell the user what it trusts.
struct Checker {
    verifier: Verifier,
    required: Requirements,
    key_fingerprint: Option<String>,
}

impl Verify {
    pub(super) fn run(self, output: Output) -> Result<bool> {
        let checker = self.checker()?;
        if self.proof.is_dir() || self.openings.is_some() {
            ensure!(
                self.opening.is_none() && self.save_input.is_none(),
                "an opening belongs to one proof, not a folder; see --openings"
            );
            ensure!(
                self.proof.exists(),
                "--openings goes with a folder or a file, and this is neither"
            );
            return folder::verify(&self.proof, self.openings.as_deref(), &checker, output);
        }
        let given = self.read_proof()?;
        let sources = [&self.opening, &self.key, &self.model.model].into_iter().flatten();
        let mut outputs = Outputs::new(sources.chain(&self.issuer).chain([&self.proof]));
        let saved_input = outputs.add_optional(self.save_input.as_deref(), Holds::Secret)?;
        ensure!(
            saved_input.is_none() || given.opening.is_some(),
            "--save-input needs --opening, or a link that reveals its input"
        );

        let accepted = match checker.verifier.judge(&given, &checker.required) {
            Verdict::Accepted(accepted) => accepted,
            Verdict::Rejected(refusal) if refusal.cause != Cause::DamagedKey => {
                single::show_rejected(&refusal, output)?;
                return Ok(false);
            }
            Verdict::Rejected(refusal) | Verdict::Unreadable(refusal) => bail!(refusal.reason),
        };
        if let (Some(destination), Some(input)) = (saved_input, &accepted.input) {
            destination.write(&checker.verifier.input().write(input)?)?;
        }
        single::show_accepted(&accepted, &checker, output)?;
        Ok(true)
    }

    /// The proof, with `--opening` in place of any opening that its link carries.
    fn read_proof(&self) -> Result<Link> {
        let mut given = match self.proof.to_str() {
            Some(text) if link::is_link(text) && !self.proof.exists() => {
                Link::parse(text).context("the link")?
            }
            _ => files::parse(&self.proof, Link::from_file)?,
        };
        if let Some(path) = &self.opening {
            given.opening = Some(files::parse(path, Opening::from_bytes)?);
        }
        Ok(given)
    }

    fn checker(&self) -> Result<Checker> {
        let key =
            self.key.as_deref().map(|path| files::parse(path, Key::from_bytes)).transpose()?;
        let key_fingerprint = key.as_ref().map(|key| key.fingerprint().to_string());
        let names_file = self.model.model.as_ref().is_some_and(|path| path.exists() || path == "-");
        let verifier = match key {
            Some(key) => Verifier::from_key(key).without_earlier(),
            None if names_file => Verifier::new(&self.model.load()?).without_earlier(),
            None => Verifier::new(&self.model.load()?),
        };
        let required = Requirements {
            class: self.class.find(verifier.readout())?,
            bound: self.bound.read(verifier.readout())?,
            message: self.message.clone(),
            message_prefix: self.message_prefix.clone(),
            count: self.count,
            trust: self.trust()?,
            allow_unsealed: self.allow_unsealed,
            allow_residue: self.lookup == Some(Lookup::Residue),
        };
        Ok(Checker { verifier, required, key_fingerprint })
    }

    fn trust(&self) -> Result<Option<Trust>> {
        let mut issuers = Vec::new();
        for path in &self.issuer {
            issuers.extend(issuer::load(path)?);
        }
        Ok((!self.issuer.is_empty()).then(|| Trust { issuers, subject: self.subject.clone() }))
    }
}

impl Checker {
    /// `model` is a digest.
    fn trust(&self, model: &str) -> Vec<String> {
        match &self.key_fingerprint {
            Some(key) => {
                vec![format!("Key:     {key}"), format!("Model:   {model} (as the key says)")]
            }
            None if is_earlier(model) => {
                vec![format!(
                    "Model:   {model} (the earlier built-in model, which cannot answer \"not a digit\")"
                )]
            }
            None if model == Key::DIGITS_MODEL.to_string() => {
                vec![format!("Model:   {model} (built-in digits)")]
            }
            None => vec![format!("Model:   {model}")],
        }
    }
}

fn is_earlier(model: &str) -> bool {
    model == Key::EARLIER_MODEL.to_string()
}

/// A refusal, with the option that bears on it.
fn explain(Refusal { cause, reason }: &Refusal) -> String {
    let flag = match cause {
        Cause::Unsealed => "--allow-unsealed",
        Cause::Residue => "--lookup residue",
        Cause::Count => "--count",
        Cause::UnknownModel => "--model",
        _ => return reason.clone(),
    };
    format!("{reason} (see {flag})")
}
