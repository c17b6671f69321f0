use super::{
    data,
    files::{DataPath, ModelChoice, TextEncoding},
    output::{Output, note},
    quality,
    report::Report,
};
use crate::{
    classifier::{Classifier, Quality, Scores},
    disk::{Holds, Outputs},
    input::{Dataset, Split},
    prover::Backend,
    text::quoted,
};
use anyhow::Result;
use pollster::block_on;
use std::path::PathBuf;

/// Measure a model's accuracy, or a regression's error, on labelled data.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  zkwnn eval mnist/ --model digits.wnn --report digits.html")]
pub(super) struct Eval {
    /// IDX files, a folder with a subfolder of pictures per class, strokes, or a table.
    data: PathBuf,
    #[command(flatten)]
    model: ModelChoice,
    #[command(flatten)]
    encoding: TextEncoding,
    /// Where to compute. For one pass over data, `auto` is `cpu`.
    #[arg(long, value_enum, default_value_t)]
    backend: Backend,
    /// Write each sample's probabilities, value or votes, one comma-separated line each.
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
        let data = DataPath::new(&self.data)?;
        let dataset =
            Dataset::load(data.path(), Split::Test, classifier.input(), self.encoding.charset())?;
        let remarks = dataset.remarks();
        data::note_passed_over(remarks);
        let scores = match block_on(classifier.on_gpu(self.backend))? {
            Some(on_gpu) => {
                note(format!("Classifying on {}.", on_gpu.gpu()));
                Scores::Votes(block_on(on_gpu.scores(dataset.inputs()))?)
            }
            None => classifier.scores(dataset.inputs())?,
        };

        let labels = classifier.labels();
        let quality = classifier.measure(&dataset, &scores)?;
        let mut lines = quality::summary(&quality, labels).to_vec();
        if let Quality::Classes(evaluation) = &quality {
            note_unknown_labels(&evaluation.unknown, &dataset);
            lines.extend(quality::recalls(evaluation, labels));
        }
        if let Some(doubt) = &remarks.first_doubt {
            let count = remarks.doubtful;
            lines.push(format!(
                "`predict` would refuse {count} of these rows, which count here as if the cell were empty or rare. The first is {doubt}."
            ));
        }
        if let Some(file) = &scores_file {
            file.write(csv(&classifier, &scores).as_bytes())?;
        }
        if let Some(file) = &report_file {
            let mut report = Report::new("Evaluation");
            report.quality(&quality, labels, &dataset, "samples")?;
            report.features(&classifier, &dataset)?;
            report.save(file)?;
        }
        let mut json = quality::json(&quality, labels);
        json["problems"] = remarks.doubtful.into();
        json["unlabelled"] = remarks.unlabelled.into();
        output.result(json, lines)
    }
}

fn note_unknown_labels(unknown: &[usize], dataset: &Dataset) {
    if let Some(&first) = unknown.first() {
        note(format!(
            "{} samples have a label that the model lacks, such as {}; they count as wrong.",
            unknown.len(),
            quoted(&dataset.labels()[first])
        ));
    }
}

fn csv(classifier: &Classifier, scores: &Scores) -> String {
    let cells = match classifier.numbers(scores) {
        Some(numbers) => numbers.iter().map(ToString::to_string).collect(),
        None => scores.to_strings(),
    };
    cells.chunks(classifier.labels().len()).map(|row| row.join(",") + "\n").collect()
}
