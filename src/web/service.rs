//! Reads inputs, draws heat maps and proves: all that would hold the page's own thread up.

mod attest;
mod crop;
mod heat;
mod provers;

use super::{
    protocol::{Request, Source, Task, from_js, to_js},
    state::{GivenRow, ReadRow},
};
use crate::{
    attest::{Attester, Held, IssuerSecret},
    binding::{self, Predicted},
    input::{InputKind, normalise_strokes},
    model::{Model, ModelError},
    proof_system::web,
    prover::Disclosure,
};
use heat::Heater;
use js_sys::Function;
use provers::Provers;
use serde_bytes::ByteBuf;
use std::{cell::RefCell, rc::Rc};
use wasm_bindgen::{JsError, JsValue};

/// All that has been set up for one model.
struct Workshop {
    file: Option<ByteBuf>,
    model: Model,
    provers: Rc<Provers>,
    heater: Rc<Heater>,
}

thread_local! {
    static LAST: RefCell<Option<Rc<Workshop>>> = const { RefCell::new(None) };
}

/// Answers one request, and tells `on_stage` how a proof is going.
pub async fn handle(request: JsValue, on_stage: Option<Function>) -> Result<JsValue, JsError> {
    let Request { model: file, task } = from_js(request)?;
    web::make_as_needed();
    let workshop = match LAST.with_borrow(Clone::clone) {
        Some(last) if last.file == file => last,
        _ => Rc::new(Workshop::new(file)?),
    };
    LAST.set(Some(workshop.clone()));
    provers::listen(on_stage);

    let Workshop { model, provers, heater, .. } = &*workshop;
    match task {
        Task::Convert => to_js(&ByteBuf::from(model.to_bytes())),
        Task::Parameters(k) => to_js(&ByteBuf::from(web::encoded(k))),
        Task::Read(source) => to_js(&ByteBuf::from(source.read(model.input())?)),
        Task::Preview(file) => to_js(&ByteBuf::from(crop::preview(&file)?)),
        Task::ReadRow(row) => to_js(&row.read(model.input())?),
        Task::ReadCredential(file) => to_js(&attest::read_credential(&file, model)?),
        Task::NewIssuer(name) => to_js(&attest::new_issuer(&name)?),
        Task::Attest { source, secret, subject, expires, lookup } => {
            let input = source.read(model.input())?;
            let expires = expires.map(|date| date.parse()).transpose()?;
            let attester = Attester::covering(model, &IssuerSecret::from_bytes(&secret)?, lookup)?;
            to_js(&ByteBuf::from(attester.attest(&input, &subject, expires)?.to_bytes()))
        }
        Task::Predict(source) => {
            let held = source.held(model.input())?;
            to_js(&Predicted::new(model.readout(), model.predict(held.checked_input(model)?)?))
        }
        Task::Heat { input, backend } => to_js(&heater.heat(&input, backend).await?),
        Task::Prepare { variant, backend } => to_js(&provers.get(variant, backend).await.is_ok()),
        Task::Prove { source, variant, backend, disclosure, bound, site } => {
            let bound = bound.read(model.readout())?.or(disclosure.bound);
            let disclosure = Disclosure { bound, ..disclosure };
            let held = source.held(model.input())?;
            to_js(&provers.prove(&held, variant, backend, &disclosure, &site).await?)
        }
    }
}

impl Workshop {
    fn new(file: Option<ByteBuf>) -> Result<Self, ModelError> {
        let model = match &file {
            Some(file) => Model::from_bytes(file)?,
            None => Model::digits(),
        };
        Ok(Self { file, provers: Provers::new(&model), heater: Heater::new(&model), model })
    }
}

impl GivenRow {
    fn read(self, kind: &InputKind) -> Result<ReadRow, JsError> {
        let outcome = match (self, kind) {
            (Self::File(file), _) => Ok(kind.read(&file)?),
            (Self::Cells(cells), InputKind::Table(schema)) => schema.read_cells(&cells),
            (Self::Cells(_), _) => return Err(JsError::new("the model reads no table")),
        };
        let mut row = ReadRow::default();
        match outcome {
            Ok(input) => {
                row.shown = kind.show(&input).unwrap_or_default();
                row.input = Some(input.into());
            }
            Err(problems) => {
                row.faults
                    .extend(problems.into_iter().map(|each| (each.column.position, each.fault)));
            }
        }
        Ok(row)
    }
}

impl Source {
    fn held(self, kind: &InputKind) -> Result<Held, JsError> {
        if let Self::File(file) | Self::Either(file) = &self
            && let Some(credential) = binding::credential(file, kind)
        {
            return Ok(credential?);
        }
        self.read(kind).map(Held::Plain)
    }

    fn read(self, kind: &InputKind) -> Result<Vec<u8>, JsError> {
        Ok(match self {
            Self::Bytes(bytes) => bytes.into_vec(),
            Self::Either(bytes) => binding::file_or_input(bytes.into_vec(), kind)?,
            Self::File(file) => kind.read(&file)?,
            Self::Cropped(file, corners) => kind.normalise(&crop::part(&file, corners)?)?,
            Self::Strokes(strokes) if *kind == InputKind::Drawing => normalise_strokes(&strokes)?,
            Self::Strokes(_) => {
                return Err(JsError::new(&format!("the model reads {kind}, not strokes")));
            }
            Self::Rgba { width, height, data } => {
                kind.normalise(&binding::rgba(width, height, data.into_vec())?)?
            }
        })
    }
}
