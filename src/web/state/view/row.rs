//! A table's row: the form for one, the bound on its answer, and how the model reads one.

use super::{
    super::{State, notice::sentence},
    Content, Node, View,
};
use crate::{
    input::{Feature, Schema, ShownCell, Unit},
    text::visible,
};

/// Nobody fills in more than this by hand.
const MOST_FIELDS: usize = 200;

/// What is typed is no part of a field's node, since a node that changes is built anew.
pub(super) fn form(state: &State, schema: &Schema, view: &mut View) {
    view.attribute("picture-file", "accept", ".csv,.tsv,.txt,.json,.jsonl,.xlsx,.credential");
    view.text("upload-text", "Upload a row or a credential");
    let read = &state.form.read;
    if state.pad.reading.is_some() {
        view.children("row-seen", table(&read.shown));
    }
    if schema.features.len() > MOST_FIELDS {
        return view.text(
            "row-hint",
            "This model has too many columns for a form. Upload a file with one row.",
        );
    }
    if state.pad.reading.is_none() {
        view.text(
            "row-hint",
            "The answer appears once each field that is not optional is filled in.",
        );
    }

    view.children("fields", schema.features.iter().enumerate().map(field).collect());
    for (number, (feature, cell)) in schema.features.iter().zip(&state.form.cells).enumerate() {
        let mut set =
            |part: &str, content| view.0.push((format!("{part}:{number}").into(), content));
        set("cell", Content::Value(cell.clone()));
        let fault = read.faults.iter().find(|(position, _)| *position == feature.column.position);
        if let Some((_, fault)) = fault.filter(|_| !cell.is_empty()) {
            set("cell", Content::Attribute("aria-invalid", "true".into()));
            set("fault", Content::Text(visible(&sentence(fault))));
        }
    }
}

fn field((number, feature): (usize, &Feature)) -> Node {
    let [id, fault_id] = ["cell", "fault"].map(|part| format!("{part}:{number}"));
    let is_required = feature.rules.is_required;
    let control = match (feature.encoding.categories(), &feature.rules.unit) {
        (Some(names), _) => {
            let mut options = vec![option(if is_required { "Choose…" } else { "(empty)" }, "")];
            options.extend(names.iter().map(|name| option(name, name)));
            Node::around("select", options)
        }
        (None, Unit::Date(_)) => Node::text("input", "").with("type", "date"),
        (None, _) => Node::text("input", "")
            .with("type", "text")
            .with("placeholder", &visible(&feature.kind())),
    };
    let label = vec![
        Node::text("bdi", &feature.column.title()),
        Node::text("small", if is_required { "" } else { " (optional)" }),
    ];
    let parts = vec![
        Node::around("label", label).with("for", &id),
        control.with("id", &id).with("aria-describedby", &fault_id),
        Node::text("small", "").with("id", &fault_id),
    ];
    Node::around("div", parts)
}

fn option(text: &str, value: &str) -> Node {
    Node::text("option", text).with("value", value)
}

pub(super) fn table(row: &[ShownCell]) -> Vec<Node> {
    let line = |cell: &ShownCell| {
        let title = Node::text("th", &cell.column).with("scope", "row");
        Node::around("tr", vec![title, Node::text("td", &cell.reading)])
    };
    row.iter().map(line).collect()
}

pub(super) fn bound(state: &State, view: &mut View) {
    view.show_if("bound", state.offers_bound());
    view.show_if("scores-choice", state.bound().is_none() && state.asked_bound().is_none());
    let Some(bound) = state.bound() else { return };
    view.show("bound-terms");
    let labels = state.models.current().model.labels();
    let has_classes = labels.len() > 1;
    view.show_if("bound-class-field", has_classes);
    let options = labels.iter().zip(["0", "1"]).map(|(label, class)| option(label, class));
    let options = options.enumerate().map(|(class, option)| {
        if class == bound.class { option.with("selected", "") } else { option }
    });
    view.children("bound-class", options.collect());
    view.attribute(
        "bound-limit",
        "placeholder",
        if has_classes { "Such as 5%" } else { "A number" },
    );
}
