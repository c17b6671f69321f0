//! No output replaces a proof, a secret or an input, and no secret lands among shared proofs.

use crate::{
    Desk,
    batch::{BATCH, desk_with},
    idx,
};
use std::{fs, process::Stdio};

const PETS: &str = "pets.csv --label size --ignore id";

/// Each way to write a file, with a hole for its name.
const WRITERS: [&str; 9] = [
    "prove seven.png -o {}",
    "prove seven.png --unsealed -o {}",
    "prove-batch digits.jsonl --limit 1 --aggregate --message other -o {}",
    "train digits.jsonl --epochs 1 -o {}",
    "evolve digits.jsonl --generations 1 -o new.evo --report {}",
    "eval digits.jsonl --scores {}",
    "key ram.wnn -o {}",
    "convert ram.wnn -o {}",
    "verify builtin.link --save-input {}",
];

#[track_caller]
fn assert_kept(desk: &Desk, name: &str, line: &str) {
    let before = desk.read(name);
    desk.expect(2, line);
    assert!(desk.read(name) == before, "{line}");
}

#[test]
fn nothing_replaces_a_proof_or_a_secret() {
    let desk = Desk::new();
    desk.write("renamed", desk.read("table.proof"));
    desk.write("secret", desk.read("ram.proof.opening"));
    let precious = [
        "table.proof",
        "renamed",
        "half/000001.proof",
        "ram.link",
        "ram.proof.opening",
        "secret",
        "page-export.txt",
        "half.proof.openings/chunks/job",
    ];
    for name in precious {
        for writer in WRITERS {
            assert_kept(&desk, name, &writer.replace("{}", name));
        }
    }
}

#[test]
fn an_ordinary_output_is_replaced_and_an_empty_file_takes_a_proof() {
    let desk = Desk::new();
    desk.write("old.csv", "old");
    desk.ok("eval digits.jsonl --scores old.csv");
    assert_eq!(desk.text("old.csv").lines().count(), 90);
    desk.write("made-by-mktemp", "");
    desk.ok("prove seven.png -o made-by-mktemp");
    desk.ok("verify made-by-mktemp --opening made-by-mktemp.opening");
}

#[cfg(unix)]
#[test]
fn an_output_that_is_standard_output_keeps_what_else_is_there() {
    let desk = Desk::new();
    assert!(
        desk.shell("echo earlier > log; zkwnn eval digits.jsonl --scores log >> log")
            .status
            .success()
    );
    let log = desk.text("log");
    assert!(log.starts_with("earlier") && log.contains("correct"));
    assert_eq!(log.lines().filter(|line| line.split(',').count() == 11).count(), 90);
}

#[test]
fn no_two_outputs_are_one_file() {
    let desk = Desk::new();
    desk.fails(&format!("train {PETS} -o both --report ./both"), "two outputs");
    desk.fails(&format!("evolve {PETS} -o both --report both"), "two outputs");
    desk.fails("eval digits.jsonl --scores both --report both", "two outputs");
    desk.fails("prove seven.png -o new/", "this is a folder");
    desk.fails("prove seven.png -o -", "only for input");
}

fn desk_with_pictures() -> Desk {
    let desk = Desk::new();
    for name in ["t/a/0.png", "t/b/0.png"] {
        desk.write(name, desk.read("seven.png"));
    }
    desk
}

#[test]
fn nothing_replaces_a_file_of_its_own_data() {
    let desk = desk_with_pictures();
    let images = "mn/t10k-images-idx3-ubyte";
    let labels = "mn/t10k-labels-idx1-ubyte";
    desk.write(images, idx(&[1, 28, 28], &[0; 784]));
    desk.write(labels, idx(&[1], &[1]));
    assert_kept(&desk, images, &format!("eval mn --scores {images}"));
    assert_kept(&desk, labels, &format!("eval {images} --scores {labels}"));
    assert_kept(&desk, "t/a/0.png", "train t -o t/b/../a/0.png");
    for _ in 0..2 {
        desk.ok("eval mn --scores mn/scores.csv");
    }

    let piped = desk.shell("zkwnn eval - --model table.wnn --scores pets.csv < pets.csv");
    assert!(String::from_utf8_lossy(&piped.stderr).contains("would be lost"));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(desk.path("seven.png"), desk.path("t/a/1.png")).unwrap();
        assert_kept(&desk, "seven.png", "train t -o seven.png");
    }
}

