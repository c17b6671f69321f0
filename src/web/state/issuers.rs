//! The issuers that are trusted: the host's, and those that the visitor chose.
//!
//! A proof, a credential or someone else's challenge can never add to them.

use super::{Browser, Effect, Outbox, Place, State, browser::Shelf, notice::sentence};
use crate::attest::{Issuer, IssuerKey, Trust};

/// By key, the name of each issuer that the visitor chose.
const CHOSEN: Shelf = Shelf("issuer");

const UTF_8: &str = "A list of issuers is one or more .pub files, as UTF-8 text.";

#[derive(Default)]
pub(super) struct Issuers {
    /// The host's come first.
    pub(super) trust: Trust,
    /// `None` until the host has answered.
    of_site: Option<Vec<Issuer>>,
    has_asked: bool,
}

impl Issuers {
    /// Until then a verdict could not say whether anyone vouches for its input.
    pub(super) fn are_all_here(&self) -> bool {
        self.of_site.is_some()
    }

    pub(super) fn look_for_sites(&mut self, outbox: &mut Outbox) {
        if !std::mem::replace(&mut self.has_asked, true) {
            outbox.push(Effect::FetchSiteIssuers);
        }
    }

    pub(super) fn is_of_site(&self, issuer: &Issuer) -> bool {
        self.of_site.iter().flatten().any(|listed| listed == issuer)
    }

    pub(super) fn refresh(&mut self, browser: &dyn Browser) {
        let chosen = CHOSEN.names(browser).into_iter().filter_map(|key| {
            Some(Issuer { name: CHOSEN.get(browser, &key)?, key: IssuerKey::parse(&key)? })
        });
        self.trust.issuers.clear();
        for issuer in self.of_site.iter().flatten().cloned().chain(chosen) {
            if self.trust.issuers.iter().all(|known| known.key != issuer.key) {
                self.trust.issuers.push(issuer);
            }
        }
    }
}

fn read(file: &[u8]) -> Result<Vec<Issuer>, String> {
    Issuer::all_in(&String::from_utf8_lossy(file)).map_err(|error| sentence(&error.to_string()))
}

impl State {
    pub(super) fn receive_site_issuers(&mut self, file: Option<Vec<u8>>) {
        // Some hosts answer for any missing file with a page.
        let file = file.filter(|file| !file.trim_ascii_start().starts_with(b"<"));
        let listed = file.map_or(Ok(Vec::new()), |file| read(&file));
        self.issuers.of_site = Some(listed.unwrap_or_else(|problem| {
            self.mention(
                Place::Issuer,
                &format!("This site's list of issuers cannot be used. {problem} {UTF_8}"),
            );
            Vec::new()
        }));
        self.issuers.refresh(&*self.browser);
    }

    /// Trusts a file that the visitor chose as an issuer's.
    pub(super) fn trust_issuers(&mut self, file: &[u8]) {
        let issuers = match read(file) {
            Ok(issuers) => issuers,
            Err(problem) => return self.notify(Place::Issuer, &format!("{problem} {UTF_8}")),
        };
        for Issuer { key, name } in issuers {
            if !CHOSEN.put(&*self.browser, &key.to_string(), &name) {
                self.notify(Place::Issuer, "This browser has no room to remember an issuer.");
            }
        }
        self.issuers.refresh(&*self.browser);
        self.ask_to_persist();
    }

    pub(super) fn forget_issuer(&mut self, key: &str) {
        CHOSEN.remove(&*self.browser, key);
        self.issuers.refresh(&*self.browser);
        self.outbox.push(Effect::Focus("issuer-heading"));
    }
}
