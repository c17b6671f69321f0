//! The inputs by column, and the questions that a tree may ask of one.

use crate::{
    input::{Encoding, InputKind},
    train::data::Sample,
};
use rand::{Rng, RngExt};
use rayon::prelude::*;
use std::ops::Range;

/// One byte for each row.
pub(super) struct Column {
    /// Its place in the input.
    pub(super) byte: usize,
    pub(super) kind: Kind,
    pub(super) cells: Vec<u8>,
    /// A threshold in each gap between the filled cells, rising.
    cuts: Vec<u8>,
    pub(super) has_blanks: bool,
}

/// What a column's cells mean.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A pixel's shade.
    Shade,
    /// A number's byte, which is 0 for an empty cell.
    Number,
    /// Which of so many categories, counted from 1, or 0 for an empty cell.
    Category(usize),
}

/// Whether a column's cell is from `low` to `high`.
#[derive(Clone, Copy)]
pub(super) struct Question {
    pub(super) column: usize,
    pub(super) low: u8,
    pub(super) high: u8,
}

/// The columns that vary among some samples.
pub(super) fn columns(input: &InputKind, samples: &[Sample<'_>]) -> Vec<Column> {
    let read = |(byte, kind)| Column::new(byte, kind, samples);
    let varies = |column: &Column| column.cells.iter().any(|&cell| cell != column.cells[0]);
    layout(input).into_par_iter().map(read).filter(varies).collect()
}

/// Each column's byte and kind.
fn layout(input: &InputKind) -> Vec<(usize, Kind)> {
    let InputKind::Table(schema) = input else {
        return (0..input.bytes()).map(|byte| (byte, Kind::Shade)).collect();
    };
    let mut layout = Vec::new();
    let mut first = 0;
    for feature in &schema.features {
        let bytes = feature.encoding.bytes();
        match &feature.encoding {
            Encoding::Choice(names) => layout.push((first, Kind::Category(names.len()))),
            _ => layout.extend((first..first + bytes).map(|byte| (byte, Kind::Number))),
        }
        first += bytes;
    }
    layout
}

impl Column {
    fn new(byte: usize, kind: Kind, samples: &[Sample<'_>]) -> Self {
        Self::of_cells(byte, kind, samples.iter().map(|sample| sample.input[byte]).collect())
    }

    pub(super) fn of_cells(byte: usize, kind: Kind, cells: Vec<u8>) -> Self {
        let mut occurs = [false; 256];
        for &cell in &cells {
            occurs[usize::from(cell)] = true;
        }
        let has_blanks = kind == Kind::Number && std::mem::take(&mut occurs[0]);
        let values: Vec<_> = (0..=u8::MAX).filter(|&value| occurs[usize::from(value)]).collect();
        let cuts = values.windows(2).map(|pair| pair[0].midpoint(pair[1]) + 1).collect();
        Self { byte, kind, cells, cuts, has_blanks }
    }

    /// Groups the cells into bins, and gives the lowest cell of each.
    ///
    /// It takes about `wanted` of a number's cuts, evenly from a random start. Trees that each see
    /// other cuts add up to a smooth curve.
    pub(super) fn draw_bins(&self, wanted: usize, rng: &mut impl Rng) -> Vec<u8> {
        if let Kind::Category(count) = self.kind {
            return (0..=count as u8).collect();
        }
        let mut bins = if self.has_blanks { vec![0, 1] } else { vec![0] };
        let stride = (self.cuts.len() as f32 / wanted as f32).max(1.0);
        let mut place = stride * rng.random::<f32>();
        while let Some(&cut) = self.cuts.get(place as usize) {
            bins.push(cut);
            place += stride;
        }
        bins
    }

    /// The runs of bins that a question can set apart from the others.
    pub(super) fn runs(&self, bins: usize) -> Vec<Range<usize>> {
        if let Kind::Category(_) = self.kind {
            return (1..bins).map(|bin| bin..bin + 1).collect();
        }
        let mut runs: Vec<_> = (1..bins).map(|cut| cut..bins).collect();
        if self.has_blanks {
            // These put the empty cells with the high numbers.
            runs.extend((2..bins).map(|cut| 1..cut));
        }
        runs
    }
}
