use super::{files, inspect::describe_model, output::Output};
use crate::{
    circuit::Variant,
    disk::{Holds, Outputs},
};
use anyhow::Result;
use std::path::PathBuf;

/// Rewrite a model, such as Zero Gravity's HDF5, in zkwnn's format.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  zkwnn convert small.hdf5 -o small.wnn")]
pub(super) struct Convert {
    /// The model; `builtin` is the built-in one.
    model: PathBuf,
    /// Where to write it.
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
}

impl Convert {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let file = Outputs::new([&self.model]).add(&self.output, Holds::Public)?;
        let model = files::load_model(&self.model)?;
        file.write(&model.to_bytes())?;
        let (json, lines) = describe_model(&model, Variant::default());
        output.result(json, [format!("Wrote {}.", self.output.display())].into_iter().chain(lines))
    }
}
