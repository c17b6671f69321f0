use super::{
    files::{self, ModelChoice, Readers},
    output::{Output, note},
};
use crate::{
    Prover,
    circuit::{Lookup, Variant},
    format::FileKind,
    proof::link,
    prover::{Backend, Disclosure},
    text::quoted,
};
use anyhow::{Result, ensure};
use serde_json::json;
use std::path::{Path, PathBuf};

/// Where `make demo` serves the page.
const DEMO_SITE: &str = "http://127.0.0.1:8080/";

/// Prove the class of one input without showing the input.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  zkwnn prove seven.png -o seven.proof --message 'Ada, contest 12'"
)]
pub(super) struct Prove {
    /// A picture, a drawing as JSON strokes, or one row of a table; `-` is standard input.
    input: PathBuf,
    /// Where to write the proof. The secret that opens it goes to PROOF.opening.
    #[arg(short, long, value_name = "PROOF")]
    output: PathBuf,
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
    /// The class alone.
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
    pub(super) fn disclosure(&self) -> Disclosure {
        Disclosure { message: self.message.clone(), scores: self.reveal == Reveal::Scores }
    }
}

impl Prove {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let Self { input, output: path, options } = self;
        let opening_path = files::with_suffix(&path, ".opening");
        check_replaceable(&path, &opening_path)?;
        let model = options.model.load()?;
        let input = files::load_input(&input, model.input())?;

        let prover = Prover::with(&model, options.circuit.variant(false), options.backend)?;
        if let Some(adapter) = prover.adapter() {
            note(format!("Proving on {adapter}."));
        }
        let proved = prover.prove(&input, &options.disclosure())?;

        let (label, bytes) = (&model.labels()[proved.class], proved.proof.to_bytes());
        let mut lines = vec![format!("Proved that the model says {}.", quoted(label))];
        lines.push(format!("Proof:   {} ({} bytes; safe to share)", path.display(), bytes.len()));
        if let Some(kept) = files::set_aside(&opening_path)? {
            note(format!("An earlier opening was kept as {}.", kept.display()));
        }
        if let Some(opening) = &proved.opening {
            files::write(&opening_path, &opening.to_bytes(), Readers::Owner)?;
            lines.push(format!(
                "Opening: {} (secret; it reveals the input)",
                opening_path.display()
            ));
        }
        files::write(&path, &bytes, Readers::Anyone)?;

        if options.site.is_none() {
            note(format!(
                "The link points to {DEMO_SITE}, where `make demo` serves the page; --site changes that."
            ));
        }
        let link = link::to_proof(options.site.as_deref().unwrap_or(DEMO_SITE), &proved.proof);
        lines.push(format!("Link:    {link}"));
        let json = json!({
            "class": proved.class, "label": label, "link": link, "backend": prover.backend(),
            "proof_bytes": bytes.len(), "opening": proved.opening.map(|_| opening_path.to_string_lossy()),
        });
        output.result(json, lines)
    }
}

fn check_replaceable(proof: &Path, opening: &Path) -> Result<()> {
    files::check_destination(proof, [])?;
    if proof.is_file() {
        let name = proof.display();
        ensure!(
            !opening.exists() && !files::with_suffix(proof, ".openings").exists(),
            "{name} exists, and a new proof would overwrite its opening; choose another name"
        );
        let is_proof =
            proof.metadata()?.len() == 0 || files::kind_of(proof) == Some(FileKind::Proof);
        ensure!(is_proof, "{name} exists and is not a proof; choose another name");
    }
    Ok(())
}
