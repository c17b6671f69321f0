//! Earlier work counts only if it is sound, and what is done again is kept.

use crate::{
    Desk,
    batch::{BATCH, assert_complete, desk_with, image},
    idx,
};
use serde_json::Value;
use std::fs;

/// The contents of each file that a run set aside.
fn kept(desk: &Desk, report: &Value) -> Vec<Vec<u8>> {
    let replaced = report["replaced"].as_array().unwrap().iter();
    replaced.map(|file| desk.read(file["kept_as"].as_str().unwrap())).collect()
}

#[test]
fn bad_proofs_and_openings_are_done_again_and_kept() {
    let desk = desk_with(8);
    desk.ok(&format!("{BATCH} -o out"));
    desk.ok(&format!("{BATCH} -o again"));
    desk.damage("out/000000.proof", 40);
    desk.damage("out.openings/000001.proof.opening", 5);
    desk.damage("out.openings/000002.proof.opening", 500);
    desk.rename("out.openings/000003.proof.opening", "moved.opening");
    desk.rename("again/000004.proof", "out/000004.proof");
    desk.write("out/000005.proof", desk.read("bloom.proof"));
    desk.write("out/000006.proof", "");
    let before: Vec<_> = (0..8).map(|index| desk.read(&format!("out/{index:06}.proof"))).collect();
    let opening = desk.read("out.openings/000000.proof.opening");

    let report = desk.ok(&format!("{BATCH} -o out"));
    assert!(report["proved"] == 7 && report["already_done"] == 1, "{report}");
    assert_complete(&desk, 8);
    assert_eq!(kept(&desk, &report), before[..7]);
    assert_eq!(desk.read("out/000007.proof"), before[7]);
    assert_eq!(desk.read("out.openings/000000.proof.1.opening"), opening);
    desk.ok("verify out.openings/000003.proof.1 --key ram.key --opening moved.opening");
}

#[test]
fn changed_data_is_noticed_without_seals_too() {
    for options in ["-o out", "-o all.proof --aggregate"] {
        let desk = desk_with(2);
        let line = format!("{BATCH} {options} --unsealed");
        desk.ok(&line);
        assert_eq!(desk.ok(&line)["already_done"], 2);
        // No wire reads a corner, so the class and the scores stay as they were.
        let mut inputs = [image(0), image(1)].concat();
        inputs[784] ^= 1;
        desk.write("images.idx", idx(&[2, 28, 28], &inputs));
        desk.fails(&line, "sample 1 is not the one");
    }
}

#[test]
fn a_damaged_aggregate_or_opening_is_done_again_and_kept() {
    let desk = desk_with(3);
    let line = format!("{BATCH} -o all.proof --aggregate");
    desk.ok(&line);
    for name in ["all.proof", "all.proof.openings/000002.proof.opening"] {
        desk.damage(name, 100);
        let before = desk.read("all.proof");
        let report = desk.ok(&line);
        assert_eq!(report["proved"], 3);
        assert_eq!(kept(&desk, &report), [before]);
        desk.ok("verify all.proof --key ram.key --count 3 --openings all.proof.openings");
    }
}

#[test]
fn a_bad_waiting_chunk_is_done_again() {
    let line = format!("{BATCH} -o all.proof --aggregate");
    let secrets = "all.proof.openings";
    for (name, proved) in [("chunks/0", 256), ("000257.proof.opening", 2), ("chunks/job", 258)] {
        let desk = desk_with(258);
        // A folder in the way of the last step leaves every chunk waiting.
        fs::create_dir_all(desk.path(&format!("{secrets}/order.txt"))).unwrap();
        desk.fails(&line, "order.txt");
        fs::remove_dir(desk.path(&format!("{secrets}/order.txt"))).unwrap();

        desk.damage(&format!("{secrets}/{name}"), 20);
        assert_eq!(desk.ok(&line)["proved"], proved, "{name}");
        desk.ok(&format!("verify all.proof --key ram.key --count 258 --openings {secrets}"));
    }
}

#[test]
fn another_jobs_proofs_are_left_alone_where_there_is_no_record() {
    let desk = desk_with(1);
    desk.write("out/000000.proof", desk.read("bloom.proof"));
    desk.fails(&format!("{BATCH} -o out"), "another model");
    assert_eq!(desk.read("out/000000.proof"), desk.read("bloom.proof"));
}

#[test]
fn damaged_records_are_written_again() {
    let desk = desk_with(2);
    let line = format!("{BATCH} -o all.proof --aggregate");
    desk.write("all.proof", "");
    desk.ok(&line);
    for name in
        ["job.json", "manifest.jsonl", "order.txt"].map(|name| format!("all.proof.openings/{name}"))
    {
        let whole = desk.read(&name);
        desk.write(&name, &whole[..whole.len() - 3]);
        assert_eq!(desk.ok(&line)["already_done"], 2);
        assert_eq!(desk.read(&name), whole);
        assert!(desk.path(&format!("{name}.1")).exists());
    }
}
