//! The challenges that this browser has made, and the one that its visitor is answering.

use super::{Browser, Effect, Place, State, Tab, TypedBound, browser::Shelf, notice::sentence};
use crate::{
    challenge::{Challenge, ChallengeError, Demand, Reply},
    model::{Bound, BoundError},
    verifier::Accepted,
};

/// By nonce. A record's lines are the challenge's fragment, when it was made, and its first
/// answer's seal and time. Version 0.1.0 wrote only the first.
const ASKED: Shelf = Shelf("challenge");

/// A challenge of the visitor's own.
pub(super) struct Asked {
    pub(super) challenge: Challenge,
    /// Empty if it is not known.
    pub(super) made: String,
    pub(super) answer: Option<Answer>,
}

/// The first proof that answered a challenge, and when it was checked.
pub(super) struct Answer {
    seal: String,
    pub(super) time: String,
}

/// What a true proof was to the visitor's challenges, at the time when it was checked.
pub(super) struct Standing {
    pub(super) reply: Reply,
    /// The challenge that it names, as it was before this check.
    pub(super) asked: Option<Asked>,
    /// Whether that challenge's first answer was this very proof.
    pub(super) is_repeat: bool,
    /// Whether it was a first answer that the browser had no room to note down.
    pub(super) is_forgotten: bool,
}

impl Asked {
    fn load(browser: &dyn Browser, nonce: &str) -> Option<Self> {
        let record = ASKED.get(browser, nonce)?;
        let mut lines = record.split('\n');
        let challenge = Challenge::parse(lines.next()?).ok()?;
        let made = lines.next().unwrap_or_default().to_owned();
        let answer = lines.next().and_then(|line| line.split_once(' '));
        let answer = answer.map(|(seal, time)| Answer { seal: seal.into(), time: time.into() });
        Some(Self { challenge, made, answer })
    }

    fn store(&self, browser: &dyn Browser) -> bool {
        let mut record = format!("{}\n{}", self.challenge.fragment(), self.made);
        if let Some(Answer { seal, time }) = &self.answer {
            record += &format!("\n{seal} {time}");
        }
        ASKED.put(browser, self.challenge.nonce(), &record)
    }
}

/// The rest of the form for a challenge, as it is typed.
#[derive(Default)]
pub struct AskedTerms {
    /// Whether the limit is an upper one. `None` asks for no bound.
    pub is_upper: Option<bool>,
    pub limit: String,
    /// A trusted issuer's key, or else empty.
    pub issuer: String,
    pub subject: String,
}

#[derive(Default)]
pub(super) struct Challenges {
    /// Newest first.
    pub(super) asked: Vec<Asked>,
    is_fresh: bool,
    /// What the form asks for.
    class: usize,
    pub(super) note: String,
    pub(super) terms: AskedTerms,
    /// The nonce of the last challenge that the form made.
    last_made: Option<String>,
    /// Someone else's. It stays, whatever the tab, until the visitor leaves it.
    pub(super) received: Option<Result<Challenge, ChallengeError>>,
}

impl Challenges {
    pub(super) fn fill_form(&mut self, class: usize, note: String) {
        self.class = class;
        self.note = note;
    }

    pub(super) fn mark_stale(&mut self) {
        self.is_fresh = false;
    }

    pub(super) fn refresh(&mut self, browser: &dyn Browser) {
        if self.is_fresh {
            return;
        }
        self.is_fresh = true;
        self.asked.clear();
        for asked in ASKED.names(browser).iter().filter_map(|nonce| Asked::load(browser, nonce)) {
            let place = self.asked.partition_point(|other| other.made > asked.made);
            self.asked.insert(place, asked);
        }
    }

    /// Judges a true proof, and notes it down if it is a challenge's first answer.
    pub(super) fn judge(&mut self, browser: &dyn Browser, accepted: &Accepted) -> Standing {
        let mut asked = None;
        let reply = Reply::to(accepted, |nonce| {
            asked = Asked::load(browser, nonce);
            asked.as_ref().map(|asked| asked.challenge.clone())
        });
        let seal = accepted.claims[0].seal.clone().unwrap_or_default();
        let earlier = asked.as_ref().and_then(|asked| asked.answer.as_ref());
        let is_repeat = earlier.is_some_and(|answer| answer.seal == seal);

        let mut is_forgotten = false;
        if let (Reply::Answers, Some(Asked { challenge, made, answer: None })) = (reply, &asked) {
            let answer = Some(Answer { seal, time: browser.now() });
            let answered = Asked { challenge: challenge.clone(), made: made.clone(), answer };
            is_forgotten = !answered.store(browser);
            self.mark_stale();
        }
        Standing { reply, asked, is_repeat, is_forgotten }
    }

