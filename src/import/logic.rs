//! Makes each test one bit: a threshold on its feature's rank, or a conjunction of such.

use super::ensemble::{Ensemble, Test, Tree};
use crate::{
    input::{Encoding, RANKS_PER_BYTE},
    model::{Literal, Wire},
};
use std::collections::HashMap;

pub(super) const ALWAYS: Literal = Literal { wire: Wire::NEVER, negated: true };
pub(super) const NEVER: Literal = Literal { wire: Wire::NEVER, negated: false };

/// Each feature's cuts, and where its bytes are in the input.
pub(super) struct Ranks {
    cuts: Vec<Vec<f64>>,
    first_bytes: Vec<usize>,
}

impl Ranks {
    pub(super) fn of(ensemble: &Ensemble) -> Self {
        let mut cuts = vec![Vec::new(); ensemble.features];
        for test in ensemble.trees.iter().flat_map(Tree::tests) {
            let ends = test.passing.iter().flat_map(|range| [range.start, range.end]);
            cuts[test.feature].extend(ends.filter(|end| end.is_finite()));
        }
        let mut first_bytes = Vec::new();
        let mut bytes = 0;
        for cuts in &mut cuts {
            cuts.sort_by(f64::total_cmp);
            cuts.dedup();
            first_bytes.push(bytes);
            bytes += Encoding::Ranks(cuts.clone()).bytes();
        }
        Self { cuts, first_bytes }
    }

    pub(super) fn encodings(&self) -> Vec<Encoding> {
        self.cuts.iter().cloned().map(Encoding::Ranks).collect()
    }

    fn is_present(&self, feature: usize) -> Literal {
        threshold(self.first_bytes[feature], 1)
    }

    /// Whether a feature is present, and at least `cut`.
    fn reaches(&self, feature: usize, cut: f64) -> Literal {
        match cut {
            f64::NEG_INFINITY => self.is_present(feature),
            f64::INFINITY => NEVER,
            _ => {
                let rank = self.cuts[feature].partition_point(|&lower| lower < cut);
                let byte = self.first_bytes[feature] + rank / RANKS_PER_BYTE;
                threshold(byte, 2 + rank % RANKS_PER_BYTE)
            }
        }
    }
}

/// The conjunctions so far. Each costs a step of the proof, so none is made twice.
#[derive(Default)]
pub(super) struct Logic {
    pub(super) conjunctions: Vec<[Literal; 2]>,
    numbers: HashMap<[Literal; 2], u32>,
}

impl Logic {
    pub(super) fn passes(&mut self, test: &Test, ranks: &Ranks) -> Literal {
        let mut passes = NEVER;
        for range in &test.passing {
            let reaches_start = ranks.reaches(test.feature, range.start);
            let reaches_end = ranks.reaches(test.feature, range.end);
            let is_inside = self.and(reaches_start, not(reaches_end));
            passes = self.or(passes, is_inside);
        }
        if test.missing_passes {
            passes = self.or(passes, not(ranks.is_present(test.feature)));
        }
        passes
    }

    pub(super) fn and(&mut self, a: Literal, b: Literal) -> Literal {
        if a == ALWAYS || a == b {
            return b;
        } else if b == ALWAYS {
            return a;
        } else if a == NEVER || b == NEVER || a == not(b) {
            return NEVER;
        }
        let pair = [a.min(b), a.max(b)];
        let number = *self.numbers.entry(pair).or_insert_with(|| {
            self.conjunctions.push(pair);
            self.conjunctions.len() as u32 - 1
        });
        Literal { wire: Wire::Conjunction(number), negated: false }
    }

    fn or(&mut self, a: Literal, b: Literal) -> Literal {
        not(self.and(not(a), not(b)))
    }
}

pub(super) fn not(literal: Literal) -> Literal {
    Literal { negated: !literal.negated, ..literal }
}

fn threshold(byte: usize, threshold: usize) -> Literal {
    let wire = Wire::Threshold { index: byte as u32, threshold: threshold as u16 };
    Literal { wire, negated: false }
}
