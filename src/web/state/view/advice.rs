//! What a visitor is told of each refusal: what happened, and what to do next.

use crate::verifier::Cause;

pub(super) struct Advice {
    /// For scripts, as `data-cause`.
    pub(super) name: &'static str,
    pub(super) title: &'static str,
    pub(super) text: &'static str,
    /// The id of the button that takes the next step, if the page can.
    pub(super) button: Option<&'static str>,
}

pub(super) const FAILED: Advice = Advice {
    name: "failed",
    title: "This proof could not be checked",
    text: "Nothing is known about it either way. Try again, or reload the page while online.",
    button: Some("check-again"),
};

impl From<Cause> for Advice {
    fn from(cause: Cause) -> Self {
        match cause {
            Cause::NotCovered | Cause::DamagedKey => FAILED,
            Cause::NotAProof => Self {
                name: "not-a-proof",
                title: "This is not a proof",
                text: "Paste one whole proof link, or choose a .proof file.",
                button: None,
            },
            Cause::Truncated => Self {
                name: "truncated",
                title: "This link was cut short",
                text: "Some chat and mail programs cut long links. Paste the whole message \
                    below, or ask for the proof as a file.",
                button: None,
            },
            Cause::Newer => Self {
                name: "newer",
                title: "This proof needs a newer page",
                text: "It is in a newer format than this page knows. Reload while online to update.",
                button: None,
            },
            Cause::Altered | Cause::NotAsRequired => Self {
                name: "altered",
                title: "This proof is not valid",
                text: "It was altered, or was never true. Believe nothing that it is said to \
                    prove. In case it was damaged on its way, ask for it again as a file.",
                button: None,
            },
            Cause::UnknownModel => Self {
                name: "unknown-model",
                title: "This proof is about an unknown model",
                text: "It was not checked. Get that model's file from someone whom you trust, and \
                    load it. A model from the proof's own maker could say anything.",
                button: Some("load-model"),
            },
            Cause::Unsealed => Self {
                name: "unsealed",
                title: "This proof has no seal",
                text: "It is tied to no input, which makes it a much weaker claim, so it was \
                    not accepted. Ask for a sealed proof.",
                button: Some("allow-unsealed"),
            },
            Cause::Residue => Self {
                name: "residue",
                title: "This proof is slow to check",
                text: "It has not been checked yet. It uses an option that can keep this device \
                    busy for minutes. Ask for an ordinary proof, or check it anyway.",
                button: Some("allow-residue"),
            },
            Cause::Count => Self {
                name: "several",
                title: "This proof holds several inputs",
                text: "Its maker could choose which one to reveal, so do not take it for a single \
                    entry. If you need one, ask for a proof of that input alone.",
                button: Some("allow-several"),
            },
            Cause::ImpossibleInput => Self {
                name: "impossible-input",
                title: "What was proved is not a real drawing or row",
                text: "Its maker made the bytes up, so the answer means nothing. Ask for another \
                    proof.",
                button: None,
            },
            Cause::BadOpening => Self {
                name: "bad-opening",
                title: "The revealed input cannot be read",
                text: "The part that holds the input is cut short or damaged. Ask for it again \
                    as a file, or check the proof alone.",
                button: Some("proof-alone"),
            },
            Cause::OtherOpening => Self {
                name: "other-opening",
                title: "This is not the input that was proved",
                text: "The input that came with the proof does not match its seal, so it is not \
                    shown. Ask for the right one, or check the proof alone.",
                button: Some("proof-alone"),
            },
        }
    }
}
