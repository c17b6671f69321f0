//! A line about the visitor's last step, beside where they took it.

use super::{Effect, State, Ticket};

const CONFIRMATION_SECONDS: u32 = 4;

/// The parts of the page that have room for a notice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Pad,
    Share,
    Reveal,
    History,
    Check,
    Challenge,
    Model,
    Issuer,
}

impl Place {
    pub(super) fn id(self) -> &'static str {
        match self {
            Self::Pad => "notice",
            Self::Share => "share-notice",
            Self::Reveal => "reveal-notice",
            Self::History => "history-notice",
            Self::Check => "check-notice",
            Self::Challenge => "challenge-notice",
            Self::Model => "model-notice",
            Self::Issuer => "issuer-notice",
        }
    }
}

pub(super) struct Notice {
    pub(super) place: Place,
    pub(super) text: String,
    /// A mere confirmation goes when this runs out. Any notice goes with the next action.
    pub(super) timer: Option<Ticket>,
}

impl State {
    pub(super) fn notify(&mut self, place: Place, text: &str) {
        self.mention(place, text);
        self.outbox.push(Effect::Scroll(place.id()));
    }

    /// For what the visitor did not bring about, and so must not be scrolled to.
    pub(super) fn mention(&mut self, place: Place, text: &str) {
        self.notice = Some(Notice { place, text: text.to_owned(), timer: None });
    }

    pub(super) fn confirm_copy(&mut self, place: Place, is_copied: bool) {
        if !is_copied {
            return self.notify(place, "This browser does not allow copying. Use the link's menu.");
        }
        let ticket = self.outbox.ticket();
        self.notice = Some(Notice { place, text: "Link copied.".into(), timer: Some(ticket) });
        self.outbox.push(Effect::Wait { ticket, seconds: CONFIRMATION_SECONDS });
    }
}

/// With a capital and a full stop, as the library's errors have neither.
pub(super) fn sentence(text: &str) -> String {
    let mut sentence = text.to_owned();
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    if !text.is_empty() && !text.ends_with('.') {
        sentence.push('.');
    }
    sentence
}
