//! The settings of a search, and its loop over generations.

use super::{
    Evolved, Genome,
    chain::{Chain, ChainSettings, Chains},
    history::{History, Population},
    mutation::Mutation,
    network::Climber,
};
use crate::{
    input::{Dataset, Task},
    model::{self, ModelError},
};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use std::ops::ControlFlow;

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
    /// The labels are measurements.
    #[error("this is a regression, and evolution finds only classifiers")]
    Regression,
    /// A setting is out of range.
    #[error("{0}")]
    Setting(&'static str),
    /// A search for networks was given a chain.
    #[error("a search for networks cannot start from a chain")]
    ChainForNetwork,
    /// The time limit is below zero, or not a number.
    #[error("the time cannot be negative")]
    NegativeTime,
    /// The data's shape or labels are past a limit.
    #[error(transparent)]
    Data(#[from] ModelError),
}

impl Mode {
    /// The mutations that apply.
    pub fn mutations(&self) -> Vec<Mutation> {
        use Mutation::*;

        let mut all = vec![Redraw, Swap, Crossover];
        if let Self::Network { .. } = self {
            all.extend([AddNode, RemoveNode, AddConnection, RemoveConnection]);
        }
        all
    }
}

impl Search {
    /// The usual search in a mode.
    pub fn new(mode: Mode) -> Self {
        // A chain reads every pixel of every sample, and a network's candidate only a few.
        let (population, samples) = match mode {
            Mode::Chain(_) => (25, 1000),
            Mode::Network { .. } => (512, 60_000),
        };
        Self { population, samples, mutations: mode.mutations(), seed: 0, mode }
    }

    /// Evolves until `observe`, which is called after each generation, breaks.
    pub fn run(
        &self,
        dataset: &Dataset,
        observe: impl FnMut(&History) -> ControlFlow<()>,
    ) -> Result<(Evolved, History), EvolveError> {
        if Task::of(std::slice::from_ref(dataset)) == Task::Regression {
            return Err(EvolveError::Regression);
        }
        let input = dataset.kind().clone();
        let labels = Dataset::classes(std::slice::from_ref(dataset));
        model::validate_interface(&input, &labels)?;
        self.check()?;

        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        let classes = dataset.class_numbers(&labels).into_iter().flatten();
        let mut samples: Vec<_> = dataset.inputs().chunks(input.bytes()).zip(classes).collect();
        samples.shuffle(&mut rng);
        samples.truncate(self.samples);

        let Self { population, mutations, .. } = self;
        let (genome, history) = match &self.mode {
            Mode::Chain(settings) => {
                let chains = Chains::new(settings, *population, mutations, &samples);
                let (chain, history) = evolve(chains, &mut rng, observe);
                (Genome::Chain(chain), history)
            }
            Mode::Network { weight } => {
                let climber =
                    Climber::new(*weight, *population, mutations, &input, labels.len(), &samples);
                let (network, history) = evolve(climber, &mut rng, observe);
                (Genome::Network(network), history)
            }
        };
        Ok((Evolved { input, labels, genome }, history))
    }

    fn check(&self) -> Result<(), EvolveError> {
        let is_bounded = (1..=100_000).contains(&self.population);
        require(is_bounded, "the population must be from 1 to 100,000")?;
        require(self.samples > 0, "fitness needs a sample")?;
        let known = self.mode.mutations();
        let all_apply = self.mutations.iter().all(|mutation| known.contains(mutation));
        require(all_apply && !self.mutations.is_empty(), "a mutation does not apply to this mode")?;
        match &self.mode {
            Mode::Chain(ChainSettings { pixel_limit, share, start }) => require(
                *pixel_limit > 0
                    && (0.0..=1.0).contains(share)
                    && start.as_ref().is_none_or(Chain::is_valid),
                "the pixel limit must be positive, the share from 0 to 1, and a chain at most 128 long",
            ),
            Mode::Network { weight } => require(
                (0.001..=100.0).contains(weight) && self.mutations.contains(&Mutation::AddNode),
                "a network needs a weight from 0.001 to 100, and the mutation add-node",
            ),
        }
    }
}

fn evolve<P: Population>(
    mut population: P,
    rng: &mut ChaCha8Rng,
    mut observe: impl FnMut(&History) -> ControlFlow<()>,
) -> (P::Member, History) {
    let mut history = History::default();
    loop {
        let loss = population.advance(&mut history, rng);
        history.losses.push(loss);
        if history.generations() == 1 {
            history.first = population.primitives();
        }
        if observe(&history).is_break() {
            history.last = population.primitives();
            return (population.best(), history);
        }
    }
}

fn require(holds: bool, rule: &'static str) -> Result<(), EvolveError> {
    if holds { Ok(()) } else { Err(EvolveError::Setting(rule)) }
}
