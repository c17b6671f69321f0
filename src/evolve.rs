//! Weight-agnostic classifiers, evolved from primitive functions. No weight is ever trained.
//!
//! They compute with real numbers, so they cannot be proved.

mod chain;
mod history;
mod mutation;
mod network;
mod options;
mod primitive;
mod search;
mod stored;
#[cfg(test)]
mod tests;

use crate::{
    format::{FileKind, FormatError},
    input::{InputError, InputKind},
    model::{self, ModelError},
};
pub use chain::{Chain, ChainSettings};
pub use history::History;
pub use mutation::Mutation;
use network::Network;
pub use options::{Limits, ModeName, SearchOptions};
pub use primitive::Primitive;
pub use search::{EvolveError, Mode, Search};

/// An evolved classifier.
#[derive(Clone, Debug, PartialEq)]
pub struct Evolved {
    input: InputKind,
    labels: Vec<String>,
    genome: Genome,
}

#[derive(Clone, Debug, PartialEq)]
enum Genome {
    Chain(Chain),
    Network(Network),
}

impl Evolved {
    /// Reads and validates a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let evolved = stored::decode(bytes)?;
        model::validate_interface(&evolved.input, &evolved.labels)?;
        let valid = match &evolved.genome {
            Genome::Chain(chain) => chain.is_valid(),
            Genome::Network(network) => {
                network.is_valid(evolved.input.bytes(), evolved.labels.len())
            }
        };
        if valid { Ok(evolved) } else { Err(FormatError::Damaged(FileKind::Evolved).into()) }
    }

    /// The classifier's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        stored::encode(self)
    }

    /// What it reads.
    pub fn input(&self) -> &InputKind {
        &self.input
    }

    /// Its class names.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The scores of inputs that lie end to end. A chain's is minus its distance from each class.
    pub fn scores(&self, inputs: &[u8]) -> Result<Vec<f32>, InputError> {
        self.input.count(inputs)?;
        let inputs: Vec<_> = inputs.chunks(self.input.bytes()).collect();
        Ok(match &self.genome {
            Genome::Chain(chain) => {
                let distances = |guess: f32| {
                    (0..self.labels.len()).map(move |class| -(guess - class as f32).abs())
                };
                chain.guesses(&inputs).into_iter().flat_map(distances).collect()
            }
            Genome::Network(network) => network.scores(&inputs),
        })
    }
}

impl std::fmt::Display for Evolved {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.genome {
            Genome::Chain(chain) => write!(f, "the chain [{chain}]"),
            Genome::Network(network) => network.fmt(f),
        }
    }
}
