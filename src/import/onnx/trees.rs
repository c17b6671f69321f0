//! Builds trees from ONNX's parallel lists of nodes and of their weights.

use super::{attributes::Attributes, comparison::Rules};
use crate::import::{
    ImportError,
    ensemble::{Node, Test, Tree},
    error::{at_most, malformed},
};
use prost::bytes::Bytes;
use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
};

/// These bound the memory and time that a file can take, with shared subtrees counted each time.
const MAX_NODES: usize = 1 << 21;
const MAX_LEAF_NUMBERS: usize = 1 << 24;

/// What has been built so far from one file.
#[derive(Default)]
pub(super) struct Tally {
    nodes: usize,
    leaf_numbers: usize,
}

/// One operator's lists. A row is a place in those of the nodes.
pub(super) struct Lists<'a> {
    rules: Rules,
    modes: &'a [Bytes],
    features: &'a [i64],
    thresholds: Vec<f64>,
    true_ids: &'a [i64],
    false_ids: &'a [i64],
    /// It may be empty.
    missing_is_true: &'a [i64],
    /// By tree and node.
    rows: HashMap<(i64, i64), usize>,
    /// By row: a leaf's classes and what it adds to them.
    weights: Vec<Vec<(usize, f64)>>,
    outlines: BTreeMap<i64, Outline>,
}

/// What is known of a tree before it is walked.
struct Outline {
    /// The first of its rows, as runtimes have it.
    root: usize,
    nodes: usize,
    span: Option<Range<usize>>,
}

/// A node that has a place in its tree, but has not been read.
struct Pending {
    place: usize,
    row: usize,
    depth: usize,
}

impl<'a> Lists<'a> {
    pub(super) fn new(attributes: &'a Attributes, rules: Rules) -> Result<Self, ImportError> {
        let tree_ids = attributes.ints("nodes_treeids");
        let node_ids = attributes.ints("nodes_nodeids");
        at_most(MAX_NODES, tree_ids.len(), "nodes")?;
        let mut lists = Self {
            rules,
            modes: attributes.texts("nodes_modes"),
            features: attributes.ints("nodes_featureids"),
            thresholds: attributes.numbers("nodes_values")?,
            true_ids: attributes.ints("nodes_truenodeids"),
            false_ids: attributes.ints("nodes_falsenodeids"),
            missing_is_true: attributes.ints("nodes_missing_value_tracks_true"),
            rows: HashMap::with_capacity(tree_ids.len()),
            weights: vec![Vec::new(); tree_ids.len()],
            outlines: BTreeMap::new(),
        };
        let lengths = [node_ids, lists.features, lists.true_ids, lists.false_ids].map(<[_]>::len);
        let mut lengths = lengths.into_iter().chain([lists.modes.len(), lists.thresholds.len()]);
        if lengths.any(|length| length != tree_ids.len())
            || ![0, tree_ids.len()].contains(&lists.missing_is_true.len())
        {
            return malformed("the lists of nodes differ in length");
        }

        for (row, (&tree, &node)) in tree_ids.iter().zip(node_ids).enumerate() {
            if lists.rows.insert((tree, node), row).is_some() {
                return malformed(format!("tree {tree} has two nodes numbered {node}"));
            }
            let empty = Outline { root: row, nodes: 0, span: None };
            lists.outlines.entry(tree).or_insert(empty).nodes += 1;
        }
        Ok(lists)
    }

    /// Reads the lists whose names start with `prefix`.
    pub(super) fn add_weights(
        &mut self,
        attributes: &Attributes,
        prefix: &str,
        classes: usize,
    ) -> Result<(), ImportError> {
        let [tree_ids, node_ids, class_ids] =
            ["treeids", "nodeids", "ids"].map(|list| attributes.ints(&format!("{prefix}_{list}")));
        let weights = attributes.numbers(&format!("{prefix}_weights"))?;
        if [tree_ids, node_ids, class_ids].iter().any(|list| list.len() != weights.len()) {
            return malformed("the lists of weights differ in length");
        }
        for (at, weight) in weights.into_iter().enumerate() {
            let tree = tree_ids[at];
            let row = self.row(tree, node_ids[at])?;
            let class = match usize::try_from(class_ids[at]) {
                _ if !weight.is_finite() => return malformed("a leaf's weight is not finite"),
                Ok(class) if class < classes => class,
                _ => return malformed("a leaf adds to a class or target that does not exist"),
            };
            self.weights[row].push((class, weight));
            let outline = self.outlines.get_mut(&tree).expect("a row is in a tree");
            let span = outline.span.get_or_insert(class..class + 1);
            *span = span.start.min(class)..span.end.max(class + 1);
        }
        Ok(())
    }

