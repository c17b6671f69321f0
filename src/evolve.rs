//! Weight-agnostic classifiers, evolved from primitive functions. No weight is ever trained.
//!
//! They compute with real numbers, so they cannot be proved.

mod chain;
mod mutation;
mod network;
mod primitive;
mod stored;
#[cfg(test)]
mod tests;

use crate::{
    format::FileKind,
    input::{Dataset, InputError, InputKind},
    model::{self, ModelError},
};
pub use chain::{Chain, ChainSettings};
pub use mutation::Mutation;
use network::Network;
pub use primitive::Primitive;
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use std::{collections::BTreeMap, ops::ControlFlow};

/// What is evolved.
#[derive(Clone, Debug)]
pub enum Mode {
    /// One chain of functions over the whole picture, whose mean output is the class.
    Chain(ChainSettings),
    /// For each class, a sum of small functions over chosen pixels.
    Network {
        /// The weight that every connection to a class shares.
        weight: f32,
    },
}

/// The settings of a search.
#[derive(Clone, Debug)]
pub struct Search {
    /// What is evolved.
    pub mode: Mode,
    /// Candidates in each generation.
    pub population: usize,
    /// The most training samples that fitness is measured on.
    pub samples: usize,
    /// The ways in which candidates may change.
    pub mutations: Vec<Mutation>,
    /// Seeds every random choice. With it, each generation is the same on any number of threads.
    pub seed: u64,
}

/// Why a search cannot start.
#[derive(Debug, thiserror::Error)]
pub enum EvolveError {
    /// A setting is out of range.
    #[error("{0}")]
    Setting(&'static str),
    /// The data's shape or labels are past a limit.
    #[error(transparent)]
    Data(#[from] ModelError),
}

/// What happened in a search.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// The best loss after each generation.
    pub losses: Vec<f32>,
    /// Candidates whose fitness was measured.
    pub candidates: usize,
    /// For each kind of mutation, how often it improved the best, and the loss that it took off.
    pub gains: BTreeMap<Mutation, (usize, f32)>,
    /// The functions in use in the first generation.
    pub first: Vec<Primitive>,
    /// The functions in use in the last generation.
    pub last: Vec<Primitive>,
}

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

/// One kind of search, a generation at a time.
trait Population {
    /// Gives the best loss so far.
    fn advance(&mut self, history: &mut History, rng: &mut ChaCha8Rng) -> f32;
    fn primitives(&self) -> Vec<Primitive>;
    fn best(&self) -> Genome;
}

impl Search {
    /// Evolves until `observe`, which is called after each generation, breaks.
    pub fn run(
        &self,
        dataset: &Dataset,
        mut observe: impl FnMut(&History) -> ControlFlow<()>,
    ) -> Result<(Evolved, History), EvolveError> {
        let (input, labels) =
            (dataset.kind().clone(), Dataset::classes(std::slice::from_ref(dataset)));
        model::validate_interface(&input, &labels)?;
        self.check()?;
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        let classes = dataset.class_numbers(&labels).into_iter().flatten();
        let mut samples: Vec<_> =
            classes.enumerate().map(|(index, class)| (dataset.input(index), class)).collect();
        samples.shuffle(&mut rng);
        samples.truncate(self.samples);

        let mut population: Box<dyn Population> = match &self.mode {
            Mode::Chain(settings) => Box::new(chain::Chains::new(self, settings, &samples)),
            Mode::Network { weight } => {
                Box::new(network::Climber::new(self, *weight, &input, labels.len(), &samples))
            }
        };
        let mut history = History::default();
        loop {
            let loss = population.advance(&mut history, &mut rng);
            history.losses.push(loss);
            if history.losses.len() == 1 {
                history.first = population.primitives();
            }
            if observe(&history).is_break() {
                history.last = population.primitives();
                return Ok((Evolved { input, labels, genome: population.best() }, history));
            }
        }
    }

    fn check(&self) -> Result<(), EvolveError> {
        let known = Mutation::all_for(&self.mode);
        let mode_rule = match &self.mode {
            Mode::Chain(chain) => (
                chain.pixel_limit > 0
                    && (0.0..=1.0).contains(&chain.share)
                    && chain.start.as_ref().is_none_or(Chain::is_valid),
                "the pixel limit must be positive, the share from 0 to 1, and a chain at most 128 long",
            ),
            Mode::Network { weight } => (
                (0.001..=100.0).contains(weight) && self.mutations.contains(&Mutation::AddNode),
                "a network needs a weight from 0.001 to 100, and the mutation add-node",
            ),
        };
        let rules = [
            ((1..=100_000).contains(&self.population), "the population must be from 1 to 100,000"),
            (self.samples > 0, "fitness needs a sample"),
            (
                !self.mutations.is_empty() && self.mutations.iter().all(|m| known.contains(m)),
                "a mutation does not apply to this mode",
            ),
            mode_rule,
        ];
        rules
            .into_iter()
            .find(|(holds, _)| !holds)
            .map_or(Ok(()), |(_, rule)| Err(EvolveError::Setting(rule)))
    }
}

impl History {
    fn credit(&mut self, mutation: Mutation, gain: f32) {
        let (count, total) = self.gains.entry(mutation).or_default();
        (*count, *total) = (*count + 1, *total + gain);
    }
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
        valid
            .then_some(evolved)
            .ok_or(crate::format::FormatError::Damaged(FileKind::Evolved).into())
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
