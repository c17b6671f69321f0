//! Turns drawings, pictures and data sets into the bytes that a model reads.
//!
//! All of this happens before the statement that a proof makes: a proof is about the bytes.

#[cfg(feature = "files")]
mod dataset;
#[cfg(feature = "files")]
mod file;
#[cfg(feature = "files")]
mod idx;
mod ink;
mod sketch;
#[cfg(test)]
mod tests;

#[cfg(feature = "files")]
pub use dataset::{DataError, Dataset, Split};
#[cfg(feature = "files")]
pub use file::{decode_picture, encode_png, read_picture};
use image::{DynamicImage, imageops::FilterType};
use serde::{Deserialize, Serialize};
use sketch::Sketch;

/// The width and height of a normalised drawing.
pub const DRAWING_SIDE: usize = 28;

/// One movement of the pen, as `[x, y]` points in any unit, with y pointing down.
pub type Stroke = Vec<[f32; 2]>;

/// What a model's input bytes mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum InputKind {
    /// Light ink on black, cropped, scaled and centred in 28 × 28 as MNIST's digits are.
    Drawing,
    /// A whole picture, row by row, with each pixel's channels side by side.
    Picture {
        /// Pixels in a row.
        width: u16,
        /// Rows.
        height: u16,
        /// Red, green and blue rather than grey.
        colour: bool,
    },
}

/// Why something could not become a model's input.
#[derive(Debug, thiserror::Error)]
pub enum InputError {
    /// There is no ink to recognise.
    #[error("nothing is drawn: the picture is blank")]
    Blank,
    /// A stroke has a coordinate that is not a usable number.
    #[error("a stroke has a coordinate that is not a finite number")]
    BadCoordinate,
    /// The input has another length than the model reads.
    #[error("the model reads {expected} bytes, but the input has {found}")]
    Length {
        /// The model's input length.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// The file is not a picture that can be decoded.
    #[error("not a readable PNG, JPEG, WebP, BMP or GIF picture: {0}")]
    Picture(#[from] image::ImageError),
    /// The picture declares more pixels than are accepted.
    #[error("the picture is {0} × {1}, and the limit is 64 million pixels")]
    TooLarge(u32, u32),
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl InputKind {
    /// Width, height and channels.
    pub fn dimensions(&self) -> [usize; 3] {
        match *self {
            Self::Drawing => [DRAWING_SIDE, DRAWING_SIDE, 1],
            Self::Picture { width, height, colour } => {
                [width.into(), height.into(), if colour { 3 } else { 1 }]
            }
        }
    }

    /// The number of bytes in one input.
    pub fn bytes(&self) -> usize {
        self.dimensions().into_iter().fold(1, usize::saturating_mul)
    }

    /// Turns a picture of any size into an input of this kind.
    pub fn normalise(&self, picture: &DynamicImage) -> Result<Vec<u8>, InputError> {
        match *self {
            Self::Drawing => normalise_drawing(picture),
            Self::Picture { width, height, colour } => {
                let scaled =
                    picture.resize_exact(width.into(), height.into(), FilterType::Triangle);
                Ok(if colour { scaled.to_rgb8().into_raw() } else { scaled.to_luma8().into_raw() })
            }
        }
    }
}

/// Turns pen strokes of any size and position into an [`InputKind::Drawing`].
pub fn normalise_strokes(strokes: &[Stroke]) -> Result<Vec<u8>, InputError> {
    Sketch::from_strokes(strokes)?.centred()
}

fn normalise_drawing(picture: &DynamicImage) -> Result<Vec<u8>, InputError> {
    let grey = ink::flatten(picture);
    let side = DRAWING_SIDE as u32;
    if grey.dimensions() == (side, side) && !ink::paper_is_light(&grey)? {
        return Ok(grey.into_raw());
    }
    Sketch::from_ink(&ink::extract(grey)?).centred()
}
