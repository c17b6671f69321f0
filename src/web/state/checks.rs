//! Checking proofs, one at a time, each against the trusted model that it names.

use super::{
    Effect, Outbox, Picture, State, Ticket, Trusted, challenges::Standing, models::Models,
};
use crate::{
    proof::link,
    verifier::{Accepted, Cause, Refusal, Verdict},
};
use std::rc::Rc;

/// What the verifier is asked.
#[derive(Clone, Default)]
pub struct Question {
    /// A proof file, or text with a link in it.
    pub proof: Rc<Vec<u8>>,
    pub opening: Option<Vec<u8>>,
    pub ignore_opening: bool,
    pub allow_unsealed: bool,
    pub allow_residue: bool,
    pub allow_several: bool,
}

/// What a visitor may agree to after a refusal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Allowance {
    Unsealed,
    Residue,
    Several,
    ProofAlone,
    /// Nothing but another try.
    Retry,
}

/// One proof, with any opening, and how far its check has come.
pub(super) struct Check {
    /// Its file's name. A link has none.
    pub(super) name: String,
    pub(super) opening_name: Option<String>,
    pub(super) question: Question,
    /// The digest that it names, unverified. It only chooses among trusted models.
    named_model: Option<String>,
    /// What it is being checked against, or was.
    pub(super) model: Option<Rc<Trusted>>,
    pub(super) outcome: Outcome,
    /// From its first acceptance. Checking it again with an opening does not make it a repeat.
    standing: Option<Rc<Standing>>,
}

pub(super) enum Outcome {
    Waiting,
    Running {
        ticket: Ticket,
        seconds: u32,
    },
    Accepted(Box<Acceptance>),
    Refused(Refusal),
    /// The verifier could not run, or was stopped.
    Failed(String),
    /// The file is nothing that could be checked, for this reason.
    Unusable(&'static str),
}

pub(super) struct Acceptance {
    pub(super) accepted: Accepted,
    pub(super) standing: Rc<Standing>,
    /// What the model's thresholds made of a revealed picture.
    pub(super) thresholds: Option<Picture>,
}

impl Check {
    pub(super) fn new(name: String, proof: Rc<Vec<u8>>) -> Self {
        Self {
            name,
            opening_name: None,
            named_model: link::named_model(&proof).map(|digest| digest.to_string()),
            question: Question { proof, ..Question::default() },
            model: None,
            outcome: Outcome::Waiting,
            standing: None,
        }
    }

    pub(super) fn unusable(name: String, reason: &'static str) -> Self {
        Self { outcome: Outcome::Unusable(reason), ..Self::new(name, Rc::default()) }
    }

    pub(super) fn is_usable(&self) -> bool {
        !matches!(self.outcome, Outcome::Unusable(_))
    }

    pub(super) fn is_pending(&self) -> bool {
        matches!(self.outcome, Outcome::Waiting | Outcome::Running { .. })
    }

    /// The same proof, with what has been allowed of it, and this opening.
    pub(super) fn with_opening(&self, name: String, opening: Vec<u8>) -> Self {
        Self {
            name: self.name.clone(),
            opening_name: Some(name),
            question: Question {
                opening: Some(opening),
                ignore_opening: false,
                ..self.question.clone()
            },
            named_model: self.named_model.clone(),
            model: None,
            outcome: Outcome::Waiting,
            standing: self.standing.clone(),
        }
    }

    /// `None` while the model that it names may still arrive. If that never does, the built-in
    /// one's verifier says what is wrong.
    fn model_among<'a>(&self, models: &'a Models) -> Option<&'a Rc<Trusted>> {
        let Some(digest) = &self.named_model else { return Some(models.built_in()) };
        models.find(digest).or(models.are_all_here().then(|| models.built_in()))
    }
}

#[derive(Default)]
pub(super) struct Checks {
    pub(super) all: Vec<Check>,
    /// The one whose verdict is shown in full.
    pub(super) selected: usize,
    /// What the box for links holds. A verdict that is shown beside it is about it.
    pub(super) typed: String,
    /// What the verifier is working on, even if nobody wants it any more.
    asked: Option<Ticket>,
}

impl Checks {
    pub(super) fn replace(&mut self, all: Vec<Check>) {
        self.all = all;
        self.selected = 0;
        self.typed.clear();
    }

    pub(super) fn current(&self) -> Option<&Check> {
        self.all.get(self.selected)
    }

    pub(super) fn is_running(&self) -> bool {
        self.asked.is_some()
    }

    pub(super) fn is_pending(&self) -> bool {
        self.all.iter().any(Check::is_pending)
    }

