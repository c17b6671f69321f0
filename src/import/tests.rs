//! Any ensemble's model against a plain walk down its trees.

use super::{
    ensemble::{Node, Test, Tree},
    *,
};
use crate::model::Meaning;
use proptest::prelude::*;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use std::ops::Range;

const FEATURES: usize = 4;

/// The model's probabilities, or its one value, for a row of a table.
pub(super) fn answer(model: &Model, row: &str) -> Vec<f64> {
    let scores = model.scores(&model.input().read(row.as_bytes()).unwrap()).unwrap();
    let scale = model.scale().unwrap();
    scale.probabilities(&scores).unwrap_or_else(|| vec![scale.value(&scores).unwrap()])
}

#[track_caller]
pub(super) fn assert_near(found: &[f64], expected: &[f64], within: f64) {
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within);
    assert!(is_near && found.len() == expected.len(), "{found:?} is not {expected:?} ± {within}");
}

fn walk(ensemble: &Ensemble, row: &[Option<f64>]) -> Vec<f64> {
    let passes = |test: &Test| match row[test.feature] {
        Some(value) => test.passing.iter().any(|range| range.contains(&value)),
        None => test.missing_passes,
    };
    let mut sums = ensemble.biases.clone();
    for tree in &ensemble.trees {
        let mut node = &tree.nodes[0];
        while let Node::Split { test, children } = node {
            node = &tree.nodes[children[usize::from(passes(test))]];
        }
        let Node::Leaf(numbers) = node else { unreachable!() };
        for (sum, number) in sums[tree.span.clone()].iter_mut().zip(numbers) {
            *sum += number;
        }
    }
    let total: f64 = sums.iter().sum();
    let odds: f64 = sums.iter().map(|sum| sum.exp()).sum();
    let answer = |sum: &f64| match ensemble.meaning {
        Meaning::Value => *sum,
        Meaning::Logits => sum.exp() / odds,
        Meaning::Shares => (sum + (1.0 - total) / sums.len() as f64).clamp(0.0, 1.0),
    };
    sums.iter().map(answer).collect()
}

/// Cuts and cells are whole numbers below `values`, so cells are often on a cut.
struct Grower {
    random: ChaCha8Rng,
    values: u32,
}

impl Grower {
    fn new(seed: u64, values: u32) -> Self {
        Self { random: ChaCha8Rng::seed_from_u64(seed), values }
    }

    fn value(&mut self) -> f64 {
        self.random.random_range(0..self.values).into()
    }

    fn test(&mut self) -> Test {
        let start = self.value();
        let passing = match self.random.random_range(0..10) {
            0 => Vec::new(),
            1 => Vec::from([f64::NEG_INFINITY..f64::INFINITY]),
            2 => vec![start..start + 1.0, start + 2.0..start + 4.0],
            _ => Vec::from([start..f64::INFINITY]),
        };
        let feature = self.random.random_range(0..FEATURES);
        Test { feature, passing, missing_passes: self.random.random() }
    }

    fn leaf(&mut self, span: &Range<usize>) -> Node {
        let size = if self.random.random_ratio(1, 4) { 0.0 } else { 0.1 };
        Node::Leaf(span.clone().map(|_| size * self.random.random_range(-1.0..1.0)).collect())
    }

    /// Splits any leaf, again and again.
    fn tree(&mut self, span: Range<usize>, splits: usize) -> Tree {
        let mut nodes = vec![self.leaf(&span)];
        let mut leaves = vec![0];
        for _ in 0..splits {
            let at = leaves.swap_remove(self.random.random_range(0..leaves.len()));
            let children = [nodes.len(), nodes.len() + 1];
            nodes[at] = Node::Split { test: self.test(), children };
            nodes.extend([self.leaf(&span), self.leaf(&span)]);
            leaves.extend(children);
        }
        Tree { span, nodes }
    }

    /// Its cuts all differ, from `first_cut` up.
    fn oblivious_tree(&mut self, depth: usize, first_cut: usize) -> Tree {
        let mut nodes = Vec::new();
        for level in 0..depth {
            let passing = Vec::from([(first_cut + level) as f64..f64::INFINITY]);
            let test = Test { feature: level % FEATURES, passing, missing_passes: false };
            for _ in 0..1 << level {
                let children = [2 * nodes.len() + 1, 2 * nodes.len() + 2];
                nodes.push(Node::Split { test: test.clone(), children });
            }
        }
        nodes.extend((0..1 << depth).map(|_| Node::Leaf(vec![self.random.random()])));
        Tree { span: 0..1, nodes }
    }

