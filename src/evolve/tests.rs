use super::*;
use crate::{classifier::Classifier, train::tests::bars};
use std::{num::NonZeroUsize, ops::ControlFlow, time::Duration};

fn run(mode: Mode, generations: usize, threads: usize) -> (Evolved, History) {
    let search = Search { population: 64, samples: 600, seed: 3, ..Search::new(mode) };
    let stop = |history: &History| {
        if history.generations() < generations {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| search.run(&bars(600, 0), stop)).unwrap()
}

fn chains() -> Mode {
    Mode::Chain(ChainSettings { pixel_limit: 5, share: 0.2, start: None })
}

#[test]
fn primitives_are_as_documented() {
    use Primitive::*;
    let input = [-2.0f32, 0.0, 1.0];
    let cases: [(_, &[f32]); 16] = [
        (Cos, &input.map(f32::cos)),
        (Sin, &input.map(f32::sin)),
        (Tan, &input.map(f32::tan)),
        (Log, &[0.0, -1e6, 0.0]),
        (RunningSum, &[-2.0, -2.0, -1.0]),
        (RunningAverage, &[-2.0, -1.0, -1.0 / 3.0]),
        (DiscreteAverage, &[-1.0, 1.0]),
        (Abs, &[2.0, 0.0, 1.0]),
        (Inverse, &[2.0, 0.0, -1.0]),
        (NegativeStep, &[1.0, 0.0, 0.0]),
        (PositiveStep, &[0.0, 0.0, 1.0]),
        (MaxPool, &[0.0, 1.0]),
        (Sigmoid, &input.map(|x| 1.0 / (1.0 + (-x).exp()))),
        (Linear, &[-5.0, -1.0, 1.0]),
        (Power, &[4.0, 0.0, 1.0]),
        (Convolve, &[-2.0, -1.0]),
    ];
    for (primitive, expected) in cases {
        let found = primitive.of(&input);
        assert_eq!(found.len(), expected.len(), "{primitive}");
        let is_close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5);
        assert!(is_close, "{primitive}: {found:?}");

        let extremes = primitive.of(&[1e6, 1e6, -1e6, 1e-30]);
        assert!(extremes.iter().all(|value| value.abs() <= 1e6), "{primitive}");
    }
}

#[test]
fn a_pasted_python_list_is_a_chain() {
    assert_eq!(
        "['log', 'mf_inverse',\n'mf_pow']".parse::<Chain>().unwrap().to_string(),
        "log,inverse,pow"
    );
    assert!("sin,sign".parse::<Chain>().unwrap_err().contains("\"sign\" is none of"));
}

#[test]
fn a_seed_gives_one_result_on_any_number_of_threads() {
    for mode in [chains(), Mode::Network { weight: 0.5 }] {
        let (evolved, history) = run(mode.clone(), 12, 1);
        assert_eq!(evolved, run(mode, 12, 3).0);
        assert!(history.losses[11] < history.losses[0]);
        assert_eq!(Evolved::from_bytes(&evolved.to_bytes()).unwrap(), evolved);
    }
}

#[test]
fn a_network_learns_and_its_loss_is_the_true_one() {
    let (evolved, history) = run(Mode::Network { weight: 0.5 }, 400, 2);
    let unseen = bars(300, 1);
    let scores = evolved.scores(unseen.inputs()).unwrap();
    let mut total_loss = 0.0;
    for (scores, class) in scores.chunks(3).zip(unseen.class_numbers(evolved.labels())) {
        let own = scores[class.unwrap()];
        total_loss += scores.iter().map(|score| (score - own).exp()).sum::<f32>().ln();
    }
    let measured = total_loss / 300.0;
    assert!((measured - history.loss()).abs() < 0.15, "{measured} against {}", history.loss());
    assert!(Classifier::Evolved(evolved).evaluate(&unseen).unwrap().accuracy() > 0.85);
}

#[test]
fn a_search_ends_at_its_first_limit_or_after_a_minute() {
    let done = |options: &SearchOptions, seconds| {
        let one_generation = History { losses: vec![1.0], ..History::default() };
        options.plan().unwrap().1.share_done(&one_generation, Duration::from_secs(seconds))
    };
    let plain = SearchOptions::default();
    assert_eq!([30, 90].map(|seconds| done(&plain, seconds)), [0.5, 1.0]);
    let counted = SearchOptions { generations: NonZeroUsize::new(4), ..plain.clone() };
    assert_eq!(done(&counted, 90), 0.25);
    assert_eq!(done(&SearchOptions { time: Some(180.0), ..counted }, 90), 0.5);

    let given = SearchOptions { chain: "cos".parse().ok(), ..plain };
    assert_eq!(done(&given, 0), 1.0);
    assert_eq!(given.plan().unwrap().0.population, 1);
}
