//! The circuit's shape, and the number that each column has in it.
//!
//! The limits, the degree and the order of the columns are part of format version 1.

use super::{finishing::FinishingColumns, gates::Gate, variant::Variant};
use crate::model::MAX_RAM_FAN_IN;
use std::ops::Range;

/// The rows and columns of a circuit. Models with one layout differ only in fixed values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// There are 2^k rows.
    pub(crate) k: u32,
    /// Copies of the arithmetic unit, side by side.
    pub(crate) lanes: usize,
    pub(crate) variant: Variant,
    pub(crate) memory: Memory,
    /// Whether this is not the model's own circuit, but [the one that finishes a fold](super::finishing).
    pub(crate) is_finishing: bool,
}

/// Where the model's tables are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Memory {
    /// In fixed columns, one filter a row.
    Ram { fan_in: usize },
    /// In a lookup table whose rows are a tag and this many words.
    Table { words: usize },
}

/// An advice column with the three low base-4 digits of its value beside it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ByteColumns {
    pub(super) value: usize,
    pub(super) digits: [usize; 3],
}

/// One arithmetic unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lane {
    pub(super) a: ByteColumns,
    pub(super) b: usize,
    /// Holds each row's result on the row below.
    pub(super) carry: usize,
    pub(super) weights: Weights<usize>,
    pub(super) a_is_byte: usize,
    pub(super) b_is_bit: usize,
}

/// The fixed coefficients of one arithmetic step, or their columns.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Weights<T> {
    pub(super) carry: T,
    pub(super) a: T,
    pub(super) b: T,
    pub(super) product: T,
    pub(super) constant: T,
}