    fn find(&self, nonce: &str) -> Option<&Challenge> {
        let mut all = self.asked.iter().map(|asked| &asked.challenge);
        all.find(|challenge| challenge.nonce() == nonce)
    }
}

impl State {
    /// The class that the form asks for, which must be one of the current model's.
    pub(super) fn asked_class(&self) -> usize {
        self.challenges.class.min(self.models.current().model.classes() - 1)
    }

    /// What the form asks for, by the fields that it shows.
    fn demand(&self) -> Result<Demand, BoundError> {
        let AskedTerms { is_upper, limit, issuer, subject } = &self.challenges.terms;
        let readout = self.models.current().model.readout();
        let class = self.asked_class();
        let issuer = self.issuers.trust.find(issuer).map(|issuer| issuer.key);
        let subject =
            Some(subject.trim().to_owned()).filter(|text| issuer.is_some() && !text.is_empty());
        let mut demand =
            Demand { label: readout.labels()[class].clone(), issuer, subject, ..Demand::default() };

        let is_upper = is_upper.filter(|_| readout.has_margin());
        match (TypedBound { is_upper, class, limit: limit.clone() }).read(readout)? {
            Some(Bound { at_least, at_most, .. }) => {
                (demand.at_least, demand.at_most) = (at_least, at_most)
            }
            None if readout.is_value() => return Err(BoundError::NoLimit),
            None => {}
        }
        Ok(demand)
    }

    /// The challenge that the form made, for as long as the form still describes it.
    pub(super) fn challenge_just_made(&self) -> Option<&Challenge> {
        let challenge = self.challenges.find(self.challenges.last_made.as_ref()?)?;
        let model = &self.models.current().model;
        let is_as_asked = challenge.check(model).is_ok()
            && self.demand().as_ref() == Ok(challenge.demand())
            && challenge.note() == self.challenges.note.trim();
        is_as_asked.then_some(challenge)
    }

    pub(super) fn make_challenge(&mut self) {
        let model = &self.models.current().model;
        let demand = match self.demand() {
            Ok(demand) => demand,
            Err(error) => return self.notify(Place::Challenge, &sentence(&error.to_string())),
        };
        let make = |nonce| Challenge::new(model, demand, &self.challenges.note, nonce).ok();
        let Some(challenge) = self.browser.random().and_then(make) else {
            return self.notify(Place::Challenge, "This browser gives no random numbers.");
        };
        let asked = Asked { challenge, made: self.browser.now(), answer: None };
        if !asked.store(&*self.browser) {
            let problem = "This browser has no room to remember a challenge, so it could not \
                check the reply. Delete some proofs, or use another browser.";
            return self.notify(Place::Challenge, problem);
        }
        self.challenges.last_made = Some(asked.challenge.nonce().to_owned());
        self.challenges.mark_stale();
        self.challenges.refresh(&*self.browser);
        self.ask_to_persist();
        self.outbox.push(Effect::Focus("challenge-link"));
    }

    pub(super) fn copy_challenge(&mut self, nonce: Option<&str>) {
        let challenge = match nonce {
            Some(nonce) => self.challenges.find(nonce),
            None => self.challenge_just_made(),
        };
        if let Some(challenge) = challenge {
            let link = self.browser.site() + &challenge.fragment();
            self.outbox.push(Effect::Copy(Place::Challenge, link));
        }
    }

    pub(super) fn delete_challenge(&mut self, nonce: &str) {
        ASKED.remove(&*self.browser, nonce);
        self.challenges.mark_stale();
        self.outbox.push(Effect::Focus("ask-heading"));
    }

    pub(super) fn receive_challenge(&mut self, text: &str) {
        self.challenges.received = Some(Challenge::parse(text));
        self.follow_challenge();
        self.outbox.push(Effect::Scroll("challenge"));
    }

    /// Switches to the model that the received challenge is for, if that one is trusted.
    pub(super) fn follow_challenge(&mut self) {
        let Some(Ok(challenge)) = &self.challenges.received else { return };
        let found = self.models.all.iter().find(|known| challenge.check(&known.model).is_ok());
        if let Some(digest) = found.map(|trusted| trusted.digest.clone()) {
            self.models.switch_to(digest);
        }
    }

    /// The received challenge, if a proof made now could answer it.
    pub(super) fn challenge_to_answer(&self) -> Option<&Challenge> {
        let challenge = self.challenges.received.as_ref()?.as_ref().ok()?;
        challenge.check(&self.models.current().model).is_ok().then_some(challenge)
    }

    pub(super) fn leave_challenge(&mut self) {
        self.challenges.received = None;
        self.models.leave_earlier(&*self.browser);
        self.open_tab(Tab::Draw);
        self.outbox.push(Effect::Focus("draw-heading"));
    }
}
