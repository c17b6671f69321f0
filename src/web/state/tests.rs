//! Drives the state as the page would, with a browser and workers that the test plays itself.

mod attested;
mod challenges;
mod checks;
mod form;
mod history;
mod models;
mod proving;

use super::*;
use crate::{
    model::Model,
    proof::link::Link,
    verifier::{Accepted, Cause, Refusal, Verdict},
};
use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
};

/// A reveal link about the built-in model.
const SEVEN: &str = "../v2/digits.link";
const SITE: &str = "https://example.org/";

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/v1/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn file(name: &str) -> GivenFile {
    named(name, fixture(name))
}

fn named(name: &str, bytes: Vec<u8>) -> GivenFile {
    GivenFile { name: name.into(), is_picture: name.ends_with(".png"), bytes: Some(bytes) }
}

/// The fragment of a link that a fixture holds.
fn fragment(name: &str) -> String {
    Link::parse(fixture(name)).unwrap().to_text("")
}

/// A browser's storage and clock, which outlast a visit.
#[derive(Default)]
struct Device {
    storage: RefCell<BTreeMap<String, String>>,
    /// How many records fit.
    room: Cell<Option<usize>>,
    clock: Cell<u8>,
    /// What the host answers when it is asked for its list.
    site_issuers: RefCell<Option<Vec<u8>>>,
}

impl Browser for Rc<Device> {
    fn site(&self) -> String {
        SITE.into()
    }

    fn now(&self) -> String {
        self.clock.update(|seconds| seconds + 1);
        format!("2030-01-01T00:00:{:02}.000Z", self.clock.get())
    }

    fn local_time(&self, time: &str) -> String {
        time.into()
    }

    fn random(&self) -> Option<[u8; 16]> {
        Some([self.clock.get(); 16])
    }

    fn can_share_links(&self) -> bool {
        false
    }

    fn can_share_files(&self) -> bool {
        false
    }

    fn get(&self, key: &str) -> Option<String> {
        self.storage.borrow().get(key).cloned()
    }

    fn put(&self, key: &str, record: &str) -> bool {
        let mut storage = self.storage.borrow_mut();
        let fits = self.room.get().is_none_or(|room| storage.len() < room);
        if fits {
            storage.insert(key.into(), record.into());
        }
        fits
    }

    fn remove(&self, key: &str) {
        self.storage.borrow_mut().remove(key);
    }

    fn keys(&self) -> Vec<String> {
        self.storage.borrow().keys().cloned().collect()
    }
}

/// One open page, and the effects that the test has not yet taken from it.
struct Visit {
    device: Rc<Device>,
    state: State,
    effects: Vec<Effect>,
}

/// Takes the oldest effect that matches a pattern, and gives an expression of it.
macro_rules! take {
    ($visit:expr, $pattern:pat => $value:expr) => {{
        #[allow(unused_variables)]
        let index = $visit.effects.iter().position(|effect| matches!(effect, $pattern));
        match $visit.effects.remove(index.expect(stringify!($pattern))) {
            $pattern => $value,
            _ => unreachable!(),
        }
    }};
}
use take;

impl Visit {
    fn at(fragment: &str) -> Self {
        Self::on(&Rc::default(), fragment)
    }

    fn on(device: &Rc<Device>, fragment: &str) -> Self {
        let mut state = State::new(Box::new(device.clone()), Backend::Auto);
        let effects = state.act(Action::Navigate(fragment.into()));
        let mut visit = Self { device: device.clone(), state, effects };
        take!(visit, Effect::FetchSiteIssuers => ());
        visit.hear(Report::SiteIssuers(device.site_issuers.borrow().clone()));
        visit
    }

    /// With an example on the pad.
    fn drawing(digit: u8) -> Self {
        let mut visit = Self::at("");
        visit.edit(Edit::Example(digit));
        visit
    }

    fn act(&mut self, action: Action) {
        self.effects.extend(self.state.act(action));
    }

    fn hear(&mut self, report: Report) {
        self.effects.extend(self.state.hear(report));
    }

    fn edit(&mut self, edit: Edit) {
        self.act(Action::Edit(edit));
    }

    fn give(&mut self, chooser: Chooser, files: Vec<GivenFile>) {
        self.act(Action::ChooseFiles(1));
        self.hear(Report::Files(1, chooser, files));
    }

    fn receive_earlier_model(&mut self) {
        take!(self, Effect::FetchEarlierModel => ());
        self.hear(Report::EarlierModel(Some(Model::earlier_digits().to_bytes())));
    }

    /// Answers the oldest order with a stored proof, given that order's message.
    fn finish_proof(&mut self) {
        let (ticket, order) = take!(self, Effect::Prove(ticket, order, _) => (ticket, order));
        let mut contents = Link::parse(fixture(SEVEN)).unwrap();
        contents.proof.chunks_mut()[0].statement.message = order.disclosure.message.clone();
        let timing = Timing {
            milliseconds: 90,
            backend: Backend::Cpu,
            fallback: None,
            adapter: None,
            threads: 1,
        };
        self.hear(Report::Proved(ticket, Ok(Finished { label: "7".into(), contents, timing })));
    }

    fn prove(&mut self, message: &str) {
        self.act(Action::Choose(Choice::Message(message.into())));
        self.act(Action::Prove);
        self.finish_proof();
    }

    /// Answers the oldest check, and says what it asked of which model.
    fn judge(&mut self, verdict: Verdict) -> (Rc<Trusted>, Question) {
        let (ticket, asked) =
            take!(self, Effect::Check(ticket, model, question) => (ticket, (model, question)));
        self.hear(Report::Checked(ticket, Ok(verdict)));
        asked
    }

    fn has(&self, is_wanted: fn(&Effect) -> bool) -> bool {
        self.effects.iter().any(is_wanted)
    }

    fn contents(&self, id: &str) -> Vec<Content> {
        let all = self.state.view().0.into_iter();
        all.filter(|(other, _)| *other == id).map(|(_, content)| content).collect()
    }

    fn shows(&self, id: &str) -> bool {
        self.contents(id).contains(&Content::Shown)
    }

    /// All the text in an element, its children's included.
    fn text(&self, id: &str) -> String {
        fn words(contents: &[Content]) -> Vec<String> {
            let of = |content: &Content| match content {
                Content::Text(text) | Content::Value(text) => vec![text.clone()],
                Content::Children(all) => {
                    all.iter().flat_map(|node| words(&node.contents)).collect()
                }
                _ => Vec::new(),
            };
            contents.iter().flat_map(of).collect()
        }
        words(&self.contents(id)).join(" ")
    }

    fn attribute(&self, id: &str, wanted: &str) -> Option<String> {
        self.contents(id).into_iter().find_map(|content| match content {
            Content::Attribute(name, value) if name == wanted => Some(value),
            _ => None,
        })
    }

    /// The names of the listed proofs, newest first.
    fn proofs(&self) -> Vec<String> {
        self.state.history.listed.iter().map(|record| record.name.clone()).collect()
    }
}

/// A verdict on a sealed 7.
fn accepted(message: &str, seal: &str) -> Verdict {
    Verdict::Accepted(Accepted::of_digit("7", message, Some(seal)))
}

fn refused(cause: Cause) -> Verdict {
    Verdict::Rejected(Refusal { cause, reason: String::new() })
}
