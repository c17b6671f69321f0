//! Files of every released format version. They are never regenerated: they must go on working.

use crate::Desk;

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
    desk.ok("verify unsealed-residue.proof --model bloom.wnn --allow-unsealed");
    desk.ok("verify table.proof --model table.wnn --label small");
    assert_eq!(desk.ok("eval pets.csv --model table.wnn")["accuracy"], 1.0);
    assert!(desk.ok("eval digits.jsonl --model network.evo")["accuracy"].as_f64().unwrap() > 0.9);
}

/// The page trusts the built-in model without being given it, so links depend on it staying.
#[test]
fn a_version_1_link_for_the_built_in_model_verifies() {
    assert_eq!(Desk::new().ok("verify builtin.link --class 7")["opened"], true);
}
