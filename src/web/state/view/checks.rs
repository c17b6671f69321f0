//! The verdict. Only what an accepted proof proves is ever shown as fact.

use super::{
    super::{
        State, Trusted,
        checks::{Acceptance, Check, Outcome},
        notice::sentence,
    },
    Content, Node, Picture, View,
    advice::{Advice, FAILED},
    attestation, challenges, models, row,
};
use crate::{
    input::InputKind,
    model::Model,
    text,
    verifier::{Accepted, Cause, Finding},
};

pub(super) fn all(state: &State, view: &mut View) {
    let checks = &state.checks;
    view.set("pasted", Content::Value(checks.typed.clone()));
    let Some(check) = checks.current() else { return };
    if checks.all.len() > 1 {
        files(state, view);
    }
    view.show("verdict");
    view.text("verdict-title", title(state, check));
    view.text("verdict-file", &file_names(check));
    if let Some(data_state) = data_state(state, check) {
        view.attribute("verdict", "data-state", data_state);
    }
    match &check.outcome {
        Outcome::Waiting => progress(None, view),
        Outcome::Running { seconds, .. } => progress(Some(*seconds), view),
        Outcome::Accepted(acceptance) => {
            if let Some(trusted) = &check.model {
                accepted(state, trusted, acceptance, view);
            }
            view.show_if("checked-alone", check.question.ignore_opening);
        }
        Outcome::Refused(refusal) => refused(&refusal.cause.into(), &refusal.reason, view),
        Outcome::Failed(error) => refused(&FAILED, error, view),
        Outcome::Unusable(text) => refused(&Advice { text, ..Cause::NotAProof.into() }, "", view),
    }
}

fn files(state: &State, view: &mut View) {
    let all = &state.checks.all;
    let row = |(index, check): (usize, &Check)| {
        let names = file_names(check);
        let words = vec![Node::text("bdi", &names), Node::text("small", title(state, check))];
        let button = Node::button("Details", "select-check", &index.to_string())
            .labelled(&format!("Details of {names}"))
            .with("aria-pressed", &(index == state.checks.selected).to_string());
        Node::row(words, vec![button])
            .with("data-outcome", data_state(state, check).unwrap_or("pending"))
    };
    let done = all.iter().filter(|check| !check.is_pending()).count();
    let valid = all.iter().filter(|check| data_state(state, check) == Some("accepted")).count();
    let heading = if done < all.len() {
        format!("Checked {done} of {}…", all.len())
    } else {
        format!("Valid: {valid} of {}", all.len())
    };
    view.show("files-section");
    view.text("files-heading", &heading);
    view.children("files", all.iter().enumerate().map(row).collect());
}

fn file_names(check: &Check) -> String {
    match (check.name.as_str(), &check.opening_name) {
        (name, None) => name.to_owned(),
        ("", Some(opening)) => format!("The link, with {opening}"),
        (name, Some(opening)) => format!("{name}, with {opening}"),
    }
}

fn title(state: &State, check: &Check) -> &'static str {
    match &check.outcome {
        Outcome::Waiting | Outcome::Running { .. } => "Checking the proof…",
        Outcome::Accepted(acceptance) => grade(state, &acceptance.accepted).1,
        Outcome::Refused(refusal) => Advice::from(refusal.cause).title,
        Outcome::Failed(_) => FAILED.title,
        Outcome::Unusable(_) => Advice::from(Cause::NotAProof).title,
    }
}

fn data_state(state: &State, check: &Check) -> Option<&'static str> {
    match &check.outcome {
        Outcome::Waiting | Outcome::Running { .. } => None,
        Outcome::Accepted(acceptance) => Some(grade(state, &acceptance.accepted).0),
        _ => Some("rejected"),
    }
}

/// A true proof's state and title.
fn grade(state: &State, accepted: &Accepted) -> (&'static str, &'static str) {
    if !accepted.sealed {
        ("unsealed", "Valid, but unsealed")
    } else if attestation::doubt(state, accepted).is_some() {
        ("unvouched", "Valid, but no trusted issuer vouches for it")
    } else if accepted.signed.is_some() {
        ("accepted", "Valid, and a trusted issuer vouches for it")
    } else {
        ("accepted", "This proof is valid")
    }
}

