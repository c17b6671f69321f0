//! The flags that name a class.

use crate::model::{ClassError, ClassName, Readout};

#[derive(clap::Args)]
#[group(id = "wanted_class", multiple = false)]
pub(super) struct WantedClass {
    /// Require this class, by name or number.
    #[arg(long)]
    class: Option<String>,
    /// Require the class with this name.
    #[arg(long)]
    label: Option<String>,
    /// Require the class with this number, counted from 0.
    #[arg(long, value_name = "N")]
    class_index: Option<usize>,
}

impl WantedClass {
    pub(super) fn find(&self, readout: &Readout) -> Result<Option<usize>, ClassError> {
        let names = [
            self.class.clone().map(ClassName::Either),
            self.label.clone().map(ClassName::Label),
            self.class_index.map(ClassName::Index),
        ];
        ClassName::find_all(names.into_iter().flatten(), readout)
    }
}
