//! Boosted models of tables: probabilities, regression, and the figures that judge them.

use crate::Desk;
use serde_json::Value;

/// A desk with `loans.csv`, in which a high debt makes a default likely, and the rate is
/// 2 + debt/10, plus 1 in the north.
fn desk() -> Desk {
    let loan = |row: usize| {
        let debt = row % 100;
        let (region, extra) = [("south", 0.0), ("north", 1.0)][row / 100 % 2];
        let default = if debt > 60 + row * 7 % 31 { "yes" } else { "no" };
        format!("{debt},{region},{:.1},{default}\n", 2.0 + extra + debt as f64 / 10.0)
    };
    let desk = Desk::new();
    desk.write(
        "loans.csv",
        format!("debt,region,rate,default\n{}", (0..400).map(loan).collect::<String>()),
    );
    desk.write("row.csv", "debt,region\n95,north\n");
    desk
}

const CLASSES: &str = "train loans.csv --label default --ignore rate -o m.wnn";
const VALUES: &str = "train loans.csv --label rate --ignore default -o m.wnn";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// The line of `s.csv` for the loan that is like `row.csv`.
fn scores_of_the_row(desk: &Desk) -> Vec<f64> {
    let text = desk.text("s.csv");
    text.lines().nth(195).unwrap().split(',').map(|cell| cell.parse().unwrap()).collect()
}

/// Reading JSON may change a number's last bit.
fn same(a: &[f64], b: &[f64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-12)
}

#[test]
fn a_table_gets_probabilities_that_are_measured_and_proved() {
    let desk = desk();
    let trained = desk.ok(&format!("{CLASSES} --report train.html"));
    assert!(trained["cross_validated"] == true && trained["validation_samples"] == 400);
    assert!(number(&trained["validation_auc"]) > 0.9 && trained["rows"].as_u64() <= Some(1024));
    assert!(desk.text("train.html").contains("On 400 cross-validation samples"));

    let answer = desk.ok("predict row.csv --model m.wnn");
    let [no, yes] = ["no", "yes"].map(|class| number(&answer["probabilities"][class]));
    assert!(answer["label"] == "yes" && yes > 0.8 && (no + yes - 1.0).abs() < 1e-12);
    desk.ok("prove row.csv --model m.wnn -o row.proof --reveal scores");
    assert_eq!(desk.ok("verify row.proof --model m.wnn --label yes")["scores"], answer["scores"]);

    let figures = desk.ok("eval loans.csv --model m.wnn --scores s.csv --report eval.html");
    let recalls = ["no", "yes"].map(|class| number(&figures["recall"][class]));
    assert_eq!(figures["balanced_accuracy"], (recalls[0] + recalls[1]) / 2.0);
    assert!(number(&figures["auc"]) > 0.95 && desk.text("eval.html").contains("Calibration"));
    assert!(same(&scores_of_the_row(&desk), &[no, yes]));
    let share = desk.text("loans.csv").matches(",no\n").count() as f64 / 4.0;
    let baseline = format!("always answering \"no\" gets {share:.2}%");
    assert!(desk.prints(0, "eval loans.csv --model m.wnn").contains(&baseline));
}

#[test]
fn a_measurement_is_a_regression() {
    let desk = desk();
    let output = desk.command(&format!("{VALUES} --report train.html")).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("this is a regression"));
    assert!(String::from_utf8(output.stdout).unwrap().contains("over 400 samples"));
    assert!(desk.text("train.html").contains("Answers against labels"));

    let value = number(&desk.ok("predict row.csv --model m.wnn")["value"]);
    assert!((value - 12.5).abs() < 0.2, "{value}");
    assert!(number(&desk.ok("eval loans.csv --model m.wnn --scores s.csv")["rmse"]) < 0.15);
    assert!(same(&scores_of_the_row(&desk), &[value]));

    desk.write("gap.csv", "debt,region,rate\n1,north,3\n2,north,high\n");
    desk.fails("eval gap.csv --model m.wnn", "line 3, column \\\"rate\\\"");
    desk.fails("train loans.csv -o pupil.wnn --teacher m.wnn", "no classes to teach");
}

#[test]
fn the_task_can_be_stated_and_must_suit_the_labels_and_the_method() {
    let desk = desk();
    desk.write("grades.csv", "x,grade\n1.5,1\n2.5,1\n3.5,2\n4.5,2\n");
    desk.write("regress.toml", "task = \"regression\"\nfilters = 10\n");
    assert!(desk.ok("train grades.csv -o m.wnn")["validation_accuracy"].is_number());
    let stated = desk.ok("train grades.csv -o m.wnn --label grade --recipe regress.toml");
    assert!(stated["validation_rmse"].is_number() && stated["validation_accuracy"].is_null());

    desk.ok(&format!("{VALUES} --task classification --folds 0 --filters 110"));
    assert_eq!(desk.ok("inspect m.wnn")["classes"], 110);
    desk.fails(&format!("{CLASSES} --task regression"), "needs a number in every label; line 2");
    desk.fails(&format!("{VALUES} --method bthowen"), "give --method boost");
    desk.fails(&format!("{VALUES} --epochs 3"), "give --method boost");
    desk.fails("evolve loans.csv --label rate -o m.evo", "--task classification");
}

