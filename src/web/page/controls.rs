//! Turns the browser's events into the visitor's actions.

use super::{
    act,
    dom::{self, by_id, on, window},
    files, report,
};
use crate::{
    prover::Backend,
    web::state::{
        Action, Allowance, AskedTerms, Choice, Chooser, Deletion, Edit, Nudge, Report, Sharing,
        State, TypedBound,
    },
};
use std::cell::Cell;
use wasm_bindgen::JsCast;
use web_sys::{
    ClipboardEvent, DataTransfer, DragEvent, Element, Event, HtmlElement, HtmlInputElement,
    KeyboardEvent, MouseEvent, PointerEvent, UrlSearchParams,
};

thread_local! {
    /// The pointer that is drawing. A second finger is ignored.
    static PEN: Cell<Option<i32>> = const { Cell::new(None) };
}

pub(super) fn connect() {
    let window = window();
    listen(&window, "hashchange", |_| navigate());
    listen(&window, "storage", |_| report(Report::StorageChanged));
    listen(&window, "click", click);
    listen(&window, "input", input);
    listen(&window, "change", choose_files);
    listen(&window, "submit", submit);
    listen(&window, "dragover", Event::prevent_default);
    listen(&window, "drop", |event| {
        receive(event, event.unchecked_ref::<DragEvent>().data_transfer());
    });
    listen(&window, "paste", |event| {
        receive(event, event.unchecked_ref::<ClipboardEvent>().clipboard_data());
    });
    listen(&by_id::<Element>("crop"), "keydown", |event| nudge_crop(event.unchecked_ref()));

    let canvas = by_id::<Element>("canvas");
    listen(&canvas, "pointerdown", |event| pen_down(event.unchecked_ref()));
    listen(&canvas, "pointermove", |event| pen_move(event.unchecked_ref()));
    for end in ["pointerup", "pointercancel", "lostpointercapture"] {
        listen(&canvas, end, |event| pen_up(event.unchecked_ref()));
    }
    listen(&canvas, "contextmenu", |event| {
        if PEN.get().is_some() {
            event.prevent_default();
        }
    });
}

fn listen(target: &web_sys::EventTarget, name: &str, handler: fn(&Event)) {
    on(target, name, move |event: Event| handler(&event));
}

pub(super) fn navigate() {
    act(Action::Navigate(window().location().hash().unwrap_or_default()));
}

/// The back end that the address asks for, as in `?backend=cpu`.
pub(super) fn backend_in_address() -> Backend {
    let query = UrlSearchParams::new_with_str(&window().location().search().unwrap_or_default());
    backend_named(&query.ok().and_then(|query| query.get("backend")).unwrap_or_default())
}

fn backend_named(name: &str) -> Backend {
    match name {
        "cpu" => Backend::Cpu,
        "gpu" => Backend::Gpu,
        _ => Backend::Auto,
    }
}

fn target(event: &Event) -> Option<Element> {
    event.target()?.dyn_into().ok()
}

fn click(event: &Event) {
    let Some(button) = target(event).and_then(|target| target.closest("button").ok()?) else {
        return;
    };
    let id = button.id();
    // The first half of a double click has done the job, and may have moved another button here.
    if event.unchecked_ref::<MouseEvent>().detail() > 1 && id != "undo" {
        event.prevent_default();
    } else if id.starts_with("load-model") {
        by_id::<HtmlElement>("model-file").click();
    } else if let Some(action) = action_of_button(&id) {
        act(action);
    }
}

fn nudge_crop(event: &KeyboardEvent) {
    let (axis, is_forward) = match event.key().as_str() {
        "ArrowLeft" => (0, false),
        "ArrowRight" => (0, true),
        "ArrowUp" => (1, false),
        "ArrowDown" => (1, true),
        _ => return,
    };
    // At other times the arrows scroll.
    if !by_id::<Element>("crop-hint").has_attribute("hidden") {
        event.prevent_default();
        act(Action::NudgeCrop(Nudge { axis, is_forward, resizes: event.shift_key() }));
    }
}

/// A button in a list has its subject in its id, after a colon. A form's button submits the form.
fn action_of_button(id: &str) -> Option<Action> {
    if let Some(digit) = id.strip_prefix("example-") {
        return Some(Action::Edit(Edit::Example(digit.parse().ok()?)));
    }
    let (name, subject) = match id.split_once(':') {
        Some((name, subject)) => (name, Some(subject.to_owned())),
        None => (id, None),
    };
    Some(match name {
        "undo" => Action::Edit(Edit::Undo),
        "clear" => Action::Edit(Edit::Clear),
        "crop" => Action::Crop,
        "cancel" => Action::Cancel,
        "copy" => Action::Share(Sharing::Copy),
        "share" => Action::Share(Sharing::Link),
        "share-file" => Action::Share(Sharing::File),
        "download-proof" => Action::Share(Sharing::DownloadProof),
        "download-opening" => Action::Share(Sharing::DownloadOpening),
        "reveal" => Action::Share(Sharing::Reveal),
        "copy-reveal" => Action::Share(Sharing::CopyReveal),
        "show-proof" => Action::ShowProof(subject?),
        "delete-proof" => Action::Delete(Deletion::Proof(subject?)),
        "delete-all" => Action::Delete(Deletion::AllProofs),
        "more-history" => Action::ShowMore,
        "export" => Action::Export,
        "copy-challenge" => Action::CopyChallenge(subject),
        "delete-challenge" => Action::Delete(Deletion::Challenge(subject?)),
        "leave-challenge" => Action::LeaveChallenge,
        "select-check" => Action::SelectCheck(subject?.parse().ok()?),
        "allow-unsealed" => Action::Allow(Allowance::Unsealed),
        "allow-residue" => Action::Allow(Allowance::Residue),
        "allow-several" => Action::Allow(Allowance::Several),
        "proof-alone" => Action::Allow(Allowance::ProofAlone),
        "check-again" => Action::Allow(Allowance::Retry),
        "stop-checking" => Action::StopChecking,
        "use-model" | "use-built-in" => Action::UseModel(subject),
        "forget-model" => Action::ForgetModel(subject?),
        "forget-issuer" => Action::ForgetIssuer(subject?),
        "leave-credential" => Action::LeaveCredential,
        _ => return None,
    })
}

