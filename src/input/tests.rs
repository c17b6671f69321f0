use super::*;
use crate::model::Model;
use image::{GrayImage, Luma, Rgba, RgbaImage, imageops};

fn seven() -> Vec<Stroke> {
    vec![vec![[0.0, 0.0], [0.6, 0.0], [0.2, 1.0]]]
}

fn four() -> Vec<Stroke> {
    vec![vec![[0.1, 0.0], [0.0, 0.55], [0.65, 0.55]], vec![[0.5, 0.05], [0.5, 1.0]]]
}

/// White lines of some width on black, `size` pixels high, from a corner at `at`.
fn draw(strokes: &[Stroke], canvas: (u32, u32), at: [f32; 2], size: f32, width: f32) -> GrayImage {
    let mut picture = GrayImage::new(canvas.0, canvas.1);
    let pen = GrayImage::from_pixel(width as u32, width as u32, Luma([255]));
    for pair in strokes.iter().flat_map(|stroke| stroke.windows(2)) {
        for step in (0..=1000).map(|step| step as f32 / 1000.0) {
            let along = |axis: usize| pair[0][axis] + step * (pair[1][axis] - pair[0][axis]);
            let [x, y] = [0, 1].map(|axis| (at[axis] + size * along(axis)) as i64);
            imageops::replace(&mut picture, &pen, x, y);
        }
    }
    picture
}

fn recolour(ink: &GrayImage, paint: impl Fn(u32, u32, bool) -> [u8; 4]) -> DynamicImage {
    RgbaImage::from_fn(ink.width(), ink.height(), |x, y| {
        Rgba(paint(x, y, ink.get_pixel(x, y)[0] > 0))
    })
    .into()
}

fn label(input: Result<Vec<u8>, InputError>) -> usize {
    Model::digits().predict(&input.unwrap()).unwrap().class
}

#[test]
fn digits_are_recognised_in_any_size_place_pen_and_colour() {
    let placements = [
        ((300, 300), [90.0, 40.0], 200.0, 24.0),
        ((300, 300), [90.0, 40.0], 200.0, 1.0),
        ((300, 300), [60.0, 30.0], 200.0, 48.0),
        ((900, 400), [860.0, 360.0], 30.0, 3.0),
        ((700, 1010), [0.0, 0.0], 1000.0, 2.0),
        ((20, 20), [5.0, 2.0], 14.0, 2.0),
    ];
    let styles: [[[u8; 4]; 2]; 5] = [
        [[255; 4], [0, 0, 0, 255]],
        [[0, 0, 0, 255], [255; 4]],
        [[20, 40, 200, 255], [250, 240, 200, 255]],
        [[0, 0, 0, 255], [0; 4]],
        [[255; 4], [255, 255, 255, 0]],
    ];
    for (strokes, digit) in [(seven(), 7), (four(), 4)] {
        for (canvas, at, size, width) in placements {
            let ink = draw(&strokes, canvas, at, size, width);
            for [pen, paper] in styles {
                let picture = recolour(&ink, |_, _, inked| if inked { pen } else { paper });
                assert_eq!(
                    label(InputKind::Drawing.normalise(&picture)),
                    digit,
                    "{size} px, pen {width}, {pen:?}"
                );
            }
        }
    }
}

#[test]
fn a_pencil_digit_on_unevenly_lit_grainy_paper_is_recognised() {
    for (strokes, digit) in [(seven(), 7), (four(), 4)] {
        let ink = draw(&strokes, (1200, 900), [500.0, 250.0], 400.0, 6.0);
        let photo = recolour(&ink, |x, y, inked| {
            let grain =
                (x.wrapping_mul(2654435761) ^ y.wrapping_mul(40503)).wrapping_mul(2246822519) >> 28;
            let paper = 200 - x / 12 - y / 30 + grain;
            let shade = (if inked { paper * 2 / 3 } else { paper }) as u8;
            [shade, shade, shade, 255]
        });
        assert_eq!(label(InputKind::Drawing.normalise(&photo)), digit);
    }
}

