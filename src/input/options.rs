//! Chooses the kind of input for a new model, from its data and from what the user says of that.

use super::{
    InputKind, Task,
    data_error::{DataError, DataFault, at},
    folder::Split,
    origin::Origin,
    picture::read_picture,
    table::{self, Charset, Omissions, TypedColumn},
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
    /// Columns to leave out, named in the same way.
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMNS", value_delimiter = ','))]
    pub ignore: Vec<String>,
    /// How to read a column: as a number, category, date, or date with day-first or month-first.
    #[cfg_attr(feature = "cli", arg(long = "type", value_name = "COLUMN=TYPE"))]
    pub types: Vec<TypedColumn>,
    /// One more spelling of a missing value, such as -999. The model keeps it.
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXT", allow_hyphen_values = true))]
    pub missing: Vec<String>,
    /// A table's text encoding, such as windows-1252. The default is UTF-8.
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub encoding: Option<Charset>,
    /// What to predict. By default, a table's label that is plainly a measurement is a regression.
    #[cfg_attr(feature = "cli", arg(long))]
    pub task: Option<Task>,
    /// Spread each numeric column over all of a byte's values, rather than store its rank among
    /// exact cuts. That suits every method but boosting.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub spread: bool,
}

/// How a new model is to read its data.
#[derive(Clone, Debug)]
pub struct Suited {
    /// Its kind of input.
    pub kind: InputKind,
    /// What it does without, if that is a table.
    pub omissions: Omissions,
}

impl From<InputKind> for Suited {
    fn from(kind: InputKind) -> Self {
        Self { kind, omissions: Omissions::default() }
    }
}

impl DataOptions {
    /// How some data sets are read to be learned together.
    ///
    /// That is as `required`, where a model or a recipe has settled it, and else as suits the data.
    pub fn suit(&self, paths: &[&Path], required: Option<&InputKind>) -> Result<Suited, DataError> {
        let suited = match required {
            Some(kind) => kind.clone().into(),
            None if self.drawings => InputKind::Drawing.into(),
            None => self.suited_to(paths)?,
        };
        let sets_rules = !self.types.is_empty() || !self.missing.is_empty();
        let names_columns = self.label.is_some() || !self.ignore.is_empty();
        match suited.kind {
            InputKind::Table(_) if sets_rules && required.is_some() => Err(DataError::RulesSettled),
            InputKind::Table(_) => Ok(suited),
            kind if names_columns || sets_rules => Err(DataError::NotATable(kind)),
            _ => Ok(suited),
        }
    }

    /// The encoding of a table.
    pub fn charset(&self) -> Charset {
        self.encoding.unwrap_or_default()
    }

    fn suited_to(&self, paths: &[&Path]) -> Result<Suited, DataError> {
        let locate = |path: &&Path| Origin::locate(path, Split::Train, self.charset());
        let (first, others) = paths.split_first().ok_or(DataError::NoData)?;
        let (path, origin) = locate(first)?;
        let others = others.iter().map(locate).collect::<Result<Vec<_>, _>>()?;
        let mut others = others.into_iter().map(|(_, origin)| origin);
        let kind = match origin {
            Origin::Table(grid) => {
                let mut grids = vec![*grid];
                grids.extend(others.filter_map(Origin::into_grid));
                let (schema, omissions) = table::infer(&grids, self).map_err(at(&path))?;
                return Ok(Suited { kind: InputKind::Table(schema), omissions });
            }
            Origin::Pictures(files) if files.is_empty() => return Err(DataFault::Empty.at(&path)),
            Origin::Strokes(_) => InputKind::Drawing,
            // Pictures that are learned together with strokes are drawings too.
            _ if others.any(|other| matches!(other, Origin::Strokes(_))) => InputKind::Drawing,
            Origin::Idx(images) => {
                let size = (images.width as u32, images.height as u32);
                picture_kind(&[Look { size, colour: false }])
            }
            Origin::Pictures(files) => picture_kind(&look_at_some(&files)?),
        };
        Ok(kind.into())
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
