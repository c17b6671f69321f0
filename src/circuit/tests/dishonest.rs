//! For each constraint, a false statement that passes everything else.
//!
//! Disabling any one constraint would therefore make a test here accept a lie.

use super::*;
use crate::{
    field::{self, MODULUS, power_of_two},
    model::{Bloom, Hash, Parts, Pool, Pooling, Wire},
};
use ff::Field;

const INPUT: [u8; 8] = [200, 10, 130, 90, 255, 0, 64, 127];

type Change = (&'static str, fn(Fp) -> Fp);

/// Changes the first hint of each name.
fn first(changes: &[Change]) -> impl FnMut(&'static str, Fp) -> Fp + use<> {
    let mut changes = changes.to_vec();
    move |name, honest| {
        let Some(index) = changes.iter().position(|(wanted, _)| *wanted == name) else {
            return honest;
        };
        let (_, change) = changes.remove(index);
        change(honest)
    }
}

pub(super) fn flip(bit: Fp) -> Fp {
    Fp::ONE - bit
}

fn one_more(value: Fp) -> Fp {
    value + Fp::ONE
}

fn past_a_byte(value: Fp) -> Fp {
    value + Fp::from(256)
}

pub(super) fn only(failure: &str) -> BTreeSet<String> {
    [failure.to_owned()].into()
}

/// A model, from many, for which a cheat changes the scores, and the cheat's witness.
fn lie<C>(shape: &Shape, variant: Variant, cheat: impl Fn() -> C) -> (Judge, Advice, Vec<Fp>)
where
    C: FnMut(&'static str, Fp) -> Fp + 'static,
{
    for seed in 0..50 {
        let mut parts = shape.parts(seed);
        parts.wires[0] = Wire::Threshold { index: 0, threshold: 1 };
        let judge = Judge::new(&Model::new(parts).unwrap(), variant);
        let (advice, instance, scores) = judge.follow(&INPUT, &cheat);
        if scores != judge.truth(&INPUT).scores {
            return (judge, advice, instance);
        }
    }
    panic!("the cheat changes no model's scores");
}

fn failures_of(shape: &Shape, lookup: Lookup, changes: &[Change]) -> BTreeSet<String> {
    let (judge, advice, instance) =
        lie(shape, Variant { lookup, ..Variant::default() }, || first(changes));
    judge.failures(&advice, &instance)
}

/// The gates hold, and only an equality that the program requires catches the lie.
#[track_caller]
fn assert_only_a_copy_fails(shape: &Shape, lookup: Lookup, changes: &[Change]) {
    let names: Vec<_> = changes.iter().map(|(name, _)| name).collect();
    assert_eq!(failures_of(shape, lookup, changes), only("copy"), "{names:?}");
}

fn ram() -> Shape {
    Shape::small(Filter::Ram)
}

fn bloom(hash: usize) -> Shape {
    Shape::small(blooms(1, 8)[hash])
}

/// Hides the 256 too many of a byte in each of its four digits in turn.
fn assert_each_digit_objects(
    judge: &Judge,
    advice: &Advice,
    instance: &[Fp],
    byte: columns::ByteColumns,
    gates: [&str; 4],
) {
    let columns = judge.circuit.layout().columns();
    let is_input = byte.value == 0;
    let byte_gate = &judge.structure.fixed[columns.lanes[0].a_is_byte];
    let is_checked = |row: usize| is_input || byte_gate[row] == Fp::ONE;
    let row = (0..).find(|&row| is_checked(row) && advice[byte.value][row] > 255.into()).unwrap();
    for (place, gate) in gates.into_iter().enumerate() {
        let mut advice = advice.clone();
        if let Some(&digit) = byte.digits.get(place) {
            advice[digit][row] += Fp::from(256 >> (2 * place));
        }
        judge.assert_caught_by(gate, &advice, instance);
    }
}

#[test]
fn input_gate_catches_a_pixel_that_is_no_byte() {
    let wires = vec![Wire::Threshold { index: 1, threshold: 128 }; 9];
    let judge =
        Judge::new(&Model::new(Parts { wires, ..ram().parts(0) }).unwrap(), Variant::default());
    let (advice, instance, _) = judge.follow(&INPUT, || first(&[("input", past_a_byte)]));
    let input = judge.circuit.layout().columns().input.unwrap();
    let gates = ["0 ('input')", "1 ('input')", "2 ('input')", "3 ('input')"];
    assert_each_digit_objects(&judge, &advice, &instance, input, gates);
}

#[test]
fn arithmetic_gate_catches_a_wrong_sum() {
    let judge = Judge::new(&ram().model(0), Variant::default());
    let mut builder = Builder::new();
    judge.circuit.program.scores(&mut builder, &INPUT);
    // The last step before the claim adds up the last class's score.
    let score_step = builder.finish().steps.len() - 1;
    let (advice, instance, scores) = judge.follow(&INPUT, || {
        let mut step = 0;
        move |name, honest| {
            step += usize::from(name == "result");
            honest + Fp::from(name == "result" && step == score_step)
        }
    });
    assert_ne!(scores, judge.truth(&INPUT).scores);
    judge.assert_caught_by("4 ('arithmetic')", &advice, &instance);
}

#[test]
fn byte_gate_catches_a_false_comparison() {
    let (judge, advice, instance) =
        lie(&ram(), Variant::default(), || first(&[("comparison", flip), ("gap", past_a_byte)]));
    let a = judge.circuit.layout().columns().lanes[0].a;
    let gates = ["5 ('byte')", "6 ('byte')", "7 ('byte')", "8 ('byte')"];
    assert_each_digit_objects(&judge, &advice, &instance, a, gates);
}

#[test]
fn bit_gate_catches_two_votes_for_one() {
    // 2·1 − 1·2 = 0, so the votes still add up to their chunk.
    let shape = Shape { filters: 1, ..bloom(0) };
    let full = Judge::new(&shape.model(6), Variant::default());
    let (advice, instance, scores) =
        full.follow(&INPUT, || first(&[("vote", |v| v + Fp::from(2)), ("vote", flip)]));
    assert_eq!(scores, [3, 0, 1]);
    full.assert_caught_by("9 ('bit')", &advice, &instance);
}

#[test]
fn ram_gate_catches_an_extra_vote() {
    let extra = |tally| tally + power_of_two(ram::SLOT_BITS);
    let (judge, advice, instance) = lie(&ram(), Variant::default(), || first(&[("tally", extra)]));
    judge.assert_caught_by("10 ('ram')", &advice, &instance);
}

#[test]
fn lookup_catches_a_word_that_is_not_in_the_table() {
    for lookup in [Lookup::Packed, Lookup::Residue] {
        // A packed word of zeros votes for nobody; the word 1 spells other votes than most.
        let forged = Fp::from(lookup == Lookup::Residue);
        let cheat = || move |name, honest| if name == "word" { forged } else { honest };
        let (judge, advice, instance) =
            lie(&bloom(0), Variant { lookup, ..Variant::default() }, cheat);
        judge.assert_caught_by("lookup", &advice, &instance);
    }
}

#[test]
fn copies_catch_a_seal_of_another_input() {
    let judge = Judge::new(&ram().model(0), Variant::default());
    let (mut advice, instance) = judge.honest(&INPUT);
    let (other, _) = judge.honest(&INPUT.map(|byte| !byte));
    // The input column and its three digits.
    advice[..4].clone_from_slice(&other[..4]);
    judge.assert_caught_by("copy", &advice, &instance);
}

#[test]
fn copies_catch_anything_else_under_the_seal() {
    let judge = Judge::new(&ram().model(0), Variant::default());
    for row in [INPUT.len(), judge.circuit.layout().usable_rows() - 1] {
        let (mut advice, instance) = judge.honest(&INPUT);
        advice[0][row] = 64.into();
        assert_eq!(judge.failures(&advice, &instance), only("copy"));
    }
}

#[test]
fn only_the_lowest_of_the_best_classes_can_be_claimed() {
    for seed in [0, 1, 6] {
        let judge = Judge::new(&ram().model(seed), Variant::default());
        let Prediction { class: winner, mut scores } = judge.truth(&INPUT);
        let accepts = |class, scores: Option<&[u32]>| {
            let instance = judge.instance(class, scores);
            judge.accepts(&judge.circuit.advice(&INPUT, &instance), &instance)
        };
        for class in 0..3 {
            assert_eq!(accepts(class, None), class == winner);
        }
        scores[winner] += 1;
        assert!(!accepts(winner, Some(&scores)));
    }
}

#[test]
fn the_chips_class_cell_holds_only_the_winner() {
    for seed in [0, 1, 6] {
        let circuit = Circuit::new(&ram().model(seed), Variant::default()).unwrap();
        for claimed in 0..4 {
            let trace = cheating(
                move |name, honest| if name == "class" { claimed.into() } else { honest },
                || {
                    let mut builder = Builder::new();
                    let scores = circuit.program.scores(&mut builder, &INPUT);
                    claim::class(&mut builder, &scores, 3);
                    builder.finish()
                },
            );
            let structure = placement::structure(&circuit.program, circuit.layout(), &trace);
            let judge = Judge { structure, circuit: circuit.clone() };
            let advice = circuit.layout().advice(&placement::cells(circuit.layout(), &trace));
            let winner = judge.truth(&INPUT).class as u64;
            assert_eq!(judge.accepts(&advice, &[]), claimed == winner);
        }
    }
}

#[test]
fn a_wrong_hash_has_no_quotient() {
    for hash in 0..3 {
        assert_only_a_copy_fails(&bloom(hash), Lookup::Packed, &[("hash", one_more)]);
    }
    let wrong_quotient: [Change; 2] = [("hash", one_more), ("quotient", |_| 5.into())];
    assert_only_a_copy_fails(&bloom(0), Lookup::Packed, &wrong_quotient);
}

#[test]
fn a_remainder_off_by_p_is_caught() {
    let Filter::Bloom(Bloom { hash: Hash::MishMash { modulus: 257 }, .. }) = bloom(0).filter else {
        panic!()
    };
    // The quotient follows, one lower or x higher, so only the remainder's bound objects.
    for hash in 0..2 {
        assert_only_a_copy_fails(&bloom(hash), Lookup::Packed, &[("hash", |r| r + Fp::from(257))]);
    }
}

#[test]
fn an_inverse_cannot_be_denied() {
    for hash in 1..3 {
        assert_only_a_copy_fails(&bloom(hash), Lookup::Packed, &[("hash", |_| Fp::ZERO)]);
    }
}

#[test]
fn an_inverse_plus_the_fields_order_is_caught() {
    // x = 1 is its own inverse, and 1 + p also fits in 255 bits: top bit set, low bits t + 1.
    let shape = Shape { filters: 1, fan_in: 1, ..bloom(2) };
    let changes: [Change; 3] = [
        ("entry", one_more),
        ("low", |_| field::slice(Fp::from_raw([MODULUS[0], MODULUS[1], 0, 0]), 8, 120)),
        ("top", flip),
    ];
    assert_only_a_copy_fails(&shape, Lookup::Packed, &changes);
}

#[test]
fn a_neighbouring_word_or_chunk_is_caught() {
    let wide = Shape { filters: 40, ..Shape::small(blooms(1, 10)[0]) };
    let circuit = Circuit::new(&wide.model(0), Variant::default()).unwrap();
    let Some(Table::Packed(packing)) = circuit.program.table else { panic!("not packed") };
    assert!(packing.words > 1 && packing.chunks > 1, "{packing:?}");
    let beside = |place: Fp| if place == Fp::ZERO { Fp::ONE } else { place - Fp::ONE };
    let changes: [Change; 3] = [("tag", one_more), ("word place", beside), ("chunk place", beside)];
    for change in changes {
        assert_only_a_copy_fails(&wide, Lookup::Packed, &[change]);
    }
}

#[test]
fn two_picks_or_none_are_caught() {
    let wide = Shape { filters: 40, ..Shape::small(blooms(1, 10)[0]) };
    // Picking place 0 as well adds nothing to the position, so only the guard objects.
    let changes: [Change; 3] =
        [("pick", flip), ("word place", |_| 99.into()), ("chunk place", |_| 99.into())];
    for change in changes {
        assert_only_a_copy_fails(&wide, Lookup::Packed, &[change]);
    }
}

#[test]
fn a_root_for_the_wrong_bit_is_caught() {
    let changes: [Change; 3] = [("vote", flip), ("offset", one_more), ("tag", one_more)];
    for change in changes {
        assert_only_a_copy_fails(&bloom(0), Lookup::Residue, &[change]);
    }
}

#[test]
fn false_pooling_is_caught() {
    let pooled = |pool| Shape { pooling: Pooling { pool, side: 2 }, ..ram() };
    // The remainder makes up for a lower mean, so only its bound objects.
    let lower_mean = |mean: Fp| mean - Fp::from(60);
    assert_only_a_copy_fails(&pooled(Pool::Average), Lookup::Packed, &[("mean", lower_mean)]);
    assert_only_a_copy_fails(
        &pooled(Pool::Min),
        Lookup::Packed,
        &[("comparison", |bit| bit), ("comparison", |bit| bit), ("comparison", flip)],
    );
}