    fn ensemble(&mut self, meaning: Meaning, classes: usize, trees: Vec<Tree>) -> Ensemble {
        Ensemble {
            features: FEATURES,
            meaning,
            labels: (0..classes).map(|class| class.to_string()).collect(),
            biases: (0..classes).map(|_| self.random.random_range(-0.2..0.2)).collect(),
            favours: vec![0.0; classes],
            trees,
            caveats: Vec::new(),
        }
    }

    /// Converts the ensemble, and compares the two on random rows.
    fn check(&mut self, ensemble: &Ensemble) -> Imported {
        let imported = convert(ensemble.clone(), &Names::default()).unwrap();
        for _ in 0..60 {
            let mut row: Vec<_> = (0..FEATURES).map(|_| Some(self.value())).collect();
            for _ in 0..self.random.random_range(0..3) {
                row[self.random.random_range(0..FEATURES)] = None;
            }
            let cells = row.iter().map(|cell| cell.map_or("?".into(), |value| value.to_string()));
            let found = answer(&imported.model, &cells.collect::<Vec<_>>().join(","));
            assert_near(&found, &walk(ensemble, &row), imported.error + 1e-13);
        }
        imported
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn a_model_answers_as_its_trees_do_within_the_reported_error(
        seed: u64,
        classes in 1..7_usize,
        is_forest: bool,
        sizes in prop::collection::vec(0..60_usize, 1..12),
    ) {
        let mut grower = Grower::new(seed, 8);
        let mut trees = Vec::new();
        for (number, splits) in sizes.into_iter().enumerate() {
            let class = number % classes;
            let span = if number % 3 == 0 { 0..classes } else { class..class + 1 };
            trees.push(grower.tree(span, splits));
        }
        let meaning = match (classes, is_forest) {
            (1, _) => Meaning::Value,
            (_, true) => Meaning::Shares,
            (_, false) => Meaning::Logits,
        };
        let ensemble = grower.ensemble(meaning, classes, trees);
        prop_assert!(grower.check(&ensemble).error <= 0.0005);
    }
}

#[test]
fn a_feature_may_have_more_cuts_than_a_byte_can_count() {
    let mut grower = Grower::new(0, 1000);
    let trees = (0..100).map(|_| grower.tree(0..1, 50)).collect();
    let ensemble = grower.ensemble(Meaning::Value, 1, trees);
    assert!(grower.check(&ensemble).model.input().bytes() >= 3 * FEATURES);
}

#[test]
fn an_oblivious_tree_is_one_filter_if_it_can_be() {
    for (depth, filters, fan_in) in [(3, 5, 6), (6, 10, 6), (7, 10, 7), (8, 10, 8)] {
        let mut grower = Grower::new(0, 100);
        let trees = (0..10).map(|tree| grower.oblivious_tree(depth, 10 * tree)).collect();
        let ensemble = grower.ensemble(Meaning::Value, 1, trees);
        let model = grower.check(&ensemble).model;
        assert_eq!((model.filters(), model.parts().fan_in), (filters, fan_in));
        assert!(model.parts().conjunctions.is_empty());
    }
}

#[test]
fn other_trees_have_more_than_four_splits_to_a_filter() {
    let mut grower = Grower::new(0, 1000);
    let trees = (0..100).map(|_| grower.tree(0..1, 30)).collect();
    let ensemble = grower.ensemble(Meaning::Value, 1, trees);
    assert!(grower.check(&ensemble).model.filters() < 100 * 30 / 4);
}

#[test]
fn the_label_column_is_where_the_names_put_it() {
    let table = |columns: &str, label: Option<&str>| {
        let columns = columns.split_terminator(',').map(String::from).collect();
        let names = Names { columns, label: label.map(String::from), classes: Vec::new() };
        let schema = match names.schema(vec![crate::input::Encoding::Ranks(Vec::new()); 2]) {
            Ok(schema) => schema,
            Err(error) => return error.to_string(),
        };
        let columns = schema.features.iter().map(|feature| &feature.column).chain([&schema.label]);
        let show = |column: &crate::input::Column| {
            format!("{}{}", column.name.as_deref().unwrap_or(""), column.position)
        };
        columns.map(show).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(table("", None), "0 1 2");
    assert_eq!(table("", Some("first")), "1 2 0");
    assert_eq!(table("a, b", Some("2")), "a0 b2 1");
    assert_eq!(table("a,b", Some("y")), "a0 b1 y2");
    assert_eq!(table("a,b,y", None), "a0 b1 y2");
    assert_eq!(table("y,a,b", Some("Y")), "a1 b2 y0");
    assert_eq!(table("a", None), "the trees read 2 columns, but 1 were named");
    assert_eq!(table("a,b", Some("A")), "two columns are named \"A\"");
    assert_eq!(table("a,b,c", Some("y")), "there is no column \"y\" among the 3");
    assert_eq!(table("a,b", Some("4")), "there is no column \"4\" among the 3");
}
