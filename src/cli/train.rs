mod summary;

use super::{
    data, files,
    output::{Output, note},
    progress::Watch,
};
use crate::{
    disk::{Holds, Outputs},
    input::{DataOptions, InputKind},
    train::{
        Method, Overrides, Progress, RecipeFile, TeacherFile, TrainOptions, Trained, Training,
    },
};
use anyhow::{Result, bail};
use std::path::{Path, PathBuf};

/// Train a model. Ctrl-C keeps the best one so far.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  zkwnn train iris.csv -o iris.wnn --label last
  zkwnn train houses.csv -o price.wnn --label price --task regression
  zkwnn train loans.csv -o risk.wnn --label default --decision-threshold yes=0.2
  zkwnn train mnist/ -o small.wnn --recipe small --hash inverse
  zkwnn train mnist/ -o fewer.wnn --from small.wnn --select qubo --keep 32")]
// A class may be named -1.
#[command(mut_arg("class_weights", |flag| flag.allow_hyphen_values(true)))]
#[command(mut_arg("decision_threshold", |flag| flag.allow_hyphen_values(true)))]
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
        let reading = options.data_options(&self.options);
        let (datasets, left_out) =
            data::load(&self.data, &reading, options.required_kind(), options.needs_labels())?;
        let teacher = match &options.teacher {
            Some(file) => Some(file.load(datasets[0].kind(), self.teacher_scaling.as_deref())?),
            None => None,
        };
        let recipe = options.recipe_for(&datasets)?;
        let is_table = matches!(datasets[0].kind(), InputKind::Table(_));
        let is_gradient = options.start.is_none() && matches!(recipe.method, Method::Gradient(_));
        if is_table && is_gradient && !options.names_method() {
            note(
                "These settings mean --method gradient. On tables, --method boost is usually better.",
            );
        }
        let (trained, curve) = watch(&Training {
            datasets: &datasets,
            recipe: &recipe,
            seed: self.seed,
            teacher: teacher.as_ref(),
            start: options.start.as_ref(),
        })?;

        model_file.write(&trained.model.to_bytes())?;
        if trained.stopped {
            note("Stopped early; the best model so far was kept.");
        }
        if let Some(file) = &report_file {
            let labelled = options.needs_labels().then_some(&datasets[0]);
            summary::report(&trained, curve, labelled)?.save(file)?;
        }
        summary::show(&trained, &self.output, !options.needs_labels(), &left_out, output)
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
