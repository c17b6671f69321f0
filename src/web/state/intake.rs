//! Sends addresses, pasted text and files where they belong, by what they hold.

use super::{
    Effect, Place, State, Tab, Ticket, Trusted, checks::Check, crop::Upload, history::EXPORT_NAME,
    notice::sentence, pad::Sheet,
};
use crate::{
    attest::Issuer,
    challenge::Challenge,
    format::FileKind,
    proof::link::{self, Link},
};
use std::{mem, rc::Rc};

const CHECK_FRAGMENT: &str = "#verify";
const HDF5_SIGNATURE: &[u8] = b"\x89HDF";

const UNREADABLE: &str =
    "That file could not be read, or is past the limit of 256 MiB. Choose another.";
const KEY: &str =
    "That is a key file, which `zkwnn verify --key` takes. Here, load the model itself.";
const MODEL: &str = "That is a model, not a proof. To trust it, use “Load your own model”.";
const ISSUER: &str =
    "That is an issuer's public key, not a proof. To trust it, use “Trust an issuer”.";
const ISSUER_SECRET: &str =
    "That is an issuer's secret. Only `zkwnn attest` needs it; share it with nobody.";
const CREDENTIAL: &str = "That is a credential, not a proof. It is secret: its holder drops it here alone, to prove from it.";
const LONE_OPENING: &str = "That is an opening. Choose it together with its proof, or after it.";

/// How files came to the page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Chooser {
    Picture,
    Proof,
    Model,
    Issuer,
    Export,
    /// Dropped or pasted.
    None,
}

pub struct GivenFile {
    pub name: String,
    /// Whether the browser takes it for a picture.
    pub is_picture: bool,
    /// `None` if it is too large or cannot be read.
    pub bytes: Option<Vec<u8>>,
}

/// What a file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Proof,
    Opening,
    Credential,
    Export,
    /// Links to different proofs, one to a line, such as an export under another name.
    List,
    Challenge,
    /// Nothing that the page may act on, for this reason.
    Unusable(&'static str),
    /// Perhaps a model's input.
    Other,
}

struct Sorted {
    name: String,
    bytes: Vec<u8>,
    kind: Kind,
}

impl From<GivenFile> for Sorted {
    fn from(GivenFile { name, is_picture, bytes }: GivenFile) -> Self {
        let Some(bytes) = bytes else {
            return Self { name, bytes: Vec::new(), kind: Kind::Unusable(UNREADABLE) };
        };
        let kind = match FileKind::of(&bytes) {
            Some(FileKind::Proof) => Kind::Proof,
            Some(FileKind::Opening) => Kind::Opening,
            Some(FileKind::Credential) => Kind::Credential,
            Some(FileKind::IssuerSecret) => Kind::Unusable(ISSUER_SECRET),
            Some(FileKind::Key) => Kind::Unusable(KEY),
            // Trusting a model is a choice, which a file that was sent as a proof must not make.
            Some(_) => Kind::Unusable(MODEL),
            None if bytes.starts_with(HDF5_SIGNATURE) => Kind::Unusable(MODEL),
            None if is_picture || bytes.len() > link::MAX_TEXT_BYTES => Kind::Other,
            None => kind_of_text(&name, &String::from_utf8_lossy(&bytes), &bytes),
        };
        Self { name, bytes, kind }
    }
}

fn kind_of_text(name: &str, text: &str, bytes: &[u8]) -> Kind {
    if Issuer::all_in(text).is_ok() {
        Kind::Unusable(ISSUER)
    } else if is_challenge(text) {
        Kind::Challenge
    } else if !link::is_link(bytes) {
        Kind::Other
    } else if name.starts_with(EXPORT_NAME) {
        Kind::Export
    } else if is_list_of_proofs(text) {
        Kind::List
    } else {
        Kind::Proof
    }
}

/// Whether this is nothing but whole links to different proofs, one to a line.
fn is_list_of_proofs(text: &str) -> bool {
    let links = Link::all_in(text);
    let lines = text.trim().split('\n').count();
    let is_other =
        |pair: &[_]| matches!(pair, [Ok(Link { proof, .. }), Ok(next)] if *proof != next.proof);
    links.len() == lines && links.windows(2).any(is_other)
}

/// A reply may quote its challenge, and is still a proof. A challenge's own words may look like
/// a proof link, but their `#` is always escaped, and they are too few for a proof.
fn is_challenge(text: &str) -> bool {
    let is_proof =
        || link::is_link(text.replace("%23", "")) || Link::proof_in(text.as_ref()).is_ok();
    Challenge::is_in(text) && !is_proof()
}

