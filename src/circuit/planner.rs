//! The cost model that picks a layout, and the table's word and chunk sizes.
//!
//! A verifier runs this again to find a proof's circuit. So every constant here, the list of
//! candidates and its order (the first of equals wins) are part of format version 1. They cannot be
//! tuned: a better planner needs a new version, with this one kept for the old.

use super::{
    builder::{Builder, Trace},
    columns::{Layout, Memory},
    encoding::Encoding,
    packing::Packing,
    program::{self, Program},
    table::Table,
    variant::{Lookup, Variant},
};
use crate::model::{Filter, Model};

/// Proving time per row, in tenths of a commitment to a column of random values. Fixed by format
/// version 1, however the prover's real costs change.
const BASE_COST: usize = 190;
const LANE_COST: usize = 30;
const WORD_COST: usize = 2;

/// The chip's private class can take one step more than a public one. Fixed by format version 1.
const CHIP_STEPS: usize = 1;
/// And this many more than a margin. Fixed by format version 2.
const CHIP_STEPS_OVER_MARGIN: usize = 8;

/// Why a model cannot be proved with some options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoCircuit {
    /// It does not fit in the largest circuit.
    #[error("this model needs a circuit of more than 2^{} rows, which is the limit", Layout::MAX_K)]
    TooLarge,
    /// A residue spells bits.
    #[error("square-root tables hold only one-bit votes, and this model's are numbers")]
    NumbersAsResidues,
}

/// What a program needs room for.
#[derive(Clone, Copy)]
struct Needs {
    steps: usize,
    lookup_steps: usize,
    /// The rows of the longest column that is not a lane's.
    rows: usize,
}

/// One way to hold a model's votes.
#[derive(Clone, Copy)]
struct Candidate {
    /// `None` stands for the RAM gate.
    table: Option<Table>,
    /// What it takes to read one entry.
    read: Needs,
}

/// The cheapest program for a model, and the layout that it fits.
pub(super) fn plan(model: &Model, variant: Variant) -> Result<(Program, Layout), NoCircuit> {
    if variant.lookup == Lookup::Residue && model.numbers().is_some() {
        return Err(NoCircuit::NumbersAsResidues);
    }
    let (tables, reads_per_filter) = match (variant.lookup, model.parts().filter) {
        (Lookup::Packed, Filter::Ram) => (vec![None], 0),
        (Lookup::Residue, Filter::Ram) => (vec![Some(Table::Residue)], 1),
        (Lookup::Residue, Filter::Bloom(bloom)) => (vec![Some(Table::Residue)], bloom.hashes),
        (Lookup::Packed, Filter::Bloom(bloom)) => (packings(model).collect(), bloom.hashes),
    };
    let reads = reads_per_filter * model.filters();
    let candidates = tables.into_iter().map(|table| Candidate::new(model, table));
    let candidates: Vec<_> = candidates.filter(|each| each.may_fit(model, reads)).collect();

    // Candidates' programs differ only in how they read an entry. So only the shortest is traced,
    // and each of the others is longer by its extra steps on every read.
    let shortest =
        candidates.iter().min_by_key(|each| each.read.steps).ok_or(NoCircuit::TooLarge)?;
    let mut program = Program::new(model, variant, shortest.table)?;
    let traced = Needs::of(&program.trace_blank());

    let fitted = candidates.iter().filter_map(|&Candidate { table, read }| {
        let extra_steps = reads * (read.steps - shortest.read.steps);
        // A table starts with a row of zeros.
        let table_rows = table.map_or(0, |table| 1 + table.encoding().rows(model));
        let needs = Needs {
            steps: traced.steps + extra_steps + chip_steps(model),
            lookup_steps: reads * read.lookup_steps,
            rows: traced.rows.max(table_rows),
        };
        let layout = needs.cheapest_layout(variant, program::memory(model, table))?;
        Some((layout, table))
    });
    let (layout, table) =
        fitted.min_by_key(|&(layout, _)| cost(layout)).ok_or(NoCircuit::TooLarge)?;
    program.table = table;
    Ok((program, layout))
}

