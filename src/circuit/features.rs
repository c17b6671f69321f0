//! From input bytes to the bit on every wire: pooling, comparisons, then conjunctions.

use super::builder::{Builder, Sum, Var};
use crate::{
    field::Fp,
    model::{Literal, Model, Pool, Wire},
};
use ff::Field;

/// A model's distinct comparisons. Wires that make the same one share its bit.
#[derive(Clone, Debug)]
pub(super) struct Features {
    /// Thresholds by pooled byte and then rising, and after them the differences.
    distinct: Vec<Wire>,
    /// For each of the model's wires, its place among `distinct` and then the conjunctions.
    of_wire: Vec<usize>,
    /// The same for the literals of each conjunction, with whether they are negated.
    of_conjunction: Vec<[(usize, bool); 2]>,
}

impl Features {
    pub(super) fn new(model: &Model) -> Self {
        let parts = model.parts();
        let in_conjunctions = parts.conjunctions.iter().flatten().map(|literal| literal.wire);
        let mut distinct: Vec<_> = parts.wires.iter().copied().chain(in_conjunctions).collect();
        distinct.retain(|wire| !matches!(wire, Wire::Conjunction(_)));
        distinct.sort_unstable();
        distinct.dedup();

        let place = |wire: Wire| match wire {
            Wire::Conjunction(number) => distinct.len() + number as usize,
            _ => distinct.partition_point(|&other| other < wire),
        };
        let of_literal = |Literal { wire, negated }| (place(wire), negated);
        Self {
            of_wire: parts.wires.iter().map(|&wire| place(wire)).collect(),
            of_conjunction: parts.conjunctions.iter().map(|pair| pair.map(of_literal)).collect(),
            distinct,
        }
    }

    /// The bit on each of the model's wires.
    pub(super) fn wires(
        &self,
        builder: &mut Builder,
        model: &Model,
        input: &[u8],
        sealed: bool,
    ) -> Vec<Var> {
        let has_differences = matches!(self.distinct.last(), Some(Wire::Difference { .. }));
        let mut bits = if sealed {
            self.sealed(builder, model, input)
        } else if has_differences {
            self.unsealed_bytes(builder, model, input)
        } else {
            self.unsealed_levels(builder, model, input)
        };
        for literals in &self.of_conjunction {
            let literals = literals.map(|(place, negated)| (bits[place], negated));
            bits.push(builder.both(literals));
        }
        self.of_wire.iter().map(|&place| bits[place]).collect()
    }

    fn sealed(&self, builder: &mut Builder, model: &Model, input: &[u8]) -> Vec<Var> {
        let input: Vec<_> = input.iter().map(|&byte| builder.input(byte)).collect();
        let pooling = model.parts().pooling;
        self.compare(builder, input.len(), |builder, index| {
            let window: Vec<_> = pooling.window(model.input(), index).map(|at| input[at]).collect();
            pool(builder, pooling.pool, &window)
        })
    }

    /// Free bits could claim both x > y and y > x, so the prover must name the pooled bytes. Some
    /// input gives any of those, since windows do not overlap.
    fn unsealed_bytes(&self, builder: &mut Builder, model: &Model, input: &[u8]) -> Vec<Var> {
        let block = model.block(input);
        self.compare(builder, input.len(), |builder, index| {
            builder.byte("pooled", block.bytes[index][0])
        })
    }

    /// `make` gives a pooled byte, and is asked just before the byte's first comparison.
    fn compare(
        &self,
        builder: &mut Builder,
        most_bytes: usize,
        mut make: impl FnMut(&mut Builder, usize) -> Var,
    ) -> Vec<Var> {
        let mut bytes = vec![None; most_bytes];
        let mut byte_at = |builder: &mut Builder, index: u32| {
            *bytes[index as usize].get_or_insert_with(|| make(builder, index as usize))
        };
        let mut bits = Vec::with_capacity(self.distinct.len() + self.of_conjunction.len());
        for &wire in &self.distinct {
            bits.push(match wire {
                Wire::Threshold { index, threshold } => {
                    let byte = byte_at(builder, index);
                    constant(wire)
                        .unwrap_or_else(|| builder.at_least(byte, threshold.into(), Var::ONE))
                }
                Wire::Difference { index, less, threshold } => {
                    let byte = byte_at(builder, index);
                    let less = byte_at(builder, less);
                    builder.leads_by(byte, less, threshold)
                }
                Wire::Conjunction(_) => unreachable!("a conjunction is no comparison"),
            });
        }
        bits
    }

    /// Without the bytes, some input gives these bits exactly when no level of a byte is set above
    /// one that is clear. Pooling adds no condition, since its windows do not overlap.
    fn unsealed_levels(&self, builder: &mut Builder, model: &Model, input: &[u8]) -> Vec<Var> {
        let block = model.block(input);
        let mut bits = Vec::with_capacity(self.distinct.len());
        for levels in self.distinct.chunk_by(|a, b| a.index() == b.index()) {
            let mut lower = None;
            for &wire in levels {
                if let Some(bit) = constant(wire) {
                    bits.push(bit);
                    continue;
                }
                let level = builder.bit("level", block.read(&[wire])[0] == 1);
                if let Some(lower) = lower {
                    builder.require(Sum::product(lower, level), level);
                }
                lower = Some(level);
                bits.push(level);
            }
        }
        bits
    }
}

/// The bit on a wire whose threshold every byte meets, or none does.
fn constant(wire: Wire) -> Option<Var> {
    match wire {
        Wire::Threshold { threshold: 0, .. } => Some(Var::ONE),
        Wire::Threshold { threshold: 256.., .. } => Some(Var::ZERO),
        _ => None,
    }
}

/// One byte from a window of at most 256 bytes.
fn pool(builder: &mut Builder, pool: Pool, window: &[Var]) -> Var {
    let (&first, others) = window.split_first().expect("a window is not empty");
    if pool == Pool::Average && !others.is_empty() {
        return mean(builder, window);
    }
    let mut kept = first;
    for &other in others {
        let kept_is_larger = builder.at_least(kept, 1, other);
        let (if_set, if_clear) = if pool == Pool::Max { (kept, other) } else { (other, kept) };
        let chosen = Sum::of(if_clear).plus_product(Fp::ONE, if_set, kept_is_larger).plus_product(
            -Fp::ONE,
            if_clear,
            kept_is_larger,
        );
        kept = builder.sum(chosen);
    }
    kept
}

/// Σ bytes = area·mean + left over, where less than `area` is left over.
fn mean(builder: &mut Builder, window: &[Var]) -> Var {
    let area = window.len() as u64;
    // Only values that a test has forged can wrap.
    let total = window.iter().fold(0u64, |total, &byte| total.wrapping_add(builder.small(byte)));
    let mean = builder.byte("mean", (total / area) as u8);
    let left_over = total.wrapping_sub(builder.small(mean).wrapping_mul(area));
    let left_over = builder.byte("left over", left_over as u8);

    let mut first_byte = Sum::of(left_over).plus(area, mean);
    for &byte in &window[1..] {
        first_byte = first_byte.minus(1, byte);
    }
    builder.require(first_byte, window[0]);
    builder.at_most(left_over, area - 1);
    mean
}
