use super::{
    data,
    output::Output,
    progress::Watch,
    report::{Marks, Report},
};
use crate::{
    classifier::Classifier,
    disk::{Holds, Outputs},
    evolve::{Evolved, History, Primitive, SearchOptions},
    input::{DataOptions, Dataset},
};
use anyhow::Result;
use clap::ValueEnum;
use serde_json::json;
use std::{ops::ControlFlow, path::PathBuf, time::Instant};

/// The most points in the chart of losses.
const MAX_POINTS: usize = 500;

/// Evolve a classifier from primitive functions, with no trained weights. Ctrl-C keeps the best.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  zkwnn evolve mnist/ -o network.evo --time 45 --report network.html
  zkwnn evolve mnist/ -o chain.evo --mode chain --generations 100
  zkwnn evolve mnist/ -o given.evo --chain log,inverse,max_pool && zkwnn eval mnist/ --model given.evo")]
pub(super) struct Evolve {
    /// Labelled data, as for `train`.
    data: PathBuf,
    /// Where to write the classifier.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    search: SearchOptions,
    /// Write a report with the primitives, the loss by generation and the accuracy by class.
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    options: DataOptions,
}

impl Evolve {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let start = Instant::now();
        let (search, limits) = self.search.plan()?;
        let mut outputs = Outputs::new([&self.data]);
        let evolved_file = outputs.add(&self.output, Holds::Public)?;
        let report_file = outputs.add_optional(self.report.as_deref(), Holds::Samples)?;
        let options = DataOptions { spread: true, ..self.options.clone() };
        let dataset =
            data::load(std::slice::from_ref(&self.data), &options, None, true)?.0.remove(0);

        let watch = Watch::new()?;
        let searching = Instant::now();
        let (evolved, history) = search.run(&dataset, |history| {
            let done = limits.share_done(history, start.elapsed());
            let status =
                format!("generation {}, loss {:.4}", history.generations(), history.loss());
            watch.update((100.0 * done) as usize, 100, Some(status))?;
            if done < 1.0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        let rate = history.candidates as f64 / searching.elapsed().as_secs_f64();
        drop(watch);

        evolved_file.write(&evolved.to_bytes())?;
        if let Some(file) = &report_file {
            report(&evolved, &history, &dataset)?.save(file)?;
        }
        self.show(&evolved, &history, rate, output)
    }

    fn show(&self, evolved: &Evolved, history: &History, rate: f64, output: Output) -> Result<()> {
        let generations = history.generations();
        let loss = history.loss();
        let mut lines = vec![
            format!("Wrote {}: {evolved}.", self.output.display()),
            format!(
                "Loss {loss:.4} after {generations} generations, at {rate:.0} candidates a second."
            ),
        ];
        for (mutation, (count, gain)) in &history.gains {
            let value = mutation.to_possible_value().expect("every mutation has a name");
            let name = value.get_name();
            lines.push(format!("{name:<18} {count:>6} taken, {gain:>8.4} off the loss"));
        }
        let json = json!({
            "loss": loss,
            "generations": generations,
            "candidates": history.candidates,
            "candidates_per_second": rate,
            "mutations": history.gains,
        });
        output.result(json, lines)
    }
}

fn report(evolved: &Evolved, history: &History, dataset: &Dataset) -> Result<Report> {
    let mut report = Report::new("Evolution");
    report.heading("Best loss by generation");
    let losses = (1..).zip(&history.losses).map(|(generation, &loss)| (generation as f32, loss));
    let some: Vec<_> = losses.step_by(history.generations().div_ceil(MAX_POINTS)).collect();
    report.chart(&some, Marks::Line, ["generation", "loss"], (640, 360))?;
    report.evaluation(&Classifier::Evolved(evolved.clone()), dataset, "training samples")?;

    report.heading("Shares of the primitives");
    let shares = Primitive::ALL.map(|primitive| {
        let shares = [&history.first, &history.last].map(|used| share_of(primitive, used));
        (primitive.to_string(), shares)
    });
    report.bars(["first generation", "last generation"], shares.into_iter(), 0.3);

    report.heading("The primitives");
    report.paragraph("Each is applied to the list of whole numbers from −100 to 100.");
    for primitive in Primitive::ALL {
        report.chart(&graph(primitive), Marks::Line, [primitive.name(), ""], (230, 170))?;
    }
    Ok(report)
}

fn share_of(primitive: Primitive, used: &[Primitive]) -> f32 {
    used.iter().filter(|&&other| other == primitive).count() as f32 / used.len().max(1) as f32
}

fn graph(primitive: Primitive) -> Vec<(f32, f32)> {
    let range: Vec<_> = (-100i8..=100).map(f32::from).collect();
    let values = primitive.of(&range);
    // A list that shrinks is spread over the whole range again.
    let x = |index: usize| range[index * (range.len() - 1) / (values.len() - 1)];
    let points = values.iter().enumerate().map(|(index, &y)| (x(index), y));
    // ln 0 is clamped to a million below zero, which would flatten the rest.
    points.filter(|(_, y)| y.abs() < 1e6).collect()
}
