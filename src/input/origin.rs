//! Tells the kinds of data set apart by their contents.

use super::{
    data_error::{DataError, DataFault, at},
    file::Drawing,
    folder::{self, Split},
    idx,
    stream::{self, FilledLines},
    table::Grid,
};
use std::{
    io::{BufRead, Read},
    path::{Path, PathBuf},
};

const MAX_TABLE_BYTES: u64 = 256 << 20;

/// Where a data set's samples are. A table starts as a [`Grid`], until its columns are known.
pub(super) enum Origin<Table = Grid> {
    Idx(idx::Images),
    Pictures(Vec<PathBuf>),
    /// The number of each line that is not blank.
    Strokes(Vec<usize>),
    Table(Table),
}

impl Origin {
    /// The file or folder that `split` means, and what it holds.
    pub(super) fn locate(path: &Path, split: Split) -> Result<(PathBuf, Self), DataError> {
        let path = if path.is_dir() { folder::choose_half(path, split)? } else { path.to_owned() };
        let origin = if path.is_dir() {
            Self::Pictures(folder::pictures(&path)?)
        } else {
            Self::of_file(&path).map_err(at(&path))?
        };
        Ok((path, origin))
    }

    fn of_file(path: &Path) -> Result<Self, DataFault> {
        let mut file = stream::open(path)?;
        let start = file.fill_buf()?;
        if idx::is_idx(start) {
            idx::Images::read_header(&mut file).map(Self::Idx)
        } else if Drawing::is_json(start) {
            line_numbers(FilledLines::new(file)).map(Self::Strokes)
        } else if is_picture(start) {
            let wanted = "a data set here, such as a folder of pictures".into();
            Err(DataFault::OtherKind { found: "one picture", wanted })
        } else {
            read_table(file).map(Self::Table)
        }
    }

    pub(super) fn description(&self) -> &'static str {
        match self {
            Self::Idx(_) | Self::Pictures(_) => "a set of pictures",
            Self::Strokes(_) => "a file of strokes",
            Self::Table(_) => "a table, or other text that does not start with a drawing's `{`",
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

fn read_table(file: impl Read) -> Result<Grid, DataFault> {
    let mut text = Vec::new();
    file.take(MAX_TABLE_BYTES).read_to_end(&mut text)?;
    if text.len() as u64 == MAX_TABLE_BYTES {
        return Err(DataFault::TooLarge("256 MiB for a table"));
    }
    Ok(Grid::parse(&text)?)
}
