//! Makes the document match a view, touching only what has changed.

use super::{
    dom::{self, by_id, document, window},
    paint,
};
use crate::web::state::{Content, Node, View};
use js_sys::Reflect;
use std::{borrow::Cow, mem::discriminant};
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{Element, HtmlInputElement};

pub(super) fn update(old: &View, new: &View) {
    let focused = document().active_element();
    let is_dropped = |(id, content): &&(Cow<'_, str>, Content)| {
        !new.0.iter().any(|(other_id, other)| id == other_id && is_same_slot(content, other))
    };
    let dropped: Vec<_> = old.0.iter().filter(is_dropped).collect();
    if dropped.iter().any(|(_, content)| matches!(content, Content::Shown)) {
        hold_scroll_position();
    }
    for (id, content) in new.0.iter().filter(|entry| !old.0.contains(entry)) {
        apply(&by_id(id), content);
    }
    for (id, content) in dropped {
        // A form's field may have gone with its form.
        if let Some(element) = document().get_element_by_id(id) {
            undo(&element, content);
        }
    }
    // A button in a list that was built anew passes the focus on to its twin.
    if let Some(lost) = focused.filter(|element| !element.is_connected())
        && let Some(twin) = document().get_element_by_id(&lost.id())
    {
        dom::focus(&twin);
    }
}

/// Whether one would overwrite the other.
fn is_same_slot(one: &Content, other: &Content) -> bool {
    match (one, other) {
        (Content::Attribute(name, _), Content::Attribute(other_name, _)) => name == other_name,
        _ => discriminant(one) == discriminant(other),
    }
}

/// A page that got shorter would scroll, and move the pad under the pointer.
fn hold_scroll_position() {
    let scrolled = window().scroll_y().unwrap_or(0.0).ceil() as u32;
    if let Some(body) = document().body() {
        _ = body.style().set_property("min-height", &format!("calc({scrolled}px + 100dvh)"));
    }
}

fn apply(element: &Element, content: &Content) {
    match content {
        Content::Shown => _ = element.remove_attribute("hidden"),
        Content::Text(text) => element.set_text_content(Some(text)),
        Content::Attribute(name, value) => _ = element.set_attribute(name, value),
        Content::Value(value) => {
            // Writing what was just typed would move the caret.
            if dom::value(element) != *value {
                _ = Reflect::set(element, &"value".into(), &value.into());
            }
        }
        Content::Checked(is_checked) => {
            element.unchecked_ref::<HtmlInputElement>().set_checked(*is_checked);
        }
        Content::Children(nodes) => {
            // A new child may hold something that an old one has, so the old ones go last.
            let children: Vec<_> = nodes.iter().map(build).collect();
            element.set_text_content(None);
            for child in children {
                _ = element.append_child(&child);
            }
        }
        Content::Holds(id) => _ = element.append_child(&by_id::<Element>(id)),
        Content::Picture(picture) => paint::picture(element.unchecked_ref(), picture),
        Content::Pad(strokes, picture) => {
            paint::pad(element.unchecked_ref(), strokes, picture.as_ref());
        }
    }
}

fn undo(element: &Element, content: &Content) {
    match content {
        Content::Shown => _ = element.set_attribute("hidden", ""),
        Content::Text(_) => element.set_text_content(None),
        Content::Attribute(name, _) => _ = element.remove_attribute(name),
        Content::Children(_) => element.set_text_content(None),
        Content::Picture(_) | Content::Pad(..) => _ = paint::cleared(element.unchecked_ref()),
        Content::Value(_) | Content::Checked(_) | Content::Holds(_) => {}
    }
}

fn build(node: &Node) -> Element {
    let element = document().create_element(node.tag).unwrap_throw();
    for content in &node.contents {
        apply(&element, content);
    }
    element
}
