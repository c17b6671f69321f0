//! The circuit that finishes a fold: the model's own fixed columns and copies, with all its gates
//! weighed into one running sum. docs/folding.md is the specification.
//!
//! The columns, their order and the gates are part of version 4 of a proof.

use super::{
    columns::{Columns, Layout, LookupColumns, Memory},
    gates::{Algebra, Constants, Gate, Row, Sink},
};
use std::ops::Range;

/// The advice columns that follow the model's, in this order. The verifier supplies the commitments
/// to all but the running sums.
#[derive(Clone, Debug)]
pub(crate) struct FinishingColumns {
    pub(crate) reads: Option<ReadColumns>,
    /// What the rounds have left as the claimed total of the gates.
    pub(crate) claim: usize,
    /// 1 on the first and the last usable row. A fixed column would need a key of its own.
    pub(crate) ends: usize,
    /// Every challenge: those of `reads`, then `step`, then `weights`.
    pub(crate) challenges: Range<usize>,
    /// Each row weighs this many times the one above.
    pub(crate) step: usize,
    /// One for each constraint but the last, whose weight is 1.
    pub(crate) weights: Range<usize>,
    /// The running sum of the gates, and then that of any reads.
    pub(crate) sums: Range<usize>,
}

/// The columns that show that every read is in the table.
#[derive(Clone, Debug)]
pub(crate) struct ReadColumns {
    pub(crate) lookup: LookupColumns,
    /// The column whose cells are looked up.
    pub(crate) looked_up: usize,
    /// 1 over [`Self::wanted`] on each row that reads. It is folded as the model's columns are.
    pub(crate) inverses: usize,
    /// The plain sum of all inputs' `inverses`.
    pub(crate) all_inverses: usize,
    /// How often all inputs together read each row of the table.
    pub(crate) counts: usize,
    /// A challenge that is added to a tag, and then one that weighs each word.
    pub(crate) challenges: Range<usize>,
}

impl Layout {
    /// The circuit that finishes a fold of this one's witnesses.
    pub(crate) fn finishing(self) -> Self {
        Self { is_finishing: true, ..self }
    }

    /// The highest degree of any gate in the witness alone.
    pub(crate) fn round_degree(self) -> usize {
        match self.memory {
            Memory::Ram { fan_in } => (fan_in - 1).max(4),
            Memory::Table { .. } => 4,
        }
    }
}

impl Columns {
    /// Turns a model's columns into those that finish a fold.
    pub(super) fn add_finishing(&mut self) {
        let lookup = self.lookup.take();
        let read_challenges = lookup.as_ref().map_or(0, |lookup| lookup.table.len());
        let mut reads = lookup.map(|lookup| ReadColumns {
            lookup,
            looked_up: self.lanes[0].a.value,
            inverses: self.add_advice(1),
            all_inverses: self.add_advice(1),
            counts: self.add_advice(1),
            challenges: 0..0,
        });
        let claim = self.add_advice(1);
        let ends = self.add_advice(1);

        let first_challenge = self.reach.len();
        if let Some(reads) = &mut reads {
            reads.challenges = self.add_advice_run(read_challenges, 1);
            self.gates.push(Gate::Read);
        }
        let step = self.add_advice(1);
        let constraints: usize = self.gates.iter().map(|gate| gate.constraints()).sum();
        let weights = self.add_advice_run(constraints - 1, 1);
        let challenges = first_challenge..weights.end;

        let sums = self.add_advice_run(1 + usize::from(reads.is_some()), 2);
        self.finishing =
            Some(FinishingColumns { reads, claim, ends, challenges, step, weights, sums });
    }

    fn add_advice_run(&mut self, count: usize, reach: usize) -> Range<usize> {
        self.reach.resize(self.reach.len() + count, reach);
        self.reach.len() - count..self.reach.len()
    }

    #[inline(always)]
    pub(crate) fn reads(&self) -> Option<&ReadColumns> {
        self.finishing.as_ref()?.reads.as_ref()
    }
}

impl FinishingColumns {
    /// How many of the first advice columns each input has for itself.
    pub(crate) fn folded(&self) -> usize {
        self.reads.as_ref().map_or(self.claim, |reads| reads.all_inverses)
    }
}

impl ReadColumns {
    /// The tag and the words that a row looks up, as one value.
    #[inline(always)]
    pub(crate) fn wanted<A: Algebra>(&self, row: &impl Row<A>) -> A {
        self.compressed(
            row,
            #[inline(always)]
            |place| row.advice(self.looked_up, place),
        )
    }

    /// The same of a row of the table.
    #[inline(always)]
    pub(crate) fn offered<A: Algebra>(&self, row: &impl Row<A>) -> A {
        self.compressed(
            row,
            #[inline(always)]
            |place| row.fixed(self.lookup.table.start + place),
        )
    }

    #[inline(always)]
    fn compressed<A: Algebra>(&self, row: &impl Row<A>, part: impl Fn(usize) -> A) -> A {
        let mut total = row.challenge(self.challenges.start) + part(0);
        for (place, weight) in self.challenges.clone().enumerate().skip(1) {
            total = total + row.challenge(weight) * part(place);
        }
        total
    }
}

#[inline(always)]
pub(super) fn constrain<A: Algebra>(
    columns: &Columns,
    own: &FinishingColumns,
    numbers: &Constants<A>,
    row: &impl Row<A>,
    sink: &mut impl Sink<A>,
) {
    for sum in own.sums.clone() {
        sink.require("ends", row.advice(own.ends, 0) * row.advice(sum, 0));
    }
    let active = row.fixed(columns.active);

    let sum = own.sums.start;
    let drop = row.advice(sum, 0) - row.challenge(own.step) * row.advice(sum, 1);
    let claimed = active.clone() * (drop + row.advice(own.claim, 0));
    sink.require("gates", claimed - weighed_gates(columns, own, numbers, row));

    if let Some(reads) = &own.reads {
        let sum = sum + 1;
        // Without the switch, a row that reads nothing could cancel a false read.
        let read = row.fixed(reads.lookup.enabled) * row.advice(reads.all_inverses, 0);
        let matched = row.advice(sum, 0) + read - row.advice(sum, 1);
        let unmatched = matched * reads.offered(row) - row.advice(reads.counts, 0);
        sink.require("table", active * unmatched);
    }
}

/// All of the model's constraints on one row, each times its weight.
#[inline(always)]
pub(crate) fn weighed_gates<A: Algebra>(
    columns: &Columns,
    own: &FinishingColumns,
    numbers: &Constants<A>,
    row: &impl Row<A>,
) -> A {
    let mut scales = Scales { row, weights: own.weights.clone(), total: None };
    for gate in &columns.gates {
        gate.constrain(columns, numbers, row, &mut scales);
    }
    scales.total.expect("every circuit has a gate")
}

struct Scales<'a, A, R> {
    row: &'a R,
    /// Those that are still to be used.
    weights: Range<usize>,
    total: Option<A>,
}

impl<A: Algebra, R: Row<A>> Sink<A> for Scales<'_, A, R> {
    #[inline(always)]
    fn require(&mut self, _gate: &'static str, mut zero: A) {
        // The last may be the RAM gate, whose degree leaves no room for a weight.
        if let Some(weight) = self.weights.next() {
            zero = self.row.challenge(weight) * zero;
        }
        self.total = Some(match self.total.take() {
            Some(total) => total + zero,
            None => zero,
        });
    }
}
