//! The page. Its markup is www/index.html; all text that it adds goes in as text.

mod challenge;
mod client;
mod dom;
mod history;
mod insight;
mod pad;
mod proving;
mod storage;
mod verifying;

use super::protocol::{Request, Source, Task};
use crate::{format::FileKind, model::Model, proof::link, prover::Backend};
use client::Client;
use dom::{by_id, on, set_text, show, spawn, window};
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;
use std::cell::RefCell;
use web_sys::{ClipboardEvent, DragEvent, Event, File, HtmlInputElement};

const MAX_FILE_BYTES: f64 = 256.0 * 1024.0 * 1024.0;

/// The page's state. It lives as long as the page does.
struct App {
    model: RefCell<Model>,
    /// The model's file, if it is the visitor's own.
    own_model: RefCell<Option<ByteBuf>>,
    prover: Client,
    verifier: Client,
    pad: pad::Pad,
    insight: insight::Insight,
    proving: proving::Proving,
    verifying: verifying::Verifying,
}

/// Brings the page to life.
pub fn start() {
    let app: &'static App = Box::leak(Box::new(App {
        model: RefCell::new(Model::digits()),
        own_model: RefCell::default(),
        prover: Client::new("prover"),
        verifier: Client::new("verifier"),
        pad: Default::default(),
        insight: Default::default(),
        proving: Default::default(),
        verifying: Default::default(),
    }));
    app.connect_pad();
    app.connect_proving();
    app.connect_verifying();
    app.connect_history();
    app.connect_challenges();
    app.connect_files();
    app.show_model();
    on(&window(), "hashchange", |_: Event| app.route());
    app.route();
    show("loading", false);
}

impl App {
    /// Shows the view that the address asks for.
    fn route(&'static self) {
        let fragment = window().location().hash().unwrap_or_default();
        let is_challenge = self.show_challenge(&fragment);
        if is_challenge {
            self.show_result(None);
        }
        let has_proof = !is_challenge && link::is_link(&fragment);
        self.show_view(has_proof || fragment == "#verify");
        if has_proof {
            self.verify(fragment.into_bytes());
        } else {
            self.forget_verdict();
            dom::cache_for_offline_use();
        }
    }

    fn show_view(&'static self, verifying: bool) {
        for (view, tab, current) in
            [("draw-view", "draw-tab", !verifying), ("verify-view", "verify-tab", verifying)]
        {
            show(view, current);
            dom::set_attribute(tab, "aria-current", if current { "page" } else { "false" });
        }
        notify("");
        if !verifying {
            self.show_history();
            self.prepare_prover();
        }
    }

    /// Asks the prover's worker about the current model.
    async fn ask<T: DeserializeOwned>(&self, task: Task) -> Result<T, String> {
        let request = Request { model: self.own_model.borrow().clone(), task };
        self.prover.call(&request, proving::show_stage).await
    }

    fn connect_files(&'static self) {
        for id in ["picture-file", "proof-file", "model-file"] {
            on(&by_id::<HtmlInputElement>(id), "change", move |_: Event| {
                let chooser = by_id::<HtmlInputElement>(id);
                chooser
                    .files()
                    .and_then(|files| files.get(0))
                    .into_iter()
                    .for_each(|file| self.open(file, id));
                chooser.set_value("");
            });
        }
        on(&window(), "dragover", |event: DragEvent| event.prevent_default());
        on(&window(), "drop", |event: DragEvent| self.receive(event.data_transfer(), &event));
        on(&window(), "paste", |event: ClipboardEvent| {
            self.receive(event.clipboard_data(), &event)
        });
        dom::on_click("use-built-in", || self.use_model(None, Model::digits()));
    }

    /// Takes a file or a link that was dropped or pasted anywhere but in a text field.
    fn receive(&'static self, transfer: Option<web_sys::DataTransfer>, event: &Event) {
        let Some(transfer) = transfer else { return };
        let text = transfer.get_data("text/plain").unwrap_or_default();
        if let Some(file) = transfer.files().and_then(|files| files.get(0)) {
            event.prevent_default();
            self.open(
                file,
                if dom::is_shown("verify-view") { "proof-file" } else { "picture-file" },
            );
        } else if link::is_link(&text) && !dom::is_in_text_field(event) {
            event.prevent_default();
            self.verify_given(text.into_bytes());
        }
    }

    /// Acts on a file by its contents, or failing that, as the `chooser` of files would.
    fn open(&'static self, file: File, chooser: &'static str) {
        let opening = async move {
            if file.size() > MAX_FILE_BYTES {
                return Err("That file is past the limit of 256 MiB.".into());
            }
            let bytes = dom::read(&file).await?;
            let is_link = file.type_().starts_with("text/") && link::is_link(&bytes);
            let is_model = chooser == "model-file"
                || chooser == "picture-file" && bytes.starts_with(b"\x89HDF");
            match FileKind::of(&bytes) {
                Some(FileKind::Opening) => self.open_seal(bytes)?,
                Some(FileKind::Key) => return Err(
                    "That is a key file, which `zkwnn verify --key` takes. Load the model here."
                        .into(),
                ),
                Some(FileKind::Proof) => self.verify_given(bytes),
                // Trusting a model is a choice, which a file that was sent as a proof must not make.
                Some(_) if chooser == "proof-file" => {
                    return Err(
                        "That is a model, not a proof. To trust it, use “Load your own model”."
                            .into(),
                    );
                }
                kind if kind.is_some() || is_model => {
                    let converted: ByteBuf = self
                        .prover
                        .call(&Request { model: Some(bytes.into()), task: Task::Convert }, |_| ())
                        .await?;
                    let model =
                        Model::from_own_bytes(&converted).map_err(|error| error.to_string())?;
                    self.use_model(
                        Some(converted).filter(|_| model.digest() != Model::digits().digest()),
                        model,
                    );
                }
                _ if is_link || chooser == "proof-file" && !file.type_().starts_with("image/") => {
                    self.verify_given(bytes)
                }
                _ => {
                    let input: ByteBuf = self.ask(Task::Read(Source::File(bytes.into()))).await?;
                    if dom::is_shown("verify-view") {
                        dom::forget_fragment();
                        self.route();
                    }
                    self.show_picture(input.into_vec());
                }
            }
            Ok(())
        };
        // An earlier verdict must not pass for one on a file that could not be used.
        spawn(async move { opening.await.inspect_err(|_| self.forget_verdict()) });
    }

    fn use_model(&'static self, file: Option<ByteBuf>, model: Model) {
        self.cancel_proof();
        self.own_model.replace(file);
        self.model.replace(model);
        self.show_model();
        self.redraw();
        if dom::is_shown("verify-view") {
            self.verify_again();
        } else {
            self.route();
        }
    }

    fn show_model(&'static self) {
        set_text("model-name", &self.model_name());
        show("use-built-in", self.own_model.borrow().is_some());
        self.list_classes();
        self.offer_challenges();
    }

    fn model_name(&self) -> String {
        let whose = if self.own_model.borrow().is_some() {
            "Your own model file, not a built-in one"
        } else {
            "The built-in digit model"
        };
        format!("{whose} ({:.32})", self.model.borrow().digest())
    }
}

/// The back end that the switch is on.
fn chosen_backend() -> Backend {
    let chosen = [Backend::Cpu, Backend::Gpu]
        .into_iter()
        .find(|backend| dom::is_checked(&format!("backend-{backend}")));
    chosen.unwrap_or_default()
}

/// Says something that belongs to no one part of the page. Empty text takes it away.
fn notify(text: &str) {
    set_text("notice", &dom::sentence(text));
}
