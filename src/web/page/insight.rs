//! What the model makes of the current input: its answer, its scores, and which pixels decide.

use super::{
    App, chosen_backend,
    dom::{self, append, by_id, set_text},
};
use crate::{
    model::Prediction,
    prover::Backend,
    web::protocol::{Heat, Task},
};
use std::cell::{Cell, RefCell};
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, HtmlElement};

/// A heat map classifies one input for each byte, so its size grows with the square of this.
const MAX_HEAT_BYTES: usize = 4096;

#[derive(Default)]
pub(super) struct Insight {
    pub(super) input: RefCell<Option<Vec<u8>>>,
    /// Each class's row, bar and number.
    bars: RefCell<Vec<[HtmlElement; 3]>>,
    heating: Cell<bool>,
}

impl App {
    pub(super) fn list_classes(&self) {
        let list = dom::emptied("scores");
        let row = |label: &String| {
            let row: HtmlElement = append(&list, "li", "");
            append::<Element>(&row, "bdi", label);
            let bar = append(&append::<Element>(&row, "span", ""), "i", "");
            [row.clone(), bar, append(&row, "data", "")]
        };
        self.insight.bars.replace(self.model.borrow().labels().iter().map(row).collect());
    }

    pub(super) fn set_input(&'static self, input: Option<Vec<u8>>) {
        let model = self.model.borrow().clone();
        let prediction = input.as_ref().and_then(|input| model.predict(input).ok());
        set_text(
            "prediction",
            prediction.as_ref().map_or("", |prediction| &model.labels()[prediction.class]),
        );
        self.show_scores(prediction.as_ref());
        dom::paint_input(&by_id("seen"), model.input(), input.as_deref().unwrap_or_default());
        self.insight.input.replace(input.filter(|_| prediction.is_some()));
        self.input_changed();
        self.update_heat();
    }

    fn show_scores(&self, prediction: Option<&Prediction>) {
        let scores = prediction.map_or(&[][..], |prediction| &prediction.scores);
        let (low, high) = (scores.iter().min().unwrap_or(&0), scores.iter().max().unwrap_or(&0));
        for (class, [row, bar, number]) in self.insight.bars.borrow().iter().enumerate() {
            // Bars start at the lowest score, since every class gets many votes.
            let width =
                scores.get(class).map_or(0, |score| 3 + 97 * (score - low) / (high - low).max(1));
            _ = bar.style().set_property("width", &format!("{width}%"));
            row.set_class_name(if prediction.is_some_and(|prediction| prediction.class == class) {
                "winner"
            } else {
                ""
            });
            number.set_text_content(scores.get(class).map(u32::to_string).as_deref());
        }
    }

    /// One request is out at a time. When it is answered, the newest input goes next.
    pub(super) fn update_heat(&'static self) {
        let current =
            || self.insight.input.borrow().clone().filter(|input| input.len() <= MAX_HEAT_BYTES);
        if current().is_none() {
            dom::paint_input(&by_id("heat"), self.model.borrow().input(), &[]);
            dom::remove_attribute("heat", "data-backend");
        } else if !self.insight.heating.replace(true) {
            spawn_local(async move {
                let mut shown = None;
                while let Some(asked) = current()
                    .map(|input| (input, chosen_backend()))
                    .filter(|asked| shown.as_ref() != Some(asked))
                {
                    let heat = self
                        .ask(Task::Heat { input: asked.0.clone().into(), backend: asked.1 })
                        .await;
                    if let (Ok(heat), Some(_)) = (heat, current()) {
                        self.show_heat(&heat, &asked.0);
                    }
                    shown = Some(asked);
                }
                self.insight.heating.set(false);
            });
        }
    }

    fn show_heat(&self, Heat { losses, backend }: &Heat, input: &[u8]) {
        let model = self.model.borrow();
        let (channels, peak) =
            (model.input().dimensions()[2], losses.iter().copied().max().unwrap_or(0).max(1));
        let pixels = losses.chunks(channels).zip(input.chunks(channels)).map(|(losses, pixel)| {
            let heat = 255 * losses.iter().copied().max().unwrap_or(0).max(0) / peak;
            let ghost = i32::from(pixel[0]) / 6;
            [ghost + 3 * heat / 2, ghost + heat * heat / 320, ghost + 20 - heat / 8, 255]
                .map(|level| level.clamp(0, 255) as u8)
        });
        dom::paint(&by_id("heat"), model.input(), pixels);
        dom::set_attribute("heat", "data-backend", &backend.to_string());
        set_text("heat-backend", if *backend == Backend::Gpu { " (WebGPU)" } else { "" });
    }
}
