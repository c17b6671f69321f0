//! What the state may ask of the browser and have answered at once.

/// The browser's storage, clock and abilities. Tests have their own.
pub trait Browser {
    /// The page's address, with no query or fragment.
    fn site(&self) -> String;
    /// The time in ISO 8601, which sorts as text.
    fn now(&self) -> String;
    /// Such a time, as the visitor would write it.
    fn local_time(&self, time: &str) -> String;
    fn random(&self) -> Option<[u8; 16]>;
    fn can_share_links(&self) -> bool;
    fn can_share_files(&self) -> bool;

    fn get(&self, key: &str) -> Option<String>;
    /// False if the browser is full, or keeps nothing.
    fn put(&self, key: &str, record: &str) -> bool;
    fn remove(&self, key: &str);
    fn keys(&self) -> Vec<String>;
}

/// Stored records of one kind. Each has a key of its own, so that tabs cannot undo each other.
#[derive(Clone, Copy)]
pub(super) struct Shelf(pub(super) &'static str);

impl Shelf {
    pub(super) fn get(self, browser: &dyn Browser, name: &str) -> Option<String> {
        browser.get(&self.key(name))
    }

    pub(super) fn put(self, browser: &dyn Browser, name: &str, record: &str) -> bool {
        browser.put(&self.key(name), record)
    }

    pub(super) fn remove(self, browser: &dyn Browser, name: &str) {
        browser.remove(&self.key(name));
    }

    /// In no order.
    pub(super) fn names(self, browser: &dyn Browser) -> Vec<String> {
        let prefix = self.key("");
        browser.keys().iter().filter_map(|key| key.strip_prefix(&prefix)).map(Into::into).collect()
    }

    fn key(self, name: &str) -> String {
        format!("zkwnn/{}/{name}", self.0)
    }
}
