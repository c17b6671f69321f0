//! Past proofs and their openings.
//!
//! A stored record is a whole reveal link's fragment, a space, and the label. An export is those
//! links, one to a line. Both are as version 0.1.0 wrote them.

use super::{Browser, Effect, Place, State, Tab, browser::Shelf};
use crate::proof::link::{self, Link};
use std::rc::Rc;

const PROOFS: Shelf = Shelf("proof");
/// Proofs that are listed at a time, which keeps the page quick however many there are.
const PAGE: usize = 8;
/// An export's name, but for its ending.
pub(super) const EXPORT_NAME: &str = "zkwnn-secret-reveal-links";
/// In the name of a record that came from an export, which holds no dates.
const RESTORED: &str = "-restored-";

/// One proof. Its statement holds its model, message and options, and its opening its input.
pub(super) struct Record {
    /// When it was made, and part of its seal.
    pub(super) name: String,
    /// That time, for people.
    pub(super) when: String,
    /// Empty if it was restored before its model was loaded.
    pub(super) label: String,
    pub(super) contents: Link,
}

impl Record {
    fn new(browser: &dyn Browser, name: String, label: String, contents: Link) -> Rc<Self> {
        let time = browser.local_time(name.split_inclusive('Z').next().unwrap_or_default());
        let when =
            if name.contains(RESTORED) { format!("restored {time}, not checked") } else { time };
        Rc::new(Self { name, when, label, contents })
    }

    fn load(browser: &dyn Browser, name: &str) -> Option<Rc<Self>> {
        let stored = PROOFS.get(browser, name)?;
        let (fragment, label) = stored.split_once(' ')?;
        let contents = Link::all_in(fragment).pop()?.ok()?;
        Some(Self::new(browser, name.to_owned(), label.to_owned(), contents))
    }

    fn store(&self, browser: &dyn Browser) -> bool {
        PROOFS.put(browser, &self.name, &format!("{} {}", self.contents.to_text(""), self.label))
    }

    pub(super) fn link(&self, site: &str) -> String {
        link::to_proof(site, &self.contents.proof)
    }

    /// An unsealed proof has nothing to reveal, and gives its plain link.
    pub(super) fn reveal_link(&self, site: &str) -> String {
        match &self.contents.opening {
            Some(opening) => link::to_reveal(site, &self.contents.proof, opening),
            None => self.link(site),
        }
    }

    pub(super) fn file_name(&self, ending: &str) -> String {
        let safe = |letter| if matches!(letter, ':' | '.') { '-' } else { letter };
        format!("zkwnn-{}{ending}", self.name.chars().map(safe).collect::<String>())
    }
}

#[derive(Default)]
pub(super) struct History {
    /// Of all proofs, stored or not, oldest first.
    names: Vec<String>,
    /// The newest few, newest first.
    pub(super) listed: Vec<Rc<Record>>,
    /// Those that the browser had no room for. They last until the page is closed.
    pub(super) unsaved: Vec<Rc<Record>>,
    extra_pages: usize,
    is_fresh: bool,
}

