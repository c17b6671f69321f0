//! Files of every released format version. They are never regenerated: they must go on working.

use crate::Desk;
use zkwnn::{
    evolve::Evolved,
    format::FileKind,
    model::Model,
    proof::{Key, Opening, Proof},
};

#[test]
fn version_1_files_open_and_verify() {
    let desk = Desk::new();
    for name in ["ram", "bloom"] {
        let link = desk.text(&format!("{name}.link"));
        for proof in [&format!("{name}.proof"), link.trim()] {
            for trusted in [format!("--model {name}.wnn"), format!("--key {name}.key")] {
                let verdict = desk.ok(&format!(
                    "verify {proof} {trusted} --message pinned --opening {name}.proof.opening"
                ));
                assert_eq!(
                    verdict["scores"],
                    desk.ok(&format!("predict seven.png --model {name}.wnn"))["scores"]
                );
            }
        }
        desk.ok(&format!("key {name}.wnn --check {name}.key"));
    }
    assert_eq!(desk.ok("verify aggregate.proof --key ram.key")["count"], 3);
    desk.ok("verify unsealed-residue.proof --model bloom.wnn --allow-unsealed --lookup residue");
    desk.ok("verify table.proof --model table.wnn --label small");
    assert_eq!(desk.ok("eval pets.csv --model table.wnn")["accuracy"], 1.0);
    assert!(desk.ok("eval digits.jsonl --model network.evo")["accuracy"].as_f64().unwrap() > 0.9);
}

/// The page trusts the built-in model without being given it, so links depend on it staying.
#[test]
fn a_version_1_link_for_the_built_in_model_verifies() {
    assert_eq!(Desk::new().ok("verify builtin.link --class 7")["opened"], true);
}

#[test]
fn version_1_proofs_of_every_gadget_verify_and_open() {
    let desk = Desk::new();
    let drawing_models = ["inverse", "field-inverse", "pool-min", "pool-max", "pool-average"];
    let cases = drawing_models.map(|name| (name, "opened.png")).into_iter();
    for (name, input) in cases.chain([("many-ram", "many-row.csv"), ("many-bloom", "many-row.csv")])
    {
        let model = format!("--model {name}.wnn");
        let opening = format!("--opening {name}.proof.opening");
        // A picture is normalised afresh, and the proof is about what the release made of it.
        let save = if input == "opened.png" { " --save-input opened.png" } else { "" };
        let verdict = desk.ok(&format!("verify {name}.proof {model} {opening}{save}"));
        assert_eq!(verdict["scores"], desk.ok(&format!("predict {input} {model}"))["scores"]);
    }
}

/// A fingerprint covers each variant's layout, commitments and key hash, and so all that a stored
/// proof depends on.
#[test]
fn version_1_models_keep_their_keys() {
    let desk = Desk::new();
    for line in desk.text("keys.txt").lines() {
        let (fingerprint, arguments) = line.split_once(' ').unwrap();
        let arguments = arguments.replace("builtin", "builtin-0.1");
        let made = desk.ok(&format!("key {arguments} -o new.key"));
        assert_eq!(made["fingerprint"], fingerprint, "{arguments}");
    }
}

#[test]
fn version_1_files_keep_their_bytes() {
    let desk = Desk::new();
    let mut kinds = Vec::new();
    for entry in std::fs::read_dir(desk.path("")).unwrap() {
        let path = entry.unwrap().path();
        let bytes = if path.is_file() { std::fs::read(&path).unwrap() } else { continue };
        let Some(kind) = FileKind::of(&bytes) else { continue };
        let again = match kind {
            FileKind::Model => Model::from_bytes(&bytes).unwrap().to_bytes(),
            FileKind::Proof => Proof::from_bytes(&bytes).unwrap().to_bytes(),
            FileKind::Opening => Opening::from_bytes(&bytes).unwrap().to_bytes(),
            FileKind::Key => Key::from_bytes(&bytes).unwrap().to_bytes(),
            FileKind::Evolved => Evolved::from_bytes(&bytes).unwrap().to_bytes(),
            FileKind::Credential | FileKind::IssuerSecret => panic!("no release wrote this"),
        };
        assert!(again == bytes, "{}", path.display());
        if !kinds.contains(&kind) {
            kinds.push(kind);
        }
    }
    assert_eq!(kinds.len(), 5);
}

