use super::{
    attest,
    bound::BoundFlags,
    class::WantedClass,
    files::{ModelChoice, TextEncoding},
    output::{self, Output, note},
};
use crate::{
    Prover,
    attest::Held,
    circuit::{Lookup, Variant},
    disk::Outputs,
    model::{BoundError, Readout},
    proof::link,
    prover::{Backend, Disclosure},
    text::quoted,
    verifier::NamedBound,
};
use anyhow::Result;
use serde_json::json;
use std::path::{Path, PathBuf};

/// Where `make demo` serves the page.
const DEMO_SITE: &str = "http://127.0.0.1:8080/";

/// Prove the class or value of one input, or a bound on it, without showing the input.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  zkwnn prove seven.png -o seven.proof --message 'Ada, contest 12'
  zkwnn prove me.csv -o me.proof --model risk.wnn --at-most 5% --of default
  zkwnn prove me.credential -o me.proof --model risk.wnn --at-most 5% --of default")]
// A proof of a bound shows no class, so it could not pass a check for the one that was asked for.
#[command(mut_group("wanted_class", |group| group.conflicts_with_all(["at_least", "at_most"])))]
pub(super) struct Prove {
    /// A picture, a drawing as JSON strokes, one row of a table, or a credential; `-` is standard input.
    input: PathBuf,
    /// Where to write the proof. The secret that opens it goes to PROOF.opening.
    #[arg(short, long, value_name = "PROOF")]
    output: PathBuf,
    #[command(flatten)]
    class: WantedClass,
    #[command(flatten)]
    encoding: TextEncoding,
    #[command(flatten)]
    options: ProveOptions,
}

#[derive(clap::Args)]
pub(super) struct ProveOptions {
    #[command(flatten)]
    pub(super) model: ModelChoice,
    /// Public text that the proof is bound to, such as a contest and an entrant.
    #[arg(long, default_value = "", hide_default_value = true, value_name = "TEXT")]
    message: String,
    /// What the proof makes public.
    #[arg(long, value_enum, default_value_t)]
    reveal: Reveal,
    /// Where to compute.
    #[arg(long, value_enum, default_value_t)]
    pub(super) backend: Backend,
    #[command(flatten)]
    pub(super) circuit: CircuitOptions,
    /// The page that links point to. The default is the address of `make demo`.
    #[arg(long, env = "ZKWNN_SITE", value_name = "URL")]
    site: Option<String>,
    #[command(flatten)]
    bound: BoundFlags,
}

#[derive(clap::Args)]
pub(super) struct CircuitOptions {
    /// How the circuit stores the tables.
    #[arg(long, value_enum, default_value_t)]
    lookup: Lookup,
    /// Commit to no input, and prove only that some input has the class.
    #[arg(long)]
    unsealed: bool,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Reveal {
    /// The class alone, or the value, or the bound.
    #[default]
    Class,
    /// Every class's score too, which says more about the input.
    Scores,
}

impl CircuitOptions {
    pub(super) fn variant(&self, aggregate: bool) -> Variant {
        Variant { sealed: !self.unsealed, lookup: self.lookup, aggregate }
    }
}

impl ProveOptions {
    pub(super) fn disclosure(&self, readout: &Readout) -> Result<Disclosure> {
        let disclosure = Disclosure {
            message: self.message.clone(),
            scores: self.reveal == Reveal::Scores,
            bound: self.bound.read(readout)?,
        };
        disclosure.check(readout)?;
        if readout.is_value() && disclosure.bound.is_none() {
            note("An exact value can single its input out; --at-least and --at-most show less.");
        }
        Ok(disclosure)
    }
}

impl Prove {
    pub(super) fn run(self, output: Output) -> Result<bool> {
        let Self { input, output: path, class, encoding, options } = self;
        let variant = options.circuit.variant(false);
        let mut outputs = Outputs::new(options.model.model.iter().chain([&input]));
        let destination = outputs.add_proof(&path, variant.sealed)?;
        let model = options.model.load()?;
        let disclosure = options.disclosure(model.readout())?;
        let held = encoding.load_held(&input, model.input())?;

        let prediction = model.predict(match &held {
            Held::Plain(input) => input,
            Held::Attested(credential) => credential.input(&model)?,
        })?;
        if let Some(wanted) = class.find(model.readout())?
            && wanted != prediction.class
        {
            return refuse(model.labels(), wanted, prediction.class, output);
        }
        if let Err(unmet) = disclosure.claim(model.readout(), prediction) {
            return refuse_bound(&unmet, output);
        }

        let prover = Prover::with(&model, variant, options.backend)?;
        if let Some(adapter) = prover.adapter() {
            note(format!("Proving on {adapter}."));
        }
        let proved = prover.prove_held(&held, &disclosure)?;
        let saved = destination.write(&proved.proof, proved.opening.as_ref())?;
        if let Some(kept) = &saved.earlier_opening {
            note(format!("An earlier opening was kept as {}.", kept.display()));
        }
        if options.site.is_none() {
            note(format!(
                "The link points to {DEMO_SITE}, where `make demo` serves the page; --site changes that."
            ));
        }

        let label = proved.class.map(|_| &proved.result);
        let bound = disclosure.bound.map(|bound| NamedBound::new(bound, model.labels()));
        let bytes = proved.proof.to_bytes().len();
        let link = link::to_proof(options.site.as_deref().unwrap_or(DEMO_SITE), &proved.proof);
        let mut lines = vec![
            format!(
                "Proved that the model says {}.",
                output::result(label.is_some(), &proved.result)
            ),
            format!("Proof:   {} ({bytes} bytes; safe to share)", path.display()),
        ];
        if let Some(opening) = &saved.opening {
            lines.push(format!("Opening: {} (secret; it reveals the input)", opening.display()));
        }
        let mut json = json!({
            "class": proved.class, "label": label, "value": proved.value, "bound": bound,
            "result": proved.result, "link": link, "backend": prover.backend(),
            "proof_bytes": bytes, "opening": saved.opening.as_deref().map(Path::to_string_lossy),
            "seal": proved.proof.first_seal().map(|seal| seal.to_string()),
        });
        if let Held::Attested(credential) = &held {
            attest::show_terms(&credential.signed(), &mut json, &mut lines);
            note(
                "The proof shows its issuer and subject, and can be linked to others from this credential.",
            );
        }
        lines.push(format!("Link:    {link}"));
        output.result(json, lines)?;
        Ok(true)
    }
}

fn refuse(labels: &[String], wanted: usize, found: usize, output: Output) -> Result<bool> {
    let [wanted_label, label] = [wanted, found].map(|class| quoted(&labels[class]));
    let error = format!("the model says {label}, not {wanted_label}, so nothing was written");
    note(format!("error: {error}"));
    output.result(json!({ "error": error, "class": found, "label": labels[found] }), [])?;
    Ok(false)
}

fn refuse_bound(unmet: &BoundError, output: Output) -> Result<bool> {
    let error = format!("{unmet}, so nothing was written");
    note(format!("error: {error}"));
    output.result(json!({ "error": error }), [])?;
    Ok(false)
}
