use super::{
    data,
    files::{self, Readers},
    output::{Output, note},
    progress::Watch,
    report::{Marks, Report},
};
use crate::{
    classifier::{Classifier, Evaluation},
    input::{DataOptions, Dataset, InputKind},
    model::Model,
    train::{Method, Overrides, Progress, Recipe, Selection, Teacher, Trained, Training},
};
use anyhow::{Result, bail, ensure};
use serde_json::json;
use std::path::{Path, PathBuf};

const UNMEASURED: &str = "No samples were held out, so accuracy is unmeasured.";

/// Train a model. Ctrl-C keeps the best one so far.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  zkwnn train iris.csv -o iris.wnn --label last
  zkwnn train mnist/ -o small.wnn --recipe small --hash inverse
  zkwnn train mnist/ -o fewer.wnn --from small.wnn --select qubo --keep 32")]
pub(super) struct Train {
    /// IDX files, folders with a subfolder of pictures per class, strokes, or tables.
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// Where to write the model.
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[arg(long, help = format!("A TOML file of settings, or one of: {}", Recipe::names().collect::<Vec<_>>().join(", ")))]
    recipe: Option<PathBuf>,
    /// Seeds every random choice.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Select filters from this model instead of training a new one.
    #[arg(long, value_name = "MODEL", conflicts_with = "teacher")]
    from: Option<PathBuf>,
    /// Learn from a larger model too, or from an ONNX network alone, with no labels.
    #[arg(long, value_name = "MODEL")]
    teacher: Option<PathBuf>,
    /// An ONNX teacher's input is (byte/255 − MEAN) / DEVIATION. Colour may have three pairs.
    #[arg(long, value_name = "MEAN,DEVIATION", requires = "teacher", allow_hyphen_values = true)]
    teacher_scaling: Option<String>,
    /// Write a report with the learning curve, and mistakes on the validation samples.
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    options: DataOptions,
    #[command(flatten)]
    settings: Overrides,
}

