//! Picks a drawing's blots from all that one search sees.

use super::{
    REACHES,
    blot::{self, Blot},
    furniture::{Furniture, LoneLines},
    relief,
};
use crate::input::bounds::Bounds;
use image::GrayImage;

/// Only so many of the largest blots can be a drawing's main one.
const CONTENDERS: usize = 12;

pub(super) struct Drawing {
    /// White on black, cropped to `bounds`.
    pub(super) ink: GrayImage,
    pub(super) bounds: Bounds,
    pub(super) merit: f32,
    pub(super) reach: u32,
}

impl Drawing {
    /// Of dark strokes that are no wider than `reach`.
    pub(super) fn find(shades: &GrayImage, reach: u32, lone: LoneLines) -> Option<Self> {
        let relief = relief::of(shades, reach);
        let furniture = Furniture::find(&relief, lone);
        // A bar is told from a rule by the size of what is left without either.
        let size = Self::among(furniture.erased_from(&relief, 0.0), shades, reach)?.bounds.size();
        Self::among(furniture.erased_from(&relief, size), shades, reach)
    }

    fn among(mut relief: GrayImage, shades: &GrayImage, reach: u32) -> Option<Self> {
        let (main, _) = take_main(&mut blot::all(&relief, shades), shades, reach)?;
        sharpen(&mut relief, &main);
        let mut blots = blot::all(&relief, shades);
        let (main, merit) = take_main(&mut blots, shades, reach)?;
        blots.retain(|blot| could_go_with(blot, &main, shades));

        let parts = gather(main, blots);
        let bounds = parts.iter().map(|part| part.bounds).reduce(Bounds::union)?;
        let [left, top, width, height] = bounds.window(0.0, shades.dimensions());
        let mut ink = GrayImage::new(width, height);
        for &(x, y) in parts.iter().flat_map(|part| &part.pixels) {
            ink[(x - left, y - top)][0] = 255;
        }
        Some(Self { ink, bounds, merit, reach })
    }
}

fn take_main(blots: &mut Vec<Blot>, shades: &GrayImage, reach: u32) -> Option<(Blot, f32)> {
    let weight = |blot: &Blot| blot.bounds.size() * f32::from(blot.depth).sqrt();
    blots.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    // Of a stroke that is nearly too wide for this search, it sees only parts.
    let is_whole = |blot: &Blot| blot.width <= reach as f32 || Some(&reach) == REACHES.last();
    let contenders = blots.iter().enumerate().filter(|(_, blot)| is_whole(blot)).take(CONTENDERS);
    let merits = contenders.map(|(place, blot)| (place, blot.merit(shades)));
    let (place, merit) = merits.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|best| best.1 > 0.0)?;
    Some((blots.remove(place), merit))
}

/// Drops what is much fainter than the pen, and each stroke's blurred edges.
fn sharpen(relief: &mut GrayImage, main: &Blot) {
    let ridges = relief::spread(relief, 2 + main.width as u32 / 2, u8::max);
    for (depth, &ridge) in relief.iter_mut().zip(ridges.iter()) {
        if *depth < main.depth / 4 || *depth < ridge.min(main.depth) / 5 * 2 {
            *depth = 0;
        }
    }
}

/// Whether the same pen could have made both.
fn could_go_with(blot: &Blot, main: &Blot, shades: &GrayImage) -> bool {
    let is_speck = (blot.pixels.len() as f32) < 0.7 * main.width * main.width;
    let is_alike = blot.width < 3.0 * main.width && blot.depth > main.depth / 3;
    let is_surround = blot.bounds.size() > 1.5 * main.bounds.size() && blot.along_rim(shades) > 0.3;
    !is_speck && is_alike && !is_surround && !blot.is_furniture(shades) && !blot.is_sheet()
}

/// A digit's other strokes lie close by, and a second digit stands beside it.
fn gather(main: Blot, mut others: Vec<Blot>) -> Vec<Blot> {
    let mut bounds = main.bounds;
    let mut parts = vec![main];
    while let Some(place) = others.iter().position(|other| belongs(other, bounds)) {
        let part = others.remove(place);
        // Otherwise a trail of crumbs could lead anywhere.
        if part.bounds.size() > 0.2 * bounds.size() {
            bounds = bounds.union(part.bounds);
        }
        parts.push(part);
    }
    parts
}

fn belongs(blot: &Blot, drawing: Bounds) -> bool {
    let size = drawing.size();
    let own = blot.bounds;
    if blot.is_flat() && own.centre()[1] > drawing.high[1] && own.size() > 0.4 * size {
        return false;
    }
    let [across, down] = own.gaps(drawing);
    let heights = [own.sides()[1], drawing.sides()[1]];
    let taller = heights[0].max(heights[1]);
    let stands_beside = -down > 0.6 * taller && across < 0.8 * taller;
    stands_beside || own.gap(drawing) <= (0.25 * size).min(0.4 * own.size())
}
