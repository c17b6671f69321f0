//! What to do about a library error. The library states causes, and only this module adds flags.

use crate::{
    attest::{AttestError, TableFault},
    batch::BatchError,
    evolve::EvolveError,
    format::{FileKind, FormatError},
    import::ImportError,
    input::{DataError, DataFault, InputError, TableError},
    model::{BoundError, ClassError, ModelError},
    prover::ProveError,
    train::TrainError,
};
use std::error::Error;

/// Advice to follow an error's message, after a semicolon.
pub(super) fn for_error(error: &anyhow::Error) -> Option<String> {
    error.chain().find_map(for_cause).map(str::to_owned)
}

fn for_cause(cause: &(dyn Error + 'static)) -> Option<&'static str> {
    if let Some(error) = cause.downcast_ref() {
        for_data(error)
    } else if let Some(error) = cause.downcast_ref() {
        for_training(error)
    } else if let Some(error) = cause.downcast_ref() {
        for_evolving(error)
    } else if let Some(InputError::Table(error)) = cause.downcast_ref() {
        for_table(error)
    } else if let Some(InputError::Rows(_)) = cause.downcast_ref() {
        Some("`predict -o OUT.csv`, `prove-batch` and `attest --subject-column` take many")
    } else if let Some(TableFault::Data(error)) = cause.downcast_ref() {
        for_data(error)
    } else if let Some(AttestError::OtherModel { .. }) = cause.downcast_ref() {
        Some("give its model with --model")
    } else if let Some(ProveError::Credential(AttestError::NotCovered)) = cause.downcast_ref() {
        Some("the issuer can cover them with `attest --lookup`")
    } else if let Some(FormatError::Foreign(FileKind::IssuerSecret)) = cause.downcast_ref() {
        Some("give the NAME.secret that `zkwnn issuer new` wrote")
    } else if let Some(BatchError::Data(error)) = cause.downcast_ref() {
        for_data(error)
    } else if let Some(ModelError::Evolved) = cause.downcast_ref() {
        Some("it works with `zkwnn predict` and `zkwnn eval` only")
    } else if let Some(ModelError::Onnx) = cause.downcast_ref() {
        Some("make one from it with `zkwnn convert FILE.onnx -o MODEL`")
    } else if let Some(ImportError::NoTrees(_)) = cause.downcast_ref() {
        Some("a model can learn from a neural network with `zkwnn train --teacher`")
    } else if let Some(ClassError::Ambiguous { .. }) = cause.downcast_ref() {
        Some("use --label or --class-index")
    } else if let Some(BoundError::NoClass(_)) = cause.downcast_ref() {
        Some("give it with --of")
    } else if let Some(BoundError::NoLimit) = cause.downcast_ref() {
        Some("give --at-least or --at-most")
    } else {
        None
    }
}

fn for_data(error: &DataError) -> Option<&'static str> {
    match error {
        DataError::NotATable(_) => Some("--label, --ignore, --type and --missing are for tables"),
        DataError::File { fault: DataFault::Table(error), .. } => for_table(error),
        _ => None,
    }
}

fn for_table(error: &TableError) -> Option<&'static str> {
    match error {
        TableError::NoLabel => Some("choose one with --label first, last or NAME"),
        TableError::SeveralLabels(_) => Some("choose with --label first, last or NAME"),
        TableError::Unusable(_) => Some(
            "mend the cells, or give --missing TEXT, --ignore COLUMN or --type COLUMN=category|day-first|month-first",
        ),
        TableError::Encoding(..) => Some("give its encoding, such as --encoding windows-1252"),
        TableError::Refused(..) | TableError::Io(_) | TableError::Other(_) => None,
    }
}

fn for_training(error: &TrainError) -> Option<&'static str> {
    match error {
        TrainError::TooFewFeatures { .. } => {
            Some("lower --alpha or --keep, or raise --beta or --overlap")
        }
        TrainError::NoSelection => Some("--from needs --select alpha-beta or qubo"),
        TrainError::CannotSelect => {
            Some("select from a model of --method gradient or bthowen, with votes of one bit")
        }
        TrainError::CannotRegress => Some("give --method boost, or --task classification"),
        TrainError::NotANumber(_) => Some("if the labels are classes, give --task classification"),
        TrainError::NoScaling => Some("give --teacher-scaling MEAN,DEVIATION"),
        TrainError::NoOnnx => Some("build it with `--features onnx`"),
        _ => None,
    }
}

fn for_evolving(error: &EvolveError) -> Option<&'static str> {
    match error {
        EvolveError::ChainForNetwork => Some("--chain needs --mode chain"),
        EvolveError::Regression => Some("if the labels are classes, give --task classification"),
        EvolveError::NegativeTime => Some("give --time 0 or more"),
        _ => None,
    }
}
