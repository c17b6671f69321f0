//! Models, and the inputs that they read.

use super::{table::Frame, work};
use crate::{
    attest::{Attester, Held, IssuerSecret},
    binding::{self, Predicted},
    circuit::{Lookup, Variant},
    disk::{Holds, Outputs},
    import::{self, Names},
    input::InputKind,
    model,
    proof::Key,
};
use anyhow::bail;
use pyo3::prelude::*;
use std::{path::PathBuf, sync::Arc};

#[pyclass(frozen)]
pub(super) struct Model(pub(super) model::Model);

/// An input's bytes, or a credential.
#[pyclass(frozen)]
pub(super) struct Input(pub(super) Arc<Held>);

impl Input {
    fn plain(bytes: Vec<u8>) -> Self {
        Self(Arc::new(Held::Plain(bytes)))
    }
}

impl Model {
    pub(super) fn with<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&model::Model) -> anyhow::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let model = self.0.clone();
        work::run(py, move |_| work(&model))
    }
}

#[pymethods]
impl Model {
    /// With no file, the built-in one.
    #[new]
    fn new(py: Python<'_>, file: Option<Vec<u8>>) -> PyResult<Self> {
        work::run(py, move |_| {
            Ok(Self(file.map_or_else(
                || Ok(model::Model::digits()),
                |file| model::Model::from_bytes(&file),
            )?))
        })
    }

    /// Also gives the ways in which it may differ from the trees.
    #[staticmethod]
    fn from_onnx(
        py: Python<'_>,
        file: Vec<u8>,
        columns: Vec<String>,
        label: Option<String>,
        classes: Vec<String>,
    ) -> PyResult<(Self, Vec<String>)> {
        work::run(py, move |_| {
            let imported = import::from_onnx(&file, &Names { columns, label, classes })?;
            Ok((Self(imported.model), imported.caveats.iter().map(ToString::to_string).collect()))
        })
    }

    #[getter]
    fn digest(&self) -> String {
        self.0.digest().to_string()
    }

    #[getter]
    fn labels(&self) -> Vec<String> {
        self.0.labels().to_vec()
    }

    #[getter]
    fn reads_tables(&self) -> bool {
        matches!(self.0.input(), InputKind::Table(_))
    }

    /// Whether it finds a table's columns by their names.
    #[getter]
    fn names_columns(&self) -> bool {
        let InputKind::Table(schema) = self.0.input() else { return false };
        schema.features.iter().any(|feature| feature.column.name.is_some())
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.with(py, move |model| {
            let no_sources: [PathBuf; 0] = [];
            Ok(Outputs::new(no_sources).add(&path, Holds::Public)?.write(&model.to_bytes())?)
        })
    }

    fn key(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.with(py, |model| Ok(Key::covering(model, Variant::default())?.to_bytes()))
    }

    /// A file's contents, a credential, or if `may_be_raw`, the input itself.
    fn read_bytes(&self, py: Python<'_>, bytes: Vec<u8>, may_be_raw: bool) -> PyResult<Input> {
        self.with(py, move |model| match binding::credential(&bytes, model.input()) {
            Some(credential) => Ok(Input(Arc::new(credential?))),
            None if may_be_raw => Ok(Input::plain(binding::file_or_input(bytes, model.input())?)),
            None => Ok(Input::plain(model.input().read(&bytes)?)),
        })
    }

    fn read_rgba(
        &self,
        py: Python<'_>,
        width: u32,
        height: u32,
        pixels: Vec<u8>,
    ) -> PyResult<Input> {
        self.with(py, move |model| {
            Ok(Input::plain(model.input().normalise(&binding::rgba(width, height, pixels)?)?))
        })
    }

    fn read_rows(&self, py: Python<'_>, frame: &Frame) -> PyResult<Vec<Input>> {
        let frame = frame.clone();
        self.with(py, move |model| {
            Ok(frame.read()?.to_prove(model.input())?.into_iter().map(Input::plain).collect())
        })
    }

    fn predict(&self, py: Python<'_>, input: &Input) -> PyResult<String> {
        let held = input.0.clone();
        self.with(py, move |model| {
            let prediction = model.predict(held.checked_input(model)?)?;
            Ok(serde_json::to_string(&Predicted::new(model.readout(), prediction))?)
        })
    }

    /// Each row's class as a byte; its probabilities or its value as doubles; and any doubt.
    fn predict_rows(
        &self,
        py: Python<'_>,
        frame: &Frame,
    ) -> PyResult<(Vec<u8>, Vec<u8>, Option<String>)> {
        let frame = frame.clone();
        self.with(py, move |model| {
            let rows = frame.read()?.to_answer(model.input())?;
            let readout = model.readout();
            let mut classes = Vec::new();
            let mut numbers = Vec::new();
            for scores in model.scores(rows.inputs())?.chunks(model.classes()) {
                classes.push(model::winner(scores) as u8);
                numbers.extend(readout.value(scores));
                numbers.extend(readout.probabilities(scores).unwrap_or_default());
            }
            let numbers = numbers.into_iter().flat_map(f64::to_le_bytes).collect();
            Ok((classes, numbers, rows.remarks().first_doubt.clone()))
        })
    }

    fn attest(
        &self,
        py: Python<'_>,
        input: &Input,
        secret: Vec<u8>,
        subject: String,
        expires: Option<String>,
        covers_residue: bool,
    ) -> PyResult<Vec<u8>> {
        let held = input.0.clone();
        self.with(py, move |model| {
            let Held::Plain(input) = &*held else { bail!("this is a credential already") };
            let expires = expires.map(|date| date.parse()).transpose()?;
            let lookup = if covers_residue { Lookup::Residue } else { Lookup::Packed };
            let attester = Attester::covering(model, &IssuerSecret::from_bytes(&secret)?, lookup)?;
            Ok(attester.attest(input, &subject, expires)?.to_bytes())
        })
    }
}
