//! Making challenges, showing them, and saying what a proof is to them.

use super::{
    App,
    dom::{self, append, by_id, on_click, set_text, show},
    notify,
    storage::Shelf,
};
use crate::{
    challenge::{Challenge, ChallengeError, Reply},
    prover::random_bytes,
    verifier::Accepted,
};
use web_sys::{Element, HtmlInputElement};

/// By nonce, the challenge's fragment.
const ASKED: Shelf = Shelf("challenge");

impl App {
    pub(super) fn connect_challenges(&'static self) {
        dom::copy_on_click("copy-challenge", "challenge-link");
        on_click("make-challenge", || {
            if let Err(problem) = self.make_challenge() {
                notify(&problem);
            }
        });
    }

    fn make_challenge(&self) -> Result<(), String> {
        let nonce = random_bytes().map_err(|_| "This browser gives no random numbers.")?;
        let model = self.model.borrow();
        let label = &model.labels()[dom::value("challenge-class").parse().unwrap_or(0)];
        let challenge = Challenge::new(&model, label, &dom::value("challenge-note"), nonce)
            .map_err(|error| error.to_string())?;
        ASKED
            .put(challenge.nonce(), &challenge.fragment())
            .ok_or("This browser cannot remember a challenge, so it could not check the reply.")?;
        dom::set_attribute("challenge-link", "href", &(dom::site() + &challenge.fragment()));
        show("challenge-made", true);
        dom::focus("challenge-link");
        Ok(())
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
        let is_challenge = Challenge::is_in(fragment);
        let usable = Challenge::parse(fragment)
            .and_then(|challenge| challenge.check(&self.model.borrow()).map(|()| challenge));
        let problem = match usable {
            Ok(_) => "",
            Err(ChallengeError::Incomplete) => {
                "This challenge link is incomplete. Ask for it again."
            }
            Err(ChallengeError::OtherModel) => {
                "This challenge is for another model. Load that model's file to answer it."
            }
        };
        let challenge = usable.ok().filter(|_| is_challenge);

        let field = by_id::<HtmlInputElement>("message");
        if let Some(challenge) = &challenge {
            field.set_value(&challenge.message());
            set_text("challenge-label", challenge.label());
            set_text("challenge-words", challenge.note());
        } else if field.read_only() {
            field.set_value("");
        }
        field.set_read_only(challenge.is_some());
        show("challenge", is_challenge);
        show("challenge-task", challenge.is_some());
        set_text("challenge-problem", problem);
        is_challenge
    }
}

/// Says whether a true proof answers a challenge from this browser.
pub(super) fn show_reply(accepted: &Accepted) {
    let reply = Reply::to(accepted, |nonce| Challenge::parse(&ASKED.get(nonce)?).ok());
    let words = match reply {
        Reply::Unrelated if ASKED.names().is_empty() => return,
        Reply::Unrelated => "It does not answer any challenge of yours.",
        Reply::Unknown => {
            "Its message names a challenge that this browser did not make, so it shows nothing about when it was made."
        }
        Reply::OtherTerms => {
            "It does not answer your challenge: its message, model or sealing is not what you asked for."
        }
        Reply::Several => {
            "It does not answer your challenge: it holds several drawings, and you asked for one."
        }
        Reply::OtherClass => {
            "It does not answer your challenge: it is for another class than you asked for."
        }
        Reply::Answers => {
            "It answers your challenge: it has the class and message that you asked for, and was made after you asked."
        }
    };
    set_text("challenge-result", words);
    dom::set_attribute("challenge-result", "data-answers", &(reply == Reply::Answers).to_string());
}