fn input(event: &Event) {
    let Some(field) = target(event) else { return };
    if let Some(number) = field.id().strip_prefix("cell:").and_then(|number| number.parse().ok()) {
        return act(Action::Fill(number, dom::value(&field)));
    }
    let is_checked = field.unchecked_ref::<HtmlInputElement>().checked();
    let choice = match field.id().as_str() {
        "message" => Choice::Message(dom::value(&field)),
        "reveal-scores" => Choice::RevealScores(is_checked),
        "bound-side" | "bound-class" | "bound-limit" => Choice::Bound(typed_bound()),
        "unsealed" => Choice::Unsealed(is_checked),
        "residue" => Choice::Residue(is_checked),
        "backend-auto" | "backend-cpu" | "backend-gpu" => {
            Choice::Backend(backend_named(&dom::value(&field)))
        }
        "pasted" => return act(Action::Type(dom::value(&field))),
        "challenge-class" | "challenge-note" => {
            let class = value("challenge-class").parse().unwrap_or(0);
            return act(Action::AskFor { class, note: value("challenge-note") });
        }
        "challenge-side" | "challenge-limit" | "challenge-issuer" | "challenge-subject" => {
            return act(Action::AskTerms(AskedTerms {
                is_upper: is_upper("challenge-side"),
                limit: value("challenge-limit"),
                issuer: value("challenge-issuer"),
                subject: value("challenge-subject"),
            }));
        }
        _ => return,
    };
    act(Action::Choose(choice));
}

fn value(id: &str) -> String {
    dom::value(&by_id(id))
}

/// Which end of a bound a list has chosen, if any.
fn is_upper(id: &str) -> Option<bool> {
    let side = value(id);
    (!side.is_empty()).then_some(side == "at-most")
}

fn typed_bound() -> TypedBound {
    TypedBound {
        is_upper: is_upper("bound-side"),
        // Until the list is shown, it is the second class, which is usually the "yes".
        class: value("bound-class").parse().unwrap_or(1),
        limit: value("bound-limit"),
    }
}

fn submit(event: &Event) {
    event.prevent_default();
    match target(event).map(|form| form.id()).as_deref() {
        Some("prove-form") => act(Action::Prove),
        Some("challenge-form") => act(Action::MakeChallenge),
        Some("paste-form") => act(Action::Paste(value("pasted"))),
        _ => {}
    }
}

fn choose_files(event: &Event) {
    let Some(field) = target(event) else { return };
    let chooser = match field.id().as_str() {
        "picture-file" => Chooser::Picture,
        "proof-file" => Chooser::Proof,
        "model-file" => Chooser::Model,
        "issuer-file" => Chooser::Issuer,
        "export-file" => Chooser::Export,
        _ => return,
    };
    let field: HtmlInputElement = field.unchecked_into();
    files::open(field.files(), chooser);
    // Choosing the same file again must be a change too.
    field.set_value("");
}

/// Takes files that were dropped or pasted anywhere, and links anywhere but in a text field.
fn receive(event: &Event, transfer: Option<DataTransfer>) {
    let Some(transfer) = transfer else { return };
    let text = transfer.get_data("text/plain").unwrap_or_default();
    if transfer.files().is_some_and(|files| files.length() > 0) {
        event.prevent_default();
        files::open(transfer.files(), Chooser::None);
    } else if State::takes_text(&text) && !target(event).is_some_and(|at| dom::is_text_field(&at)) {
        event.prevent_default();
        act(Action::Paste(text));
    }
}

fn pen_down(event: &PointerEvent) {
    if event.button() == 0 && PEN.get().is_none() {
        _ = by_id::<Element>("canvas").set_pointer_capture(event.pointer_id());
        PEN.set(Some(event.pointer_id()));
        act(Action::Edit(Edit::PenDown(place(event))));
    }
}

fn pen_move(event: &PointerEvent) {
    if PEN.get() == Some(event.pointer_id()) {
        act(Action::Edit(Edit::PenMove(place(event))));
    }
}

fn pen_up(event: &PointerEvent) {
    if PEN.get() == Some(event.pointer_id()) {
        PEN.set(None);
        act(Action::Edit(Edit::PenUp));
    }
}

/// A pointer that leaves the pad slides along its edge, so that the model sees what is drawn.
fn place(event: &PointerEvent) -> [f32; 2] {
    let bounds = by_id::<Element>("canvas").get_bounding_client_rect();
    let x = (f64::from(event.client_x()) - bounds.left()) / bounds.width();
    let y = (f64::from(event.client_y()) - bounds.top()) / bounds.height();
    [x, y].map(|at| at.clamp(0.0, 1.0) as f32)
}
