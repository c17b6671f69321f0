//! Digits as people bring them: among other things, cut short, or not digits at all.

mod scene;

use crate::Desk;
use image::{GrayImage, ImageFormat, Luma, RgbImage};
use rayon::prelude::*;
use scene::{Clutter, Point};
use serde_json::json;
use std::io::Cursor;

const SEVEN: [Point; 3] = [[0.0, 0.0], [0.6, 0.0], [0.2, 1.0]];
const THREE: [Point; 11] = [
    [34., 24.],
    [48., 18.],
    [62., 22.],
    [64., 34.],
    [54., 45.],
    [45., 48.],
    [58., 51.],
    [67., 62.],
    [63., 76.],
    [48., 82.],
    [33., 76.],
];

fn encoded(picture: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// The share of some labelled drawings that a model still reads rightly with some clutter.
pub fn accuracy(
    desk: &Desk,
    model: &str,
    clutter: Clutter,
    digits: &[(String, Vec<Vec<Point>>)],
) -> f64 {
    let format = if clutter.is_on_screen() { ImageFormat::Png } else { ImageFormat::Jpeg };
    digits.par_iter().enumerate().for_each(|(index, (label, strokes))| {
        let picture = scene::picture(clutter, strokes, 1000 * clutter as u64 + index as u64);
        let name = format!("{clutter:?}/{label}-{index}.{}", format.extensions_str()[0]);
        desk.write(&name, encoded(&picture, format));
    });
    desk.run(&format!("predict {clutter:?} --model {model} -o answers.csv"));
    let lines = csv::Reader::from_path(desk.path("answers.csv")).unwrap().into_records();
    let right =
        lines.map(Result::unwrap).filter(|line| line[3].starts_with(&format!("{}-", &line[1])));
    right.count() as f64 / digits.len() as f64
}

#[test]
fn a_digit_is_found_among_each_kind_of_clutter() {
    let desk = Desk::new();
    let digits = [("3".into(), vec![THREE.into()]), ("7".into(), vec![SEVEN.into()])];
    for clutter in scene::ALL {
        assert_eq!(accuracy(&desk, "builtin", clutter, &digits), 1.0, "{clutter:?}");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "not run: it needs DATA"]
fn nine_in_ten_digits_of_unseen_writers_are_found_among_each_kind_of_clutter() {
    let desk = crate::public_data::desk();
    desk.shell("gunzip < data/pen-strokes/train.jsonl.gz > all.jsonl");
    let all = desk.text("all.jsonl");
    let parse = |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap();
    let (held_out, others): (Vec<_>, Vec<_>) =
        all.lines().partition(|line| parse(line)["writer"].as_u64().unwrap() % 3 == 1);
    desk.write("others.jsonl", others.join("\n"));
    desk.ok("train data/mnist others.jsonl -o m.wnn --recipe digits-quick");

    let count = std::env::var("SCENES").map_or(50, |count| count.parse().unwrap());
    let digit = |line: &&str| {
        let drawing = parse(line);
        (drawing["label"].to_string(), serde_json::from_value(drawing["strokes"].clone()).unwrap())
    };
    let digits: Vec<_> =
        held_out.iter().step_by(held_out.len() / count).take(count).map(digit).collect();
    let shares = scene::ALL.map(|clutter| (clutter, accuracy(&desk, "m.wnn", clutter, &digits)));
    println!("{shares:.3?}");
    assert!(shares.iter().all(|&(_, share)| share >= 0.9), "{shares:?}");
}

#[test]
fn a_face_a_dot_a_scribble_and_two_digits_are_no_digit_and_that_is_proved() {
    let desk = Desk::new();
    let arc = |radius: f32, turn: f32| -> Vec<Point> {
        let angles = (-12..=12).map(|step| turn * step as f32 / 12.0);
        angles.map(|angle| [radius * angle.sin(), radius * angle.cos()]).collect()
    };
    let face = vec![arc(50.0, 3.2), arc(30.0, 1.2), vec![[-18.0, -15.0]], vec![[18.0, -15.0]]];
    let scribble =
        (0..14).map(|step| [step * 37 % 100, step * step * 23 % 100].map(|at| at as f32));
    let pair = vec![SEVEN.map(|[x, y]| [64.0 * x - 20.0, 64.0 * y + 18.0]).into(), THREE.into()];
    for strokes in [face, vec![vec![[5.0, 5.0]]], vec![scribble.collect()], pair] {
        desk.write("drawing.json", json!({ "strokes": strokes }).to_string());
        assert_eq!(desk.ok("predict drawing.json")["label"], "not a digit", "{strokes:?}");
    }
    desk.ok("prove drawing.json -o no.proof");
    assert_eq!(desk.ok("verify no.proof")["label"], "not a digit");
    desk.expect(1, "verify no.proof --class 7");
}

#[test]
fn a_small_canvas_is_normalised_unless_it_looks_so_already() {
    let desk = Desk::new();
    let is_ink = |x: u32, y: u32| y == 1 && x < 9 || (1..14).contains(&y) && x == 8 - y / 3;
    let corner = GrayImage::from_fn(28, 28, |x, y| Luma([255 * u8::from(is_ink(x, y))]));
    corner.save(desk.path("corner.png")).unwrap();
    assert_eq!(desk.ok("predict corner.png --save-input seen.png")["label"], "7");
    assert!(image::open(desk.path("seen.png")).unwrap().into_luma8() != corner);
    desk.ok("predict seen.png --save-input again.png");
    assert!(desk.read("again.png") == desk.read("seen.png"));
}

#[test]
fn a_picture_that_is_cut_short_or_heic_is_refused_as_that() {
    let desk = Desk::new();
    let picture = scene::picture(Clutter::Plain, &[SEVEN.into()], 0);
    for format in
        [ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::Gif, ImageFormat::Bmp, ImageFormat::WebP]
    {
        let file = encoded(&picture, format);
        desk.write("whole", [&file[..], b"and a film"].concat());
        assert_eq!(desk.ok("predict whole")["label"], "7", "{format:?}");
        desk.write("cut", &file[..file.len() * 9 / 10]);
        desk.fails(
            "predict cut",
            if format == ImageFormat::Jpeg { "cut short" } else { "picture" },
        );
    }
    desk.write("photo.jpg", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic");
    desk.fails("predict photo.jpg", "HEIC");
}

#[test]
fn the_earlier_built_in_model_is_named_and_its_batches_carry_on() {
    let desk = Desk::new();
    assert!(desk.prints(0, "verify builtin.link").contains("the earlier built-in model"));
    desk.write("digits.wnn", zkwnn::Model::digits().to_bytes());
    desk.expect(1, "verify builtin.link --model digits.wnn");

    desk.ok("prove-batch digits.jsonl -o proofs --limit 2 --model builtin-0.1");
    assert_eq!(desk.ok("prove-batch digits.jsonl -o proofs --limit 3")["already_done"], 2);
    desk.ok("prove seven.png -o new.proof");
    desk.rename("new.proof", "proofs/new.proof");
    let listed = desk.prints(0, "verify proofs --count 4");
    assert_eq!(listed.matches("by the earlier built-in model").count(), 3);
}
