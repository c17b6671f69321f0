//! What halo2 writes in a proof, which a layout decides to the byte.

use super::fold;
use crate::circuit::Layout;
use std::{collections::BTreeSet, ops::Range};

/// A compressed point and a scalar both take this many bytes.
const ELEMENT_BYTES: usize = 32;

impl Layout {
    /// The exact length of halo2's proof of this many inputs at once.
    pub fn transcript_bytes(self, inputs: usize) -> usize {
        ELEMENT_BYTES * (inputs * self.elements_per_input() + self.shared_elements())
    }

    /// The exact length of a fold of this many inputs, with halo2's proof that finishes it.
    pub(crate) fn folded_bytes(self, inputs: usize) -> usize {
        let finishing = self.finishing();
        let own = finishing.columns().finishing.expect("it is a finishing layout");
        let counts = usize::from(own.reads.is_some());
        let sent = inputs * own.folded() + counts + fold::rounds(inputs) * self.round_degree();
        let supplied = own.sums.start;
        ELEMENT_BYTES * sent + finishing.transcript_bytes(1) - ELEMENT_BYTES * supplied
    }

    /// In a single proof, how many commitments come before each challenge up to x: θ, β, γ, y, x.
    pub(super) fn commitments_before_challenges(self) -> [usize; 5] {
        let columns = self.columns();
        let lookups = usize::from(columns.lookup.is_some());
        let quotient_mask = 1;
        [
            columns.reach.len(),
            2 * lookups,
            0,
            self.products() + lookups + quotient_mask,
            self.degree() - 1,
        ]
    }

    /// Where a single proof has the evaluations of the instance, fixed and permutation columns.
    pub(super) fn public_evaluations(self) -> [Range<usize>; 3] {
        let columns = self.columns();
        let instance: usize = self.commitments_before_challenges().iter().sum();
        let advice_evaluations: usize = columns.reach.iter().sum();
        let fixed = instance + 1 + advice_evaluations;
        let quotient_mask = 1;
        let permutation = fixed + columns.fixed + quotient_mask;
        let bytes =
            |first: usize, count: usize| ELEMENT_BYTES * first..ELEMENT_BYTES * (first + count);
        [
            bytes(instance, 1),
            bytes(fixed, columns.fixed),
            bytes(permutation, self.permuted_columns()),
        ]
    }

    fn elements_per_input(self) -> usize {
        let columns = self.columns();
        let instance_evaluation = 1;
        let advice_commitments = columns.reach.len();
        let advice_evaluations: usize = columns.reach.iter().sum();
        // Each has a commitment and two evaluations, and all but the last hand over with a third.
        let products = 4 * self.products() - 1;
        // Three commitments and five evaluations.
        let lookup = if columns.lookup.is_some() { 8 } else { 0 };
        instance_evaluation + advice_commitments + advice_evaluations + products + lookup
    }

    fn shared_elements(self) -> usize {
        let public_evaluations = self.columns().fixed + self.permuted_columns();
        // The polynomial that masks the quotient has a commitment and an evaluation.
        let quotient_mask = 2;
        let quotient_pieces = self.degree() - 1;
        // One commitment, and an evaluation for each set of points.
        let multi_opening = 1 + self.point_sets();
        // A mask, two cross terms for each halving, and two last scalars.
        let inner_product = 1 + 2 * self.k as usize + 2;
        public_evaluations + quotient_mask + quotient_pieces + multi_opening + inner_product
    }

    /// The copied advice columns, and the instance column.
    pub(super) fn permuted_columns(self) -> usize {
        self.columns().copied.len() + 1
    }

    /// The running products of the permutation argument.
    fn products(self) -> usize {
        self.permuted_columns().div_ceil(self.columns_per_product())
    }

    /// The different sets of rows at which some polynomial is opened.
    fn point_sets(self) -> usize {
        let columns = self.columns();
        // Fixed columns are opened on one row, and the last running product on two.
        let runs_of_rows: BTreeSet<_> = columns.reach.iter().copied().chain([1, 2]).collect();
        let with_handover = usize::from(self.products() > 1);
        let with_row_above = usize::from(columns.lookup.is_some());
        runs_of_rows.len() + with_handover + with_row_above
    }
}
