//! What the browser keeps. Each record has a key of its own, so that tabs cannot undo each other.

use super::dom::window;
use web_sys::Storage;

/// Records of one kind.
#[derive(Clone, Copy)]
pub(super) struct Shelf(pub(super) &'static str);

impl Shelf {
    /// `None` if the browser is full or keeps nothing.
    pub(super) fn put(self, name: &str, record: &str) -> Option<()> {
        storage()?.set_item(&self.key(name), record).ok()
    }

    pub(super) fn get(self, name: &str) -> Option<String> {
        storage()?.get_item(&self.key(name)).ok()?
    }

    pub(super) fn remove(self, name: &str) {
        storage().map(|storage| storage.remove_item(&self.key(name)));
    }

    /// In rising order.
    pub(super) fn names(self) -> Vec<String> {
        let keys = storage()
            .into_iter()
            .flat_map(|storage| (0..).map_while(move |index| storage.key(index).ok()?));
        let mut names: Vec<_> =
            keys.filter_map(|key| Some(key.strip_prefix(&self.key(""))?.to_owned())).collect();
        names.sort();
        names
    }

    fn key(self, name: &str) -> String {
        format!("zkwnn/{}/{name}", self.0)
    }
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}
