//! On models small enough to enumerate, the provable statements are exactly the true ones.

use super::*;
use crate::model::{Parts, Wire, tests::grey};

/// Two pixels: the first with two levels, one of them wired twice, and both constants.
pub(super) fn tiny(filter: Filter) -> Model {
    let wires = [(0, 100), (1, 255), (0, 0), (0, 200), (0, 100), (1, 256)];
    let shape = Shape { input: grey(2, 1), filters: 2, fan_in: 3, ..Shape::small(filter) };
    let wires = wires.map(|(index, threshold)| Wire::Threshold { index, threshold }).to_vec();
    Model::new(Parts { wires, ..shape.parts(3) }).unwrap()
}

/// Both ends of every range of inputs that the thresholds tell apart.
pub(super) fn tiny_inputs() -> impl Iterator<Item = [u8; 2]> {
    [0, 99, 100, 199, 200, 255]
        .into_iter()
        .flat_map(|first| [0, 254, 255].map(|second| [first, second]))
}

/// The three feature bits of an input.
fn features([first, second]: [u8; 2]) -> u8 {
    u8::from(first >= 100) | u8::from(first >= 200) << 1 | u8::from(second == 255) << 2
}

/// The classes and scores that can be proved with the feature bits forced to `pattern`.
fn provable(judge: &Judge, input: [u8; 2], pattern: u8) -> Vec<Prediction> {
    let force = || {
        let mut bits = (0..).map(move |place| pattern >> place & 1 == 1);
        move |name, honest| match name {
            "comparison" | "level" => bits.next().unwrap().into(),
            _ => honest,
        }
    };
    let (.., scores) = judge.follow(&input, force);
    let claims = (0..3).filter(|&class| {
        let instance = judge.instance(class, Some(&scores));
        let advice = cheating(force(), || judge.circuit.advice(&input, &instance));
        judge.accepts(&advice, &instance)
    });
    claims.map(|class| Prediction { class, scores: scores.clone() }).collect()
}

#[test]
fn sealed_proofs_say_only_what_the_model_says_of_that_input() {
    for filter in [Filter::Ram, blooms(2, 4)[0]] {
        let judge = Judge::new(&tiny(filter), Variant::default());
        for input in tiny_inputs() {
            for pattern in 0..8 {
                let truth = (pattern == features(input)).then(|| judge.truth(&input));
                let proved = provable(&judge, input, pattern);
                assert_eq!(proved, Vec::from_iter(truth), "{input:?} as {pattern:03b}");
            }
        }
    }
}

#[test]
fn unsealed_proofs_say_only_what_the_model_says_of_some_input() {
    for filter in all_filters() {
        for variant in single_variants().filter(|variant| !variant.sealed) {
            let judge = Judge::new(&tiny(filter), variant);
            for pattern in 0..8 {
                let source = tiny_inputs().find(|&input| features(input) == pattern);
                let is_set_above_clear = pattern & 0b11 == 0b10;
                assert_eq!(source.is_none(), is_set_above_clear);
                let truth = source.map(|input| judge.truth(&input));
                let proved = provable(&judge, [0, 0], pattern);
                assert_eq!(proved, Vec::from_iter(truth), "{pattern:03b}");
            }
        }
    }
}
