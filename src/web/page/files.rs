//! Files: the visitor's, those that the page hands out, and the models that it fetches or keeps.

use super::{
    act,
    dom::by_id,
    effects::{settled, spawn},
};
use crate::web::state::{Action, Chooser, GivenFile, Report, Ticket};
use js_sys::{Array, Promise, Uint8Array};
use std::cell::Cell;
use wasm_bindgen::prelude::*;
use web_sys::{File, FileList, FilePropertyBag, HtmlAnchorElement, HtmlLinkElement, Url};

const MAX_FILE_BYTES: f64 = 256.0 * 1024.0 * 1024.0;
/// A host makes a model its site's default by putting it beside the page, under this name.
const SITE_MODEL: &str = "model.wnn";
/// And it lists the issuers that it trusts under this one.
const SITE_ISSUERS: &str = "issuers.txt";
const EARLIER_MODEL: &str = "digits-0.1.wnn";
/// Models lie in a cache, since local storage holds only a few megabytes of text.
const MODEL_CACHE: &str = "zkwnn models";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch)]
    fn fetch(address: &str) -> Result<Promise, JsValue>;

    type Response;
    #[wasm_bindgen(constructor)]
    fn new(body: &Uint8Array) -> Response;
    #[wasm_bindgen(method, getter)]
    fn ok(response: &Response) -> bool;
    #[wasm_bindgen(catch, method, js_name = arrayBuffer)]
    fn array_buffer(response: &Response) -> Result<Promise, JsValue>;

    type Cache;
    /// Missing outside secure contexts.
    #[wasm_bindgen(catch, js_namespace = caches, js_name = open)]
    fn open_cache(name: &str) -> Result<Promise, JsValue>;
    #[wasm_bindgen(catch, method)]
    fn put(cache: &Cache, address: &str, response: &Response) -> Result<Promise, JsValue>;
    #[wasm_bindgen(catch, method, js_name = "match")]
    fn find(cache: &Cache, address: &str) -> Result<Promise, JsValue>;
    #[wasm_bindgen(catch, method)]
    fn delete(cache: &Cache, address: &str) -> Result<Promise, JsValue>;
}

thread_local! {
    static LAST_CHOICE: Cell<Ticket> = const { Cell::new(0) };
}

/// Tells the state that files are coming, and then what they hold.
pub(super) fn open(list: Option<FileList>, chooser: Chooser) {
    let Some(list) = list else { return };
    let files: Vec<File> = (0..).map_while(|index| list.get(index)).collect();
    let ticket = LAST_CHOICE.get() + 1;
    LAST_CHOICE.set(ticket);
    act(Action::ChooseFiles(ticket));
    spawn(async move {
        let mut given = Vec::new();
        let mut room = MAX_FILE_BYTES;
        for file in files {
            let mut bytes = None;
            if file.size() <= room {
                room -= file.size();
                bytes = bytes_of(Ok(file.array_buffer())).await;
            }
            let is_picture = file.type_().starts_with("image/");
            given.push(GivenFile { name: file.name(), is_picture, bytes });
        }
        Some(Report::Files(ticket, chooser, given))
    });
}

pub(super) fn make(name: &str, bytes: &[u8]) -> File {
    let options = FilePropertyBag::new();
    options.set_type(if name.ends_with(".txt") {
        "text/plain"
    } else {
        "application/octet-stream"
    });
    let parts = Array::of1(&Uint8Array::from(bytes));
    File::new_with_u8_array_sequence_and_options(&parts, name, &options).unwrap_throw()
}

pub(super) fn download(name: &str, bytes: &[u8]) {
    let anchor = by_id::<HtmlAnchorElement>("download");
    _ = Url::revoke_object_url(&anchor.href());
    anchor.set_href(&Url::create_object_url_with_blob(&make(name, bytes)).unwrap_throw());
    anchor.set_download(name);
    anchor.click();
}

pub(super) async fn site_model() -> Option<Vec<u8>> {
    body(fetch(SITE_MODEL)).await
}

pub(super) async fn site_issuers() -> Option<Vec<u8>> {
    body(fetch(SITE_ISSUERS)).await
}

/// It lies beside the worker's script, in the folder of this build.
pub(super) async fn earlier_model() -> Option<Vec<u8>> {
    let script = by_id::<HtmlLinkElement>("worker-script").href();
    body(fetch(&format!("{}{EARLIER_MODEL}", script.strip_suffix("worker.js")?))).await
}

pub(super) async fn keep_model(digest: &str, file: &[u8]) -> Option<JsValue> {
    let cache = model_cache().await?;
    settled(cache.put(&model_address(digest), &Response::new(&file.into()))).await
}

pub(super) async fn recall_model(digest: &str) -> Option<Vec<u8>> {
    body(model_cache().await?.find(&model_address(digest))).await
}

pub(super) async fn drop_model(digest: &str) -> Option<JsValue> {
    settled(model_cache().await?.delete(&model_address(digest))).await
}

async fn model_cache() -> Option<Cache> {
    settled(open_cache(MODEL_CACHE)).await.map(JsCast::unchecked_into)
}

/// Only a key in the cache. Nothing is ever fetched from it.
fn model_address(digest: &str) -> String {
    format!("/zkwnn-models/{digest}")
}

async fn body(response: Result<Promise, JsValue>) -> Option<Vec<u8>> {
    let response: Response = settled(response).await.filter(JsValue::is_object)?.unchecked_into();
    if response.ok() { bytes_of(response.array_buffer()).await } else { None }
}

async fn bytes_of(buffer: Result<Promise, JsValue>) -> Option<Vec<u8>> {
    Some(Uint8Array::new(&settled(buffer).await?).to_vec())
}
