//! Nothing in a stranger's file chooses how much memory or work a verifier spends.

#![cfg(target_os = "linux")]

use crate::Desk;
use zkwnn::{
    Proof,
    circuit::Lookup,
    proof::{Claim, Place},
};

#[track_caller]
fn assert_refused(desk: &Desk, arguments: &str, status: i32, cause: &str) {
    let output = desk.shell(&format!("ulimit -v 1000000; zkwnn {arguments} --threads 2"));
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(
        output.status.code() == Some(status) && printed.contains(cause),
        "{arguments}: {printed}"
    );
}

#[test]
fn huge_junk_is_refused_within_a_gigabyte() {
    let desk = Desk::new();
    let mut chunk = Proof::from_bytes(&desk.read("ram.proof")).unwrap().chunks()[0].clone();
    chunk.statement.place = Some(Place { job: [0; 32], index: 0, count: 1, is_folded: true });
    chunk.statement.claims = vec![Claim { class: Some(0), scores: None }; 256];
    chunk.transcript.clear();
    desk.write("junk/chunks.proof", chunk.to_bytes().repeat(1 << 17));
    let start = &desk.read("ram.proof")[..39];
    let thirty_million = [0x80, 0x80, 0x80, 0x10];
    desk.write("junk/claims.proof", [start, &[0, 0], &thirty_million, &vec![0; 64 << 20]].concat());
    std::fs::File::create(desk.path("junk/zeros.proof")).unwrap().set_len(256 << 20).unwrap();

    for command in ["verify", "inspect"] {
        assert_refused(&desk, &format!("{command} junk/chunks.proof"), 2, "damaged");
        assert_refused(&desk, &format!("{command} junk/claims.proof"), 2, "damaged");
        assert_refused(&desk, &format!("{command} junk/zeros.proof"), 2, "this is not a zkwnn");
    }
    assert_refused(&desk, "verify - < junk/zeros.proof", 2, "not a zkwnn proof");
    assert_refused(&desk, "verify junk", 1, "3 of 3");
}

#[test]
fn the_densest_junk_that_can_be_read_is_rejected_within_a_gigabyte() {
    let desk = Desk::new();
    let mut chunk = Proof::from_bytes(&desk.read("ram.proof")).unwrap().chunks()[0].clone();
    chunk.statement.claims = vec![Claim { class: Some(0), scores: Some(vec![0; 200]) }; 256];
    chunk.transcript = vec![0; 768 + 640 * 256];
    let chunk = chunk.to_bytes();
    desk.write("dense.proof", chunk.repeat((256 << 20) / chunk.len()));
    assert_refused(&desk, "verify dense.proof", 1, "Rejected");
}

#[test]
fn naming_square_root_tables_builds_nothing() {
    let desk = Desk::new();
    let mut chunk = Proof::from_bytes(&desk.read("ram.proof")).unwrap().chunks()[0].clone();
    chunk.statement.lookup = Lookup::Residue;
    desk.write("dear.proof", chunk.to_bytes());
    // Only planning the circuit could show that the length is wrong.
    assert_refused(&desk, "verify dear.proof --model ram.wnn", 1, "see --lookup residue");
    assert_refused(&desk, "verify dear.proof --model ram.wnn --lookup residue", 1, "shape");
}
