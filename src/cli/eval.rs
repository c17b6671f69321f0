use super::{
    files::{self, DataPath, ModelChoice, Readers},
    output::{Output, note},
    report::Report,
};
use crate::{
    classifier::{Classifier, Evaluation, Scores},
    compute::{Gpu, GpuModel},
    input::{Dataset, Split},
    prover::Backend,
    text::quoted,
};
use anyhow::{Result, bail, ensure};
use pollster::block_on;
use serde_json::json;
use std::path::PathBuf;

/// Measure a model's accuracy on labelled data.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  zkwnn eval mnist/ --model digits.wnn --report digits.html")]
pub(super) struct Eval {
    /// IDX files, a folder with a subfolder of pictures per class, strokes, or a table.
    data: PathBuf,
    #[command(flatten)]
    model: ModelChoice,
    /// Where to compute. For one pass over data, `auto` is `cpu`.
    #[arg(long, value_enum, default_value_t)]
    backend: Backend,
    /// Write each sample's scores, one comma-separated line each.
    #[arg(long, value_name = "OUT.csv")]
    scores: Option<PathBuf>,
    /// Write a report with the confusion matrix and the worst mistakes.
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl Eval {
    pub(super) fn run(self, output: Output) -> Result<()> {
        files::check_destinations(
            self.scores.iter().chain(&self.report),
            self.model.model.iter().chain([&self.data]),
        )?;
        let classifier = self.model.load_classifier()?;
        let dataset =
            Dataset::load(DataPath::new(&self.data)?.path(), Split::Test, classifier.input())?;
        let scores = match (self.backend, &classifier) {
            (Backend::Gpu, Classifier::Weightless(model)) => {
                let on_gpu = GpuModel::new(block_on(Gpu::request(true))?, model)?;
                note(format!("Classifying on {}.", on_gpu.gpu()));
                Scores::Votes(block_on(on_gpu.scores(dataset.inputs()))?)
            }
            (Backend::Gpu, Classifier::Evolved(_)) => {
                bail!("an evolved classifier runs only on the CPU")
            }
            _ => classifier.scores(dataset.inputs())?,
        };

        let (labels, evaluation) =
            (classifier.labels(), Evaluation::new(classifier.labels(), &dataset, &scores));
        let (correct, total, accuracy) =
            (evaluation.correct(), evaluation.total(), evaluation.accuracy());
        if let Some(stranger) = dataset.labels().iter().find(|label| !labels.contains(label)) {
            ensure!(
                evaluation.unknown < total,
                "no label, such as {}, is among the model's: {}",
                quoted(stranger),
                labels.join(", ")
            );
            note(format!(
                "{} samples have a label that the model lacks, such as {}; they count as wrong.",
                evaluation.unknown,
                quoted(stranger)
            ));
        }
        if let Some(path) = &self.scores {
            let lines: String =
                scores.to_strings().chunks(labels.len()).map(|row| row.join(",") + "\n").collect();
            files::write(path, lines.as_bytes(), Readers::Anyone)?;
        }
        if let Some(path) = &self.report {
            let mut report = Report::new("Evaluation");
            report.evaluation(&classifier, &dataset, "samples")?;
            report.save(path)?;
        }
        let json = json!({ "correct": correct, "total": total, "accuracy": accuracy });
        output.result(json, [format!("{:.2}%: {correct} of {total} correct", 100.0 * accuracy)])
    }
}
