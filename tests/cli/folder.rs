//! `verify DIR`: every file is checked or named.

use crate::{
    Desk,
    batch::{BATCH, desk_with},
};
use serde_json::{Value, json};

/// One field of each object in a list.
fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[test]
fn a_folder_names_its_bad_proofs_and_repeated_seals() {
    let desk = desk_with(6);
    desk.ok(&format!("{BATCH} -o out"));
    desk.write("out/copy.proof", desk.read("out/000000.proof"));
    let report = desk.ok("verify out --key ram.key --count 6");
    assert_eq!(report["repeated_seals"], json!([["000000.proof", "copy.proof"]]));
    desk.expect(1, "verify out --key ram.key --count 7");

    desk.damage("out/000002.proof", 500);
    desk.write("out/000004.proof", "");
    let report = desk.expect(1, "verify out --key ram.key");
    assert_eq!(each(&report["rejected"], "file"), json!(["000002.proof", "000004.proof"]));
    desk.fails("verify out.openings", "no .proof files");
}

#[test]
fn an_unsealed_proof_and_its_link_count_once() {
    let desk = Desk::new();
    let proved = desk.ok("prove seven.png --unsealed -o a.proof");
    desk.rename("a.proof", "entries/a.proof");
    desk.write("entries/a.txt", proved["link"].as_str().unwrap());
    desk.ok("verify entries --allow-unsealed --count 1");
    desk.expect(1, "verify entries --allow-unsealed --count 2");
}

#[test]
fn gaps_are_named_and_a_count_requires_the_total() {
    let desk = desk_with(6);
    desk.ok(&format!("{BATCH} -o out"));
    for index in [0, 2, 3, 5] {
        desk.rename(&format!("out/{index:06}.proof"), &format!("gone/{index}"));
    }
    let gaps = desk.ok("verify out --key ram.key")["gaps"].clone();
    assert_eq!(each(&gaps, "first"), json!(["000000.proof", "000002.proof"]));
    assert_eq!(each(&gaps, "last"), json!(["000000.proof", "000003.proof"]));
    let text = desk.prints(1, "verify out --key ram.key --count 6");
    assert!(
        text.contains("2, not the required 6") && text.contains(r#"Missing: "000002.proof" to"#)
    );
}

#[cfg(unix)]
#[test]
fn every_file_is_checked_or_named() {
    let desk = Desk::new();
    let proof = desk.read("ram.proof");
    desk.write("in/alice.proof", &proof);
    desk.write("in/bob.txt", format!("Mine: {}", desk.text("ram.link")));
    desk.write("in/carol.proof (1)", &proof[..2]);
    desk.write("in/late/dave", &proof);
    desk.write("in/late/secret", desk.read("ram.proof.opening"));
    desk.write("in/.000008.proof.staged", &proof);
    desk.write("in/notes.txt", "hello");
    assert!(desk.shell("mkfifo in/pipe in/pipe.proof").status.success());

    let report = desk.expect(1, "verify in --key ram.key");
    let files = json!(["alice.proof", "bob.txt", "carol.proof (1)", "late/dave", "pipe.proof"]);
    assert_eq!(each(&report["entries"], "file"), files);
    let verdicts = json!(["accepted", "accepted", "rejected", "accepted", "rejected"]);
    assert_eq!(each(&report["entries"], "verdict"), verdicts);
    assert_eq!(
        each(&report["not_checked"], "file"),
        json!([".000008.proof.staged", "notes.txt", "pipe"])
    );
    assert_eq!(report["secrets"], json!(["late/secret"]));
    let text = desk.prints(1, "verify in --key ram.key");
    assert!(text.contains(r#"SECRET: "late/secret""#) && text.contains("notes.txt"), "{text}");
}

/// The walk-through in docs/proofs.md.
#[test]
fn a_contest_closes_and_then_opens() {
    let desk = Desk::new();
    let close = "verify entries --class 7 --message-prefix contest-12:";
    let mut seals = Vec::new();
    for name in ["ada", "bob"] {
        let proved = desk
            .ok(&format!("prove seven.png -o {name}.proof --class 7 --message contest-12:{name}"));
        desk.write(&format!("entries/{name}.txt"), proved["link"].as_str().unwrap());
        seals.push(proved["seal"].clone());
    }
    let entries = desk.ok(close)["entries"].clone();
    assert_eq!(each(&entries, "seal"), json!(seals));
    assert_eq!(each(&entries, "message"), json!(["contest-12:ada", "contest-12:bob"]));
    assert_eq!(each(&entries, "label"), json!(["7", "7"]));
    let published = desk.prints(0, close);
    assert!(seals.iter().all(|seal| published.contains(seal.as_str().unwrap())));
    desk.expect(1, "verify entries --message-prefix contest-13:");

    let open = format!("{close} --openings reveals");
    desk.rename("ada.proof.opening", "reveals/first");
    desk.write("reveals/stray", desk.read("builtin.link"));
    let report = desk.expect(1, &open);
    assert_eq!(each(&report["rejected"], "file"), json!(["bob.txt"]));
    assert_eq!(each(&report["unused_openings"], "file"), json!(["stray"]));
    desk.rename("bob.proof.opening", "reveals/late/second");
    assert_eq!(each(&desk.ok(&open)["entries"], "opened"), json!([true, true]));

    desk.write("sevens/a.png", desk.read("seven.png"));
    desk.write("sevens/b.png", desk.read("seven.png"));
    desk.ok("prove-batch sevens -o eve.proof --aggregate --message contest-12:eve");
    desk.rename("eve.proof", "entries/eve.proof");
    for count in ["", " --count 3"] {
        let report = desk.expect(1, &format!("{close}{count}"));
        assert_eq!(each(&report["rejected"], "file"), json!(["eve.proof"]));
    }
}
