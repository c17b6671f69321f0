//! Finds out what a gate reads by running it, so that nothing about it is written twice.

use crate::circuit::{
    Columns,
    gates::{Constants, Gate, Row},
};
use std::{
    cell::RefCell,
    collections::BTreeSet,
    ops::{Add, Mul, Sub},
};

pub(super) struct Survey {
    /// Each as a column and the rows below the gate's own, in order.
    pub(super) cells: Vec<(usize, usize)>,
    pub(super) fixed: Vec<usize>,
    /// The gate's highest degree in those cells.
    pub(super) degree: usize,
    pub(super) constraints: usize,
}

impl Survey {
    pub(super) fn of(gate: Gate, columns: &Columns) -> Self {
        let notes = Notes::default();
        let mut constraints = Vec::new();
        gate.constrain(columns, &Constants::new(|_| Degree(0)), &notes, &mut constraints);
        Self {
            cells: notes.cells.into_inner().into_iter().collect(),
            fixed: notes.fixed.into_inner().into_iter().collect(),
            degree: constraints.iter().map(|(_, degree)| degree.0).fold(0, usize::max),
            constraints: constraints.len(),
        }
    }
}

#[derive(Default)]
struct Notes {
    cells: RefCell<BTreeSet<(usize, usize)>>,
    fixed: RefCell<BTreeSet<usize>>,
}

impl Row<Degree> for Notes {
    fn advice(&self, column: usize, rows_below: usize) -> Degree {
        self.cells.borrow_mut().insert((column, rows_below));
        Degree(1)
    }

    fn fixed(&self, column: usize) -> Degree {
        self.fixed.borrow_mut().insert(column);
        Degree(0)
    }

    fn challenge(&self, _column: usize) -> Degree {
        Degree(0)
    }
}

#[derive(Clone, Copy)]
struct Degree(usize);

impl Add for Degree {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }
}

impl Sub for Degree {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }
}

impl Mul for Degree {
    type Output = Self;
    #[expect(clippy::suspicious_arithmetic_impl, reason = "a product's degree is a sum")]
    fn mul(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}
