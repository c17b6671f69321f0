//! Issuers, credentials, and the proofs that are made from them.

use crate::{Desk, utf16};
use serde_json::json;

/// With a bank, a stranger, and Ada's credential for a drawing under a released model.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.ok("issuer new -o bank");
    desk.ok("issuer new -o stranger");
    desk.ok(&format!("{ATTEST} bank.secret --subject Ada --expires 2999-12-31 -o ada.credential"));
    desk
}

const ATTEST: &str = "attest seven.png --model ram.wnn --issuer";

#[test]
fn each_failure_of_trust_has_its_reason() {
    let desk = desk();
    desk.ok(&format!("{ATTEST} bank.secret --subject Ada --expires 2020-01-01 -o old.credential"));
    for name in ["ada", "old"] {
        desk.ok(&format!("prove {name}.credential --model ram.wnn -o {name}.proof"));
    }
    let verdict =
        desk.ok("verify ada.proof --key ram.key --issuer stranger.pub bank.pub --subject Ada");
    let shown = ["vouched", "issuer_name", "subject", "expires"].map(|field| &verdict[field]);
    assert_eq!(json!(shown), json!([true, "bank", "Ada", "2999-12-31"]));

    for (arguments, reason) in [
        ("ram.proof --issuer bank.pub", "unattested"),
        ("ada.proof --issuer stranger.pub", "another key"),
        ("old.proof --issuer bank.pub", "expired"),
        ("ada.proof --issuer bank.pub --issuer stranger.pub --subject Bob", "another subject"),
    ] {
        let verdict = desk.expect(1, &format!("verify {arguments} --key ram.key"));
        assert!(verdict["reason"].to_string().contains(reason), "{verdict}");
    }
    desk.run("verify ada.proof --key ram.key --subject Ada").code(2);
}

