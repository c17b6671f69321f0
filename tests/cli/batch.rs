use crate::{Desk, idx};
use std::{fs, process::Stdio, time::Duration};
use zkwnn::{
    model::Model,
    proof::{Opening, Proof},
    verifier::{Requirements, Verifier},
};

pub(crate) const BATCH: &str = "prove-batch images.idx --model ram.wnn";

pub(crate) fn image(index: usize) -> Vec<u8> {
    (0..784).map(|pixel| (pixel * (index + 3) / 7 + index) as u8).collect()
}

pub(crate) fn desk_with(samples: usize) -> Desk {
    let desk = Desk::new();
    desk.write(
        "images.idx",
        idx(&[samples as u32, 28, 28], &(0..samples).flat_map(image).collect::<Vec<_>>()),
    );
    desk
}

/// Requires that `out` holds a true proof of each sample and nothing else, and that each opens.
pub(crate) fn assert_complete(desk: &Desk, samples: usize) {
    assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), samples);
    assert_eq!(desk.text("out.openings/manifest.jsonl").lines().count(), samples);
    let verifier = Verifier::new(&Model::from_bytes(&desk.read("ram.wnn")).unwrap());
    for index in 0..samples {
        let proof = Proof::from_bytes(&desk.read(&format!("out/{index:06}.proof"))).unwrap();
        let opening =
            Opening::from_bytes(&desk.read(&format!("out.openings/{index:06}.proof.opening")))
                .unwrap();
        assert_eq!(
            verifier.verify(&proof, &Requirements::default()).unwrap().open(&opening),
            Ok(0)
        );
        assert_eq!(opening.input(), image(index));
    }
}

fn count_openings(desk: &Desk, folder: &str) -> usize {
    let paths = fs::read_dir(desk.path(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|end| end == "opening")).count()
}

/// Runs a command again and again, killing it a little later each time, until it finishes.
fn kill_until_done(desk: &Desk, line: &str, mut after_each: impl FnMut()) {
    for kills in 0.. {
        let mut child =
            desk.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(20 + kills * kills * 11));
        child.kill().unwrap();
        if let Some(status) = child.wait().unwrap().code() {
            return assert!(status == 0 && kills > 0);
        }
        after_each();
    }
}

#[test]
fn a_killed_job_resumes_and_proves_each_sample_once() {
    let desk = desk_with(60);
    let mut finished = vec![None; 60];
    let mut check = || {
        for (index, earlier) in finished.iter_mut().enumerate() {
            let now = fs::read(desk.path(&format!("out/{index:06}.proof"))).ok();
            assert!(earlier.is_none() || *earlier == now, "sample {index} was proved twice");
            *earlier = now;
        }
    };
    kill_until_done(&desk, &format!("{BATCH} -o out/"), &mut check);
    check();
    assert_complete(&desk, 60);
    assert_eq!(count_openings(&desk, "out.openings"), 60);
}

#[test]
fn a_kill_between_an_opening_and_its_proof_leaves_no_stray_opening() {
    let desk = desk_with(2);
    desk.ok(&format!("{BATCH} -o out"));
    fs::rename(desk.path("out/000001.proof"), desk.path("out/.000001.proof.staged")).unwrap();
    assert_eq!(desk.ok(&format!("{BATCH} -o out"))["proved"], 1);
    assert_complete(&desk, 2);
    assert_eq!(count_openings(&desk, "out.openings"), 2);
}

#[test]
fn proofs_never_go_among_the_inputs() {
    let desk = desk_with(1);
    desk.rename("images.idx", "mine/samples");
    desk.fails("prove-batch mine/samples -o mine/.", "holds the private inputs");
}

#[cfg(unix)]
#[test]
fn a_job_resumes_after_a_full_disk() {
    let desk = desk_with(3);
    // A limit on file size makes a write fail part-way, as a full disk does.
    let output = desk.shell(&format!("trap '' XFSZ; ulimit -f 4; zkwnn {BATCH} -o out"));
    assert!(
        output.status.code() == Some(2)
            && String::from_utf8_lossy(&output.stderr).contains("cannot write")
    );
    assert_eq!(desk.ok(&format!("{BATCH} -o out"))["proved"], 3);
    assert_complete(&desk, 3);
}

