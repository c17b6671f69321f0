//! Passing one proof on. All that is copied, shared or downloaded comes from its record.

use super::{Effect, Order, Place, State, history::Record};
use std::rc::Rc;

/// The ways to pass a proof on.
#[derive(Clone, Copy)]
pub enum Sharing {
    Copy,
    Link,
    File,
    DownloadProof,
    DownloadOpening,
    /// Shows the link that gives the input away.
    Reveal,
    CopyReveal,
}

/// The proof that is on show.
pub(super) struct Shared {
    pub(super) record: Rc<Record>,
    /// A new proof is shown under the form, for as long as the form holds this. A past one has
    /// none, and is shown in its own row of the history.
    pub(super) order: Option<Rc<Order>>,
    pub(super) is_revealed: bool,
}

impl Shared {
    pub(super) fn is_in_row(&self, name: &str) -> bool {
        self.order.is_none() && self.record.name == name
    }
}

impl State {
    pub(super) fn share(&mut self, how: Sharing) {
        let Some(shared) = &mut self.shared else { return };
        let record = &shared.record;
        let site = self.browser.site();
        let download = |ending, bytes| Effect::Download { name: record.file_name(ending), bytes };
        let effect = match (how, &record.contents.opening) {
            (Sharing::Copy, _) => Effect::Copy(Place::Share, record.link(&site)),
            (Sharing::Link, _) => Effect::ShareLink(record.link(&site)),
            (Sharing::File, _) => {
                Effect::ShareFile { name: record.file_name(".proof.txt"), text: record.link(&site) }
            }
            (Sharing::DownloadProof, _) => download(".proof", record.contents.proof.to_bytes()),
            (_, None) => return,
            (Sharing::DownloadOpening, Some(opening)) => {
                download(".proof.opening", opening.to_bytes())
            }
            (Sharing::CopyReveal, _) => Effect::Copy(Place::Reveal, record.reveal_link(&site)),
            (Sharing::Reveal, _) => {
                shared.is_revealed = true;
                Effect::Focus("reveal-link")
            }
        };
        self.outbox.push(effect);
    }

    pub(super) fn show_proof(&mut self, name: &str) {
        let was_open = self.shared.take().is_some_and(|shared| shared.is_in_row(name));
        if let Some(record) = self.history.find(name).filter(|_| !was_open) {
            self.shared = Some(Shared { record: record.clone(), order: None, is_revealed: false });
            self.outbox.push(Effect::Focus("copy"));
        }
    }

    pub(super) fn close_outdated_share(&mut self) {
        let Some(Shared { record, order, .. }) = &self.shared else { return };
        let stands = match order {
            Some(order) => self.history.has(&record.name) && self.order().as_ref() == Some(order),
            None => self.history.find(&record.name).is_some(),
        };
        if !stands {
            self.shared = None;
        }
    }
}
