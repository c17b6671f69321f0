//! The model in use, and the others that are trusted.

use super::{
    super::{State, Trusted, models::Origin},
    Node, View,
};

pub(super) fn all(state: &State, view: &mut View) {
    let current = state.models.current();
    view.text("model-name", &name(current));
    view.show_if("use-built-in", !current.is_built_in());

    let others = state
        .models
        .all
        .iter()
        .filter(|trusted| matches!(trusted.origin, Origin::Site | Origin::Loaded(_)));
    view.children("models", others.map(|trusted| row(trusted, trusted == current)).collect());
}

/// Says whose choice a model was, since a verdict is worth no more than that.
pub(super) fn name(trusted: &Trusted) -> String {
    let digest = &trusted.digest[..32];
    match &trusted.origin {
        Origin::BuiltIn => format!("The built-in digit model ({digest})"),
        Origin::Earlier => {
            format!("The earlier built-in model, which cannot answer “not a digit” ({digest})")
        }
        Origin::Site => format!("This site's own model, not a built-in one ({digest})"),
        Origin::Loaded(file) => {
            format!("Your own model file, not a built-in one: {file} ({digest})")
        }
    }
}

fn row(trusted: &Trusted, is_current: bool) -> Node {
    let title = match &trusted.origin {
        Origin::Loaded(file) => file,
        _ => "This site's model",
    };
    let mut words = vec![Node::text("bdi", title)];
    let mut buttons = Vec::new();
    if is_current {
        words.push(Node::text("small", "In use"));
    } else {
        buttons.push(
            Node::button("Use", "use-model", &trusted.digest).labelled(&format!("Use {title}")),
        );
    }
    if let Origin::Loaded(_) = trusted.origin {
        let forget = Node::button("Forget", "forget-model", &trusted.digest);
        buttons.push(forget.labelled(&format!("Forget {title}")));
    }
    Node::row(words, buttons)
}
