//! What files mean: by ONNX's rules, and by the libraries' own answers.

mod file;
mod refusals;

use super::proto;
use crate::import::{
    Caveat, Imported, Names, from_onnx,
    tests::{answer, assert_near},
};
use file::File;
use proptest::prelude::*;
use std::{collections::BTreeMap, fs};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/trees");

fn fixture(name: &str) -> Imported {
    from_onnx(&fs::read(format!("{FIXTURES}/{name}.onnx")).unwrap(), &Names::default()).unwrap()
}

fn sigmoid(logit: f64) -> [f64; 2] {
    [logit, -logit].map(|logit| 1.0 / (1.0 + logit.exp()))
}

#[test]
fn exported_models_give_their_libraries_answers() {
    let rows = fs::read_to_string(format!("{FIXTURES}/rows.csv")).unwrap();
    let answers = fs::read(format!("{FIXTURES}/answers.json")).unwrap();
    let answers: BTreeMap<String, Vec<Option<Vec<f64>>>> =
        serde_json::from_slice(&answers).unwrap();
    assert_eq!(answers.len(), 14);
    for (name, answers) in answers {
        let imported = fixture(&name);
        for (row, expected) in rows.lines().zip(&answers) {
            if let Some(expected) = expected {
                println!("{name}: {row}");
                // The answers have six decimals.
                assert_near(&answer(&imported.model, row), expected, imported.error + 2e-6);
            }
        }
    }
}

#[test]
fn what_each_exporter_loses_is_reported() {
    assert_eq!(fixture("catboost-two").caveats, []);
    assert_eq!(fixture("xgboost-two").caveats, []);
    assert_eq!(fixture("lightgbm-two").caveats, [Caveat::RoundedThresholds]);
    assert_eq!(fixture("sklearn-histogram").caveats, [Caveat::RoundedThresholds]);
    assert_eq!(fixture("sklearn-forest").caveats, [Caveat::MissingValues]);
}

#[test]
fn catboost_keeps_its_class_names_and_its_decision_threshold() {
    let model = fixture("catboost-two").model;
    assert_eq!(model.labels(), ["no", "yes"]);
    assert_near(&[model.scale().unwrap().decision_threshold().unwrap()], &[0.3], 1e-9);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    /// The cells are the threshold, and the doubles around the points where rounding tips over.
    #[test]
    fn a_comparison_of_floats_is_exact_for_every_double(
        threshold in prop::num::f32::ANY.prop_filter("a number", |float| !float.is_nan()),
    ) {
        let halfway = |other: f32| f64::from(threshold).midpoint(other.into());
        let points = [threshold.into(), halfway(threshold.next_down()), halfway(threshold.next_up())];
        let cells = points.map(|point| [point.next_down(), point, point.next_up()]);
        for mode in ["LEQ", "LT", "GTE", "GT", "EQ", "NEQ"] {
            let model = File::stump(&format!("BRANCH_{mode}"), threshold).import().unwrap().model;
            for &cell in cells.as_flattened() {
                let float = cell as f32;
                let is_true = match mode {
                    "LEQ" => float <= threshold,
                    "LT" => float < threshold,
                    "GTE" => float >= threshold,
                    "GT" => float > threshold,
                    "EQ" => float == threshold,
                    _ => float != threshold,
                };
                let found = answer(&model, &format!("{cell:e},0"));
                prop_assert_eq!(found, [f64::from(is_true)], "{:e} {}", cell, mode);
            }
        }
    }
}

#[test]
fn a_missing_value_goes_where_its_node_says() {
    for mode in ["LEQ", "LT", "GTE", "GT", "EQ", "NEQ"] {
        for threshold in [f32::NEG_INFINITY, 0.0, f32::INFINITY] {
            let stump = File::stump(&format!("BRANCH_{mode}"), threshold);
            assert_eq!(stump.answer("?"), [0.0]);
            assert_eq!(
                stump.ints("nodes_missing_value_tracks_true", &[1, 0, 0]).answer("?"),
                [1.0]
            );
        }
    }
}

