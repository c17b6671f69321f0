//! Heat maps. `auto` is the CPU until a GPU has proved faster, in a trial that no visitor waits for.

use crate::{
    compute::{Gpu, GpuModel},
    input::InputError,
    model::{Model, Prediction},
    prover::Backend,
    web::protocol::Heat,
};
use std::{cell::RefCell, collections::HashMap, rc::Rc, time::Duration};
use wasm_bindgen_futures::spawn_local;
use web_time::Instant;

pub(super) struct Heater {
    model: Model,
    /// By the back end that was asked for, once it has been tried. `None` where that means the CPU.
    on_gpu: RefCell<HashMap<Backend, Option<Rc<GpuModel>>>>,
}

impl Heater {
    pub(super) fn new(model: &Model) -> Rc<Self> {
        Rc::new(Self { model: model.clone(), on_gpu: RefCell::default() })
    }

    /// Classifies every change of one byte, from dark to light or the other way, as one batch.
    pub(super) async fn heat(
        self: &Rc<Self>,
        input: &[u8],
        asked: Backend,
    ) -> Result<Heat, InputError> {
        let Prediction { class, scores } = self.model.predict(input)?;
        let mut changed = input.repeat(input.len());
        for byte in changed.iter_mut().step_by(input.len() + 1) {
            *byte = if *byte < 128 { 255 } else { 0 };
        }
        let (all, backend) = self.scores(changed, asked).await?;

        let lead = |scores: &[u32]| {
            let rivals = scores.iter().enumerate().filter(|(rival, _)| *rival != class);
            scores[class] as i32 - rivals.map(|(_, &score)| score as i32).max().unwrap_or(0)
        };
        let losses =
            all.chunks(scores.len()).map(|after| lead(&scores).saturating_sub(lead(after)));
        Ok(Heat { losses: losses.collect(), backend })
    }

    async fn scores(
        self: &Rc<Self>,
        inputs: Vec<u8>,
        asked: Backend,
    ) -> Result<(Vec<u32>, Backend), InputError> {
        let is_untried = !self.on_gpu.borrow().contains_key(&asked);
        if is_untried && asked == Backend::Gpu {
            self.use_for(asked, self.open(true).await);
        }
        let on_gpu = self.on_gpu.borrow().get(&asked).cloned().flatten();
        if let Some(on_gpu) = on_gpu {
            match on_gpu.scores(&inputs).await {
                Ok(scores) => return Ok((scores, Backend::Gpu)),
                Err(_) => self.use_for(asked, None),
            }
        }

        let start = Instant::now();
        let scores = self.model.scores(&inputs)?;
        if is_untried && asked == Backend::Auto {
            let time = start.elapsed();
            let heater = self.clone();
            self.use_for(asked, None);
            spawn_local(async move { heater.use_for(asked, heater.trial(&inputs, time).await) });
        }
        Ok((scores, Backend::Cpu))
    }

    /// A real GPU, if it classifies these inputs in less than `time`.
    async fn trial(&self, inputs: &[u8], time: Duration) -> Option<GpuModel> {
        let on_gpu = self.open(false).await?;
        // The first run also waits for the shader.
        on_gpu.scores(&inputs[..self.model.input().bytes()]).await.ok()?;
        let start = Instant::now();
        on_gpu.scores(inputs).await.ok()?;
        (start.elapsed() < time).then_some(on_gpu)
    }

    async fn open(&self, allow_software: bool) -> Option<GpuModel> {
        GpuModel::new(Gpu::request(allow_software).await.ok()?, &self.model).ok()
    }

    fn use_for(&self, asked: Backend, on_gpu: Option<GpuModel>) {
        self.on_gpu.borrow_mut().insert(asked, on_gpu.map(Rc::new));
    }
}
