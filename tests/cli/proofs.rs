use crate::{Desk, idx, utf16};

#[test]
fn a_picture_is_proved_verified_and_revealed() {
    let desk = Desk::new();
    let predicted = desk.ok("predict seven.png");
    assert_eq!((&predicted["class"], &predicted["label"]), (&7.into(), &"7".into()));
    let proved = desk.ok(
        "prove seven.png -o a.proof --message hello --reveal scores --site https://example.org/z/",
    );
    let link = proved["link"].as_str().unwrap();
    assert!(link.starts_with("https://example.org/z/#proof="));

    let verdict = desk.ok(&format!("verify {link} --class 7 --message hello"));
    assert_eq!((&verdict["accepted"], &verdict["scores"]), (&true.into(), &predicted["scores"]));
    for wrong in
        ["--class 1", "--message bye", "--model bloom.wnn", "--opening bloom.proof.opening"]
    {
        assert_eq!(desk.expect(1, &format!("verify a.proof {wrong}"))["accepted"], false);
    }
    desk.ok("verify a.proof --opening a.proof.opening --save-input shown.png");
    assert_eq!(desk.ok("predict shown.png"), predicted);
}

#[test]
fn a_plain_proof_is_small_and_says_only_the_class() {
    let desk = Desk::new();
    let output = desk.shell("zkwnn prove - -o a.proof < seven.png && zkwnn verify - < a.proof");
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("Accepted: the prover knows an input")
    );
    assert!(String::from_utf8_lossy(&output.stderr).contains("make demo"));
    assert!(desk.ok("inspect a.proof")["scores"].is_null());
    assert_eq!(desk.ok("inspect")["proof_bytes"], desk.read("a.proof").len());
    assert!(desk.read("a.proof").len() <= 4400);
}

#[test]
fn a_link_is_short_and_verifies_with_a_key_file_alone() {
    let desk = Desk::new();
    let link = desk.ok("prove seven.png -o a.proof")["link"].as_str().unwrap().to_owned();
    assert!(link.len() <= 3600, "{}", link.len());
    desk.write("digits.key", zkwnn::Key::digits().to_bytes());
    let verdict = desk.ok(&format!("verify {link} --key digits.key --opening a.proof.opening"));
    assert_eq!(verdict["seal"], desk.ok("verify a.proof")["seal"]);

    let own = desk.ok("prove seven.png --model ram.wnn -o b.proof")["link"].clone();
    desk.ok(&format!("verify {} --key ram.key", own.as_str().unwrap()));
}

#[test]
fn every_back_end_and_option_gives_a_proof() {
    let desk = Desk::new();
    for (name, options) in
        ["--backend gpu", "--backend reference", "--lookup residue", "--unsealed"]
            .into_iter()
            .enumerate()
    {
        desk.ok(&format!("prove seven.png --model bloom.wnn -o {name}.proof {options}"));
        desk.ok(&format!(
            "verify {name}.proof --model bloom.wnn --allow-unsealed --lookup residue"
        ));
    }
    assert!(
        desk.expect(1, "verify 3.proof --model bloom.wnn")["reason"]
            .to_string()
            .contains("--allow-unsealed")
    );
    assert!(!desk.path("3.proof.opening").exists());
}

#[test]
fn an_opening_is_private_and_never_lost() {
    let desk = Desk::new();
    desk.ok("prove seven.png -o a.proof");
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&desk.path("a.proof.opening").metadata().unwrap())
            & 0o777,
        0o600
    );
    let opening = desk.read("a.proof.opening");
    desk.fails("prove seven.png -o a.proof", "overwrite its opening");
    desk.fails("prove seven.png -o seven.png", "would be lost");
    desk.fails("prove seven.png -o pets.csv", "not a proof");
    desk.fails(
        "verify a.proof --opening a.proof.opening --save-input a.proof.opening",
        "would be lost",
    );

    std::fs::rename(desk.path("a.proof"), desk.path("moved.proof")).unwrap();
    desk.ok("prove seven.png -o a.proof");
    assert_eq!(desk.read("a.proof.1.opening"), opening);
}

#[test]
fn another_class_than_the_required_one_is_not_proved() {
    let desk = Desk::new();
    assert_eq!(desk.expect(1, "prove seven.png -o a.proof --class 1")["label"], "7");
    assert!(!desk.path("a.proof").exists() && !desk.path("a.proof.opening").exists());
    desk.fails("prove seven.png -o a.proof --class seven", "no such class");
    let seal = desk.ok("prove seven.png -o a.proof --class 7")["seal"].clone();
    assert_eq!(seal.as_str().unwrap().len(), 64);
    assert_eq!(desk.ok("verify a.proof")["seal"], seal);
}

