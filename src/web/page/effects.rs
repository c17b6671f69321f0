//! Does what the state asks for, and reports how it went.

use super::{
    dom::{self, by_id, document, window},
    files, page, platform, report,
};
use crate::binding::Demands;
use crate::{
    proof::{Opening, Proof, link::Link},
    prover::Backend,
    verifier::Verdict,
    web::{
        protocol::{self, Check, Made, Request, Source, Task},
        state::{Effect, Finished, Heat, Order, Question, Report, Timing, Trusted},
    },
};
use js_sys::{Object, Promise};
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;
use std::pin::Pin;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

// Each of these is missing in some browsers, and outside secure contexts.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    fn write_text(text: &str) -> Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_namespace = navigator)]
    fn share(data: &Object) -> Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_namespace = ["navigator", "storage"])]
    fn persist() -> Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_namespace = ["navigator", "serviceWorker"])]
    fn register(script: &str) -> Result<Promise, JsValue>;
}

pub(super) fn run(effect: Effect) {
    match effect {
        Effect::Prepare(model, variant, backend) => spawn(async move {
            _ = ask::<bool>(model.file(), Task::Prepare { variant, backend }).await;
            None
        }),
        Effect::ReadPicture(ticket, model, file) => spawn(async move {
            let input = ask_for_bytes(model.file(), Task::Read(Source::File(file.into()))).await;
            Some(Report::Picture(ticket, model, input))
        }),
        Effect::Preview(ticket, model, file) => spawn(async move {
            Some(Report::Preview(
                ticket,
                ask_for_bytes(model.file(), Task::Preview(file.into())).await,
            ))
        }),
        Effect::ReadCrop(ticket, model, file, corners) => spawn(async move {
            let source = Source::Cropped(file.into(), corners);
            let input = ask_for_bytes(model.file(), Task::Read(source)).await;
            Some(Report::Picture(ticket, model, input))
        }),
        Effect::ReadRow(ticket, model, row) => {
            spawn(
                async move { Some(Report::Row(ticket, ask(model.file(), Task::ReadRow(row)).await)) },
            )
        }
        Effect::ReadCredential(ticket, model, file) => spawn(async move {
            let read = ask(model.file(), Task::ReadCredential(file.into())).await;
            Some(Report::Credential(ticket, read))
        }),
        Effect::Heat(ticket, model, input, backend) => spawn(async move {
            let heat = ask(model.file(), Task::Heat { input: input.into(), backend }).await.ok();
            let heat = heat.map(|protocol::Heat { losses, backend }| Heat { losses, backend });
            Some(Report::Heat(ticket, heat))
        }),
        Effect::Prove(ticket, order, backend) => {
            spawn(async move { Some(Report::Proved(ticket, prove(&order, backend).await)) });
        }
        Effect::StopProver => page().prover.stop(),
        Effect::Check(ticket, model, question) => {
            spawn(async move { Some(Report::Checked(ticket, check(&model, question).await)) });
        }
        Effect::StopVerifier => {
            // An idle worker keeps the keys that it has made.
            if page().verifier.is_busy() {
                page().verifier.stop();
            }
        }

        Effect::Convert { name, file } => spawn(async {
            Some(Report::Converted { name, file: ask_for_bytes(Some(file), Task::Convert).await })
        }),
        Effect::FetchSiteModel => {
            spawn(async { Some(Report::SiteModel(files::site_model().await)) })
        }
        Effect::FetchSiteIssuers => {
            spawn(async { Some(Report::SiteIssuers(files::site_issuers().await)) })
        }
        Effect::FetchEarlierModel => {
            spawn(async { Some(Report::EarlierModel(files::earlier_model().await)) })
        }
        Effect::KeepModel { digest, file } => spawn(async move {
            let is_kept = files::keep_model(&digest, &file).await.is_some();
            Some(Report::ModelKept { digest, is_kept })
        }),
        Effect::RecallModel { digest } => spawn(async {
            Some(Report::Recalled { file: files::recall_model(&digest).await, digest })
        }),
        Effect::DropModel { digest } => spawn(async move {
            files::drop_model(&digest).await;
            None
        }),
        Effect::Persist => ignore(persist()),
        Effect::CacheSite => ignore(register("service-worker.js")),

        Effect::Copy(place, text) => {
            // Browsers allow this only during the click itself.
            let copying = write_text(&text);
            spawn(async move {
                Some(Report::Copied { place, is_copied: settled(copying).await.is_some() })
            });
        }
        Effect::ShareLink(link) => ignore(share(&platform::link_to_share(&link))),
        Effect::ShareFile { name, text } => ignore(share(&platform::file_to_share(&name, &text))),
        Effect::Download { name, bytes } => files::download(&name, &bytes),
        Effect::Confirm(deletion) => {
            if window().confirm_with_message(deletion.question()).unwrap_or(false) {
                report(Report::Confirmed(deletion));
            }
        }
        Effect::SetFragment(fragment) => set_fragment(&fragment),
        Effect::Scroll(id) => dom::scroll_to(&by_id(id)),
        Effect::Focus(id) => {
            if !document().active_element().is_some_and(|field| dom::is_text_field(&field)) {
                dom::focus(&by_id(id));
            }
            dom::scroll_to(&by_id(id));
        }
        Effect::Wait { ticket, seconds } => {
            let wake = Closure::once_into_js(move || report(Report::Waited(ticket)));
            let delay = 1000 * seconds as i32;
            _ = window()
                .set_timeout_with_callback_and_timeout_and_arguments_0(wake.unchecked_ref(), delay);
        }
    }
}

