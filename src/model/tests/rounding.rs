//! Real numbers, rounded to a model, against their own sums.

use super::*;

/// Filters of one wire, each on its own byte.
fn model(reals: &Reals, unit: f64) -> (Model, f64) {
    let Rounded { numbers, error } = reals.rounded(1, unit).unwrap();
    let filters = reals.spans.len();
    let shape =
        Shape { classes: reals.biases.len(), filters, fan_in: 1, ..Shape::small(Filter::Ram) };
    let wires = (0..filters as u32).map(|index| Wire::Threshold { index, threshold: 1 }).collect();
    (Model::new(Parts { wires, votes: Votes::Numbers(numbers), ..shape.parts(0) }).unwrap(), error)
}

fn one_filter(meaning: Meaning, entries: [f64; 2], biases: &[f64]) -> Reals {
    let last = biases.len() - 1..biases.len();
    let favours = vec![0.0; biases.len()];
    Reals {
        meaning,
        spans: vec![last],
        entries: entries.to_vec(),
        biases: biases.to_vec(),
        favours,
    }
}

#[test]
fn no_sum_moves_by_more_than_the_reported_error() {
    let mut rng = rng(0);
    let mut real = |_| rng.random_range(-3.0..3.0);
    let reals = Reals {
        meaning: Meaning::Logits,
        spans: vec![0..3; 8],
        entries: (0..48).map(&mut real).collect(),
        biases: (0..3).map(&mut real).collect(),
        favours: vec![0.0, 0.7, -2.0],
    };
    for bits in [6, 16, MAX_SCORE_BITS] {
        let (model, error) = model(&reals, reals.finest_unit(1, bits));
        assert!((1 << (bits - 2)..1 << bits).contains(&model.highest_score()));
        let Scale { unit, zeros, .. } = model.scale().unwrap();
        let mut worst = 0.0f64;
        for pattern in 0..256 {
            let input: Vec<_> = (0..8).map(|place| (pattern >> place & 1) as u8).collect();
            for (class, score) in model.scores(&input).unwrap().into_iter().enumerate() {
                let entry = |filter: usize| {
                    reals.entries[6 * filter + 3 * usize::from(input[filter]) + class]
                };
                let sum = reals.biases[class] + (0..8).map(entry).sum::<f64>();
                worst = worst.max((zeros[class] + unit * f64::from(score) - sum).abs());
            }
        }
        assert!(error / 4.0 < worst && worst <= error + 1e-13, "{worst} and {error}");
    }
}

#[test]
fn round_and_constant_values_are_kept() {
    for (entries, bias) in
        [([-2.5, 7.0], 1e9), ([0.0, 0.125], 1.7e12), ([0.0, 0.0], 5.3), ([0.0, 0.0], 0.0)]
    {
        let reals = one_filter(Meaning::Value, entries, &[bias]);
        let (model, error) = model(&reals, reals.finest_unit(1, MAX_SCORE_BITS));
        let value = |byte| model.scale().unwrap().value(&model.scores(&[byte; 8]).unwrap());
        assert_eq!([0, 1].map(value), entries.map(|entry| Some(bias + entry)));
        assert_eq!(error, 0.0);
    }
}

#[test]
fn a_favour_moves_the_decision_and_no_probability() {
    for (meaning, probability) in [(Meaning::Logits, 0.377_540_668_8), (Meaning::Shares, 0.25)] {
        for (favour, class) in [(0.0, 0), (0.75, 1)] {
            let reals =
                Reals { favours: vec![0.0, favour], ..one_filter(meaning, [-0.5, 1.0], &[0.0; 2]) };
            let (model, _) = model(&reals, 0.25);
            let scale = model.scale().unwrap();
            let prediction = model.predict(&[0; 8]).unwrap();
            assert_eq!(prediction.class, class);
            assert!(
                (scale.probabilities(&prediction.scores).unwrap()[1] - probability).abs() < 1e-9
            );
            assert_eq!(scale.decision_threshold().unwrap() < probability, class == 1);
        }
    }
}

#[test]
fn numbers_that_are_not_finite_are_refused() {
    let reals = one_filter(Meaning::Value, [f64::NAN, 0.0], &[0.0]);
    assert!(reals.rounded(1, reals.finest_unit(1, 20)).is_err());
}
