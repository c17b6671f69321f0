//! Chooses the kind of input for a new model, from its data and from what the user says of that.

use super::{
    InputKind, Task,
    data_error::{DataError, DataFault, at},
    file::read_picture,
    folder::Split,
    origin::Origin,
};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// Pictures of one size, up to this, are learned as they are.
const MAX_PICTURE_SIDE: u32 = 64;
/// Any others are learned at this size.
const COMMON_SIDE: u32 = 32;
/// Pictures from which a folder's size and colour are judged.
const PICTURES_SEEN: usize = 200;

/// What a user may say about training data. By default, the data decides.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Data"))]
pub struct DataOptions {
    /// The pictures are drawings: crop, centre and invert them as MNIST's digits were.
    #[cfg_attr(feature = "cli", arg(long))]
    pub drawings: bool,
    /// A table's label column: first, last, its name, or its number from 1.
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN"))]
    pub label: Option<String>,
    /// Columns to leave out, such as IDs, named in the same way.
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMNS", value_delimiter = ','))]
    pub ignore: Vec<String>,
    /// What to predict. By default, a table's label that is plainly a measurement is a regression.
    #[cfg_attr(feature = "cli", arg(long))]
    pub task: Option<Task>,
    /// Spread each numeric column over all of a byte's values, rather than store its rank among
    /// exact cuts. That suits every method but boosting.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub spread: bool,
}

impl DataOptions {
    /// The kind of input as which some data sets are learned together.
    ///
    /// That is `required`, where a model or a recipe has settled it, and else what suits the data.
    pub fn kind_for(
        &self,
        paths: &[&Path],
        required: Option<&InputKind>,
    ) -> Result<InputKind, DataError> {
        let kind = match required {
            Some(kind) => kind.clone(),
            None if self.drawings => InputKind::Drawing,
            None => self.suited_to_all(paths)?,
        };
        let names_columns = self.label.is_some() || !self.ignore.is_empty();
        if names_columns && !matches!(kind, InputKind::Table(_)) {
            return Err(DataError::NotATable(kind));
        }
        Ok(kind)
    }

    fn suited_to_all(&self, paths: &[&Path]) -> Result<InputKind, DataError> {
        let (first, others) = paths.split_first().ok_or(DataError::NoData)?;
        let holds_strokes = |path: &&Path| {
            matches!(Origin::locate(path, Split::Train), Ok((_, Origin::Strokes(_))))
        };
        Ok(match self.suited_to(first)? {
            // Pictures that are learned together with strokes are drawings too.
            InputKind::Picture { .. } if others.iter().any(holds_strokes) => InputKind::Drawing,
            kind => kind,
        })
    }

    fn suited_to(&self, path: &Path) -> Result<InputKind, DataError> {
        let (path, origin) = Origin::locate(path, Split::Train)?;
        match origin {
            Origin::Table(grid) => grid.schema(self).map(InputKind::Table).map_err(at(&path)),
            Origin::Strokes(_) => Ok(InputKind::Drawing),
            Origin::Idx(images) => {
                let size = (images.width as u32, images.height as u32);
                Ok(picture_kind(&[Look { size, colour: false }]))
            }
            Origin::Pictures(files) if files.is_empty() => Err(DataFault::Empty.at(&path)),
            Origin::Pictures(files) => Ok(picture_kind(&look_at_some(&files)?)),
        }
    }
}

/// What matters about a picture here.
struct Look {
    size: (u32, u32),
    colour: bool,
}

fn look_at_some(files: &[PathBuf]) -> Result<Vec<Look>, DataError> {
    let look = |file: &PathBuf| {
        let pixels = read_picture(file).map_err(at(file))?.into_rgb8();
        let colour = pixels.pixels().any(|rgb| rgb[0] != rgb[1] || rgb[1] != rgb[2]);
        Ok(Look { size: pixels.dimensions(), colour })
    };
    files.par_iter().step_by(files.len().div_ceil(PICTURES_SEEN)).map(look).collect()
}

fn picture_kind(looks: &[Look]) -> InputKind {
    let first @ (width, height) = looks[0].size;
    let fits = width.max(height) <= MAX_PICTURE_SIDE && looks.iter().all(|look| look.size == first);
    let (width, height) = if fits { first } else { (COMMON_SIDE, COMMON_SIDE) };
    let colour = looks.iter().any(|look| look.colour);
    InputKind::Picture { width: width as u16, height: height as u16, colour }
}
