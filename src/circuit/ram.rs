//! RAM filters, one to a row, with the votes of ten classes added at once.
//!
//! An entry is ten bytes, one vote in each. A word pairs the two entries that differ in the top
//! address bit, and that bit shifts the word so that the chosen entry lands in the middle slot:
//!
//! ```text
//!                bytes 0..10   bytes 10..20   bytes 20..30
//! top bit clear                entry 0        entry 1        = word
//! top bit set    entry 0       entry 1                       = word / 2⁸⁰
//! ```
//!
//! A run of up to 255 filters cannot overflow a byte. Its tally is then cut into bytes, and the
//! middle ten are kept.

use super::builder::{Builder, Sum, Var};
use crate::{
    field::{self, Fp, power_of_two},
    model::Model,
};
use ff::{Field, PrimeField};
use std::ops::Range;

/// Classes in a slot.
const GROUP: usize = 10;
pub(super) const SLOT_BITS: usize = 8 * GROUP;
/// The most votes that a byte can count.
const RUN: usize = 255;
const SLOTS: usize = 3;
const MIDDLE_SLOT: usize = 1;

/// A lower bound: each filter takes a row for each group of classes.
pub(super) fn fewest_rows(model: &Model) -> usize {
    model.filters() * model.classes() / GROUP
}

pub(super) fn scores(builder: &mut Builder, model: &Model, wires: &[Var]) -> Vec<Var> {
    builder.set_ram_wires(wires);
    let address = |bits: &[Var]| {
        let bits = bits.iter().rev().map(|&bit| builder.value(bit) == Fp::ONE);
        bits.fold(0, |address, bit| address << 1 | usize::from(bit))
    };
    let addresses: Vec<_> = wires.chunks(model.parts().fan_in).map(address).collect();

    let mut scores = Vec::new();
    for group in 0..model.classes().div_ceil(GROUP) {
        let mut counts = Vec::new();
        for first in (0..model.filters()).step_by(RUN) {
            let run = first..model.filters().min(first + RUN);
            counts.push(count(builder, model, group, run, &addresses));
        }
        for class in 0..classes(model, group).len() {
            let score = Sum::of_all(counts.iter().map(|of_run| of_run[class]));
            scores.push(builder.sum(score));
        }
    }
    scores
}

/// The votes of a run of filters for each class of a group.
fn count(
    builder: &mut Builder,
    model: &Model,
    group: usize,
    run: Range<usize>,
    addresses: &[usize],
) -> Vec<Var> {
    let half = model.entries() / 2;
    let mut tally = Var::ZERO;
    for filter in run {
        builder.ram_row(tally, Some((group, filter)));
        let top = addresses[filter] / half;
        let low = addresses[filter] % half;
        let added = pair(model, group, filter, low, MIDDLE_SLOT - top);
        tally = builder.hint("tally", builder.value(tally) + added);
    }
    builder.ram_row(tally, None);

    // The outer slots are checked too, or they could absorb a lie about the middle one.
    let words = field::words(builder.value(tally));
    let mut sum = Sum::default();
    let mut middle = Vec::new();
    for slot in 0..SLOTS {
        for class in 0..classes(model, group).len() {
            let at = slot * SLOT_BITS + 8 * class;
            let count = builder.byte("count", field::bits(&words, at, 8) as u8);
            sum = sum.plus(power_of_two(at), count);
            if slot == MIDDLE_SLOT {
                middle.push(count);
            }
        }
    }
    builder.require(sum, tally);
    middle
}

/// The fixed cells of a filter's row: its words as a polynomial in the low address bits.
pub(super) fn coefficients(model: &Model, group: usize, filter: usize) -> Vec<Fp> {
    let half = model.entries() / 2;
    let mut words: Vec<_> =
        (0..half).map(|low| pair(model, group, filter, low, MIDDLE_SLOT)).collect();
    // Differences along each address bit turn values into coefficients.
    for bit in (0..half.ilog2()).map(|bit| 1 << bit) {
        for low in (0..half).filter(|low| low & bit != 0) {
            words[low] = words[low] - words[low ^ bit];
        }
    }
    words
}

/// The two entries whose address ends in `low`, in the slots from `first_slot` on.
fn pair(model: &Model, group: usize, filter: usize, low: usize, first_slot: usize) -> Fp {
    let mut bytes = [0; 32];
    let entries = [low, low + model.entries() / 2];
    let classes = classes(model, group);
    for (slot, entry) in bytes.chunks_mut(GROUP).skip(first_slot).zip(entries) {
        let votes = model.votes(filter, entry, classes.clone());
        for (place, byte) in slot.iter_mut().enumerate() {
            *byte = (votes >> place & 1) as u8;
        }
    }
    Fp::from_repr(bytes).expect("thirty bytes are below the modulus")
}

fn classes(model: &Model, group: usize) -> Range<usize> {
    group * GROUP..model.classes().min((group + 1) * GROUP)
}
