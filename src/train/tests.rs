use super::*;
use crate::{
    input::InputKind,
    model::{
        Pool,
        tests::{grey, rng},
        winner,
    },
};
use rand::RngExt;

/// Noisy 8 × 8 pictures of a bar across, a bar down, or a blot.
pub(crate) fn bars(count: usize, seed: u64) -> Dataset {
    let (mut rng, mut inputs) = (rng(seed), Vec::new());
    for class in (0..count).map(|index| index % 3) {
        let at = rng.random_range(2..5usize);
        let near = |place: usize| (at..at + 2).contains(&place);
        let inked = |pixel: usize| {
            [near(pixel / 8), near(pixel % 8), near(pixel / 8) && near(pixel % 8)][class]
        };
        inputs.extend((0..64).map(|pixel| if inked(pixel) != rng.random_bool(0.01) { 180 } else { 0 } + rng.random_range(0..20u8)));
    }
    Dataset::new(
        grey(8, 8),
        inputs,
        (0..count).map(|index| ["across", "down", "spot"][index % 3].into()).collect(),
    )
    .unwrap()
}

fn try_train(
    recipe: &Recipe,
    teacher: Option<&Teacher>,
    start: Option<&Model>,
) -> Result<Model, TrainError> {
    let training = Training { datasets: &[bars(900, 0)], recipe, seed: 0, teacher, start };
    training.run(|_| ControlFlow::Continue(())).map(|trained| trained.model)
}

fn train(recipe: &Recipe) -> Model {
    try_train(recipe, None, None).unwrap()
}

fn accuracy(model: &Model) -> f32 {
    let unseen = bars(300, 1);
    let scores = model.scores(unseen.inputs()).unwrap();
    scores
        .chunks(3)
        .zip(unseen.labels())
        .filter(|(scores, label)| model.labels()[winner(scores)] == **label)
        .count() as f32
        / 300.0
}

fn gradient() -> Recipe {
    Recipe { filters: 150, fan_in: 4, window: 5, epochs: 8, threshold: 100, ..Recipe::default() }
}

fn bthowen() -> Recipe {
    Recipe {
        method: Method::Bthowen,
        levels: 2,
        fan_in: 9,
        entries: 256,
        window: 3,
        ..Recipe::default()
    }
}

fn recipes() -> Vec<Recipe> {
    vec![
        gradient(),
        Recipe {
            rewire: 0.3,
            turn: 0.1,
            scale: 0.1,
            shear: 0.1,
            shift: 0.5,
            warp: 0.3,
            gain: 0.2,
            noise: 9,
            mirror: 0.5,
            epochs: 30,
            ..gradient()
        },
        Recipe { pool: Pool::Average, pool_side: 2, threshold: 0, levels: 7, ..gradient() },
        Recipe { select: Selection::Qubo, keep: 40, ..gradient() },
        Recipe { method: Method::Bifurcation, filters: 30, ..gradient() },
        bthowen(),
        Recipe { hash: HashName::Inverse, drop_uninformative: 0.02, ..bthowen() },
        Recipe { hash: HashName::FieldInverse, shift: 1.0, corruption: 0.05, ..bthowen() },
        Recipe { select: Selection::AlphaBeta, keep: 10, ..bthowen() },
        Recipe { select: Selection::Greedy, keep: 20, alpha: 0.7, beta: 0.6, ..bthowen() },
        Recipe {
            select: Selection::Greedy,
            features: Features::Windows,
            overlap: 1.0,
            alpha: 0.7,
            beta: 0.6,
            ..bthowen()
        },
    ]
}

#[test]
fn every_method_learns_and_repeats_on_any_number_of_threads() {
    let on = |threads, recipe: &Recipe| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| train(recipe))
    };
    for (index, recipe) in recipes().iter().enumerate() {
        let model = on(1, recipe);
        assert!(accuracy(&model) > 0.85, "recipe {index}: {}", accuracy(&model));
        assert!(recipe.keep == 0 || model.filters() == recipe.keep, "recipe {index}");
        assert_eq!(model.digest(), on(3, recipe).digest(), "recipe {index}");
    }
}

