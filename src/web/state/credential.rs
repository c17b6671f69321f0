//! A credential that the visitor holds. It stands in for the pad, and is never stored.

use super::{Edit, Effect, Place, State, Tab, Ticket, Trusted, notice::sentence, pad::Sheet};
use crate::{
    attest::{Credential, Signed},
    format::Digest,
    input::ShownCell,
};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::rc::Rc;

/// A credential that the prover's worker has found to hold what its issuer signed.
#[derive(Serialize, Deserialize)]
pub struct ReadCredential {
    pub input: ByteBuf,
    /// Empty unless the input is a table's row.
    pub shown: Vec<ShownCell>,
    pub signed: Signed,
}

pub(super) struct Held {
    file: Rc<Vec<u8>>,
    pub(super) model: Digest,
    pub(super) progress: Progress,
}

pub(super) enum Progress {
    AwaitsModel,
    Reading(Ticket, Rc<Trusted>),
    Read(ReadCredential),
}

impl State {
    pub(super) fn hold_credential(&mut self, file: Vec<u8>) {
        self.open_tab(Tab::Draw);
        self.leave_credential();
        let Some(model) = Credential::model_in(&file) else {
            return self.notify(Place::Pad, "That credential is damaged, or needs a newer page.");
        };
        self.credential =
            Some(Held { file: Rc::new(file), model, progress: Progress::AwaitsModel });
        self.outbox.push(Effect::Scroll("credential"));
    }

    pub(super) fn leave_credential(&mut self) {
        self.credential = None;
        self.clear_form();
        self.edit(Edit::Clear);
    }

    /// Has it read as soon as its model is trusted, and switches to that one.
    pub(super) fn follow_credential(&mut self) {
        let Some(held @ Held { progress: Progress::AwaitsModel, .. }) = &mut self.credential else {
            return;
        };
        let Some(model) = self.models.find(&held.model.to_string()).cloned() else { return };
        self.models.switch_to(model.digest.clone());
        let ticket = self.outbox.ticket();
        self.outbox.push(Effect::ReadCredential(ticket, model.clone(), held.file.to_vec()));
        held.progress = Progress::Reading(ticket, model);
    }

    pub(super) fn receive_credential(
        &mut self,
        ticket: Ticket,
        outcome: Result<ReadCredential, String>,
    ) {
        let Some(held) = &mut self.credential else { return };
        let Progress::Reading(awaited, model) = &held.progress else { return };
        match outcome {
            _ if *awaited != ticket => {}
            Ok(read) => {
                self.pad.replace(Sheet::Upload(model.clone(), read.input.to_vec()));
                self.form.read.shown = read.shown.clone();
                held.progress = Progress::Read(read);
            }
            Err(error) => {
                self.credential = None;
                self.notify(Place::Pad, &sentence(&error));
            }
        }
    }

    /// Whatever takes its input's place on the pad has nobody's signature.
    pub(super) fn drop_replaced_credential(&mut self) {
        let on_pad = self.pad.reading.as_ref().map(|reading| reading.input.as_slice());
        self.credential.take_if(|held| match &held.progress {
            Progress::Read(read) => on_pad != Some(&read.input),
            _ => false,
        });
    }

    /// The file, and what it holds, once that is on the pad.
    pub(super) fn credential(&self) -> Option<(&Rc<Vec<u8>>, &ReadCredential)> {
        match self.credential.as_ref()? {
            Held { file, progress: Progress::Read(read), .. } => Some((file, read)),
            _ => None,
        }
    }
}
