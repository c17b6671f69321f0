//! Tests on public data sets, which `make test DATA=FOLDER` runs.

#![cfg(unix)]

use crate::Desk;

/// A desk on which `data` is the folder of public data.
pub fn desk() -> Desk {
    let desk = Desk::new();
    std::os::unix::fs::symlink(
        std::env::var("DATA").expect("DATA names the data folder"),
        desk.path("data"),
    )
    .unwrap();
    desk
}

fn accuracy(desk: &Desk, arguments: &str) -> f64 {
    desk.ok(&format!("eval {arguments}"))["accuracy"].as_f64().unwrap()
}

#[test]
#[ignore = "not run: it needs DATA"]
fn the_built_in_model_reads_mnist_alike_on_cpu_and_gpu() {
    let desk = desk();
    assert!(accuracy(&desk, "data/mnist --scores cpu.csv") >= 0.989);
    desk.ok("predict data/mnist -o answers.csv");
    assert!(desk.text("answers.csv").matches("not a digit").count() <= 50);
    desk.ok("eval data/mnist/t10k-images-idx3-ubyte.gz --backend gpu --scores gpu.csv");
    assert!(desk.read("cpu.csv") == desk.read("gpu.csv"));
}

#[test]
#[ignore = "not run: it needs DATA"]
fn zero_gravitys_models_give_its_scores_and_prove() {
    let desk = desk();
    for (name, correct) in [("tiny", 8306), ("small", 9281), ("medium", 9395)] {
        let model = format!("data/zero-gravity/{name}.hdf5");
        assert_eq!(
            desk.ok(&format!("eval data/mnist --model {model} --scores ours.csv"))["correct"],
            correct
        );
        let theirs = desk.text(&format!("data/zero-gravity/{name}-scores.csv"));
        assert!(desk.text("ours.csv").lines().take(1000).eq(theirs.lines()));

        desk.ok(&format!("convert {model} -o {name}.wnn"));
        desk.ok(&format!(
            "prove data/zero-gravity/seven.png --model {model} -o {name}.proof --reveal scores"
        ));
        let scores =
            desk.ok(&format!("verify {name}.proof --model {name}.wnn"))["scores"].to_string();
        assert_eq!(scores.trim_matches(['[', ']']), theirs.lines().next().unwrap());
    }
}

#[test]
#[ignore = "not run: it needs DATA"]
fn the_papers_small_recipes_reach_its_accuracy() {
    let desk = desk();
    for (recipe, least) in [
        ("tiny", 0.865),
        ("tiny-pooled", 0.865),
        ("small", 0.92),
        ("small-pruned", 0.907),
        ("merged", 0.935),
    ] {
        desk.ok(&format!("train data/mnist -o {recipe}.wnn --recipe {recipe}"));
        let reached = accuracy(&desk, &format!("data/mnist --model {recipe}.wnn"));
        assert!(reached >= least, "{recipe}: {reached}");
    }
}

#[test]
#[ignore = "not run: it needs DATA"]
fn published_tables_train_as_they_are() {
    let desk = desk();
    desk.ok("train data/tables/sat.trn -o sat.wnn --epochs 60");
    assert!(accuracy(&desk, "data/tables/sat.tst --model sat.wnn") >= 0.88);
    for name in ["iris", "wine"] {
        desk.ok(&format!("train data/tables/{name}.data -o {name}.wnn --epochs 60"));
        assert!(accuracy(&desk, &format!("data/tables/{name}.data --model {name}.wnn")) >= 0.95);
    }
}

#[test]
#[ignore = "not run: it needs DATA"]
fn a_field_sheet_and_adults_two_files_need_only_their_label() {
    let desk = desk();
    let trained = desk.ok("train data/tables/penguins-raw.csv -o penguins.wnn --label Species");
    assert_eq!(trained["left_out"], serde_json::json!(["Sample Number", "Individual ID"]));
    assert!(trained["validation_accuracy"].as_f64().unwrap() >= 0.97);
    assert!(accuracy(&desk, "data/tables/penguins-raw.csv --model penguins.wnn") >= 0.97);

    desk.ok("train data/tables/adult-train.csv -o adult.wnn --label last");
    let measured = desk.ok("eval data/tables/adult-test.csv --model adult.wnn");
    assert!(
        measured["total"] == 16_281 && measured["accuracy"].as_f64().unwrap() >= 0.87,
        "{measured}"
    );
}

/// Writes the rows of a public table that `is_test` picks to `test.csv`, and the others to `train.csv`.
fn split(desk: &Desk, name: &str, is_test: impl Fn(usize) -> bool) {
    let text = desk.text(&format!("data/tables/{name}"));
    for (file, wanted) in [("train.csv", false), ("test.csv", true)] {
        let rows = text.lines().enumerate().filter(|&(row, _)| is_test(row) == wanted);
        desk.write(file, rows.map(|(_, line)| format!("{line}\n")).collect::<String>());
    }
}

