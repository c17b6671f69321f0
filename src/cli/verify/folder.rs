//! Shows the verdicts on a folder, in a form that can be published: it holds no input.

use super::{Checker, explain, is_earlier, single};
use crate::{
    cli::{output::Output, progress::progress_bar},
    folder::{Entry, FolderCheck, FolderReport, Gap, PassedOver},
    text::quoted,
};
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::{collections::BTreeMap, path::Path};

pub(super) fn verify(
    folder: &Path,
    openings: Option<&Path>,
    checker: &Checker,
    output: Output,
) -> Result<bool> {
    let check = FolderCheck { verifier: &checker.verifier, required: &checker.required, openings };
    let bar = progress_bar(0);
    let report = check.run(folder, |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    drop(bar);
    let report = report.with_context(|| format!("cannot check {}", folder.display()))?;

    let shown = Shown::new(&report, openings.is_some());
    let earlier: Vec<_> = report.accepted().filter(|each| is_earlier(&each.model)).collect();
    let model = match earlier.first() {
        Some(first) if earlier.len() == report.accepted().count() => first.model.clone(),
        _ => checker.verifier.model().to_string(),
    };
    let mut lines = vec![shown.headline()];
    lines.extend(checker.trust(&model));
    if !earlier.is_empty() && !is_earlier(&model) {
        lines.push(format!(
            "Of the true proofs, {} are about the earlier model instead.",
            earlier.len()
        ));
    }
    lines.extend(report.entries.iter().map(|entry| shown.entry_line(entry)));
    lines.extend(shown.totals());
    lines.extend(shown.warnings());
    let mut json = shown.to_json();
    json["model"] = json!(model);
    json["earlier_model"] = json!(earlier.len());
    json["key_fingerprint"] = json!(checker.key_fingerprint);
    output.result(json, lines)?;
    Ok(report.is_accepted())
}

struct Shown<'a> {
    report: &'a FolderReport,
    /// Whether every input had to be opened.
    all_opened: bool,
    labels: BTreeMap<&'a str, usize>,
    messages: BTreeMap<&'a str, usize>,
    unsealed: usize,
}

impl<'a> Shown<'a> {
    fn new(report: &'a FolderReport, all_opened: bool) -> Self {
        let mut shown = Self {
            report,
            all_opened,
            labels: BTreeMap::new(),
            messages: BTreeMap::new(),
            unsealed: 0,
        };
        for accepted in report.accepted() {
            *shown.messages.entry(&accepted.message).or_default() += 1;
            shown.unsealed += usize::from(!accepted.sealed);
            for label in accepted.claims.iter().filter_map(|claim| claim.label.as_ref()) {
                *shown.labels.entry(label).or_default() += 1;
            }
        }
        shown
    }

    fn headline(&self) -> String {
        let FolderReport { entries, inputs, passed_over, .. } = self.report;
        let total = entries.len();
        let mut line = match total - self.report.accepted().count() {
            0 if self.report.is_accepted() => format!("Accepted: all {total} proofs."),
            0 => format!("Rejected, though all {total} proofs are true."),
            bad => format!("Rejected: {bad} of {total} proofs."),
        };
        if let Some(wanted) = self.report.missed_count {
            line += &format!(" Different inputs: {inputs}, not the required {wanted}.");
        }
        if !passed_over.is_empty() {
            line += &format!(" Other files, not checked: {}.", passed_over.len());
        }
        line
    }