#[test]
fn a_decision_threshold_is_stored_and_proved() {
    let desk = desk();
    desk.write("row.csv", "debt,region\n68,north\n");
    for (threshold, label) in [("yes=0.02", "yes"), ("0.98", "no")] {
        desk.ok(&format!("{CLASSES} --filters 100 --decision-threshold {threshold}"));
        assert_eq!(desk.ok("predict row.csv --model m.wnn")["label"], label);
        desk.ok(&format!("prove row.csv --model m.wnn -o {label}.proof"));
        desk.ok(&format!("verify {label}.proof --model m.wnn --label {label}"));
    }
    desk.fails(&format!("{CLASSES} --epochs 3 --class-weights balanced"), "need method boost");
}

#[test]
fn a_boosted_model_can_teach_but_has_no_filters_to_select() {
    let desk = desk();
    desk.ok(&format!("{CLASSES} --method boost --filters 100"));
    desk.fails("train loans.csv -o few.wnn --from m.wnn --select qubo --keep 9", "hold numbers");
    desk.ok("train loans.csv -o pupil.wnn --teacher m.wnn --filters 100 --epochs 40");
    assert!(desk.ok("predict row.csv --model pupil.wnn")["probabilities"].is_null());
    assert!(number(&desk.ok("eval loans.csv --model pupil.wnn")["auc"]) > 0.9);
}

#[test]
fn tiny_and_unlearnable_tables_give_a_model_or_a_reason() {
    let desk = Desk::new();
    for (rows, options) in [
        ("1,a\n2,b\n", ""),
        ("1,a\n2,b\n3,c\n3,c\n", ""),
        ("1,5\n2,5\n", " --task regression"),
        ("1,1e100\n2,-1e100\n3,1e-300\n", " --task regression --report r.html"),
    ] {
        desk.write("t.csv", format!("x,y\n{rows}"));
        desk.ok(&format!("train t.csv -o m.wnn --label y{options}"));
        assert_eq!(desk.ok("eval t.csv --model m.wnn")["total"], rows.lines().count());
    }
    desk.write("t.csv", "x,y\n1,a\n1,b\n");
    desk.fails("train t.csv -o m.wnn --label y", "nothing to learn");
    desk.write("t.csv", "x,y\n1,inf\n2,3\n");
    desk.fails("train t.csv -o m.wnn --label y --task regression", "line 2 has one past");
}

#[test]
fn held_out_rows_that_have_a_copy_are_counted() {
    let desk = desk();
    let line = |row| format!("{row}.5,{}.5,{}\n", row % 5, row / 25);
    desk.write("once.csv", (0..50).map(line).collect::<String>());
    assert_eq!(desk.ok("train once.csv -o m.wnn")["validation_repeated"], 0);
    assert_eq!(desk.ok("train once.csv once.csv -o m.wnn")["validation_repeated"], 100);
}

#[test]
fn a_column_that_may_be_misread_is_refused() {
    let desk = desk();
    let house = |row: usize| format!("{}.5,{},{}\n", row, ["flat", "barn"][row % 2], 900 * row);
    desk.write("houses.csv", format!("age,kind,price\n{}", (0..60).map(house).collect::<String>()));
    desk.fails("train houses.csv -o m.wnn", "could each be the label");

    desk.ok("convert trees/xgboost-two.onnx -o m.wnn");
    for id in ["id", ""] {
        desk.write("row.csv", format!("{id},a,b,c\n7,0.3,4,2\n"));
        desk.fails("predict row.csv --model m.wnn", "looks like an ID");
    }
}

#[test]
fn a_decision_may_name_a_negative_class_and_a_percentage() {
    let desk = desk();
    desk.write(
        "signs.csv",
        (0..50).map(|row| format!("{row},{}\n", row / 25 * 2 - 1)).collect::<String>(),
    );
    desk.ok("train signs.csv -o m.wnn --decision-threshold -1=30%");
    assert!((number(&desk.ok("inspect m.wnn")["decision_threshold"]) - 0.7).abs() < 1e-9);
    desk.fails("train signs.csv -o m.wnn --class-weights -1=2,-1=5", "two weights");
}