#[test]
#[ignore = "not run: it needs DATA"]
fn boosting_is_about_as_good_as_catboost_on_business_tables() {
    let desk = desk();
    let test = |name: &str, options: &str, quarter: usize| {
        split(&desk, name, |row| row % 4 == quarter);
        let trained = desk.ok(&format!("train train.csv -o m.wnn --label last{options}"));
        assert!(trained["rows"].as_u64().unwrap() <= 1024, "{name}");
        desk.ok("eval test.csv --model m.wnn")
    };
    // One quarter has few oil spills, so each is tested in turn. These are CatBoost's means, and its
    // figures on the last quarter.
    let mut total_gap = 0.0;
    let mut last_gap = 0.0;
    for (name, options, catboost, on_last) in [
        ("adult-train.csv", "", 0.9295, 0.935),
        ("german.csv", "", 0.7999, 0.830),
        ("oil-spill.csv", " --ignore first", 0.9597, 0.944),
    ] {
        let quarters = [0, 1, 2, 3].map(|quarter| test(name, options, quarter));
        let mean =
            |key: &str| quarters.iter().map(|each| each[key].as_f64().unwrap() / 4.0).sum::<f64>();
        assert!(mean("auc") >= catboost - 0.02, "{name}: {quarters:?}");
        assert!(mean("accuracy") >= mean("baseline_accuracy"), "{name}: {quarters:?}");
        assert!(mean("balanced_accuracy") >= 0.6, "{name}: {quarters:?}");
        total_gap += catboost - mean("auc");
        last_gap += on_last - quarters[3]["auc"].as_f64().unwrap();
    }
    assert!(total_gap.max(last_gap) / 3.0 <= 0.003, "{total_gap}, {last_gap}");
    let wine = test("winequality-red.csv", " --task regression", 3);
    assert!(wine["rmse"].as_f64().unwrap() <= 1.03 * 0.592, "{wine}");
}

#[test]
#[ignore = "not run: it needs DATA"]
fn boosting_is_as_good_as_gradient_descent_on_many_classes() {
    let desk = desk();
    desk.ok("train data/tables/sat.trn -o sat.wnn");
    assert!(accuracy(&desk, "data/tables/sat.tst --model sat.wnn") >= 0.91);
    split(&desk, "letter-recognition.data", |row| row >= 16_000);
    let trained = desk.ok("train train.csv -o letter.wnn --label first");
    assert!(trained["rows"].as_u64().unwrap() <= 1 << 13);
    assert!(accuracy(&desk, "test.csv --model letter.wnn") >= 0.9595);
}

#[test]
#[ignore = "not run: it needs DATA"]
fn every_png_of_the_suite_is_read_and_interlacing_changes_nothing() {
    let desk = desk();
    let names = std::fs::read_dir(desk.path("data/pngsuite"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names.filter(|name| name.ends_with(".png")).collect();
    assert_eq!(names.len(), 161);
    let read = |name: &str| match zkwnn::input::InputKind::Drawing
        .read(&desk.read(&format!("data/pngsuite/{name}")))
    {
        Err(zkwnn::input::InputError::Blank) => None,
        other => Some(other.unwrap()),
    };
    names
        .iter()
        .for_each(|name| assert_eq!(read(name), read(&name.replace("basi", "basn")), "{name}"));
}

#[test]
#[ignore = "not run: it needs DATA"]
fn mnist_is_fetched_and_checked() {
    let desk = desk();
    desk.ok(&format!("data fetch mnist --mirror {}", crate::fetch::serve(desk.path("data/mnist"))));
    assert_eq!(desk.ok("eval mnist")["total"], 10_000);
}

#[cfg(feature = "onnx")]
#[test]
#[ignore = "not run: it needs DATA"]
fn a_stand_in_learns_a_network_without_labels() {
    let desk = desk();
    desk.write("unlabelled.gz", desk.read("data/mnist/t10k-images-idx3-ubyte.gz"));
    let line = "train unlabelled.gz -o stand-in.wnn --recipe stand-in --epochs 20 --teacher data/onnx/lenet_4_8_32.onnx";
    desk.fails(line, "--teacher-scaling");
    assert!(
        desk.ok(&format!("{line} --teacher-scaling 0.1307,0.3081"))["agreement"].as_f64().unwrap()
            > 0.95
    );
    assert!(accuracy(&desk, "data/mnist/train-images-idx3-ubyte.gz --model stand-in.wnn") > 0.95);
}
