//! The search for networks: each generation's candidates are one change away from the best.
//!
//! A change moves one class's scores, so its effect on softmax cross-entropy is cheap to estimate
//! from the loss's first two derivatives. All candidates are tried on a few samples, the better
//! ones on more, and the best are taken if the true loss over all samples falls.

use super::{
    Column, Network, PAGE, Page,
    proposal::{Proposal, Proposer},
};
use crate::{
    evolve::{
        Genome, History, Population, Primitive, Search,
        primitive::{LANES, Values},
    },
    input::InputKind,
};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

/// For each round of trials, the pages that it uses and one in how many candidates it passes on.
const TRIALS: [(usize, usize); 2] = [(4, 8), (32, 8)];
/// What each connection must take off the total loss, so that the network does not learn noise.
const CONNECTION_COST: f32 = 0.5;
/// A change that moves a score by more than this is wild, and would overflow.
const MAX_CHANGE: f32 = 8.0;

pub(in crate::evolve) struct Climber {
    network: Network,
    proposer: Proposer,
    population: usize,
    sheets: Vec<Sheet>,
    loss: f64,
}

/// A page of samples, and what the network says about them.
struct Sheet {
    page: Page,
    classes: Column,
    /// By class.
    probabilities: Vec<Column>,
}

impl Climber {
    pub(in crate::evolve) fn new(
        search: &Search,
        weight: f32,
        kind: &InputKind,
        classes: usize,
        samples: &[(&[u8], usize)],
    ) -> Self {
        let sheet = |samples: &[(&[u8], usize)]| Sheet {
            page: Page::new(&samples.iter().map(|sample| sample.0).collect::<Vec<_>>()),
            classes: std::array::from_fn(|group| {
                Values::from_array(std::array::from_fn(|lane| {
                    samples[(group * LANES + lane) % samples.len()].1 as f32
                }))
            }),
            probabilities: vec![[Values::splat(1.0 / classes as f32); PAGE / LANES]; classes],
        };
        let sheets: Vec<_> = samples.par_chunks(PAGE).map(sheet).collect();
        let changes =
            |bytes: &[u8; PAGE]| bytes.windows(2).filter(|pair| pair[0] != pair[1]).count();
        let lively = sheets[0]
            .page
            .0
            .iter()
            .enumerate()
            .flat_map(|(pixel, bytes)| std::iter::repeat_n(pixel, changes(bytes).div_ceil(32)));
        Self {
            network: Network { weight, nodes: vec![Vec::new(); classes] },
            proposer: Proposer {
                mutations: search.mutations.clone(),
                dimensions: kind.dimensions(),
                lively: lively.collect(),
            },
            population: search.population,
            loss: libm::log(classes as f64),
            sheets,
        }
    }

    /// How a proposal would move its class's score on one page.
    fn change(&self, proposal: &Proposal, sheet: &Sheet) -> Column {
        let mut change = Column::default();
        proposal
            .old
            .iter()
            .for_each(|node| node.add_to(&mut change, -self.network.weight, &sheet.page));
        proposal
            .new
            .iter()
            .for_each(|node| node.add_to(&mut change, self.network.weight, &sheet.page));
        change
    }

    /// An estimate, from some pages, of how much a proposal would lower the total loss.
    fn promise(&self, proposal: &Proposal, first: usize, pages: usize) -> f32 {
        let (mut gain, mut moved) = (Values::ZERO, Values::ZERO);
        let pages = pages.min(self.sheets.len());
        for sheet in self.sheets.iter().cycle().skip(first).take(pages) {
            for ((change, &p), truth) in self
                .change(proposal, sheet)
                .into_iter()
                .zip(&sheet.probabilities[proposal.class])
                .zip(sheet.truths(proposal.class))
            {
                gain += change * (truth - p - change * p * (Values::ONE - p) * 0.5);
                moved = moved.fast_max(change.abs());
            }
        }
        let is_tame =
            moved.to_array().iter().all(|&change| change <= MAX_CHANGE) && total(moved) > 0.0;
        if is_tame {
            total(gain) * self.sheets.len() as f32 / pages as f32 - proposal.cost()
        } else {
            f32::MIN
        }
    }

