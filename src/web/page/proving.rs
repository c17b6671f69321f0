//! Making a proof, and passing it on.

use super::{
    App, chosen_backend,
    dom::{self, Share, by_id, on, on_click, set_text, show},
    history::Entry,
};
use crate::{
    circuit::{Lookup, Variant},
    proof::link,
    prover::{Backend, Disclosure, Stage},
    web::protocol::{Made, Source, Task},
};
use std::cell::{Cell, RefCell};
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, Event, HtmlInputElement, UrlSearchParams};

#[derive(Default)]
pub(super) struct Proving {
    /// The number of the proof that is being made. An answer to any other is too late.
    current: Cell<Option<u32>>,
    started: Cell<u32>,
    shown: RefCell<Option<Entry>>,
}

impl App {
    pub(super) fn connect_proving(&'static self) {
        let query =
            UrlSearchParams::new_with_str(&dom::window().location().search().unwrap_or_default());
        if let Some(backend @ ("cpu" | "gpu")) =
            query.ok().and_then(|query| query.get("backend")).as_deref()
        {
            by_id::<HtmlInputElement>(&format!("backend-{backend}")).set_checked(true);
        }
        on(&by_id::<Element>("options"), "change", |_: Event| {
            self.prepare_prover();
            self.update_heat();
        });
        // A link that is on show must be one made with the choices that are.
        for choice in ["message", "reveal-scores", "unsealed", "residue"] {
            on(&by_id::<Element>(choice), "input", |_: Event| self.show_result(None));
        }
        on_click("prove", || spawn_local(self.prove()));
        on_click("cancel", || {
            self.cancel_proof();
            set_text("status", "Cancelled.");
            dom::focus("prove");
            self.prepare_prover();
        });

        dom::copy_on_click("copy", "link");
        dom::copy_on_click("copy-reveal", "reveal-link");
        let with_shown = |id, action: fn(&Entry)| {
            on_click(id, move || self.proving.shown.borrow().iter().for_each(action))
        };
        with_shown("share", |entry| Share::link(&entry.link()).start());
        with_shown("share-file", |entry| proof_as_text(entry).start());
        with_shown("download-proof", |entry| {
            dom::download(&entry.file_name(".proof"), &entry.contents.proof.to_bytes())
        });
        with_shown("download-opening", |entry| {
            entry.contents.opening.iter().for_each(|opening| {
                dom::download(&entry.file_name(".proof.opening"), &opening.to_bytes())
            });
        });
        with_shown("reveal", |entry| {
            entry.contents.opening.iter().for_each(|opening| {
                dom::set_attribute(
                    "reveal-link",
                    "href",
                    &link::to_reveal(&dom::site(), &entry.contents.proof, opening),
                );
                show("revealed", true);
                dom::focus("reveal-link");
            });
        });
    }

    /// Sets the prover up while the visitor draws.
    pub(super) fn prepare_prover(&'static self) {
        spawn_local(async {
            _ = self
                .ask::<bool>(Task::Prepare { variant: chosen_variant(), backend: chosen_backend() })
                .await
        });
    }

    /// A link that is on show would no longer be about what is on the pad.
    pub(super) fn input_changed(&self) {
        self.show_result(None);
        self.show_busy();
        if self.proving.current.get().is_none() {
            set_text("status", "");
        }
    }

    pub(super) fn cancel_proof(&self) {
        if self.proving.current.take().is_some() {
            self.prover.stop();
        }
        self.show_busy();
    }

    async fn prove(&'static self) {
        let (Some(input), None) = (self.insight.input.borrow().clone(), self.proving.current.get())
        else {
            return;
        };
        self.proving.started.update(|count| count + 1);
        let number = Some(self.proving.started.get());
        self.proving.current.set(number);
        self.show_result(None);
        self.show_busy();
        set_text("status", "Setting up the prover…");

        let (asked, disclosure) = (
            chosen_backend(),
            Disclosure { message: dom::value("message"), scores: dom::is_checked("reveal-scores") },
        );
        let source = Source::Bytes(input.clone().into());
        let made = self
            .ask::<Made>(Task::Prove {
                source,
                variant: chosen_variant(),
                backend: asked,
                disclosure,
                site: String::new(),
            })
            .await;
        if self.proving.current.get() != number {
            return;
        }
        self.proving.current.set(None);
        self.show_busy();
        match made {
            Ok(made) => {
                show_timing(&made, asked);
                let entry = self.remember(&made);
                if self.insight.input.borrow().as_ref() == Some(&input) {
                    self.show_result(entry);
                } else {
                    set_text("status", "The proof of your earlier drawing is under “Your proofs”.");
                }
            }
            Err(error) => set_text("status", &dom::sentence(&format!("no proof: {error}"))),
        }
    }

    fn show_busy(&self) {
        let is_busy = self.proving.current.get().is_some();
        dom::enable("prove", !is_busy && self.insight.input.borrow().is_some());
        show("busy", is_busy);
    }

    pub(super) fn show_result(&self, entry: Option<Entry>) {
        show("result", entry.is_some());
        show("revealed", false);
        dom::remove_attribute("reveal-link", "href");
        dom::remove_attribute("link", "href");
        if let Some(entry) = &entry {
            set_text("result-label", &entry.label);
            set_text(
                "result-seal",
                entry
                    .contents
                    .proof
                    .first_seal()
                    .map(|seal| seal.fingerprint())
                    .as_deref()
                    .unwrap_or("none: this proof is unsealed"),
            );
            dom::set_attribute("link", "href", &entry.link());
            show("share", Share::link(&entry.link()).is_possible());
            show("share-file", proof_as_text(entry).is_possible());
            show("secrets", entry.contents.opening.is_some());
            dom::focus("result-heading");
        }
        self.proving.shown.replace(entry);
    }
}

fn proof_as_text(entry: &Entry) -> Share {
    Share::text_file(&entry.file_name(".proof.txt"), &entry.link())
}

fn chosen_variant() -> Variant {
    let lookup = if dom::is_checked("residue") { Lookup::Residue } else { Lookup::Packed };
    Variant { sealed: !dom::is_checked("unsealed"), lookup, aggregate: false }
}

pub(super) fn show_stage(stage: Stage) {
    let words = match stage {
        Stage::Witness => "Step 1 of 4: running the model…",
        Stage::Commitments => "Step 2 of 4: sealing your drawing…",
        Stage::Constraints => "Step 3 of 4: checking every step…",
        Stage::Opening => "Step 4 of 4: compressing the proof…",
    };
    set_text("status", words);
}

fn show_timing(made: &Made, asked: Backend) {
    let time = format!("{:.0} ms", made.milliseconds);
    let place = match (&made.adapter, made.threads) {
        (Some(adapter), _) => format!("WebGPU: {adapter}"),
        (None, 1) => "the CPU, with one thread".to_owned(),
        (None, threads) => format!("the CPU, with {threads} threads"),
    };
    let fallback = made
        .fallback
        .as_ref()
        .map(|why| format!(" WebGPU was not used, since {why}."))
        .unwrap_or_default();
    set_text("status", &format!("Proved in {time} on {place}.{fallback}"));
    dom::set_attribute("status", "data-backend", &made.backend.to_string());
    set_text(&format!("time-{}", made.backend), &time);
    match asked {
        Backend::Auto => {
            set_text("time-auto", &format!("{time}, {}", made.backend.to_string().to_uppercase()))
        }
        _ if made.fallback.is_some() => set_text("time-gpu", "unavailable"),
        _ => {}
    }
}