    /// Whether the proof on show was refused for want of a model that is still not here.
    pub(super) fn lacks_model(&self, models: &Models) -> bool {
        self.current().is_some_and(|check| {
            matches!(check.outcome, Outcome::Refused(Refusal { cause: Cause::UnknownModel, .. }))
                && check.model_among(models) == check.model.as_ref()
        })
    }

    pub(super) fn name_model(&self, digest: &str) -> bool {
        self.all.iter().any(|check| check.named_model.as_deref() == Some(digest))
    }

    /// Keeps the verifier at work on the first proof that lacks a verdict, and on nothing else.
    pub(super) fn advance(&mut self, models: &Models, outbox: &mut Outbox) {
        for check in &mut self.all {
            // A verdict stands only as long as the trust that it rests on.
            if check.model.is_some() && check.model.as_ref() != check.model_among(models) {
                check.model = None;
                check.outcome = Outcome::Waiting;
            }
        }
        if self.all.iter().any(|check| matches!(check.outcome, Outcome::Running { .. })) {
            return;
        }
        if self.asked.take().is_some() {
            outbox.push(Effect::StopVerifier);
        }
        for check in &mut self.all {
            if let (Outcome::Waiting, Some(model)) = (&check.outcome, check.model_among(models)) {
                let ticket = outbox.ticket();
                outbox.push(Effect::Check(ticket, model.clone(), check.question.clone()));
                outbox.push(Effect::Wait { ticket, seconds: 1 });
                check.model = Some(model.clone());
                check.outcome = Outcome::Running { ticket, seconds: 0 };
                self.asked = Some(ticket);
                return;
            }
        }
    }

    /// Counts a second of a long check.
    pub(super) fn tick(&mut self, ticket: Ticket, outbox: &mut Outbox) {
        if let Some(Check { outcome: Outcome::Running { seconds, .. }, .. }) = self.running(ticket)
        {
            *seconds += 1;
            outbox.push(Effect::Wait { ticket, seconds: 1 });
        }
    }

    fn running(&mut self, wanted: Ticket) -> Option<&mut Check> {
        self.all.iter_mut().find(
            |check| matches!(check.outcome, Outcome::Running { ticket, .. } if ticket == wanted),
        )
    }
}

impl State {
    pub(super) fn finish_check(&mut self, ticket: Ticket, verdict: Result<Verdict, String>) {
        let Some(check) = self.checks.running(ticket) else { return };
        check.outcome = match verdict {
            Ok(Verdict::Accepted(accepted)) => {
                let judge = || Rc::new(self.challenges.judge(&*self.browser, &accepted));
                let standing = check.standing.get_or_insert_with(judge).clone();
                let drawn_for = check.model.as_ref().filter(|trusted| !trusted.reads_rows());
                let revealed = drawn_for.zip(accepted.input.as_ref());
                let thresholds =
                    revealed.map(|(trusted, input)| Picture::of_thresholds(&trusted.model, input));
                Outcome::Accepted(Box::new(Acceptance { accepted, standing, thresholds }))
            }
            Ok(Verdict::Rejected(refusal) | Verdict::Unreadable(refusal)) => {
                Outcome::Refused(refusal)
            }
            Err(error) => Outcome::Failed(error),
        };
        self.checks.asked = None;
        if self.checks.all.len() == 1 {
            self.outbox.push(Effect::Focus("verdict-title"));
        }
    }

    pub(super) fn select_check(&mut self, index: usize) {
        if index < self.checks.all.len() {
            self.checks.selected = index;
            self.outbox.push(Effect::Focus("verdict-title"));
        }
    }

    pub(super) fn allow(&mut self, allowance: Allowance) {
        let Some(check) = self.checks.all.get_mut(self.checks.selected) else { return };
        let question = &mut check.question;
        match allowance {
            Allowance::Unsealed => question.allow_unsealed = true,
            Allowance::Residue => question.allow_residue = true,
            Allowance::Several => question.allow_several = true,
            Allowance::ProofAlone => {
                question.ignore_opening = true;
                question.opening = None;
                check.opening_name = None;
            }
            Allowance::Retry => {}
        }
        check.outcome = Outcome::Waiting;
        self.outbox.push(Effect::Focus("verdict-title"));
    }

    pub(super) fn stop_checking(&mut self) {
        for check in self.checks.all.iter_mut().filter(|check| check.is_pending()) {
            check.outcome = Outcome::Failed("you stopped the check".into());
        }
        self.outbox.push(Effect::Focus("verdict-title"));
    }
}
