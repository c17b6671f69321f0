mod folder;

use super::{
    files::{self, ModelChoice, Readers},
    output::{Output, list},
};
use crate::{
    proof::{
        Key, Opening,
        link::{self, Link},
    },
    text::quoted,
    verifier::{Rejection, Requirements, Verified, VerifiedClaim, Verifier},
};
use anyhow::{Context, Result, bail, ensure};
pub(super) use folder::proof_files;
use serde_json::{Value, json};
use std::path::PathBuf;

/// Check a proof, a link, or a folder of proofs.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  zkwnn verify seven.proof --class 7 --message 'Ada, contest 12'
  zkwnn verify seven.proof --opening seven.proof.opening --save-input shown.png
  zkwnn verify proofs/ --key digits.key

Exit status: 0 if accepted, 1 if rejected, 2 if something cannot be read.")]
pub(super) struct Verify {
    /// A proof file, a link, or a folder of `.proof` files; `-` is standard input.
    #[arg(value_name = "PROOF|LINK|DIR")]
    proof: PathBuf,
    #[command(flatten)]
    model: ModelChoice,
    /// Verify from a key file instead of a model.
    #[arg(long, conflicts_with = "model")]
    key: Option<PathBuf>,
    /// Require this class, by name or number, of every input that is proved.
    #[arg(long, group = "wanted")]
    class: Option<String>,
    /// Require the class with this name.
    #[arg(long, group = "wanted")]
    label: Option<String>,
    /// Require the class with this number, counted from 0.
    #[arg(long, group = "wanted", value_name = "N")]
    class_index: Option<usize>,
    /// Require this message.
    #[arg(long, value_name = "TEXT")]
    message: Option<String>,
    /// Accept a proof that commits to no input.
    #[arg(long)]
    allow_unsealed: bool,
    /// Also require that this opening is the proof's.
    #[arg(long, value_name = "FILE")]
    opening: Option<PathBuf>,
    /// Write the opened input here: a PNG, or for a table, its bytes as CSV.
    #[arg(long, value_name = "FILE")]
    save_input: Option<PathBuf>,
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
        if self.proof.is_dir() {
            ensure!(
                self.opening.is_none() && self.save_input.is_none(),
                "an opening belongs to one proof, not a folder"
            );
            return folder::verify(&self.proof, &checker, output);
        }
        let Link { proof, opening } = match self.proof.to_str() {
            Some(text) if link::is_link(text) && !self.proof.exists() => {
                Link::parse(text).context("the link")?
            }
            _ => files::parse(&self.proof, Link::from_file)?,
        };
        let from_file = self.opening.as_deref().map(|path| files::parse(path, Opening::from_bytes));
        let opening = from_file.transpose()?.or(opening);
        if let Some(path) = &self.save_input {
            ensure!(
                opening.is_some(),
                "--save-input needs --opening, or a link that reveals its input"
            );
            files::check_destination(
                path,
                self.opening.iter().chain([&self.proof]).chain(&self.key).chain(&self.model.model),
            )?;
        }

        let verdict = checker.verifier.verify(&proof, &checker.required).and_then(|verified| {
            Ok((opening.as_ref().map(|opening| verified.open(opening)).transpose()?, verified))
        });
        let (opened, verified) = match verdict {
            Ok(accepted) => accepted,
            Err(Rejection::DamagedKey) => bail!(Rejection::DamagedKey),
            Err(rejection) => {
                let reason = explain(&rejection);
                let json =
                    json!({ "accepted": false, "class": null, "label": null, "reason": reason });
                return output.result(json, [format!("Rejected: {reason}.")]).map(|()| false);
            }
        };
        if let (Some(path), Some(opening)) = (&self.save_input, &opening) {
            files::write(path, &checker.verifier.input().write(opening.input())?, Readers::Anyone)?;
        }
        output.result(checker.to_json(&verified, opened), checker.to_words(&verified, opened))?;
        Ok(true)
    }

    fn checker(&self) -> Result<Checker> {
        let key =
            self.key.as_deref().map(|path| files::parse(path, Key::from_bytes)).transpose()?;
        let key_fingerprint = key.as_ref().map(|key| key.fingerprint().to_string());
        let verifier = match key {
            Some(key) => Verifier::from_key(key),
            None => Verifier::new(&self.model.load()?),
        };
        let required = Requirements {
            class: self.wanted_class(verifier.labels())?,
            message: self.message.clone(),
            allow_unsealed: self.allow_unsealed,
        };
        Ok(Checker { verifier, required, key_fingerprint })
    }

    fn wanted_class(&self, labels: &[String]) -> Result<Option<usize>> {
        let name = self.class.as_ref().or(self.label.as_ref());
        let by_name = name.and_then(|name| labels.iter().position(|label| label == name));
        let number = self.class.as_ref().and_then(|class| class.parse().ok()).or(self.class_index);
        match (by_name, number.filter(|&number| number < labels.len())) {
            (Some(named), Some(number)) if named != number => bail!(
                "--class {number} is ambiguous: class number {number} is named {}; use --label or --class-index",
                quoted(&labels[number])
            ),
            (None, None) if name.is_some() || number.is_some() => {
                bail!("the model has no such class; its classes are {}", labels.join(", "))
            }
            (named, number) => Ok(named.or(number)),
        }
    }
}

