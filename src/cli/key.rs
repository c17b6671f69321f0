use super::{files, output::Output, prove::CircuitOptions};
use crate::{
    disk::{Holds, Outputs},
    proof::Key,
};
use anyhow::Result;
use serde_json::json;
use std::path::PathBuf;

/// Make or check a key file, which verifies a model's proofs without the model.
///
/// A key covers sealed, packed proofs, single and aggregated. `--lookup` and `--unsealed` add
/// the proofs made with those options.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  zkwnn key iris.wnn -o iris.key\n  zkwnn key iris.wnn --check iris.key"
)]
#[command(group = clap::ArgGroup::new("action").required(true))]
pub(super) struct MakeKey {
    /// The model.
    #[arg(default_value = "builtin")]
    model: PathBuf,
    /// Where to write the key.
    #[arg(short, long, value_name = "KEY", group = "action")]
    output: Option<PathBuf>,
    /// Confirm that this key belongs to the model.
    #[arg(long, value_name = "KEY", group = "action")]
    check: Option<PathBuf>,
    #[command(flatten)]
    circuit: CircuitOptions,
}

impl MakeKey {
    pub(super) fn run(self, output: Output) -> Result<bool> {
        let model = files::load_model(&self.model)?;
        let (key, belongs, verdict) = if let Some(path) = &self.output {
            let file = Outputs::new([&self.model]).add(path, Holds::Public)?;
            let key = Key::covering(&model, self.circuit.variant(false))?;
            file.write(&key.to_bytes())?;
            (key, true, format!("Wrote {}.", path.display()))
        } else {
            let path = self.check.as_ref().expect("clap requires one action");
            let key = files::parse(path, Key::from_bytes)?;
            let belongs = key.belongs_to(&model);
            let verb = if belongs { "belongs" } else { "does NOT belong" };
            (key, belongs, format!("The key {verb} to this model."))
        };
        let (mut json, lines) = describe(&key);
        json["belongs"] = belongs.into();
        output.result(json, [verdict].into_iter().chain(lines))?;
        Ok(belongs)
    }
}

pub(super) fn describe(key: &Key) -> (serde_json::Value, Vec<String>) {
    let (fingerprint, model) = (key.fingerprint().to_string(), key.model().to_string());
    let mut lines = vec![
        format!("Fingerprint: {fingerprint}"),
        format!("Model:       {model} (as the key says)"),
    ];
    lines.extend(key.variants().iter().map(|variant| format!("Covers:      {variant}")));
    let mut json = json!({
        "kind": "key", "fingerprint": fingerprint, "model": model, "labels": key.labels(),
        "covers": key.variants(), "bytes": key.to_bytes().len(),
    });
    super::columns::describe(key.input(), &mut json, &mut lines);
    (json, lines)
}
