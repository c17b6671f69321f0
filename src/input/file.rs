//! Files that hold one input: a picture, a drawing's strokes, or a table's row.

use super::{
    InputError, InputKind, Stroke, normalise_strokes, picture,
    table::{Charset, Contents, Grid, Rows},
};
use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};
use serde::Deserialize;
use std::borrow::Cow;

/// The start of a file that tells what it is, without decoding all of a large picture as text.
const SNIFFED_BYTES: usize = 1 << 13;

impl InputKind {
    /// Turns a file's contents into an input of this kind.
    pub fn read(&self, file: &[u8]) -> Result<Vec<u8>, InputError> {
        self.read_as(file, Charset::default())
    }

    /// As [`InputKind::read`], for a row that may be in another encoding than UTF-8.
    pub fn read_as(&self, file: &[u8], charset: Charset) -> Result<Vec<u8>, InputError> {
        match self {
            Self::Table(schema) => {
                let rows = Rows::new(Grid::open(Contents::Memory(file.into()), charset)?, schema)?;
                if rows.len() > 1 {
                    return Err(InputError::Rows(rows.len()));
                }
                let row = rows.iter()?.next().ok_or(InputError::NoRow)??;
                Ok(rows.input(&row)?)
            }
            Self::Drawing if Drawing::is_json(file) => Drawing::parse(file)?.input(),
            _ => self.normalise(&picture::decode(file)?),
        }
    }

    /// An input as a file: a PNG, or for a table, a line of its bytes.
    pub fn write(&self, input: &[u8]) -> Result<Vec<u8>, InputError> {
        if input.len() != self.bytes() {
            return Err(InputError::Length { expected: self.bytes(), found: input.len() });
        }
        if let Self::Table(_) = self {
            let cells: Vec<_> = input.iter().map(u8::to_string).collect();
            return Ok(format!("{}\n", cells.join(",")).into());
        }
        let [width, height, channels] = self.dimensions();
        let colour = if channels == 3 { ExtendedColorType::Rgb8 } else { ExtendedColorType::L8 };
        let mut png = Vec::new();
        PngEncoder::new(&mut png).write_image(input, width as u32, height as u32, colour)?;
        Ok(png)
    }
}

/// `{"label": 7, "strokes": [[[x, y], …], …]}`, where the label may be left out.
#[derive(Deserialize)]
pub(super) struct Drawing {
    label: Option<Label>,
    strokes: Vec<Stroke>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a label must be a number or a string")]
enum Label {
    Number(f64),
    Text(String),
}

impl Drawing {
    pub(super) fn is_json(start: &[u8]) -> bool {
        text(&start[..start.len().min(SNIFFED_BYTES)]).trim_ascii_start().starts_with('{')
    }

    /// Tells a file of drawings from one of a table's records.
    pub(super) fn has_strokes(start: &[u8]) -> bool {
        Self::is_json(start)
            && text(start).replace(char::is_whitespace, "").contains(r#""strokes":["#)
    }

    pub(super) fn parse(json: &[u8]) -> Result<Self, InputError> {
        serde_json::from_str(&text(json)).map_err(|error| {
            // serde's own words could quote the drawing.
            let fault = if error.is_data() {
                "a field is missing or has the wrong type"
            } else {
                "it is not valid JSON"
            };
            InputError::Strokes(format!("{fault}, near column {}", error.column()))
        })
    }

    pub(super) fn input(&self) -> Result<Vec<u8>, InputError> {
        normalise_strokes(&self.strokes)
    }

    pub(super) fn label(self) -> Option<String> {
        self.label.map(|label| match label {
            Label::Number(number) => number.to_string(),
            Label::Text(text) => text.trim().to_owned(),
        })
    }
}

/// UTF-8, or UTF-16 with its mark.
fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