    fn entry_line(&self, Entry { file, verdict }: &Entry) -> String {
        let file = quoted(file);
        let accepted = match verdict.as_result() {
            Ok(accepted) => accepted,
            Err(refusal) => return format!("  {file}: REJECTED: {}", explain(refusal)),
        };
        let message = quoted(&accepted.message);
        let mut notes = String::from(if self.all_opened { ", opened" } else { "" });
        if is_earlier(&accepted.model) {
            notes += ", by the earlier built-in model";
        }
        match single::voucher(accepted) {
            Some((name, signed)) => {
                notes += &format!(
                    ", vouched for by {}, subject {}",
                    quoted(name),
                    quoted(&signed.subject)
                )
            }
            None if accepted.signed.is_some() => {
                notes += ", signature present but no issuer trusted"
            }
            None => {}
        }
        let [claim] = accepted.claims.as_slice() else {
            let count = accepted.claims.len();
            let each =
                accepted.bound.as_ref().map(|_| format!(", each: {}", accepted.claims[0].result));
            return format!(
                "  {file}: {count} INPUTS{}, message {message}{notes}",
                each.unwrap_or_default()
            );
        };
        let seal = claim.seal.as_ref().map_or("UNSEALED".into(), |seal| format!("seal {seal}"));
        let kind = if claim.class.is_some() { "class " } else { "" };
        format!("  {file}: {kind}{}, message {message}, {seal}{notes}", single::words(claim))
    }

    fn totals(&self) -> Vec<String> {
        let messages =
            self.messages.iter().map(|(text, count)| format!("Message {}: {count}", quoted(text)));
        let labels =
            self.labels.iter().map(|(label, count)| format!("Class {}: {count}", quoted(label)));
        messages.chain(labels).collect()
    }

    fn warnings(&self) -> Vec<String> {
        let FolderReport { passed_over, secrets, gaps, repeated_seals, unused_openings, .. } =
            self.report;
        let mut lines = Vec::new();
        if self.unsealed > 0 {
            let count = self.unsealed;
            lines.push(format!("UNSEALED: {count} of the accepted proofs commit to no input."));
        }
        for files in repeated_seals {
            let files: Vec<_> = files.iter().map(|file| quoted(file)).collect();
            lines.push(format!("Repeated seal or attestation, so one input: {}", files.join(", ")));
        }
        for Gap { first, last } in gaps {
            let end = if first == last { String::new() } else { format!(" to {}", quoted(last)) };
            lines.push(format!("Missing: {}{end}", quoted(first)));
        }
        for (heading, files) in
            [("Not checked", passed_over), ("Unused among the openings", unused_openings)]
        {
            for PassedOver { file, reason } in files {
                lines.push(format!("{heading}: {}: {reason}", quoted(file)));
            }
        }
        for file in secrets {
            lines.push(format!(
                "SECRET: {} can give an input away, so do not share it.",
                quoted(file)
            ));
        }
        lines.push(
            "Not proved: that the inputs differ or come from any data set, and so no accuracy."
                .into(),
        );
        lines
    }

    fn to_json(&self) -> Value {
        let report = self.report;
        let entries: Vec<_> = report.entries.iter().map(|entry| self.entry_json(entry)).collect();
        let rejected = entries.iter().filter(|entry| entry["accepted"] == false);
        let rejected: Vec<_> = rejected
            .map(|entry| json!({ "file": entry["file"], "reason": entry["reason"] }))
            .collect();
        json!({
            "accepted": report.is_accepted(), "total": entries.len(), "count": report.inputs,
            "entries": entries, "rejected": rejected, "repeated_seals": report.repeated_seals,
            "labels": self.labels, "messages": self.messages, "unsealed": self.unsealed,
            "gaps": report.gaps, "not_checked": report.passed_over, "secrets": report.secrets,
            "unused_openings": report.unused_openings,
        })
    }

    fn entry_json(&self, Entry { file, verdict }: &Entry) -> Value {
        let mut json = match verdict.as_result() {
            Ok(accepted) => single::accepted_json(accepted),
            Err(refusal) => single::rejected_json(refusal),
        };
        let is_accepted = verdict.as_result().is_ok();
        json["file"] = json!(file);
        json["verdict"] = json!(if is_accepted { "accepted" } else { "rejected" });
        if is_accepted && self.all_opened {
            json["opened"] = json!(true);
        }
        json
    }
}
