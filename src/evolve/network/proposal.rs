//! Random changes to one node of a network.

use super::{MAX_FUNCTIONS, MAX_PIXELS, Network, Node};
use crate::evolve::mutation::{Mutation, draw, swap_two};
use rand::{RngExt, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

/// A new connection is to a pixel at most this far from one of the node's.
const REACH: usize = 3;

/// A class loses one node, gains one, or both.
pub(super) struct Proposal {
    pub(super) mutation: Mutation,
    pub(super) class: usize,
    pub(super) old: Option<Node>,
    pub(super) new: Option<Node>,
}

pub(super) struct Proposer {
    pub(super) mutations: Vec<Mutation>,
    pub(super) dimensions: [usize; 3],
    /// The pixels that vary, each as often as it is worth trying.
    pub(super) lively: Vec<usize>,
}

impl Proposer {
    pub(super) fn propose(&self, network: &Network, rng: &mut ChaCha8Rng) -> Proposal {
        let class = rng.random_range(..network.nodes.len());
        let mutation = *self.mutations.choose(rng).expect("the search has a mutation");
        let old = match network.nodes[class].choose(rng) {
            Some(old) if mutation != Mutation::AddNode => old,
            // A class that has no node yet can only gain one.
            _ => {
                let new = Some(self.new_node(rng));
                return Proposal { mutation: Mutation::AddNode, class, old: None, new };
            }
        };

        let mut node = old.clone();
        match mutation {
            Mutation::AddConnection => self.connect(&mut node, rng),
            Mutation::RemoveConnection => {
                node.pixels.remove(rng.random_range(..node.pixels.len()));
            }
            Mutation::Swap if rng.random() => swap_two(&mut node.functions, rng),
            Mutation::Swap => swap_two(&mut node.pixels, rng),
            Mutation::Redraw => {
                node.functions.truncate(rng.random_range(..MAX_FUNCTIONS));
                node.functions.push(draw(rng));
            }
            // The child has this node's functions and the pixels of a node of any class.
            Mutation::Crossover => {
                let mate = network.nodes.choose(rng).and_then(|nodes| nodes.choose(rng));
                node.pixels = mate.unwrap_or(old).pixels.clone();
            }
            Mutation::RemoveNode | Mutation::AddNode => node.pixels.clear(),
        }
        let replaces = mutation != Mutation::Crossover;
        Proposal {
            mutation,
            class,
            old: replaces.then(|| old.clone()),
            new: (!node.pixels.is_empty()).then_some(node),
        }
    }

    fn new_node(&self, rng: &mut ChaCha8Rng) -> Node {
        let mut node = Node { pixels: Vec::new(), functions: Vec::new() };
        for _ in 0..rng.random_range(1..=3) {
            node.functions.push(draw(rng));
        }
        for _ in 0..rng.random_range(1..=3) {
            self.connect(&mut node, rng);
        }
        node
    }

    fn connect(&self, node: &mut Node, rng: &mut ChaCha8Rng) {
        let [width, height, channels] = self.dimensions;
        let pixel = match node.pixels.choose(rng).map(|index| index / channels) {
            // A table's columns have no neighbours.
            Some(beside) if height > 1 => {
                let mut near = |at: usize, size: usize| {
                    rng.random_range(at.saturating_sub(REACH)..size.min(at + REACH + 1))
                };
                let row = near(beside / width, height);
                let column = near(beside % width, width);
                let channel = rng.random_range(..channels);
                (row * width + column) * channels + channel
            }
            _ => self.lively.choose(rng).copied().unwrap_or(0),
        };
        node.pixels.insert(rng.random_range(..=node.pixels.len()), pixel);
        node.pixels.truncate(MAX_PIXELS);
    }
}
