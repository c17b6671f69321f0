//! All that the page knows, and all that it decides. Nothing here touches a browser.
//!
//! An [`Action`] of the visitor's or a [`Report`] on some work goes in, and [`Effect`]s come out.
//! What is shown is a [`View`], derived afresh from the whole state, so that no part of the page
//! can lag behind another.

mod browser;
mod challenges;
mod checks;
mod credential;
mod crop;
mod effect;
mod event;
mod form;
mod heat;
mod history;
mod intake;
mod issuers;
mod models;
mod notice;
mod pad;
mod proving;
mod sharing;
#[cfg(test)]
mod tests;
mod view;

pub use browser::Browser;
pub use challenges::AskedTerms;
pub use checks::{Allowance, Question};
pub use credential::ReadCredential;
pub use crop::{Corners, Nudge, PREVIEW_SIDE};
pub use effect::{Effect, Ticket};
pub use event::{Action, Deletion, Report};
pub use form::{GivenRow, ReadRow};
pub use heat::Heat;
pub use intake::{Chooser, GivenFile};
pub use models::Trusted;
pub use notice::Place;
pub use pad::{Edit, PEN};
pub use proving::{Choice, Finished, Order, Timing, TypedBound};
pub use sharing::Sharing;
pub use view::{Content, Node, Picture, View};

use crate::prover::Backend;
use effect::Outbox;
use std::mem;

/// The page's state. It lives as long as the page does.
pub struct State {
    browser: Box<dyn Browser>,
    outbox: Outbox,
    tab: Tab,
    models: models::Models,
    issuers: issuers::Issuers,
    credential: Option<credential::Held>,
    pad: pad::Pad,
    upload: Option<crop::Upload>,
    form: form::Form,
    heat: heat::HeatMap,
    proving: proving::Proving,
    shared: Option<sharing::Shared>,
    history: history::History,
    challenges: challenges::Challenges,
    checks: checks::Checks,
    notice: Option<notice::Notice>,
    is_cached: bool,
    has_asked_to_persist: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Draw,
    Check,
}

impl State {
    /// A page that waits for [`Action::Navigate`] to say where it is.
    pub fn new(browser: Box<dyn Browser>, backend: Backend) -> Self {
        Self {
            outbox: Outbox::default(),
            tab: Tab::Check,
            models: models::Models::new(&*browser),
            issuers: issuers::Issuers::default(),
            credential: None,
            pad: pad::Pad::default(),
            upload: None,
            form: form::Form::default(),
            heat: heat::HeatMap::default(),
            proving: proving::Proving::on(backend),
            shared: None,
            history: history::History::default(),
            challenges: challenges::Challenges::default(),
            checks: checks::Checks::default(),
            notice: None,
            is_cached: false,
            has_asked_to_persist: false,
            browser,
        }
    }

    /// Follows something that the visitor did.
    pub fn act(&mut self, action: Action) -> Vec<Effect> {
        // A notice is about the visitor's last step, and must not pass for one about the next.
        self.notice = None;
        match action {
            Action::Navigate(fragment) => self.navigate(&fragment),
            Action::Paste(text) => self.receive_text(text),
            Action::Type(text) => self.type_link(text),
            Action::ChooseFiles(ticket) => self.pad.loading = Some(ticket),
            Action::Edit(Edit::Clear) if self.reads_rows() => self.clear_form(),
            Action::Edit(edit) => self.edit(edit),
            Action::LeaveCredential => self.leave_credential(),
            Action::Crop => self.toggle_crop(),
            Action::NudgeCrop(nudge) => self.nudge_crop(nudge),
            Action::Fill(field, text) => self.fill(field, text),
            Action::Choose(choice) => self.proving.choose(choice),
            Action::Prove => self.prove(),
            Action::Cancel => self.cancel_proof(),
            Action::Share(how) => self.share(how),
            Action::ShowProof(name) => self.show_proof(&name),
            Action::ShowMore => self.history.list_more(),
            Action::Export => self.export(),
            Action::Delete(deletion) => self.outbox.push(Effect::Confirm(deletion)),
            Action::AskFor { class, note } => self.challenges.fill_form(class, note),
            Action::AskTerms(terms) => self.challenges.terms = terms,
            Action::MakeChallenge => self.make_challenge(),
            Action::CopyChallenge(nonce) => self.copy_challenge(nonce.as_deref()),
            Action::LeaveChallenge => self.leave_challenge(),
            Action::SelectCheck(index) => self.select_check(index),
            Action::Allow(allowance) => self.allow(allowance),
            Action::StopChecking => self.stop_checking(),
            Action::UseModel(digest) => self.use_model(digest.as_deref()),
            Action::ForgetModel(digest) => self.forget_model(&digest),
            Action::ForgetIssuer(key) => self.forget_issuer(&key),
        }
        self.settle()
    }

