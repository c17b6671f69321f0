//! Decodes a picture's file, whatever its name says.

use super::InputError;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use std::{
    fs::File,
    io::{Cursor, Read},
    path::Path,
};

const MAX_PIXELS: u64 = 64_000_000;
const MAX_SIDE: u32 = 20_000;
/// Of the file, and of its pixels.
const MAX_BYTES: u64 = 256 << 20;

/// Reads a picture file, and turns it the way up that its camera meant.
pub fn read_picture(path: &Path) -> Result<DynamicImage, InputError> {
    let mut file = Vec::new();
    File::open(path)?.take(MAX_BYTES).read_to_end(&mut file)?;
    decode(&file)
}

pub(crate) fn decode(file: &[u8]) -> Result<DynamicImage, InputError> {
    if let Some(format) = phone_format(file) {
        return Err(InputError::Unsupported(format));
    }
    let reader = ImageReader::new(Cursor::new(file)).with_guessed_format()?;
    if reader.format() == Some(ImageFormat::Jpeg) && is_jpeg_cut_short(file) {
        return Err(InputError::Truncated);
    }
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS
        || width.max(height) > MAX_SIDE
        || decoder.total_bytes() > MAX_BYTES
    {
        return Err(InputError::TooLarge(width, height));
    }
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

impl From<ImageError> for InputError {
    fn from(error: ImageError) -> Self {
        match error {
            // The file is in memory, so reading it fails only at its end.
            ImageError::IoError(_) => Self::Truncated,
            other => Self::Picture(other),
        }
    }
}

/// By the brand at the start of the container that these share.
fn phone_format(file: &[u8]) -> Option<&'static str> {
    match file.get(4..12)?.strip_prefix(b"ftyp")? {
        b"heic" | b"heix" | b"hevc" | b"heim" | b"heis" | b"mif1" | b"msf1" => Some("HEIC"),
        b"avif" | b"avis" => Some("AVIF"),
        _ => None,
    }
}

/// The decoder fills in what is missing with grey, so this looks for the marker at the end. A
/// thumbnail has one too, and some cameras put a film after it.
fn is_jpeg_cut_short(mut rest: &[u8]) -> bool {
    const END: u8 = 0xd9;
    while let Some(at) = rest.iter().position(|&byte| byte == 0xff) {
        let skipped = match rest[at + 1..] {
            [END, ..] => return false,
            // Padding, a byte of the pixels, a restart or the start: none has a length.
            [0xff | 0 | 1 | 0xd0..END, ..] => 1,
            [_, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => break,
        };
        rest = rest.get(at + skipped..).unwrap_or_default();
    }
    true
}
