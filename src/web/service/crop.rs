//! A picture in the middle of a square, and the part of it that a box on that square takes.

use crate::{
    input::{InputError, layers, picture},
    web::state::{Corners, PREVIEW_SIDE},
};
use image::{DynamicImage, RgbaImage, imageops};

pub(super) fn preview(file: &[u8]) -> Result<Vec<u8>, InputError> {
    let small = layers::on_paper(&picture::decode(file)?.thumbnail(PREVIEW_SIDE, PREVIEW_SIDE));
    let [left, top] =
        [small.width(), small.height()].map(|side| PREVIEW_SIDE.saturating_sub(side) / 2);
    let mut square = RgbaImage::new(PREVIEW_SIDE, PREVIEW_SIDE);
    imageops::replace(&mut square, &small.into_rgba8(), left.into(), top.into());
    Ok(square.into_raw())
}

pub(super) fn part(file: &[u8], corners: Corners) -> Result<DynamicImage, InputError> {
    let whole = picture::decode(file)?;
    let sides = [whole.width(), whole.height()].map(|side| side as f32);
    let longer = sides[0].max(sides[1]);
    let [[left, width], [top, height]] = [0, 1].map(|axis| {
        let pixel =
            |at: f32| ((at - 0.5) * longer + sides[axis] / 2.0).clamp(0.0, sides[axis]) as u32;
        let [from, to] = corners.map(|corner| pixel(corner[axis]));
        [from.min(to), from.abs_diff(to)]
    });
    if width.min(height) == 0 {
        return Err(InputError::Blank);
    }
    Ok(whole.crop_imm(left, top, width, height))
}
