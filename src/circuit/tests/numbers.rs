//! What version 2 adds: lanes of any width, differences, conjunctions and margins.

use super::{
    dishonest::{flip, only},
    *,
};
use crate::model::{Literal, Numbers, Parts, Votes, Wire, tests::grey};
use std::collections::HashMap;

const INPUT: [u8; 8] = [200, 10, 130, 90, 255, 0, 64, 127];
const BIT_GATE: &str = "9 ('bit')";

/// Adds amounts to hints, each given by its name and its number among those of that name.
fn adding(changes: &[(&'static str, usize, i64)]) -> impl FnMut(&'static str, Fp) -> Fp + use<> {
    let changes = changes.to_vec();
    let mut seen = HashMap::<_, usize>::new();
    move |name, honest| {
        let number = *seen.entry(name).and_modify(|number| *number += 1).or_default();
        let change = changes.iter().find(|change| (change.0, change.1) == (name, number));
        honest + crate::field::from_i64(change.map_or(0, |change| change.2))
    }
}

/// Shapes whose lanes are 26, 8 and 7 bits apart.
pub(super) fn lane_shapes() -> [Shape; 3] {
    [(3, 23, 6), (10, 4, 9), (11, 1, 70)].map(|(classes, bits, filters)| Shape {
        filters,
        numbers: Some(bits),
        ..Shape::numeric(classes)
    })
}

/// Every filter adds to every class, and has some entries that are as high as can be.
fn dense(shape: &Shape) -> Model {
    let mut parts = shape.parts(0);
    let Votes::Numbers(Numbers { spans, entries, .. }) = &mut parts.votes else { panic!() };
    spans.fill(0..shape.classes);
    let most = (1 << shape.numbers.unwrap()) - 1;
    let count = (shape.filters * shape.classes) << shape.fan_in;
    *entries = (0..count).map(|at| if at % 7 == 0 { most / 2 } else { most }).collect();
    Model::new(parts).unwrap()
}

#[test]
fn runs_are_cut_before_a_lane_can_carry() {
    let shape = Shape { filters: 40, ..lane_shapes()[1].clone() };
    let judge = Judge::new(&dense(&shape), Variant::default());
    let runs = &judge.circuit.program.runs;
    assert!(runs.len() > 1);
    for run in runs {
        assert!(15 * run.filters.len() < 1 << run.width && run.width <= run.stride, "{run:?}");
    }
    let (advice, instance) = judge.honest(&INPUT);
    assert!(judge.accepts(&advice, &instance));
}

#[test]
fn a_lane_cannot_borrow_from_the_next() {
    // These fill their slots but for 2, 0 and 3 bits.
    let wide = Shape { filters: 6, ..lane_shapes()[0].clone() };
    let [_, bytes, narrow] = lane_shapes();
    for (shape, stride) in
        [(wide, 26), (Shape { filters: 17, ..bytes }, 8), (Shape { filters: 127, ..narrow }, 7)]
    {
        let judge = Judge::new(&dense(&shape), Variant::default());
        let [run] = &judge.circuit.program.runs[..] else { panic!("{shape:?}") };
        assert_eq!([run.stride, run.width], [stride; 2]);

        // Each lane in turn takes one from the lane above, where that changes a score.
        let lanes = shape.classes;
        for lane in lanes - 1..2 * lanes {
            let spare_bits = if lane % lanes == lanes - 1 { 80 - lanes * stride } else { 0 };
            let taken = 1i64 << (stride + spare_bits);
            let mut changes = vec![("count", lane, taken), ("count", lane + 1, -1)];
            if stride == 26 {
                // A wide lane is three bytes and two bits, the last of which must hide the rest.
                changes.push(("limb", 5 * lane + 4, taken >> 25));
            }
            let (advice, instance, scores) = judge.follow(&INPUT, || adding(&changes));
            let failures = judge.failures(&advice, &instance);
            if scores == judge.truth(&INPUT).scores {
                assert!(!failures.is_empty());
                continue;
            }
            match stride {
                26 => assert_eq!(failures, only(BIT_GATE), "lane {lane}"),
                8 => assert_eq!(failures, only("8 ('byte')"), "lane {lane}"),
                _ => assert!(failures.contains("copy"), "lane {lane}: {failures:?}"),
            }
        }
    }
}

#[test]
fn a_floor_has_only_its_true_score() {
    let model = Shape { floor: true, ..Shape::small(Filter::Ram) }.model(0);
    let judge = Judge::new(&model, Variant::default());
    let others = model.classes() as i64 - 1;
    // The rest follows the floor unless it is told not to, and then the equation itself is false.
    for (floor, rest) in [(0, 0), (1, 0), (-1, 0), (1, -others), (-1, others)] {
        let changes = [("floor", 0, floor), ("floor's rest", 0, rest)];
        let (advice, instance, scores) = judge.follow(&INPUT, || adding(&changes));
        assert_eq!(scores == judge.truth(&INPUT).scores, floor == 0);
        assert_eq!(judge.accepts(&advice, &instance), floor == 0, "{changes:?}");
    }
}

/// One filter, whose entry is its address, on two pixels.
fn showing(wires: Vec<Wire>, conjunctions: Vec<[Literal; 2]>) -> Model {
    let fan_in = wires.len();
    let shape =
        Shape { input: grey(2, 1), filters: 1, fan_in, conjunctions: 0, ..Shape::numeric(1) };
    let mut parts = Parts { wires, conjunctions, ..shape.parts(0) };
    let Votes::Numbers(numbers) = &mut parts.votes else { panic!() };
    numbers.entries = (0..1 << fan_in).collect();
    numbers.biases = vec![0];
    Model::new(parts).unwrap()
}

#[test]
fn a_difference_has_only_its_true_sign() {
    for threshold in [-255, -254, 0, 1, 255] {
        let model = showing(vec![Wire::Difference { index: 0, less: 1, threshold }], Vec::new());
        for sealed in [true, false] {
            let judge = Judge::new(&model, Variant { sealed, ..Variant::default() });
            for input in [[0, 0], [0, 255], [255, 0], [1, 255], [9, 8]] {
                let truth = i16::from(input[0]) - i16::from(input[1]) >= threshold;
                let (advice, instance) = judge.honest(&input);
                assert!(judge.accepts(&advice, &instance));
                assert_eq!(judge.truth(&input).scores, [u32::from(truth)]);

                // The gap can make up for the other sign only by leaving its nine bits.
                let lie = if truth { -1 } else { 1 };
                let cover_ups = [("gap", 0, "copy"), ("gap", -512, "byte"), ("gap top", -2, "bit")];
                for (name, amount, catcher) in cover_ups {
                    let changes = [("comparison", 0, lie), (name, 0, amount * lie)];
                    let (advice, instance, scores) = judge.follow(&input, || adding(&changes));
                    assert_eq!(scores, [u32::from(!truth)]);
                    let failures = Vec::from_iter(judge.failures(&advice, &instance));
                    assert!(
                        matches!(&failures[..], [one] if one.contains(catcher)),
                        "{failures:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_conjunction_has_only_its_true_bit() {
    let literal =
        |index, negated| Literal { wire: Wire::Threshold { index, threshold: 9 }, negated };
    for signs in 0..4 {
        let literals = [literal(0, signs & 1 == 1), literal(1, signs & 2 == 2)];
        let model = showing(vec![Wire::Conjunction(0)], vec![literals]);
        for sealed in [true, false] {
            let judge = Judge::new(&model, Variant { sealed, ..Variant::default() });
            for (pattern, input) in [[8, 8], [9, 8], [8, 9], [9, 9]].into_iter().enumerate() {
                let truth = pattern ^ signs == 3;
                assert_eq!(judge.truth(&input).scores, [u32::from(truth)]);
                let (advice, instance) = judge.honest(&input);
                assert!(judge.accepts(&advice, &instance));

                // Before it come the two constants and, if sealed, the two comparisons.
                let changes = [("result", if sealed { 4 } else { 2 }, if truth { -1 } else { 1 })];
                let (advice, instance, scores) = judge.follow(&input, || adding(&changes));
                assert_eq!(scores, [u32::from(!truth)]);
                let failures = Vec::from_iter(judge.failures(&advice, &instance));
                assert!(
                    matches!(&failures[..], [one] if one.contains("arithmetic")),
                    "{failures:?}"
                );
            }
        }
    }
}

#[test]
fn a_margin_is_within_no_range_that_is_off_by_one() {
    for (classes, sealed, seed) in
        [(1, true, 0), (1, false, 1), (2, true, 0), (2, false, 1), (2, true, 2)]
    {
        let model = Shape::numeric(classes).model(seed);
        let judge = Judge::new(&model, Variant { sealed, ..Variant::default() });
        let margin = Readout::margin(&judge.truth(&INPUT).scores);
        let failures = |margins, changes: &[_]| {
            let instance = margin_instance(9.into(), classes, &margins, None);
            let advice = cheating(adding(changes), || judge.circuit.advice(&INPUT, &instance));
            judge.failures(&advice, &instance)
        };
        let (lowest, highest) = model.readout().all_margins().into_inner();
        for margins in [margin..=margin, lowest..=margin, margin..=highest] {
            assert_eq!(failures(margins, &[]), BTreeSet::new());
        }
        for margins in [margin + 1..=highest, lowest..=margin - 1, margin + 1..=margin] {
            assert_eq!(failures(margins, &[]), only("copy"));
        }
    }
}

#[test]
fn the_widest_margins_can_be_bounded() {
    for biases in [[0, (1 << 31) - 1], [(1 << 31) - 1, 0]] {
        let mut parts = Shape::numeric(2).parts(0);
        let Votes::Numbers(numbers) = &mut parts.votes else { panic!() };
        numbers.entries.fill(0);
        numbers.biases = biases.to_vec();
        let judge = Judge::new(&Model::new(parts).unwrap(), Variant::default());
        let accepts = |margins| {
            let instance = margin_instance(9.into(), 2, &margins, None);
            judge.accepts(&judge.circuit.advice(&INPUT, &instance), &instance)
        };
        assert!(accepts(judge.circuit.model().readout().all_margins()));
        assert_eq!(
            [0, 1].map(|class| accepts(Readout::margins_of(class))),
            biases.map(|bias| bias > 0)
        );
    }
}

/// Two pixels, whose every comparison shows in the score. With differences, they are x > y and y > x.
pub(super) fn tiny(differences: bool) -> Model {
    let level = |index, threshold| Wire::Threshold { index, threshold };
    let above = |index, less| Wire::Difference { index, less, threshold: 1 };
    let [a, b] =
        if differences { [above(0, 1), above(1, 0)] } else { [level(0, 200), level(1, 9)] };
    let literals =
        [Literal { wire: a, negated: true }, Literal { wire: level(0, 100), negated: false }];
    showing(vec![a, b, Wire::Conjunction(0)], vec![literals])
}

/// One for each pattern of those comparisons that there is.
pub(super) fn tiny_inputs() -> impl Iterator<Item = [u8; 2]> {
    let bytes = [0, 9, 99, 100, 200, 255];
    bytes.into_iter().flat_map(move |first| bytes.map(|second| [first, second]))
}

#[test]
fn the_provable_values_are_those_of_real_inputs() {
    for (differences, sealed) in [(true, true), (true, false), (false, true), (false, false)] {
        let judge = Judge::new(&tiny(differences), Variant { sealed, ..Variant::default() });
        let possible: BTreeSet<_> = tiny_inputs().map(|input| judge.truth(&input).scores).collect();
        let mut proved = BTreeSet::new();
        for (input, lies) in tiny_inputs().flat_map(|input| (0..8).map(move |lies| (input, lies))) {
            let lie = || {
                let mut flips = (0..).map(move |place| lies >> place & 1 == 1);
                move |name, honest| match name {
                    "comparison" | "level" if flips.next().unwrap() => flip(honest),
                    _ => honest,
                }
            };
            let (advice, instance, scores) = judge.follow(&input, lie);
            if judge.accepts(&advice, &instance) {
                // Only free bits, which name no input, can be other than this input's.
                assert!(lies == 0 || !sealed && !differences, "{input:?} with {lies:03b}");
                proved.insert(scores);
            }
        }
        assert_eq!(proved, possible);
    }
}

#[test]
fn the_planner_leaves_room_for_the_chips_class() {
    for classes in [1, 2, 3] {
        for bits in [1, 12, 28] {
            let model = Shape { numbers: Some(bits), ..Shape::numeric(classes) }.model(0);
            let program = Circuit::new(&model, Variant::default()).unwrap().program;
            let mut builder = Builder::new();
            let scores = program.scores(&mut builder, &INPUT);
            claim::class(&mut builder, &scores, model.highest_score());
            let room = program.trace_blank().steps.len() + planner::chip_steps(&model);
            assert!(builder.finish().steps.len() <= room, "{classes} classes of {bits} bits");
        }
    }
}

#[test]
fn a_small_file_with_too_many_runs_is_refused_untraced() {
    let spans: Vec<_> =
        (0..200).flat_map(|start| (start + 1..=200).map(move |end| start..end)).collect();
    let mut parts = Shape { filters: spans.len(), fan_in: 1, ..Shape::numeric(200) }.parts(0);
    let Votes::Numbers(numbers) = &mut parts.votes else { panic!() };
    numbers.entries = vec![1; 2 * spans.iter().map(ExactSizeIterator::len).sum::<usize>()];
    numbers.spans = spans;
    assert_eq!(runs::of(&Model::new(parts).unwrap()), Err(NoCircuit::TooLarge));
}

#[test]
fn numbers_have_no_square_root_tables() {
    let variant = Variant { lookup: Lookup::Residue, ..Variant::default() };
    let refusal = Circuit::new(&Shape::numeric(2).model(0), variant).unwrap_err();
    assert_eq!(refusal, NoCircuit::NumbersAsResidues);
}