#[test]
fn of_runs_that_prove_to_one_path_exactly_one_succeeds() {
    let desk = Desk::new();
    for round in 0..10 {
        let proof = format!("race/{round}/a.proof");
        fs::create_dir_all(desk.path(&proof).parent().unwrap()).unwrap();
        if round % 2 == 0 {
            desk.write(&proof, "");
        }
        let start = |_| {
            let mut command = desk.command(&format!("prove seven.png --model ram.wnn -o {proof}"));
            command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
        };
        let runs: Vec<_> = (0..3).map(start).collect();
        let succeeded = runs.into_iter().map(|mut run| run.wait().unwrap().success());
        assert_eq!(succeeded.filter(|&succeeded| succeeded).count(), 1);
        desk.ok(&format!("verify {proof} --key ram.key --opening {proof}.opening"));
        assert_eq!(fs::read_dir(desk.path(&format!("race/{round}"))).unwrap().count(), 2);
    }
}

#[cfg(unix)]
#[test]
fn a_saved_input_is_for_its_owner_alone() {
    use std::os::unix::fs::MetadataExt;

    let desk = Desk::new();
    desk.write("shown.png", "an earlier file that anyone could read");
    desk.ok("verify builtin.link --save-input shown.png");
    assert_eq!(desk.path("shown.png").metadata().unwrap().mode() & 0o777, 0o600);
}

#[test]
fn nothing_private_goes_in_a_folder_of_proofs() {
    let desk = desk_with(1);
    desk.ok(&format!("{BATCH} -o proofs"));
    fs::create_dir(desk.path("proofs/inner")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("proofs", desk.path("alias")).unwrap();
    for place in ["proofs", "proofs/inner"].into_iter().chain(cfg!(unix).then_some("alias")) {
        for line in [
            format!("prove seven.png -o {place}/x.proof"),
            format!("{BATCH} --aggregate -o {place}/all.proof"),
            format!("{BATCH} -o {place}/more"),
            format!("verify builtin.link --save-input {place}/x.png"),
            format!("eval digits.jsonl --report {place}/x.html"),
        ] {
            desk.fails(&line, "to be shared");
        }
    }
    let from_inside = desk.shell("cd proofs/inner && zkwnn prove-batch ../../images.idx -o .");
    assert!(String::from_utf8_lossy(&from_inside.stderr).contains("to be shared"));
    desk.write("copy/000000.proof", desk.read("proofs/000000.proof"));
    desk.fails("prove seven.png -o copy/x.proof", "to be shared");
    assert_eq!(walkdir::WalkDir::new(desk.path("proofs")).into_iter().count(), 3);
    desk.ok("key ram.wnn -o proofs/ram.key");
    desk.ok("prove seven.png -o proofs/../beside.proof");
}

#[test]
fn proofs_go_in_no_folder_that_holds_inputs_or_secrets() {
    let desk = desk_with_pictures();
    desk.fails("prove-batch t -o t/b", "holds the private inputs");
    desk.write("shared/deep/renamed", desk.read("ram.proof.opening"));
    desk.fails("prove-batch t -o shared", "is secret");
    #[cfg(unix)]
    {
        use std::os::unix::fs::symlink;

        desk.write("out/rows.csv", desk.read("pets.csv"));
        symlink("out/rows.csv", desk.path("linked.csv")).unwrap();
        desk.fails("prove-batch linked.csv --model table.wnn -o out", "holds the private inputs");
        fs::create_dir(desk.path("other")).unwrap();
        symlink("../t", desk.path("other/data")).unwrap();
        desk.fails("prove-batch other/data -o other", "holds the private inputs");
    }
}

/// Not even root can write in /proc.
#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_cannot_be_written_is_named() {
    let desk = desk_with(1);
    std::os::unix::fs::symlink("/proc/self", desk.path("out.openings")).unwrap();
    desk.fails(&format!("{BATCH} -o out"), "out.openings/.lock: cannot write");
    desk.fails("key ram.wnn -o /proc/self/a.key", "/proc/self/a.key: cannot write");
}