/// Runs a task, and passes on its report.
pub(super) fn spawn(task: impl Future<Output = Option<Report>> + 'static) {
    // Behind a box, all tasks share one copy of the executor's code.
    fn spawn_boxed(task: Pin<Box<dyn Future<Output = Option<Report>>>>) {
        spawn_local(async {
            if let Some(news) = task.await {
                report(news);
            }
        });
    }
    spawn_boxed(Box::pin(task));
}

/// `None` if the call threw, or its promise was broken.
pub(super) async fn settled(call: Result<Promise, JsValue>) -> Option<JsValue> {
    JsFuture::from(call.ok()?).await.ok()
}

/// For what a person may dismiss, or a browser refuse, at no loss.
fn ignore(call: Result<Promise, JsValue>) {
    spawn(async {
        settled(call).await;
        None
    });
}

fn set_fragment(fragment: &str) {
    let is_there = window().location().hash().is_ok_and(|hash| hash == fragment);
    if let (false, Ok(history)) = (is_there, window().history()) {
        _ = history.push_state_with_url(&JsValue::NULL, "", Some(fragment));
    }
}

async fn ask<T: DeserializeOwned>(model: Option<Vec<u8>>, task: Task) -> Result<T, String> {
    let request = Request { model: model.map(ByteBuf::from), task };
    page().prover.call(&request, |stage| report(Report::Stage(stage))).await
}

async fn ask_for_bytes(model: Option<Vec<u8>>, task: Task) -> Result<Vec<u8>, String> {
    ask(model, task).await.map(ByteBuf::into_vec)
}

async fn prove(order: &Order, backend: Backend) -> Result<Finished, String> {
    let mut disclosure = order.disclosure.clone();
    if let Some(typed) = &order.bound {
        disclosure.bound = typed.read(order.model.readout()).map_err(|error| error.to_string())?;
    }
    let task = Task::Prove {
        source: match &order.credential {
            Some(file) => Source::File(file.to_vec().into()),
            None => Source::Bytes(order.input.clone().into()),
        },
        variant: order.variant,
        bound: Default::default(),
        backend,
        disclosure,
        site: String::new(),
    };
    let made: Made = ask(order.model.file(), task).await?;
    let opening = made.opening.map(|bytes| Opening::from_bytes(&bytes)).transpose();
    let contents = Link {
        proof: Proof::from_bytes(&made.proof).map_err(|error| error.to_string())?,
        opening: opening.map_err(|error| error.to_string())?,
    };
    let timing = Timing {
        milliseconds: made.milliseconds.round() as u32,
        backend: made.backend,
        fallback: made.fallback,
        adapter: made.adapter,
        threads: made.threads,
    };
    Ok(Finished { label: made.result, contents, timing })
}

async fn check(model: &Trusted, question: Question) -> Result<Verdict, String> {
    let check = Check {
        trusted: model.file().map(ByteBuf::from),
        proof: question.proof.to_vec().into(),
        opening: question.opening.map(ByteBuf::from),
        ignore_opening: question.ignore_opening,
        demands: Demands {
            count: question.allow_several.then(|| "any".into()),
            allow_unsealed: question.allow_unsealed,
            allow_residue: question.allow_residue,
            ..Demands::default()
        },
        ..Check::default()
    };
    page().verifier.check(check).await
}
