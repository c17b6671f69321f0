use crate::{Desk, idx};

/// Each command with a hole for a file, and a good file for the hole.
const COMMANDS: [(&str, &str); 19] = [
    ("predict {}", "seven.png"),
    ("predict seven.png --model {}", "ram.wnn"),
    ("predict seven.png --model {}", "network.evo"),
    ("predict {} --model table.wnn", "seven.png"),
    ("eval {}", "digits.jsonl"),
    ("train {} -o out.wnn --epochs 1", "digits.jsonl"),
    ("train pets.csv -o out.wnn --label last --select qubo --keep 1 --from {}", "table.wnn"),
    ("train digits.jsonl -o out.wnn --epochs 1 --teacher {}", "ram.wnn"),
    ("evolve {} -o out.evo --generations 1", "digits.jsonl"),
    ("prove {} -o out.proof", "seven.png"),
    ("prove seven.png -o out.proof --model {}", "ram.wnn"),
    ("prove-batch {} -o out", "images.idx"),
    ("verify {} --key ram.key", "ram.proof"),
    ("verify ram.proof --key {}", "ram.key"),
    ("verify ram.proof --key ram.key --opening {}", "ram.proof.opening"),
    ("key ram.wnn --check {}", "ram.key"),
    ("inspect {}", "ram.proof"),
    ("convert {} -o out.wnn", "ram.wnn"),
    ("bench --model {}", "ram.wnn"),
];

#[test]
fn every_command_explains_a_missing_empty_truncated_or_wrong_file() {
    let desk = Desk::new();
    desk.write("images.idx", idx(&[1, 28, 28], &[0; 784]));
    desk.write("empty", "");
    for (command, good) in COMMANDS {
        let whole = desk.read(good);
        desk.write(
            "truncated",
            &whole[..if good == "images.idx" { 9 } else { whole.len() / 2 - 1 }],
        );
        let wrong = if good == "ram.proof.opening" { "ram.key" } else { "ram.proof.opening" };
        for bad in ["missing", "empty", "truncated", wrong] {
            desk.fails(&command.replace("{}", bad), bad);
        }
    }
    desk.fails("prove seven.png -o out.proof --model network.evo", "real numbers");
    desk.fails("verify ram.wnn", "a zkwnn model, not a zkwnn proof");
    desk.fails("prove seven.png -o nowhere/out.proof", "cannot write");
    desk.fails("train pets.csv -o pets.csv", "would be lost");
    desk.fails("train pets.csv -o out.wnn --recipe seven.png", "bad recipe");
}

#[cfg(target_os = "linux")]
#[cfg(target_os = "linux")]
#[test]
fn small_files_that_declare_huge_things_are_refused_within_a_gigabyte() {
    let desk = Desk::new();
    let huge_length = [0xff, 0xff, 0xff, 0xff, 0xff, 0x7f];
    desk.write("huge.idx", idx(&[u32::MAX, 28, 28], &[]));
    desk.write("wide.idx", idx(&[1, 60_000, 60_000], &[]));
    desk.write("hollow.idx", idx(&[2_000_000, 28, 28], &[0; 784]));
    desk.write("huge.gif", b"GIF89a\xff\xff\xff\xff\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\xff\xff\xff\xff\0\x02\x02D\x01\0;");
    desk.write("huge.wnn", [b"ZKWM\x01\0\x01\x01".as_slice(), &huge_length].concat());
    desk.write("huge.proof", [&desk.read("ram.proof")[..39], &[0, 0], &huge_length].concat());
    desk.write("huge.opening", [b"ZKWO\x01".as_slice(), &huge_length].concat());
    let cases = [
        ("eval huge.idx", "10 million"),
        ("prove-batch wide.idx -o out", "4096"),
        ("eval hollow.idx", "cut short"),
        ("prove-batch hollow.idx -o out", "cut short"),
        ("predict huge.gif", "limit"),
        ("inspect huge.wnn", "cut short"),
        ("verify huge.proof", "cut short"),
        ("verify ram.proof --opening huge.opening", "cut short"),
        (
            "train digits.jsonl -o out.wnn --method bthowen --entries 1048576 --levels 200",
            "table entries",
        ),
    ];
    for (line, cause) in cases {
        let output = desk.shell(&format!("ulimit -v 1000000; zkwnn {line} --threads 2"));
        let printed = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && printed.contains(cause), "{line}: {printed}");
    }
}