fn progress(seconds: Option<u32>, view: &mut View) {
    view.show("checking");
    if let Some(seconds @ 1..) = seconds {
        let text = format!("{seconds} s so far. A large model or many inputs can take minutes.");
        view.text("checking-time", &text);
    }
}

fn refused(advice: &Advice, reason: &str, view: &mut View) {
    view.attribute("verdict", "data-cause", advice.name);
    view.text("verdict-text", advice.text);
    view.text("verdict-reason", &sentence(reason));
    if let Some(button) = advice.button {
        view.show(button);
    }
}

fn accepted(state: &State, trusted: &Trusted, acceptance: &Acceptance, view: &mut View) {
    let Acceptance { accepted, standing, thresholds } = acceptance;
    let model = &trusted.model;
    view.show("facts");
    summary(model, accepted, view);
    attestation::verdict(state, accepted, view);
    challenges::reply(state, standing, view);
    view.children("fact-label", answers(accepted));
    view.text("fact-model", &models::name(trusted));
    view.text("fact-message", &accepted.message);
    view.show_if("no-message", accepted.message.is_empty());

    let Some(finding) = accepted.finding() else { return };
    if let (Some(scores), None) = (&finding.scores, finding.value) {
        let amounts: Vec<_> = match model.readout().probabilities(scores) {
            Some(probabilities) => probabilities.into_iter().map(text::percent).collect(),
            None => scores.iter().map(u32::to_string).collect(),
        };
        let named = |(amount, label)| format!("{label}: {amount}");
        let scores: Vec<_> = amounts.iter().zip(model.labels()).map(named).collect();
        view.show("fact-scores-row");
        view.text("fact-scores", &scores.join(", "));
    }
    if let Some(fingerprint) = &finding.fingerprint {
        view.show("fact-seal-row");
        view.text("fact-seal", fingerprint);
    }
    let Some(input) = &accepted.input else { return view.show("still-private") };
    view.show("opened");
    view.text("opened-label", &finding.result);
    if let Some(cells) = &accepted.row {
        view.children("opened-row", row::table(cells));
    }
    if let Some(thresholds) = thresholds {
        view.set("opened-picture", Content::Picture(Picture::of_input(model, input)));
        view.set("opened-thresholds", Content::Picture(thresholds.clone()));
    }
}

fn summary(model: &Model, accepted: &Accepted, view: &mut View) {
    let thing = match model.input() {
        InputKind::Drawing => "drawing",
        InputKind::Picture { .. } => "picture",
        InputKind::Table(_) => "row",
    };
    let text = match (accepted.sealed, accepted.claims.len()) {
        (true, 1) => {
            format!("Whoever made it has a {thing} that the model below reads as the answer below.")
        }
        (true, count) => format!(
            "Whoever made it has {count} {thing}s that the model below reads as the answers below."
        ),
        (false, _) => format!(
            "It shows only that some {thing} gets this answer. It is tied to none, so none can \
             ever be revealed."
        ),
    };
    view.text("verdict-text", &text);
    if !accepted.repeated_seals.is_empty() {
        let warning =
            format!("Some seals appear more than once, so not all the {thing}s are different.");
        view.text("verdict-reason", &warning);
    }
}

/// Each result that is claimed, and in an aggregate, how often.
fn answers(accepted: &Accepted) -> Vec<Node> {
    // A map would add its code to the download.
    let mut counts: Vec<(&Finding, usize)> = Vec::new();
    for claim in &accepted.claims {
        // Classes are in their order. Values are too many to count, so only neighbours are.
        let place = counts.partition_point(|(earlier, _)| earlier.class <= claim.class);
        match counts[..place].last_mut() {
            Some((same, count)) if same.result == claim.result => *count += 1,
            _ => counts.insert(place, (claim, 1)),
        }
    }
    let mut answers = Vec::new();
    for (Finding { result, .. }, count) in counts {
        answers.push(Node::text("bdi", result));
        if accepted.claims.len() > 1 {
            answers.push(Node::text("small", &format!("× {count}")));
        }
    }
    answers
}
