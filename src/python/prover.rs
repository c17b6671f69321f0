//! A prover, which Python keeps so that its keys stay warm.

use super::{
    model::{Input, Model},
    work,
};
use crate::{
    attest::Held,
    binding::AskedBound,
    circuit::Variant,
    proof::{Opening, link},
    prover::{Backend, Disclosure},
};
use anyhow::bail;
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;

#[pyclass(frozen)]
pub(super) struct Prover(Arc<crate::Prover>);

/// What a proof is to make public.
#[derive(Deserialize)]
struct Asked {
    message: String,
    scores: bool,
    bound: AskedBound,
}

fn disclosure(json: &str, prover: &crate::Prover) -> anyhow::Result<Disclosure> {
    let Asked { message, scores, bound } = serde_json::from_str(json)?;
    Ok(Disclosure { message, scores, bound: bound.read(prover.circuit().model().readout())? })
}

#[pymethods]
impl Prover {
    /// `options` is a [`Variant`] and a [`Backend`].
    #[new]
    fn new(py: Python<'_>, model: &Model, options: String) -> PyResult<Self> {
        model.with(py, move |model| {
            let (variant, backend): (Variant, Backend) = serde_json::from_str(&options)?;
            Ok(Self(Arc::new(crate::Prover::with(model, variant, backend)?)))
        })
    }

    /// A report, the proof, and any opening.
    fn prove(
        &self,
        py: Python<'_>,
        input: &Input,
        asked: String,
        site: String,
    ) -> PyResult<(String, Vec<u8>, Option<Vec<u8>>)> {
        let prover = self.0.clone();
        let held = input.0.clone();
        work::run(py, move |_| {
            let proved = prover.prove_held(&held, &disclosure(&asked, &prover)?)?;
            let report = json!({
                "class_": proved.class, "label": proved.class.map(|_| &proved.result), "value": proved.value,
                "result": proved.result, "link": link::to_proof(&site, &proved.proof), "backend": prover.backend(),
            });
            Ok((
                report.to_string(),
                proved.proof.to_bytes(),
                proved.opening.as_ref().map(Opening::to_bytes),
            ))
        })
    }

    /// The proof, and each input's opening.
    fn prove_aggregate(
        &self,
        py: Python<'_>,
        inputs: Vec<PyRef<'_, Input>>,
        asked: String,
    ) -> PyResult<(Vec<u8>, Vec<Vec<u8>>)> {
        let prover = self.0.clone();
        let all: Vec<_> = inputs.iter().map(|input| input.0.clone()).collect();
        work::run(py, move |caller| {
            let mut inputs = Vec::new();
            for held in &all {
                let Held::Plain(input) = &**held else {
                    bail!("an aggregate takes no credentials")
                };
                inputs.push(input.as_slice());
            }
            let (proof, openings) =
                prover
                    .prove_aggregate(&inputs, &disclosure(&asked, &prover)?, |_| caller.waits())?;
            Ok((proof.to_bytes(), openings.iter().map(Opening::to_bytes).collect()))
        })
    }
}