#[test]
fn greedy_features_meet_alpha_beta_and_the_overlap_rule() {
    let recipe = Recipe { select: Selection::Greedy, keep: 20, alpha: 0.7, beta: 0.6, ..bthowen() };
    let training = Training {
        datasets: &[bars(900, 0)],
        recipe: &recipe,
        seed: 0,
        teacher: None,
        start: None,
    };
    let Trained { model, validation, .. } = training.run(|_| ControlFlow::Continue(())).unwrap();
    assert!(
        feature_stats(&model, &validation.unwrap())
            .iter()
            .all(|stats| stats.accuracy >= 0.7 && stats.commonality <= 0.6001)
    );
    let wiring: Vec<_> = model.wiring().collect();
    for (index, wires) in wiring.iter().enumerate() {
        let shared = |other: &&[_]| {
            wires
                .iter()
                .filter(|wire| other.contains(*wire) && **wire != crate::model::Wire::NEVER)
                .count()
        };
        assert!(wiring[..index].iter().all(|other| shared(other) <= 4));
    }
    let impossible = try_train(&Recipe { alpha: 1.0, beta: 0.2, ..recipe.clone() }, None, None);
    assert!(matches!(impossible, Err(TrainError::TooFewFeatures { found: 0, wanted: 20, .. })));
}

#[test]
fn an_existing_model_can_be_reduced_or_can_teach() {
    let gradient = || Recipe { epochs: 40, ..gradient() };
    let large = train(&gradient());
    let reduced = try_train(
        &Recipe { select: Selection::AlphaBeta, alpha: 0.6, beta: 0.6, ..gradient() },
        None,
        Some(&large),
    )
    .unwrap();
    assert!(
        reduced.filters() < large.filters()
            && reduced.wiring().all(|kept| large.wiring().any(|wires| wires == kept))
    );
    let mut mistaken = large.parts().clone();
    mistaken.labels.rotate_left(1);
    // A teacher's opinion outweighs the label, so a pupil learns even its mistakes.
    for (teacher, expected) in [(large, 0.85..=1.0), (Model::new(mistaken).unwrap(), 0.0..=0.15)] {
        let taught = try_train(&gradient(), Some(&Teacher::Weightless(teacher)), None).unwrap();
        assert!(expected.contains(&accuracy(&taught)), "{}", accuracy(&taught));
    }
}

#[test]
fn stopping_keeps_the_best_model_so_far() {
    let recipe = Recipe { epochs: 100_000, ..gradient() };
    let training = Training {
        datasets: &[bars(900, 0)],
        recipe: &recipe,
        seed: 0,
        teacher: None,
        start: None,
    };
    let trained = training.run(|_| ControlFlow::Break(())).unwrap();
    assert!(trained.stopped && accuracy(&trained.model) > 0.85);
}

#[test]
fn recipes_are_read_and_checked() {
    for name in Recipe::names() {
        let (overrides, _) = Recipe::parse(Recipe::source(name).unwrap().as_bytes()).unwrap();
        Recipe::default().with(&overrides).check(&InputKind::Drawing, false).unwrap();
    }
    assert_eq!(
        Recipe::parse("\u{feff}fan_in = 4\r\nshift = 1\r\n".as_bytes()).unwrap().0.fan_in,
        Some(4)
    );
    assert!(Recipe::parse(b"filtres = 3").unwrap_err().to_string().contains("filtres"));
    for recipe in [
        Recipe { fan_in: 9, ..gradient() },
        Recipe { rate: f32::NAN, ..gradient() },
        Recipe { entries: 100, ..bthowen() },
    ] {
        assert!(matches!(try_train(&recipe, None, None), Err(TrainError::Recipe(_))));
    }
}
