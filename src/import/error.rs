//! Why some trees cannot become a model.

use crate::{circuit::NoCircuit, model::ModelError, text::quoted};

/// How much of a name from a file an error shows.
const SHOWN_CHARACTERS: usize = 60;

/// Why a file cannot be imported.
#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    /// The file breaks ONNX's rules.
    #[error("this ONNX file is damaged: {0}")]
    Malformed(String),
    /// The file holds something else, such as a neural network. Some of its operators follow.
    #[error("this ONNX file holds no trees, but the operators {}", .0.join(", "))]
    NoTrees(Vec<String>),
    /// The file computes something that a sum of filters cannot.
    #[error("a model cannot represent {0}")]
    Unsupported(String),
    /// The trees are past a limit.
    #[error("these trees do not fit, since {0}; train fewer or shallower ones")]
    TooLarge(String),
    /// The trees fit in a model, but not in a circuit.
    #[error(transparent)]
    Circuit(#[from] NoCircuit),
    /// The names that were given do not suit the trees.
    #[error("{0}")]
    Names(String),
    /// What the file describes is not a valid model.
    #[error(transparent)]
    Model(#[from] ModelError),
}

pub(super) fn malformed<T>(reason: impl Into<String>) -> Result<T, ImportError> {
    Err(ImportError::Malformed(reason.into()))
}

pub(super) fn unsupported<T>(what: impl Into<String>) -> Result<T, ImportError> {
    Err(ImportError::Unsupported(what.into()))
}

/// Requires that the trees have or need no more than `most` of something.
pub(super) fn at_most(most: usize, count: usize, what: &str) -> Result<(), ImportError> {
    if count > most {
        return Err(ImportError::TooLarge(format!("they take more than {most} {what}")));
    }
    Ok(())
}

/// A name from the file, fit for a message.
pub(super) fn shown(name: impl AsRef<[u8]>) -> String {
    let name = String::from_utf8_lossy(name.as_ref());
    quoted(&name.chars().take(SHOWN_CHARACTERS).collect::<String>())
}
