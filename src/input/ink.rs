//! Tells ink from paper in a picture of a drawing.

use super::InputError;
use image::{DynamicImage, GrayAlphaImage, GrayImage, Luma, Rgba, imageops};

/// Pictures whose lightest and darkest pixels are closer than this are blank.
pub(super) const MIN_CONTRAST: u8 = 24;
/// The paper's brightness is estimated on a grid of this many cells a side.
const GRID: u32 = 16;
/// A blot is dirt when the largest one is this many times its area.
const SPECK_RATIO: usize = 40;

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
pub(super) fn on_paper(picture: &DynamicImage) -> DynamicImage {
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
    let block = bounds(solid().map(|(x, y, _)| (x, y))).map_or(0, |[.., w, h]| w * h);
    let is_paper = marked && shades.total() as f32 > 0.75 * block as f32;
    if is_paper {
        median
    } else if median < 128 {
        255
    } else {
        0
    }
}

/// Whether the ink is darker than the paper, which is what fills the border and most of the rest.
pub(super) fn paper_is_light(grey: &GrayImage) -> Result<bool, InputError> {
    let all = Histogram::of(grey.iter().copied());
    let (darkest, lightest) = (all.quantile(0.0), all.quantile(1.0));
    if lightest - darkest < MIN_CONTRAST {
        return Err(InputError::Blank);
    }
    // Many middling shades mean uneven light. Ink is then what stands out from its surroundings.
    let quarter = (lightest - darkest) / 4;
    let middling = all.share_above(darkest + quarter) - all.share_above(lightest - quarter);
    if middling > 0.25 {
        return Ok(outliers_are_dark(grey));
    }
    let (width, height) = grey.dimensions();
    let sides = (0..height).flat_map(|y| [(0, y), (width - 1, y)]);
    let ends = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]);
    let border = Histogram::of(sides.chain(ends).map(|(x, y)| grey.get_pixel(x, y)[0]));
    let middle = darkest.midpoint(lightest);
    Ok(all.share_above(middle) + border.share_above(middle) > 1.0)
}

/// Whether the pixels' differences from their surroundings are skewed towards the dark.
fn outliers_are_dark(grey: &GrayImage) -> bool {
    let surroundings = smoothed(&cells(grey, 0.5), grey);
    let cubed = |(&shade, &usual): (&u8, &u8)| (i64::from(shade) - i64::from(usual)).pow(3);
    let skew: i64 = grey.iter().zip(surroundings.iter()).map(cubed).sum();
    skew < 0
}

/// The ink alone, as light on black, cropped to its bounds.
pub(super) fn extract(mut grey: GrayImage) -> Result<GrayImage, InputError> {
    if !paper_is_light(&grey)? {
        imageops::invert(&mut grey);
    }
    let mut ink = paper_brightness(&grey);
    for (paper, shade) in ink.iter_mut().zip(grey.iter()) {
        *paper = paper.saturating_sub(*shade);
    }
    let peak = ink.iter().copied().max().unwrap_or(0);
    if peak < MIN_CONTRAST {
        return Err(InputError::Blank);
    }

    let blots = blots(&ink, peak / 5 * 2);
    let largest = blots.iter().map(Vec::len).max().unwrap_or(0);
    let kept = || blots.iter().filter(|blot| blot.len() * SPECK_RATIO >= largest).flatten();
    let [left, top, width, height] = bounds(kept().copied()).ok_or(InputError::Blank)?;
    let mut cropped = GrayImage::new(width, height);
    for &(x, y) in kept() {
        let strength = u32::from(ink.get_pixel(x, y)[0]) * 255 / u32::from(peak);
        cropped.put_pixel(x - left, y - top, Luma([strength as u8]));
    }
    Ok(cropped)
}

/// Left, top, width and height of the smallest box around some pixels.
pub(super) fn bounds(pixels: impl Iterator<Item = (u32, u32)>) -> Option<[u32; 4]> {
    let [left, top, right, bottom] = pixels
        .map(|(x, y)| [x, y, x, y])
        .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])?;
    Some([left, top, right - left + 1, bottom - top + 1])
}

