//! Networks as today's exporters write them.

use crate::*;

/// Pictures of 2 × 2 bytes with one bright row, whose number is the label.
fn desk() -> Desk {
    let desk = Desk::new();
    let pixels = [[250, 240, 5, 20], [10, 0, 230, 255]].repeat(50).concat();
    desk.write("rows/train-images-idx3-ubyte", idx(&[100, 2, 2], &pixels));
    desk.write("rows/t10k-images-idx3-ubyte", idx(&[100, 2, 2], &pixels));
    desk.write("rows/t10k-labels-idx1-ubyte", idx(&[100], &[0, 1].repeat(50)));
    desk
}

fn train(teacher: &str, output: &str) -> String {
    let settings = "--teacher-scaling 0,1 --filters 8 --epochs 5";
    format!("train rows/train-images-idx3-ubyte -o {output} --teacher {teacher} {settings}")
}

#[track_caller]
fn teaches(name: &str) {
    let desk = desk();
    desk.ok(&train(&format!("teachers/{name}.onnx"), "m.wnn"));
    assert_eq!(desk.ok("eval rows --model m.wnn")["correct"], 100);
}

#[test]
fn weights_may_be_in_a_file_beside_the_network() {
    teaches("beside");
}

#[test]
fn the_batch_dimension_may_have_a_name() {
    teaches("named-batch");
}

#[test]
fn a_label_may_come_before_the_scores() {
    teaches("label-first");
}

#[test]
fn the_scores_may_be_a_map_from_the_classes() {
    teaches("sklearn");
}

#[test]
fn no_output_replaces_the_weights() {
    let desk = desk();
    let weights = "teachers/beside.onnx.data";
    let before = desk.read(weights);
    desk.fails(&train("teachers/beside.onnx", weights), "also an input");
    let with_report = format!("{} --report {weights}", train("teachers/beside.onnx", "m.wnn"));
    desk.fails(&with_report, "also an input");
    assert_eq!(desk.read(weights), before);
}

#[test]
fn weights_must_be_in_the_networks_folder() {
    let desk = desk();
    let line = train("teachers/beside.onnx", "m.wnn");
    desk.rename("teachers/beside.onnx.data", "other.weights");
    desk.fails(&line, "beside.onnx.data");

    #[cfg(unix)]
    {
        let link = desk.path("teachers/beside.onnx.data");
        std::os::unix::fs::symlink(desk.path("other.weights"), link).unwrap();
        desk.fails(&line, "outside its folder");
    }

    let mut network = desk.read("teachers/beside.onnx");
    let at = network.windows(16).position(|name| name == b"beside.onnx.data").unwrap();
    network[at..at + 16].copy_from_slice(b"../other.weights");
    desk.write("teachers/beside.onnx", network);
    desk.fails(&line, "outside its folder");
}