#[cfg(target_os = "linux")]
#[test]
fn shards_run_by_gnu_parallel_add_up_to_the_job() {
    let desk = desk_with(11);
    let output =
        desk.shell(&format!("parallel -j 3 zkwnn {BATCH} -o out --shard {{}}/3 --json ::: 1 2 3"));
    let reports =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    assert_eq!(reports.map(|report| report.unwrap()["proved"].as_u64().unwrap()).sum::<u64>(), 11);
    assert_complete(&desk, 11);
    assert_eq!(desk.ok(&format!("{BATCH} -o out --shard 0/3"))["already_done"], 4);
}

#[test]
fn a_job_refuses_other_options_or_data() {
    let desk = desk_with(4);
    desk.ok(&format!("{BATCH} -o out --limit 2"));
    for other in ["--message x", "--reveal scores", "--unsealed"] {
        desk.fails(&format!("{BATCH} -o out {other}"), "other options");
    }
    desk.fails("prove-batch images.idx --model bloom.wnn -o out", "another model");
    desk.write("other.idx", idx(&[4, 28, 28], &image(9).repeat(4)));
    desk.fails("prove-batch other.idx --model ram.wnn -o out", "not the one that was proved");
    desk.fails(
        "prove-batch other.idx --model ram.wnn -o out --shard 3/4",
        "not the one that was proved",
    );
    assert_eq!(desk.ok(&format!("{BATCH} -o out --backend gpu"))["proved"], 2);
    assert_complete(&desk, 4);
}

#[test]
fn the_openings_of_proofs_that_were_sent_away_are_kept() {
    let desk = desk_with(1);
    desk.ok(&format!("{BATCH} -o out"));
    fs::rename(desk.path("out"), desk.path("sent")).unwrap();
    desk.ok(&format!("{BATCH} -o out"));
    desk.ok("verify sent/000000.proof --key ram.key --opening out.openings/000000.proof.1.opening");
    assert_complete(&desk, 1);
}

#[test]
fn a_bad_sample_is_reported_and_the_rest_go_on() {
    let desk = Desk::new();
    ["in/a secret.png", "in/c.PNG"]
        .into_iter()
        .for_each(|name| desk.write(name, desk.read("seven.png")));
    desk.write("in/b.png", "not a picture");
    for (options, proof) in [("-o out", "out"), ("-o all.proof --aggregate", "all.proof")] {
        let report = desk.expect(1, &format!("prove-batch in {options}"));
        assert!(report["proved"] == 2 && report["failed"][0]["index"] == 1);
        desk.ok(&format!("verify {proof} --class 7"));
    }
    assert!(desk.text("out.openings/manifest.jsonl").contains("a secret.png"));
    desk.write("in/b.png", desk.read("seven.png"));
    assert_eq!(desk.ok("prove-batch in -o out")["proved"], 1);
    assert_eq!(desk.ok("prove-batch pets.csv --model table.wnn -o rows --limit 3")["proved"], 3);
}

#[test]
fn a_good_run_prints_no_error_and_any_number_of_threads_ends() {
    let desk = desk_with(1);
    let mut command = desk.command(&format!("{BATCH} -o out --threads 65535"));
    let output = command.env_remove("XDG_RUNTIME_DIR").output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && !notes.contains("error"), "{notes}");
}

#[test]
fn a_killed_aggregate_resumes_and_each_sample_opens_alone() {
    let (desk, line) = (desk_with(270), format!("{BATCH} -o all.proof --aggregate"));
    kill_until_done(&desk, &line, || ());
    assert_eq!(Proof::from_bytes(&desk.read("all.proof")).unwrap().chunks().len(), 2);
    assert_eq!(count_openings(&desk, "all.proof.openings"), 270);
    for index in [0, 255, 269] {
        let verdict = desk.ok(&format!(
            "verify all.proof --key ram.key --count 270 --opening all.proof.openings/{index:06}.proof.opening"
        ));
        assert!(verdict["opened_index"] == index && verdict["count"] == 270);
    }
    assert_eq!(desk.ok(&line)["already_done"], 270);
}
