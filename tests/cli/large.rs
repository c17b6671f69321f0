//! Circuits whose parameters are not shipped.
#![cfg(unix)]

use crate::Desk;

#[test]
fn large_parameters_are_derived_once_and_trusted_only_by_their_digest() {
    let desk = Desk::new();
    // A circuit has a row for each input byte, and each category of each column is one.
    let row = |row: usize| {
        let cells: String = (0..330).map(|column| format!("c{},", (row + column) % 50)).collect();
        format!("{cells}{}\n", row % 2)
    };
    let header: String = (0..330).map(|column| format!("x{column},")).collect();
    desk.write("wide.csv", format!("{header}y\n{}", (0..600).map(row).collect::<String>()));
    desk.write("row.csv", row(0));
    let trained =
        desk.ok("train wide.csv -o wide.wnn --label last --filters 9 --fan-in 1 --epochs 1");
    assert!(trained["rows"] == 1 << 15 && trained["relative_proving_time"] == 32.0, "{trained}");

    let derives = |line: &str| {
        let run = desk.run(line).success();
        String::from_utf8_lossy(&run.get_output().stderr).contains("Deriving")
    };
    let cached = "cache/zkwnn/parameters-15.bin";
    desk.write(cached, vec![0; (64 << 15) + 68]);
    assert!(derives("prove row.csv --model wide.wnn -o row.proof"));
    assert_eq!(trained["proof_bytes"], desk.read("row.proof").len());
    assert!(!derives("verify row.proof --model wide.wnn"));
}
