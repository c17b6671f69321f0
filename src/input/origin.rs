//! Tells the kinds of data set apart by their contents.

use super::{
    data_error::{DataError, DataFault, at},
    file::Drawing,
    folder::{self, Split},
    idx,
    stream::{self, FilledLines},
    table::{Charset, Contents, Grid},
};
use std::{
    io::BufRead,
    path::{Path, PathBuf},
};

/// Where a data set's samples are. A table starts as a [`Grid`], until its columns are known.
pub(super) enum Origin<Table = Grid> {
    Idx(idx::Images),
    Pictures(Vec<PathBuf>),
    /// The number of each line that is not blank.
    Strokes(Vec<usize>),
    Table(Box<Table>),
}

impl Origin {
    /// The file or folder that `split` means, and what it holds.
    pub(super) fn locate(
        path: &Path,
        split: Split,
        charset: Charset,
    ) -> Result<(PathBuf, Self), DataError> {
        let path = if path.is_dir() { folder::choose_half(path, split)? } else { path.to_owned() };
        let origin = if path.is_dir() {
            Self::Pictures(folder::pictures(&path)?)
        } else {
            Self::of_file(&path, charset).map_err(at(&path))?
        };
        Ok((path, origin))
    }

    fn of_file(path: &Path, charset: Charset) -> Result<Self, DataFault> {
        let mut file = stream::open(path)?;
        let start = file.fill_buf()?;
        if idx::is_idx(start) {
            idx::Images::read_header(&mut file).map(Self::Idx)
        } else if Drawing::has_strokes(start) {
            line_numbers(FilledLines::new(file)).map(Self::Strokes)
        } else if is_picture(start) {
            let wanted = "a data set here, such as a folder of pictures".into();
            Err(DataFault::OtherKind { found: "one picture", wanted })
        } else {
            Ok(Self::Table(Grid::open(Contents::File(path.to_owned()), charset)?.into()))
        }
    }

    pub(super) fn into_grid(self) -> Option<Grid> {
        if let Self::Table(grid) = self { Some(*grid) } else { None }
    }

    pub(super) fn description(&self) -> &'static str {
        match self {
            Self::Idx(_) | Self::Pictures(_) => "a set of pictures",
            Self::Strokes(_) => "a file of strokes",
            Self::Table(_) => "a table, or other text that does not start with a drawing's strokes",
        }
    }
}

/// A table headed `BMI` starts as a BMP file does, but text has no zero byte.
fn is_picture(start: &[u8]) -> bool {
    image::guess_format(start).is_ok_and(|format| format.reading_enabled()) && start.contains(&0)
}

fn line_numbers(mut lines: FilledLines) -> Result<Vec<usize>, DataFault> {
    let mut numbers = Vec::new();
    while let Some(line) = lines.read()? {
        numbers.push(line.number);
    }
    Ok(numbers)
}
