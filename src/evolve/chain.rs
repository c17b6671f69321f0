//! The original search: whole pictures go through one chain of functions.

use super::{
    Genome, History, Mutation, Population, Primitive, Search,
    mutation::{draw, swap_two},
    primitive::{LANES, Values, mean_after, scaled},
};
use rand::{RngExt, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::{fmt, str::FromStr};

/// A chain that has not shrunk its input by now ends anyway, and its mean is taken all the same.
const MAX_LENGTH: usize = 128;

/// Functions, applied in order. The mean of what is left is the guess of the class's number.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain(pub(super) Vec<Primitive>);

/// The settings of a search for chains.
#[derive(Clone, Debug)]
pub struct ChainSettings {
    /// Functions are drawn until no more than this many values are left.
    pub pixel_limit: usize,
    /// The share of a chain that a redraw keeps.
    pub share: f32,
    /// A chain to put in the first generation, just as it is.
    pub start: Option<Chain>,
}

impl Chain {
    pub(super) fn is_valid(&self) -> bool {
        self.0.len() <= MAX_LENGTH
    }

    pub(super) fn guesses(&self, inputs: &[&[u8]]) -> Vec<f32> {
        let groups = inputs
            .par_chunks(LANES)
            .map(|inputs| mean_after(&self.0, &mut transposed(inputs)).to_array());
        groups.collect::<Vec<_>>().as_flattened()[..inputs.len()].to_vec()
    }

    /// Cuts `functions` off, or draws more, so that they end just as few enough values are left.
    fn finished(
        functions: Vec<Primitive>,
        mut length: usize,
        limit: usize,
        rng: &mut ChaCha8Rng,
    ) -> Self {
        let endless =
            functions.into_iter().chain(std::iter::repeat_with(|| draw(rng))).take(MAX_LENGTH);
        let needed = |function: &Primitive| {
            let after = function.length_after(length);
            std::mem::replace(&mut length, after) > limit
        };
        Self(endless.take_while(needed).collect())
    }
}

fn transposed(inputs: &[&[u8]]) -> Vec<Values> {
    (0..inputs[0].len())
        .map(|at| scaled(std::array::from_fn(|lane| inputs[lane % inputs.len()][at])))
        .collect()
}

pub(super) struct Chains<'a> {
    search: &'a Search,
    settings: &'a ChainSettings,
    /// Groups of samples, and their classes' numbers.
    samples: Vec<(Vec<Values>, Vec<f32>)>,
    /// From the lowest loss up.
    ranked: Vec<(f32, Chain)>,
}

impl<'a> Chains<'a> {
    pub(super) fn new(
        search: &'a Search,
        settings: &'a ChainSettings,
        samples: &[(&[u8], usize)],
    ) -> Self {
        let group = |samples: &[(&[u8], usize)]| {
            let (inputs, classes): (Vec<_>, _) =
                samples.iter().map(|&(input, class)| (input, class as f32)).unzip();
            (transposed(&inputs), classes)
        };
        Self {
            search,
            settings,
            samples: samples.chunks(LANES).map(group).collect(),
            ranked: Vec::new(),
        }
    }

    /// The mean squared error against the class's number.
    fn loss(&self, chain: &Chain) -> f32 {
        let (mut values, mut total, mut count) = (Vec::new(), 0.0, 0);
        for (inputs, classes) in &self.samples {
            values.clone_from(inputs);
            let guesses = mean_after(&chain.0, &mut values).to_array();
            total += guesses
                .iter()
                .zip(classes)
                .map(|(guess, class)| f64::from((guess - class) * (guess - class)))
                .sum::<f64>();
            count += classes.len();
        }
        (total / count as f64) as f32
    }

    fn child(
        &self,
        Chain(parent): &Chain,
        mutation: Mutation,
        rng: &mut ChaCha8Rng,
    ) -> Vec<Primitive> {
        let mut functions = parent.clone();
        match mutation {
            Mutation::Swap => swap_two(&mut functions, rng),
            Mutation::Crossover => {
                let (_, Chain(mate)) =
                    &self.ranked[rng.random_range(..self.ranked.len().div_ceil(2))];
                functions.truncate(rng.random_range(..=parent.len()));
                functions.extend(&mate[rng.random_range(..=mate.len())..]);
            }
            _ => functions.truncate((self.settings.share * parent.len() as f32).round() as usize),
        }
        functions
    }
}

impl Population for Chains<'_> {
    /// The best stays as it is, the top half carries on changed, and the rest are new.
    fn advance(&mut self, history: &mut History, rng: &mut ChaCha8Rng) -> f32 {
        let (length, limit) = (self.samples[0].0.len(), self.settings.pixel_limit);
        let mut born: Vec<_> = self
            .settings
            .start
            .iter()
            .filter(|_| self.ranked.is_empty())
            .map(|chain| (None, chain.clone()))
            .collect();
        for (_, parent) in &self.ranked[..self.ranked.len() / 2] {
            let mutation = *self.search.mutations.choose(rng).expect("the search has a mutation");
            born.push((
                Some(mutation),
                Chain::finished(self.child(parent, mutation, rng), length, limit, rng),
            ));
        }
        self.ranked.truncate(1);
        born.resize_with(self.search.population - self.ranked.len(), || {
            (None, Chain::finished(Vec::new(), length, limit, rng))
        });

        history.candidates += born.len();
        let mut judged: Vec<_> = born
            .into_par_iter()
            .map(|(mutation, chain)| (self.loss(&chain), mutation, chain))
            .collect();
        judged.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let (Some((loss, Some(mutation), _)), Some((best, _))) =
            (judged.first(), self.ranked.first())
            && loss < best
        {
            history.credit(*mutation, best - loss);
        }
        self.ranked.extend(judged.into_iter().map(|(loss, _, chain)| (loss, chain)));
        self.ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.ranked[0].0
    }

    fn primitives(&self) -> Vec<Primitive> {
        self.ranked.iter().flat_map(|(_, chain)| &chain.0).copied().collect()
    }

    fn best(&self) -> Genome {
        Genome::Chain(self.ranked[0].1.clone())
    }
}

impl fmt::Display for Chain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(|function| function.name()).collect::<Vec<_>>().join(","))
    }
}

impl FromStr for Chain {
    type Err = String;

    /// Names with anything between them, so a Python list can be pasted as it is.
    fn from_str(text: &str) -> Result<Self, String> {
        let names = text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
        names.filter(|name| !name.is_empty()).map(str::parse).collect::<Result<_, _>>().map(Self)
    }
}