impl Train {
    pub(super) fn run(self, output: Output) -> Result<()> {
        files::check_destinations(
            self.report.iter().chain([&self.output]),
            self.data.iter().chain(&self.recipe).chain(&self.teacher).chain(&self.from),
        )?;
        let named = self.recipe.as_deref().map(read_recipe).transpose()?;
        let start = self.from.as_deref().map(files::load_model).transpose()?;
        let (weightless, network) = match &self.teacher {
            None => (None, None),
            // An ONNX file starts with the tag of its version field.
            Some(path) => files::parse(path, |file| match file {
                [0x08, ..] => Ok((None, Some(file.to_vec()))),
                _ => Model::from_bytes(file).map(|model| (Some(model), None)),
            })?,
        };

        let drawings =
            named.as_ref().is_some_and(|(_, drawings)| *drawings).then_some(&InputKind::Drawing);
        let kind = start.as_ref().or(weightless.as_ref()).map(Model::input).or(drawings);
        let datasets = data::load(&self.data, &self.options, kind, network.is_none())?;
        let teacher = match network {
            Some(file) => Some(self.onnx_teacher(&file, datasets[0].kind())?),
            None => weightless.map(Teacher::Weightless),
        };
        let recipe = self.recipe(named.map(|(overrides, _)| overrides), &datasets);
        ensure!(
            start.is_none() || matches!(recipe.select, Selection::AlphaBeta | Selection::Qubo),
            "--from needs --select alpha-beta or qubo"
        );

        let (watch, mut curve) = (Watch::new()?, Vec::new());
        let training = Training {
            datasets: &datasets,
            recipe: &recipe,
            seed: self.seed,
            teacher: teacher.as_ref(),
            start: start.as_ref(),
        };
        let Trained { model, validation, stopped } =
            training.run(|Progress { done, total, validation }| {
                curve.extend(validation.map(|accuracy| (done as f32, 100.0 * accuracy)));
                watch.update(
                    done,
                    total,
                    validation.map(|accuracy| format!("validation {:.2}%", 100.0 * accuracy)),
                )
            })?;
        drop(watch);
        files::write(&self.output, &model.to_bytes(), Readers::Anyone)?;
        if stopped {
            note("Stopped early; the best model so far was kept.");
        }

        let (filters, bytes, digest) =
            (model.filters(), model.parts().votes.len(), model.digest().to_string());
        let classifier = Classifier::Weightless(model);
        let measure = |held_out: &Dataset| {
            anyhow::Ok(Evaluation::new(
                classifier.labels(),
                held_out,
                &classifier.scores(held_out.inputs())?,
            ))
        };
        let accuracy =
            validation.as_ref().map(measure).transpose()?.map(|evaluation| evaluation.accuracy());
        if let Some(path) = &self.report {
            let mut report = Report::new("Training");
            report.heading("Learning curve");
            if let Some(accuracy) = accuracy {
                if curve.is_empty() {
                    report.paragraph("This method learns in one pass.");
                    curve.push((1.0, 100.0 * accuracy as f32));
                }
                let marks = if curve.len() > 1 { Marks::Line } else { Marks::Dots };
                report.chart(&curve, marks, ["epoch", "validation accuracy, %"], (640, 360))?;
            } else {
                report.paragraph(UNMEASURED);
            }
            let (judged, on) =
                validation.as_ref().map_or((&datasets[0], "training samples"), |held_out| {
                    (held_out, "validation samples")
                });
            report.evaluation(&classifier, judged, on)?;
            report.save(path)?;
        }

        let agreement = accuracy.filter(|_| self.teacher_scaling.is_some());
        let what = if agreement.is_some() { "Agreement with the teacher" } else { "Accuracy" };
        let mut lines = vec![format!(
            "Wrote {}: {filters} filters, {bytes} bytes of tables.",
            self.output.display()
        )];
        lines.push(accuracy.map_or(UNMEASURED.into(), |accuracy| {
            format!("{what} on held-out samples: {:.2}%", 100.0 * accuracy)
        }));
        let json = json!({
            "digest": digest, "filters": filters, "table_bytes": bytes, "validation_accuracy": accuracy,
            "agreement": agreement, "stopped": stopped,
        });
        output.result(json, lines)
    }

    /// Flags come before a recipe. Without a recipe, the data decides the rest.
    fn recipe(&self, named: Option<Overrides>, datasets: &[Dataset]) -> Recipe {
        let samples = datasets.iter().map(|dataset| dataset.labels().len()).sum();
        let base = match named {
            Some(overrides) => Recipe::default().with(&overrides),
            None => Recipe::suited_to(
                self.settings.method.unwrap_or(Method::Gradient),
                datasets[0].kind(),
                samples,
            ),
        };
        base.with(&self.settings)
    }

    #[cfg_attr(not(feature = "onnx"), expect(unused_variables))]
    fn onnx_teacher(&self, file: &[u8], kind: &InputKind) -> Result<Teacher> {
        let Some(scaling) = &self.teacher_scaling else {
            bail!(
                "an ONNX teacher needs --teacher-scaling MEAN,DEVIATION: with the wrong input scaling it gives wrong answers and no error"
            );
        };
        #[cfg(feature = "onnx")]
        return Ok(Teacher::onnx(file, kind, scaling.parse().map_err(anyhow::Error::msg)?)?);
        #[cfg(not(feature = "onnx"))]
        bail!("this build cannot run ONNX; build it with `--features onnx`")
    }
}

fn read_recipe(name: &Path) -> Result<(Overrides, bool)> {
    match name.to_str().and_then(Recipe::source) {
        Some(source) => Ok(Recipe::parse(source.as_bytes())?),
        None if name.exists() || name == "-" => files::parse(name, Recipe::parse),
        None => bail!(
            "{} is no file, and none of the recipes {}",
            name.display(),
            Recipe::names().collect::<Vec<_>>().join(", ")
        ),
    }
}
