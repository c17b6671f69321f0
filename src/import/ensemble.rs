//! Decision trees whose leaves are added up, with nothing left of the file that they came from.

use super::Caveat;
use crate::model::Meaning;
use std::ops::Range;

/// A class's real number is its bias, plus what the leaf that is reached in each tree has for it.
#[derive(Clone, Debug)]
pub(super) struct Ensemble {
    pub(super) features: usize,
    pub(super) meaning: Meaning,
    /// A value has none.
    pub(super) labels: Vec<String>,
    pub(super) biases: Vec<f64>,
    /// As in [`crate::model::Reals`].
    pub(super) favours: Vec<f64>,
    pub(super) trees: Vec<Tree>,
    pub(super) caveats: Vec<Caveat>,
}

#[derive(Clone, Debug)]
pub(super) struct Tree {
    /// The classes that it adds to.
    pub(super) span: Range<usize>,
    /// The root is first, and every other node comes after its one parent.
    pub(super) nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
pub(super) enum Node {
    /// A number for each class of the tree's span.
    Leaf(Vec<f64>),
    /// The children are for a value that fails the test, and for one that passes.
    Split { test: Test, children: [usize; 2] },
}

/// A question about one feature.
#[derive(Clone, Debug)]
pub(super) struct Test {
    pub(super) feature: usize,
    /// The values that pass. An infinite end is no bound at all.
    pub(super) passing: Vec<Range<f64>>,
    pub(super) missing_passes: bool,
}

impl Ensemble {
    /// Moving all classes alike changes no probability. So a tree that adds to every class can leave
    /// out the first, which makes its filters narrower, and two classes need only one number.
    pub(super) fn drop_first_class(&mut self) {
        let classes = self.biases.len();
        for tree in &mut self.trees {
            if classes == 2 && tree.span == (0..1) {
                tree.scale(-1.0);
                tree.span = 1..2;
            } else if classes > 1 && tree.span == (0..classes) {
                for leaf in tree.leaves_mut() {
                    *leaf = leaf[1..].iter().map(|number| number - leaf[0]).collect();
                }
                tree.span = 1..classes;
            }
        }
    }
}

impl Tree {
    pub(super) fn leaves(&self) -> impl Iterator<Item = &[f64]> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Leaf(numbers) => Some(numbers.as_slice()),
            Node::Split { .. } => None,
        })
    }

    pub(super) fn leaves_mut(&mut self) -> impl Iterator<Item = &mut Vec<f64>> {
        self.nodes.iter_mut().filter_map(|node| match node {
            Node::Leaf(numbers) => Some(numbers),
            Node::Split { .. } => None,
        })
    }

    pub(super) fn tests(&self) -> impl Iterator<Item = &Test> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Leaf(_) => None,
            Node::Split { test, .. } => Some(test),
        })
    }

    pub(super) fn scale(&mut self, factor: f64) {
        for number in self.leaves_mut().flatten() {
            *number *= factor;
        }
    }
}
