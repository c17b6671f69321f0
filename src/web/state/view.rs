//! What is shown, as plain data about the elements of www/index.html.
//!
//! A view is whole. An element that it leaves out goes back to how the markup has it, which is
//! hidden and empty, so nothing that an earlier view said can linger.

mod advice;
mod attestation;
mod challenges;
mod checks;
mod draw;
mod models;
mod picture;
mod proofs;
mod row;

use super::{State, Tab};
use crate::{input::Stroke, text::visible};
pub use picture::Picture;
use std::borrow::Cow;

/// Each element's id, with one thing about it.
#[derive(Default)]
pub struct View(pub Vec<(Cow<'static, str>, Content)>);

/// One thing about an element.
#[derive(PartialEq)]
pub enum Content {
    Shown,
    /// Never markup.
    Text(String),
    Attribute(&'static str, String),
    /// Of a text field or a list.
    Value(String),
    Checked(bool),
    Children(Vec<Node>),
    /// The element with this id belongs at the end of this one.
    Holds(&'static str),
    Picture(Picture),
    /// What the pad's canvas shows.
    Pad(Vec<Stroke>, Option<Picture>),
}

/// An element that the markup lacks.
#[derive(PartialEq)]
pub struct Node {
    pub tag: &'static str,
    pub contents: Vec<Content>,
}

impl View {
    fn set(&mut self, id: &'static str, content: Content) {
        self.0.push((id.into(), content));
    }

    fn show(&mut self, id: &'static str) {
        self.set(id, Content::Shown);
    }

    fn show_if(&mut self, id: &'static str, is_shown: bool) {
        if is_shown {
            self.show(id);
        }
    }

    fn text(&mut self, id: &'static str, text: &str) {
        self.set(id, Content::Text(visible(text)));
    }

    fn attribute(&mut self, id: &'static str, name: &'static str, value: &str) {
        self.set(id, Content::Attribute(name, value.to_owned()));
    }

    fn children(&mut self, id: &'static str, children: Vec<Node>) {
        self.set(id, Content::Children(children));
    }
}

impl Node {
    fn new(tag: &'static str, content: Content) -> Self {
        Self { tag, contents: vec![content] }
    }

    fn text(tag: &'static str, text: &str) -> Self {
        Self::new(tag, Content::Text(visible(text)))
    }

    fn around(tag: &'static str, children: Vec<Self>) -> Self {
        Self::new(tag, Content::Children(children))
    }

    /// A row of a list.
    fn row(words: Vec<Self>, buttons: Vec<Self>) -> Self {
        let words = Self::around("div", words).with("class", "words");
        Self::around("li", vec![words, Self::around("span", buttons)])
    }

    /// A button in a list. Its id lets it keep the focus when the list is built anew.
    fn button(text: &str, action: &str, subject: &str) -> Self {
        Self::text("button", text).with("id", &format!("{action}:{subject}"))
    }

    fn with(mut self, name: &'static str, value: &str) -> Self {
        self.contents.push(Content::Attribute(name, value.to_owned()));
        self
    }

    /// For those who hear a button without seeing its row.
    fn labelled(self, label: &str) -> Self {
        self.with("aria-label", &visible(label))
    }
}

impl State {
    /// All that the page shows now.
    pub fn view(&self) -> View {
        let mut view = View::default();
        for link in ["draw-tab", "make-own"] {
            view.attribute(link, "href", &self.fragment_of(Tab::Draw));
        }
        let checked = self.checks.current().and_then(|check| check.model.as_ref());
        // The markup has words for both kinds of input, and its style sheet shows one.
        if checked.unwrap_or(self.models.current()).reads_rows() {
            view.attribute("body", "data-input", "row");
        }
        view.text("draw-tab", if self.reads_rows() { "Fill in" } else { "Draw" });
        proofs::place_share_box(self, &mut view);
        match self.tab {
            Tab::Draw => {
                view.show("draw-view");
                view.attribute("draw-tab", "aria-current", "page");
                challenges::received(self, &mut view);
                attestation::credential(self, &mut view);
                draw::all(self, &mut view);
                proofs::all(self, &mut view);
            }
            Tab::Check => {
                view.show("verify-view");
                view.attribute("verify-tab", "aria-current", "page");
                checks::all(self, &mut view);
            }
        }
        challenges::asked(self, &mut view);
        models::all(self, &mut view);
        attestation::issuers(self, &mut view);
        if let Some(notice) = &self.notice {
            view.text(notice.place.id(), &notice.text);
        }
        view
    }
}
