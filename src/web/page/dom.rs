//! Small steps on the document. The markup is ours, so a missing element is a bug, not an error.

use crate::{input::InputKind, text::visible};
use js_sys::{Array, Object, Promise, Reflect, Uint8Array};
use wasm_bindgen::{Clamped, convert::FromWasmAbi, prelude::*};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    CanvasRenderingContext2d, Element, Event, EventTarget, File, FilePropertyBag,
    HtmlAnchorElement, HtmlCanvasElement, HtmlElement, HtmlInputElement, HtmlTextAreaElement,
    ImageData, Url, Window,
};

// Each of these is missing in some browsers, and outside secure contexts.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    fn write_text(text: &str) -> Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_namespace = navigator, js_name = canShare)]
    fn navigator_can_share(data: &Object) -> Result<bool, JsValue>;
    #[wasm_bindgen(catch, js_namespace = navigator, js_name = share)]
    fn navigator_share(data: &Object) -> Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_namespace = ["navigator", "serviceWorker"])]
    fn register(script: &str) -> Result<Promise, JsValue>;
}

pub(super) fn window() -> Window {
    web_sys::window().unwrap_throw()
}

pub(super) fn by_id<T: JsCast>(id: &str) -> T {
    window()
        .document()
        .and_then(|document| document.get_element_by_id(id))
        .expect_throw(id)
        .unchecked_into()
}

/// Adds an element with some text to the end of `parent`.
pub(super) fn append<T: JsCast>(parent: &Element, tag: &str, text: &str) -> T {
    let element = window().document().unwrap_throw().create_element(tag).unwrap_throw();
    element.set_text_content(Some(&visible(text)));
    parent.append_child(&element).unwrap_throw().unchecked_into()
}

/// An element, with all that was in it removed.
pub(super) fn emptied(id: &str) -> Element {
    set_text(id, "");
    by_id(id)
}

pub(super) fn set_text(id: &str, text: &str) {
    let (element, text) = (by_id::<Element>(id), visible(text));
    // A screen reader would announce the same text again.
    if text.is_empty() || element.text_content().as_ref() != Some(&text) {
        element.set_text_content(Some(&text));
    }
}

pub(super) fn set_attribute(id: &str, name: &str, value: &str) {
    by_id::<Element>(id).set_attribute(name, value).unwrap_throw();
}

pub(super) fn remove_attribute(id: &str, name: &str) {
    by_id::<Element>(id).remove_attribute(name).unwrap_throw();
}

pub(super) fn show(id: &str, shown: bool) {
    by_id::<Element>(id).toggle_attribute_with_force("hidden", !shown).unwrap_throw();
}

pub(super) fn is_shown(id: &str) -> bool {
    !by_id::<Element>(id).has_attribute("hidden")
}

pub(super) fn enable(id: &str, enabled: bool) {
    by_id::<Element>(id).toggle_attribute_with_force("disabled", !enabled).unwrap_throw();
}

pub(super) fn is_checked(id: &str) -> bool {
    by_id::<HtmlInputElement>(id).checked()
}

/// What is in a text field or chosen in a list.
pub(super) fn value(id: &str) -> String {
    Reflect::get(&by_id::<Element>(id), &"value".into())
        .ok()
        .and_then(|value| value.as_string())
        .unwrap_or_default()
}

pub(super) fn focus(id: &str) {
    _ = by_id::<HtmlElement>(id).focus();
}

pub(super) fn is_in_text_field(event: &Event) -> bool {
    let is_text = |target: EventTarget| {
        target.has_type::<HtmlTextAreaElement>()
            || target.dyn_ref::<HtmlInputElement>().is_some_and(|input| input.type_() == "text")
    };
    event.target().is_some_and(is_text)
}

pub(super) fn on<E: FromWasmAbi + 'static>(
    target: &EventTarget,
    event: &str,
    handler: impl Fn(E) + 'static,
) {
    let handler = Closure::<dyn Fn(E)>::new(handler).into_js_value();
    target.add_event_listener_with_callback(event, handler.unchecked_ref()).unwrap_throw();
}

pub(super) fn on_click(id: &str, handler: impl Fn() + 'static) {
    on(&by_id::<Element>(id), "click", move |_: Event| handler());
}

/// Runs a task, and shows its error.
pub(super) fn spawn(task: impl Future<Output = Result<(), String>> + 'static) {
    spawn_local(async { task.await.unwrap_or_else(|error| super::notify(&error)) });
}

/// With a capital and a full stop, as the library's errors have neither.
pub(super) fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).chain((!text.is_empty() && !text.ends_with('.')).then_some('.')).collect()
}

