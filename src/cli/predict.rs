use super::{
    files::{self, ModelChoice},
    output::{Output, list},
};
use crate::classifier::Classifier;
use anyhow::Result;
use serde_json::json;
use std::path::PathBuf;

/// Classify one input.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  zkwnn predict seven.png\n  zkwnn predict row.csv --model iris.wnn --json"
)]
pub(super) struct Predict {
    /// A picture, a drawing as JSON strokes, or one row of a table; `-` is standard input.
    input: PathBuf,
    #[command(flatten)]
    model: ModelChoice,
}

impl ModelChoice {
    /// Also takes what `evolve` writes.
    pub(super) fn load_classifier(&self) -> Result<Classifier> {
        match &self.model {
            Some(path) if path.exists() || path == "-" => {
                files::parse(path, Classifier::from_bytes)
            }
            _ => self.load().map(Classifier::Weightless),
        }
    }
}

impl Predict {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let classifier = self.model.load_classifier()?;
        let input = files::load_input(&self.input, classifier.input())?;
        let scores = classifier.scores(&input)?;
        let class = scores.winners(classifier.labels().len())[0];
        let label = &classifier.labels()[class];
        output.result(
            json!({ "class": class, "label": label, "scores": scores }),
            [label.clone(), format!("scores: {}", list(&scores.to_strings()))],
        )
    }
}