pub(super) fn chip_steps(model: &Model) -> usize {
    if model.readout().has_margin() { CHIP_STEPS_OVER_MARGIN } else { CHIP_STEPS }
}

impl Candidate {
    fn new(model: &Model, table: Option<Table>) -> Self {
        let mut builder = Builder::new();
        let entry = builder.hint("entry", 0.into());
        if let Some(table) = table {
            table.votes(&mut builder, model, 0, entry);
        }
        Self { table, read: Needs::of(&builder.finish()) }
    }

    /// Whether the votes and the reads alone stay within the largest circuit.
    ///
    /// A trace takes memory for every step, and a small model file can ask for hundreds of
    /// millions. This estimate refuses those before anything is traced. What passes may still prove
    /// too large.
    fn may_fit(self, model: &Model, reads: usize) -> bool {
        let most_rows = 1 << Layout::MAX_K;
        // The RAM gate's rows are counted when its runs are cut.
        let vote_rows = self.table.map_or(0, |table| table.encoding().rows(model));
        // Only the first lane has the lookup, but other steps may go in any.
        let lookups_fit = reads * self.read.lookup_steps <= most_rows;
        let steps_fit = reads * self.read.steps <= Layout::MAX_LANES * most_rows;
        vote_rows <= most_rows && lookups_fit && steps_fit
    }
}

/// For each number of chunks and of rows, the fewest words that hold the table.
fn packings(model: &Model) -> impl Iterator<Item = Option<Table>> {
    let mut packings = Vec::new();
    for chunks in 1..=Packing::max_chunks(model) {
        for k in Layout::MIN_K..=Layout::MAX_K {
            let fits = |&words: &usize| {
                // Neither the lanes nor the variant change the capacity.
                let memory = Memory::Table { words };
                let layout = Layout::new(k, 1, Variant::default(), memory);
                Packing { words, chunks }.rows(model) < layout.capacity()
            };
            let words = (1..=Layout::MAX_WORDS).find(fits).unwrap_or(Layout::MAX_WORDS);
            packings.push(Packing { words, chunks });
        }
    }
    packings.dedup();
    packings.into_iter().map(|packing| Some(Table::Packed(packing)))
}

impl Layout {
    /// The proving time, as a multiple of that of one lane of 1,024 rows, which the built-in model has.
    pub(crate) fn relative_time(self) -> f64 {
        cost(self) as f64 / (1024 * (BASE_COST + LANE_COST)) as f64
    }
}

fn cost(layout: Layout) -> usize {
    let words = match layout.memory {
        Memory::Ram { .. } => 0,
        Memory::Table { words } => words,
    };
    layout.rows() * (BASE_COST + LANE_COST * layout.lanes + WORD_COST * words)
}

impl Needs {
    fn of(trace: &Trace) -> Self {
        // The header's hash is the one row of the instance that no step reads.
        let instance_rows = trace.public.len() + 1;
        Self {
            steps: trace.steps.len() + trace.lookup_steps.len(),
            lookup_steps: trace.lookup_steps.len(),
            rows: trace.inputs.len().max(trace.ram_rows.len()).max(instance_rows),
        }
    }

    /// Tries each number of rows, with as many lanes as the steps then need.
    fn cheapest_layout(self, variant: Variant, memory: Memory) -> Option<Layout> {
        let layouts = (Layout::MIN_K..=Layout::MAX_K).filter_map(|k| {
            let one_lane = Layout::new(k, 1, variant, memory);
            let lanes = self.steps.div_ceil(one_lane.capacity());
            let fits = self.rows.max(self.lookup_steps) <= one_lane.capacity();
            (fits && lanes <= Layout::MAX_LANES).then_some(Layout { lanes, ..one_lane })
        });
        layouts.min_by_key(|&layout| cost(layout))
    }
}
