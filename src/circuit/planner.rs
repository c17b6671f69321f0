//! The cost model that picks a layout, and the table's word and chunk sizes.

use super::{
    Circuit, Lookup, Program, TooLarge, Variant,
    builder::{Builder, Trace},
    columns::{Layout, Memory},
    features::Features,
    table::{Packing, Table},
};
use crate::model::{Filter, Model};

/// Proving time per row, in tenths of a commitment to a column of random values.
const BASE_COST: usize = 190;
const LANE_COST: usize = 30;
const WORD_COST: usize = 2;

/// The chip's private class can take one step more than a public one.
const CHIP_STEPS: usize = 1;

/// What a program needs room for.
#[derive(Clone, Copy)]
struct Needs {
    steps: usize,
    lookup_steps: usize,
    /// The rows of the longest column that is not a lane's.
    rows: usize,
}

pub(super) fn plan(model: &Model, variant: Variant) -> Result<Circuit, TooLarge> {
    let parts = model.parts();
    let (tables, reads) = match (variant.lookup, parts.filter) {
        (Lookup::Packed, Filter::Ram) => (vec![None], 0),
        (Lookup::Residue, Filter::Ram) => (vec![Some(Table::Residue)], 1),
        (Lookup::Residue, Filter::Bloom(bloom)) => (vec![Some(Table::Residue)], bloom.hashes),
        (Lookup::Packed, Filter::Bloom(bloom)) => (packings(model).collect(), bloom.hashes),
    };
    let reads = reads * model.filters();
    // What cannot fit is refused before it is traced, which takes memory for every step.
    let most_rows = 1 << Layout::MAX_K;
    let mut tables: Vec<_> =
        tables.into_iter().map(|table| (table, one_read(model, table))).collect();
    tables.retain(|(table, read)| {
        let rows = table.map_or(model.filters() * model.classes() / 10, |table| table.rows(model));
        rows.max(reads * read.lookup_steps) <= most_rows
            && reads * read.steps <= Layout::MAX_LANES * most_rows
    });
    let &(table, traced_read) = tables.iter().min_by_key(|(_, read)| read.steps).ok_or(TooLarge)?;
    let program = Program { model: model.clone(), variant, features: Features::new(model), table };
    let traced = Needs::of(&program.trace_blank());

    let candidates = tables.into_iter().filter_map(|(table, read)| {
        let needs = Needs {
            steps: CHIP_STEPS + traced.steps + reads * read.steps - reads * traced_read.steps,
            lookup_steps: reads * read.lookup_steps,
            rows: traced.rows.max(table.map_or(0, |table| table.rows(model) + 1)),
        };
        let memory = table.map_or(Memory::Ram { fan_in: parts.fan_in }, |table| Memory::Table {
            words: table.words(model),
        });
        let layouts = (Layout::MIN_K..=Layout::MAX_K)
            .filter_map(|k| needs.fit(Layout { k, lanes: 0, variant, memory }));
        Some((layouts.min_by_key(|&layout| cost(layout))?, table))
    });
    let (layout, table) = candidates.min_by_key(|&(layout, _)| cost(layout)).ok_or(TooLarge)?;
    Ok(Circuit { program: Program { table, ..program }, layout })
}

/// For each number of chunks and of rows, the fewest words that hold the table.
fn packings(model: &Model) -> impl Iterator<Item = Option<Table>> {
    let mut packings = Vec::new();
    for chunks in 1..=Packing::max_chunks(model) {
        for k in Layout::MIN_K..=Layout::MAX_K {
            let fits = |&words: &usize| {
                let layout = Layout {
                    k,
                    lanes: 1,
                    variant: Variant::default(),
                    memory: Memory::Table { words },
                };
                Table::Packed(Packing { words, chunks }).rows(model) < layout.capacity()
            };
            let words = (1..=Layout::MAX_WORDS).find(fits).unwrap_or(Layout::MAX_WORDS);
            packings.push(Packing { words, chunks });
        }
    }
    packings.dedup();
    packings.into_iter().map(|packing| Some(Table::Packed(packing)))
}

/// What it takes to read one entry.
fn one_read(model: &Model, table: Option<Table>) -> Needs {
    let mut builder = Builder::new();
    let entry = builder.hint("entry", 0.into());
    if let Some(table) = table {
        table.votes(&mut builder, model, 0, entry);
    }
    Needs::of(&builder.finish())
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
        Self {
            steps: trace.steps.len() + trace.lookup_steps.len(),
            lookup_steps: trace.lookup_steps.len(),
            rows: trace.inputs.len().max(trace.ram_rows.len()).max(trace.public.len() + 1),
        }
    }

    /// The layout with as many lanes as the steps need, if all else fits.
    fn fit(self, layout: Layout) -> Option<Layout> {
        let lanes = self.steps.div_ceil(layout.capacity());
        let fits = self.rows.max(self.lookup_steps) <= layout.capacity();
        (fits && lanes <= Layout::MAX_LANES).then_some(Layout { lanes, ..layout })
    }
}
