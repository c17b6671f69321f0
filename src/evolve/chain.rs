//! The original search: whole pictures go through one chain of functions.

use super::{
    history::{History, Population},
    mutation::{Mutation, draw, swap_two},
    primitive::{LANES, Primitive, Values, mean_after, scaled},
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
        let endless = functions.into_iter().chain(std::iter::repeat_with(|| draw(rng)));
        let mut needed = Vec::new();
        for function in endless.take(MAX_LENGTH) {
            if length <= limit {
                break;
            }
            length = function.length_after(length);
            needed.push(function);
        }
        Self(needed)
    }
}

/// For each byte, its value in each of up to [`LANES`] inputs, which are repeated to fill them.
fn transposed(inputs: &[&[u8]]) -> Vec<Values> {
    (0..inputs[0].len())
        .map(|at| scaled(std::array::from_fn(|lane| inputs[lane % inputs.len()][at])))
        .collect()
}

pub(super) struct Chains<'a> {
    settings: &'a ChainSettings,
    size: usize,
    mutations: &'a [Mutation],
    samples: Vec<Group>,
    /// From the lowest loss up.
    ranked: Vec<Judged>,
}

/// Up to [`LANES`] samples.
struct Group {
    inputs: Vec<Values>,
    class_numbers: Vec<f32>,
}

struct Candidate {
    chain: Chain,
    /// What made it from its parent, if it has one.
    mutation: Option<Mutation>,
}

struct Judged {
    candidate: Candidate,
    loss: f32,
}

impl<'a> Chains<'a> {
    pub(super) fn new(
        settings: &'a ChainSettings,
        size: usize,
        mutations: &'a [Mutation],
        samples: &[(&[u8], usize)],
    ) -> Self {
        let group = |samples: &[(&[u8], usize)]| {
            let (inputs, class_numbers): (Vec<_>, _) =
                samples.iter().map(|&(input, class)| (input, class as f32)).unzip();
            Group { inputs: transposed(&inputs), class_numbers }
        };
        let samples = samples.chunks(LANES).map(group).collect();
        Self { settings, size, mutations, samples, ranked: Vec::new() }
    }

    /// The mean squared error against the class's number.
    fn loss(&self, chain: &Chain) -> f32 {
        let squared_error =
            |(guess, class): (&f32, &f32)| f64::from((guess - class) * (guess - class));
        let mut values = Vec::new();
        let mut total = 0.0;
        let mut count = 0;
        for Group { inputs, class_numbers } in &self.samples {
            values.clone_from(inputs);
            let guesses = mean_after(&chain.0, &mut values).to_array();
            total += guesses.iter().zip(class_numbers).map(squared_error).sum::<f64>();
            count += class_numbers.len();
        }
        (total / count as f64) as f32
    }

    /// A child of each chain in the top half, and new chains to fill all but the best one's place.
    fn offspring(&self, rng: &mut ChaCha8Rng) -> Vec<Candidate> {
        let is_first = self.ranked.is_empty();
        let mut born = Vec::new();
        if is_first && let Some(chain) = &self.settings.start {
            born.push(Candidate { chain: chain.clone(), mutation: None });
        }
        for parent in &self.ranked[..self.ranked.len() / 2] {
            let mutation = *self.mutations.choose(rng).expect("the search has a mutation");
            let functions = self.mutated(parent.functions(), mutation, rng);
            born.push(Candidate { chain: self.finished(functions, rng), mutation: Some(mutation) });
        }
        let places = if is_first { self.size } else { self.size - 1 };
        while born.len() < places {
            born.push(Candidate { chain: self.finished(Vec::new(), rng), mutation: None });
        }
        born
    }

    fn mutated(
        &self,
        parent: &[Primitive],
        mutation: Mutation,
        rng: &mut ChaCha8Rng,
    ) -> Vec<Primitive> {
        let mut functions = parent.to_vec();
        match mutation {
            Mutation::Swap => swap_two(&mut functions, rng),
            Mutation::Crossover => {
                let top_half = self.ranked.len().div_ceil(2);
                let mate = self.ranked[rng.random_range(..top_half)].functions();
                functions.truncate(rng.random_range(..=parent.len()));
                functions.extend(&mate[rng.random_range(..=mate.len())..]);
            }
            // A redraw. Finishing the chain draws the rest.
            _ => functions.truncate((self.settings.share * parent.len() as f32).round() as usize),
        }
        functions
    }

    fn finished(&self, functions: Vec<Primitive>, rng: &mut ChaCha8Rng) -> Chain {
        Chain::finished(functions, self.samples[0].inputs.len(), self.settings.pixel_limit, rng)
    }
}

impl Judged {
    fn functions(&self) -> &[Primitive] {
        &self.candidate.chain.0
    }
}

impl Population for Chains<'_> {
    type Member = Chain;

    /// The best stays as it is, the top half carries on changed, and the rest are new.
    fn advance(&mut self, history: &mut History, rng: &mut ChaCha8Rng) -> f32 {
        let born = self.offspring(rng);
        history.candidates += born.len();
        let judge = |candidate: Candidate| Judged { loss: self.loss(&candidate.chain), candidate };
        let judged: Vec<_> = born.into_par_iter().map(judge).collect();

        let loss_before = self.ranked.first().map(|best| best.loss);
        self.ranked.truncate(1);
        self.ranked.extend(judged);
        self.ranked.sort_by(|a, b| a.loss.total_cmp(&b.loss));

        let best = &self.ranked[0];
        if let Some(before) = loss_before
            && let Some(mutation) = best.candidate.mutation
            && best.loss < before
        {
            history.credit(mutation, before - best.loss);
        }
        best.loss
    }

    fn primitives(&self) -> Vec<Primitive> {
        self.ranked.iter().flat_map(Judged::functions).copied().collect()
    }

    fn best(mut self) -> Chain {
        self.ranked.swap_remove(0).candidate.chain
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