impl History {
    pub(super) fn has(&self, name: &str) -> bool {
        self.names.iter().any(|known| known == name)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub(super) fn has_more(&self) -> bool {
        self.names.len() > self.room()
    }

    /// Among those that are listed.
    pub(super) fn find(&self, name: &str) -> Option<&Rc<Record>> {
        named(&self.listed, name)
    }

    pub(super) fn is_saved(&self, record: &Record) -> bool {
        named(&self.unsaved, &record.name).is_none()
    }

    pub(super) fn list_more(&mut self) {
        self.extra_pages += 1;
        self.mark_stale();
    }

    pub(super) fn mark_stale(&mut self) {
        self.is_fresh = false;
    }

    /// Reads the storage again if it may have changed, and stores what there is now room for.
    pub(super) fn refresh(&mut self, browser: &dyn Browser) {
        if self.is_fresh {
            return;
        }
        self.is_fresh = true;
        self.unsaved.retain(|record| !record.store(browser));
        self.names.clear();
        let unsaved = self.unsaved.iter().map(|record| record.name.clone());
        for name in PROOFS.names(browser).into_iter().chain(unsaved) {
            let place = self.names.partition_point(|other| *other < name);
            self.names.insert(place, name);
        }

        let record = |name: &String| {
            let in_hand = self.find(name).or(named(&self.unsaved, name));
            in_hand.cloned().or_else(|| Record::load(browser, name))
        };
        self.listed = self.names.iter().rev().take(self.room()).filter_map(record).collect();
    }

    fn room(&self) -> usize {
        PAGE * (1 + self.extra_pages)
    }

    fn add(&mut self, browser: &dyn Browser, record: Rc<Record>) {
        if !record.store(browser) {
            self.unsaved.push(record);
        }
        self.mark_stale();
    }

    fn remove(&mut self, browser: &dyn Browser, name: &str) {
        PROOFS.remove(browser, name);
        self.unsaved.retain(|record| record.name != name);
        self.mark_stale();
    }

    /// Every proof as a whole link's fragment, oldest first.
    fn fragments(&mut self, browser: &dyn Browser) -> Vec<String> {
        self.mark_stale();
        self.refresh(browser);
        let fragment = |name: &String| match named(&self.unsaved, name) {
            Some(record) => Some(record.contents.to_text("")),
            None => Some(PROOFS.get(browser, name)?.split_once(' ')?.0.to_owned()),
        };
        self.names.iter().filter_map(fragment).collect()
    }
}

fn named<'a>(records: &'a [Rc<Record>], name: &str) -> Option<&'a Rc<Record>> {
    records.iter().find(|record| record.name == name)
}

impl State {
    pub(super) fn keep_proof(&mut self, label: String, contents: Link) -> Rc<Record> {
        let browser = &*self.browser;
        let seal = contents.proof.first_seal().map(|seal| format!("-{seal:.6}"));
        let name = browser.now() + &seal.unwrap_or_default();
        let record = Record::new(browser, name, label, contents);
        self.history.add(browser, record.clone());
        self.ask_to_persist();
        record
    }

    pub(super) fn delete_proof(&mut self, name: &str) {
        self.history.remove(&*self.browser, name);
        self.outbox.push(Effect::Focus("history-heading"));
    }

    pub(super) fn delete_all_proofs(&mut self) {
        for name in self.history.names.clone() {
            self.history.remove(&*self.browser, &name);
        }
        self.outbox.push(Effect::Focus("history-heading"));
    }

    pub(super) fn export(&mut self) {
        let site = self.browser.site();
        let fragments = self.history.fragments(&*self.browser);
        let text: String = fragments.iter().map(|fragment| format!("{site}{fragment}\n")).collect();
        self.outbox
            .push(Effect::Download { name: format!("{EXPORT_NAME}.txt"), bytes: text.into() });
    }

    /// Adds the proofs of an export that are not here yet.
    pub(super) fn restore(&mut self, export: &[u8]) {
        let mut known = self.history.fragments(&*self.browser);
        let now = self.browser.now();
        let [mut added, mut present, mut damaged] = [0; 3];
        for link in Link::all_in(export) {
            let Ok(link) = link else {
                damaged += 1;
                continue;
            };
            let fragment = link.to_text("");
            if known.iter().any(|known| known.starts_with(&fragment)) {
                present += 1;
                continue;
            }
            known.push(fragment);
            // The count keeps the export's order.
            let name = format!("{now}{RESTORED}{:05}", known.len());
            let label = self.label_of(&link).unwrap_or_default();
            self.history.add(&*self.browser, Record::new(&*self.browser, name, label, link));
            added += 1;
        }
        self.open_tab(Tab::Draw);
        self.ask_to_persist();
        self.notify(Place::History, &restoration_report(added, present, damaged));
    }

    /// What a proof's model calls its answer, if that model is here.
    pub(super) fn label_of(&self, link: &Link) -> Option<String> {
        let statement = link.proof.statement();
        let trusted = self.models.find(&statement.model.to_string())?;
        statement.result(statement.claims.first()?, trusted.model.readout())
    }
}

fn restoration_report(added: usize, present: usize, damaged: usize) -> String {
    if added + present + damaged == 0 {
        return "That file holds no proofs. Choose one that “Export all” made.".into();
    }
    let mut report = format!("Proofs restored: {added}.");
    if present > 0 {
        report += &format!(" Here already: {present}.");
    }
    if damaged > 0 {
        report += &format!(" Cut or damaged, and left out: {damaged}.");
    }
    report
}
