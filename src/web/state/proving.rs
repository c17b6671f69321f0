//! Making a proof. It is ordered once, and no later choice changes what it is about.

use super::{Effect, State, Ticket, Trusted, sharing::Shared};
use crate::{
    circuit::{Lookup, Variant},
    input::NOT_A_DIGIT,
    model::{Bound, BoundError, ClassName, Readout},
    proof::link::Link,
    prover::{Backend, Disclosure, Stage},
};
use std::rc::Rc;

/// One field of the form.
pub enum Choice {
    Message(String),
    RevealScores(bool),
    Bound(TypedBound),
    Unsealed(bool),
    Residue(bool),
    Backend(Backend),
}

/// A bound, as a form has it.
#[derive(Clone, Default, PartialEq)]
pub struct TypedBound {
    /// Whether the limit is an upper one. `None` asks for no bound.
    pub is_upper: Option<bool>,
    /// The class whose probability is meant, if the model has classes.
    pub class: usize,
    pub limit: String,
}

impl TypedBound {
    pub fn read(&self, readout: &Readout) -> Result<Option<Bound>, BoundError> {
        let Some(is_upper) = self.is_upper else { return Ok(None) };
        let of = (!readout.is_value()).then_some(ClassName::Index(self.class));
        let limit = Some(self.limit.parse()?);
        if is_upper {
            Bound::new(readout, of, None, limit)
        } else {
            Bound::new(readout, of, limit, None)
        }
    }
}

/// All that a proof is about.
#[derive(PartialEq)]
pub struct Order {
    pub model: Rc<Trusted>,
    pub input: Vec<u8>,
    /// The file that holds that input, if an issuer has signed it.
    pub credential: Option<Rc<Vec<u8>>>,
    pub variant: Variant,
    pub disclosure: Disclosure,
    pub bound: Option<TypedBound>,
}

/// What the prover gives back.
pub struct Finished {
    pub label: String,
    pub contents: Link,
    pub timing: Timing,
}

/// Where a proof was made, and how fast.
pub struct Timing {
    pub milliseconds: u32,
    /// The back end that really ran.
    pub backend: Backend,
    /// Why that is not the one asked for.
    pub fallback: Option<String>,
    pub adapter: Option<String>,
    pub threads: usize,
}

pub(super) struct Job {
    ticket: Ticket,
    order: Rc<Order>,
    backend: Backend,
    pub(super) stage: Option<Stage>,
}

/// How the last job ended.
pub(super) enum Ending {
    Proved(Rc<Timing>),
    /// It was proved, but the page no longer shows what it is about.
    Overtaken {
        is_kept: bool,
    },
    Cancelled,
    Failed(String),
}

#[derive(Default)]
pub(super) struct Proving {
    pub(super) disclosure: Disclosure,
    pub(super) bound: TypedBound,
    pub(super) variant: Variant,
    pub(super) backend: Backend,
    pub(super) job: Option<Job>,
    /// With the order that the page showed then. It is told only while that stands.
    pub(super) ending: Option<(Ending, Option<Order>)>,
    /// The latest for each back end that was asked for.
    pub(super) timings: Vec<(Backend, Rc<Timing>)>,
    prepared: Option<(Rc<Trusted>, Variant, Backend)>,
}

impl Proving {
    pub(super) fn on(backend: Backend) -> Self {
        Self { backend, ..Self::default() }
    }

    pub(super) fn choose(&mut self, choice: Choice) {
        match choice {
            Choice::Message(message) => self.disclosure.message = message,
            Choice::RevealScores(scores) => self.disclosure.scores = scores,
            Choice::Bound(bound) => self.bound = bound,
            Choice::Unsealed(unsealed) => self.variant.sealed = !unsealed,
            Choice::Residue(true) => self.variant.lookup = Lookup::Residue,
            Choice::Residue(false) => self.variant.lookup = Lookup::Packed,
            Choice::Backend(backend) => self.backend = backend,
        }
    }

    pub(super) fn reach(&mut self, stage: Stage) {
        if let Some(job) = &mut self.job {
            job.stage = Some(stage);
        }
    }
}

impl State {
    /// A challenge sets the message, and the visitor's own comes back afterwards.
    pub(super) fn message(&self) -> String {
        match self.challenge_to_answer() {
            Some(challenge) => challenge.message(),
            None => self.proving.disclosure.message.clone(),
        }
    }

    /// A challenge settles whether a class or a bound is shown.
    pub(super) fn offers_bound(&self) -> bool {
        self.models.current().model.readout().has_margin() && self.challenge_to_answer().is_none()
    }

