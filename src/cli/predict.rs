use super::{
    files::{self, ModelChoice, TextEncoding},
    output::{Output, list},
    quality::by_class,
};
use crate::{
    classifier::{Answer, Classifier},
    text::{percent, quoted, rounded},
};
use anyhow::Result;
use serde_json::json;
use std::path::PathBuf;

/// Give a model's answer for one input: a class, with any probabilities, or a value.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  zkwnn predict seven.png\n  zkwnn predict row.csv --model iris.wnn --json"
)]
pub(super) struct Predict {
    /// A picture, a drawing as JSON strokes, or one row of a table; `-` is standard input.
    input: PathBuf,
    #[command(flatten)]
    model: ModelChoice,
    #[command(flatten)]
    encoding: TextEncoding,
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
        let input = self.encoding.load_input(&self.input, classifier.input())?;
        let scores = classifier.scores(&input)?;
        let labels = classifier.labels();
        let mut json = json!({ "scores": scores });
        let mut lines = Vec::new();
        match classifier.answers(&scores).remove(0) {
            Answer::Value(value) => {
                json["value"] = value.into();
                lines.push(rounded(value));
            }
            Answer::Class { class, probabilities } => {
                json["class"] = class.into();
                json["label"] = labels[class].clone().into();
                lines.push(labels[class].clone());
                if let Some(probabilities) = probabilities {
                    lines.extend(likeliest_first(labels, &probabilities));
                    json["probabilities"] = by_class(labels, probabilities.into_iter());
                } else {
                    lines.push(format!("scores: {}", list(&scores.to_strings())));
                }
            }
        }
        output.result(json, lines)
    }
}

fn likeliest_first(labels: &[String], probabilities: &[f64]) -> Vec<String> {
    let mut classes: Vec<_> = probabilities.iter().copied().zip(labels).collect();
    classes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let line = |(probability, label): (f64, &String)| {
        format!("{:>8} {}", percent(probability), quoted(label))
    };
    classes.into_iter().map(line).collect()
}
