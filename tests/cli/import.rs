//! Other libraries' trees, from `convert` to `verify`.

#[cfg(feature = "onnx")]
mod teachers;

use super::*;

#[test]
fn imported_trees_predict_and_prove() {
    let desk = Desk::new();
    desk.write("row.csv", "kind,b,a\n4,,0.9");
    for (name, label) in [("catboost-two", "yes"), ("lightgbm-three", "2"), ("xgboost-two", "1")] {
        let converted = desk.ok(&format!("convert trees/{name}.onnx -o m.wnn --columns a,b,kind"));
        assert_eq!(converted["max_error_of"], "probability");
        assert!(converted["max_error"].as_f64().unwrap() < 1e-6);
        assert_eq!(desk.ok("predict row.csv --model m.wnn")["label"], label);
        desk.ok(&format!("prove row.csv --model m.wnn -o {name}.proof"));
        desk.ok(&format!("verify {name}.proof --model m.wnn --label {label}"));
    }
}

#[test]
fn eval_finds_the_label_column() {
    let desk = Desk::new();
    let correct = |flags: &str, table: &str| {
        desk.ok(format!("convert trees/xgboost-two.onnx -o m.wnn {flags}").trim_end());
        desk.write("test.csv", table);
        desk.ok("eval test.csv --model m.wnn")["correct"].clone()
    };
    assert_eq!(correct("", "-1,0,2,0\n1,14,4,1"), 2);
    assert_eq!(correct("", "a,b,c,y\n-1,0,2,0\n1,14,4,1"), 2);
    assert_eq!(correct("--label first --classes no,yes", "no,-1,0,2\nyes,1,14,4"), 2);
    assert_eq!(correct("--columns a,b,c", "-1,0,2,0\n1,14,4,1"), 2);
    assert_eq!(correct("--columns a,b,c", "c,y,b,a\n2,0,0,-1\n4,1,14,1"), 2);
    assert_eq!(correct("--columns a,b,c,y", "y,c,b,a\n0,2,0,-1\n1,4,14,1"), 2);
    assert_eq!(correct("--columns a,b,c --label y", "id,y,c,b,a\n7,0,2,0,-1\n8,1,4,14,1"), 2);
}

#[test]
fn the_error_and_what_the_file_lacks_are_shown() {
    let desk = Desk::new();
    let text = desk.prints(0, "convert trees/xgboost-value.onnx -o m.wnn --label price");
    assert!(text.contains("rounding moves the value by at most 0"), "{text}");
    assert_eq!(desk.ok("inspect m.wnn")["labels"][0], "price");

    let line = "convert trees/sklearn-forest.onnx -o m.wnn";
    assert!(desk.prints(0, line).contains("an empty cell counts as above every threshold"));
    assert_eq!(desk.ok(line)["caveats"][0], "missing_values");
}

#[test]
fn a_refusal_says_why_and_writes_nothing() {
    let desk = Desk::new();
    let convert = "convert trees/xgboost-two.onnx -o m.wnn";
    desk.fails(&format!("{convert} --columns a,b"), "read 3 columns, but 2 were named");
    desk.fails(&format!("{convert} --classes a,b,c"), "have 2 classes, but 3 were named");
    desk.fails("convert ram.wnn -o m.wnn --columns a", "are for ONNX trees");
    desk.write("cut.onnx", &desk.read("trees/xgboost-two.onnx")[..500]);
    desk.fails("convert cut.onnx -o m.wnn", "cut short");
    assert!(!desk.path("m.wnn").exists());
}

#[test]
fn an_onnx_file_in_the_wrong_place_is_pointed_to_the_right_one() {
    let desk = Desk::new();
    for line in ["predict pets.csv --model", "prove pets.csv -o p.proof --model", "inspect"] {
        desk.fails(&format!("{line} trees/xgboost-two.onnx"), "zkwnn convert");
    }
    desk.fails("convert teachers/beside.onnx -o m.wnn", "zkwnn train --teacher");
}
