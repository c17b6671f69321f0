//! Tables as people have them: what is said of their columns, and answers for many rows.

use crate::Desk;
use serde_json::json;

const LOANS: &str = include_str!("../../examples/loans.csv");
const HEADER: &str = "income,card_used,opened,region";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("loans.csv", LOANS);
    desk.ok("train loans.csv --label late -o m.wnn");
    desk
}

fn records(desk: &Desk, name: &str) -> Vec<Vec<String>> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).from_path(desk.path(name)).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn training_says_how_it_reads_each_column_and_what_it_passes_over() {
    let desk = Desk::new();
    desk.write(
        "loans.csv",
        format!(
            "{LOANS}C9,$1,5%,2020-01-01,North,\nC8,None,5%,2020-01-01,North,no\nTotal,$9000,,,,\n"
        ),
    );
    let output = desk.command("train loans.csv --label late -o m.wnn").output().unwrap();
    let said = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    for words in [
        r#"Column "customer_id" is left out, since it holds IDs."#,
        r#"Passed over line 304 below the table, which starts with "Total"."#,
        "Passed over rows with no label: 1, the first on line 302.",
        r#"Cells with "None" are passed over as missing values: 1."#,
        "income     amount in $ or empty: cut from $",
        r#"region     category: "East", "North", "South", "West""#,
    ] {
        assert!(said.contains(words), "{words} in {said}");
    }
    desk.ok("key m.wnn -o m.key");
    for file in ["m.wnn", "m.key"] {
        let features = desk.ok(&format!("inspect {file}"))["features"].take();
        assert_eq!(
            features[2],
            json!({ "column": "opened", "type": "date", "required": true, "choices": null })
        );
        assert_eq!(
            desk.prints(0, &format!("inspect {file} --template")),
            format!("{HEADER}\n,,,\n")
        );
    }
}

#[test]
fn one_row_is_answered_and_shown_or_else_refused() {
    let desk = desk();
    desk.write(
        "row.json",
        r#"{"region": "north", "income": "$500,000", "card_used": 10, "opened": "3 May 2016"}"#,
    );
    let answer = desk.ok("predict row.json --model m.wnn --show-row");
    assert!(
        answer["label"] == "no"
            && answer["row"][3] == json!({ "column": "region", "reading": "North" })
    );
    assert!(answer["row"][0]["reading"].as_str().unwrap().ends_with(" or more"));
    desk.ok("prove row.json --model m.wnn -o p");
    assert_eq!(desk.ok("verify p --model m.wnn --opening p.opening")["row"], answer["row"]);
    assert!(desk.ok("verify p --model m.wnn")["row"].is_null());

    for (row, cause) in
        [("$9,,2020-01-01,North", "the cell is empty"), ("$9,5%,2020-01-01,Nroth", "East")]
    {
        desk.write("row.csv", format!("{HEADER}\n{row}"));
        desk.fails("predict row.csv --model m.wnn", cause);
        desk.fails("prove row.csv --model m.wnn -o refused", cause);
    }
    desk.write("row.csv", desk.prints(0, "inspect m.wnn --template"));
    desk.fails("predict row.csv --model m.wnn", "no row of data");
}

