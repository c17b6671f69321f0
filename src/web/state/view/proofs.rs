//! The visitor's own proofs. Each is described from its record alone, never from the form.

use super::{
    super::{State, Tab, history::Record, models::Origin, sharing::Shared},
    Content, Node, Picture, View,
};

/// The one share box lies under the form, unless a row of the history holds it. It must be back
/// there before that row goes, or it would leave the document too.
pub(super) fn place_share_box(state: &State, view: &mut View) {
    let is_past = state.shared.as_ref().is_some_and(|shared| shared.order.is_none());
    if !is_past || state.tab != Tab::Draw {
        view.set("prove-card", Content::Holds("result"));
    }
}

pub(super) fn all(state: &State, view: &mut View) {
    if let Some(shared) = &state.shared {
        share_box(state, shared, view);
    }

    let history = &state.history;
    view.show(if history.is_empty() { "no-history" } else { "some-history" });
    view.show_if("export", !history.is_empty());
    view.show_if("delete-all", !history.is_empty());
    view.show_if("more-history", history.has_more());
    view.show_if("history-unsaved", !history.unsaved.is_empty());
    view.children("history", history.listed.iter().map(|record| row(state, record)).collect());
}

fn share_box(state: &State, shared: &Shared, view: &mut View) {
    let record = &shared.record;
    let statement = record.contents.proof.statement();
    let site = state.browser.site();
    view.show("result");
    view.text("result-label", &label(state, record));
    view.attribute("link", "href", &record.link(&site));
    view.show_if("share", state.browser.can_share_links());
    view.show_if("share-file", state.browser.can_share_files());
    view.show_if("result-unsaved", !state.history.is_saved(record));

    let model = state.models.find(&statement.model.to_string());
    let is_known_to_all = model.is_some_and(|model| !matches!(model.origin, Origin::Loaded(_)));
    view.show_if("result-needs-model", !is_known_to_all);
    view.show_if("result-scores", statement.claims.iter().any(|claim| claim.scores.is_some()));
    view.show_if("result-has-message", !statement.message.is_empty());
    view.text("result-message", &statement.message);
    if let Some(attestation) = &statement.attestation {
        view.show("result-attested");
        view.text("result-subject", &attestation.terms.subject);
    }
    let seal = record.contents.proof.first_seal().map(|seal| seal.fingerprint());
    view.text("result-seal", seal.as_deref().unwrap_or("none: this proof is unsealed"));

    view.show_if("secrets", record.contents.opening.is_some());
    if shared.is_revealed {
        view.show("revealed");
        view.attribute("reveal-link", "href", &record.reveal_link(&site));
    }
}

fn row(state: &State, record: &Record) -> Node {
    let Record { name, when, contents, .. } = record;
    let statement = contents.proof.statement();
    let mut thumbnail = Node::text("i", "");
    if let Some(trusted) = state.models.find(&statement.model.to_string())
        && let Some(opening) = &contents.opening
        && !trusted.reads_rows()
    {
        let picture = Picture::of_input(&trusted.model, opening.input());
        thumbnail = Node::new("canvas", Content::Picture(picture));
    }

    let mut words = vec![
        Node::text("bdi", &label(state, record)),
        Node::text("small", when),
        Node::text("small", &statement.message).with("class", "excerpt"),
    ];
    if !state.history.is_saved(record) {
        words.push(Node::text("strong", "Not kept"));
    }

    let is_open = state.shared.as_ref().is_some_and(|shared| shared.is_in_row(name));
    let toggle = if is_open { "Hide" } else { "Show" };
    let buttons = vec![
        Node::button(toggle, "show-proof", name).labelled(&format!("{toggle} the proof of {when}")),
        Node::button("Delete", "delete-proof", name)
            .labelled(&format!("Delete the proof of {when}")),
    ];
    let words = Node::around("div", words).with("class", "words");
    let mut row = Node::around("li", vec![thumbnail, words, Node::around("span", buttons)]);
    if is_open {
        row.contents.push(Content::Holds("result"));
    }
    row
}

fn label(state: &State, record: &Record) -> String {
    match record.label.as_str() {
        "" => state.label_of(&record.contents).unwrap_or("another model's answer".into()),
        label => label.to_owned(),
    }
}
