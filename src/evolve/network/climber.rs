//! The search for networks: each generation's candidates are one change away from the best.
//!
//! A change moves one class's scores, so its effect on softmax cross-entropy is cheap to estimate
//! from the loss's first two derivatives. All candidates are tried on a few samples, the better
//! ones on more, and the best are taken if the true loss over all samples falls.

use super::{
    Column, Network, Node, PAGE, Page,
    proposal::{Proposal, Proposer},
};
use crate::{
    evolve::{
        history::{History, Population},
        mutation::Mutation,
        primitive::{LANES, Primitive, Values},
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

/// What a proposal would do on one sheet.
struct Effect {
    /// By how much each sample's odds for the proposal's class would be multiplied.
    factors: Column,
    /// Off the total loss.
    gain: f32,
}

impl Climber {
    pub(in crate::evolve) fn new(
        weight: f32,
        population: usize,
        mutations: &[Mutation],
        kind: &InputKind,
        classes: usize,
        samples: &[(&[u8], usize)],
    ) -> Self {
        let sheets: Vec<_> =
            samples.par_chunks(PAGE).map(|samples| Sheet::new(samples, classes)).collect();
        Self {
            network: Network { weight, nodes: vec![Vec::new(); classes] },
            proposer: Proposer {
                mutations: mutations.to_vec(),
                dimensions: kind.dimensions(),
                lively: lively_pixels(&sheets[0].page),
            },
            population,
            loss: libm::log(classes as f64),
            sheets,
        }
    }

    /// How a proposal would move its class's score on one page.
    fn change(&self, proposal: &Proposal, sheet: &Sheet) -> Column {
        let mut change = Column::default();
        if let Some(node) = &proposal.old {
            node.add_to(&mut change, -self.network.weight, &sheet.page);
        }
        if let Some(node) = &proposal.new {
            node.add_to(&mut change, self.network.weight, &sheet.page);
        }
        change
    }

    /// The best `passed` proposals on some pages from `first` on, without any that promise nothing.
    fn trial(
        &self,
        proposals: Vec<Proposal>,
        first: usize,
        pages: usize,
        passed: usize,
    ) -> Vec<Proposal> {
        let judge = |proposal| (self.promise(&proposal, first, pages), proposal);
        let mut tried: Vec<_> = proposals.into_par_iter().map(judge).collect();
        tried.sort_by(|a, b| b.0.total_cmp(&a.0));
        tried.truncate(passed);
        tried.retain(|(promise, _)| *promise > 0.0);
        tried.into_iter().map(|(_, proposal)| proposal).collect()
    }

    /// An estimate, from some pages, of how much a proposal would lower the total loss.
    fn promise(&self, proposal: &Proposal, first: usize, pages: usize) -> f32 {
        let pages = pages.min(self.sheets.len());
        let mut gain = Values::ZERO;
        let mut moved = Values::ZERO;
        for sheet in self.sheets.iter().cycle().skip(first).take(pages) {
            let changes = self.change(proposal, sheet);
            for (change, (p, truth)) in changes.into_iter().zip(sheet.standing(proposal.class)) {
                let slope = truth - p;
                let bend = change * p * (Values::ONE - p) * 0.5;
                gain += change * (slope - bend);
                moved = moved.fast_max(change.abs());
            }
        }
        let is_tame = moved.to_array().iter().all(|&change| change <= MAX_CHANGE);
        if is_tame && total(moved) > 0.0 {
            total(gain) * self.sheets.len() as f32 / pages as f32 - proposal.cost()
        } else {
            f32::MIN
        }
    }

    /// A proposal's true effect, unless it is wild.
    fn effect(&self, proposal: &Proposal, sheet: &Sheet) -> Option<Effect> {
        let changes = self.change(proposal, sheet);
        if !changes.iter().all(|change| change.abs().simd_le(Values::splat(MAX_CHANGE)).all()) {
            return None;
        }
        let mut factors = Column::default();
        let mut gain = Values::ZERO;
        for (group, (p, truth)) in sheet.standing(proposal.class).enumerate() {
            factors[group] = changes[group].exp();
            let all_odds = Values::ONE + p * (factors[group] - 1.0);
            gain += truth * changes[group] - all_odds.ln();
        }
        Some(Effect { factors, gain: total(gain) })
    }

    /// Takes a proposal if it lowers the true loss, and says by how much.
    fn attempt(&mut self, proposal: Proposal) -> Option<f32> {
        let class = proposal.class;
        let replaced = match &proposal.old {
            // An earlier proposal of this generation may have changed the same node.
            Some(old) => Some(self.network.nodes[class].iter().position(|node| node == old)?),
            None => None,
        };
        let effects = self.sheets.par_iter().map(|sheet| self.effect(&proposal, sheet));
        let effects: Vec<_> = effects.collect::<Option<_>>()?;
        let gain: f64 = effects.iter().map(|effect| f64::from(effect.gain)).sum();
        if gain <= proposal.cost().into() {
            return None;
        }

        let sheets = self.sheets.par_iter_mut().zip(effects);
        sheets.for_each(|(sheet, effect)| sheet.reweigh(class, &effect.factors));
        let nodes = &mut self.network.nodes[class];
        if let Some(place) = replaced {
            nodes.swap_remove(place);
        }
        if let Some(node) = proposal.new {
            nodes.push(node);
        }
        let gain = gain / (self.sheets.len() * PAGE) as f64;
        self.loss -= gain;
        Some(gain as f32)
    }
}

/// Each pixel, once for every 32 times that it changes from one sample to the next.
fn lively_pixels(page: &Page) -> Vec<usize> {
    let mut lively = Vec::new();
    for (pixel, bytes) in page.0.iter().enumerate() {
        let changes = bytes.windows(2).filter(|pair| pair[0] != pair[1]).count();
        lively.extend(std::iter::repeat_n(pixel, changes.div_ceil(32)));
    }
    lively
}

impl Sheet {
    /// Before there is any node, all classes are alike.
    fn new(samples: &[(&[u8], usize)], classes: usize) -> Self {
        let inputs: Vec<_> = samples.iter().map(|&(input, _)| input).collect();
        let class_of = |sample: usize| samples[sample % samples.len()].1 as f32;
        let of_group = |group: usize| {
            Values::from_array(std::array::from_fn(|lane| class_of(group * LANES + lane)))
        };
        Self {
            page: Page::new(&inputs),
            classes: std::array::from_fn(of_group),
            probabilities: vec![[Values::splat(1.0 / classes as f32); PAGE / LANES]; classes],
        }
    }

    /// A class's probability, and what it should be: 1 for its own samples, and 0 for the others.
    fn standing(&self, class: usize) -> impl Iterator<Item = (Values, Values)> {
        let truth =
            move |classes: &Values| classes.simd_eq(Values::splat(class as f32)) & Values::ONE;
        self.probabilities[class].iter().copied().zip(self.classes.iter().map(truth))
    }

    /// Multiplies one class's odds.
    fn reweigh(&mut self, class: usize, factors: &Column) {
        for (group, factor) in factors.iter().enumerate() {
            self.probabilities[class][group] *= *factor;
            let all_odds =
                self.probabilities.iter().fold(Values::ZERO, |sum, column| sum + column[group]);
            let scale = Values::ONE / all_odds;
            for column in &mut self.probabilities {
                // The floor keeps clear of subnormal numbers.
                column[group] = (column[group] * scale).fast_max(Values::splat(1e-20));
            }
        }
    }
}

impl Proposal {
    fn cost(&self) -> f32 {
        let connections =
            |node: &Option<Node>| node.as_ref().map_or(0, |node| node.pixels.len() + 1) as f32;
        CONNECTION_COST * (connections(&self.new) - connections(&self.old))
    }
}

impl Population for Climber {
    type Member = Network;

    fn advance(&mut self, history: &mut History, rng: &mut ChaCha8Rng) -> f32 {
        let mut proposals: Vec<_> =
            (0..self.population).map(|_| self.proposer.propose(&self.network, rng)).collect();
        history.candidates += proposals.len();
        for (pages, one_in) in TRIALS {
            let first = rng.random_range(..self.sheets.len());
            let passed = proposals.len().div_ceil(one_in);
            proposals = self.trial(proposals, first, pages, passed);
        }
        for proposal in proposals {
            let mutation = proposal.mutation;
            if let Some(gain) = self.attempt(proposal) {
                history.credit(mutation, gain);
            }
        }
        self.loss as f32
    }

    fn primitives(&self) -> Vec<Primitive> {
        self.network.nodes.iter().flatten().flat_map(|node| &node.functions).copied().collect()
    }

    fn best(self) -> Network {
        self.network
    }
}

/// In a fixed order, whatever the CPU.
fn total(values: Values) -> f32 {
    values.to_array().iter().sum()
}
