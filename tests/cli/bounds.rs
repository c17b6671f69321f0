//! Values and bounds, on models whose every answer is known.

use crate::Desk;
use serde_json::{Value, json};
use zkwnn::{
    input::{Column, Encoding, Feature, InputKind, Schema},
    model::{Filter, Meaning, Model, Parts, Pooling, Reals, Votes, Wire},
};

/// Adds 0, 1 or 3 to `bias`, for a debt below 10, below 20, or more.
fn model(meaning: Meaning, labels: &[&str], bias: f64) -> Vec<u8> {
    let column = |position, name: &str| Column { position, name: Some(name.into()) };
    let debt = Feature::new(column(0, "debt"), Encoding::Ranks(vec![10.0, 20.0]));
    let last = labels.len() - 1..labels.len();
    let mut biases = vec![0.0; labels.len()];
    biases[last.start] = bias;
    let favours = vec![0.0; labels.len()];
    let reals =
        Reals { meaning, spans: vec![last], entries: vec![0.0, 1.0, 0.0, 3.0], biases, favours };
    let parts = Parts {
        input: InputKind::Table(Schema {
            width: 2,
            label: column(1, "y"),
            features: vec![debt],
            missing: None,
        }),
        pooling: Pooling::NONE,
        labels: labels.iter().map(|&label| label.into()).collect(),
        filter: Filter::Ram,
        fan_in: 2,
        wires: [2, 3].map(|threshold| Wire::Threshold { index: 0, threshold }).to_vec(),
        conjunctions: Vec::new(),
        votes: Votes::Numbers(reals.rounded(2, 0.25).unwrap().numbers),
    };
    Model::new(parts).unwrap().to_bytes()
}

/// The three debts have risks of 4.7%, 11.9% and 50%, and prices of −2.5, −1.5 and 0.5.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("risk.wnn", model(Meaning::Logits, &["repaid", "late"], -3.0));
    desk.write("price.wnn", model(Meaning::Value, &["price"], -2.5));
    desk.write("me.csv", "debt\n5\n");
    desk.write("all.csv", "debt\n5\n25\n15\n9\n");
    desk
}

#[test]
fn a_bound_on_a_risk_reveals_nothing_more() {
    let desk = desk();
    let made = desk.ok("prove me.csv -o me.proof --model risk.wnn --at-most 5% --of late");
    desk.ok("key risk.wnn -o risk.key");
    for proof in ["me.proof", made["link"].as_str().unwrap()] {
        let verdict = desk.ok(&format!("verify {proof} --key risk.key --at-most 0.05 --of late"));
        assert_eq!(verdict["bound"], json!({ "of": "late", "at_least": null, "at_most": 0.05 }));
        for hidden in ["class", "label", "value", "scores"] {
            assert_eq!(verdict[hidden], Value::Null);
        }
    }
    let text = desk.prints(0, "verify me.proof --model risk.wnn --opening me.proof.opening");
    assert!(text.contains("the probability of \"late\" is at most 0.05"), "{text}");
    assert!(!text.contains("repaid"), "{text}");
    assert!(desk.prints(0, "inspect me.proof").contains("at most 0.05"));

    desk.ok("verify me.proof --key risk.key --at-least 90% --of repaid");
    for unproved in ["--at-most 1% --of late", "--at-most 5% --of repaid", "--class repaid"] {
        desk.expect(1, &format!("verify me.proof --key risk.key {unproved}"));
    }
}

#[test]
fn a_bound_that_is_not_met_writes_nothing() {
    let desk = desk();
    let refusal =
        desk.expect(1, "prove me.csv -o me.proof --model risk.wnn --at-most 4.7% --of late");
    assert!(refusal["error"].as_str().unwrap().contains("is 0.0474"), "{refusal}");
    assert!(!desk.path("me.proof").exists() && !desk.path("me.proof.opening").exists());
}

#[test]
fn a_value_is_proved_whole_or_within_bounds() {
    let desk = desk();
    assert_eq!(desk.ok("prove me.csv -o whole.proof --model price.wnn")["value"], -2.5);
    assert_eq!(desk.ok("verify whole.proof --model price.wnn --at-most -2.5")["value"], -2.5);
    desk.expect(1, "verify whole.proof --model price.wnn --at-most -2.51");

    desk.ok("prove me.csv -o within.proof --model price.wnn --at-least -3 --at-most -1 --unsealed");
    let verify = "verify within.proof --model price.wnn --allow-unsealed";
    assert_eq!(desk.ok(&format!("{verify} --at-most 0"))["value"], Value::Null);
    desk.expect(1, &format!("{verify} --at-most -2"));
}

#[test]
fn a_bound_that_means_nothing_is_an_error() {
    let desk = desk();
    for (options, cause) in [
        ("risk.wnn --at-most 5%", "--of"),
        ("risk.wnn --of late", "--at-least"),
        ("risk.wnn --at-most 5 --of late", "between 0 and 1"),
        ("risk.wnn --at-least 0.6 --at-most 0.5 --of late", "above the upper"),
        ("risk.wnn --at-most 5% --of never", "no such class"),
        ("price.wnn --at-most 5 --of late", "names no class"),
        ("price.wnn --at-least 80%", "plain number"),
        ("price.wnn --class price", "no classes"),
        ("table.wnn --at-most 5% --of small", "needs a model that"),
    ] {
        desk.fails(&format!("prove me.csv -o me.proof --model {options}"), cause);
        desk.fails(&format!("verify table.proof --model {options}"), cause);
    }
    desk.run("prove me.csv -o me.proof --model risk.wnn --class repaid --at-most 5% --of late")
        .code(2);
    let prove = "prove me.csv -o me.proof --model price.wnn";
    desk.fails(&format!("{prove} --at-most 5 --reveal scores"), "cannot also reveal");
    desk.fails(&format!("{prove} --lookup residue"), "one-bit votes");
}

#[test]
fn a_batch_proves_the_rows_within_its_bound() {
    let desk = desk();
    for output in ["proofs", "all.proof --aggregate"] {
        let batch = format!("prove-batch all.csv --model risk.wnn --of late -o {output}");
        let outcome = desk.expect(1, &format!("{batch} --at-most 20%"));
        assert_eq!([&outcome["proved"], &outcome["failed"][0]["index"]], [3, 1]);
        assert_eq!(desk.expect(1, &format!("{batch} --at-most 0.2"))["already_done"], 3);
        desk.fails(&format!("{batch} --at-most 30%"), "other options");

        let verify =
            format!("verify {} --model risk.wnn --of late", output.split(' ').next().unwrap());
        assert_eq!(desk.ok(&format!("{verify} --at-most 20% --count 3"))["count"], 3);
        desk.expect(1, &format!("{verify} --at-most 10% --count 3"));
    }
    desk.write("all.csv", "debt\n25\n25\n15\n9\n");
    desk.fails(
        "prove-batch all.csv --model risk.wnn --of late --at-most 20% -o proofs",
        "not the one",
    );
    for already_done in [0, 4] {
        assert_eq!(
            desk.ok("prove-batch all.csv --model price.wnn -o prices")["already_done"],
            already_done
        );
    }
}
