//! Issuers, a held credential, and who vouches for a checked proof's input.

use super::{
    super::{State, credential::Progress},
    Node, View, row,
};
use crate::{
    attest::{Distrust, Issuer, Signed},
    verifier::Accepted,
};

/// People compare this much of a key.
const KEY_DIGITS: usize = 32;

pub(super) fn issuers(state: &State, view: &mut View) {
    let row = |issuer: &Issuer| {
        let words =
            vec![Node::text("bdi", &issuer.name), Node::text("small", &origin(state, issuer))];
        let forget = Node::button("Forget", "forget-issuer", &issuer.key.to_string())
            .labelled(&format!("Forget {}", issuer.name));
        Node::row(words, if state.issuers.is_of_site(issuer) { Vec::new() } else { vec![forget] })
    };
    view.children("issuers", state.issuers.trust.issuers.iter().map(row).collect());
}

/// Says whose choice an issuer was, since a verdict is worth no more than that.
fn origin(state: &State, issuer: &Issuer) -> String {
    let chooser = if state.issuers.is_of_site(issuer) { "this site" } else { "you" };
    format!("trusted by {chooser}; key {:.KEY_DIGITS$}", issuer.key)
}

/// Whoever has this key, which is in hexadecimal.
pub(super) fn name(state: &State, key: &str) -> String {
    match state.issuers.trust.find(key) {
        Some(issuer) => format!("{} ({})", issuer.name, origin(state, issuer)),
        None => format!("an issuer who is not among the trusted ones (key {key:.KEY_DIGITS$})"),
    }
}

fn terms(state: &State, signed: &Signed) -> Vec<Node> {
    let last_day = match &signed.expires {
        Some(date) if signed.is_expired => format!("{date}, which has passed"),
        Some(date) => date.clone(),
        None => "None".into(),
    };
    let subject = match signed.subject.as_str() {
        "" => Node::text("span", "None"),
        subject => Node::text("bdi", subject).with("class", "quote"),
    };
    let facts = [
        ("Signed by", Node::text("bdi", &name(state, &signed.issuer))),
        ("Subject", subject),
        ("Last day", Node::text("span", &last_day)),
    ];
    let fact = |(title, value)| {
        Node::around("div", vec![Node::text("dt", title), Node::around("dd", vec![value])])
    };
    facts.into_iter().map(fact).collect()
}

pub(super) fn credential(state: &State, view: &mut View) {
    let Some(held) = &state.credential else { return };
    view.show("credential");
    view.attribute("body", "data-credential", "");
    let words = match &held.progress {
        Progress::Read(read) => {
            view.children("credential-terms", terms(state, &read.signed));
            view.children("credential-row", row::table(&read.shown));
            "Your credential holds the input below. A proof from it shows the issuer and the subject, and can be linked to your other proofs from it."
        }
        Progress::AwaitsModel if state.models.are_all_here() => {
            view.show("load-model:credential");
            "Your credential is for a model that is not here."
        }
        _ => "Checking your credential…",
    };
    view.text("credential-text", words);
}

/// Why nobody vouches for an input. `None` if someone does, or if the question does not arise.
pub(super) fn doubt(state: &State, accepted: &Accepted) -> Option<Distrust> {
    let trust = &state.issuers.trust;
    let arises = accepted.signed.is_some() || !trust.issuers.is_empty();
    trust.voucher(accepted.signed.as_ref()).err().filter(|_| arises)
}

/// A stranger's subject could pass for a trusted one, so only a trusted issuer's terms are shown.
pub(super) fn verdict(state: &State, accepted: &Accepted, view: &mut View) {
    let doubt = doubt(state, accepted);
    let signed = accepted.signed.as_ref();
    if let Some(signed) = signed.filter(|_| doubt != Some(Distrust::OtherIssuer)) {
        view.children("fact-attestation", terms(state, signed));
    }
    view.show(if signed.is_some() && doubt.is_none() { "vouched-limits" } else { "plain-limits" });
    let Some(doubt) = doubt else { return };
    view.show("not-vouched");
    view.text("not-vouched", match doubt {
        Distrust::Unattested => "No issuer has signed its input, so its maker may have made that up.",
        Distrust::Expired => "A trusted issuer signed its input, but only until a day that has passed.",
        _ => "A signature is present, but not of an issuer who is trusted here. Anyone can sign, so its maker may have made the input up.",
    });
}
