use super::*;
use crate::{
    classifier::{Evaluation, Scores},
    input::{DataOptions, InputKind},
    model::{
        Wire,
        tests::{grey, rng},
    },
};
use rand::RngExt;

const GRADIENT: &str = "filters = 150, fan-in = 4, window = 5, epochs = 8, threshold = 100";
const BTHOWEN: &str = "method = 'bthowen', levels = 2, fan-in = 9, entries = 256, window = 3";
const GREEDY: &str = "select = 'greedy', keep = 20, alpha = 0.7, beta = 0.6";

/// Noisy 8 × 8 pictures of a bar across, a bar down, or a blot.
pub(crate) fn bars(count: usize, seed: u64) -> Dataset {
    let mut rng = rng(seed);
    let mut inputs = Vec::new();
    let mut labels = Vec::new();
    for class in (0..3).cycle().take(count) {
        let at = rng.random_range(2..5usize);
        for pixel in 0..64 {
            let [in_row, in_column] =
                [pixel / 8, pixel % 8].map(|place| (at..at + 2).contains(&place));
            let is_inked = [in_row, in_column, in_row && in_column][class];
            let is_flipped = rng.random_bool(0.01);
            let shade = if is_inked != is_flipped { 180 } else { 0 };
            inputs.push(shade + rng.random_range(0..20u8));
        }
        labels.push(["across", "down", "spot"][class].into());
    }
    Dataset::new(grey(8, 8), inputs, labels).unwrap()
}

/// Each layer is TOML with commas between its lines, and overrides those before it.
fn try_recipe(layers: &[&str]) -> Result<Recipe, TrainError> {
    let mut settings = Overrides::default();
    for layer in layers {
        settings = RecipeFile::parse(layer.replace(", ", "\n").as_bytes())?.settings.over(settings);
    }
    settings.to_recipe(&grey(8, 8))
}

fn recipe(layers: &[&str]) -> Recipe {
    try_recipe(layers).unwrap()
}

fn try_train(
    recipe: &Recipe,
    teacher: Option<&Teacher>,
    start: Option<&Model>,
) -> Result<Trained, TrainError> {
    let training = Training { datasets: &[bars(900, 0)], recipe, seed: 0, teacher, start };
    training.run(|_| ControlFlow::Continue(()))
}

fn train(recipe: &Recipe) -> Model {
    try_train(recipe, None, None).unwrap().model
}

fn accuracy(model: &Model) -> f64 {
    let unseen = bars(300, 1);
    let scores = Scores::Votes(model.scores(unseen.inputs()).unwrap());
    Evaluation::new(model.labels(), &unseen, &scores).accuracy()
}

#[test]
fn every_method_learns_and_repeats_on_any_number_of_threads() {
    let moves = "turn = 0.1, scale = 0.1, shear = 0.1, shift = 0.5, warp = 0.3, mirror = 0.5";
    let cases: [(&[&str], Option<usize>); 14] = [
        (&[GRADIENT], Some(150)),
        (
            &[GRADIENT, moves, "rewire = 0.3, gain = 0.2, thicken = 0.3, noise = 9, epochs = 30"],
            Some(150),
        ),
        (&[GRADIENT, "candidates = 3, rewire = 0.2"], Some(150)),
        (&[GRADIENT, "differences = 0.5"], Some(150)),
        (&[GRADIENT, "differences = 0.75, vote-bits = 3, rewire = 0.3"], Some(150)),
        (&[GRADIENT, "pool = 'average', pool-side = 2, levels = 7"], Some(150)),
        (&[GRADIENT, "select = 'qubo', keep = 40"], Some(40)),
        (&[GRADIENT, "method = 'bifurcation', filters = 30"], Some(30)),
        (&[BTHOWEN], None),
        (&[BTHOWEN, "hash = 'inverse', drop-uninformative = 0.02"], None),
        (&[BTHOWEN, "hash = 'field-inverse', shift = 1.0, corruption = 0.05"], None),
        (&[BTHOWEN, "select = 'alpha-beta', keep = 10"], Some(10)),
        (&[BTHOWEN, GREEDY], Some(20)),
        (&[BTHOWEN, GREEDY, "features = 'windows', overlap = 1.0, keep = 0"], None),
    ];
    for (layers, filters) in cases {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| train(&recipe(layers)))
        };
        let model = on(1);
        assert!(accuracy(&model) > 0.85, "{layers:?}: {}", accuracy(&model));
        assert!(filters.is_none_or(|filters| model.filters() == filters), "{layers:?}");
        assert_eq!(model.digest(), on(3).digest(), "{layers:?}");
    }
}