#[test]
fn an_aggregate_passes_for_an_entry_only_with_a_count() {
    let desk = Desk::new();
    for name in ["a", "b", "c"] {
        desk.write(&format!("sevens/{name}.png"), desk.read("seven.png"));
    }
    desk.ok("prove-batch sevens -o all.proof --aggregate --message M");
    desk.ok("verify all.proof --class 7");
    for asked in ["--message M", "--opening all.proof.openings/000001.proof.opening"] {
        let verify = format!("verify all.proof --class 7 {asked}");
        assert!(desk.prints(1, &verify).contains("holds 3 inputs"));
        desk.expect(1, &format!("{verify} --count 2"));
        desk.ok(&format!("{verify} --count 3"));
        desk.ok(&format!("{verify} --count any"));
    }
}

#[test]
fn a_blank_image_does_not_open() {
    let desk = Desk::new();
    desk.write("black.idx", idx(&[1, 28, 28], &[0; 784]));
    desk.ok("prove-batch black.idx -o out");
    let open = "verify out/000000.proof --opening out.openings/000000.proof.opening";
    assert!(desk.prints(1, &format!("{open} --save-input shown.png")).contains("blank"));
    assert!(!desk.path("shown.png").exists());
    desk.expect(1, "verify out --openings out.openings");
}

#[test]
fn links_and_strokes_may_be_saved_as_utf_16() {
    let desk = Desk::new();
    desk.write("wide.txt", utf16(&format!("Look:\r\n{}\r\n", desk.text("builtin.link"))));
    assert_eq!(desk.ok("verify wide.txt"), desk.ok("verify builtin.link"));
    let strokes = desk.text("digits.jsonl");
    desk.write("wide.jsonl", utf16(&strokes.replace('\n', "\r\n")));
    assert_eq!(desk.ok("eval wide.jsonl"), desk.ok("eval digits.jsonl"));
    let first = strokes.lines().next().unwrap();
    desk.write("one.json", first);
    desk.write("wide.json", utf16(first));
    assert_eq!(desk.ok("predict wide.json"), desk.ok("predict one.json"));
}

#[test]
fn a_key_file_verifies_and_can_be_checked() {
    let desk = Desk::new();
    let made = desk.ok("key bloom.wnn -o new.key --unsealed");
    assert_eq!(made["covers"].as_array().unwrap().len(), 4);
    assert_eq!(desk.ok("verify bloom.proof --key new.key")["key_fingerprint"], made["fingerprint"]);
    desk.ok("key bloom.wnn --check new.key");
    desk.expect(1, "key builtin --check new.key");
    desk.ok("prove seven.png --model bloom.wnn -o r.proof --lookup residue");
    assert!(
        desk.expect(1, "verify r.proof --key new.key")["reason"]
            .to_string()
            .contains("does not cover")
    );
}

#[test]
fn a_message_cannot_drive_the_terminal() {
    let desk = Desk::new();
    desk.ok("prove seven.png -o a.proof --message \x1b[2J\nAccepted:\u{202e}");
    for line in ["verify a.proof", "inspect a.proof", "verify a.proof --json"] {
        let printed = String::from_utf8(desk.command(line).output().unwrap().stdout).unwrap();
        assert!(
            printed.contains("[2J\\nAccepted:") && !printed.contains(['\x1b', '\u{202e}']),
            "{printed}"
        );
    }
}

#[test]
fn bench_and_the_manuals_print() {
    let desk = Desk::new();
    let bench = desk.ok("bench --model bloom.wnn --runs 1 --threads 1");
    let figures = [
        &bench["prove_ms"]["cpu"],
        &bench["prove_ms"]["reference"],
        &bench["verify_ms"],
        &bench["proof_bytes"],
        &bench["yardstick_ms"],
    ];
    assert!(figures.iter().all(|figure| figure.as_f64().unwrap() > 0.0) && bench["threads"] == 1);
    for (line, expected) in [
        ("completions bash", "prove-batch"),
        ("man", ".TH"),
        ("man verify", "opening"),
        ("prove --help", "Example"),
    ] {
        let printed =
            String::from_utf8(desk.command(line).env("NO_COLOR", "1").output().unwrap().stdout)
                .unwrap();
        assert!(printed.contains(expected) && !printed.contains('\x1b'), "{line}");
    }
}
