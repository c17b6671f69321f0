//! Cuts a tree into pieces that each read few enough wires to be a filter.
//!
//! A piece is a node and some of its descendants. One of its wires says that the path reaches that
//! node. It gives a leaf's numbers if the path ends inside it, and zeros otherwise, so the pieces of
//! a tree add up to the tree.
//!
//! What counts is distinct wires, not nodes. An oblivious tree makes one test on each level, and so
//! stays whole.

use super::{
    ensemble::{Node, Tree},
    logic::{ALWAYS, Logic, NEVER, Ranks, not},
};
use crate::model::{Literal, Wire};
use std::mem;

/// A tree's pieces, and what it takes to follow a path through one.
pub(super) struct CutTree {
    pub(super) pieces: Vec<Piece>,
    /// By node: whether its test passes.
    passes: Vec<Literal>,
    /// By node.
    starts_piece: Vec<bool>,
}

pub(super) struct Piece {
    root: usize,
    reached: Literal,
    pub(super) wires: Vec<Wire>,
}

/// What a node and the descendants that are still joined to it hold.
#[derive(Clone, Default)]
struct Joined {
    wires: Vec<Wire>,
    /// A piece with no leaf, or only zeros, needs no filter.
    adds_something: bool,
}

impl CutTree {
    pub(super) fn new(tree: &Tree, fan_in: usize, ranks: &Ranks, logic: &mut Logic) -> Self {
        let literal_of = |node: &Node| match node {
            Node::Leaf(_) => NEVER,
            Node::Split { test, .. } => logic.passes(test, ranks),
        };
        let passes: Vec<_> = tree.nodes.iter().map(literal_of).collect();
        let roots = choose_roots(tree, &passes, fan_in);
        let starts_piece = roots.iter().map(Option::is_some).collect();
        let reached = reach_roots(tree, &passes, &roots, logic);

        let mut pieces = Vec::new();
        for (root, joined) in roots.into_iter().enumerate() {
            if let Some(Joined { mut wires, adds_something: true }) = joined {
                add_wires(&mut wires, &[reached[root].wire]);
                pieces.push(Piece { root, reached: reached[root], wires });
            }
        }
        Self { pieces, passes, starts_piece }
    }

    /// The leaf of `piece` at which the path ends, given which literals hold.
    pub(super) fn leaf<'a>(
        &self,
        tree: &'a Tree,
        piece: &Piece,
        holds: impl Fn(Literal) -> bool,
    ) -> Option<&'a [f64]> {
        if !holds(piece.reached) {
            return None;
        }
        let mut at = piece.root;
        loop {
            match &tree.nodes[at] {
                Node::Leaf(numbers) => return Some(numbers),
                Node::Split { children, .. } => at = children[usize::from(holds(self.passes[at]))],
            }
            if self.starts_piece[at] {
                return None;
            }
        }
    }
}

/// By node, the piece that starts there.
///
/// From the leaves up, a node keeps its children while their wires fit, and else cuts off the one
/// with more. Where no wire repeats, that gives the fewest pieces.
fn choose_roots(tree: &Tree, passes: &[Literal], fan_in: usize) -> Vec<Option<Joined>> {
    let mut joined = vec![Joined::default(); tree.nodes.len()];
    let mut roots = vec![None; tree.nodes.len()];
    for (at, node) in tree.nodes.iter().enumerate().rev() {
        let mut children = match node {
            Node::Split { children, .. } => *children,
            Node::Leaf(numbers) => {
                joined[at].adds_something = numbers.iter().any(|&number| number != 0.0);
                continue;
            }
        };
        // Every path reaches the tree's root, so that piece has a wire to spare.
        let room = if at == 0 { fan_in } else { fan_in - 1 };
        add_wires(&mut joined[at].wires, &[passes[at].wire]);
        children.sort_by_key(|&child| joined[child].wires.len());
        for child in children {
            let below = mem::take(&mut joined[child]);
            let mut wires = joined[at].wires.clone();
            add_wires(&mut wires, &below.wires);
            if wires.len() <= room {
                joined[at].wires = wires;
                joined[at].adds_something |= below.adds_something;
            } else {
                roots[child] = Some(below);
            }
        }
    }
    roots[0] = Some(mem::take(&mut joined[0]));
    roots
}

/// By node, whether the path reaches it. Only nodes on the way to a piece get their conjunction.
fn reach_roots(
    tree: &Tree,
    passes: &[Literal],
    roots: &[Option<Joined>],
    logic: &mut Logic,
) -> Vec<Literal> {
    let splits = tree.nodes.iter().enumerate().filter_map(|(at, node)| match node {
        Node::Leaf(_) => None,
        Node::Split { children, .. } => Some((at, *children)),
    });
    let needs_filter = |root: &Option<Joined>| root.as_ref().is_some_and(|it| it.adds_something);
    let mut is_on_the_way: Vec<_> = roots.iter().map(needs_filter).collect();
    for (at, [if_fails, if_passes]) in splits.clone().rev() {
        is_on_the_way[at] |= is_on_the_way[if_fails] || is_on_the_way[if_passes];
    }

    let mut reached = vec![ALWAYS; tree.nodes.len()];
    for (at, [if_fails, if_passes]) in splits {
        for (child, turn) in [(if_fails, not(passes[at])), (if_passes, passes[at])] {
            if is_on_the_way[child] {
                reached[child] = logic.and(reached[at], turn);
            }
        }
    }
    reached
}

/// Adds those that are new. A constant needs no wire.
pub(super) fn add_wires(wires: &mut Vec<Wire>, more: &[Wire]) {
    for &wire in more {
        if wire != Wire::NEVER && !wires.contains(&wire) {
            wires.push(wire);
        }
    }
}