    pub(super) fn bound(&self) -> Option<&TypedBound> {
        Some(&self.proving.bound).filter(|bound| bound.is_upper.is_some() && self.offers_bound())
    }

    /// The bound that the challenge in hand asks for.
    pub(super) fn asked_bound(&self) -> Option<Bound> {
        self.challenge_to_answer()?.demand().bound(self.models.current().model.readout()).ok()?
    }

    /// What Prove would prove now.
    pub(super) fn order(&self) -> Option<Order> {
        let bound = self.bound().cloned();
        let asked = self.asked_bound();
        let scores = self.proving.disclosure.scores && bound.is_none() && asked.is_none();
        Some(Order {
            model: self.models.current().clone(),
            input: self.pad.reading.as_ref()?.input.clone(),
            credential: self.credential().map(|(file, _)| file.clone()),
            variant: self.proving.variant,
            disclosure: Disclosure { message: self.message(), scores, bound: asked },
            bound,
        })
    }

    /// A picture or a credential that is on its way would replace what was proved.
    pub(super) fn can_prove(&self) -> bool {
        let is_cropping = self.upload.as_ref().is_some_and(|upload| upload.preview.is_some());
        let awaits_credential = self.credential.is_some() && self.credential().is_none();
        let is_settled = self.pad.loading.is_none() && !is_cropping && !awaits_credential;
        self.pad.reading.is_some()
            && is_settled
            && !self.is_no_digit()
            && self.proving.job.is_none()
    }

    /// A proof of that would be true, and of no use to anyone.
    pub(super) fn is_no_digit(&self) -> bool {
        let labels = self.models.current().model.labels();
        self.pad
            .reading
            .as_ref()
            .is_some_and(|reading| labels[reading.prediction.class] == NOT_A_DIGIT)
    }

    pub(super) fn prove(&mut self) {
        let Some(order) = self.order().filter(|_| self.can_prove()).map(Rc::new) else { return };
        let ticket = self.outbox.ticket();
        let backend = self.proving.backend;
        self.outbox.push(Effect::Prove(ticket, order.clone(), backend));
        self.proving.job = Some(Job { ticket, order, backend, stage: None });
        self.proving.ending = None;
        self.shared = None;
    }

    pub(super) fn cancel_proof(&mut self) {
        if self.proving.job.take().is_some() {
            self.outbox.push(Effect::StopProver);
            self.proving.prepared = None;
            self.heat.abandon_request();
            self.pad.loading = None;
            self.read_form_again();
            self.proving.ending = Some((Ending::Cancelled, self.order()));
            self.outbox.push(Effect::Focus("prove"));
        }
    }

    pub(super) fn finish_proof(&mut self, ticket: Ticket, outcome: Result<Finished, String>) {
        let Some(job) = self.proving.job.take_if(|job| job.ticket == ticket) else { return };
        let ending = match outcome {
            Ok(finished) => self.deliver(job, finished),
            Err(error) => Ending::Failed(error),
        };
        self.proving.ending = Some((ending, self.order()));
    }

    fn deliver(&mut self, job: Job, Finished { label, contents, timing }: Finished) -> Ending {
        let timing = Rc::new(timing);
        self.proving.timings.retain(|(asked, _)| *asked != job.backend);
        self.proving.timings.push((job.backend, timing.clone()));

        let record = self.keep_proof(label, contents);
        if self.order().as_ref() != Some(&job.order) {
            return Ending::Overtaken { is_kept: self.history.is_saved(&record) };
        }
        self.shared = Some(Shared { record, order: Some(job.order), is_revealed: false });
        self.outbox.push(Effect::Focus("copy"));
        Ending::Proved(timing)
    }

    pub(super) fn forget_outdated_status(&mut self) {
        let order = self.order();
        let is_pen_down = self.pad.is_pen_down;
        // Someone who is still drawing has not had time to read where their proof went.
        match &mut self.proving.ending {
            Some((Ending::Overtaken { .. }, then)) if is_pen_down => *then = order,
            ending => _ = ending.take_if(|(_, then)| *then != order),
        }
    }

    pub(super) fn prepare_prover(&mut self) {
        let model = self.models.current().clone();
        let Proving { variant, backend, .. } = self.proving;
        let wanted = Some((model.clone(), variant, backend));
        if self.proving.prepared != wanted {
            self.proving.prepared = wanted;
            self.outbox.push(Effect::Prepare(model, variant, backend));
        }
    }
}