/// One quantile of the shades in each cell of a grid.
fn cells(grey: &GrayImage, share: f64) -> GrayImage {
    let (width, height) = grey.dimensions();
    let span = |cell: u32, size: u32| cell * size / GRID..((cell + 1) * size).div_ceil(GRID);
    GrayImage::from_fn(GRID, GRID, |column, row| {
        let pixels = span(row, height).flat_map(|y| span(column, width).map(move |x| (x, y)));
        Luma([Histogram::of(pixels.map(|(x, y)| grey.get_pixel(x, y)[0])).quantile(share)])
    })
}

fn smoothed(cells: &GrayImage, over: &GrayImage) -> GrayImage {
    imageops::resize(cells, over.width(), over.height(), imageops::FilterType::Triangle)
}

/// How bright the paper is under each pixel of a dark-on-light picture, however it is lit.
fn paper_brightness(grey: &GrayImage) -> GrayImage {
    let cells = cells(grey, 0.6);
    // A morphological closing: it fills cells that a thick stroke covers, and keeps gradients.
    let spread = |cells: &GrayImage, pick: fn(u8, u8) -> u8| {
        GrayImage::from_fn(GRID, GRID, |x, y| {
            let around = neighbourhood(cells, x, y).map(|(x, y)| cells.get_pixel(x, y)[0]);
            Luma([around.fold(cells.get_pixel(x, y)[0], pick)])
        })
    };
    let repeat = |cells, pick| (0..GRID / 5).fold(cells, |cells, _| spread(&cells, pick));
    let mut closed = repeat(repeat(cells.clone(), u8::max), u8::min);
    // A cell that is only a little darker is in shade, which a closing overrates at the border.
    for (closed, &cell) in closed.iter_mut().zip(cells.iter()) {
        if cell >= *closed / 5 * 3 {
            *closed = cell;
        }
    }
    smoothed(&closed, grey)
}

/// The connected regions of pixels above `floor`.
fn blots(ink: &GrayImage, floor: u8) -> Vec<Vec<(u32, u32)>> {
    let mut unvisited = ink.clone();
    // Whether a pixel is ink that no blot has yet. It is blacked out, so that none takes it again.
    let mut claim = |x, y| std::mem::take(&mut unvisited.get_pixel_mut(x, y)[0]) > floor;
    let mut blots = Vec::new();
    for (x, y, _) in ink.enumerate_pixels() {
        if claim(x, y) {
            let mut blot = vec![(x, y)];
            let mut visited = 0;
            while let Some(&(x, y)) = blot.get(visited) {
                for (x, y) in neighbourhood(ink, x, y) {
                    if claim(x, y) {
                        blot.push((x, y));
                    }
                }
                visited += 1;
            }
            blots.push(blot);
        }
    }
    blots
}

fn neighbourhood(image: &GrayImage, x: u32, y: u32) -> impl Iterator<Item = (u32, u32)> + use<> {
    let near = |at: u32, size: u32| at.saturating_sub(1)..size.min(at + 2);
    let columns = near(x, image.width());
    near(y, image.height()).flat_map(move |y| columns.clone().map(move |x| (x, y)))
}

struct Histogram([usize; 256]);

impl Histogram {
    fn of(shades: impl Iterator<Item = u8>) -> Self {
        let mut counts = [0; 256];
        // On nested iterators, `for_each` is faster than a loop.
        shades.for_each(|shade| counts[usize::from(shade)] += 1);
        Self(counts)
    }

    fn total(&self) -> usize {
        self.0.iter().sum()
    }

    fn quantile(&self, share: f64) -> u8 {
        let rank = (share * self.total().saturating_sub(1) as f64) as usize;
        let mut seen = 0;
        for (shade, count) in self.0.iter().enumerate() {
            seen += count;
            if seen > rank {
                return shade as u8;
            }
        }
        0
    }

    fn share_above(&self, shade: u8) -> f32 {
        self.0[usize::from(shade) + 1..].iter().sum::<usize>() as f32 / self.total() as f32
    }
}
