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
const LANE_COST: usize = 28;
const WORD_COST: usize = 2;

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
    // Every vote that is read takes a step, which refuses the hopeless before they are traced.
    let most_rows = 1 << Layout::MAX_K;
    let smallest_table = tables.iter().flatten().map(|table| table.rows(model)).min();
    if reads * model.classes() > Layout::MAX_LANES * most_rows
        || model.filters() * model.classes() > 10 * most_rows
        || smallest_table > Some(most_rows)
    {
        return Err(TooLarge);
    }

    let (table, features) = (tables[0], Features::new(model));
    let program = Program { model: model.clone(), variant, features, table };
    let traced = Needs::of(&program.trace_blank());
    let traced_read = one_read(model, table);

    let candidates = tables.into_iter().filter_map(|table| {
        let read = one_read(model, table);
        let needs = Needs {
            steps: traced.steps + reads * read.steps - reads * traced_read.steps,
            lookup_steps: reads * read.lookup_steps,
            rows: traced.rows.max(table.map_or(0, |table| table.rows(model) + 1)),
        };
        let memory = table.map_or(Memory::Ram { fan_in: parts.fan_in }, |table| Memory::Table {
            words: table.words(model),
        });
        let layouts = (Layout::MIN_K..=Layout::MAX_K).filter_map(|k| {
            needs.fit(Layout {
                k,
                lanes: 0,
                sealed: variant.sealed,
                aggregate: variant.aggregate,
                memory,
            })
        });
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
                    sealed: true,
                    aggregate: false,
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
