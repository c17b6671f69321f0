use super::{
    attest, columns, files, key,
    output::{Output, list},
    prove::CircuitOptions,
};
use crate::{
    attest::{Credential, Date, IssuerSecret, Signed},
    circuit::Variant,
    classifier::Classifier,
    format::FileKind,
    input::InputKind,
    model::{Bound, Filter, Meaning, Model},
    proof::{
        Claim, Cost, Key, Proof,
        link::{self, Link},
    },
    text::quoted,
};
use anyhow::{Result, bail};
use serde_json::{Value, json};
use std::path::PathBuf;

/// Show a model's shape and circuit, or the public contents of a proof, key or credential.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  zkwnn inspect small.hdf5\n  zkwnn inspect risk.wnn --template > row.csv\n  zkwnn inspect seven.proof --json"
)]
pub(super) struct Inspect {
    /// A model, proof, link, key or credential; `-` is standard input.
    #[arg(default_value = "builtin", value_name = "MODEL|PROOF|KEY")]
    file: PathBuf,
    /// Print a table model's or key's header and an empty row, to be filled in.
    #[arg(long)]
    template: bool,
    #[command(flatten)]
    circuit: CircuitOptions,
}

impl Inspect {
    pub(super) fn run(self, output: Output) -> Result<()> {
        if self.template {
            return self.print_template(output);
        }
        let variant = self.circuit.variant(false);
        let is_file = self.file.exists() || self.file == *"-";
        let (json, lines) = match self.file.to_str() {
            Some(text) if !is_file && link::is_link(text) => {
                describe_proof(&Link::parse(text)?.proof)
            }
            Some(_) if !is_file => describe_model(&files::load_model(&self.file)?, variant),
            _ => files::parse(&self.file, |bytes| describe_file(bytes, variant))?,
        };
        output.result(json, lines)
    }

    fn print_template(&self, output: Output) -> Result<()> {
        let kind = if self.file == *"builtin" {
            files::load_model(&self.file)?.input().clone()
        } else {
            files::parse(&self.file, input_kind)?
        };
        let InputKind::Table(schema) = kind else {
            bail!("a template is for a table, and this model reads {kind}")
        };
        let template = schema.template();
        output.result(json!({ "template": template }), template.lines().map(str::to_owned))
    }
}

fn input_kind(bytes: &[u8]) -> Result<InputKind> {
    Ok(match FileKind::of(bytes) {
        Some(FileKind::Key) => Key::from_bytes(bytes)?.input().clone(),
        _ => Classifier::from_bytes(bytes)?.input().clone(),
    })
}

fn describe_file(bytes: &[u8], variant: Variant) -> Result<(Value, Vec<String>)> {
    Ok(match FileKind::of(bytes) {
        Some(FileKind::Key) => key::describe(&Key::from_bytes(bytes)?),
        Some(FileKind::Opening) => {
            bail!("this is an opening, which is secret; `verify --opening` checks it")
        }
        Some(FileKind::Credential) => describe_credential(&Credential::from_bytes(bytes)?),
        Some(FileKind::IssuerSecret) => {
            let line = IssuerSecret::from_bytes(bytes)?.issuer("").to_text().trim().to_owned();
            let heading = "# This is an issuer's secret. Its .pub file is:".into();
            (json!({ "kind": "issuer secret", "public": line }), vec![heading, line])
        }
        Some(FileKind::Proof) => describe_proof(&Proof::from_bytes(bytes)?),
        None if link::is_link(bytes) => describe_proof(&Link::parse(bytes)?.proof),
        _ => describe_model(&Model::from_bytes(bytes)?, variant),
    })
}

