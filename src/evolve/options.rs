//! What a user asks of a search, and the search and the limits that follow from it.

use super::{
    chain::{Chain, ChainSettings},
    history::History,
    mutation::Mutation,
    search::{EvolveError, Mode, Search},
};
use std::{num::NonZeroUsize, time::Duration};

/// The length of a run that has no other limit.
const SECONDS: f64 = 60.0;
const PIXEL_LIMIT: usize = 5;
const SHARE: f32 = 0.2;
const WEIGHT: f32 = 0.5;

/// What a user may say about a search.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct SearchOptions {
    /// What to evolve. The default is `network`.
    #[cfg_attr(feature = "cli", arg(long, value_enum))]
    pub mode: Option<ModeName>,
    /// Stop after this long. The default is 60, unless generations are limited.
    #[cfg_attr(feature = "cli", arg(long, value_name = "SECONDS"))]
    #[cfg_attr(
        feature = "cli",
        arg(help = "Stop after this long. The default is 60, unless --generations is given")
    )]
    pub time: Option<f64>,
    /// Stop after this many generations.
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub generations: Option<NonZeroUsize>,
    /// Candidates in a generation. The default is 25 chains or 512 networks.
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub population: Option<usize>,
    /// Training samples that fitness is measured on. The default is 1,000 for chains, else 60,000.
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub samples: Option<usize>,
    /// The mutations to use. The default is all that apply; the original search has `redraw`.
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_delimiter = ','))]
    pub mutations: Vec<Mutation>,
    /// Chain: draw functions until at most this many values are left.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = PIXEL_LIMIT, value_name = "N"))]
    pub pixel_limit: usize,
    /// Chain: the share of a chain that a redraw keeps.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = SHARE))]
    pub share: f32,
    /// Chain: evaluate these functions, or given a time or generations, start from them.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FUNCTIONS"))]
    #[cfg_attr(
        feature = "cli",
        arg(
            help = "Chain: evaluate these functions, or with --time or --generations, start from them"
        )
    )]
    pub chain: Option<Chain>,
    /// Network: the one weight that all nodes share.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = WEIGHT))]
    pub weight: f32,
    /// Seeds every random choice.
    #[cfg_attr(feature = "cli", arg(long, default_value_t = 0))]
    pub seed: u64,
}

/// What to evolve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum ModeName {
    /// For each class, a sum of small functions over chosen pixels.
    Network,
    /// One chain of functions over the whole picture.
    Chain,
}

/// A search ends at whichever of these it reaches first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    generations: Option<NonZeroUsize>,
    seconds: Option<f64>,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self {
            mode: None,
            time: None,
            generations: None,
            population: None,
            samples: None,
            mutations: Vec::new(),
            pixel_limit: PIXEL_LIMIT,
            share: SHARE,
            chain: None,
            weight: WEIGHT,
            seed: 0,
        }
    }
}

impl SearchOptions {
    /// The search, and when to end it.
    pub fn plan(&self) -> Result<(Search, Limits), EvolveError> {
        let mut search = Search { seed: self.seed, ..Search::new(self.to_mode()?) };
        search.population = self.population.unwrap_or(search.population);
        search.samples = self.samples.unwrap_or(search.samples);
        if !self.mutations.is_empty() {
            search.mutations = self.mutations.clone();
        }

        if self.time.is_some_and(|time| time.is_nan() || time < 0.0) {
            return Err(EvolveError::NegativeTime);
        }
        let mut limits = Limits { generations: self.generations, seconds: self.time };
        if self.generations.is_none() && self.time.is_none() {
            limits.seconds = Some(SECONDS);
            // With no limit to search within, a given chain is only evaluated.
            if self.chain.is_some() {
                limits.generations = Some(NonZeroUsize::MIN);
                search.population = 1;
            }
        }
        Ok((search, limits))
    }

    fn to_mode(&self) -> Result<Mode, EvolveError> {
        match (self.mode, &self.chain) {
            (Some(ModeName::Network), Some(_)) => Err(EvolveError::ChainForNetwork),
            (Some(ModeName::Network) | None, None) => Ok(Mode::Network { weight: self.weight }),
            (Some(ModeName::Chain), start) | (None, start @ Some(_)) => {
                let Self { pixel_limit, share, .. } = *self;
                Ok(Mode::Chain(ChainSettings { pixel_limit, share, start: start.clone() }))
            }
        }
    }
}

impl Limits {
    /// How far a search has come, from 0 up to 1, where it should stop.
    pub fn share_done(&self, history: &History, elapsed: Duration) -> f64 {
        let of_generations =
            self.generations.map_or(0.0, |most| history.generations() as f64 / most.get() as f64);
        let of_time = self.seconds.map_or(0.0, |most| elapsed.as_secs_f64() / most);
        of_generations.max(of_time).min(1.0)
    }
}