#[test]
fn a_signature_that_nobody_trusts_shows_none_of_its_terms() {
    let desk = desk();
    desk.ok("prove ada.credential --model ram.wnn -o a.proof");
    desk.write("entries/a.proof", desk.read("a.proof"));
    for target in ["a.proof", "entries"] {
        let line = format!("verify {target} --key ram.key");
        let text = desk.prints(0, &line);
        assert!(text.contains("ignature") && text.contains("no issuer"), "{text}");
        assert!(!text.contains("vouched") && !text.contains("Ada"), "{text}");
        let json = desk.ok(&line).to_string();
        assert!(json.contains(r#""signed":true"#) && json.contains(r#""vouched":false"#), "{json}");
        assert!(!json.contains("Ada"), "{json}");
    }
}

#[test]
fn a_credential_proves_with_every_option_of_a_sealed_proof() {
    let desk = desk();
    let options = [
        ("--reveal scores --message hello", "--message hello --opening 0.proof.opening"),
        ("--lookup residue", "--lookup residue"),
        ("--backend reference", ""),
        ("--backend gpu", ""),
    ];
    for (number, (proving, verifying)) in options.into_iter().enumerate() {
        desk.ok(&format!("prove ada.credential --model ram.wnn -o {number}.proof {proving}"));
        desk.ok(
            format!("verify {number}.proof --model ram.wnn --issuer bank.pub {verifying}").trim()
        );
    }
    desk.fails("prove ada.credential --model ram.wnn -o no.proof --unsealed", "must be sealed");
    desk.fails("prove ada.credential -o no.proof", "--model");
}

#[test]
fn links_about_both_built_in_models_carry_an_attestation() {
    let desk = desk();
    for model in ["builtin", "builtin-0.1"] {
        desk.ok(&format!(
            "attest seven.png --model {model} --issuer bank.secret -o {model}.credential"
        ));
        let proved = desk.ok(&format!("prove {model}.credential --model {model} -o {model}.proof"));
        let link = proved["link"].as_str().unwrap();
        assert_eq!(desk.ok(&format!("verify {link} --issuer bank.pub --class 7"))["vouched"], true);
    }
}

#[test]
fn a_folder_is_judged_entry_by_entry() {
    let desk = desk();
    let link = desk.ok("prove ada.credential --model ram.wnn -o ada.proof")["link"].clone();
    desk.write("entries/ada.txt", link.as_str().unwrap());
    desk.ok("prove ada.credential --model ram.wnn -o again.proof");
    desk.write("entries/ada.proof", desk.read("again.proof"));
    desk.write("entries/plain.proof", desk.read("ram.proof"));
    desk.write("entries/untied.proof", desk.read("ada.proof"));
    desk.damage("entries/untied.proof", 31);
    desk.write("entries/stray", desk.read("ada.credential"));

    let report = desk.expect(1, "verify entries --key ram.key --issuer bank.pub");
    let entries = report["entries"].as_array().unwrap().iter();
    let subjects: Vec<_> = entries.map(|entry| entry["subject"].as_str()).collect();
    assert_eq!(subjects, [Some("Ada"), Some("Ada"), None, None]);
    assert_eq!(report["repeated_seals"], json!([["ada.proof", "ada.txt"]]));
    assert_eq!(report["secrets"], json!(["stray"]));
}

#[test]
fn credentials_and_issuers_secrets_get_the_care_of_openings() {
    let desk = desk();
    #[cfg(unix)]
    for name in ["bank.secret", "ada.credential"] {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(desk.path(name).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    desk.write("renamed", desk.read("ada.credential"));
    desk.write("lone.pub", desk.read("bank.pub"));
    desk.fails("issuer new -o bank", "would be lost");
    desk.fails("issuer new -o lone", "would be lost");
    assert!(!desk.path("lone.secret").exists());
    for name in ["ada.credential", "renamed", "bank.secret"] {
        desk.fails(&format!("{ATTEST} stranger.secret -o {name}"), "would be lost");
        desk.fails(&format!("key ram.wnn -o {name}"), "would be lost");
    }
    desk.fails(&format!("{ATTEST} bank.secret -o bank.pub"), "would be lost");
    desk.ok("prove-batch pets.csv --model table.wnn --limit 1 -o proofs");
    desk.fails(&format!("{ATTEST} bank.secret -o proofs/ada.credential"), "to be shared");
    desk.fails("issuer new -o proofs/bank", "to be shared");
}

#[test]
fn each_file_in_anothers_place_is_named() {
    let desk = desk();
    desk.fails(&format!("{ATTEST} bank.pub -o new"), "NAME.secret");
    desk.fails("verify ram.proof --key ram.key --issuer bank.secret", "use its .pub file");
    desk.fails("verify ada.credential --key ram.key", "a zkwnn credential");
    desk.run(&format!("{ATTEST} bank.secret -o new --expires 01/02/2030")).code(2);

    desk.ok("prove ada.credential --model ram.wnn -o ada.proof");
    desk.write("both.txt", utf16(&(desk.text("stranger.pub") + &desk.text("bank.pub"))));
    desk.ok("verify ada.proof --key ram.key --issuer both.txt");
}

#[test]
fn a_whole_table_gets_a_credential_for_each_good_row() {
    let desk = desk();
    let rows = "coat,Owner,weight,height\ncurly,=Zoë,52.4,66.4\ncurly,,50,60\ncurly,Bob,heavy,60\ncurly,Cy,4,20\n";
    desk.write("rows.csv", rows);
    let attest = "attest rows.csv --model table.wnn --issuer bank.secret -o out";
    desk.fails(attest, "--subject-column");
    desk.fails(&format!("{attest} --subject-column name"), "no column");
    desk.fails(&format!("{attest} --subject-column weight"), "must not show");
    assert!(!desk.path("out").exists());

    let report = desk.expect(1, &format!("{attest} --subject-column owner"));
    assert_eq!(report, json!({ "total": 4, "attested": 2, "problems": 2 }));
    let index = desk.text("out/index.csv");
    assert!(
        index.contains("000000.credential,'=Zoë,\n") && index.contains("line 3 names no subject"),
        "{index}"
    );
    for (number, subject, label) in [(0, "=Zoë", "large"), (3, "Cy", "small")] {
        let credential = format!("out/00000{number}.credential --model table.wnn");
        assert_eq!(desk.ok(&format!("predict {credential}"))["label"], label);
        desk.ok(&format!("prove {credential} -o {number}.proof"));
        desk.ok(&format!(
            "verify {number}.proof --model table.wnn --issuer bank.pub --subject {subject}"
        ));
    }
    desk.fails(&format!("{attest} --subject-column owner"), "would be lost");
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(desk.path("out").metadata().unwrap().permissions().mode() & 0o777, 0o700);
    }
}

/// With a model of the example's loans, whose dates are ISO's.
fn lender() -> Desk {
    let desk = desk();
    desk.write("loans.csv", include_str!("../../examples/loans.csv"));
    desk.ok("train loans.csv --label late -o risk.wnn");
    desk
}

#[test]
fn no_row_changes_what_is_signed_for_another() {
    let desk = lender();
    let rows = [
        "name,income,card_used,opened,region",
        r#"Ada,"$90,000",12%,2017-03-01,North"#,
        r#"Bob,"$1.000,50",12%,2017-03-01,North"#,
    ];
    desk.write("rows.csv", rows.join("\n"));
    desk.expect(
        1,
        "attest rows.csv --model risk.wnn --issuer bank.secret --subject-column name -o out",
    );
    assert!(!desk.path("out/000000.credential").exists());
    assert!(desk.text("out/index.csv").contains("other rows would give another value"));
}

#[test]
fn a_key_with_another_models_digest_gets_nothing_signed_for_that_model() {
    let desk = lender();
    desk.write("other.csv", desk.text("loans.csv").replace("\"$", "\"$1"));
    desk.ok("train other.csv --label late -o other.wnn");
    for name in ["risk", "other"] {
        desk.ok(&format!("key {name}.wnn -o {name}.key"));
    }
    let mut false_key = desk.read("other.key");
    false_key[5..37].copy_from_slice(&desk.read("risk.key")[5..37]);
    desk.write("false.key", false_key);
    desk.write("eve.csv", "income,card_used,opened,region\n$90000,12%,2017-03-01,North");
    for key in ["risk", "false"] {
        desk.ok(&format!(
            "attest eve.csv --key {key}.key --issuer bank.secret -o {key}.credential"
        ));
    }
    desk.ok("prove risk.credential --model risk.wnn -o eve.proof");
    desk.ok("verify eve.proof --key risk.key --issuer bank.pub");
    desk.fails("prove false.credential --model risk.wnn -o false.proof", "false key file");
}

#[test]
fn a_released_table_model_and_its_key_agree_on_what_was_signed() {
    let desk = desk();
    desk.ok("key table.wnn -o table.key");
    desk.write("row.csv", "weight,height,coat\n52.4,66.4,curly");
    for (number, trusted) in ["--model table.wnn", "--key table.key"].into_iter().enumerate() {
        desk.ok(&format!("attest row.csv {trusted} --issuer bank.secret -o {number}.credential"));
        desk.ok(&format!("prove {number}.credential --model table.wnn -o {number}.proof"));
        desk.ok(&format!("verify {number}.proof --key table.key --issuer bank.pub"));
        desk.ok(&format!("verify {number}.proof --model table.wnn --issuer bank.pub"));
    }
}
