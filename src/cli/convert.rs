use super::{files, inspect::describe_model, output::Output};
use crate::{
    circuit::Variant,
    disk::{Holds, Outputs},
    format,
    import::{self, Imported, Names},
    model::Model,
};
use anyhow::{Result, ensure};
use serde_json::{Value, json};
use std::path::PathBuf;

/// Rewrite a model in zkwnn's format: ONNX trees, or Zero Gravity's HDF5.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  zkwnn convert trees.onnx -o risk.wnn --columns age,income,debt --label defaulted
  zkwnn convert small.hdf5 -o small.wnn")]
pub(super) struct Convert {
    /// Trees from CatBoost, XGBoost, LightGBM or scikit-learn, or a model; `builtin` is the built-in one.
    model: PathBuf,
    /// Where to write it.
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[command(flatten)]
    names: Names,
}

enum Converted {
    Trees(Imported),
    Model(Model),
}

impl Convert {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let file = Outputs::new([&self.model]).add(&self.output, Holds::Public)?;
        let converted = self.read()?;
        let (Converted::Trees(Imported { model, .. }) | Converted::Model(model)) = &converted;
        file.write(&model.to_bytes())?;

        let (mut json, description) = describe_model(model, Variant::default());
        let mut lines = vec![format!("Wrote {}.", self.output.display())];
        lines.extend(description);
        if let Converted::Trees(imported) = &converted {
            describe_import(imported, &mut json, &mut lines);
        }
        output.result(json, lines)
    }

    fn read(&self) -> Result<Converted> {
        let converted = if self.model.exists() || self.model == *"-" {
            files::parse(&self.model, |bytes| self.parse(bytes))?
        } else {
            Converted::Model(files::load_model(&self.model)?)
        };
        ensure!(
            self.names.is_empty() || matches!(converted, Converted::Trees(_)),
            "--columns, --label and --classes are for ONNX trees"
        );
        Ok(converted)
    }

    fn parse(&self, bytes: &[u8]) -> Result<Converted> {
        Ok(if format::is_onnx(bytes) {
            Converted::Trees(import::from_onnx(bytes, &self.names)?)
        } else {
            Converted::Model(Model::from_bytes(bytes)?)
        })
    }
}

fn describe_import(imported: &Imported, json: &mut Value, lines: &mut Vec<String>) {
    let Imported { model, trees, error, caveats } = imported;
    let is_value = model.readout().is_value();
    let (answer, article) = if is_value { ("value", "the") } else { ("probability", "a") };
    lines.push(format!("Trees:   {trees}"));
    lines.push(format!("Error:   rounding moves {article} {answer} by at most {}", bound(*error)));
    lines.extend(caveats.iter().map(|caveat| format!("Note:    {caveat}")));
    json["trees"] = json!(trees);
    json["max_error"] = json!(error);
    json["max_error_of"] = json!(answer);
    json["caveats"] = json!(caveats);
}

/// Two digits, rounded up so that it is still a bound.
fn bound(error: f64) -> String {
    if error == 0.0 {
        return "0".to_owned();
    }
    let place = error.log10().floor() as i32 - 1;
    let step = 10f64.powi(place);
    let decimals = usize::try_from(-place).unwrap_or(0);
    format!("{:.decimals$}", (error / step).ceil() * step)
}

#[cfg(test)]
mod tests {
    use super::bound;

    #[test]
    fn a_bound_is_never_rounded_down() {
        assert_eq!([0.0, 1.21e-5, 0.31415, 1234.0].map(bound), ["0", "0.000013", "0.32", "1300"]);
    }
}
