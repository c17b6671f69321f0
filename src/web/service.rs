//! Reads inputs, draws heat maps and proves: all that would hold the page's own thread up.

use super::protocol::{Heat, Made, Predicted, Request, Source, Task, from_js, to_js};
use crate::{
    circuit::Variant,
    compute::{self, Gpu, GpuModel},
    input::{InputError, InputKind, normalise_strokes},
    model::{Model, Prediction},
    proof::link,
    prover::{Backend, Disclosure, ProveError, Prover, Stage},
};
use js_sys::Function;
use serde_bytes::ByteBuf;
use std::{cell::RefCell, collections::HashMap, rc::Rc};
use wasm_bindgen::{JsError, JsValue};
use web_time::Instant;

/// All that has been set up for one model.
struct Workshop {
    file: Option<ByteBuf>,
    model: Model,
    provers: RefCell<HashMap<(Variant, Backend), Rc<Prover>>>,
    /// By the back end that was asked for. `None` where that means the CPU.
    classifiers: RefCell<HashMap<Backend, Option<Rc<GpuModel>>>>,
}

thread_local! {
    static LAST: RefCell<Option<Rc<Workshop>>> = const { RefCell::new(None) };
    static LISTENER: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// Answers one request, and tells `on_stage` how a proof is going.
pub async fn handle(request: JsValue, on_stage: Option<Function>) -> Result<JsValue, JsError> {
    let Request { model: file, task } = from_js(request)?;
    let workshop = match LAST.with_borrow(Clone::clone).filter(|last| last.file == file) {
        Some(last) => last,
        None => {
            let model = file
                .as_ref()
                .map_or_else(|| Ok(Model::digits()), |file| Model::from_bytes(file))?;
            Rc::new(Workshop {
                file,
                model,
                provers: RefCell::default(),
                classifiers: RefCell::default(),
            })
        }
    };
    LAST.set(Some(workshop.clone()));
    LISTENER.set(on_stage);

    let model = &workshop.model;
    match task {
        Task::Convert => to_js(&ByteBuf::from(model.to_bytes())),
        Task::Read(source) => to_js(&ByteBuf::from(source.read(model.input())?)),
        Task::Predict(source) => {
            let Prediction { class, scores } = model.predict(&source.read(model.input())?)?;
            to_js(&Predicted { class, label: model.labels()[class].clone(), scores })
        }
        Task::Heat { input, backend } => to_js(&workshop.heat(&input, backend).await?),
        Task::Prepare { variant, backend } => {
            to_js(&workshop.prover(variant, backend).await.is_ok())
        }
        Task::Prove { source, variant, backend, disclosure, site } => to_js(
            &workshop
                .prove(&source.read(model.input())?, variant, backend, &disclosure, &site)
                .await?,
        ),
    }
}

impl Source {
    fn read(self, kind: &InputKind) -> Result<Vec<u8>, JsError> {
        Ok(match self {
            Self::Bytes(bytes) => bytes.into_vec(),
            Self::Either(bytes) if bytes.len() == kind.bytes() => {
                kind.read(&bytes).unwrap_or_else(|_| bytes.into_vec())
            }
            Self::File(file) | Self::Either(file) => kind.read(&file)?,
            Self::Strokes(strokes) if *kind == InputKind::Drawing => normalise_strokes(&strokes)?,
            Self::Strokes(_) => {
                return Err(JsError::new(&format!("the model reads {kind}, not strokes")));
            }
            Self::Rgba { width, height, data } => {
                let picture = image::RgbaImage::from_raw(width, height, data.into_vec())
                    .filter(|_| width.min(height) > 0);
                kind.normalise(
                    &picture
                        .ok_or_else(|| JsError::new("the pixels do not fill the width and height"))?
                        .into(),
                )?
            }
        })
    }
}

impl Workshop {
    async fn prover(&self, variant: Variant, backend: Backend) -> Result<Rc<Prover>, ProveError> {
        let known = |backend| self.provers.borrow().get(&(variant, backend)).cloned();
        if let Some(prover) = known(backend) {
            return Ok(prover);
        }
        let mut prover = match backend {
            Backend::Cpu => Prover::new(&self.model, variant, backend).await?,
            _ => Box::pin(self.prover(variant, Backend::Cpu)).await?.on(backend, 1).await?,
        };
        prover.on_stage(report);
        Ok(self.provers.borrow_mut().entry((variant, backend)).or_insert(Rc::new(prover)).clone())
    }

    async fn prove(
        &self,
        input: &[u8],
        variant: Variant,
        asked: Backend,
        disclosure: &Disclosure,
        site: &str,
    ) -> Result<Made, ProveError> {
        let attempt = async |backend| {
            let (prover, start) = (self.prover(variant, backend).await?, Instant::now());
            prover.prove(input, disclosure).await.map(|proved| (proved, prover, start.elapsed()))
        };
        let ((proved, prover, time), fallback) = match attempt(asked).await {
            Err(ProveError::Gpu(error)) => {
                // A lost device stays lost, so the next proof asks for a new one.
                self.provers.borrow_mut().remove(&(variant, asked));
                (attempt(Backend::Cpu).await?, Some(error.to_string()))
            }
            outcome => (outcome?, None),
        };
        Ok(Made {
            class: proved.class,
            label: self.model.labels()[proved.class].clone(),
            link: link::to_proof(site, &proved.proof),
            proof: proved.proof.to_bytes().into(),
            opening: proved.opening.map(|opening| opening.to_bytes().into()),
            backend: prover.backend(),
            fallback,
            adapter: prover.adapter(),
            threads: compute::threads(),
            milliseconds: time.as_secs_f64() * 1000.0,
        })
    }

    /// Classifies every change of one byte, from dark to light or the other way, as one batch.
    async fn heat(&self, input: &[u8], asked: Backend) -> Result<Heat, InputError> {
        let Prediction { class, scores } = self.model.predict(input)?;
        let mut changed = input.repeat(input.len());
        changed
            .iter_mut()
            .step_by(input.len() + 1)
            .for_each(|byte| *byte = if *byte < 128 { 255 } else { 0 });

        let (all, backend) = match self.scores_on_gpu(&changed, asked).await {
            Some(all) => (all, Backend::Gpu),
            None => (self.model.scores(&changed)?, Backend::Cpu),
        };
        let lead = |scores: &[u32]| {
            let rivals = scores.iter().enumerate().filter(|(rival, _)| *rival != class);
            scores[class] as i32 - rivals.map(|(_, &score)| score as i32).max().unwrap_or(0)
        };
        Ok(Heat {
            losses: all.chunks(scores.len()).map(|after| lead(&scores) - lead(after)).collect(),
            backend,
        })
    }

    async fn scores_on_gpu(&self, inputs: &[u8], asked: Backend) -> Option<Vec<u32>> {
        if asked != Backend::Cpu && !self.classifiers.borrow().contains_key(&asked) {
            let on_gpu = Gpu::request(asked == Backend::Gpu)
                .await
                .and_then(|gpu| GpuModel::new(gpu, &self.model));
            self.classifiers.borrow_mut().insert(asked, on_gpu.ok().map(Rc::new));
        }
        let classifier = self.classifiers.borrow().get(&asked)?.clone()?;
        let scores = classifier.scores(inputs).await;
        scores.inspect_err(|_| _ = self.classifiers.borrow_mut().insert(asked, None)).ok()
    }
}

fn report(stage: Stage) {
    if let (Some(listener), Ok(stage)) = (LISTENER.with_borrow(Clone::clone), to_js(&stage)) {
        _ = listener.call1(&JsValue::NULL, &stage);
    }
}