    /// Takes a proposal if it lowers the true loss, and says by how much.
    fn attempt(&mut self, proposal: Proposal) -> Option<f32> {
        let nodes = &self.network.nodes[proposal.class];
        // An earlier proposal of this generation may have changed the same node.
        let place = proposal
            .old
            .as_ref()
            .map(|old| nodes.iter().position(|node| node == old).ok_or(()))
            .transpose()
            .ok()?;
        let outcomes = self.sheets.par_iter().map(|sheet| {
            let (mut factors, mut gain) = (self.change(&proposal, sheet), Values::ZERO);
            let is_tame =
                factors.iter().all(|change| change.abs().simd_le(Values::splat(MAX_CHANGE)).all());
            for ((factor, &p), truth) in factors
                .iter_mut()
                .zip(&sheet.probabilities[proposal.class])
                .zip(sheet.truths(proposal.class))
            {
                let change = std::mem::replace(factor, factor.exp());
                gain += truth * change - (Values::ONE + p * (*factor - 1.0)).ln();
            }
            is_tame.then_some((factors, f64::from(total(gain))))
        });
        let outcomes: Vec<_> = outcomes.collect::<Option<_>>()?;
        let gain: f64 = outcomes.iter().map(|(_, gain)| gain).sum();
        if gain <= proposal.cost().into() {
            return None;
        }

        self.sheets
            .par_iter_mut()
            .zip(outcomes)
            .for_each(|(sheet, (factors, _))| sheet.reweigh(proposal.class, &factors));
        let nodes = &mut self.network.nodes[proposal.class];
        place.into_iter().for_each(|place| _ = nodes.swap_remove(place));
        nodes.extend(proposal.new);
        let gain = gain / (self.sheets.len() * PAGE) as f64;
        self.loss -= gain;
        Some(gain as f32)
    }
}

impl Sheet {
    /// 1 for the samples of a class, and 0 for the others.
    fn truths(&self, class: usize) -> impl Iterator<Item = Values> {
        self.classes
            .iter()
            .map(move |classes| classes.simd_eq(Values::splat(class as f32)) & Values::ONE)
    }

    /// Multiplies one class's odds.
    fn reweigh(&mut self, class: usize, factors: &Column) {
        for (group, factor) in factors.iter().enumerate() {
            self.probabilities[class][group] *= *factor;
            let scale = Values::ONE
                / self.probabilities.iter().fold(Values::ZERO, |sum, column| sum + column[group]);
            // The floor keeps clear of subnormal numbers.
            self.probabilities.iter_mut().for_each(|column| {
                column[group] = (column[group] * scale).fast_max(Values::splat(1e-20))
            });
        }
    }
}

impl Proposal {
    fn cost(&self) -> f32 {
        let connections = |node: &Option<super::Node>| {
            node.as_ref().map_or(0, |node| node.pixels.len() + 1) as f32
        };
        CONNECTION_COST * (connections(&self.new) - connections(&self.old))
    }
}

impl Population for Climber {
    fn advance(&mut self, history: &mut History, rng: &mut ChaCha8Rng) -> f32 {
        let mut proposals: Vec<_> =
            (0..self.population).map(|_| self.proposer.propose(&self.network, rng)).collect();
        history.candidates += proposals.len();
        for (pages, one_in) in TRIALS {
            let (first, passed) =
                (rng.random_range(..self.sheets.len()), proposals.len().div_ceil(one_in));
            let mut tried: Vec<_> = proposals
                .into_par_iter()
                .map(|proposal| (self.promise(&proposal, first, pages), proposal))
                .collect();
            tried.sort_by(|a, b| b.0.total_cmp(&a.0));
            proposals = tried
                .into_iter()
                .take(passed)
                .filter(|(promise, _)| *promise > 0.0)
                .map(|(_, proposal)| proposal)
                .collect();
        }
        for proposal in proposals {
            let mutation = proposal.mutation;
            self.attempt(proposal).into_iter().for_each(|gain| history.credit(mutation, gain));
        }
        self.loss as f32
    }

    fn primitives(&self) -> Vec<Primitive> {
        self.network.nodes.iter().flatten().flat_map(|node| &node.functions).copied().collect()
    }

    fn best(&self) -> Genome {
        Genome::Network(self.network.clone())
    }
}

/// In a fixed order, whatever the CPU.
fn total(values: Values) -> f32 {
    values.to_array().iter().sum()
}
