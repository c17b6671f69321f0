//! Shows the verdict on one proof.

use super::{Checker, explain};
use crate::{
    attest::Signed,
    cli::{
        attest, columns,
        output::{self, Output, list},
    },
    text::quoted,
    verifier::{Accepted, Finding, Refusal},
};
use anyhow::Result;
use serde_json::{Value, json};

pub(super) fn show_rejected(refusal: &Refusal, output: Output) -> Result<()> {
    output.result(rejected_json(refusal), [format!("Rejected: {}.", explain(refusal))])
}

pub(super) fn rejected_json(refusal: &Refusal) -> Value {
    json!({
        "accepted": false, "class": null, "label": null, "message": null, "seal": null,
        "reason": explain(refusal),
    })
}

pub(super) fn show_accepted(accepted: &Accepted, checker: &Checker, output: Output) -> Result<()> {
    let mut json = accepted_json(accepted);
    json["key_fingerprint"] = json!(checker.key_fingerprint);
    let mut lines = vec![headline(accepted)];
    lines.extend(checker.trust(&accepted.model));
    lines.extend(attestation(accepted));
    lines.extend(details(accepted));
    columns::show_row(accepted.row.as_deref(), &mut json, &mut lines);
    let doubts = match accepted.vouched_by {
        Some(_) => "that the prover is the subject, or that the issuer or the model is right",
        None => "who made the input or when, or that the model is right about it",
    };
    lines.push(format!("Not proved: {doubts}."));
    output.result(json, lines)
}

pub(super) fn accepted_json(accepted: &Accepted) -> Value {
    let mut json = match accepted.finding() {
        Some(finding) => json!(finding),
        None => json!({ "class": null, "label": null, "seal": null }),
    };
    json["accepted"] = json!(true);
    json["model"] = json!(accepted.model);
    json["bound"] = json!(accepted.bound);
    json["message"] = json!(accepted.message);
    json["sealed"] = json!(accepted.sealed);
    json["opened"] = json!(accepted.input.is_some());
    json["count"] = json!(accepted.claims.len());
    json["signed"] = json!(accepted.signed.is_some());
    json["vouched"] = json!(accepted.vouched_by.is_some());
    if let Some((name, signed)) = voucher(accepted) {
        json["issuer_name"] = json!(name);
        attest::terms_json(signed, &mut json);
    }
    if accepted.aggregate {
        json["claims"] = json!(accepted.claims);
        json["opened_index"] = json!(accepted.input.as_ref().and(accepted.subject));
        json["repeated_seals"] = json!(accepted.repeated_seals);
    }
    json
}

/// A stranger's subject could pass for a trusted one, so only these terms are ever shown.
pub(super) fn voucher(accepted: &Accepted) -> Option<(&str, &Signed)> {
    accepted.vouched_by.as_deref().zip(accepted.signed.as_ref())
}

fn attestation(accepted: &Accepted) -> Vec<String> {
    match voucher(accepted) {
        Some((name, signed)) => vec![
            format!("Issuer:  {} ({})", quoted(name), signed.issuer),
            attest::subject_line(signed),
            attest::expiry_line(signed),
        ],
        None if accepted.signed.is_some() => vec![
            "Issuer:  NONE. A signature is present, but no issuer was trusted, and anyone can sign (see --issuer).".into(),
        ],
        None => Vec::new(),
    }
}

fn headline(accepted: &Accepted) -> String {
    let count = accepted.claims.len();
    let first = &accepted.claims[0];
    let result = words(first);
    let (has_result, results) = match first.class {
        Some(_) => (format!("that the model classifies as {result}"), "classes"),
        None => (format!("for which the model says that {result}"), "results"),
    };
    match (count, accepted.sealed) {
        (1, true) if accepted.vouched_by.is_some() => {
            format!(
                "Accepted: the prover knows an input, vouched for by the issuer below, {has_result}."
            )
        }
        (1, true) => {
            format!("Accepted: the prover knows an input, sealed in this proof, {has_result}.")
        }
        (1, false) => format!(
            "Accepted, but UNSEALED: there is some input {has_result}; the proof commits to none."
        ),
        (_, true) => format!(
            "Accepted: the prover knows {count} inputs, sealed in this proof, with the {results} below."
        ),
        (_, false) => format!(
            "Accepted, but UNSEALED: some inputs have the {count} {results} below; the proof commits to none."
        ),
    }
}

/// The names in a value or a bound are quoted already.
pub(super) fn words(finding: &Finding) -> String {
    finding.label.as_deref().map_or_else(|| finding.result.clone(), quoted)
}

fn details(accepted: &Accepted) -> Vec<String> {
    let is_one = accepted.claims.len() == 1;
    let mut lines = vec![match accepted.message.as_str() {
        "" => "Message: none".into(),
        message => format!("Message: {}", quoted(message)),
    }];
    for (index, claim) in accepted.claims.iter().enumerate() {
        if !is_one {
            lines.push(format!("Input {index}: {}", words(claim)));
        }
        if let Some(fingerprint) = &claim.fingerprint {
            lines.push(format!("Seal:    {fingerprint}"));
        }
        if let (Some(scores), None) = (&claim.scores, claim.value) {
            lines.push(format!("Scores:  {}", list(scores)));
        }
    }
    for same in &accepted.repeated_seals {
        lines.push(format!("Repeated seal: inputs {}", list(same)));
    }
    match (&accepted.input, accepted.subject) {
        (Some(_), _) if is_one => lines.push("Opening: it holds the input that was proved.".into()),
        (Some(_), Some(index)) => {
            let claim = &accepted.claims[index];
            let result = output::result(claim.class.is_some(), &claim.result);
            lines.push(format!(
                "Opening: it holds input {index}, of which the model says {result}."
            ));
        }
        _ => {}
    }
    lines
}
