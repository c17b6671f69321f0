//! Cuts a model's RAM filters into runs, whose votes one tally can add up without a carry.
//!
//! Every rule and constant here is part of the file format: of version 1 for votes that are bits,
//! and of version 2 for numbers.

use super::{columns::Layout, planner::NoCircuit, ram::SLOT_BITS};
use crate::model::{Model, Numbers};
use std::ops::Range;

/// Classes whose bit votes share a slot, a byte each.
const BIT_GROUP: usize = SLOT_BITS / 8;
/// The most votes that a byte can count.
const BIT_RUN: usize = 255;
/// A row takes about as long to prove as this many steps.
const STEPS_PER_ROW: usize = 6;
/// The most that all runs may have of [`Run::steps`].
const MOST_STEPS: usize = 1 << 20;

/// Some filters, whose votes for some classes are added at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Run {
    pub(super) filters: Vec<usize>,
    /// Each has a lane of a slot, the first the lowest.
    pub(super) classes: Range<usize>,
    /// From one lane to the next, in bits.
    pub(super) stride: usize,
    /// The bits of each lane that may be set, which are at most `stride`. No sum needs more.
    pub(super) width: usize,
}

impl Run {
    fn rows(&self) -> usize {
        self.filters.len() + 1
    }

    /// Roughly what it takes to cut the last tally into lanes.
    fn steps(&self) -> usize {
        3 * self.classes.len() * (self.width / 8 + 1)
    }
}

/// All of a model's runs. Those for the same classes are together.
pub(super) fn of(model: &Model) -> Result<Vec<Run>, NoCircuit> {
    let runs = match model.numbers() {
        Some(numbers) => of_numbers(model, numbers),
        None => of_bits(model),
    };
    // A small file can ask for more steps than memory can trace. What passes may still be too large.
    let rows_fit = runs.iter().map(Run::rows).sum::<usize>() <= 1 << Layout::MAX_K;
    let steps_fit = runs.iter().map(Run::steps).sum::<usize>() <= MOST_STEPS;
    if rows_fit && steps_fit { Ok(runs) } else { Err(NoCircuit::TooLarge) }
}

fn of_bits(model: &Model) -> Vec<Run> {
    let filters: Vec<_> = (0..model.filters()).collect();
    let mut runs = Vec::new();
    for classes in groups(0..model.parts().voted_classes(), BIT_GROUP) {
        for filters in filters.chunks(BIT_RUN) {
            runs.push(Run {
                filters: filters.to_vec(),
                classes: classes.clone(),
                stride: 8,
                width: 8,
            });
        }
    }
    runs
}

/// A filter, and its highest entry for each class of its span.
type Peaks = (usize, Vec<u32>);

/// Narrow lanes hold more classes in a row, but need shorter runs. Each span gets the cheapest.
fn of_numbers(model: &Model, numbers: &Numbers) -> Vec<Run> {
    // A map would add its code to the download. These are in order of their spans' first
    // classes, and then of their last.
    let mut by_span: Vec<((usize, usize), Vec<Peaks>)> = Vec::new();
    for (filter, table) in numbers.tables(model.parts().fan_in).enumerate() {
        let span = (table.span.start, table.span.end);
        let place =
            by_span.binary_search_by_key(&span, |(span, _)| *span).unwrap_or_else(|place| {
                by_span.insert(place, (span, Vec::new()));
                place
            });
        let peaks = table.span.clone().map(|class| table.column(class).fold(0, u32::max));
        by_span[place].1.push((filter, peaks.collect()));
    }

    let cost = |runs: &Vec<Run>| -> usize {
        runs.iter().map(|run| STEPS_PER_ROW * run.rows() + run.steps()).sum()
    };
    let mut runs = Vec::new();
    for ((start, end), filters) in by_span {
        let classes = end - start;
        let mut lane_counts: Vec<_> =
            (1..=classes).map(|groups| classes.div_ceil(groups)).collect();
        lane_counts.dedup();
        let ways = lane_counts.into_iter().filter_map(|lanes| cut(start..end, &filters, lanes));
        runs.extend(ways.min_by_key(cost).expect("one lane holds any score"));
    }
    runs
}

/// The longest runs with this many lanes to a slot, if each single entry fits in one.
fn cut(span: Range<usize>, filters: &[Peaks], lanes: usize) -> Option<Vec<Run>> {
    let stride = SLOT_BITS / lanes;
    let mut runs = Vec::new();
    for classes in groups(span.clone(), lanes) {
        let mut rest = filters;
        while !rest.is_empty() {
            let (count, bits) =
                longest_run(rest, classes.start - span.start, classes.len(), stride)?;
            let filters = rest.split_off(..count)?.iter().map(|(filter, _)| *filter).collect();
            // Whole bytes are the cheapest to check.
            let width = bits.next_multiple_of(8).min(stride);
            runs.push(Run { filters, classes: classes.clone(), stride, width });
        }
    }
    Some(runs)
}

/// How many of the first filters can be added in `stride` bits, and the bits that they then need.
fn longest_run(
    filters: &[Peaks],
    first_lane: usize,
    lanes: usize,
    stride: usize,
) -> Option<(usize, usize)> {
    let mut sums = vec![0; lanes];
    let mut longest = None;
    for (count, (_, peaks)) in (1..).zip(filters) {
        // A valid model's scores fit in 31 bits, so these sums cannot overflow.
        for (sum, peak) in sums.iter_mut().zip(&peaks[first_lane..]) {
            *sum += peak;
        }
        let bits = sums.iter().copied().fold(1, u32::max).ilog2() as usize + 1;
        if bits > stride {
            break;
        }
        longest = Some((count, bits));
    }
    longest
}

fn groups(classes: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    classes.clone().step_by(size).map(move |first| first..classes.end.min(first + size))
}
