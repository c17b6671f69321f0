//! Networks: a class's score is one shared weight times the sum of its nodes, and a node is a
//! short chain of functions over a few chosen pixels.

mod climber;
mod proposal;

use super::primitive::{LANES, Primitive, Values, mean_after, scaled};
pub(super) use climber::Climber;
use rayon::prelude::*;
use std::fmt;

const MAX_PIXELS: usize = 8;
const MAX_FUNCTIONS: usize = 4;
/// Samples that are evaluated together.
const PAGE: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Network {
    pub(super) weight: f32,
    /// By class.
    pub(super) nodes: Vec<Vec<Node>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Node {
    pub(super) pixels: Vec<usize>,
    pub(super) functions: Vec<Primitive>,
}

/// For each pixel, its byte in each of [`PAGE`] samples.
struct Page(Vec<[u8; PAGE]>);

/// One value for each sample of a page.
type Column = [Values; PAGE / LANES];

impl Page {
    /// Too few inputs are repeated to fill it.
    fn new(inputs: &[&[u8]]) -> Self {
        let of_pixel =
            |pixel: usize| std::array::from_fn(|sample| inputs[sample % inputs.len()][pixel]);
        Self((0..inputs[0].len()).map(of_pixel).collect())
    }
}

impl Node {
    /// Adds `weight` times this node's value for each sample.
    fn add_to(&self, sums: &mut Column, weight: f32, page: &Page) {
        let mut values = Vec::with_capacity(MAX_PIXELS);
        for (group, sum) in sums.iter_mut().enumerate() {
            values.clear();
            values.extend(
                self.pixels.iter().map(|&pixel| scaled(page.0[pixel].as_chunks().0[group])),
            );
            *sum += mean_after(&self.functions, &mut values) * weight;
        }
    }
}

impl Network {
    pub(super) fn is_valid(&self, input_bytes: usize, classes: usize) -> bool {
        let fits = |Node { pixels, functions }: &Node| {
            (1..=MAX_PIXELS).contains(&pixels.len())
                && functions.len() <= MAX_FUNCTIONS
                && pixels.iter().all(|&pixel| pixel < input_bytes)
        };
        self.weight.abs() <= 100.0
            && self.nodes.len() == classes
            && self.nodes.iter().flatten().all(fits)
    }

    pub(super) fn scores(&self, inputs: &[&[u8]]) -> Vec<f32> {
        let pages = inputs.par_chunks(PAGE).map(|inputs| {
            let page = Page::new(inputs);
            let mut columns = vec![Column::default(); self.nodes.len()];
            for (nodes, column) in self.nodes.iter().zip(&mut columns) {
                for node in nodes {
                    node.add_to(column, self.weight, &page);
                }
            }
            let of_sample = |sample: usize| {
                columns.iter().map(move |column| column[sample / LANES].to_array()[sample % LANES])
            };
            (0..inputs.len()).flat_map(of_sample).collect::<Vec<_>>()
        });
        pages.collect::<Vec<_>>().concat()
    }
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nodes = self.nodes.iter().flatten();
        let connections: usize = nodes.clone().map(|node| node.pixels.len()).sum();
        write!(f, "a network of {} nodes and {connections} connections", nodes.count())
    }
}
