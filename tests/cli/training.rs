use crate::Desk;
#[cfg(unix)]
use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

#[test]
fn a_table_is_trained_evaluated_and_proved() {
    let desk = Desk::new();
    desk.fails("train pets.csv -o pets.wnn --ignore id", "could each be the label");
    desk.ok("train pets.csv -o pets.wnn --label size --filters 100");
    assert_eq!(desk.ok("eval pets.csv --model pets.wnn")["accuracy"], 1.0);
    desk.write("row.csv", "Coat;Height;Weight\r\nshort;60;55,5\r\n");
    assert_eq!(desk.ok("prove row.csv --model pets.wnn -o row.proof")["label"], "large");
    desk.ok("verify row.proof --model pets.wnn --class large --opening row.proof.opening --save-input bytes.csv");
    desk.fails("predict pets.csv --model pets.wnn", "one input is one row");
    assert!(desk.shell("zkwnn eval - --model pets.wnn < pets.csv").stdout.starts_with(b"100.00%"));
}

#[test]
fn a_class_that_could_be_a_name_or_a_number_must_be_spelled_out() {
    let desk = Desk::new();
    desk.write(
        "numbered.csv",
        (0..40).map(|row| format!("{row}.5,{}\n", 1 + row / 20)).collect::<String>(),
    );
    desk.write("row.csv", "39");
    desk.ok("train numbered.csv -o n.wnn --filters 50");
    desk.ok("prove row.csv --model n.wnn -o n.proof");
    desk.fails("verify n.proof --model n.wnn --class 1", "ambiguous");
    desk.expect(1, "verify n.proof --model n.wnn --label 1");
    desk.ok("verify n.proof --model n.wnn --class-index 1");
}

#[test]
fn a_hundred_classes_and_pooling_can_be_proved() {
    let desk = Desk::new();
    desk.write(
        "many.csv",
        (0..1000)
            .map(|row| format!("{},{},c{}\n", row % 10, row / 10 % 10, row % 100))
            .collect::<String>(),
    );
    desk.write("row.csv", "3,4");
    desk.write("pooled.toml", "drawings = true\nmethod = \"bthowen\"\npool = \"average\"\npool_side = 4\nfan_in = 12\nentries = 64\n");
    desk.ok("train many.csv -o many.wnn --label last --filters 40 --epochs 60");
    desk.ok("train digits.jsonl -o pooled.wnn --recipe pooled.toml --hash field-inverse");
    for (model, input) in [("many", "row.csv"), ("pooled", "seven.png")] {
        desk.ok(&format!("prove {input} --model {model}.wnn -o {model}.proof --reveal scores"));
        let verdict = desk.ok(&format!("verify {model}.proof --model {model}.wnn"));
        assert_eq!(
            verdict["scores"],
            desk.ok(&format!("predict {input} --model {model}.wnn"))["scores"]
        );
    }
}

#[test]
fn seeds_decide_the_model_and_threads_do_not() {
    let desk = Desk::new();
    let digest = |options: &str| {
        desk.ok(&format!("train digits.jsonl -o a.wnn --filters 300 --epochs 5 {options}"))["digest"].clone()
    };
    assert_eq!(digest("--seed 1 --threads 1"), digest("--seed 1 --threads 3"));
    assert_ne!(digest("--seed 1"), digest("--seed 2"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_best_so_far() {
    let desk = Desk::new();
    for line in [
        "train digits.jsonl -o kept --epochs 1000000 --filters 50",
        "evolve digits.jsonl -o kept --time 100",
    ] {
        let mut child =
            desk.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
        progress.find(|line| line.as_ref().unwrap().contains("s left")).unwrap().unwrap();
        assert!(desk.shell(&format!("kill -INT {}", child.id())).status.success());
        assert!(child.wait().unwrap().success());
        assert!(
            desk.ok("eval digits.jsonl --model kept")["accuracy"].as_f64().unwrap() > 0.6,
            "{line}"
        );
        std::fs::remove_file(desk.path("kept")).unwrap();
    }
}

#[test]
fn evolution_reports_and_takes_a_given_chain() {
    let desk = Desk::new();
    let run = desk.ok("evolve digits.jsonl -o chain.evo --mode chain --generations 3 --population 9 --report report.html");
    assert!(run["generations"] == 3 && run["candidates"] == 9 + 8 + 8);
    assert_eq!(desk.text("report.html").matches("<svg").count(), 1 + 16);
    // cos 0 = 1, so this chain always answers class number 1.
    desk.ok("evolve digits.jsonl -o given.evo --chain mf_neg_step_function,cos");
    assert_eq!(desk.ok("predict seven.png --model given.evo")["class"], 1);
}

#[test]
fn labels_that_differ_only_in_case_are_refused_unless_they_are_letters() {
    let desk = Desk::new();
    desk.write("words.csv", "x,label\n1.5,yes\n2.5,Yes\n3.5,no\n");
    desk.fails("train words.csv -o m.wnn --label last", "differ only in case");
    desk.write("letters.csv", "x,label\n1.5,a\n2.5,A\n3.5,b\n");
    desk.ok("train letters.csv -o m.wnn --label last --epochs 1");
    assert_eq!(desk.ok("inspect m.wnn")["classes"], 3);
}

#[test]
fn training_accuracy_is_never_called_validation() {
    let line = "train pets.csv -o m.wnn --label size --ignore id --epochs 2 --validation 0 --report r.html";
    let desk = Desk::new();
    let output = desk.command(line).output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("unmeasured"));
    assert!(!String::from_utf8(output.stderr).unwrap().contains("validation"));
    assert!(!desk.text("r.html").contains("validation"));
}
