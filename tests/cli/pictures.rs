use crate::Desk;
use image::{DynamicImage, ImageEncoder, codecs::jpeg::JpegEncoder};

#[test]
fn every_format_gives_the_same_answer() {
    let desk = Desk::new();
    let seven = image::open(desk.path("seven.png")).unwrap();
    let expected = desk.ok("predict seven.png");
    let lossless: [(_, DynamicImage); 5] = [
        ("a.bmp", seven.to_rgb8().into()),
        ("a.webp", seven.to_rgba8().into()),
        ("a.gif", seven.to_rgba8().into()),
        ("deep.png", seven.to_rgb16().into()),
        ("grey.png", seven.to_luma_alpha16().into()),
    ];
    for (name, picture) in lossless {
        picture.save(desk.path(name)).unwrap();
        std::fs::rename(desk.path(name), desk.path("misnamed.JPG")).unwrap();
        assert_eq!(desk.ok("predict misnamed.JPG"), expected, "{name}");
    }

    // EXIF orientation 6: the camera was held so that the pixels need a quarter turn clockwise.
    let mut jpeg = Vec::new();
    let mut encoder = JpegEncoder::new(&mut jpeg);
    encoder
        .set_exif_metadata(
            b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".to_vec(),
        )
        .unwrap();
    seven.rotate270().to_rgb8().write_with_encoder(encoder).unwrap();
    desk.write("turned.jpg", jpeg);
    assert_eq!(desk.ok("predict turned.jpg")["label"], "7");

    image::GrayImage::new(28, 28).save(desk.path("blank.png")).unwrap();
    desk.fails("prove blank.png -o blank.proof", "blank");
}

#[test]
fn a_folder_as_people_keep_it_trains_and_evaluates() {
    let desk = Desk::new();
    for (half, count) in [("train", 20), ("Test", 4)] {
        for (class, colour) in [("rosé <b>", [220, 90, 120]), ("sky blue", [90, 160, 220])] {
            [".DS_Store", "Thumbs.db", "._0.png"]
                .into_iter()
                .for_each(|stray| desk.write(&format!("set/{half}/{class}/{stray}"), "stray"));
            for index in 0..count {
                let picture = image::RgbImage::from_fn(9, 6, |x, y| {
                    image::Rgb(colour.map(|level: u8| level + (x * y + index) as u8 % 30))
                });
                picture.save(desk.path(&format!("set/{half}/{class}/café {index}.PNG"))).unwrap();
            }
        }
    }
    desk.ok("train set -o colours.wnn --filters 30 --report train.html");
    std::fs::create_dir(desk.path("unpacked")).unwrap();
    assert!(
        desk.shell("cp -r set unpacked; cd unpacked/set; mv train training; mv Test val")
            .status
            .success()
    );
    desk.ok("train unpacked -o same.wnn --filters 30");
    assert_eq!(desk.read("same.wnn"), desk.read("colours.wnn"));
    assert_eq!(desk.ok("inspect colours.wnn")["input"], "a colour picture of 9 × 6");
    let evaluation = desk.ok("eval set --model colours.wnn --backend gpu --scores scores.csv");
    assert!(evaluation["total"] == 8 && evaluation["correct"] == 8);
    assert_eq!(
        desk.text("scores.csv").lines().filter(|line| line.split(',').count() == 2).count(),
        8
    );
    let report = desk.text("train.html");
    assert!(
        report.contains("rosé &lt;b&gt;")
            && !report.contains("<b>")
            && report.contains("Confusion matrix")
    );
}
