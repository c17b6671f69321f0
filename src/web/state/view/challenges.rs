//! Challenges: the one that was received, those that were made, and what a proof is to them.

use super::{
    super::{
        State,
        challenges::{Asked, Standing},
        notice::sentence,
    },
    Content, Node, View, attestation,
};
use crate::{
    challenge::{ChallengeError, Reply},
    input::NOT_A_DIGIT,
    text::quoted,
};

pub(super) fn received(state: &State, view: &mut View) {
    let Some(received) = &state.challenges.received else { return };
    view.show("challenge");
    let Some(challenge) = state.challenge_to_answer() else {
        let problem = match received {
            Err(ChallengeError::Incomplete) => {
                "This challenge link is incomplete. Ask for it again."
            }
            _ if !state.models.are_all_here() => "Looking for this challenge's model…",
            _ => "This challenge is for another model. Load that model's file to answer it.",
        };
        return view.text("challenge-problem", problem);
    };
    view.show("challenge-task");
    let demand = challenge.demand();
    view.text("challenge-label", &demand.describe());
    view.text("challenge-words", challenge.note());
    if let Some(key) = demand.issuer {
        let mut words = attestation::name(state, &key.to_string());
        if let Some(subject) = &demand.subject {
            words += &format!(", about {}", quoted(subject));
        }
        view.show("challenge-credential");
        view.text("challenge-signer", &words);
    }
    let signed = state.credential().map(|(_, read)| &read.signed);
    if let (Some(_), Err(distrust)) = (&state.pad.reading, demand.check_signed(signed)) {
        view.show("wrong-signer");
        view.text(
            "wrong-signer",
            &format!(
                "This proof would not answer the challenge. {}",
                sentence(&distrust.to_string())
            ),
        );
    }

    let labels = state.models.current().model.labels();
    let read_as = state.pad.reading.as_ref().map(|reading| &labels[reading.prediction.class]);
    // Half a digit is often another digit, so the warning waits for the pen to lift.
    if let Some(label) = read_as.filter(|label| {
        !demand.is_bound()
            && **label != demand.label
            && !state.pad.is_pen_down
            && !state.is_no_digit()
    }) {
        view.show("wrong-class");
        view.text("wrong-class-read", label);
        view.text("wrong-class-asked", &demand.label);
    }
    view.show_if("unsealed-reply", !state.proving.variant.sealed);
}

pub(super) fn asked(state: &State, view: &mut View) {
    let labels = state.models.current().model.labels();
    let option = |(class, label): (usize, &String)| {
        let option = Node::text("option", label).with("value", &class.to_string());
        if class == state.asked_class() { option.with("selected", "") } else { option }
    };
    view.children(
        "challenge-class",
        labels.iter().enumerate().filter(|(_, label)| *label != NOT_A_DIGIT).map(option).collect(),
    );
    view.set("challenge-note", Content::Value(state.challenges.note.clone()));
    asked_terms(state, view);
    if let Some(challenge) = state.challenge_just_made() {
        view.show("challenge-made");
        view.attribute("challenge-link", "href", &(state.browser.site() + &challenge.fragment()));
    }
    let rows = state.challenges.asked.iter().map(|asked| row(state, asked));
    view.children("challenges", rows.collect());
}

fn asked_terms(state: &State, view: &mut View) {
    let terms = &state.challenges.terms;
    if state.models.current().readout().has_margin() {
        view.show("challenge-bound");
        view.show_if("challenge-limit-field", terms.is_upper.is_some());
    }
    let trust = &state.issuers.trust;
    let mut options = vec![Node::text("option", "Nobody").with("value", "")];
    for issuer in &trust.issuers {
        let key = issuer.key.to_string();
        let option =
            Node::text("option", &format!("{} ({key:.8})", issuer.name)).with("value", &key);
        options.push(if key == terms.issuer { option.with("selected", "") } else { option });
    }
    view.children("challenge-issuer", options);
    view.show_if("challenge-issuer-field", !trust.issuers.is_empty());
    view.show_if("challenge-subject-field", trust.find(&terms.issuer).is_some());
}

fn row(state: &State, asked: &Asked) -> Node {
    let when = date(state, asked);
    let progress = match &asked.answer {
        Some(answer) => format!("Answer checked {}", state.browser.local_time(&answer.time)),
        None => "No answer yet".to_owned(),
    };
    let words = vec![
        Node::text("bdi", &asked.challenge.demand().describe()),
        Node::text("small", asked.challenge.note()).with("class", "excerpt"),
        Node::text("small", &format!("Asked {when}")),
        Node::text("small", &progress),
    ];
    let button = |text, action| {
        let label = format!("{text} the challenge asked {when}");
        Node::button(text, action, asked.challenge.nonce()).labelled(&label)
    };
    let buttons = vec![button("Copy", "copy-challenge"), button("Delete", "delete-challenge")];
    Node::row(words, buttons)
}

fn date(state: &State, asked: &Asked) -> String {
    match asked.made.as_str() {
        "" => "on a date that was not kept".to_owned(),
        made => format!("on {}", state.browser.local_time(made)),
    }
}

/// Says whether a true proof answers a challenge from this browser, and which.
pub(super) fn reply(state: &State, standing: &Standing, view: &mut View) {
    let mut words = String::from(match standing.reply {
        Reply::Unrelated if state.challenges.asked.is_empty() => return,
        Reply::Unrelated => "It does not answer any challenge of yours.",
        Reply::Unknown => {
            "Its message names a challenge that this browser did not make, so it shows nothing \
             about when it was made. If you asked, open it in the browser that you asked from."
        }
        Reply::OtherTerms => {
            "It does not answer your challenge: its message, model or sealing is not what you \
             asked for. Ask again."
        }
        Reply::Several => {
            "It does not answer your challenge: it holds several inputs, and you asked for one. \
             Ask again."
        }
        Reply::OtherResult => {
            "It does not answer your challenge: it is for another class or bound than you asked \
             for. Ask again."
        }
        Reply::NotVouched(_) => "It does not answer your challenge:",
        Reply::Answers => "It answers your challenge, so it was made after you asked.",
    });
    if let Reply::NotVouched(distrust) = standing.reply {
        words += &format!(" {distrust}.");
    }
    let answers = standing.reply == Reply::Answers;
    let mut is_fresh = answers;
    if let Some(asked) = &standing.asked {
        view.show("challenge-named");
        view.text("challenge-named-label", &asked.challenge.demand().describe());
        view.text("challenge-named-date", &date(state, asked));
        if let Some(answer) = asked.answer.as_ref().filter(|_| answers) {
            let what = if standing.is_repeat { "this same proof" } else { "another proof" };
            let time = state.browser.local_time(&answer.time);
            words +=
                &format!(" But it was answered before, by {what}, which you checked on {time}.");
            is_fresh = false;
        }
        if standing.is_forgotten {
            words += " This browser has no room to note answers, so there may have been others.";
            is_fresh = false;
        }
        if answers && asked.made.is_empty() {
            words += " Neither that challenge's date nor its earlier answers were kept.";
            is_fresh = false;
        } else if answers && state.challenges.asked.iter().any(|other| other.made > asked.made) {
            words += " You have made a newer challenge since, which it does not answer.";
            is_fresh = false;
        }
    }
    view.show("reply");
    view.text("challenge-result", &words);
    view.attribute("challenge-result", "data-answers", &answers.to_string());
    view.attribute("reply", "data-fresh", &is_fresh.to_string());
}
