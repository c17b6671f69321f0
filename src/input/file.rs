//! Picture files.

use super::{InputError, InputKind};
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageReader};
use std::{
    fs::File,
    io::{BufRead, BufReader, Seek},
    path::Path,
};

const MAX_PIXELS: u64 = 64_000_000;

/// Reads a picture file, whatever its name says, and turns it the way up that its camera meant.
pub fn read_picture(path: &Path) -> Result<DynamicImage, InputError> {
    decode_picture(BufReader::new(File::open(path)?))
}

/// As [`read_picture`], from any source.
pub fn decode_picture(source: impl BufRead + Seek) -> Result<DynamicImage, InputError> {
    let mut decoder = ImageReader::new(source).with_guessed_format()?.into_decoder()?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(InputError::TooLarge(width, height));
    }
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// A model's input as a PNG file.
pub fn encode_png(kind: &InputKind, input: &[u8]) -> Result<Vec<u8>, InputError> {
    if input.len() != kind.bytes() {
        return Err(InputError::Length { expected: kind.bytes(), found: input.len() });
    }
    let [width, height, channels] = kind.dimensions();
    let colour = if channels == 3 { ExtendedColorType::Rgb8 } else { ExtendedColorType::L8 };
    let mut png = Vec::new();
    let encoder = image::codecs::png::PngEncoder::new(&mut png);
    encoder.write_image(input, width as u32, height as u32, colour)?;
    Ok(png)
}