#[test]
fn in_bulk_a_row_with_a_problem_is_marked_and_counted() {
    let desk = desk();
    let rows =
        "$90000,5%,2016-01-01,North,no\n$9,,2020-01-01,North,yes\n$20000,95%,2024-01-01,West,yes\n";
    desk.write("rows.csv", format!("{HEADER},late\n{rows}"));
    let counts = desk.expect(1, "predict rows.csv --model m.wnn -o out.csv");
    assert_eq!(counts, json!({ "total": 3, "answered": 2, "problems": 1 }));
    let out = records(&desk, "out.csv");
    assert_eq!(out[0], ["index", "label", "probability_no", "probability_yes", "problem"]);
    assert!(
        out[1][..2] == ["0", "no"]
            && out[1][2].parse::<f64>().unwrap() > 0.8
            && out[1][4].is_empty()
    );
    assert!(
        out[2][..4] == ["1", "", "", ""] && out[2][4].starts_with(r#"line 3, column "card_used""#)
    );
    assert_eq!(out[3][..2], ["2", "yes"]);

    let measured = desk.ok("eval rows.csv --model m.wnn");
    assert!(measured["total"] == 3 && measured["problems"] == 1);
    let proved = desk.expect(1, "prove-batch rows.csv --model m.wnn -o proofs");
    assert!(proved["proved"] == 2 && proved["failed"][0]["index"] == 1);
    desk.fails("predict rows.csv --model m.wnn", "-o OUT.csv");
    desk.fails("predict rows.csv --model m.wnn -o rows.csv", "also an input");
}

#[test]
fn any_data_set_gets_answers_that_stay_text() {
    let desk = Desk::new();
    desk.write("pictures/=1+1.png", desk.read("seven.png"));
    desk.ok("predict pictures -o out.csv");
    assert_eq!(
        records(&desk, "out.csv"),
        [["index", "label", "problem", "file"], ["0", "7", "", "'=1+1.png"]]
    );

    desk.write("odd.csv", LOANS.replace(",yes", ",=SUM(A1)").replace("income", "@income"));
    desk.ok("train odd.csv --label late -o m.wnn");
    desk.ok("predict odd.csv --model m.wnn -o out.csv");
    assert!(records(&desk, "out.csv").iter().any(|row| row[1] == "'=SUM(A1)"));
    let template = desk.prints(0, "inspect m.wnn --template");
    desk.write("row.csv", template.replace(",,,", "1,2%,2020-01-01,East"));
    assert!(
        template.starts_with("'@income")
            && desk.ok("predict row.csv --model m.wnn")["label"].is_string()
    );

    desk.ok("train odd.csv --label @income -o value.wnn");
    desk.ok("predict odd.csv --model value.wnn -o out.csv");
    assert_eq!(records(&desk, "out.csv")[0], ["index", "value", "problem"]);
}

#[test]
fn every_command_takes_another_encoding_and_its_error_says_so() {
    let desk = Desk::new();
    let latin = |text: &str| -> Vec<u8> {
        text.replace("North", "Zürich").chars().map(|c| c as u8).collect()
    };
    desk.write("loans.csv", latin(LOANS));
    desk.write("row.csv", latin("$9,5%,2020-01-01,North"));
    for line in [
        "train loans.csv --label late -o m.wnn",
        "eval loans.csv --model m.wnn",
        "predict loans.csv --model m.wnn -o out.csv",
        "predict row.csv --model m.wnn",
        "prove row.csv --model m.wnn -o row.proof",
        "prove-batch loans.csv --model m.wnn -o proofs --limit 1",
    ] {
        desk.fails(line, "--encoding windows-1252");
        desk.ok(&format!("{line} --encoding windows-1252"));
    }
}

#[test]
fn no_model_or_key_holds_one_persons_cell() {
    let desk = Desk::new();
    desk.write("loans.csv", format!("{LOANS}C9,$987654,5%,2020-01-01,Atlantis,no\n"));
    for (name, options) in [("boost", ""), ("gradient", " --method gradient --epochs 1")] {
        desk.ok(&format!("train loans.csv --label late -o {name}.wnn{options}"));
        desk.ok(&format!("key {name}.wnn -o {name}.key"));
        for file in [desk.read(&format!("{name}.wnn")), desk.read(&format!("{name}.key"))] {
            let holds = |part: &[u8]| file.windows(part.len()).any(|window| window == part);
            assert!(holds(b"North") && !holds(b"tlantis") && !holds(&987_654_f64.to_le_bytes()));
        }
    }
}

#[test]
fn a_released_model_refuses_what_its_file_shows_that_it_never_saw() {
    let desk = Desk::new();
    for (row, cause) in [("52.4,66.4,curyl", "is not one of"), (",66.4,curly", "the cell is empty")]
    {
        desk.write("row.csv", row);
        desk.fails("predict row.csv --model table.wnn", cause);
    }
    // Its training table had gaps in this column.
    desk.write("row.csv", "52.4,,curly");
    assert_eq!(desk.ok("predict row.csv --model table.wnn")["label"], "large");
}

/// A table that is far larger than the memory that the command may have.
#[cfg(target_os = "linux")]
#[test]
fn a_table_is_streamed() {
    let desk = desk();
    let row = format!("$9,5%,2020-01-01,North,{}\n", "x".repeat(30_000));
    desk.write("long.csv", format!("{HEADER},notes\n{}", row.repeat(10_000)));
    for line in ["predict long.csv -o out.csv", "prove-batch long.csv -o proofs --limit 1"] {
        let output =
            desk.shell(&format!("ulimit -d 200000; zkwnn {line} --model m.wnn --threads 2"));
        assert!(output.status.success(), "{output:?}");
    }
    assert_eq!(records(&desk, "out.csv").len(), 10_001);
}
