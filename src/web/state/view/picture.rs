//! Inputs as pictures.

use crate::model::{Model, Wire};

/// A pixel that no threshold reads.
const UNREAD: [u8; 4] = [28, 32, 72, 255];

/// Rows of red, green, blue and alpha.
#[derive(Clone, PartialEq)]
pub struct Picture {
    pub width: u32,
    pub pixels: Vec<u8>,
}

impl Picture {
    fn new(width: usize, pixels: impl Iterator<Item = [u8; 4]>) -> Self {
        let mut bytes = Vec::new();
        for pixel in pixels {
            bytes.extend_from_slice(&pixel);
        }
        Self { width: width as u32, pixels: bytes }
    }

    pub(super) fn of_input(model: &Model, input: &[u8]) -> Self {
        let [width, _, channels] = model.input().dimensions();
        let colour = |pixel: &[u8]| [pixel[0], pixel[1 % channels], pixel[2 % channels], 255];
        Self::new(width, input.chunks_exact(channels).map(colour))
    }

    /// Glows where a change would cost the winner most, over a ghost of the input.
    pub(super) fn of_heat(model: &Model, input: &[u8], losses: &[i32]) -> Self {
        let [width, _, channels] = model.input().dimensions();
        let peak = losses.iter().copied().fold(1, i32::max);
        let colour = |(losses, pixel): (&[i32], &[u8])| {
            let loss = losses.iter().copied().fold(0, i32::max);
            let heat = (255 * i64::from(loss) / i64::from(peak)) as i32;
            let ghost = i32::from(pixel[0]) / 6;
            [ghost + 3 * heat / 2, ghost + heat * heat / 320, ghost + 20 - heat / 8, 255]
                .map(|level| level.clamp(0, 255) as u8)
        };
        Self::new(width, losses.chunks(channels).zip(input.chunks(channels)).map(colour))
    }

    /// Shades each pixel by the share of its thresholds that it meets, which is all that the model
    /// learns of it. Two greys that no eye can tell apart may lie on either side of one.
    pub(in super::super) fn of_thresholds(model: &Model, input: &[u8]) -> Self {
        let [width, height, channels] = model.parts().pooling.dimensions(model.input());
        let block = model.block(input);
        let mut tallies = vec![[0_u32; 2]; width * height];
        for &wire in &model.parts().wires {
            // Any other threshold gives the same bit for every input.
            if let Wire::Threshold { index, threshold: 1..=255 } | Wire::Difference { index, .. } =
                wire
            {
                let [met, all] = &mut tallies[index as usize / channels];
                *met += u32::from(block.read(&[wire])[0]);
                *all += 1;
            }
        }
        let colour = |[met, all]: [u32; 2]| match (255 * met).checked_div(all) {
            Some(shade) => [shade as u8, shade as u8, shade as u8, 255],
            None => UNREAD,
        };
        Self::new(width, tallies.into_iter().map(colour))
    }
}