    /// Takes the outcome of an effect, or news from another tab.
    pub fn hear(&mut self, report: Report) -> Vec<Effect> {
        match report {
            Report::Files(ticket, chooser, files) => self.receive_files(ticket, chooser, files),
            Report::Picture(ticket, model, input) => self.receive_picture(ticket, &model, input),
            Report::Preview(ticket, pixels) => self.receive_preview(ticket, pixels),
            Report::Row(ticket, row) => self.receive_row(ticket, row),
            Report::Credential(ticket, read) => self.receive_credential(ticket, read),
            Report::Heat(ticket, heat) => self.heat.receive(ticket, heat),
            Report::Stage(stage) => self.proving.reach(stage),
            Report::Proved(ticket, outcome) => self.finish_proof(ticket, outcome),
            Report::Checked(ticket, verdict) => self.finish_check(ticket, verdict),
            Report::Converted { name, file } => self.load_model(name, file),
            Report::SiteModel(file) => self.receive_site_model(file),
            Report::SiteIssuers(file) => self.receive_site_issuers(file),
            Report::EarlierModel(file) => self.receive_earlier_model(file),
            Report::Recalled { digest, file } => self.recall_model(&digest, file),
            Report::ModelKept { digest, is_kept } => self.remember_model(&digest, is_kept),
            Report::Copied { place, is_copied } => self.confirm_copy(place, is_copied),
            Report::Confirmed(Deletion::Proof(name)) => self.delete_proof(&name),
            Report::Confirmed(Deletion::AllProofs) => self.delete_all_proofs(),
            Report::Confirmed(Deletion::Challenge(nonce)) => self.delete_challenge(&nonce),
            Report::Waited(ticket) => {
                self.notice.take_if(|notice| notice.timer == Some(ticket));
                self.checks.tick(ticket, &mut self.outbox);
            }
            Report::StorageChanged => {
                self.history.mark_stale();
                self.challenges.mark_stale();
                self.issuers.refresh(&*self.browser);
            }
        }
        self.settle()
    }

    /// Once there is something to lose, and once a visit, since Firefox asks the visitor.
    fn ask_to_persist(&mut self) {
        if !mem::replace(&mut self.has_asked_to_persist, true) {
            self.outbox.push(Effect::Persist);
        }
    }

    /// Drops what no longer holds, and starts whatever work the state now calls for.
    fn settle(&mut self) -> Vec<Effect> {
        if self.tab == Tab::Draw {
            self.history.refresh(&*self.browser);
        }
        self.look_for_earlier_model();
        self.issuers.look_for_sites(&mut self.outbox);
        if !self.issuers.are_all_here() && self.checks.is_pending() {
            return self.outbox.take();
        }
        self.checks.advance(&self.models, &mut self.outbox);
        // A verdict comes first: nothing else is read or downloaded while one is on its way.
        if !self.checks.is_running() {
            self.models.look_for_more(&*self.browser, &mut self.outbox);
            self.challenges.refresh(&*self.browser);
        }
        if !self.checks.is_pending() && !mem::replace(&mut self.is_cached, true) {
            self.outbox.push(Effect::CacheSite);
        }
        if self.tab == Tab::Draw {
            self.follow_credential();
            self.follow_model_with_form();
            self.pad.read(self.models.current());
            self.drop_replaced_credential();
            self.forget_outdated_status();
            self.close_outdated_share();
            self.prepare_prover();
            self.update_heat();
        }
        self.outbox.take()
    }
}
