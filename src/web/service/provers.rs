//! One model's provers. `auto` is the CPU until a GPU has proved faster, in a trial that no
//! visitor waits for.

use crate::{
    attest::Held,
    circuit::Variant,
    compute,
    model::Model,
    proof::link,
    prover::{Backend, Disclosure, ProveError, Prover, Stage},
    web::protocol::{Made, to_js},
};
use js_sys::Function;
use std::{
    cell::RefCell,
    collections::{HashMap, hash_map::Entry},
    rc::Rc,
    time::Duration,
};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_time::Instant;

thread_local! {
    static LISTENER: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// Has `on_stage` told how the next proof is going.
pub(super) fn listen(on_stage: Option<Function>) {
    LISTENER.set(on_stage);
}

pub(super) struct Provers {
    model: Model,
    /// [`Backend::Auto`] has one only while a GPU is the faster.
    ready: RefCell<HashMap<(Variant, Backend), Rc<Prover>>>,
    /// Where a GPU has had its trial, the CPU's best time.
    to_beat: RefCell<HashMap<Variant, Duration>>,
}

impl Provers {
    pub(super) fn new(model: &Model) -> Rc<Self> {
        Rc::new(Self {
            model: model.clone(),
            ready: RefCell::default(),
            to_beat: RefCell::default(),
        })
    }

    pub(super) async fn get(
        &self,
        variant: Variant,
        backend: Backend,
    ) -> Result<Rc<Prover>, ProveError> {
        let known = |backend| self.ready.borrow().get(&(variant, backend)).cloned();
        if let Some(prover) = known(backend) {
            return Ok(prover);
        }
        let cpu = match known(Backend::Cpu) {
            Some(cpu) => cpu,
            None => self.keep(Backend::Cpu, Prover::new(&self.model, variant, Backend::Cpu).await?),
        };
        match backend {
            Backend::Auto | Backend::Cpu => Ok(cpu),
            _ => Ok(self.keep(backend, cpu.on(backend, 1).await?)),
        }
    }

    pub(super) async fn prove(
        self: &Rc<Self>,
        held: &Held,
        variant: Variant,
        asked: Backend,
        disclosure: &Disclosure,
        site: &str,
    ) -> Result<Made, ProveError> {
        let attempt = async |backend| {
            let prover = self.get(variant, backend).await?;
            let start = Instant::now();
            let proved = prover.prove_held(held, disclosure).await?;
            Ok((proved, prover, start.elapsed()))
        };
        let mut fallback = None;
        let (proved, prover, time) = match attempt(asked).await {
            Err(ProveError::Gpu(error)) => {
                // A lost device stays lost, so the next proof does not use it.
                self.ready.borrow_mut().remove(&(variant, asked));
                fallback = Some(error.to_string());
                attempt(Backend::Cpu).await?
            }
            outcome => outcome?,
        };
        if asked == Backend::Auto {
            self.learn_from(&prover, time);
        }
        Ok(Made {
            class: proved.class,
            value: proved.value,
            result: proved.result,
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

    /// The first real proof sets the time for the GPU's trial. A GPU that later misses it is left.
    fn learn_from(self: &Rc<Self>, prover: &Rc<Prover>, time: Duration) {
        let variant = prover.circuit().variant();
        match self.to_beat.borrow_mut().entry(variant) {
            Entry::Vacant(untried) => {
                untried.insert(time);
                let provers = self.clone();
                let cpu = prover.clone();
                spawn_local(async move {
                    if let Some(gpu) = cpu.on_faster_gpu(time).await {
                        provers.keep(Backend::Auto, gpu);
                    }
                });
            }
            Entry::Occupied(mut best) if prover.backend() == Backend::Cpu => {
                best.insert(time.min(*best.get()));
            }
            Entry::Occupied(best) if time > *best.get() => {
                self.ready.borrow_mut().remove(&(variant, Backend::Auto));
            }
            Entry::Occupied(_) => {}
        }
    }

    fn keep(&self, backend: Backend, mut prover: Prover) -> Rc<Prover> {
        prover.on_stage(report);
        let key = (prover.circuit().variant(), backend);
        self.ready.borrow_mut().entry(key).or_insert(Rc::new(prover)).clone()
    }
}

fn report(stage: Stage) {
    if let (Some(listener), Ok(stage)) = (LISTENER.with_borrow(Clone::clone), to_js(&stage)) {
        _ = listener.call1(&JsValue::NULL, &stage);
    }
}
