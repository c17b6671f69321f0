//! Works out how a training table's columns are read.

mod candidate;
mod options;
mod tables;

use super::{
    cell::fold,
    error::{TableError, fail},
    grid::Grid,
    header::{check_names_differ, find},
    label,
    tally::Tally,
};
use crate::input::{Column, DataOptions, Missing, Schema};
use candidate::Candidate;
pub use options::{ColumnType, LeftOut, Omissions, TypedColumn};
use rayon::prelude::*;
use std::collections::BTreeMap;
use tables::Tables;

/// A schema for some tables that are learned together, and what it does without.
pub(in crate::input) fn infer(
    grids: &[Grid],
    options: &DataOptions,
) -> Result<(Schema, Omissions), TableError> {
    let mut tables = Tables::new(grids, options.label.as_deref())?;
    let all = tables.columns.clone();
    let mut columns = unignored(&all, &options.ignore)?;
    let named = options.label.as_ref().map(|name| find(&all, name)).transpose()?;
    let (label, missing) = find_label(&tables, named, &columns, options)?;
    columns.retain(|&column| column != label);
    let mut candidates = candidates(&all, &columns, &options.types)?;

    let markers = &missing.markers;
    let labelled = Some((label, &missing));
    tables.visit(labelled, &columns, &mut candidates, |candidate, cell| {
        candidate.tally.add(cell.text, markers);
    })?;
    for candidate in &mut candidates {
        candidate.choose_unit(grids[0].habits.order(candidate.column.position));
    }
    let numeric = candidates.iter().filter(|candidate| candidate.unit.is_some());
    tables.pool_habits(&numeric.map(|candidate| candidate.column).collect::<Vec<_>>());
    tables.visit(labelled, &columns, &mut candidates, |candidate, cell| {
        candidate.add_value(&cell, markers);
    })?;
    let flaws: Vec<_> = candidates.iter().filter_map(|candidate| candidate.flaw.clone()).collect();
    if !flaws.is_empty() {
        return Err(TableError::Unusable(flaws));
    }
    // A table has one column of row numbers, and something else to learn from.
    if candidates.len() > 1 {
        candidates.iter_mut().any(Candidate::leave_out_if_it_counts_rows);
    }

    let gaps = gaps(&candidates);
    let mut features = Vec::new();
    let mut left_out = Vec::new();
    let outcomes = candidates.into_par_iter().map(|candidate| candidate.finish(options.spread));
    for outcome in outcomes.collect::<Vec<_>>() {
        match outcome {
            Ok(feature) => features.push(feature),
            Err(column) => left_out.push(column),
        }
    }
    if features.is_empty() {
        let reasons: String = left_out.iter().map(|column| format!("; {column}")).collect();
        return fail(format!("no column is left to learn from{reasons}"));
    }
    check_names_differ([label].into_iter().chain(features.iter().map(|feature| &feature.column)))?;
    let width = all.len();
    Ok((
        Schema { width, label: label.clone(), features, missing: Some(missing) },
        Omissions { left_out, gaps },
    ))
}

fn unignored<'a>(all: &'a [Column], ignored: &[String]) -> Result<Vec<&'a Column>, TableError> {
    let mut is_kept = vec![true; all.len()];
    for name in ignored {
        is_kept[find(all, name)?.position] = false;
    }
    Ok(all.iter().filter(|column| is_kept[column.position]).collect())
}

fn find_label<'a>(
    tables: &Tables<'_>,
    named: Option<&'a Column>,
    columns: &[&'a Column],
    options: &DataOptions,
) -> Result<(&'a Column, Missing), TableError> {
    let markers: Vec<_> = options.missing.iter().map(|marker| fold(marker)).collect();
    let columns = if named.is_some() { named.as_slice() } else { columns };
    let mut tallies: Vec<_> = columns.iter().map(|_| Tally::default()).collect();
    tables.visit(None, columns, &mut tallies, |tally, cell| tally.add(cell.text, &markers))?;

    let chosen =
        if named.is_some() { 0 } else { label::only_plausible(columns, &tallies, options.task)? };
    let classes = label::classes_spelled_as_missing(&tallies[chosen], &markers);
    let missing = Missing { markers, classes };
    if tallies[chosen].filled() == 0 && missing.classes.is_empty() {
        return fail(format!("the label column {} is empty", columns[chosen]));
    }
    Ok((columns[chosen], missing))
}

fn candidates<'a>(
    all: &[Column],
    columns: &[&'a Column],
    types: &[TypedColumn],
) -> Result<Vec<Candidate<'a>>, TableError> {
    let mut stated = vec![None; all.len()];
    for TypedColumn { column, kind } in types {
        let column = find(all, column)?;
        if !columns.contains(&column) {
            return fail(format!("column {column} is the label or is ignored, so it has no type"));
        }
        stated[column.position] = Some(*kind);
    }
    Ok(columns.iter().map(|column| Candidate::new(column, stated[column.position])).collect())
}

/// For [`Omissions::gaps`].
fn gaps(candidates: &[Candidate<'_>]) -> BTreeMap<String, usize> {
    let mut gaps = BTreeMap::new();
    for (spelling, cells) in candidates.iter().flat_map(Candidate::gaps) {
        *gaps.entry(spelling.to_owned()).or_default() += cells;
    }
    gaps
}
