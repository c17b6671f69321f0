//! Why a data set cannot be used.

use super::{InputError, InputKind, TableError};
use crate::text::quoted;
use std::{
    io,
    path::{Path, PathBuf},
};

/// Why a data set cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum DataError {
    /// One file or folder is at fault.
    #[error("{}: {fault}", path.display())]
    File {
        /// Which one.
        path: PathBuf,
        /// What is wrong with it.
        fault: DataFault,
    },
    /// The list of data sets is empty.
    #[error("no data set is named")]
    NoData,
    /// Columns were named for data of this other kind.
    #[error("only a table has columns to name, and this is {0}")]
    NotATable(InputKind),
    /// Types or markers were given for a table that another model's rules read.
    #[error("the other model has settled how this table's columns and missing values are read")]
    RulesSettled,
    /// Two labels are probably one class.
    #[error(
        "the labels {} and {} differ only in case; spell them alike, or rename one",
        quoted(.0),
        quoted(.1)
    )]
    Spelling(String, String),
}

impl DataError {
    /// For a report on one sample, which must not depend on where the data is.
    #[cfg(any(feature = "disk", feature = "train"))]
    pub(crate) fn without_path(self) -> String {
        match self {
            Self::File { fault, .. } => fault.to_string(),
            other => other.to_string(),
        }
    }
}

/// What is wrong with one file or folder of data.
#[derive(Debug, thiserror::Error)]
pub enum DataFault {
    /// It could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is a sample that cannot become an input.
    #[error(transparent)]
    Input(#[from] InputError),
    /// It is a table that cannot be used.
    #[error(transparent)]
    Table(#[from] TableError),
    /// The drawing on this line cannot become an input.
    #[error("line {0}: {1}")]
    Line(usize, InputError),
    /// It is not an IDX file of images, or of labels, whichever was wanted.
    #[error("this is not an IDX file of {0}")]
    IdxKind(&'static str),
    /// Its IDX header declares too much, or nothing.
    #[error("an IDX file may declare 1 to 10 million images, of up to 4096 × 4096")]
    IdxSize,
    /// The end is missing.
    #[error("the file has been cut short")]
    Truncated,
    /// It is an IDX file of images whose labels cannot be found.
    #[error("no labels file beside it (the same name, with `labels-idx1` for `images-idx3`)")]
    NoLabelsFile,
    /// The numbers of images and of labels differ.
    #[error("there are {0} images, but {1} labels")]
    LabelCount(usize, usize),
    /// A sample has no label.
    #[error(
        "this has no label: pictures go in one subfolder per class, and drawings need \"label\""
    )]
    NoLabel,
    /// It holds another kind of data than is wanted.
    #[error("this is {found}, but the model reads {wanted}")]
    OtherKind {
        /// What it is.
        found: &'static str,
        /// What it should be.
        wanted: String,
    },
    /// It is past this limit.
    #[error("the data is past the limit of {0}")]
    TooLarge(&'static str),
    /// It is a folder too far down, or one that contains itself.
    #[error("folders are nested too deeply")]
    TooDeep,
    /// It is a table, none of whose rows has a label.
    #[error("no row has a label")]
    NoLabels,
    /// It holds no samples.
    #[error("there are no samples here")]
    Empty,
}

impl DataFault {
    pub(super) fn at(self, path: &Path) -> DataError {
        DataError::File { path: path.to_owned(), fault: self }
    }
}

/// [`DataFault::at`], for `map_err`.
pub(super) fn at<E: Into<DataFault>>(path: &Path) -> impl FnOnce(E) -> DataError {
    move |fault| fault.into().at(path)
}