#[test]
fn doubles_are_compared_as_doubles_unless_the_exporter_rounded_the_thresholds() {
    // The float nearest to 0.7 is below it.
    let mut stump = File::stump("BRANCH_LEQ", 0.7);
    stump.element_type = proto::DOUBLE;
    assert_eq!(stump.answer("0.7"), [0.0]);
    stump.producer = "OnnxMLTools";
    assert_eq!(stump.answer("0.7"), [1.0]);
    assert_eq!(stump.answer("0.7000000000000001"), [1.0]);

    let stump = stump.doubles("nodes_values", &[0.7, 0.0, 0.0]).doubles("base_values", &[0.5]);
    assert_eq!(stump.answer("0.7"), [1.5]);
    assert_eq!(stump.answer("0.7000000000000001"), [0.5]);
}

#[test]
fn a_chain_of_categories_is_one_wire() {
    let leaf = ("LEAF", 0.0, [0, 0]);
    let link = |code, next| ("BRANCH_EQ", code, [4, next]);
    let chain = [link(5.0, 1), link(1.0, 2), link(2.0, 3), leaf, leaf];
    let mut file = File::stump("LEAF", 0.0).nodes(&chain).weights(&[(4, 0, 1.0)]);
    file.producer = "OnnxMLTools";
    let answers = ["0", "1", "2", "2.5", "3", "5", "6", "?"].map(|code| file.answer(code)[0]);
    assert_eq!(answers, [0.0, 1.0, 1.0, 1.0, 0.0, 1.0, 0.0, 0.0]);
    let wires = file.import().unwrap().model.parts().wires.clone();
    assert_eq!(wires.iter().filter(|&&wire| wire != crate::model::Wire::NEVER).count(), 1);
}

#[test]
fn each_way_to_write_two_classes_gives_their_probabilities() {
    let check = |file: File, expected: [f64; 2]| assert_near(&file.answer("1"), &expected, 1e-7);
    for class in [0, 1] {
        let one_column = |transform| File::classifier(2, transform, &[(1, class, 0.75)]);
        check(one_column("LOGISTIC").floats("base_values", &[1.0]), sigmoid(1.75));
        check(one_column("SOFTMAX"), sigmoid(1.5));
        check(one_column("NONE"), [0.25, 0.75]);
    }
    check(File::classifier(2, "LOGISTIC", &[(1, 0, -2.0), (1, 1, 2.0)]), sigmoid(2.0));
    check(File::classifier(2, "SOFTMAX", &[(1, 0, 0.5), (1, 1, 2.0)]), sigmoid(1.5));
    check(File::classifier(2, "NONE", &[(1, 0, 0.25), (1, 1, 0.75), (2, 0, 1.0)]), [0.25, 0.75]);
    check(File::stump("BRANCH_GT", 0.0).text("post_transform", "LOGISTIC"), sigmoid(1.0));

    let raw = File::classifier(2, "NONE", &[(1, 0, -2.0)]);
    assert_eq!(raw.import().unwrap().caveats, [Caveat::RawScores]);
    check(raw, sigmoid(-2.0));
}

/// Stumps that are all true for a positive cell, each with these weights there.
fn forest(file: File, prefix: &str, weights: &[f32]) -> File {
    let trees: Vec<_> = (0..weights.len() as i64).collect();
    let leaf = ("LEAF", 0.0, [0, 0]);
    let nodes = [("BRANCH_GT", 0.0, [1, 2]), leaf, leaf].repeat(trees.len());
    file.nodes(&nodes)
        .ints("nodes_treeids", &trees.iter().flat_map(|&tree| [tree; 3]).collect::<Vec<_>>())
        .ints("nodes_nodeids", &[0, 1, 2].repeat(trees.len()))
        .weights(&weights.iter().map(|&weight| (1, 0, weight)).collect::<Vec<_>>())
        .ints(&format!("{prefix}_treeids"), &trees)
}

#[test]
fn an_average_leaves_out_the_base_value() {
    let file = forest(File::stump("LEAF", 0.0), "target", &[1.0, 2.0]);
    let file = file.text("aggregate_function", "AVERAGE").floats("base_values", &[10.0]);
    assert_eq!(file.answer("1"), [11.5]);
    assert_eq!(file.preceded_by("Identity").followed_by("Div", &["2"]).answer("1"), [5.75]);
}

#[test]
fn a_tied_forest_picks_the_first_class_as_scikit_learn_does() {
    for trees in [6, 10, 100] {
        let votes = [1.0 / trees as f32, 0.0].repeat(trees / 2);
        let model =
            forest(File::classifier(2, "NONE", &[]), "class", &votes).import().unwrap().model;
        let scores = model.scores(&model.input().read(b"1,0").unwrap()).unwrap();
        assert_eq!(scores[0], scores[1]);
    }
}