impl<T> Weights<T> {
    pub(super) fn into_array(self) -> [T; 5] {
        [self.carry, self.a, self.b, self.product, self.constant]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct RamColumns {
    pub(super) address: Range<usize>,
    pub(super) tally: usize,
    pub(super) enabled: usize,
    pub(super) words: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct LookupColumns {
    pub(crate) enabled: usize,
    /// The tag, then the words. They are the last fixed columns.
    pub(crate) table: Range<usize>,
}

/// Every column's number among the advice or the fixed columns.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    /// Advice column 0 when present, so that a proof's first commitment is the seal.
    pub(super) input: Option<ByteColumns>,
    /// 1 on every row that may hold a step.
    pub(super) active: usize,
    pub(super) lanes: Vec<Lane>,
    pub(super) ram: Option<RamColumns>,
    /// halo2's lookup, which a finishing circuit does without.
    pub(crate) lookup: Option<LookupColumns>,
    pub(crate) finishing: Option<FinishingColumns>,
    /// The model's gates, in their order.
    pub(crate) gates: Vec<Gate>,
    /// Each advice column is read on its own row and the rows below, this many in all.
    pub(crate) reach: Vec<usize>,
    /// The advice columns that take part in copies. The instance column follows them.
    pub(crate) copied: Vec<usize>,
    pub(crate) fixed: usize,
}

impl Layout {
    /// Enough rows to give each column one of its own, which rebuilding a key needs.
    pub(crate) const MIN_K: u32 = 8;
    /// The largest circuit has 2 to this power rows.
    pub const MAX_K: u32 = 18;
    pub(super) const MAX_LANES: usize = 10;
    pub(super) const MAX_WORDS: usize = 32;

    pub(crate) fn new(k: u32, lanes: usize, variant: Variant, memory: Memory) -> Self {
        Self { k, lanes, variant, memory, is_finishing: false }
    }

    /// Whether a layout read from a file is one that the planner could have made.
    pub(crate) fn is_valid(self) -> bool {
        (Self::MIN_K..=Self::MAX_K).contains(&self.k)
            && (1..=Self::MAX_LANES).contains(&self.lanes)
            && match self.memory {
                Memory::Ram { fan_in } => (1..=MAX_RAM_FAN_IN).contains(&fan_in),
                Memory::Table { words } => (1..=Self::MAX_WORDS).contains(&words),
            }
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        1 << self.k
    }

    /// The number of advice columns.
    pub fn advice_columns(self) -> usize {
        self.columns().reach.len()
    }

    /// The number of fixed columns.
    pub fn fixed_columns(self) -> usize {
        self.columns().fixed
    }

    /// The highest degree of any constraint.
    pub fn degree(self) -> usize {
        let least = match (self.is_finishing, self.variant.aggregate) {
            // A weight multiplies the byte gates.
            (true, _) => 6,
            // As aggregates that are not folded have it, and so every key for aggregates.
            (false, true) => 8,
            (false, false) => 5,
        };
        match self.memory {
            Memory::Ram { fan_in } => fan_in.max(least),
            Memory::Table { .. } => least,
        }
    }

    /// The rows at the end of each advice column that halo2 fills at random.
    pub(crate) fn blinding_rows(self) -> usize {
        let longest_reach = match self.memory {
            Memory::Ram { .. } => 2,
            Memory::Table { words } => words + 1,
        };
        // halo2 hides each opening of a column, and a running product has three.
        let openings = longest_reach.max(3);
        // It adds one for the multi-opening, one to spare, and the row where products end.
        openings + 3
    }

    pub(crate) fn usable_rows(self) -> usize {
        self.rows() - self.blinding_rows()
    }

    /// The rows on which a step fits: its result needs the row below.
    pub(crate) fn capacity(self) -> usize {
        self.usable_rows() - 1
    }

    /// The columns that share one running product in halo2's permutation argument.
    pub(crate) fn columns_per_product(self) -> usize {
        self.degree() - 2
    }

    pub(crate) fn columns(self) -> Columns {
        let mut all = Columns {
            input: None,
            active: 0,
            lanes: Vec::new(),
            ram: None,
            lookup: None,
            finishing: None,
            gates: Vec::new(),
            reach: Vec::new(),
            copied: Vec::new(),
            fixed: 1,
        };
        if self.variant.sealed {
            all.input = Some(all.add_byte());
            all.gates.push(Gate::Input);
        }
        for number in 0..self.lanes {
            let lane = all.add_lane();
            all.lanes.push(lane);
            all.gates.extend([Gate::Arithmetic(number), Gate::Byte(number), Gate::Bit(number)]);
        }
        match self.memory {
            Memory::Ram { fan_in } => {
                let tally = all.add_copied(2);
                let address = tally + 1..tally + 1 + fan_in;
                for _ in address.clone() {
                    all.add_copied(1);
                }
                let enabled = all.add_fixed();
                let words = all.add_fixed_run(1 << (fan_in - 1));
                all.ram = Some(RamColumns { address, tally, enabled, words });
                all.gates.push(Gate::Ram);
            }
            Memory::Table { words } => {
                let tag_and_words = 1 + words;
                all.reach[all.lanes[0].a.value] = tag_and_words;
                let enabled = all.add_fixed();
                let table = all.add_fixed_run(tag_and_words);
                all.lookup = Some(LookupColumns { enabled, table });
            }
        }
        if self.is_finishing {
            all.add_finishing();
        }
        all
    }
}

impl Columns {
    /// The fixed columns that are not the lookup table's.
    pub(super) fn plain_fixed(&self) -> usize {
        self.lookup.as_ref().map_or(self.fixed, |lookup| lookup.table.start)
    }

    fn add_lane(&mut self) -> Lane {
        let weights = Weights {
            carry: self.add_fixed(),
            a: self.add_fixed(),
            b: self.add_fixed(),
            product: self.add_fixed(),
            constant: self.add_fixed(),
        };
        let a_is_byte = self.add_fixed();
        let b_is_bit = self.add_fixed();
        let a = self.add_byte();
        let b = self.add_copied(1);
        let carry = self.add_copied(2);
        Lane { a, b, carry, weights, a_is_byte, b_is_bit }
    }

    fn add_fixed(&mut self) -> usize {
        self.add_fixed_run(1).start
    }

    fn add_fixed_run(&mut self, count: usize) -> Range<usize> {
        self.fixed += count;
        self.fixed - count..self.fixed
    }

    pub(super) fn add_advice(&mut self, reach: usize) -> usize {
        self.reach.push(reach);
        self.reach.len() - 1
    }

    fn add_copied(&mut self, reach: usize) -> usize {
        let column = self.add_advice(reach);
        self.copied.push(column);
        column
    }

    fn add_byte(&mut self) -> ByteColumns {
        let value = self.add_copied(1);
        ByteColumns { value, digits: std::array::from_fn(|_| self.add_advice(1)) }
    }
}
