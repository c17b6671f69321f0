use super::{
    columns,
    files::{self, DataPath, ModelChoice, TextEncoding},
    output::{Output, list, note},
    quality::by_class,
};
use crate::{
    attest::Held,
    classifier::{Answer, Classifier, PredictError, Predictions},
    disk::{Holds, Outputs},
    input::{Source, Split},
    text::{percent, quoted, rounded},
};
use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use std::path::{Path, PathBuf};

/// Give a model's answer for one input, or with -o, for each of a data set's.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  zkwnn predict seven.png
  zkwnn predict row.csv --model iris.wnn --show-row
  zkwnn predict applicants.xlsx --model risk.wnn -o answers.csv")]
pub(super) struct Predict {
    /// A picture, a drawing as JSON strokes, one row of a table, or a credential; `-` is standard input.
    input: PathBuf,
    #[command(flatten)]
    model: ModelChoice,
    /// Take any data set, labelled or not, and write a line for each input here.
    #[arg(short, long, value_name = "OUT.csv")]
    output: Option<PathBuf>,
    /// Also show how each cell of a table's row was read.
    #[arg(long, conflicts_with = "output")]
    show_row: bool,
    /// Write what the model saw here, for its owner alone: a PNG, or a table's bytes as CSV.
    #[arg(long, value_name = "FILE", conflicts_with = "output")]
    save_input: Option<PathBuf>,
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
    /// Whether every input was answered.
    pub(super) fn run(self, output: Output) -> Result<bool> {
        match &self.output {
            Some(path) => self.answer_all(path, output),
            None => self.answer_one(output).map(|()| true),
        }
    }

    fn answer_all(&self, path: &Path, output: Output) -> Result<bool> {
        let mut outputs = Outputs::new(self.model.model.iter().chain([&self.input]));
        let file = outputs.add(path, Holds::Samples)?;
        let classifier = self.model.load_classifier()?;
        let data = DataPath::new(&self.input)?;
        let source =
            Source::open(data.path(), Split::Test, classifier.input(), self.encoding.charset())?;
        for part in source.passed_over() {
            note(format!("Passed over {part}."));
        }

        let path = path.display();
        let mut done = Predictions::default();
        file.write_with(|file| {
            done = classifier.write_predictions(&source, file).map_err(|error| match error {
                PredictError::Data(error) => anyhow::Error::from(error),
                other => anyhow::Error::from(other).context(format!("cannot write {path}")),
            })?;
            anyhow::Ok(())
        })?;

        let Predictions { total, problems, first_problem } = done;
        let answered = total - problems;
        let mut lines = vec![format!("Wrote {path}: {answered} of {total} inputs have an answer.")];
        lines.extend(
            first_problem.map(|first| format!("Problems: {problems}. The first: {first}.")),
        );
        output
            .result(json!({ "total": total, "answered": answered, "problems": problems }), lines)?;
        Ok(problems == 0)
    }

    fn answer_one(&self, output: Output) -> Result<()> {
        ensure!(
            !self.input.is_dir(),
            "{} is a folder; -o OUT.csv answers for a whole data set",
            self.input.display()
        );
        let mut outputs = Outputs::new(self.model.model.iter().chain([&self.input]));
        let saved_input = outputs.add_optional(self.save_input.as_deref(), Holds::Secret)?;
        let classifier = self.model.load_classifier()?;
        let input = match (self.encoding.load_held(&self.input, classifier.input())?, &classifier) {
            (held, Classifier::Weightless(model)) => held.checked_input(model)?.to_vec(),
            (Held::Plain(input), _) => input,
            (Held::Attested(_), _) => bail!("a credential is for a model that can be proved"),
        };
        if let Some(file) = saved_input {
            file.write(&classifier.input().write(&input)?)?;
        }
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
        if self.show_row {
            let row = classifier.input().show(&input).context("--show-row is for a table's row")?;
            columns::show_row(Some(&row), &mut json, &mut lines);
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