/// This page's address, with no query or fragment.
pub(super) fn site() -> String {
    window()
        .location()
        .href()
        .unwrap_or_default()
        .split(['?', '#'])
        .next()
        .unwrap_or_default()
        .to_owned()
}

pub(super) fn forget_fragment() {
    let address = window().location().href().unwrap_or_default();
    push_address(address.split('#').next().unwrap_or_default());
}

/// Changes the address without routing.
pub(super) fn push_address(address: &str) {
    _ = window()
        .history()
        .and_then(|history| history.push_state_with_url(&JsValue::NULL, "", Some(address)));
}

pub(super) fn context(canvas: &HtmlCanvasElement) -> CanvasRenderingContext2d {
    canvas.get_context("2d").ok().flatten().unwrap_throw().unchecked_into()
}

/// Sizes a canvas to an input of `kind`, and fills it with one colour for each pixel.
pub(super) fn paint(
    canvas: &HtmlCanvasElement,
    kind: &InputKind,
    pixels: impl Iterator<Item = [u8; 4]>,
) {
    let [width, height, _] = kind.dimensions().map(|size| size as u32);
    canvas.set_width(width);
    canvas.set_height(height);
    let pixels: Vec<_> = pixels.flatten().collect();
    if let Ok(picture) =
        ImageData::new_with_u8_clamped_array_and_sh(Clamped(&pixels), width, height)
    {
        _ = context(canvas).put_image_data(&picture, 0.0, 0.0);
    }
}

pub(super) fn paint_input(canvas: &HtmlCanvasElement, kind: &InputKind, input: &[u8]) {
    let colour = |pixel: &[u8]| [pixel[0], pixel[1 % pixel.len()], pixel[2 % pixel.len()], 255];
    paint(canvas, kind, input.chunks_exact(kind.dimensions()[2]).map(colour));
}

pub(super) async fn read(file: &File) -> Result<Vec<u8>, String> {
    let buffer =
        JsFuture::from(file.array_buffer()).await.map_err(|_| "that file could not be read")?;
    Ok(Uint8Array::new(&buffer).to_vec())
}

pub(super) fn file(name: &str, bytes: &[u8]) -> File {
    let options = FilePropertyBag::new();
    options.set_type(if name.ends_with(".txt") {
        "text/plain"
    } else {
        "application/octet-stream"
    });
    File::new_with_u8_array_sequence_and_options(
        &Array::of1(&Uint8Array::from(bytes)),
        name,
        &options,
    )
    .unwrap_throw()
}

pub(super) fn download(name: &str, bytes: &[u8]) {
    let anchor = by_id::<HtmlAnchorElement>("download");
    _ = Url::revoke_object_url(&anchor.href());
    anchor.set_href(&Url::create_object_url_with_blob(&file(name, bytes)).unwrap_throw());
    anchor.set_download(name);
    anchor.click();
}

/// Makes a button copy an anchor's address.
pub(super) fn copy_on_click(button: &'static str, anchor: &'static str) {
    on_click(button, move || {
        let copying = write_text(&by_id::<HtmlAnchorElement>(anchor).href());
        spawn(async {
            let refused = |_| "this browser does not allow copying; use the link's own menu";
            JsFuture::from(copying.map_err(refused)?).await.map_err(refused)?;
            super::notify("Link copied");
            Ok(())
        });
    });
}

/// What Web Share takes, as an object with one field.
pub(super) struct Share(Object);

impl Share {
    pub(super) fn link(url: &str) -> Self {
        Self::of("url", &url.into())
    }

    /// Browsers share only a few types of file, text among them.
    pub(super) fn text_file(name: &str, text: &str) -> Self {
        Self::of("files", &Array::of1(&file(name, text.as_bytes())))
    }

    pub(super) fn is_possible(&self) -> bool {
        navigator_can_share(&self.0).unwrap_or(false)
    }

    pub(super) fn start(&self) {
        ignore(navigator_share(&self.0));
    }

    fn of(field: &str, value: &JsValue) -> Self {
        let data = Object::new();
        Reflect::set(&data, &field.into(), value).unwrap_throw();
        Self(data)
    }
}

/// Called once the visitor has what they came for, since it downloads everything.
pub(super) fn cache_for_offline_use() {
    ignore(register("service-worker.js"));
}

/// For what a person may dismiss, or a browser refuse, at no loss.
fn ignore(promise: Result<Promise, JsValue>) {
    promise
        .into_iter()
        .for_each(|promise| spawn_local(async { _ = JsFuture::from(promise).await }));
}
