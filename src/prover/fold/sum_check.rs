//! The sum-check over the inputs' index. Each round joins neighbouring witnesses.
//!
//! Along the line through two witnesses, a gate's total is a polynomial of the gate's own degree.
//! Its values at both witnesses are known from the round before, so only the others are computed.

use super::{Folding, block::Block};
use crate::{circuit::Cells, compute::ntt::Scalars, field::Fp, proof_system::fold};
use ff::Field;
use halo2_proofs::arithmetic::{eval_polynomial, lagrange_interpolate};
use rayon::prelude::*;

/// A list of witnesses, whatever the vector type.
pub(super) trait SumCheck: Send {
    /// The round's coefficients, the constant one first. Each pair of witnesses has a weight.
    fn polynomial(&mut self, weights: &[Fp]) -> Vec<Fp>;
    /// Replaces each pair by the witness at this point of its line.
    fn fold(&mut self, point: Fp);
    /// The one witness that the rounds have left.
    fn finish(&self) -> Cells;
}

pub(super) type Start = for<'a> fn(&'a Folding, Vec<Cells>, &[Fp]) -> Box<dyn SumCheck + 'a>;

/// What one gate sees of one witness.
#[derive(Clone)]
struct Part<P> {
    cells: Vec<P>,
    /// The gate's weighted total on those cells.
    total: Fp,
    /// The same along the line to the next witness, as coefficients.
    along: Vec<Fp>,
}

struct Witnesses<'a, P> {
    folding: &'a Folding,
    blocks: Vec<Block<'a, P>>,
    /// Each has a part for each block.
    list: Vec<Vec<Part<P>>>,
    /// The last input's, which fills the list to a power of two. A pair of these stays as it is, and
    /// adds nothing to a round.
    padding: Vec<Part<P>>,
}

pub(super) fn start<'a, P: Scalars>(
    folding: &'a Folding,
    witnesses: Vec<Cells>,
    challenges: &[Fp],
) -> Box<dyn SumCheck + 'a> {
    let heights: Vec<_> = witnesses[0].iter().map(Vec::len).collect();
    let blocks = Block::<P>::all(folding, &heights, challenges);
    let parts = |witness: Cells| -> Vec<_> {
        blocks.iter().map(|block| Part::new(block, block.gather(&witness))).collect()
    };
    let list: Vec<_> = witnesses.into_par_iter().map(parts).collect();
    let padding = list[list.len() - 1].clone();
    Box::new(Witnesses { folding, blocks, list, padding })
}

impl<P: Scalars> Part<P> {
    fn new(block: &Block<'_, P>, cells: Vec<P>) -> Self {
        // A true witness makes every total zero. Tests fold false ones as well as a cheat could.
        let total = if cfg!(test) { block.totals_beyond(&cells, &cells, 1)[0] } else { Fp::ZERO };
        Self { cells, total, along: Vec::new() }
    }

    fn aim_at(&mut self, high: &Self, block: &Block<'_, P>) {
        let mut totals = vec![self.total, high.total];
        totals.extend(block.totals_beyond(&self.cells, &high.cells, block.degree() - 1));
        let points: Vec<_> = (0..totals.len() as u64).map(Fp::from).collect();
        self.along = lagrange_interpolate(&points, &totals);
    }

    fn move_towards(&mut self, high: &Self, point: Fp) {
        self.total = eval_polynomial(&self.along, point);
        let point = P::splat(point);
        P::run(
            #[inline(always)]
            || {
                for (low, &high) in self.cells.iter_mut().zip(&high.cells) {
                    *low = *low + point * (high - *low);
                }
            },
        );
    }
}

impl<P: Scalars> Witnesses<'_, P> {
    /// Visits each block of each pair, all at once.
    fn for_each_pair(&mut self, visit: impl Fn(&mut Part<P>, &Part<P>, &Block<'_, P>) + Sync) {
        self.list.as_chunks_mut().0.par_iter_mut().for_each(|[low, high]| {
            let parts = (low, &*high, &self.blocks).into_par_iter();
            parts.for_each(|(low, high, block)| visit(low, high, block));
        });
    }
}

impl<P: Scalars> SumCheck for Witnesses<'_, P> {
    fn polynomial(&mut self, weights: &[Fp]) -> Vec<Fp> {
        if self.list.len() % 2 == 1 {
            self.list.push(self.padding.clone());
        }
        self.for_each_pair(Part::aim_at);

        let mut polynomial = vec![Fp::ZERO; self.folding.structure.layout.round_degree() + 1];
        for block in 0..self.blocks.len() {
            let of_pairs = self.list.iter().step_by(2).map(|low| low[block].along.as_slice());
            for (power, coefficient) in fold::blend(weights, of_pairs).into_iter().enumerate() {
                polynomial[power] += coefficient;
            }
        }
        polynomial
    }

    fn fold(&mut self, point: Fp) {
        self.for_each_pair(|low, high, _| low.move_towards(high, point));
        self.list = std::mem::take(&mut self.list).into_iter().step_by(2).collect();
    }

    fn finish(&self) -> Cells {
        // Every cell that is not zero is read by some gate.
        let mut cells = vec![Vec::new(); self.folding.own.folded()];
        for (block, part) in self.blocks.iter().zip(&self.list[0]) {
            block.scatter(&part.cells, &mut cells);
        }
        cells
    }
}
