//! The verdict. Only what an accepted proof proves is ever shown as fact.

use super::{
    App, challenge,
    dom::{self, append, by_id, on, on_click, set_text, show},
};
use crate::{
    input::InputKind,
    verifier::{Accepted, Cause, Refusal, Verdict},
    web::protocol::Check,
};
use std::cell::{Cell, RefCell};
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, Event};

#[derive(Default)]
pub(super) struct Verifying {
    /// What is being checked, or was last.
    check: RefCell<Option<Check>>,
    /// Counts checks, so that a late verdict is not shown for a newer proof.
    serial: Cell<u32>,
}

impl App {
    pub(super) fn connect_verifying(&'static self) {
        on(&by_id::<Element>("paste-form"), "submit", |event: Event| {
            event.prevent_default();
            self.verify_given(dom::value("pasted").into_bytes());
        });
        on_click("allow-unsealed", || self.amend(|check| check.allow_unsealed = true));
        on_click("allow-residue", || self.amend(|check| check.allow_residue = true));
        on_click("allow-several", || self.amend(|check| check.count = Some("any".into())));
    }

    /// Checks a proof that did not come from the address, which must not go on naming another.
    pub(super) fn verify_given(&'static self, proof: Vec<u8>) {
        dom::push_address("#verify");
        self.show_view(true);
        self.verify(proof);
    }

    pub(super) fn verify(&'static self, proof: Vec<u8>) {
        let check = Check { proof: proof.into(), ..Check::default() };
        self.verifying.check.replace(Some(check));
        self.verify_again();
    }

