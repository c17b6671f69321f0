//! All that can change the state.

use super::{
    Allowance, AskedTerms, Choice, Chooser, Edit, Finished, GivenFile, Heat, Nudge, Place,
    ReadCredential, ReadRow, Sharing, Ticket, Trusted,
};
use crate::{prover::Stage, verifier::Verdict};
use std::rc::Rc;

/// Something that the visitor did.
pub enum Action {
    /// The address has this fragment now.
    Navigate(String),
    /// Some text was pasted or dropped, which should hold a link.
    Paste(String),
    /// The box for links holds this now.
    Type(String),
    /// Files were chosen or dropped. [`Report::Files`] follows once they have been read.
    ChooseFiles(Ticket),
    Edit(Edit),
    LeaveCredential,
    /// Starts cropping the uploaded picture, or stops, with any box that the arrow keys placed.
    Crop,
    NudgeCrop(Nudge),
    /// The form's field with this number holds this now.
    Fill(usize, String),
    Choose(Choice),
    Prove,
    Cancel,
    /// Passes on the proof that is on show.
    Share(Sharing),
    /// Opens or closes a past proof, by its name.
    ShowProof(String),
    ShowMore,
    Export,
    Delete(Deletion),
    /// The form for a challenge holds this now.
    AskFor {
        class: usize,
        note: String,
    },
    AskTerms(AskedTerms),
    MakeChallenge,
    /// By its nonce, or else the one that the form has just made.
    CopyChallenge(Option<String>),
    LeaveChallenge,
    /// Shows the verdict on one of several files.
    SelectCheck(usize),
    /// Checks the selected proof again, more leniently.
    Allow(Allowance),
    StopChecking,
    /// By its digest, or else the built-in one.
    UseModel(Option<String>),
    ForgetModel(String),
    /// By its key.
    ForgetIssuer(String),
}

/// The outcome of an [`super::Effect`], or other news.
pub enum Report {
    Files(Ticket, Chooser, Vec<GivenFile>),
    /// A picture, as that model's input.
    Picture(Ticket, Rc<Trusted>, Result<Vec<u8>, String>),
    /// Red, green, blue and alpha.
    Preview(Ticket, Result<Vec<u8>, String>),
    Row(Ticket, Result<ReadRow, String>),
    Credential(Ticket, Result<ReadCredential, String>),
    Heat(Ticket, Option<Heat>),
    Stage(Stage),
    Proved(Ticket, Result<Finished, String>),
    Checked(Ticket, Result<Verdict, String>),
    Converted {
        name: String,
        file: Result<Vec<u8>, String>,
    },
    SiteModel(Option<Vec<u8>>),
    SiteIssuers(Option<Vec<u8>>),
    EarlierModel(Option<Vec<u8>>),
    Recalled {
        digest: String,
        file: Option<Vec<u8>>,
    },
    ModelKept {
        digest: String,
        is_kept: bool,
    },
    Copied {
        place: Place,
        is_copied: bool,
    },
    Confirmed(Deletion),
    Waited(Ticket),
    /// Another tab has written to the storage.
    StorageChanged,
}

/// A loss that cannot be undone, and so is asked about first.
pub enum Deletion {
    /// By its name.
    Proof(String),
    AllProofs,
    /// By its nonce.
    Challenge(String),
}

impl Deletion {
    pub fn question(&self) -> &'static str {
        match self {
            Self::Proof(_) => {
                "Delete this proof and its opening? Its input can then never be revealed."
            }
            Self::AllProofs => {
                "Delete all proofs and openings? Their inputs can then never be revealed."
            }
            Self::Challenge(_) => "Delete this challenge? A reply to it will then not count.",
        }
    }
}
