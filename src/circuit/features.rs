//! From input bytes to the bit on every wire: pooling, then thresholds.

use super::builder::{Builder, Sum, Var};
use crate::{
    field::Fp,
    model::{Model, Pool, Wire},
};
use ff::Field;

/// A model's distinct comparisons. Wires that make the same one share its bit.
#[derive(Clone, Debug)]
pub(super) struct Features {
    /// By pooled byte, then by rising threshold.
    distinct: Vec<Wire>,
    /// Each of the model's wires as an index into `distinct`.
    of_wire: Vec<usize>,
}

impl Features {
    pub(super) fn new(model: &Model) -> Self {
        let wires = &model.parts().wires;
        let mut distinct = wires.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let of_wire = wires.iter().map(|wire| distinct.partition_point(|d| d < wire)).collect();
        Self { distinct, of_wire }
    }

    /// The bit on each of the model's wires.
    pub(super) fn wires(
        &self,
        builder: &mut Builder,
        model: &Model,
        input: &[u8],
        sealed: bool,
    ) -> Vec<Var> {
        let bits = if sealed {
            self.sealed(builder, model, input)
        } else {
            self.unsealed(builder, model, input)
        };
        self.of_wire.iter().map(|&feature| bits[feature]).collect()
    }

    fn sealed(&self, builder: &mut Builder, model: &Model, input: &[u8]) -> Vec<Var> {
        let input: Vec<_> = input.iter().map(|&byte| builder.input(byte)).collect();
        let pooling = model.parts().pooling;
        let mut bits = Vec::with_capacity(self.distinct.len());
        for levels in self.distinct.chunk_by(|a, b| a.index == b.index) {
            let window = pooling.window(model.input(), levels[0].index as usize);
            let window: Vec<_> = window.map(|at| input[at]).collect();
            let byte = pool(builder, pooling.pool, &window);
            for &wire in levels {
                bits.push(match constant(wire) {
                    Some(bit) => bit,
                    None => builder.at_least(byte, wire.threshold.into(), Var::ONE),
                });
            }
        }
        bits
    }

    /// Without the bytes, some input gives these bits exactly when no level of a byte is set above
    /// one that is clear. Pooling adds no condition, since its windows do not overlap.
    fn unsealed(&self, builder: &mut Builder, model: &Model, input: &[u8]) -> Vec<Var> {
        let block = model.block(input);
        let mut bits = Vec::with_capacity(self.distinct.len());
        for levels in self.distinct.chunk_by(|a, b| a.index == b.index) {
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
    match wire.threshold {
        0 => Some(Var::ONE),
        1..=255 => None,
        _ => Some(Var::ZERO),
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
