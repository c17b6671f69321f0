use super::{
    data, files,
    output::{Output, note},
    progress::Watch,
    report::{Marks, Report},
};
use crate::{
    circuit::Variant,
    classifier::Classifier,
    disk::{Holds, Outputs},
    input::{DataOptions, Dataset},
    proof::Cost,
    train::{Overrides, Progress, RecipeFile, TeacherFile, TrainOptions, Trained, Training},
};
use anyhow::{Result, bail};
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
    #[arg(long, help = format!("A TOML file of settings, or one of: {}", recipe_names()))]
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
        let options = self.read_options()?;
        let weights = options.teacher.iter().flat_map(TeacherFile::weight_files);
        let sources = self.data.iter().chain(&self.recipe).chain(&self.teacher).chain(&self.from);
        let mut outputs = Outputs::new(sources.chain(weights));
        let model_file = outputs.add(&self.output, Holds::Public)?;
        let report_file = outputs.add_optional(self.report.as_deref(), Holds::Samples)?;
        let datasets =
            data::load(&self.data, &self.options, options.required_kind(), options.needs_labels())?;
        let teacher = match &options.teacher {
            Some(file) => Some(file.load(datasets[0].kind(), self.teacher_scaling.as_deref())?),
            None => None,
        };
        let (trained, curve) = watch(&Training {
            datasets: &datasets,
            recipe: &options.recipe_for(&datasets)?,
            seed: self.seed,
            teacher: teacher.as_ref(),
            start: options.start.as_ref(),
        })?;

        model_file.write(&trained.model.to_bytes())?;
        if trained.stopped {
            note("Stopped early; the best model so far was kept.");
        }
        if let Some(file) = &report_file {
            report(&trained, curve, &datasets[0])?.save(file)?;
        }
        self.show(&trained, !options.needs_labels(), output)
    }

    fn read_options(&self) -> Result<TrainOptions> {
        let read_teacher =
            |path| anyhow::Ok(files::parse(path, TeacherFile::from_bytes)?.found_at(path)?);
        Ok(TrainOptions {
            recipe: self.recipe.as_deref().map(read_recipe).transpose()?,
            settings: self.settings.clone(),
            start: self.from.as_deref().map(files::load_model).transpose()?,
            teacher: self.teacher.as_deref().map(read_teacher).transpose()?,
        })
    }

    /// Where a teacher gave the labels, accuracy is agreement with it.
    fn show(&self, trained: &Trained, is_taught: bool, output: Output) -> Result<()> {
        let filters = trained.model.filters();
        let bytes = trained.model.table_bytes();
        let accuracy = trained.accuracy();
        let agreement = accuracy.filter(|_| is_taught);
        let Cost { layout, relative_time, proof_bytes } =
            Cost::of(&trained.model, Variant::default())?;
        let rows = layout.rows();
        let json = json!({
            "digest": trained.model.digest().to_string(),
            "filters": filters,
            "table_bytes": bytes,
            "validation_accuracy": accuracy,
            "agreement": agreement,
            "stopped": trained.stopped,
            "rows": rows,
            "proof_bytes": proof_bytes,
            "relative_proving_time": relative_time,
        });

        let path = self.output.display();
        let written = format!("Wrote {path}: {filters} filters, {bytes} bytes of tables.");
        let what = if agreement.is_some() { "Agreement with the teacher" } else { "Accuracy" };
        let measured = match accuracy {
            Some(accuracy) => format!("{what} on held-out samples: {:.2}%", 100.0 * accuracy),
            None => UNMEASURED.into(),
        };
        let cost = format!(
            "A proof will have {rows} rows and {proof_bytes} bytes, and take about {relative_time:.1} times as long as one for the built-in model."
        );
        output.result(json, [written, measured, cost])
    }
}

/// The step and the validation accuracy in per cent, each time that it was measured.
type Curve = Vec<(f32, f32)>;

/// Trains under a progress bar.
fn watch(training: &Training<'_>) -> Result<(Trained, Curve)> {
    let watch = Watch::new()?;
    let mut curve = Vec::new();
    let trained = training.run(|Progress { done, total, validation }| {
        let percent = validation.map(|accuracy| 100.0 * accuracy);
        if let Some(percent) = percent {
            curve.push((done as f32, percent));
        }
        watch.update(done, total, percent.map(|percent| format!("validation {percent:.2}%")))
    })?;
    Ok((trained, curve))
}

fn report(trained: &Trained, mut curve: Curve, training_data: &Dataset) -> Result<Report> {
    let mut report = Report::new("Training");
    report.heading("Learning curve");
    if let Some(accuracy) = trained.accuracy() {
        if curve.is_empty() {
            report.paragraph("This method learns in one pass.");
            curve.push((1.0, 100.0 * accuracy as f32));
        }
        report.chart(&curve, Marks::Line, ["epoch", "validation accuracy, %"], (640, 360))?;
    } else {
        report.paragraph(UNMEASURED);
    }
    let classifier = Classifier::Weightless(trained.model.clone());
    match &trained.validation {
        Some(held_out) => report.evaluation(&classifier, held_out, "validation samples")?,
        None => report.evaluation(&classifier, training_data, "training samples")?,
    }
    Ok(report)
}

fn read_recipe(name: &Path) -> Result<RecipeFile> {
    match name.to_str().and_then(RecipeFile::named) {
        Some(recipe) => Ok(recipe),
        None if name.exists() || name == "-" => files::parse(name, RecipeFile::parse),
        None => bail!("{} is no file, and none of the recipes {}", name.display(), recipe_names()),
    }
}

fn recipe_names() -> String {
    RecipeFile::names().collect::<Vec<_>>().join(", ")
}
