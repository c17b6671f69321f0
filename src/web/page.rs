//! The page: a thin layer between [`super::state`] and the browser. Its markup is www/index.html.
//!
//! `controls` turns the browser's events into actions, `effects` does what the state asks for, and
//! `render` makes the document match the state's view.

mod client;
mod controls;
mod dom;
mod effects;
mod files;
mod paint;
mod platform;
mod render;

use super::state::{Action, Effect, Report, State, View};
use client::Client;
use std::cell::RefCell;

struct Page {
    state: RefCell<State>,
    /// What the document shows now.
    view: RefCell<View>,
    prover: Client,
    verifier: Client,
}

thread_local! {
    static PAGE: &'static Page = Box::leak(Box::new(Page {
        state: RefCell::new(State::new(Box::new(platform::Platform), controls::backend_in_address())),
        view: RefCell::default(),
        prover: Client::new("prover"),
        verifier: Client::new("verifier"),
    }));
}

/// Brings the page to life.
pub fn start() {
    controls::navigate();
    controls::connect();
    dom::show("loading", false);
}

fn page() -> &'static Page {
    PAGE.with(|page| *page)
}

fn act(action: Action) {
    let effects = page().state.borrow_mut().act(action);
    carry_out(effects);
}

fn report(report: Report) {
    let effects = page().state.borrow_mut().hear(report);
    carry_out(effects);
}

/// The document comes first, since an effect may give the focus to something new.
fn carry_out(effects: Vec<Effect>) {
    let view = page().state.borrow().view();
    render::update(&page().view.borrow(), &view);
    page().view.replace(view);
    for effect in effects {
        effects::run(effect);
    }
}