impl Checker {
    fn to_json(&self, verified: &Verified, opened: Option<usize>) -> Value {
        let claim = |claim: &VerifiedClaim| {
            let seal = claim.seal.map(|seal| seal.to_string());
            json!({ "class": claim.class, "label": claim.label, "scores": claim.scores, "seal": seal })
        };
        let single = (verified.claims().len() == 1).then_some(0);
        let mut json = match opened.or(single) {
            Some(index) => claim(&verified.claims()[index]),
            None => json!({ "class": null, "label": null }),
        };
        json["accepted"] = true.into();
        json["model"] = verified.model().to_string().into();
        json["key_fingerprint"] = self.key_fingerprint.clone().into();
        json["message"] = verified.message().into();
        json["sealed"] = verified.variant().sealed.into();
        json["opened"] = opened.is_some().into();
        json["count"] = verified.claims().len().into();
        if verified.variant().aggregate {
            json["claims"] = verified.claims().iter().map(claim).collect();
            json["opened_index"] = opened.into();
            json["repeated_seals"] = json!(verified.repeated_seals());
        }
        json
    }

    fn to_words(&self, verified: &Verified, opened: Option<usize>) -> Vec<String> {
        let (claims, sealed) = (verified.claims(), verified.variant().sealed);
        let mut lines = vec![match (claims, sealed) {
            ([claim], true) => format!(
                "Accepted: the prover knows an input, sealed in this proof, that the model classifies as {}.",
                quoted(&claim.label)
            ),
            ([claim], false) => format!(
                "Accepted, but UNSEALED: some input is classified as {}; the proof commits to none.",
                quoted(&claim.label)
            ),
            (_, true) => format!(
                "Accepted: the prover knows {} inputs, sealed in this proof, with the classes below.",
                claims.len()
            ),
            (_, false) => format!(
                "Accepted, but UNSEALED: some inputs have the {} classes below; the proof commits to none.",
                claims.len()
            ),
        }];
        lines.extend(self.trust());
        lines.push(match verified.message() {
            "" => "Message: none".into(),
            message => format!("Message: {}", quoted(message)),
        });
        for (index, claim) in claims.iter().enumerate() {
            lines.extend(
                (claims.len() > 1).then(|| format!("Input {index}: {}", quoted(&claim.label))),
            );
            lines.extend(claim.seal.map(|seal| format!("Seal:    {}", seal.fingerprint())));
            lines.extend(claim.scores.as_ref().map(|scores| format!("Scores:  {}", list(scores))));
        }
        lines.extend(
            verified
                .repeated_seals()
                .iter()
                .map(|same| format!("Repeated seal: inputs {}", list(same))),
        );
        lines.extend(opened.map(|index| match claims {
            [_] => "Opening: it holds the input that was proved.".into(),
            _ => format!(
                "Opening: it holds input {index}, which is {}.",
                quoted(&claims[index].label)
            ),
        }));
        lines.push(
            "Not proved: who made the input or when, or that the model is right about it.".into(),
        );
        lines
    }

    fn trust(&self) -> Vec<String> {
        let model = self.verifier.model();
        match &self.key_fingerprint {
            Some(key) => {
                vec![format!("Key:     {key}"), format!("Model:   {model} (as the key says)")]
            }
            None if model == Key::digits().model() => {
                vec![format!("Model:   {model} (built-in digits)")]
            }
            None => vec![format!("Model:   {model}")],
        }
    }
}

/// A rejection, with the option that bears on it.
fn explain(rejection: &Rejection) -> String {
    match rejection {
        Rejection::Unsealed => format!("{rejection} (see --allow-unsealed)"),
        Rejection::OtherModel { .. } => format!("{rejection} (see --model)"),
        _ => rejection.to_string(),
    }
}
