//! The models that are trusted: the built-in one, the host's, and those that the visitor loaded.
//!
//! A proof or a challenge may choose among these, but can never add to them.

use super::{Browser, Effect, Outbox, Place, State, browser::Shelf, notice::sentence};
use crate::{
    format::FileKind,
    input::InputKind,
    model::{Model, Readout},
    proof::Key,
};
use std::rc::Rc;

/// By digest, the name of each file that [`Effect::KeepModel`] stored.
const LOADED: Shelf = Shelf("model");
const SETTINGS: Shelf = Shelf("setting");
/// The setting that holds the digest of the model that the visitor last chose.
const CHOSEN: &str = "model";

/// A model, and why it is trusted.
pub struct Trusted {
    pub(super) model: Model,
    /// In hexadecimal.
    pub(super) digest: String,
    pub(super) origin: Origin,
}

pub(super) enum Origin {
    BuiltIn,
    /// The built-in model of release 0.1.
    Earlier,
    Site,
    /// With its file's name.
    Loaded(String),
}

impl Trusted {
    fn new(model: Model, origin: Origin) -> Rc<Self> {
        Rc::new(Self { digest: model.digest().to_string(), model, origin })
    }

    /// What a worker needs to know the model. Workers have the built-in one already.
    pub fn file(&self) -> Option<Vec<u8>> {
        (!self.is_built_in()).then(|| self.model.to_bytes())
    }

    pub fn readout(&self) -> &Readout {
        self.model.readout()
    }

    pub(super) fn reads_rows(&self) -> bool {
        matches!(self.model.input(), InputKind::Table(_))
    }

    pub(super) fn is_built_in(&self) -> bool {
        matches!(self.origin, Origin::BuiltIn)
    }
}

impl PartialEq for Trusted {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

pub(super) struct Models {
    /// The built-in one is first.
    pub(super) all: Vec<Rc<Trusted>>,
    /// The digest of the one to draw for, which may not have arrived yet.
    chosen: Option<String>,
    /// How many files have been asked for and have not arrived. `None` before any is asked for.
    awaited: Option<usize>,
    /// Whether the earlier built-in model is on its way. `None` until something needs it.
    awaits_earlier: Option<bool>,
}

impl Models {
    pub(super) fn new(browser: &dyn Browser) -> Self {
        Self {
            all: vec![Trusted::new(Model::digits(), Origin::BuiltIn)],
            chosen: SETTINGS.get(browser, CHOSEN),
            awaited: None,
            awaits_earlier: None,
        }
    }

    pub(super) fn built_in(&self) -> &Rc<Trusted> {
        &self.all[0]
    }

    pub(super) fn find(&self, digest: &str) -> Option<&Rc<Trusted>> {
        self.all.iter().find(|trusted| trusted.digest == digest)
    }

    /// The one that drawings are read by.
    pub(super) fn current(&self) -> &Rc<Trusted> {
        let chosen = self.chosen.as_ref().and_then(|digest| self.find(digest));
        let site = self.all.iter().find(|trusted| matches!(trusted.origin, Origin::Site));
        chosen.or(site).unwrap_or(self.built_in())
    }

    /// Lasts for this visit only.
    pub(super) fn switch_to(&mut self, digest: String) {
        self.chosen = Some(digest);
    }

    /// Only a released challenge is drawn for with the earlier built-in model.
    pub(super) fn leave_earlier(&mut self, browser: &dyn Browser) {
        if matches!(self.current().origin, Origin::Earlier) {
            self.chosen = SETTINGS.get(browser, CHOSEN);
        }
    }

    /// Whether a model that is not here now will stay unknown.
    pub(super) fn are_all_here(&self) -> bool {
        self.awaited == Some(0) && self.awaits_earlier != Some(true)
    }

    /// Asks, once, for the host's model and for those of earlier visits.
    pub(super) fn look_for_more(&mut self, browser: &dyn Browser, outbox: &mut Outbox) {
        if self.awaited.is_none() {
            let digests = LOADED.names(browser);
            self.awaited = Some(1 + digests.len());
            outbox.push(Effect::FetchSiteModel);
            for digest in digests {
                outbox.push(Effect::RecallModel { digest });
            }
        }
    }

    fn count_arrival(&mut self) {
        self.awaited = self.awaited.map(|count| count.saturating_sub(1));
    }

