//! Tables as people save them, and the stored rules that turn a row into bytes.
//!
//! A [`Grid`] is a file's cells, whatever its format. Training infers a schema from some grids, and
//! [`Rows`] reads a grid by a schema. No step holds a text file in memory.

mod categories;
mod cell;
mod cuts;
mod date;
mod delimited;
mod error;
mod frame;
mod grid;
mod habits;
mod header;
mod ids;
mod infer;
mod label;
mod margins;
mod number;
mod places;
mod reader;
mod records;
mod row;
mod rows;
mod sheet;
mod tally;
mod template;
#[cfg(test)]
mod tests;
mod text;

pub(super) use {
    cell::fold, grid::Grid, infer::infer, number::looks_numeric, row::Row, rows::Rows,
    text::Contents,
};
pub use {
    error::{Problem, TableError},
    frame::{Cells, Frame},
    infer::{ColumnType, LeftOut, Omissions, TypedColumn},
    text::Charset,
};