impl State {
    /// Whether some text is worth an [`super::Action::Paste`] that nobody asked for.
    pub fn takes_text(text: &str) -> bool {
        Challenge::is_in(text) || link::is_link(text)
    }

    pub(super) fn navigate(&mut self, fragment: &str) {
        self.checks.replace(Vec::new());
        self.tab = Tab::Draw;
        if is_challenge(fragment) {
            self.receive_challenge(fragment);
        } else if link::is_link(fragment) {
            self.tab = Tab::Check;
            self.checks.replace(vec![Check::new(String::new(), Rc::new(fragment.into()))]);
        } else if fragment == CHECK_FRAGMENT {
            self.tab = Tab::Check;
        }
    }

    /// The fragment that leads to a tab. It carries a challenge, so that a reload keeps it.
    pub(super) fn fragment_of(&self, tab: Tab) -> String {
        match (tab, &self.challenges.received) {
            (Tab::Check, _) => CHECK_FRAGMENT.into(),
            (Tab::Draw, Some(Ok(challenge))) => challenge.fragment(),
            (Tab::Draw, _) => "#".into(),
        }
    }

    /// Changes the address too, which must not go on naming a proof that is no longer shown.
    pub(super) fn open_tab(&mut self, tab: Tab) {
        self.tab = tab;
        self.checks.replace(Vec::new());
        self.outbox.push(Effect::SetFragment(self.fragment_of(tab)));
    }

    pub(super) fn type_link(&mut self, text: String) {
        if self.checks.current().is_some() {
            self.open_tab(Tab::Check);
        }
        self.checks.typed = text;
    }

    pub(super) fn receive_text(&mut self, text: String) {
        if is_challenge(&text) {
            self.receive_challenge(&text);
            self.open_tab(Tab::Draw);
        } else {
            let typed = if self.checks.typed == text { text.clone() } else { String::new() };
            self.start_checks(vec![Check::new(String::new(), Rc::new(text.into()))]);
            self.checks.typed = typed;
        }
    }

    pub(super) fn receive_files(
        &mut self,
        ticket: Ticket,
        chooser: Chooser,
        files: Vec<GivenFile>,
    ) {
        let is_awaited = self.pad.loading.take_if(|awaited| *awaited == ticket).is_some();
        let has_picture = files.iter().any(|file| file.is_picture);
        let mut files: Vec<Sorted> = files.into_iter().map(Sorted::from).collect();
        let all_are = |kind| files.iter().all(|file| file.kind == kind);
        // Someone who is checking proofs wants verdicts on a list that is not their own export.
        let are_lists = all_are(Kind::List) && self.tab == Tab::Draw;
        let are_exports = chooser == Chooser::Export || all_are(Kind::Export) || are_lists;
        let is_lone_picture = has_picture && files.len() == 1;
        let are_for_pad = all_are(Kind::Other) && (self.tab == Tab::Draw || is_lone_picture);

        match &mut files[..] {
            [] => {}
            [file, ..] if chooser == Chooser::Model => self.open_model(file),
            _ if chooser == Chooser::Issuer => {
                for file in &files {
                    self.trust_issuers(&file.bytes);
                }
            }
            [Sorted { kind: Kind::Credential, bytes, .. }] if chooser != Chooser::Proof => {
                self.hold_credential(mem::take(bytes));
            }
            _ if are_exports => {
                let exports: Vec<_> = files.into_iter().map(|file| file.bytes).collect();
                self.restore(&exports.join(&b'\n'));
            }
            [Sorted { kind: Kind::Challenge, bytes, .. }] => {
                self.receive_text(String::from_utf8_lossy(bytes).into());
            }
            [Sorted { kind: Kind::Unusable(reason), .. }] if self.tab == Tab::Draw => {
                self.notify(Place::Pad, reason);
            }
            // The proof that waits for a model stays. Any other verdict could pass for this file's.
            [Sorted { kind: Kind::Unusable(reason), .. }]
                if self.checks.lacks_model(&self.models) =>
            {
                self.notify(Place::Check, reason);
            }
            _ if are_for_pad => {
                if is_awaited {
                    self.open_picture(ticket, files);
                }
            }
            _ => self.check_files(files),
        }
    }

