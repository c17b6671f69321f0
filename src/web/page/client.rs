//! The page's end of a worker, which is started on first use, and again after it has died.

use super::dom::{by_id, on};
use crate::{model::Model, prover::Stage, verifier::Verdict, web::protocol::Check};
use futures_channel::oneshot;
use js_sys::Reflect;
use serde::{Serialize, de::DeserializeOwned};
use std::{cell::RefCell, collections::VecDeque, rc::Rc};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Event, HtmlLinkElement, MessageEvent, Worker, WorkerOptions, WorkerType};

pub(super) struct Client {
    /// Tells www/worker.js which binary to load.
    role: &'static str,
    running: RefCell<Option<Rc<Running>>>,
}

/// A worker answers in the order in which it was asked.
struct Running {
    worker: Worker,
    /// `None` once the worker has been stopped.
    waiting: RefCell<Option<VecDeque<Call>>>,
}

struct Call {
    answer: oneshot::Sender<Result<JsValue, String>>,
    on_stage: fn(Stage),
}

impl Client {
    pub(super) fn new(role: &'static str) -> Self {
        Self { role, running: RefCell::default() }
    }

    pub(super) async fn call<T: DeserializeOwned>(
        &self,
        request: &impl Serialize,
        on_stage: fn(Stage),
    ) -> Result<T, String> {
        let stopped = || format!("the {} could not run; reload the page and try again", self.role);
        let (running, (answer, answered)) =
            (self.running().ok_or_else(stopped)?, oneshot::channel());
        let request = serde_wasm_bindgen::to_value(request).map_err(|error| error.to_string())?;
        running.worker.post_message(&request).map_err(|_| stopped())?;
        running
            .waiting
            .borrow_mut()
            .as_mut()
            .ok_or_else(stopped)?
            .push_back(Call { answer, on_stage });
        serde_wasm_bindgen::from_value(answered.await.map_err(|_| stopped())??)
            .map_err(|error| error.to_string())
    }

    /// Asks a verifier's worker for its verdict.
    pub(super) async fn check(&self, check: Check) -> Result<Verdict, String> {
        let built_in = Model::DIGITS_FILE.to_vec().into();
        self.call(&Check { built_in, ..check }, |_| ()).await
    }

    /// Ends the worker at once. Every call that is waiting fails.
    pub(super) fn stop(&self) {
        self.running.take().inspect(|running| running.stop());
    }

    pub(super) fn is_busy(&self) -> bool {
        let has_calls = |running: &Rc<Running>| {
            running.waiting.borrow().as_ref().is_some_and(|calls| !calls.is_empty())
        };
        self.running.borrow().as_ref().is_some_and(has_calls)
    }

    fn running(&self) -> Option<Rc<Running>> {
        if let Some(running) =
            self.running.borrow().clone().filter(|running| running.waiting.borrow().is_some())
        {
            return Some(running);
        }
        let worker = self.started_early().or_else(|| self.start())?;
        let running = Rc::new(Running { worker, waiting: RefCell::new(Some(VecDeque::new())) });
        let listener = Rc::downgrade(&running);
        on(&running.worker, "message", move |event: MessageEvent| {
            if let Some(running) = listener.upgrade() {
                running.receive(&event.data());
            }
        });
        let mourner = Rc::downgrade(&running);
        on(&running.worker, "error", move |_: Event| {
            if let Some(running) = mourner.upgrade() {
                running.stop();
            }
        });
        self.running.replace(Some(running.clone()));
        Some(running)
    }

    /// The worker that www/boot.js started for this role while the page was still loading.
    fn started_early(&self) -> Option<Worker> {
        let name = JsValue::from(format!("early-{}", self.role));
        let worker = Reflect::get(&js_sys::global(), &name).ok()?.dyn_into().ok()?;
        Reflect::delete_property(&js_sys::global(), &name).ok()?;
        Some(worker)
    }

    fn start(&self) -> Option<Worker> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        options.set_name(self.role);
        Worker::new_with_options(&by_id::<HtmlLinkElement>("worker-script").href(), &options).ok()
    }
}

impl Running {
    fn receive(&self, message: &JsValue) {
        let field = |name: &str| Reflect::get(message, &name.into()).unwrap_or_default();
        let mut waiting = self.waiting.borrow_mut();
        let Some(calls) = waiting.as_mut() else { return };
        if let Ok(stage) = serde_wasm_bindgen::from_value(field("stage")) {
            calls.front().inspect(|call| (call.on_stage)(stage));
        } else if let Some(call) = calls.pop_front() {
            _ = call
                .answer
                .send(field("error").as_string().map_or_else(|| Ok(field("answer")), Err));
        }
    }

    fn stop(&self) {
        self.worker.terminate();
        self.waiting.take();
    }
}
