//! Changes a witness at random, recomputes what depends on the change, and requires that the
//! circuit fails unless the statement is still true. `MUTATIONS=2000` makes it a long run.

use super::{
    exhaustive::{tiny, tiny_inputs},
    *,
};
use crate::model::{Pool, Pooling, tests::rng};
use ff::Field;
use rand::RngExt;
use std::{cell::Cell, rc::Rc};

const QUICK: u64 = 40;

fn mutate(value: Fp, how: u64) -> Fp {
    let step = Fp::from([1, 2, 16, 256, 257][how as usize / 6 % 5]);
    match how % 6 {
        0 => value + step,
        1 => value - step,
        2 => Fp::ONE - value,
        3 => -value,
        4 => Fp::ZERO,
        _ => Fp::random(&mut rng(how)),
    }
}

fn count_hints(judge: &Judge, input: &[u8]) -> usize {
    let count = Rc::new(Cell::new(0));
    let counter = count.clone();
    let cheat = move |_, honest| {
        counter.set(counter.get() + 1);
        honest
    };
    cheating(cheat, || judge.honest(input));
    count.get()
}

/// Whether some input that the advice may stand for has these scores.
fn is_true(judge: &Judge, advice: &Advice, scores: &[u32]) -> bool {
    let model = judge.circuit.model();
    let has_scores = |input: &[u8]| model.predict(input).unwrap().scores == scores;
    if !judge.circuit.variant().sealed {
        return tiny_inputs().chain(numbers::tiny_inputs()).any(|input| has_scores(&input));
    }
    let (sealed, padding) = advice[0].split_at(model.input().bytes());
    let as_byte = |&cell: &Fp| (0..=255).find(|&byte| Fp::from(u64::from(byte)) == cell);
    let bytes: Option<Vec<_>> = sealed.iter().map(as_byte).collect();
    bytes.is_some_and(|bytes| has_scores(&bytes)) && padding.iter().all(|cell| *cell == Fp::ZERO)
}

/// Every filter and variant on the tiny model, and then the gadgets that it does not reach.
fn circuits() -> Vec<(Model, Variant)> {
    let mut circuits = Vec::new();
    for filter in all_filters() {
        circuits.extend(Variant::all().map(|variant| (tiny(filter), variant)));
    }
    let ram = Shape::small(Filter::Ram);
    let pooled = [Pool::Min, Pool::Max, Pool::Average]
        .map(|pool| Shape { pooling: Pooling { pool, side: 2 }, ..ram.clone() });
    let chunked = Shape { filters: 8, ..Shape::small(blooms(1, 10)[0]) };
    // Too many classes and filters for one run of the tally.
    let long = Shape { classes: 11, filters: 256, ..ram };
    let floored = Shape { floor: true, ..Shape::small(Filter::Ram) };
    for shape in pooled.into_iter().chain([chunked, long, floored]) {
        circuits.push((shape.model(0), Variant::default()));
    }
    for shape in numbers::lane_shapes().into_iter().chain([1, 2].map(Shape::numeric)) {
        circuits.push((shape.model(0), Variant::default()));
    }
    for differences in [false, true] {
        let model = numbers::tiny(differences);
        circuits.extend(
            [true, false].map(|sealed| (model.clone(), Variant { sealed, ..Variant::default() })),
        );
    }
    circuits
}

#[test]
fn no_mutation_proves_a_false_statement() {
    let rounds = std::env::var("MUTATIONS").map_or(QUICK, |rounds| rounds.parse().unwrap());
    let mut tried = 0;
    let mut refused = 0;
    for (model, variant) in circuits() {
        let judge = Judge::new(&model, variant);
        for seed in tried..tried + rounds {
            let input = inputs(&model, 1, seed);
            let mut rng = rng(seed);
            let target = rng.random_range(..count_hints(&judge, &input));
            let how: u32 = rng.random();
            // Half the time a neighbour changes too, as a second lie to cover the first.
            let second = rng.random_bool(0.5).then(|| target + rng.random_range(1..4usize));
            let (mut advice, instance, scores) = judge.follow(&input, || {
                let mut positions = 0..;
                move |_, honest| match positions.next() {
                    position if position == Some(target) => mutate(honest, how.into()),
                    position if position == second => mutate(honest, (how >> 16).into()),
                    _ => honest,
                }
            });
            // Digits and copies are cells that no hint reaches.
            if rng.random_bool(0.25) {
                let column = rng.random_range(..advice.len());
                let row = rng.random_range(..16usize);
                advice[column][row] = mutate(advice[column][row], rng.random::<u32>().into());
            }
            let accepted = judge.accepts(&advice, &instance);
            assert!(
                !accepted || is_true(&judge, &advice, &scores),
                "{:?}, {variant}, seed {seed}",
                model.parts().filter
            );
            refused += u64::from(!accepted);
        }
        tried += rounds;
    }
    assert!(2 * refused > tried, "most mutations should matter, but only {refused} of {tried} did");
}
