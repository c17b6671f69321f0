//! Past proofs and their openings. A record is a reveal link's fragment, a space, and the label.

use super::{
    App,
    dom::{self, append, by_id, on, on_click, show},
    notify,
    storage::Shelf,
};
use crate::{
    proof::{
        Opening, Proof,
        link::{self, Link},
    },
    web::protocol::Made,
};
use js_sys::Date;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event};

const PROOFS: Shelf = Shelf("proof");
/// Proofs that are listed at a time, which keeps the page quick however many there are.
const PAGE: usize = 8;

pub(super) struct Entry {
    /// When it was made, and part of its seal.
    name: String,
    pub(super) label: String,
    pub(super) contents: Link,
}

impl Entry {
    pub(super) fn link(&self) -> String {
        link::to_proof(&dom::site(), &self.contents.proof)
    }

    pub(super) fn file_name(&self, ending: &str) -> String {
        format!("zkwnn-{}{ending}", self.name.replace([':', '.'], "-"))
    }

    fn load(name: &str) -> Option<Self> {
        let record = PROOFS.get(name)?;
        let (fragment, label) = record.split_once(' ')?;
        Some(Self {
            name: name.to_owned(),
            label: label.to_owned(),
            contents: Link::parse(fragment).ok()?,
        })
    }
}

impl App {
    pub(super) fn connect_history(&'static self) {
        on(&by_id::<Element>("history"), "click", |event: Event| {
            let Some(button) = event.target().and_then(|target| target.dyn_into::<Element>().ok())
            else {
                return;
            };
            if let Some(entry) =
                button.get_attribute("data-show").and_then(|name| Entry::load(&name))
            {
                self.show_result(Some(entry));
            } else if let Some(name) = button.get_attribute("data-delete") {
                self.delete(
                    &[name],
                    "Delete this proof and its opening? Its drawing can then never be revealed.",
                );
            }
        });
        on_click("delete-all", || {
            self.delete(
                &PROOFS.names(),
                "Delete all proofs and openings? Their drawings can then never be revealed.",
            )
        });
        on_click("more-history", || {
            self.list_history(by_id::<Element>("history").child_element_count() as usize + PAGE)
        });
        on_click("export", || {
            let records = PROOFS.names().into_iter().filter_map(|name| PROOFS.get(&name));
            let links: String = records
                .filter_map(|record| {
                    Some(format!("{}{}\n", dom::site(), record.split_once(' ')?.0))
                })
                .collect();
            dom::download("zkwnn-secret-reveal-links.txt", links.as_bytes());
        });
        on(&dom::window(), "storage", |_: Event| self.show_history());
    }

    pub(super) fn remember(&self, made: &Made) -> Option<Entry> {
        let proof = Proof::from_bytes(&made.proof).ok()?;
        let opening = made.opening.as_ref().and_then(|bytes| Opening::from_bytes(bytes).ok());
        let fragment = Link { proof: proof.clone(), opening: opening.clone() }.to_whole("");
        let seal = proof.first_seal().map(|seal| format!("-{seal:.6}")).unwrap_or_default();
        let name = format!("{}{seal}", String::from(Date::new_0().to_iso_string()));
        if PROOFS.put(&name, &format!("{fragment} {}", made.label)).is_none() {
            notify(
                "This browser could not keep the proof. Download its opening now if you may want to reveal the drawing.",
            );
        }
        self.show_history();
        Some(Entry { name, label: made.label.clone(), contents: Link { proof, opening } })
    }

    pub(super) fn show_history(&self) {
        self.list_history(PAGE);
    }

    fn list_history(&self, count: usize) {
        let (names, list, model) = (PROOFS.names(), dom::emptied("history"), self.model.borrow());
        show("history-section", !names.is_empty());
        show("more-history", names.len() > count);
        for Entry { name, label, contents } in
            names.iter().rev().take(count).filter_map(|name| Entry::load(name))
        {
            let (item, statement) =
                (append::<Element>(&list, "li", ""), contents.proof.statement());
            let picture = append(&item, "canvas", "");
            let input = contents
                .opening
                .as_ref()
                .filter(|_| statement.model == model.digest())
                .map(Opening::input);
            dom::paint_input(&picture, model.input(), input.unwrap_or_default());

            let words: Element = append(&item, "div", "");
            let made = Date::new(&name.split_inclusive('Z').next().unwrap_or_default().into());
            let when = String::from(made.to_locale_string("default", &Default::default()));
            append::<Element>(&words, "bdi", &label);
            append::<Element>(&words, "small", &when);
            append::<Element>(&words, "small", &statement.message);
            for (text, attribute) in [("Show", "data-show"), ("Delete", "data-delete")] {
                let button: Element = append(&item, "button", text);
                _ = button.set_attribute(attribute, &name);
                _ = button.set_attribute("aria-label", &format!("{text} the proof of {when}"));
            }
        }
    }

    fn delete(&self, names: &[String], question: &str) {
        if dom::window().confirm_with_message(question).unwrap_or(false) {
            names.iter().for_each(|name| PROOFS.remove(name));
            self.show_result(None);
            self.show_history();
        }
    }
}
