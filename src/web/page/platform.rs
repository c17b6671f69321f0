//! The real browser, as the state sees it.

use super::{
    dom::{object, window},
    files,
};
use crate::{prover::random_bytes, web::state::Browser};
use js_sys::{Array, Date, Object};
use wasm_bindgen::prelude::*;
use web_sys::Storage;

#[wasm_bindgen]
extern "C" {
    /// Missing in some browsers, and outside secure contexts.
    #[wasm_bindgen(catch, js_namespace = navigator, js_name = canShare)]
    fn can_share(data: &Object) -> Result<bool, JsValue>;
}

pub(super) struct Platform;

impl Browser for Platform {
    fn site(&self) -> String {
        let address = window().location().href().unwrap_or_default();
        address.split(['?', '#']).next().unwrap_or_default().to_owned()
    }

    fn now(&self) -> String {
        Date::new_0().to_iso_string().into()
    }

    fn local_time(&self, time: &str) -> String {
        Date::new(&time.into()).to_locale_string("default", &JsValue::UNDEFINED).into()
    }

    fn random(&self) -> Option<[u8; 16]> {
        random_bytes().ok()
    }

    fn can_share_links(&self) -> bool {
        can_share(&link_to_share(&self.site())).unwrap_or(false)
    }

    fn can_share_files(&self) -> bool {
        can_share(&file_to_share("zkwnn.txt", "zkwnn")).unwrap_or(false)
    }

    fn get(&self, key: &str) -> Option<String> {
        storage()?.get_item(key).ok()?
    }

    fn put(&self, key: &str, record: &str) -> bool {
        storage().is_some_and(|storage| storage.set_item(key, record).is_ok())
    }

    fn remove(&self, key: &str) {
        if let Some(storage) = storage() {
            _ = storage.remove_item(key);
        }
    }

    fn keys(&self) -> Vec<String> {
        let Some(storage) = storage() else { return Vec::new() };
        (0..).map_while(|index| storage.key(index).ok()?).collect()
    }
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

pub(super) fn link_to_share(link: &str) -> Object {
    object("url", &link.into())
}

/// Browsers share only a few types of file, text among them.
pub(super) fn file_to_share(name: &str, text: &str) -> Object {
    object("files", &Array::of1(&files::make(name, text.as_bytes())))
}
