//! Goes through the tables that are learned together, column by column.

use super::super::{
    error::{TableError, fail},
    grid::Grid,
    habits::Habits,
    label::is_label,
    places::Names,
    row::Row,
};
use crate::input::{Column, Missing};
use rayon::prelude::*;

/// Training holds eight bytes for each number, while it chooses cuts.
const MAX_CELLS: usize = 50_000_000;
/// Rows are read until they fill this, and their columns are then shared among the threads.
const GROUP_BYTES: usize = 1 << 20;

pub(super) struct Tables<'a> {
    /// Those of the first.
    pub(super) columns: Vec<Column>,
    parts: Vec<Part<'a>>,
}

struct Part<'a> {
    grid: &'a Grid,
    has_header: bool,
    habits: Habits,
    /// Where it has each of the first table's columns.
    places: Vec<Option<usize>>,
}

pub(super) struct Cell<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
    pub(super) habits: &'a Habits,
    /// Only in the first table. The others' faults are named, with their files, when they are loaded.
    pub(super) line: Option<u64>,
}

impl<'a> Tables<'a> {
    pub(super) fn new(grids: &'a [Grid], label: Option<&str>) -> Result<Self, TableError> {
        let cells = grids.iter().map(|grid| grid.count.saturating_mul(grid.width));
        if cells.fold(0, usize::saturating_add) > MAX_CELLS {
            return fail("the table is past the limit of 50 million cells for training");
        }
        let has_header = grids[0].has_header(label);
        let columns = grids[0].columns(has_header);
        if grids[0].count == usize::from(has_header) || columns.len() < 2 {
            return fail("a training table needs a label column, another column and some rows");
        }
        let places = (0..columns.len()).map(Some).collect();
        let mut parts =
            vec![Part { grid: &grids[0], has_header, habits: grids[0].habits.clone(), places }];
        parts.extend(grids[1..].iter().map(|grid| Part::new(grid, &columns, label)));
        Ok(Self { columns, parts })
    }

    /// As [`Habits::pool`], in each table.
    pub(super) fn pool_habits(&mut self, numeric: &[&Column]) {
        for Part { habits, places, .. } in &mut self.parts {
            habits.pool(numeric.iter().filter_map(|column| places[column.position]));
        }
    }

    /// Shows each of some columns' cells in turn to that column's state. Given the label column,
    /// it passes over the rows that have no label.
    pub(super) fn visit<State: Send>(
        &self,
        label: Option<(&Column, &Missing)>,
        columns: &[&Column],
        states: &mut [State],
        see: impl Fn(&mut State, Cell<'_>) + Sync,
    ) -> Result<(), TableError> {
        for (number, part) in self.parts.iter().enumerate() {
            let mut rows = part.grid.rows()?.skip(part.has_header.into()).peekable();
            while rows.peek().is_some() {
                let mut group = next_group(&mut rows)?;
                if number == 0 {
                    group.iter().try_for_each(|row| part.grid.check(row))?;
                }
                group.retain(|row| part.grid.check(row).is_ok() && part.is_labelled(row, label));

                states.par_iter_mut().zip(columns).for_each(|(state, column)| {
                    let Some(at) = part.places[column.position] else { return };
                    let habits = &part.habits;
                    for row in &group {
                        let line = (number == 0).then_some(row.line);
                        see(state, Cell { text: row.cell(at), at, habits, line });
                    }
                });
            }
        }
        Ok(())
    }
}

impl<'a> Part<'a> {
    fn new(grid: &'a Grid, columns: &[Column], label: Option<&str>) -> Self {
        let names = Names::of(&grid.head[0], grid.width);
        let has_header = grid.has_header(label);
        let place = |column: &Column| match column.name {
            Some(_) if has_header => names.find(column),
            _ => (grid.width == columns.len()).then_some(column.position),
        };
        Self {
            grid,
            has_header,
            habits: grid.habits.clone(),
            places: columns.iter().map(place).collect(),
        }
    }

    fn is_labelled(&self, row: &Row, label: Option<(&Column, &Missing)>) -> bool {
        label.is_none_or(|(column, missing)| {
            self.places[column.position].is_none_or(|at| is_label(row.cell(at), Some(missing)))
        })
    }
}

fn next_group(
    rows: &mut impl Iterator<Item = Result<Row, TableError>>,
) -> Result<Vec<Row>, TableError> {
    let mut group = Vec::new();
    let mut bytes = 0;
    while bytes < GROUP_BYTES
        && let Some(row) = rows.next().transpose()?
    {
        bytes += size_of::<Row>() + row.bytes();
        group.push(row);
    }
    Ok(group)
}
