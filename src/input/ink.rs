//! Finds the drawing in a photo or a screenshot.
//!
//! Ink is what is narrow, and darker or lighter than both of its sides. A desk or a shadow is not
//! narrow. What is narrow and no drawing is mostly straight, or small, or at the picture's edge.
//! Since the pen's shade and width are unknown, each is tried, and the likeliest drawing wins.

mod blot;
mod drawing;
mod furniture;
mod lines;
mod relief;

use super::bounds::Bounds;
use drawing::Drawing;
use furniture::LoneLines;
use image::{GrayImage, imageops};
use rayon::prelude::*;

/// A picture is searched at this size, in which all lengths below are given.
const SIDE: u32 = 400;
/// Half the width of the widest stroke that each search can see.
const REACHES: [u32; 3] = [8, 20, 56];
/// A wider search sees more shadows too, so its drawing must be this much likelier.
const WIDER_MUST_GAIN: f32 = 1.3;
/// A drawing that is smaller than this is looked at again more closely, if the picture allows.
const SMALL: f32 = 50.0;

/// The drawing alone, as white on black, cropped to its bounds.
pub(super) fn extract(grey: &GrayImage) -> Option<GrayImage> {
    let drawing = search(grey)?;
    let scale = grey.width().max(grey.height()) as f32 / SIDE as f32;
    if drawing.bounds.size() >= SMALL || scale < 1.5 {
        return Some(drawing.ink);
    }
    let [low, high] =
        [drawing.bounds.low, drawing.bounds.high].map(|corner| corner.map(|at| scale * at));
    let around = Bounds { low, high };
    let [left, top, width, height] = around.window(around.size(), grey.dimensions());
    let closer = search(&imageops::crop_imm(grey, left, top, width, height).to_image());
    Some(closer.unwrap_or(drawing).ink)
}

fn search(grey: &GrayImage) -> Option<Drawing> {
    let dark_ink = working_copy(grey)?;
    let mut light_ink = dark_ink.clone();
    imageops::invert(&mut light_ink);

    let searches: Vec<_> =
        REACHES.iter().flat_map(|&reach| [(&dark_ink, reach), (&light_ink, reach)]).collect();
    [LoneLines::Furniture, LoneLines::Drawn].into_iter().find_map(|lone| {
        let found =
            searches.par_iter().filter_map(|&(shades, reach)| Drawing::find(shades, reach, lone));
        found.collect::<Vec<_>>().into_iter().reduce(|best, other| {
            let must_gain = if other.reach > best.reach { WIDER_MUST_GAIN } else { 1.0 };
            if other.merit > must_gain * best.merit { other } else { best }
        })
    })
}

/// [`SIDE`] pixels on its longer side, with its grain smoothed.
fn working_copy(grey: &GrayImage) -> Option<GrayImage> {
    let longer = grey.width().max(grey.height());
    let scaled = |side: u32| (u64::from(side) * u64::from(SIDE)).div_ceil(longer.into()) as u32;
    if grey.is_empty() {
        return None;
    }
    let (width, height) = (scaled(grey.width()), scaled(grey.height()));
    let resized = if longer >= 3 * SIDE {
        imageops::thumbnail(grey, width, height)
    } else {
        imageops::resize(grey, width, height, imageops::FilterType::Triangle)
    };
    Some(imageops::blur(&resized, 0.7))
}

/// With rows for columns, so that code for one direction serves the other.
fn transposed(picture: &GrayImage) -> GrayImage {
    GrayImage::from_fn(picture.height(), picture.width(), |x, y| picture[(y, x)])
}
