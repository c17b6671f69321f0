use super::{
    data,
    files::{self, Readers},
    output::Output,
    progress::Watch,
    report::{Marks, Report},
};
use crate::{
    classifier::Classifier,
    evolve::{Chain, ChainSettings, History, Mode, Mutation, Primitive, Search},
    input::{DataOptions, Dataset},
};
use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde_json::json;
use std::{num::NonZeroUsize, ops::ControlFlow, path::PathBuf, time::Instant};

/// The length of a run that has no other bound, in seconds.
const DEFAULT_TIME: f64 = 60.0;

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
    /// What to evolve. The default is `network`.
    #[arg(long, value_enum)]
    mode: Option<ModeName>,
    /// Stop after this long. The default is 60, unless --generations is given.
    #[arg(long, value_name = "SECONDS")]
    time: Option<f64>,
    /// Stop after this many generations.
    #[arg(long, value_name = "N")]
    generations: Option<NonZeroUsize>,
    /// Candidates in a generation. The default is 25 chains or 512 networks.
    #[arg(long, value_name = "N")]
    population: Option<usize>,
    /// Training samples that fitness is measured on. The default is 1,000 for chains, else 60,000.
    #[arg(long, value_name = "N")]
    samples: Option<usize>,
    /// The mutations to use. The default is all that apply; the original search has `redraw`.
    #[arg(long, value_enum, value_delimiter = ',')]
    mutations: Vec<Mutation>,
    /// Chain: draw functions until at most this many values are left.
    #[arg(long, default_value_t = 5, value_name = "N")]
    pixel_limit: usize,
    /// Chain: the share of a chain that a redraw keeps.
    #[arg(long, default_value_t = 0.2)]
    share: f32,
    /// Chain: evaluate these functions, or with --time or --generations, start from them.
    #[arg(long, value_name = "FUNCTIONS")]
    chain: Option<Chain>,
    /// Network: the one weight that all nodes share.
    #[arg(long, default_value_t = 0.5)]
    weight: f32,
    /// Seeds every random choice.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Write a report with the primitives, the loss by generation and the accuracy by class.
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    options: DataOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ModeName {
    /// For each class, a sum of small functions over chosen pixels.
    Network,
    /// One chain of functions over the whole picture.
    Chain,
}

impl Evolve {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let start = Instant::now();
        ensure!(
            self.chain.is_none() || self.mode != Some(ModeName::Network),
            "--chain needs --mode chain"
        );
        ensure!(self.time.is_none_or(|time| time >= 0.0), "--time cannot be negative");
        files::check_destinations(self.report.iter().chain([&self.output]), [&self.data])?;
        let dataset =
            data::load(std::slice::from_ref(&self.data), &self.options, None, true)?.remove(0);

        let is_unbounded = self.time.is_none() && self.generations.is_none();
        let only_given = is_unbounded && self.chain.is_some();
        let generations =
            if only_given { 1 } else { self.generations.map_or(usize::MAX, NonZeroUsize::get) };
        let time = self.time.unwrap_or(if is_unbounded { DEFAULT_TIME } else { f64::INFINITY });
        let (watch, searching) = (Watch::new()?, Instant::now());
        let (evolved, history) =
            self.search(only_given).run(&dataset, |History { losses, .. }| {
                let done = (losses.len() as f64 / generations as f64)
                    .max(start.elapsed().as_secs_f64() / time);
                let status =
                    format!("generation {}, loss {:.4}", losses.len(), losses[losses.len() - 1]);
                watch.update((100.0 * done.min(1.0)) as usize, 100, Some(status))?;
                if done < 1.0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
        let rate = history.candidates as f64 / searching.elapsed().as_secs_f64();
        drop(watch);
        files::write(&self.output, &evolved.to_bytes(), Readers::Anyone)?;

        let (generations, loss) = (history.losses.len(), history.losses[history.losses.len() - 1]);
        let mut lines = vec![
            format!("Wrote {}: {evolved}.", self.output.display()),
            format!(
                "Loss {loss:.4} after {generations} generations, at {rate:.0} candidates a second."
            ),
        ];
        for (mutation, (count, gain)) in &history.gains {
            let name = mutation.to_possible_value().expect("every mutation has a name");
            lines.push(format!(
                "{:<18} {count:>6} taken, {gain:>8.4} off the loss",
                name.get_name()
            ));
        }
        if let Some(path) = &self.report {
            report(&Classifier::Evolved(evolved), &history, &dataset)?.save(path)?;
        }
        let json = json!({
            "loss": loss, "generations": generations, "candidates": history.candidates,
            "candidates_per_second": rate, "mutations": history.gains,
        });
        output.result(json, lines)
    }

    fn search(&self, only_given: bool) -> Search {
        let (mode, population, samples) =
            if self.mode == Some(ModeName::Chain) || self.chain.is_some() {
                let settings = ChainSettings {
                    pixel_limit: self.pixel_limit,
                    share: self.share,
                    start: self.chain.clone(),
                };
                (Mode::Chain(settings), 25, 1000)
            } else {
                (Mode::Network { weight: self.weight }, 512, 60_000)
            };
        Search {
            mutations: if self.mutations.is_empty() {
                Mutation::all_for(&mode)
            } else {
                self.mutations.clone()
            },
            population: if only_given { 1 } else { self.population.unwrap_or(population) },
            samples: self.samples.unwrap_or(samples),
            seed: self.seed,
            mode,
        }
    }
}

fn report(classifier: &Classifier, history: &History, dataset: &Dataset) -> Result<Report> {
    let mut report = Report::new("Evolution");
    report.heading("Best loss by generation");
    let losses: Vec<_> =
        (1..).map(|generation| generation as f32).zip(history.losses.iter().copied()).collect();
    let some: Vec<_> = losses.iter().copied().step_by(losses.len().div_ceil(500)).collect();
    report.chart(
        &some,
        if some.len() > 1 { Marks::Line } else { Marks::Dots },
        ["generation", "loss"],
        (640, 360),
    )?;
    report.evaluation(classifier, dataset, "training samples")?;

    report.heading("Shares of the primitives");
    let share = |used: &[Primitive], primitive| {
        used.iter().filter(|&&p| p == primitive).count() as f32 / used.len().max(1) as f32
    };
    let shares = Primitive::ALL
        .map(|p| (p.to_string(), [share(&history.first, p), share(&history.last, p)]));
    report.bars(["first generation", "last generation"], shares.into_iter(), 0.3);

    report.heading("The primitives");
    report.paragraph("Each is applied to the list of whole numbers from −100 to 100.");
    let range: Vec<_> = (-100i8..=100).map(f32::from).collect();
    for primitive in Primitive::ALL {
        let values = primitive.of(&range);
        let at = |index: usize| range[index * (range.len() - 1) / (values.len() - 1)];
        // ln 0 is clamped to a million below zero, which would flatten the rest.
        let points: Vec<_> = values
            .iter()
            .enumerate()
            .map(|(index, &y)| (at(index), y))
            .filter(|(_, y)| y.abs() < 1e6)
            .collect();
        report.chart(&points, Marks::Line, [primitive.name(), ""], (230, 170))?;
    }
    Ok(report)
}
