//! All that the state can ask to have done.

use super::{Corners, Deletion, GivenRow, Order, Place, Question, Trusted};
use crate::{circuit::Variant, prover::Backend};
use std::{mem, rc::Rc};

/// Ties a report to the request that it answers, so that a late one can be told and dropped.
pub type Ticket = u32;

/// Work for the browser. Most of it ends in a [`super::Report`].
pub enum Effect {
    /// Sets a prover up while the visitor draws.
    Prepare(Rc<Trusted>, Variant, Backend),
    ReadPicture(Ticket, Rc<Trusted>, Vec<u8>),
    /// Makes a square picture of a file, to crop it by.
    Preview(Ticket, Rc<Trusted>, Vec<u8>),
    /// As `ReadPicture`, for the part between two corners of the preview.
    ReadCrop(Ticket, Rc<Trusted>, Vec<u8>, Corners),
    ReadRow(Ticket, Rc<Trusted>, GivenRow),
    ReadCredential(Ticket, Rc<Trusted>, Vec<u8>),
    Heat(Ticket, Rc<Trusted>, Vec<u8>, Backend),
    Prove(Ticket, Rc<Order>, Backend),
    /// Ends the prover's worker, with all that it was asked.
    StopProver,
    Check(Ticket, Rc<Trusted>, Question),
    StopVerifier,

    /// Turns another program's model file into one of ours.
    Convert {
        name: String,
        file: Vec<u8>,
    },
    FetchSiteModel,
    FetchSiteIssuers,
    FetchEarlierModel,
    /// Stores a model's file, which may be too large for [`super::Browser::put`].
    KeepModel {
        digest: String,
        file: Vec<u8>,
    },
    RecallModel {
        digest: String,
    },
    DropModel {
        digest: String,
    },
    /// Asks the browser not to evict what it keeps.
    Persist,
    /// Starts the service worker, which downloads the whole site.
    CacheSite,

    Copy(Place, String),
    ShareLink(String),
    ShareFile {
        name: String,
        text: String,
    },
    Download {
        name: String,
        bytes: Vec<u8>,
    },
    Confirm(Deletion),
    /// Changes the address's fragment, with no [`super::Action::Navigate`].
    SetFragment(String),
    /// Brings an element into sight.
    Scroll(&'static str),
    /// Also gives it the focus, unless the visitor is typing.
    Focus(&'static str),
    Wait {
        ticket: Ticket,
        seconds: u32,
    },
}

/// The effects of the event in hand.
#[derive(Default)]
pub(super) struct Outbox {
    effects: Vec<Effect>,
    last_ticket: Ticket,
}

impl Outbox {
    pub(super) fn push(&mut self, effect: Effect) {
        self.effects.push(effect);
    }

    pub(super) fn ticket(&mut self) -> Ticket {
        self.last_ticket += 1;
        self.last_ticket
    }

    pub(super) fn take(&mut self) -> Vec<Effect> {
        mem::take(&mut self.effects)
    }
}
