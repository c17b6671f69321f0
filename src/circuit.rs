//! The circuit: from an input's bytes to its class, with nothing in between left unchecked.
//!
//! Five gates and one lookup (`gates`) make a small machine. A model becomes a `program` for that
//! machine, whose steps the `builder` records. The `planner` picks a size, and the steps are laid
//! out in columns (`placement`). docs/circuit.md is the specification.
//!
//! # Part of the file format
//!
//! A proof names only its model and variant, and a verifier derives the circuit from those. So all
//! that decides a gate, a column, a step or their order is part of format version 1: a change here
//! that saves one row orphans every stored proof and key. tests/cli/formats.rs pins them.

mod builder;
#[cfg(test)]
mod cheat;
mod chip;
mod claim;
mod columns;
mod config;
mod encoding;
mod features;
pub(crate) mod finishing;
mod gadgets;
pub(crate) mod gates;
mod hash;
mod packing;
mod placement;
mod planned;
mod planner;
mod program;
mod ram;
mod residue;
mod runs;
mod standalone;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod variant;

pub use chip::{WnnChip, WnnOutputs};
#[cfg(feature = "web")]
pub(crate) use claim::most_instance_rows;
pub(crate) use claim::{class_instance, margin_instance};
#[cfg(feature = "prover")]
pub(crate) use columns::Columns;
pub use columns::Layout;
pub(crate) use columns::Memory;
pub use config::WnnConfig;
#[cfg(feature = "prover")]
pub(crate) use placement::Cells;
pub(crate) use placement::{Cell, Structure};
pub use planned::Circuit;
pub use planner::NoCircuit;
#[cfg(feature = "prover")]
pub(crate) use standalone::Standalone;
pub use variant::{Lookup, Variant};
