//! Verifies a folder of proofs in batches.

use super::{Checker, explain};
use crate::{
    cli::{files, output::Output, progress::progress_bar},
    proof::Proof,
    text::quoted,
    verifier::repeated,
};
use anyhow::{Context, Result, ensure};
use serde_json::json;
use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

/// Proofs that are in memory at once.
const BATCH: usize = 512;

/// The `.proof` files of a folder, in name order.
pub(in crate::cli) fn proof_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
    let mut paths = entries.with_context(|| folder.display().to_string())?;
    // macOS leaves a `._NAME` beside each file on a foreign disk.
    paths.retain(|path| {
        !name(path).starts_with("._") && name(path).to_lowercase().ends_with(".proof")
    });
    paths.sort();
    Ok(paths)
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn verify(folder: &Path, checker: &Checker, output: Output) -> Result<bool> {
    let paths = proof_files(folder)?;
    ensure!(!paths.is_empty(), "{} holds no .proof files", folder.display());
    let (mut rejected, mut seals) = (BTreeMap::new(), Vec::new());
    let (mut labels, mut messages) = (BTreeMap::<_, usize>::new(), BTreeMap::<_, usize>::new());
    let mut unsealed = 0;

    let bar = progress_bar(paths.len());
    for paths in paths.chunks(BATCH) {
        let (mut names, mut proofs) = (Vec::new(), Vec::new());
        for path in paths {
            match files::parse(path, Proof::from_bytes) {
                Ok(proof) => (names.push(name(path)), proofs.push(proof)).0,
                Err(error) => _ = rejected.insert(name(path), error.root_cause().to_string()),
            }
        }
        for (name, verdict) in
            names.into_iter().zip(checker.verifier.verify_batch(&proofs, &checker.required))
        {
            let verified = match verdict {
                Ok(verified) => verified,
                Err(rejection) => {
                    rejected.insert(name, explain(&rejection.into()));
                    continue;
                }
            };
            *messages.entry(verified.message().to_owned()).or_default() += 1;
            unsealed += usize::from(!verified.variant().sealed);
            for claim in verified.claims() {
                *labels.entry(claim.label.clone()).or_default() += 1;
                seals.extend(claim.seal.map(|seal| (seal, name.clone())));
            }
        }
        bar.inc(paths.len() as u64);
    }
    drop(bar);

    let (total, repeats) = (paths.len(), repeated(seals));
    let mut lines = vec![match rejected.len() {
        0 => format!("Accepted: all {total} proofs."),
        bad => format!("Rejected: {bad} of {total} proofs."),
    }];
    lines.extend(rejected.iter().map(|(name, reason)| format!("  {name}: {reason}")));
    lines.extend(checker.trust());
    lines.extend(
        (unsealed > 0)
            .then(|| format!("UNSEALED: {unsealed} of the accepted proofs commit to no input.")),
    );
    lines.extend(
        messages.iter().map(|(message, count)| format!("Message {}: {count}", quoted(message))),
    );
    lines.extend(labels.iter().map(|(label, count)| format!("Class {}: {count}", quoted(label))));
    lines.extend(
        repeats.iter().map(|names| format!("Repeated seal, so one input: {}", names.join(", "))),
    );
    lines.push(
        "Not proved: that the inputs differ or come from any data set, and so no accuracy.".into(),
    );

    let rejections: Vec<_> =
        rejected.iter().map(|(file, reason)| json!({ "file": file, "reason": reason })).collect();
    let json = json!({
        "accepted": rejected.is_empty(), "total": total, "rejected": rejections, "repeated_seals": repeats,
        "labels": labels, "messages": messages, "unsealed": unsealed,
        "model": checker.verifier.model().to_string(), "key_fingerprint": checker.key_fingerprint,
    });
    output.result(json, lines).map(|()| rejected.is_empty())
}
