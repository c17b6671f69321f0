//! Turns drawings, pictures and data sets into the bytes that a model reads.
//!
//! All of this happens before the statement that a proof makes: a proof is about the bytes.

mod bounds;
#[cfg(feature = "files")]
mod data_error;
#[cfg(feature = "files")]
mod dataset;
#[cfg(feature = "files")]
mod file;
#[cfg(feature = "files")]
mod folder;
mod histogram;
#[cfg(feature = "files")]
mod idx;
mod ink;
pub(crate) mod layers;
#[cfg(feature = "files")]
mod options;
#[cfg(feature = "files")]
mod origin;
#[cfg(feature = "files")]
pub(crate) mod picture;
mod possible;
mod schema;
mod shown;
mod sketch;
#[cfg(feature = "files")]
mod source;
mod stored;
#[cfg(feature = "files")]
mod stream;
#[cfg(feature = "files")]
mod table;
#[cfg(feature = "files")]
mod task;
#[cfg(test)]
mod tests;

#[cfg(feature = "disk")]
pub(crate) use folder::{files_behind, is_named_as_data};
use image::{
    DynamicImage, GrayImage,
    imageops::{FilterType, resize},
};
pub use possible::Impossible;
pub use schema::{
    Column, DateOrder, Encoding, Feature, Missing, RANKS_PER_BYTE, Rules, Schema, Unit,
};
pub use shown::ShownCell;
use sketch::Sketch;
#[cfg(feature = "files")]
pub use {
    data_error::{DataError, DataFault},
    dataset::{Dataset, Remarks},
    folder::Split,
    options::{DataOptions, Suited},
    picture::read_picture,
    source::{Raw, Source},
    table::{
        Cells, Charset, ColumnType, Frame, LeftOut, Omissions, Problem, TableError, TypedColumn,
    },
    task::{NotANumber, Task},
};

/// The class of the built-in model that stands for every other drawing.
pub const NOT_A_DIGIT: &str = "not a digit";
/// The width and height of a normalised drawing.
pub const DRAWING_SIDE: usize = 28;
/// How a picture is resized. Models were trained on its output, so it may not change.
const FILTER: FilterType = FilterType::Triangle;

/// One movement of the pen, as `[x, y]` points in any unit, with y pointing down.
pub type Stroke = Vec<[f32; 2]>;

/// What a model's input bytes mean.
#[derive(Clone, Debug, PartialEq)]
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
    /// One row of a table.
    Table(Schema),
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
    Picture(image::ImageError),
    /// The picture's end is missing.
    #[error("the picture has been cut short")]
    Truncated,
    /// It is in this format, which phones use.
    #[error("this is a picture in {0} format, which cannot be read; export it as JPEG or PNG")]
    Unsupported(&'static str),
    /// The picture declares more pixels than are accepted.
    #[error(
        "the picture is {0} × {1}, and the limits are 20,000 a side, 64 million pixels and 256 MiB"
    )]
    TooLarge(u32, u32),
    /// A table model was given a picture.
    #[error("this model reads a row of a table, not a picture")]
    NotAPicture,
    /// The file is not a drawing's strokes.
    #[error("not a drawing as {{\"strokes\": [[[x, y], …], …]}}: {0}")]
    Strokes(String),
    /// The table or its row cannot be read.
    #[cfg(feature = "files")]
    #[error(transparent)]
    Table(#[from] TableError),
    /// The table has a header alone.
    #[error("the table has no row of data below its header")]
    NoRow,
    /// The table has more rows than one.
    #[error("the table has {0} rows of data, but one input is one row")]
    Rows(usize),
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl InputKind {
    /// Width, height and channels.
    pub fn dimensions(&self) -> [usize; 3] {
        match *self {
            Self::Table(ref schema) => [schema.bytes(), 1, 1],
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

    /// How many inputs lie end to end in `inputs`.
    pub(crate) fn count(&self, inputs: &[u8]) -> Result<usize, InputError> {
        match inputs.len() % self.bytes() {
            0 => Ok(inputs.len() / self.bytes()),
            found => Err(InputError::Length { expected: self.bytes(), found }),
        }
    }

    /// Fails unless these bytes are one input.
    pub(crate) fn check_length(&self, input: &[u8]) -> Result<(), InputError> {
        let [expected, found] = [self.bytes(), input.len()];
        if found == expected { Ok(()) } else { Err(InputError::Length { expected, found }) }
    }

    /// Turns a picture of any size into an input of this kind.
    pub fn normalise(&self, picture: &DynamicImage) -> Result<Vec<u8>, InputError> {
        match *self {
            Self::Table(_) => Err(InputError::NotAPicture),
            Self::Drawing => normalise_drawing(picture),
            Self::Picture { width, height, colour } => {
                let opaque = picture.color().has_alpha().then(|| layers::on_paper(picture));
                let picture = opaque.as_ref().unwrap_or(picture);
                Ok(if colour {
                    resize(&picture.to_rgb8(), width.into(), height.into(), FILTER).into_raw()
                } else {
                    normalise_grey(&picture.to_luma8(), width, height, colour)
                })
            }
        }
    }
}

/// Turns pen strokes of any size and position into an [`InputKind::Drawing`].
pub fn normalise_strokes(strokes: &[Stroke]) -> Result<Vec<u8>, InputError> {
    Sketch::from_strokes(strokes)?.centred()
}

/// Turns a grey picture of any size into an [`InputKind::Picture`] with these fields.
///
/// It gives what [`InputKind::normalise`] would, but links no conversions between kinds of pixel.
pub fn normalise_grey(picture: &GrayImage, width: u16, height: u16, colour: bool) -> Vec<u8> {
    let shades = resize(picture, width.into(), height.into(), FILTER).into_raw();
    if colour { shades.into_iter().flat_map(|shade| [shade; 3]).collect() } else { shades }
}

fn normalise_drawing(picture: &DynamicImage) -> Result<Vec<u8>, InputError> {
    let grey = layers::flatten(picture);
    if sketch::is_normalised(&grey) {
        return Ok(grey.into_raw());
    }
    Sketch::from_ink(&ink::extract(&grey).ok_or(InputError::Blank)?).centred()
}

impl std::fmt::Display for InputKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Drawing => f.write_str("a drawing"),
            Self::Picture { width, height, colour } => {
                let shades = if *colour { "colour" } else { "grey" };
                write!(f, "a {shades} picture of {width} × {height}")
            }
            Self::Table(schema) => write!(f, "a table row of {} values", schema.features.len()),
        }
    }
}
