use crate::Desk;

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
fn every_back_end_and_option_gives_a_proof() {
    let desk = Desk::new();
    for (name, options) in
        ["--backend gpu", "--backend reference", "--lookup residue", "--unsealed"]
            .into_iter()
            .enumerate()
    {
        desk.ok(&format!("prove seven.png --model bloom.wnn -o {name}.proof {options}"));
        desk.ok(&format!("verify {name}.proof --model bloom.wnn --allow-unsealed"));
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
    desk.fails("prove seven.png -o seven.png", "not a proof");
    desk.fails(
        "verify a.proof --opening a.proof.opening --save-input a.proof.opening",
        "would be lost",
    );

    std::fs::rename(desk.path("a.proof"), desk.path("moved.proof")).unwrap();
    desk.ok("prove seven.png -o a.proof");
    assert_eq!(desk.read("a.proof.1.opening"), opening);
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