    pub(super) fn trees(&self, tally: &mut Tally) -> Result<Vec<Tree>, ImportError> {
        self.outlines.iter().map(|(&id, outline)| self.tree(id, outline, tally)).collect()
    }

    /// A node with several parents is copied for each.
    fn tree(&self, id: i64, outline: &Outline, tally: &mut Tally) -> Result<Tree, ImportError> {
        let span = outline.span.clone().unwrap_or(0..1);
        let unread = || Node::Leaf(Vec::new());
        let mut nodes = vec![unread()];
        let mut pending = vec![Pending { place: 0, row: outline.root, depth: 0 }];
        while let Some(Pending { place, row, depth }) = pending.pop() {
            if depth >= outline.nodes {
                return malformed(format!("tree {id} has a cycle"));
            } else if self.modes[row] == "LEAF" {
                nodes[place] = Node::Leaf(self.leaf(row, &span));
                tally.add(1, span.len().max(self.weights[row].len()))?;
                continue;
            }
            let (test, child_rows) = self.split(id, row, outline.nodes, tally)?;
            let children = [nodes.len(), nodes.len() + 1];
            nodes[place] = Node::Split { test, children };
            for (place, row) in children.into_iter().zip(child_rows) {
                nodes.push(unread());
                pending.push(Pending { place, row, depth: depth + 1 });
            }
        }
        Ok(Tree { span, nodes })
    }

    fn leaf(&self, row: usize, span: &Range<usize>) -> Vec<f64> {
        let mut numbers = vec![0.0; span.len()];
        for &(class, weight) in &self.weights[row] {
            numbers[class - span.start] += weight;
        }
        numbers
    }

    /// A set of categories is exported as a chain of tests, which all lead to one node if they pass.
    /// This makes the chain one test again, of at most `longest` links.
    fn split(
        &self,
        tree: i64,
        row: usize,
        longest: usize,
        tally: &mut Tally,
    ) -> Result<(Test, [usize; 2]), ImportError> {
        let (mut test, [mut if_fails, if_passes]) = self.link(tree, row)?;
        tally.add(1, 0)?;
        while self.modes[if_fails] == "BRANCH_EQ" && test.passing.len() < longest {
            let (next, next_children) = self.link(tree, if_fails)?;
            if next.feature != test.feature || next_children[1] != if_passes {
                break;
            }
            tally.add(1, 0)?;
            test.passing.extend(next.passing);
            test.missing_passes |= next.missing_passes;
            if_fails = next_children[0];
        }
        test.passing = merged(test.passing);
        Ok((test, [if_fails, if_passes]))
    }

    /// One node's test, and the rows for a value that fails it and for one that passes.
    fn link(&self, tree: i64, row: usize) -> Result<(Test, [usize; 2]), ImportError> {
        let Ok(feature) = usize::try_from(self.features[row]) else {
            return malformed("a node reads a feature that does not exist");
        };
        let comparison = self.rules.compare(&self.modes[row], self.thresholds[row])?;
        let missing_is_true = self.missing_is_true.get(row).is_some_and(|&flag| flag != 0);
        let missing_passes = missing_is_true == comparison.is_true_inside;
        let mut children =
            [self.row(tree, self.false_ids[row])?, self.row(tree, self.true_ids[row])?];
        if !comparison.is_true_inside {
            children.reverse();
        }
        Ok((Test { feature, passing: vec![comparison.range], missing_passes }, children))
    }

    fn row(&self, tree: i64, node: i64) -> Result<usize, ImportError> {
        match self.rows.get(&(tree, node)) {
            Some(&row) => Ok(row),
            None => malformed(format!("tree {tree} has no node {node}")),
        }
    }
}

impl Tally {
    fn add(&mut self, nodes: usize, leaf_numbers: usize) -> Result<(), ImportError> {
        self.nodes += nodes;
        self.leaf_numbers += leaf_numbers;
        at_most(MAX_NODES, self.nodes, "nodes")?;
        at_most(MAX_LEAF_NUMBERS, self.leaf_numbers, "numbers in their leaves")
    }
}

/// The same values in the fewest ranges.
fn merged(mut ranges: Vec<Range<f64>>) -> Vec<Range<f64>> {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_by(|a, b| a.start.total_cmp(&b.start));
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges
}
