//! Files that cannot be represented, do not fit, or are damaged.

use super::file::File;
use crate::import::{Names, from_onnx, onnx::proto::Property};
use proptest::prelude::*;

const LEAF: (&str, f32, [i64; 2]) = ("LEAF", 0.0, [0, 0]);

fn stump() -> File {
    File::stump("BRANCH_LT", 0.0)
}

#[test]
fn what_a_model_cannot_compute_is_refused_by_name() {
    stump().preceded_by("Scaler").is_refused("\"Scaler\" before the trees");
    stump().followed_by("Exp", &[]).is_refused("\"Exp\" after the trees");
    stump().followed_by("Sum", &["y"]).is_refused("\"Sum\" after");
    stump().followed_by("Sigmoid", &[]).followed_by("Mul", &["2"]).is_refused("\"Mul\" after");
    stump().followed_by("\x1b[2J", &[]).is_refused(r#""\u{1b}[2J""#);
    stump().int("n_targets", 2).is_refused("a regression with 2 targets");
    stump().text("aggregate_function", "MAX").is_refused("aggregate function \"MAX\"");

    let weights = [(1, 0, 1.0), (1, 1, 2.0)];
    File::classifier(2, "PROBIT", &weights).is_refused("post-transform \"PROBIT\"");
    File::classifier(2, "SOFTMAX_ZERO", &weights).is_refused("\"SOFTMAX_ZERO\"");
    File::classifier(2, "LOGISTIC", &weights).is_refused("a separate sigmoid for each class");
    File::classifier(2, "SOFTMAX", &weights).followed_by("Mul", &["2"]).is_refused("arithmetic");
    File::classifier(0, "SOFTMAX", &weights).is_refused("several targets");
    File::classifier(201, "SOFTMAX", &weights).is_refused("more than 200 classes");

    for (kind, cause) in [("Gemm", "no trees, but the operators \"Gemm\""), ("TreeEnsemble", "3")] {
        let mut file = stump();
        file.kind = kind;
        file.is_refused(cause);
    }
    let mut file = stump();
    file.producer = "CatBoost";
    let value = r#"{"loss_function":{"type":"Poisson"}}"#.into();
    file.metadata.push(Property { key: "params".into(), value });
    file.is_refused("CatBoost's loss \"Poisson\"");
}

#[test]
fn damage_is_named() {
    File::stump("BRANCH_LT", f32::NAN).is_refused("a threshold is not a number");
    File::stump("BRANCH_IF", 0.0).is_refused("the mode \"BRANCH_IF\"");
    stump().weights(&[(1, 0, f32::INFINITY)]).is_refused("weight is not finite");
    stump().weights(&[(1, 1, 1.0)]).is_refused("target that does not exist");
    stump().floats("base_values", &[f32::NAN]).is_refused("base value is not finite");
    stump().followed_by("Div", &["0"]).is_refused("not finite");
    stump().floats("nodes_values", &[0.0]).is_refused("differ in length");
    stump().ints("nodes_nodeids", &[0, 1, 1]).is_refused("two nodes numbered 1");
    stump().ints("nodes_truenodeids", &[7, 0, 0]).is_refused("tree 0 has no node 7");
    stump().nodes(&[]).weights(&[]).is_refused("has no trees");
    for feature in [-1, 2, i64::MAX] {
        stump().ints("nodes_featureids", &[feature, 0, 0]).is_refused("does not exist");
    }
    for mode in ["BRANCH_LT", "BRANCH_EQ"] {
        stump().nodes(&[(mode, 0.0, [1, 0]), LEAF]).is_refused("tree 0 has a cycle");
        stump().nodes(&[(mode, 0.0, [0, 0]), LEAF]).is_refused("tree 0 has a cycle");
    }
}

#[test]
fn a_small_file_cannot_ask_for_much() {
    let mut wide = stump();
    wide.width = i64::MAX;
    wide.is_refused("more than 65536 features");

    // Both children of each node are the next one, so there are 2⁶⁰ paths.
    let mut doubling: Vec<_> = (1..=60).map(|next| ("BRANCH_LT", 0.0, [next, next])).collect();
    doubling.push(LEAF);
    stump().nodes(&doubling).is_refused("more than 2097152 nodes");

    let empty_properties = [0x72, 0].repeat(5_000_000);
    let error = from_onnx(&empty_properties, &Names::default()).unwrap_err();
    assert!(error.to_string().contains("millions of parts"), "{error}");
}

/// Each split has the leaf on one side.
fn chain(splits: i64) -> File {
    let split = |at: i64| ("BRANCH_GT", at as f32, [at + 1, splits]);
    let nodes: Vec<_> = (0..splits).map(split).chain([LEAF]).collect();
    stump().nodes(&nodes).weights(&[(splits, 0, 1.0)])
}

#[test]
fn a_very_deep_tree_is_read_until_it_does_not_fit() {
    assert_eq!(chain(20_000).answer("15000"), [1.0]);
    chain(340_000).is_refused("more than 65535 filters");
}

proptest! {
    #[test]
    fn a_changed_file_is_refused_or_gives_a_model_that_runs(at: prop::sample::Index, byte: u8) {
        let mut file = include_bytes!("../../../../tests/fixtures/trees/lightgbm-two.onnx").to_vec();
        *at.get_mut(&mut file) = byte;
        if let Ok(imported) = from_onnx(&file, &Names::default()) {
            let input = vec![1; imported.model.input().bytes()];
            prop_assert!(imported.model.predict(&input).is_ok());
        }
        prop_assert!(from_onnx(&file[..at.index(file.len() / 2)], &Names::default()).is_err());
    }
}