#[test]
fn a_version_1_chain_keeps_its_functions() {
    let chain = Evolved::from_bytes(&Desk::new().read("chain.evo")).unwrap();
    assert_eq!(
        chain.to_string(),
        "the chain [cos,sin,tan,log,sum,running_avg,discrete_avg,abs,inverse,neg_step_function,\
         pos_step_function,max_pool,sigmoid,linear_transform,pow,convolve]"
    );
}

#[test]
fn version_2_files_keep_their_bytes_keys_and_proofs() {
    let desk = Desk::new();
    for name in ["two", "value", "trees", "differences"] {
        let [model, key, proof] = ["wnn", "key", "proof"].map(|kind| format!("v2/{name}.{kind}"));
        assert_eq!(Model::from_bytes(&desk.read(&model)).unwrap().to_bytes(), desk.read(&model));
        desk.ok(&format!("key {model} --check {key}"));
        desk.ok(&format!("verify {proof} --key {key} --opening {proof}.opening"));
    }
    desk.ok("verify v2/two.proof --key v2/two.key --at-most 25% --of small");
}

/// The second proof's tie is halved, and the link is short.
#[test]
fn attested_files_still_verify_and_prove() {
    let desk = Desk::new();
    let trust = "--issuer v3/bank.pub --subject Zoë";
    desk.ok(&format!("verify v3/two.proof --key v2/two.key --at-most 25% --of small {trust}"));
    desk.ok(&format!("verify v3/halved.proof --model many-bloom.wnn --lookup residue {trust}"));
    desk.ok(&format!("verify v3/earlier.link {trust}"));

    desk.ok(
        "attest seven.png --model ram.wnn --issuer v3/bank.secret --subject Zoë -o new.credential",
    );
    for (name, model) in [("new", "ram.wnn"), ("v3/two", "v2/two.wnn")] {
        desk.ok(&format!("prove {name}.credential --model {model} -o {name}-again.proof"));
        desk.ok(&format!("verify {name}-again.proof --model {model} {trust}"));
    }
}

/// Prover and verifier share the transcript, so only stored folds show that no step of it has gone.
#[test]
fn folds_still_verify_with_version_1_keys() {
    let desk = Desk::new();
    for name in ["ram", "bloom"] {
        let opening = format!("--count 3 --opening v4/{name}.opening");
        let verdict = desk.ok(&format!("verify v4/{name}.proof --key {name}.key {opening}"));
        assert_eq!(verdict["opened_index"], 2);
    }
}

const HALF_DONE: &str = "prove-batch many-rows.csv --model many-ram.wnn --message pinned";

#[test]
fn a_half_finished_version_1_batch_carries_on() {
    let desk = Desk::new();
    let first = desk.read("half/000000.proof");
    let report = desk.ok(&format!("{HALF_DONE} -o half"));
    assert!(report["already_done"] == 3 && report["proved"] == 4, "{report}");
    assert_eq!(desk.read("half/000000.proof"), first);
    assert_eq!(desk.ok("verify half --model many-ram.wnn")["total"], 7);
}

#[test]
fn a_half_finished_version_1_aggregate_carries_on() {
    let desk = Desk::new();
    let report = desk.ok(&format!("{HALF_DONE} -o half.proof --aggregate --lookup residue"));
    // Its waiting chunk is not folded, so it cannot join the others.
    assert!(report["already_done"] == 0 && report["proved"] == 7, "{report}");
    assert_eq!(desk.ok("verify half.proof --model many-ram.wnn --lookup residue")["count"], 7);
}