    pub(super) fn open_seal(&'static self, opening: Vec<u8>) -> Result<(), &'static str> {
        self.verifying
            .check
            .borrow()
            .as_ref()
            .ok_or("that is an opening: check its proof first, and then add it")?;
        self.amend(|check| check.opening = Some(opening.into()));
        Ok(())
    }

    fn amend(&'static self, change: impl FnOnce(&mut Check)) {
        self.verifying.check.borrow_mut().as_mut().map(change);
        self.verify_again();
    }

    pub(super) fn forget_verdict(&self) {
        self.verifying.check.take();
        self.reset_verdict();
        show("verdict", false);
    }

    fn reset_verdict(&self) {
        self.verifying.serial.update(|serial| serial + 1);
        if self.verifier.is_busy() {
            self.verifier.stop();
        }
        ["data-state", "data-cause"]
            .into_iter()
            .for_each(|name| dom::remove_attribute("verdict", name));
        ["facts", "allow-unsealed", "allow-residue", "allow-several", "opened"]
            .into_iter()
            .for_each(|id| show(id, false));
        let texts = [
            "verdict-text",
            "verdict-reason",
            "challenge-result",
            "fact-label",
            "fact-message",
            "fact-model",
            "fact-seal",
            "fact-scores",
        ];
        texts.into_iter().for_each(|id| set_text(id, ""));
    }

    /// Checks the last proof against the model that is loaded now.
    pub(super) fn verify_again(&'static self) {
        let Some(check) = self.verifying.check.borrow().clone() else { return };
        let check = Check { trusted: self.own_model.borrow().clone(), ..check };
        self.reset_verdict();
        show("verdict", true);
        set_text("verdict-title", "Checking the proof…");
        let serial = self.verifying.serial.get();
        spawn_local(async move {
            let verdict = self.verifier.check(check).await;
            if self.verifying.serial.get() != serial {
                return;
            }
            match verdict {
                Ok(Verdict::Accepted(accepted)) => self.show_accepted(&accepted),
                Ok(
                    Verdict::Rejected(Refusal { cause, reason })
                    | Verdict::Unreadable(Refusal { cause, reason }),
                ) => show_refused(Some(cause), &reason),
                Err(error) => show_refused(None, &error),
            }
            dom::cache_for_offline_use();
        });
    }

    fn show_accepted(&self, accepted: &Accepted) {
        let Accepted { claims, sealed, input, .. } = accepted;
        let model = self.model.borrow();
        let thing = match model.input() {
            InputKind::Drawing => "drawing",
            InputKind::Picture { .. } => "picture",
            InputKind::Table(_) => "row",
        };
        let (title, text) = match (sealed, claims.len()) {
            (true, 1) => (
                "This proof is valid",
                format!(
                    "Whoever made it has a {thing} that the model below reads as the answer below."
                ),
            ),
            (true, count) => (
                "This proof is valid",
                format!(
                    "Whoever made it has {count} {thing}s that the model below reads as the answers below."
                ),
            ),
            (false, _) => (
                "Valid, but unsealed",
                format!(
                    "It shows only that some {thing} gets this answer. It is tied to none, so none can ever be revealed."
                ),
            ),
        };
        set_text("verdict-title", title);
        set_text("verdict-text", &text);
        set_text("fact-model", &self.model_name());
        set_text("fact-message", &accepted.message);
        show("no-message", accepted.message.is_empty());

        let single = accepted.finding();
        let answers = dom::emptied("fact-label");
        for label in model.labels() {
            let count = claims.iter().filter(|claim| claim.label == *label).count();
            if count > 0 {
                append::<Element>(&answers, "bdi", label);
                if claims.len() > 1 {
                    append::<Element>(&answers, "small", &format!("× {count}"));
                }
            }
        }
        let scores = single.and_then(|claim| claim.scores.as_ref()).map(|scores| {
            scores
                .iter()
                .zip(model.labels())
                .map(|(score, label)| format!("{label}: {score}"))
                .collect::<Vec<_>>()
                .join(", ")
        });
        for (id, text) in [
            ("fact-scores", scores),
            ("fact-seal", single.and_then(|claim| claim.fingerprint.clone())),
        ] {
            show(&format!("{id}-row"), text.is_some());
            set_text(id, &text.unwrap_or_default());
        }
        if !accepted.repeated_seals.is_empty() {
            set_text(
                "verdict-reason",
                &format!(
                    "Some seals appear more than once, so not all the {thing}s are different."
                ),
            );
        }
        if let (Some(input), Some(claim)) = (input, single) {
            dom::paint_input(&by_id("opened-picture"), model.input(), input);
            set_text("opened-label", &claim.label);
            show("opened", true);
        }
        show("still-private", input.is_none());
        challenge::show_reply(accepted);
        show("facts", true);
        dom::set_attribute("verdict", "data-state", if *sealed { "accepted" } else { "unsealed" });
    }
}

fn show_refused(cause: Option<Cause>, reason: &str) {
    let (name, title, advice) = match cause {
        None | Some(Cause::NotCovered | Cause::DamagedKey) => {
            ("failed", "This proof could not be checked", "Nothing is known about it either way.")
        }
        Some(Cause::NotAProof) => (
            "not-a-proof",
            "This is not a proof",
            "Paste a whole proof link, or choose a .proof file.",
        ),
        Some(Cause::Truncated) => (
            "truncated",
            "This link was cut short",
            "Some chat and mail programs cut long links. Ask for the proof as a file.",
        ),
        Some(Cause::Newer) => (
            "newer",
            "This proof needs a newer page",
            "It is in a newer format than this page knows. Reload while online to update.",
        ),
        Some(Cause::Altered | Cause::NotAsRequired) => (
            "altered",
            "This proof is not valid",
            "It was altered, or was never true. Believe nothing that it is said to prove.",
        ),
        Some(Cause::UnknownModel) => (
            "unknown-model",
            "This proof is about an unknown model",
            "It was not checked. If you have that model's file and trust it, load it below.",
        ),
        Some(Cause::Unsealed) => (
            "unsealed",
            "This proof has no seal",
            "It is tied to no drawing, which makes it a much weaker claim, so it was not accepted.",
        ),
        Some(Cause::Residue) => (
            "residue",
            "This proof is slow to check",
            "It has not been checked yet. It uses an option that can keep this device busy for minutes.",
        ),
        Some(Cause::Count) => (
            "several",
            "This proof holds several drawings",
            "Its maker could choose which one to reveal, so do not take it for a single entry.",
        ),
        Some(Cause::ImpossibleInput) => (
            "impossible-input",
            "What was proved is not a real drawing",
            "Its maker made the bytes up, so the answer means nothing. Ask for another proof.",
        ),
        Some(Cause::BadOpening) => (
            "bad-opening",
            "The revealed drawing cannot be read",
            "The part that holds the drawing is cut short or damaged. Ask for it again, or check the proof alone.",
        ),
        Some(Cause::OtherOpening) => (
            "other-opening",
            "This is not the drawing that was proved",
            "The drawing that came with the proof does not match its seal, so it is not shown.",
        ),
    };
    set_text("verdict-title", title);
    set_text("verdict-text", advice);
    set_text("verdict-reason", &dom::sentence(reason));
    show("allow-unsealed", cause == Some(Cause::Unsealed));
    show("allow-residue", cause == Some(Cause::Residue));
    show("allow-several", cause == Some(Cause::Count));
    dom::set_attribute("verdict", "data-cause", name);
    dom::set_attribute("verdict", "data-state", "rejected");
}
