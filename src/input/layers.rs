//! Puts paper behind the transparent parts of a picture.

use super::{bounds::Bounds, histogram::Histogram, possible::MIN_CONTRAST};
use image::{DynamicImage, GrayAlphaImage, GrayImage, Luma, Rgba};

/// The picture in grey, with a paper colour behind whatever is transparent.
pub(super) fn flatten(picture: &DynamicImage) -> GrayImage {
    if !picture.color().has_alpha() {
        return picture.to_luma8();
    }
    let layer = picture.to_luma_alpha8();
    let paper = paper_behind(&layer);
    GrayImage::from_fn(layer.width(), layer.height(), |x, y| {
        let [shade, alpha] = layer.get_pixel(x, y).0;
        Luma([blend(shade, alpha, paper)])
    })
}

/// As [`flatten`], keeping the colours.
pub(crate) fn on_paper(picture: &DynamicImage) -> DynamicImage {
    let paper = paper_behind(&picture.to_luma_alpha8());
    let mut pixels = picture.to_rgba8();
    for Rgba([red, green, blue, alpha]) in pixels.pixels_mut() {
        for shade in [red, green, blue] {
            *shade = blend(*shade, *alpha, paper);
        }
        *alpha = 255;
    }
    pixels.into()
}

fn blend(shade: u8, alpha: u8, paper: u8) -> u8 {
    let from_ink = u32::from(shade) * u32::from(alpha);
    let from_paper = u32::from(paper) * u32::from(255 - alpha);
    ((from_ink + from_paper) / 255) as u8
}

fn paper_behind(layer: &GrayAlphaImage) -> u8 {
    let peak_alpha = layer.pixels().map(|pixel| pixel[1]).max().unwrap_or(0);
    let solid = || layer.enumerate_pixels().filter(|(.., pixel)| pixel[1] > peak_alpha / 2);
    let shades = Histogram::of(solid().map(|(.., pixel)| pixel[0]));
    let median = shades.quantile(0.5);

    // A solid block with marks on it is itself the paper. Any other shape is the ink.
    let marked = shades.quantile(1.0) - shades.quantile(0.0) >= MIN_CONTRAST;
    let block = Bounds::of_pixels(solid().map(|(x, y, _)| (x, y))).map_or(0.0, Bounds::area);
    let is_paper = marked && shades.total() as f32 > 0.75 * block;
    if is_paper {
        median
    } else if median < 128 {
        255
    } else {
        0
    }
}