    fn open_model(&mut self, file: &mut Sorted) {
        let name = mem::take(&mut file.name);
        let bytes = mem::take(&mut file.bytes);
        match file.kind {
            Kind::Unusable(MODEL) if bytes.starts_with(HDF5_SIGNATURE) => {
                self.outbox.push(Effect::Convert { name, file: bytes });
            }
            Kind::Unusable(reason) if reason != MODEL => self.notify(Place::Model, reason),
            _ => self.load_model(name, Ok(bytes)),
        }
    }

    fn open_picture(&mut self, ticket: Ticket, mut files: Vec<Sorted>) {
        if self.tab != Tab::Draw {
            self.open_tab(Tab::Draw);
        }
        let Sorted { name, bytes, .. } = files.swap_remove(0);
        if !files.is_empty() {
            self.notify(Place::Pad, &format!("This takes one file, so it took {name}."));
        }
        if self.reads_rows() {
            return self.upload_row(bytes);
        }
        self.upload = Some(Upload::new(bytes.clone()));
        self.pad.loading = Some(ticket);
        self.outbox.push(Effect::ReadPicture(ticket, self.models.current().clone(), bytes));
    }

    pub(super) fn receive_picture(
        &mut self,
        ticket: Ticket,
        reader: &Rc<Trusted>,
        input: Result<Vec<u8>, String>,
    ) {
        if self.pad.loading.take_if(|awaited| *awaited == ticket).is_none() {
            return;
        }
        match input {
            Ok(input) => self.pad.replace(Sheet::Upload(reader.clone(), input)),
            Err(error) => self
                .notify(Place::Pad, &(sentence(&error) + " Try another file, or crop this one.")),
        }
    }

    /// Gives every file a verdict. Openings that come alone are for the proofs on show.
    fn check_files(&mut self, files: Vec<Sorted>) {
        let mut checks = Vec::new();
        let mut openings = Vec::new();
        for file in files {
            match file.kind {
                Kind::Opening => openings.push(file),
                Kind::Unusable(reason) => checks.push(Check::unusable(file.name, reason)),
                Kind::Credential => checks.push(Check::unusable(file.name, CREDENTIAL)),
                Kind::List => {
                    let lines = file.bytes.trim_ascii().split(|&byte| byte == b'\n');
                    for (line, number) in lines.zip(1..) {
                        let name = format!("{}, line {number}", file.name);
                        checks.push(Check::new(name, Rc::new(line.to_vec())));
                    }
                }
                _ => checks.push(Check::new(file.name, Rc::new(file.bytes))),
            }
        }
        let mut selected = None;
        if checks.is_empty() {
            checks = mem::take(&mut self.checks.all);
            selected = (openings.len() == 1).then_some(self.checks.selected);
        }
        let shown = attach(openings, &mut checks, selected);
        self.start_checks(checks);
        self.checks.selected = shown.filter(|_| selected.is_some()).unwrap_or(0);
    }

    fn start_checks(&mut self, checks: Vec<Check>) {
        let first_sight = if checks.len() > 1 { "files-heading" } else { "verdict-title" };
        self.open_tab(Tab::Check);
        self.checks.replace(checks);
        self.outbox.push(Effect::Focus(first_sight));
    }
}

/// Pairs each opening with the proof that it is named after, or else with the selected or only
/// one. Says where the last one went.
fn attach(
    openings: Vec<Sorted>,
    checks: &mut Vec<Check>,
    selected: Option<usize>,
) -> Option<usize> {
    let usable: Vec<_> = (0..checks.len()).filter(|&index| checks[index].is_usable()).collect();
    let fallback = match usable[..] {
        [only] => Some(only),
        _ => selected.filter(|index| usable.contains(index)),
    };
    let mut opened = Vec::new();
    for Sorted { name, bytes, .. } in openings {
        let is_namesake =
            |&index: &usize| name.strip_suffix(".opening") == Some(&checks[index].name);
        let owner = usable.iter().copied().find(is_namesake).or(fallback);
        let check = match owner {
            Some(owner) => checks[owner].with_opening(name, bytes),
            None => Check::unusable(name, LONE_OPENING),
        };
        // An aggregate has many openings, and each gets a verdict of its own.
        match owner.filter(|owner| !opened.contains(owner)) {
            Some(owner) => {
                checks[owner] = check;
                opened.push(owner);
            }
            None => {
                opened.push(checks.len());
                checks.push(check);
            }
        }
    }
    opened.pop()
}
