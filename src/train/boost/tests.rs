use crate::{
    classifier::{Answer, Classifier, Evaluation, Quality},
    input::{Column, Dataset, Encoding, Feature, InputKind, Schema},
    model::{Model, tests::rng},
    train::{RecipeFile, TrainError, TrainOptions, Trained, Training},
};
use rand::RngExt;
use std::ops::ControlFlow;

/// A row of three numbers from 1 to 100, the first of them sometimes empty, and one of 4 categories.
struct Row {
    numbers: [u8; 3],
    category: usize,
    /// From 0 to 1, and hidden from the model.
    luck: f64,
}

fn table(rows: usize, seed: u64, label: impl Fn(&Row) -> String) -> Dataset {
    let column = |position| Column { position, name: None };
    let ranks = Encoding::Ranks((1..100).map(f64::from).collect());
    let names = Encoding::Choice(["a", "b", "c", "d"].map(String::from).to_vec());
    let encodings = [ranks.clone(), ranks.clone(), ranks, names];
    let features = (0..).zip(encodings).map(|(at, encoding)| Feature::new(column(at), encoding));
    let schema = Schema { width: 5, label: column(4), features: features.collect(), missing: None };

    let mut rng = rng(seed);
    let mut inputs = Vec::new();
    let mut labels = Vec::new();
    for _ in 0..rows {
        let mut numbers = [(); 3].map(|()| rng.random_range(1..=100));
        numbers[0] *= u8::from(rng.random_bool(0.8));
        let row = Row { numbers, category: rng.random_range(..4), luck: rng.random() };
        inputs.extend(numbers);
        inputs.push(row.category as u8 + 1);
        labels.push(label(&row));
    }
    Dataset::new(InputKind::Table(schema), inputs, labels).unwrap()
}

/// "yes" grows likelier with the second number, up to `most`.
fn risk(most: f64) -> impl Fn(&Row) -> String {
    move |row| {
        let chance = most * (f64::from(row.numbers[1]) / 100.0).powi(4);
        if row.luck < chance { "yes" } else { "no" }.into()
    }
}

fn price(row: &Row) -> String {
    let [_, size, _] = row.numbers.map(f64::from);
    (1e6 + size * [1.0, 2.0, 3.0, -1.0][row.category] + 10.0 * row.luck).to_string()
}

fn zone(row: &Row) -> String {
    format!("zone {}", (usize::from(row.numbers[1] > 50) + row.category) % 4)
}

/// `settings` are TOML with semicolons between its lines. It is stopped at report number `stop`.
fn try_train(data: &Dataset, settings: &str, stop: usize) -> Result<Trained, TrainError> {
    let toml = format!("method = 'boost'\n{}", settings.replace("; ", "\n"));
    let options =
        TrainOptions { recipe: Some(RecipeFile::parse(toml.as_bytes())?), ..Default::default() };
    let datasets = std::slice::from_ref(data);
    let recipe = &options.recipe_for(datasets)?;
    let mut reports = 0;
    Training { datasets, recipe, seed: 0, teacher: None, start: None }.run(|_| {
        reports += 1;
        if reports == stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
}

fn train(data: &Dataset, settings: &str) -> Trained {
    try_train(data, settings, usize::MAX).unwrap()
}

fn quality(model: &Model, data: &Dataset) -> Quality {
    let classifier = Classifier::Weightless(model.clone());
    classifier.measure(data, &classifier.scores(data.inputs()).unwrap()).unwrap()
}

fn evaluation(model: &Model, data: &Dataset) -> Evaluation {
    Classifier::Weightless(model.clone()).evaluate(data).unwrap()
}

/// Each row's class, and its probability of the second.
fn answers(model: &Model, data: &Dataset) -> Vec<(usize, f64)> {
    let answers = Classifier::Weightless(model.clone()).predict(data.inputs()).unwrap();
    let unpack = |answer| match answer {
        Answer::Class { class, probabilities: Some(all) } => (class, all[1]),
        other => panic!("{other:?}"),
    };
    answers.into_iter().map(unpack).collect()
}

#[test]
fn every_task_repeats_on_any_number_of_threads() {
    // The first is large enough for one tree's columns to be shared out.
    for data in [table(60_000, 0, risk(1.0)), table(300, 0, price), table(300, 0, zone)] {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| train(&data, "filters = 20").model.digest())
        };
        assert_eq!(on(1), on(3));
    }
}

#[test]
fn columns_that_interact_are_learned() {
    let model = train(&table(500, 0, zone), "filters = 200").model;
    assert!(evaluation(&model, &table(1000, 1, zone)).accuracy() > 0.97);

    let model = train(&table(800, 0, price), "filters = 200").model;
    let Quality::Values(residuals) = quality(&model, &table(1000, 1, price)) else { panic!() };
    // Luck alone has a deviation of 2.9, and the prices one of 95.
    assert!(residuals.rmse() < 6.0, "{}", residuals.rmse());
}

