//! Data frames, and training on them.

use super::{model::Model, work};
use crate::{
    input::{self, Cells, DataOptions, TableError, Task},
    model::Parts,
    train::{TrainOptions, Training},
};
use pyo3::{prelude::*, pybacked::PyBackedBytes};
use std::sync::Arc;

#[derive(FromPyObject)]
enum Column {
    /// Little-endian doubles.
    Numbers(PyBackedBytes),
    Texts(Vec<String>),
}

#[pyclass(frozen)]
#[derive(Clone)]
pub(super) struct Frame {
    names: Option<Vec<String>>,
    columns: Arc<[Cells]>,
}

impl Frame {
    pub(super) fn read(&self) -> Result<input::Frame<'_>, TableError> {
        input::Frame::new(self.names.as_deref(), &self.columns)
    }
}

#[pymethods]
impl Frame {
    #[new]
    fn new(names: Option<Vec<String>>, columns: Vec<Column>) -> Self {
        let cells = |column| match column {
            Column::Numbers(bytes) => Cells::Numbers(
                bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect(),
            ),
            Column::Texts(texts) => Cells::Texts(texts),
        };
        Self { names, columns: columns.into_iter().map(cells).collect() }
    }
}

/// Learns the last column: a value, or else the number of one of `classes`, each of which has a row.
/// `types` and `settings` are as the command line has them. Also says which columns are left out.
#[pyfunction]
pub(super) fn train(
    py: Python<'_>,
    frame: &Frame,
    classes: Option<Vec<String>>,
    types: Vec<String>,
    settings: String,
    seed: u64,
) -> PyResult<(Model, Vec<String>)> {
    let frame = frame.clone();
    work::run(py, move |caller| {
        let options =
            TrainOptions { settings: serde_json::from_str(&settings)?, ..Default::default() };
        let given = DataOptions {
            label: frame.names.as_ref().and_then(|names| names.last().cloned()),
            types: types
                .iter()
                .map(|typed| typed.parse())
                .collect::<Result<_, _>>()
                .map_err(anyhow::Error::msg)?,
            task: Some(if classes.is_some() { Task::Classification } else { Task::Regression }),
            ..Default::default()
        };
        let (dataset, omissions) = frame.read()?.to_learn(&options.data_options(&given))?;
        let datasets = &[dataset];
        let recipe = &options.recipe_for(datasets)?;
        let training = Training { datasets, recipe, seed, teacher: None, start: None };
        let mut model = training.run(|_| caller.waits())?.model;
        if let Some(labels) = classes {
            model = crate::Model::new(Parts { labels, ..model.parts().clone() })?;
        }
        Ok((Model(model), omissions.left_out.iter().map(ToString::to_string).collect()))
    })
}