#[test]
fn the_candidates_that_are_kept_beat_as_many_drawn_at_random() {
    let few = "filters = 4, fan-in = 2, window = 8, epochs = 60";
    let mean_accuracy = |candidates: &str| {
        let recipe = &recipe(&[GRADIENT, few, candidates]);
        let datasets = &[bars(900, 0)];
        let accuracies = (0..8).map(|seed| {
            let training = Training { datasets, recipe, seed, teacher: None, start: None };
            accuracy(&training.run(|_| ControlFlow::Continue(())).unwrap().model)
        });
        accuracies.sum::<f64>() / 8.0
    };
    let [drawn, kept] = ["candidates = 1", "candidates = 16"].map(mean_accuracy);
    assert!(kept > drawn + 0.05, "{kept} against {drawn}");
}

#[test]
fn training_that_is_stopped_among_candidates_gives_the_size_that_was_asked_for() {
    let recipe = &recipe(&[GRADIENT, "candidates = 4, epochs = 10000"]);
    let datasets = &[bars(900, 0)];
    let training = Training { datasets, recipe, seed: 0, teacher: None, start: None };
    assert_eq!(training.run(|_| ControlFlow::Break(())).unwrap().model.filters(), 150);
}

#[test]
fn pictures_get_differences_and_probabilities_unless_filters_are_selected() {
    let model = Model::train(&bars(300, 0)).unwrap();
    let wires = &model.parts().wires;
    let differences = wires.iter().filter(|wire| matches!(wire, Wire::Difference { .. })).count();
    assert!(differences > wires.len() / 2 && model.numbers().unwrap().entry_bits() == 3);
    assert!(model.scale().is_some() && accuracy(&model) > 0.85);

    let settings = RecipeFile::parse(b"select = 'qubo'\nkeep = 9").unwrap().settings;
    let recipe = TrainOptions { settings, ..Default::default() }.recipe_for(&[bars(300, 0)]);
    assert!(matches!(recipe.unwrap().method, Method::Gradient(Gradient { vote_bits: 1, .. })));
}

#[test]
fn greedy_features_meet_alpha_beta_and_the_overlap_rule() {
    let Trained { model, validation, .. } =
        try_train(&recipe(&[BTHOWEN, GREEDY]), None, None).unwrap();
    for stats in feature_stats(&model, &validation.unwrap()) {
        assert!(stats.accuracy >= 0.7 && stats.commonality <= 0.6001, "{stats:?}");
    }
    let wiring: Vec<_> = model.wiring().collect();
    for (index, wires) in wiring.iter().enumerate() {
        for other in &wiring[..index] {
            let shared = wires.iter().filter(|&wire| *wire != Wire::NEVER && other.contains(wire));
            assert!(shared.count() <= 4);
        }
    }
    let impossible = try_train(&recipe(&[BTHOWEN, GREEDY, "alpha = 1.0, beta = 0.2"]), None, None);
    assert!(matches!(impossible, Err(TrainError::TooFewFeatures { found: 0, wanted: 20, .. })));
}

#[test]
fn an_existing_model_can_be_reduced_or_can_teach() {
    let thorough = recipe(&[GRADIENT, "epochs = 40"]);
    let large = train(&thorough);
    assert!(matches!(try_train(&thorough, None, Some(&large)), Err(TrainError::NoSelection)));

    let select = Selection::AlphaBeta(Criteria { alpha: 0.6, beta: 0.6, keep: None });
    let reducing = Recipe { select, ..thorough.clone() };
    let reduced = try_train(&reducing, None, Some(&large)).unwrap().model;
    assert!(reduced.filters() < large.filters());
    assert!(reduced.wiring().all(|kept| large.wiring().any(|wires| wires == kept)));

    let mut mistaken = large.parts().clone();
    mistaken.labels.rotate_left(1);
    // A teacher's opinion outweighs the label, so a pupil learns even its mistakes.
    for (teacher, expected) in [(large, 0.85..=1.0), (Model::new(mistaken).unwrap(), 0.0..=0.15)] {
        let taught = try_train(&thorough, Some(&Teacher::Weightless(teacher)), None).unwrap().model;
        assert!(expected.contains(&accuracy(&taught)), "{}", accuracy(&taught));
    }
}

#[test]
fn stopping_keeps_the_best_model_so_far() {
    let recipe = &recipe(&[GRADIENT, "epochs = 100000"]);
    let datasets = &[bars(900, 0)];
    let training = Training { datasets, recipe, seed: 0, teacher: None, start: None };
    let trained = training.run(|_| ControlFlow::Break(())).unwrap();
    assert!(trained.stopped && accuracy(&trained.model) > 0.85);
}

const PETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/pets.csv");

fn pets(options: &TrainOptions) -> Dataset {
    let given =
        DataOptions { label: Some("size".into()), ignore: vec!["id".into()], ..Default::default() };
    Dataset::open(PETS, &options.data_options(&given)).unwrap()
}

#[test]
fn a_table_is_boosted_in_two_statements_to_the_same_bits_on_every_cpu() {
    let model = Model::train(&pets(&TrainOptions::default())).unwrap();
    assert_eq!(format!("{:.16}", model.digest()), "5bd46bafb7c27831");
}

#[test]
fn gradient_descent_trains_a_table_as_release_0_1_did() {
    let settings = Overrides { method: Some(MethodName::Gradient), ..Overrides::default() };
    let options = TrainOptions { settings, ..TrainOptions::default() };
    // Its cuts were training values, as new ones are not.
    let released = Model::from_bytes(include_bytes!("../../tests/fixtures/v1/table.wnn")).unwrap();
    let pets = Dataset::load(
        PETS.as_ref(),
        crate::input::Split::Train,
        released.input(),
        Default::default(),
    );
    let datasets = &[pets.unwrap()];
    let recipe = &options.recipe_for(datasets).unwrap();
    let training = Training { datasets, recipe, seed: 0, teacher: None, start: None };
    let model = training.run(|_| ControlFlow::Continue(())).unwrap().model;
    assert_eq!(format!("{:.16}", model.digest()), "f090f71f10884de4");
}

#[test]
fn a_table_is_boosted_unless_its_settings_meant_gradient_descent() {
    let boosts = |toml: &str, as_file: bool| {
        let file = RecipeFile::parse(toml.as_bytes()).unwrap();
        let options = match as_file {
            true => TrainOptions { recipe: Some(file), ..TrainOptions::default() },
            false => TrainOptions { settings: file.settings, ..TrainOptions::default() },
        };
        matches!(options.recipe_for(&[pets(&options)]).unwrap().method, Method::Boost(_))
    };
    assert!(boosts("validation = 0.2", false) && !boosts("validation = 0.2", true));
    for as_file in [false, true] {
        for toml in ["epochs = 3", "levels = 7", "filters = 50", "select = 'alpha-beta'"] {
            assert!(!boosts(toml, as_file), "{toml}");
        }
        for toml in ["filters = 50\nfolds = 3", "epochs = 3\nmethod = 'boost'"] {
            assert!(boosts(toml, as_file), "{toml}");
        }
    }
}

#[test]
fn recipe_files_are_read() {
    for name in RecipeFile::names() {
        RecipeFile::named(name).unwrap().settings.to_recipe(&InputKind::Drawing).unwrap();
    }
    let from_notepad = RecipeFile::parse("\u{feff}fan_in = 4\r\nshift = 1\r\n".as_bytes()).unwrap();
    assert_eq!(from_notepad.settings.fan_in, Some(4));
}

#[test]
fn later_settings_replace_earlier_ones_across_methods() {
    let Method::Gradient(gradient) = recipe(&[GRADIENT, "levels = 3"]).method else { panic!() };
    assert_eq!((gradient.threshold, gradient.epochs), (None, 8));

    let switched = recipe(&[GRADIENT, "shift = 2.0", "method = 'bthowen'"]);
    assert_eq!(switched.method, Method::Bthowen(Bthowen { shift: 2.0, ..Bthowen::default() }));
}

#[test]
fn bad_settings_are_named() {
    let cases = [
        (GRADIENT, "filtres = 3", "filtres"),
        (GRADIENT, "fan-in = 9", "fan-in must be"),
        (GRADIENT, "rate = nan", "rate must be"),
        (GRADIENT, "alpha = 2.0", "alpha must be"),
        (GRADIENT, "hashes = 3", "need method bthowen"),
        (GRADIENT, "folds = 3", "need method boost"),
        (GRADIENT, GREEDY, "needs method bthowen"),
        (GRADIENT, "select = 'qubo'", "needs keep"),
        (GRADIENT, "keep = 3", "needs a selection"),
        (BTHOWEN, "entries = 100", "power of two"),
        (BTHOWEN, "epochs = 0", "epochs must be"),
    ];
    for (base, mistake, cause) in cases {
        let error = try_recipe(&[base, mistake]).unwrap_err().to_string();
        assert!(error.contains(cause), "{mistake}: {error}");
    }
    let by_hand = Recipe { fan_in: 9, ..Recipe::default() };
    assert!(matches!(try_train(&by_hand, None, None), Err(TrainError::Recipe(_))));
}