#[test]
fn one_question_puts_empty_cells_on_either_side() {
    for (is_high, conjunctions) in [(false, 0), (true, 1)] {
        let label = |row: &Row| (row.numbers[0] > 50 || is_high && row.numbers[0] == 0).to_string();
        let data = table(12_000, 0, label);
        let model = train(&data, "filters = 1; fan-in = 1; folds = 0; shrinkage = 1").model;
        assert!(evaluation(&model, &data).accuracy() > 0.99);
        assert_eq!(model.parts().conjunctions.len(), conjunctions);
    }
}

#[test]
fn noise_gives_a_small_model_and_an_honest_figure() {
    let trained = train(&table(1000, 0, |row| (row.luck < 0.5).to_string()), "");
    assert!(trained.model.filters() <= 250, "{}", trained.model.filters());
    let held_out = trained.held_out().unwrap();
    assert!(held_out.is_cross_validated && held_out.samples.count() == 1000);
    assert!(trained.validation.is_none() && trained.accuracy().unwrap() < 0.55);
}

#[test]
fn samples_that_are_held_out_are_never_learned() {
    let data = table(400, 0, |row| (row.luck < 0.5).to_string());
    let trained = train(&data, "validation = 0.5; folds = 0; filters = 200; shrinkage = 0.5");
    assert!(!trained.held_out().unwrap().is_cross_validated);
    assert!(trained.accuracy().unwrap() < 0.6);
    assert!(evaluation(&trained.model, &data).accuracy() > 0.7);
}

#[test]
fn decisions_move_the_answers_and_leave_the_probabilities() {
    let data = table(2000, 0, risk(1.0));
    let unseen = table(10_000, 1, risk(1.0));
    let plain = train(&data, "filters = 50; class-weights = 'equal'").model;
    for (expected, came_true) in evaluation(&plain, &unseen).calibration {
        assert!((expected - came_true).abs() < 0.1, "{expected}: {came_true}");
    }

    let share = data.labels().iter().filter(|label| *label == "yes").count() as f64 / 2000.0;
    for (setting, threshold) in [
        ("decision-threshold = 0.3", 0.3),
        ("decision-threshold = 'no=0.9'", 0.1),
        ("class-weights = 'yes=3'", 0.25),
        ("class-weights = { no = 4.5, yes = 3 }", 0.6),
        ("class-weights = 'balanced'", share),
    ] {
        let model = train(&data, &format!("filters = 50; {setting}")).model;
        let stored = model.scale().unwrap().decision_threshold().unwrap();
        assert!((stored - threshold).abs() < 1e-9, "{setting}: {stored}");
        for ((class, yes), (_, before)) in
            answers(&model, &data).into_iter().zip(answers(&plain, &data))
        {
            assert!((yes - before).abs() < 1e-4 && (class == 1) == (yes > stored), "{setting}");
        }
    }
}

#[test]
fn a_class_that_is_seldom_the_likeliest_is_still_answered() {
    let label = |row: &Row| match risk(0.35)(row).as_str() {
        "yes" => "rare".into(),
        _ => ["even", "odd"][row.category % 2].into(),
    };
    let data = table(3000, 0, label);
    let unseen = table(10_000, 1, label);
    let plain = evaluation(&train(&data, "filters = 90; class-weights = 'equal'").model, &unseen);
    let trained = train(&data, "filters = 90");
    let suited = evaluation(&trained.model, &unseen);
    assert_eq!(trained.cross_validation.unwrap().favoured, [2]);
    let [before, after] = [&plain, &suited].map(|evaluation| evaluation.recall(2).unwrap());
    assert!(after > before + 0.05, "{before} to {after}");
    assert!(suited.accuracy() > plain.accuracy() - 0.02);
}

#[test]
fn stopping_at_any_stage_keeps_a_good_model() {
    let data = table(500, 0, zone);
    // Each of three trials and the last run reports 20 times.
    for stop in [10, 21, 61] {
        let trained = try_train(&data, "filters = 80", stop).unwrap();
        assert!(trained.stopped && evaluation(&trained.model, &data).accuracy() > 0.9, "{stop}");
    }
}

#[test]
fn bad_settings_are_named() {
    let two = table(50, 0, risk(1.0));
    let four = table(50, 0, zone);
    let number = table(50, 0, price);
    for (data, mistake, cause) in [
        (&two, "folds = 1", "folds must be"),
        (&two, "shrinkage = 0", "shrinkage must be"),
        (&two, "decision-threshold = 1", "between 0 and 1"),
        (&two, "decision-threshold = 'half'", "NAME=PROBABILITY"),
        (&two, "class-weights = 'yes=-1'", "class-weights must be"),
        (&two, "class-weights = 3", "NAME=WEIGHT"),
        (&two, "class-weights = 'maybe=2'", "no class \"maybe\", only no, yes"),
        (&two, "class-weights = 'equal'; decision-threshold = 0.5", "give one"),
        (&two, "select = 'qubo'; keep = 3", "hold numbers"),
        (&four, "decision-threshold = 0.5", "for two classes"),
        (&four, "filters = 3", "at least as many filters"),
        (&number, "class-weights = 'balanced'", "a regression has no class weights"),
    ] {
        let error = try_train(data, mistake, 0).err().unwrap().to_string();
        assert!(error.contains(cause), "{mistake}: {error}");
    }
}
