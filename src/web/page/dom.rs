//! Small steps on the document. The markup is ours, so a missing element is a bug, not an error.

use js_sys::{Object, Reflect};
use wasm_bindgen::{convert::FromWasmAbi, prelude::*};
use web_sys::{Document, Element, EventTarget, Window};

#[wasm_bindgen]
extern "C" {
    /// An element, for two methods whose options web-sys would need more features for.
    type Movable;
    #[wasm_bindgen(method, js_name = scrollIntoView)]
    fn scroll_into_view(element: &Movable, options: &Object);
    #[wasm_bindgen(method)]
    fn focus(element: &Movable, options: &Object);
}

pub(super) fn window() -> Window {
    web_sys::window().unwrap_throw()
}

pub(super) fn document() -> Document {
    window().document().unwrap_throw()
}

pub(super) fn by_id<T: JsCast>(id: &str) -> T {
    document().get_element_by_id(id).expect_throw(id).unchecked_into()
}

pub(super) fn show(id: &str, is_shown: bool) {
    _ = by_id::<Element>(id).toggle_attribute_with_force("hidden", !is_shown);
}

/// What is in a text field or chosen in a list.
pub(super) fn value(element: &Element) -> String {
    Reflect::get(element, &"value".into())
        .ok()
        .and_then(|value| value.as_string())
        .unwrap_or_default()
}

pub(super) fn is_text_field(element: &Element) -> bool {
    element.matches("textarea, input[type=text]").unwrap_or(false)
}

/// Scrolls no further than it must.
pub(super) fn scroll_to(element: &Element) {
    element.unchecked_ref::<Movable>().scroll_into_view(&object("block", &"nearest".into()));
}

/// Leaves the page where it is.
pub(super) fn focus(element: &Element) {
    element.unchecked_ref::<Movable>().focus(&object("preventScroll", &true.into()));
}

pub(super) fn on<E: FromWasmAbi + 'static>(
    target: &EventTarget,
    event: &str,
    handler: impl Fn(E) + 'static,
) {
    let handler = Closure::<dyn Fn(E)>::new(handler).into_js_value();
    target.add_event_listener_with_callback(event, handler.unchecked_ref()).unwrap_throw();
}

/// An object with one field.
pub(super) fn object(field: &str, value: &JsValue) -> Object {
    let object = Object::new();
    _ = Reflect::set(&object, &field.into(), value);
    object
}
