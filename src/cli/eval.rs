use super::{
    files::{DataPath, ModelChoice},
    output::{Output, note},
    report::Report,
};
use crate::{
    classifier::Scores,
    disk::{Holds, Outputs},
    input::{Dataset, Split},
    prover::Backend,
    text::quoted,
};
use anyhow::Result;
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
        let mut outputs = Outputs::new(self.model.model.iter().chain([&self.data]));
        let scores_file = outputs.add_optional(self.scores.as_deref(), Holds::Samples)?;
        let report_file = outputs.add_optional(self.report.as_deref(), Holds::Samples)?;
        let classifier = self.model.load_classifier()?;
        let dataset =
            Dataset::load(DataPath::new(&self.data)?.path(), Split::Test, classifier.input())?;
        let scores = match block_on(classifier.on_gpu(self.backend))? {
            Some(on_gpu) => {
                note(format!("Classifying on {}.", on_gpu.gpu()));
                Scores::Votes(block_on(on_gpu.scores(dataset.inputs()))?)
            }
            None => classifier.scores(dataset.inputs())?,
        };

        let evaluation = classifier.judge(&dataset, &scores)?;
        if let Some(&first) = evaluation.unknown.first() {
            note(format!(
                "{} samples have a label that the model lacks, such as {}; they count as wrong.",
                evaluation.unknown.len(),
                quoted(&dataset.labels()[first])
            ));
        }
        if let Some(file) = &scores_file {
            let cells = scores.to_strings();
            let rows = cells.chunks(classifier.labels().len());
            let lines: String = rows.map(|row| row.join(",") + "\n").collect();
            file.write(lines.as_bytes())?;
        }
        if let Some(file) = &report_file {
            let mut report = Report::new("Evaluation");
            report.evaluation(&classifier, &dataset, "samples")?;
            report.save(file)?;
        }
        let correct = evaluation.correct();
        let total = evaluation.total();
        let accuracy = evaluation.accuracy();
        let json = json!({ "correct": correct, "total": total, "accuracy": accuracy });
        output.result(json, [format!("{:.2}%: {correct} of {total} correct", 100.0 * accuracy)])
    }
}
