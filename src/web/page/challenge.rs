//! Challenges: a request for a proof whose message holds a nonce that only the asker has seen.

use super::{
    App,
    dom::{self, append, by_id, on_click, set_text, show},
    notify,
    storage::Shelf,
};
use crate::{format::Digest, prover::random_bytes, verifier::Accepted};
use wasm_bindgen::UnwrapThrowExt;
use web_sys::{Element, HtmlInputElement, UrlSearchParams};

/// By nonce, the challenge's fragment.
const ASKED: Shelf = Shelf("challenge");
const NONCE_DIGITS: usize = 32;
const MARK: &str = "[challenge ";

struct Challenge {
    nonce: String,
    model: String,
    label: String,
    note: String,
}

impl Challenge {
    fn parse(fragment: &str) -> Option<Self> {
        let fields = UrlSearchParams::new_with_str(fragment.strip_prefix('#')?).ok()?;
        // The nonce comes last, so that a link that has been cut short lacks it.
        let nonce = fields
            .get("nonce")?
            .get(..NONCE_DIGITS)
            .filter(|nonce| nonce.bytes().all(|b| b.is_ascii_hexdigit()))?
            .to_owned();
        Some(Self {
            nonce,
            model: fields.get("model")?,
            label: fields.get("challenge")?,
            note: fields.get("message")?,
        })
    }

    fn fragment(&self) -> String {
        let fields = UrlSearchParams::new().unwrap_throw();
        for (name, value) in [
            ("challenge", &self.label),
            ("message", &self.note),
            ("model", &self.model),
            ("nonce", &self.nonce),
        ] {
            fields.append(name, value);
        }
        format!("#{}", fields.to_string())
    }

    /// The message that a reply must have.
    fn message(&self) -> String {
        format!("{} {MARK}{}]", self.note, self.nonce).trim_start().to_owned()
    }
}

impl App {
    pub(super) fn connect_challenges(&'static self) {
        dom::copy_on_click("copy-challenge", "challenge-link");
        on_click("make-challenge", || {
            let Ok(random) = random_bytes() else {
                return notify("This browser gives no random numbers.");
            };
            let (model, class) =
                (self.model.borrow(), dom::value("challenge-class").parse().unwrap_or(0));
            let challenge = Challenge {
                nonce: format!("{:.NONCE_DIGITS$}", Digest(random)),
                model: format!("{:.32}", model.digest()),
                label: model.labels()[class].clone(),
                note: dom::value("challenge-note").trim().to_owned(),
            };
            if ASKED.put(&challenge.nonce, &challenge.fragment()).is_none() {
                return notify(
                    "This browser cannot remember a challenge, so it could not check the reply.",
                );
            }
            dom::set_attribute("challenge-link", "href", &(dom::site() + &challenge.fragment()));
            show("challenge-made", true);
            dom::focus("challenge-link");
        });
    }

    pub(super) fn offer_challenges(&self) {
        let list = dom::emptied("challenge-class");
        for (class, label) in self.model.borrow().labels().iter().enumerate() {
            _ = append::<Element>(&list, "option", label)
                .set_attribute("value", &class.to_string());
        }
        show("challenge-made", false);
    }

    /// Shows the challenge in a fragment, if there is one, and fixes the message to answer it.
    pub(super) fn show_challenge(&self, fragment: &str) -> bool {
        let (is_challenge, field) =
            (fragment.starts_with("#challenge="), by_id::<HtmlInputElement>("message"));
        let model = self.model.borrow();
        let challenge = Challenge::parse(fragment).filter(|_| is_challenge);
        let problem = match &challenge {
            None => "This challenge link is incomplete. Ask for it again.",
            Some(challenge)
                if challenge.model != format!("{:.32}", model.digest())
                    || !model.labels().contains(&challenge.label) =>
            {
                "This challenge is for another model. Load that model's file to answer it."
            }
            Some(_) => "",
        };
        let challenge = challenge.filter(|_| problem.is_empty());
        if challenge.is_some() || field.read_only() {
            field.set_value(&challenge.as_ref().map(Challenge::message).unwrap_or_default());
        }
        field.set_read_only(challenge.is_some());
        show("challenge", is_challenge);
        show("challenge-task", challenge.is_some());
        set_text("challenge-problem", problem);
        if let Some(Challenge { label, note, .. }) = &challenge {
            set_text("challenge-label", label);
            set_text("challenge-words", note);
        }
        is_challenge
    }
}

/// Whether a true proof answers a challenge from this browser, and the words to say so.
pub(super) fn judge(accepted: &Accepted) -> Option<(bool, &'static str)> {
    let nonce = accepted.message.rsplit_once(MARK).and_then(|(_, rest)| rest.get(..NONCE_DIGITS));
    let Some(nonce) = nonce else {
        return (!ASKED.names().is_empty())
            .then_some((false, "It does not answer any challenge of yours."));
    };
    Some(match ASKED.get(nonce).and_then(|fragment| Challenge::parse(&fragment)) {
        None => (
            false,
            "Its message names a challenge that this browser did not make, so it shows nothing about when it was made.",
        ),
        Some(asked)
            if asked.message() != accepted.message
                || !accepted.model.starts_with(&asked.model)
                || !accepted.sealed =>
        {
            (
                false,
                "It does not answer your challenge: its message, model or sealing is not what you asked for.",
            )
        }
        Some(asked) if accepted.claims.iter().any(|claim| claim.label != asked.label) => (
            false,
            "It does not answer your challenge: it is for another class than you asked for.",
        ),
        Some(_) => (
            true,
            "It answers your challenge: it has the class and message that you asked for, and was made after you asked.",
        ),
    })
}
