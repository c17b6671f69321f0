//! Packs pieces of trees into filters, and fills in the filters' tables.

use super::{
    ImportError,
    ensemble::{Ensemble, Tree},
    error::at_most,
    logic::{Logic, Ranks},
    pieces::{CutTree, Piece, add_wires},
};
use crate::model::{
    Literal, MAX_CONJUNCTIONS, MAX_FILTERS, MAX_NUMBERS, MAX_RAM_FAN_IN, Reals, Wire,
};
use std::{cmp::Reverse, iter, ops::Range};

/// Up to this, a proof costs little more for each input. Past it, each one doubles the tables.
const USUAL_FAN_IN: usize = 6;

/// All of a model's filters, apart from the numbers, which stay in the trees' leaves.
pub(super) struct Filters {
    pub(super) fan_in: usize,
    pub(super) conjunctions: Vec<[Literal; 2]>,
    trees: Vec<CutTree>,
    filters: Vec<Filter>,
}

/// Its table is the sum of its pieces'.
struct Filter {
    span: Range<usize>,
    wires: Vec<Wire>,
    pieces: Vec<Place>,
}

/// Where to find a piece.
#[derive(Clone, Copy)]
struct Place {
    tree: usize,
    piece: usize,
}

impl Filters {
    /// With the fan-in that gives the smallest tables. Only deep oblivious trees gain by a large one.
    pub(super) fn smallest(trees: &[Tree], ranks: &Ranks) -> Result<Self, ImportError> {
        let mut best = Self::new(trees, ranks, USUAL_FAN_IN);
        for fan_in in USUAL_FAN_IN + 1..=MAX_RAM_FAN_IN {
            let wider = Self::new(trees, ranks, fan_in);
            if wider.numbers() < best.numbers() {
                best = wider;
            }
        }
        if best.filters.is_empty() {
            // Trees that add only zeros leave the biases, and a model must have a filter.
            best.filters.push(Filter { span: 0..1, wires: Vec::new(), pieces: Vec::new() });
        }
        at_most(MAX_FILTERS, best.filters.len(), "filters")?;
        at_most(MAX_CONJUNCTIONS, best.conjunctions.len(), "conjunctions")?;
        at_most(MAX_NUMBERS, best.numbers(), "numbers in the filters' tables")?;
        Ok(best)
    }

    fn new(trees: &[Tree], ranks: &Ranks, fan_in: usize) -> Self {
        let mut logic = Logic::default();
        let cut = |tree| CutTree::new(tree, fan_in, ranks, &mut logic);
        let cut_trees = trees.iter().map(cut).collect();
        let conjunctions = logic.conjunctions;
        let mut this = Self { fan_in, conjunctions, trees: cut_trees, filters: Vec::new() };

        let mut places = Vec::new();
        for (tree, cut) in this.trees.iter().enumerate() {
            places.extend((0..cut.pieces.len()).map(|piece| Place { tree, piece }));
        }
        let span = |place: &Place| trees[place.tree].span.clone();
        places.sort_by_key(|place| {
            (span(place).start, span(place).end, Reverse(this.piece(*place).wires.len()))
        });
        for alike in places.chunk_by(|a, b| span(a) == span(b)) {
            this.pack(alike, span(&alike[0]));
        }
        this
    }

    /// Puts each piece, the largest first, in the fullest filter that has room for it.
    fn pack(&mut self, places: &[Place], span: Range<usize>) {
        let mut by_room = vec![Vec::new(); self.fan_in + 1];
        for &place in places {
            let wires = self.piece(place).wires.clone();
            let found = by_room[wires.len()..].iter_mut().find_map(Vec::pop);
            let number = found.unwrap_or(self.filters.len());
            if found.is_none() {
                let span = span.clone();
                self.filters.push(Filter { span, wires: Vec::new(), pieces: Vec::new() });
            }
            let filter = &mut self.filters[number];
            add_wires(&mut filter.wires, &wires);
            filter.pieces.push(place);
            by_room[self.fan_in - filter.wires.len()].push(number);
        }
    }

    fn piece(&self, place: Place) -> &Piece {
        &self.trees[place.tree].pieces[place.piece]
    }

    fn numbers(&self) -> usize {
        self.filters.iter().map(|filter| filter.span.len() << self.fan_in).sum()
    }

    /// The first filter's wires, then the second's, and so on.
    pub(super) fn wires(&self) -> Vec<Wire> {
        let padded = |filter: &Filter| {
            let wires = filter.wires.clone().into_iter();
            wires.chain(iter::repeat(Wire::NEVER)).take(self.fan_in)
        };
        self.filters.iter().flat_map(padded).collect()
    }

    /// The tables, from the leaves of the `ensemble` whose trees were cut.
    pub(super) fn tables(&self, ensemble: &Ensemble) -> Reals {
        let mut entries = Vec::with_capacity(self.numbers());
        for filter in &self.filters {
            for address in 0..1 << self.fan_in {
                entries.extend(self.entry(&ensemble.trees, filter, address));
            }
        }
        Reals {
            meaning: ensemble.meaning,
            spans: self.filters.iter().map(|filter| filter.span.clone()).collect(),
            entries,
            biases: ensemble.biases.clone(),
            favours: ensemble.favours.clone(),
        }
    }

    fn entry(&self, trees: &[Tree], filter: &Filter, address: usize) -> Vec<f64> {
        let holds = |literal: Literal| {
            // The one wire that a filter leaves out is the one that is never set.
            let place = filter.wires.iter().position(|&wire| wire == literal.wire);
            place.is_some_and(|place| address >> place & 1 == 1) != literal.negated
        };
        let mut sums = vec![0.0; filter.span.len()];
        for &place in &filter.pieces {
            let leaf = self.trees[place.tree].leaf(&trees[place.tree], self.piece(place), holds);
            for (sum, number) in sums.iter_mut().zip(leaf.unwrap_or_default()) {
                *sum += number;
            }
        }
        sums
    }
}