pub(super) fn describe_model(model: &Model, variant: Variant) -> (Value, Vec<String>) {
    let parts = model.parts();
    let file_bytes = model.to_bytes().len();
    let kind = match parts.filter {
        Filter::Ram => "RAM".to_owned(),
        Filter::Bloom(bloom) => format!("Bloom, {} hashes by {}", bloom.hashes, bloom.hash),
    };
    let labels: Vec<_> = model.labels().iter().map(|label| quoted(label)).collect();
    let mut lines =
        vec![format!("Digest:  {}", model.digest()), format!("Input:   {}", model.input())];
    let pooling = parts.pooling;
    if pooling.side > 1 {
        lines.push(format!("Pooling: {:?} over {1} × {1}", pooling.pool, pooling.side));
    }
    lines.extend([
        format!(
            "{} {}",
            if model.readout().is_value() { "Value:  " } else { "Classes:" },
            labels.join(" ")
        ),
        format!(
            "Filters: {} of {} inputs and {} entries ({kind})",
            model.filters(),
            parts.fan_in,
            model.entries()
        ),
        format!("Size:    {} bytes of tables, in a file of {file_bytes}", model.table_bytes()),
    ]);
    let mut json = json!({
        "kind": "model", "digest": model.digest().to_string(), "input": model.input().to_string(),
        "input_bytes": model.input().bytes(), "pooling": pooling, "classes": model.classes(),
        "labels": model.labels(), "filters": model.filters(), "filter": parts.filter,
        "filter_inputs": parts.fan_in, "entries": model.entries(), "table_bytes": model.table_bytes(),
        "file_bytes": file_bytes,
    });

    if let Some(numbers) = model.numbers() {
        let threshold = numbers.scale.decision_threshold();
        let gives =
            if numbers.scale.meaning == Meaning::Value { "a value" } else { "probabilities" };
        lines.push(format!(
            "Entries: integers of {} bits, which give {gives}",
            numbers.entry_bits()
        ));
        if let Some(threshold) = threshold {
            lines.push(format!(
                "Decides: {} when its probability is above {threshold:.4}",
                labels[1]
            ));
        }
        json["entry_bits"] = numbers.entry_bits().into();
        json["meaning"] = json!(numbers.scale.meaning);
        json["decision_threshold"] = threshold.into();
    }

    match Cost::of(model, variant) {
        Err(error) => lines.push(format!("Circuit: none, since {error}")),
        Ok(Cost { layout, proof_bytes, .. }) => {
            let rows = layout.rows();
            let advice = layout.advice_columns();
            let fixed = layout.fixed_columns();
            let degree = layout.degree();
            lines.extend([
                format!("Circuit: {rows} rows, {advice} advice and {fixed} fixed columns, degree {degree} ({variant})"),
                format!("Proof:   {proof_bytes} bytes, plus its message and any scores"),
            ]);
            json["rows"] = rows.into();
            json["columns"] = json!({ "advice": advice, "fixed": fixed });
            json["degree"] = degree.into();
            json["proof_bytes"] = proof_bytes.into();
        }
    }
    columns::describe(model.input(), &mut json, &mut lines);
    (json, lines)
}

fn describe_credential(credential: &Credential) -> (Value, Vec<String>) {
    let model = credential.model().to_string();
    let mut lines = vec![
        "This credential is secret, and has NOT been checked; `predict` does that. It claims:"
            .into(),
        format!("Model:   {model}"),
    ];
    let mut json = json!({ "kind": "credential", "verified": false, "model": model });
    attest::show_terms(&credential.signed(), &mut json, &mut lines);
    (json, lines)
}

fn describe_proof(proof: &Proof) -> (Value, Vec<String>) {
    let first = proof.statement();
    let bytes: usize = proof.file_parts().map(|part| part.len()).sum();
    let mut lines = vec![
        "This proof has NOT been verified. It claims:".to_owned(),
        format!("Model:   {}", first.model),
        format!("Options: {}", first.variant()),
        format!("Message: {}", quoted(&first.message)),
    ];
    if let Some(Bound { of, at_least, at_most }) = first.bound {
        let quantity =
            of.map_or("the value".into(), |of| format!("the probability of class number {of}"));
        lines.extend(at_least.map(|limit| format!("Bound:   {quantity} is at least {limit}")));
        lines.extend(at_most.map(|limit| format!("Bound:   {quantity} is at most {limit}")));
    }
    lines.extend(proof.claims().filter_map(|Claim { class, scores }| match (class, scores) {
        (Some(class), Some(scores)) => {
            Some(format!("Class:   number {class}, with scores {}", list(scores)))
        }
        (Some(class), None) => Some(format!("Class:   number {class}")),
        (None, Some(scores)) => Some(format!("Value:   that of the score {}", list(scores))),
        (None, None) => None,
    }));
    lines.push(format!("Size:    {bytes} bytes"));
    let claims: Vec<_> = proof.claims().collect();
    let single = claims.first().filter(|_| claims.len() == 1);
    let mut json = json!({
        "kind": "proof", "verified": false, "model": first.model.to_string(), "sealed": first.sealed,
        "lookup": first.lookup, "aggregate": first.place.is_some(), "message": first.message,
        "class": single.map(|claim| claim.class), "scores": single.and_then(|claim| claim.scores.as_ref()),
        "bound": first.bound, "claims": claims, "proof_bytes": bytes,
    });
    if let Some(attestation) = &first.attestation {
        attest::show_terms(&Signed::new(&attestation.terms, Date::today()), &mut json, &mut lines);
    }
    (json, lines)
}
