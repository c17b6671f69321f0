//! A verifier, which Python keeps so that its keys stay warm.

use super::{model::Model, work};
use crate::{
    binding::Demands,
    proof::{Key, link::Link},
    verifier::{self, Verdict},
};
use pyo3::prelude::*;
use std::sync::Arc;

#[pyclass(frozen)]
pub(super) struct Verifier(Arc<verifier::Verifier>);

#[pymethods]
impl Verifier {
    #[new]
    fn new(py: Python<'_>, model: &Model) -> PyResult<Self> {
        model.with(py, |model| Ok(Self(Arc::new(verifier::Verifier::new(model)))))
    }

    #[staticmethod]
    fn from_key(py: Python<'_>, key: Vec<u8>) -> PyResult<Self> {
        work::run(py, move |_| {
            Ok(Self(Arc::new(verifier::Verifier::from_key(Key::from_bytes(&key)?))))
        })
    }

    /// Gives a [`Verdict`]. `demands` are [`Demands`].
    fn verify(
        &self,
        py: Python<'_>,
        proof: Vec<u8>,
        opening: Option<Vec<u8>>,
        demands: String,
    ) -> PyResult<String> {
        let verifier = self.0.clone();
        work::run(py, move |_| {
            let required = serde_json::from_str::<Demands>(&demands)?.read(verifier.readout())?;
            let verdict = match Link::with_opening(&proof, opening.as_deref()) {
                Ok(given) => verifier.judge(&given, &required),
                Err(error) => Verdict::Unreadable(error.into()),
            };
            Ok(serde_json::to_string(&verdict)?)
        })
    }
}