#[test]
fn a_card_on_a_transparent_ground_is_paper() {
    let ink = draw(&seven(), (300, 300), [110.0, 80.0], 140.0, 16.0);
    let on_card = |at: u32| (50..250).contains(&at);
    let picture = recolour(&ink, |x, y, inked| match (inked, on_card(x) && on_card(y)) {
        (true, _) => [0, 0, 0, 255],
        (false, true) => [255; 4],
        (false, false) => [0; 4],
    });
    assert_eq!(label(InputKind::Drawing.normalise(&picture)), 7);
}

#[test]
fn strokes_give_the_same_input_wherever_and_however_large() {
    let mut moved = four();
    for coordinate in moved.iter_mut().flatten().flatten() {
        *coordinate = *coordinate * 512.0 - 64.0;
    }
    assert_eq!(normalise_strokes(&moved).unwrap(), normalise_strokes(&four()).unwrap());
    assert_eq!(label(normalise_strokes(&four())), 4);
    assert!(normalise_strokes(&[vec![[5.0, 5.0]]]).is_ok());
    assert!(matches!(
        normalise_strokes(&[vec![[0.0, 0.0], [f32::NAN, 1.0]]]),
        Err(InputError::BadCoordinate)
    ));
}

#[test]
fn a_far_off_dot_changes_nothing_but_a_second_stroke_does() {
    let with = |extra: Stroke| normalise_strokes(&[seven(), vec![extra]].concat()).unwrap();
    let alone = normalise_strokes(&seven()).unwrap();
    assert_eq!(
        [with(vec![[9.0, 7.0]]), with(vec![[-0.5, 0.5], [-0.4, 0.6]])],
        [alone.clone(), alone.clone()]
    );
    assert_ne!(with(vec![[0.2, 0.5], [0.6, 0.5]]), alone);
    assert_ne!(with(vec![[2.0, 0.0], [2.0, 1.0]]), alone);
}

#[test]
fn an_mnist_style_picture_is_taken_as_it_is() {
    let centred = normalise_strokes(&four()).unwrap();
    let picture = GrayImage::from_raw(28, 28, centred).unwrap();
    assert_eq!(InputKind::Drawing.normalise(&picture.clone().into()).unwrap(), picture.into_raw());
}

#[test]
fn a_blank_is_an_error() {
    for (side, colour) in
        [(28, [0, 0, 0, 255]), (28, [255; 4]), (300, [0; 4]), (1, [90, 90, 90, 255])]
    {
        let blank = RgbaImage::from_pixel(side, side, Rgba(colour)).into();
        assert!(matches!(InputKind::Drawing.normalise(&blank), Err(InputError::Blank)));
    }
    assert!(matches!(normalise_strokes(&[vec![]]), Err(InputError::Blank)));
}

#[test]
fn a_picture_model_sees_ink_on_a_transparent_ground() {
    let ink = draw(&seven(), (40, 40), [8.0, 4.0], 30.0, 4.0);
    let on = |paper| recolour(&ink, |_, _, inked| if inked { [0, 0, 0, 255] } else { paper });
    for colour in [false, true] {
        let kind = InputKind::Picture { width: 10, height: 10, colour };
        assert_eq!(kind.normalise(&on([0; 4])).unwrap(), kind.normalise(&on([255; 4])).unwrap());
    }
}

#[test]
fn a_grey_picture_is_resized_as_any_other_is() {
    let picture = draw(&four(), (90, 70), [20.0, 5.0], 55.0, 3.0);
    for colour in [false, true] {
        let kind = InputKind::Picture { width: 12, height: 9, colour };
        let expected = kind.normalise(&picture.clone().into()).unwrap();
        assert_eq!(normalise_grey(&picture, 12, 9, colour), expected);
    }
}