    /// False if it was trusted already.
    fn add(&mut self, trusted: Rc<Trusted>) -> bool {
        let is_new = self.find(&trusted.digest).is_none();
        if is_new {
            self.all.push(trusted);
        }
        is_new
    }
}

impl State {
    /// Downloads the earlier built-in model, once a proof or a challenge may be about that.
    pub(super) fn look_for_earlier_model(&mut self) {
        if self.models.awaits_earlier.is_some() {
            return;
        }
        let mut past =
            self.history.listed.iter().map(|record| record.contents.proof.statement().model);
        let is_challenged = matches!(self.challenges.received, Some(Ok(_)));
        if self.checks.name_model(&Key::EARLIER_MODEL.to_string())
            || is_challenged && self.challenge_to_answer().is_none()
            || self.credential.as_ref().is_some_and(|held| held.model == Key::EARLIER_MODEL)
            || past.any(|model| model == Key::EARLIER_MODEL)
        {
            self.models.awaits_earlier = Some(true);
            self.outbox.push(Effect::FetchEarlierModel);
        }
    }

    pub(super) fn receive_earlier_model(&mut self, file: Option<Vec<u8>>) {
        self.models.awaits_earlier = Some(false);
        let model = file.and_then(|file| Model::from_own_bytes(&file).ok());
        if let Some(model) = model.filter(|model| model.digest() == Key::EARLIER_MODEL) {
            self.models.add(Trusted::new(model, Origin::Earlier));
            self.follow_challenge();
        }
    }

    pub(super) fn receive_site_model(&mut self, file: Option<Vec<u8>>) {
        self.models.count_arrival();
        // Some hosts answer for any missing file with a page.
        let Some(file) = file.filter(|file| FileKind::of(file).is_some()) else { return };
        match Model::from_own_bytes(&file) {
            Ok(model) => {
                let site = Trusted::new(model, Origin::Site);
                // It is the default even if the visitor once loaded the same one.
                self.models.all.retain(|known| known.is_built_in() || *known != site);
                self.models.add(site);
                self.follow_challenge();
            }
            Err(error) => {
                self.mention(Place::Model, &format!("This site's model cannot be used: {error}."));
            }
        }
    }

    pub(super) fn recall_model(&mut self, digest: &str, file: Option<Vec<u8>>) {
        self.models.count_arrival();
        let name = LOADED.get(&*self.browser, digest);
        let model = file.and_then(|file| Model::from_own_bytes(&file).ok());
        if let (Some(name), Some(model)) = (name, model) {
            let trusted = Trusted::new(model, Origin::Loaded(name));
            if trusted.digest == digest {
                self.models.add(trusted);
                self.follow_challenge();
            }
        }
    }

    /// Trusts a file that the visitor chose as a model.
    pub(super) fn load_model(&mut self, name: String, file: Result<Vec<u8>, String>) {
        let read = |file: Vec<u8>| Model::from_own_bytes(&file).map_err(|error| error.to_string());
        let trusted = match file.and_then(read) {
            Ok(model) => Trusted::new(model, Origin::Loaded(name)),
            Err(error) => {
                let problem = sentence(&error);
                return self.notify(Place::Model, &format!("{problem} Choose a .wnn model file."));
            }
        };
        let digest = trusted.digest.clone();
        let is_for_a_check = self.checks.lacks_model(&self.models);
        if is_for_a_check && !self.checks.name_model(&digest) {
            let problem = "The proof is about another model than that. Try another file.";
            return self.notify(Place::Model, problem);
        }
        if self.models.add(trusted.clone()) {
            let file = trusted.model.to_bytes();
            self.outbox.push(Effect::KeepModel { digest: digest.clone(), file });
        }
        // Checking someone's proof must not change what the visitor's own proofs are about.
        if !is_for_a_check {
            self.use_model(Some(&digest));
        }
    }

    pub(super) fn remember_model(&mut self, digest: &str, is_kept: bool) {
        let Some(Trusted { origin: Origin::Loaded(name), .. }) =
            self.models.find(digest).map(Rc::as_ref)
        else {
            return;
        };
        if is_kept && LOADED.put(&*self.browser, digest, name) {
            self.ask_to_persist();
        } else {
            self.notify(
                Place::Model,
                "This browser could not keep the model. Load it on each visit.",
            );
        }
    }

    pub(super) fn use_model(&mut self, digest: Option<&str>) {
        let digest = digest.unwrap_or(&self.models.built_in().digest).to_owned();
        SETTINGS.put(&*self.browser, CHOSEN, &digest);
        self.models.switch_to(digest);
        self.outbox.push(Effect::Focus("model-heading"));
    }

    pub(super) fn forget_model(&mut self, digest: &str) {
        let stays = |known: &Rc<Trusted>| {
            known.digest != digest || !matches!(known.origin, Origin::Loaded(_))
        };
        self.models.all.retain(stays);
        LOADED.remove(&*self.browser, digest);
        self.outbox.push(Effect::DropModel { digest: digest.to_owned() });
        self.outbox.push(Effect::Focus("model-heading"));
    }
}
