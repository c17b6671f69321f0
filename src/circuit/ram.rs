//! RAM filters, one to a row, with the votes for several classes added at once.
//!
//! An entry fills a slot of 80 bits, with each class's vote in a lane of its own. A word pairs the
//! two entries that differ in the top address bit, and that bit shifts the word so that the chosen
//! entry lands in the middle slot:
//!
//! ```text
//!                slot 0    slot 1    slot 2
//! top bit clear            entry 0   entry 1   = word
//! top bit set    entry 0   entry 1             = word / 2⁸⁰
//! ```
//!
//! No lane overflows within a [`Run`]. Its tally is then cut into lanes, and the middle slot's are
//! kept.

use super::{
    builder::{Builder, Sum, Var},
    runs::Run,
};
use crate::{
    field::{self, Fp, power_of_two},
    model::Model,
};
use ff::{Field, PrimeField};

pub(super) const SLOT_BITS: usize = 80;
const SLOTS: usize = 3;
const MIDDLE_SLOT: usize = 1;

pub(super) fn scores(
    builder: &mut Builder,
    model: &Model,
    runs: &[Run],
    wires: &[Var],
) -> Vec<Var> {
    builder.set_ram_wires(wires);
    let address = |bits: &[Var]| {
        let bits = bits.iter().rev().map(|&bit| builder.value(bit) == Fp::ONE);
        bits.fold(0, |address, bit| address << 1 | usize::from(bit))
    };
    let addresses: Vec<_> = wires.chunks(model.parts().fan_in).map(address).collect();

    let bias = |class| Sum::default().plus(u64::from(model.bias(class)), Var::ONE);
    let mut scores = vec![None; model.parts().voted_classes()];
    let mut numbers = 0..;
    for group in runs.chunk_by(|a, b| a.classes == b.classes) {
        let mut counts = Vec::new();
        for (run, number) in group.iter().zip(&mut numbers) {
            counts.push(count(builder, model, run, number, &addresses));
        }
        for (lane, class) in group[0].classes.clone().enumerate() {
            let so_far = scores[class].map_or_else(|| bias(class), Sum::of);
            let score = counts.iter().fold(so_far, |sum, of_run| sum.plus(Fp::ONE, of_run[lane]));
            scores[class] = Some(builder.sum(score));
        }
    }
    let classes = scores.into_iter().enumerate();
    classes.map(|(class, score)| score.unwrap_or_else(|| builder.sum(bias(class)))).collect()
}

/// The votes of the run with this number for each of its classes.
fn count(
    builder: &mut Builder,
    model: &Model,
    run: &Run,
    number: usize,
    addresses: &[usize],
) -> Vec<Var> {
    let half = model.entries() / 2;
    let mut tally = Var::ZERO;
    for &filter in &run.filters {
        builder.ram_row(tally, Some((number, filter)));
        let top = addresses[filter] / half;
        let low = addresses[filter] % half;
        let added = pair(model, run, filter, low, MIDDLE_SLOT - top);
        tally = builder.hint("tally", builder.value(tally) + added);
    }
    builder.ram_row(tally, None);

    // The outer slots are checked too, or they could absorb a lie about the middle one.
    let words = field::words(builder.value(tally));
    let mut sum = Sum::default();
    let mut middle = Vec::new();
    for slot in 0..SLOTS {
        for lane in 0..run.classes.len() {
            let at = slot * SLOT_BITS + lane * run.stride;
            let count = builder.narrow("count", field::bits(&words, at, run.width), run.width);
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
pub(super) fn coefficients(model: &Model, run: &Run, filter: usize) -> Vec<Fp> {
    let half = model.entries() / 2;
    let mut words: Vec<_> =
        (0..half).map(|low| pair(model, run, filter, low, MIDDLE_SLOT)).collect();
    // Differences along each address bit turn values into coefficients.
    for bit in (0..half.ilog2()).map(|bit| 1 << bit) {
        for low in (0..half).filter(|low| low & bit != 0) {
            words[low] = words[low] - words[low ^ bit];
        }
    }
    words
}

/// The two entries whose address ends in `low`, in the slots from `first_slot` on.
fn pair(model: &Model, run: &Run, filter: usize, low: usize, first_slot: usize) -> Fp {
    let mut bytes = [0; 32];
    let entries = [low, low + model.entries() / 2];
    for (slot, entry) in bytes.chunks_mut(SLOT_BITS / 8).skip(first_slot).zip(entries) {
        fill(slot, model, run, filter, entry);
    }
    Fp::from_repr(bytes).expect("thirty bytes are below the modulus")
}

fn fill(slot: &mut [u8], model: &Model, run: &Run, filter: usize, entry: usize) {
    if let Some(numbers) = model.entry(filter, entry, run.classes.clone()) {
        let lanes = numbers.iter().rfold(0, |lanes, &vote| lanes << run.stride | u128::from(vote));
        slot.copy_from_slice(&lanes.to_le_bytes()[..slot.len()]);
    } else {
        let votes = model.votes(filter, entry, run.classes.clone());
        for (lane, byte) in slot.iter_mut().enumerate() {
            *byte = (votes >> lane & 1) as u8;
        }
    }
}
