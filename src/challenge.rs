//! Challenges: a request for a proof whose message holds a nonce that only the asker has seen.
//!
//! A proof that answers one was therefore made after it was asked. The asker must remember its
//! challenges, since anyone can write a message that looks like a reply.

mod demand;
#[cfg(test)]
mod tests;

use crate::{attest::Distrust, model::Model, verifier::Accepted};
pub use demand::Demand;
use percent_encoding::percent_decode_str;

const PREFIX: &str = "#challenge";
const MARK: &str = "[challenge ";
const NONCE_DIGITS: usize = 32;
/// A link names its model by this much of the digest.
const MODEL_DIGITS: usize = 32;

/// A request for a fresh proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Challenge {
    nonce: String,
    model: String,
    demand: Demand,
    note: String,
}

/// Why a challenge cannot be answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ChallengeError {
    /// Its link lacks a part.
    #[error("this challenge link is incomplete")]
    Incomplete,
    /// It names another model, or a class or a bound that the model lacks.
    #[error("this challenge is for another model")]
    OtherModel,
}

/// What a true proof is to someone who may have made challenges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    /// Its message names no challenge.
    Unrelated,
    /// Its message names a challenge that the asker did not make.
    Unknown,
    /// Its message, model or sealing is not what was asked for.
    OtherTerms,
    /// It is about several inputs, among which its maker could pick.
    Several,
    /// It does not show the class or the bound that was asked for.
    OtherResult,
    /// The issuer who was asked for does not vouch for its input.
    NotVouched(Distrust),
    /// It is all that was asked for, and so was made afterwards.
    Answers,
}

impl Challenge {
    /// Asks for a proof about a model. `nonce` must be random, and used only once.
    pub fn new(
        model: &Model,
        demand: Demand,
        note: &str,
        nonce: [u8; NONCE_DIGITS / 2],
    ) -> Result<Self, ChallengeError> {
        let challenge = Self {
            nonce: format!("{:0NONCE_DIGITS$x}", u128::from_be_bytes(nonce)),
            model: short_digest(model),
            demand,
            note: note.trim().to_owned(),
        };
        challenge.check(model)?;
        Ok(challenge)
    }

    /// Whether some text holds a challenge link, whole or not.
    pub fn is_in(text: &str) -> bool {
        unwrapped(text).contains(PREFIX)
    }

    /// Reads what [`Challenge::fragment`] wrote, from some text in which a mail or chat program
    /// may have wrapped, quoted, escaped or repeated it.
    pub fn parse(text: &str) -> Result<Self, ChallengeError> {
        let text = unwrapped(text);
        text.split(PREFIX).skip(1).find_map(Self::after_prefix).ok_or(ChallengeError::Incomplete)
    }

    fn after_prefix(text: &str) -> Option<Self> {
        let (label, rest) = text.split_once("&message")?;
        let (note, rest) = rest.split_once("&model")?;
        // The nonce comes last, so that a link that has been cut short lacks it.
        let (fields, rest) = rest.split_once("&nonce")?;
        let mut fields = fields.split('&');
        let model = fields.next()?;
        // Quoted-printable mail writes each `=` as `=3D`. Our hexadecimal has no capitals.
        let escape = if model.starts_with("3D") { "3D" } else { "" };
        let value = |field: &str| {
            let encoded = field.strip_prefix(escape)?.replace('+', " ");
            Some(percent_decode_str(&encoded).decode_utf8_lossy().into_owned())
        };
        let mut demand = Demand { label: value(label)?, ..Demand::default() };
        for field in fields {
            let (index, name) =
                Demand::FIELDS.iter().enumerate().find(|(_, name)| field.starts_with(**name))?;
            demand.read_field(index, value(&field[name.len()..])?)?;
        }
        Some(Self {
            nonce: nonce_at_start(rest.strip_prefix(escape)?)?.to_owned(),
            model: value(model)?,
            demand,
            note: value(note)?,
        })
    }

    /// The end of the challenge's link, from its `#` on.
    pub fn fragment(&self) -> String {
        let fields = form_urlencoded::Serializer::new(String::new())
            .append_pair("challenge", &self.demand.label)
            .append_pair("message", &self.note)
            .append_pair("model", &self.model)
            .extend_pairs(self.demand.fields())
            .append_pair("nonce", &self.nonce)
            .finish();
        format!("#{fields}")
    }

    /// Fails unless a proof about `model` could answer this.
    pub fn check(&self, model: &Model) -> Result<(), ChallengeError> {
        if self.model == short_digest(model) && self.demand.suits(model.readout()) {
            Ok(())
        } else {
            Err(ChallengeError::OtherModel)
        }
    }

    /// What tells this challenge from every other, in hexadecimal.
    pub fn nonce(&self) -> &str {
        &self.nonce
    }

    /// What a reply must show.
    pub fn demand(&self) -> &Demand {
        &self.demand
    }

    /// The asker's own words.
    pub fn note(&self) -> &str {
        &self.note
    }

    /// The message that a reply must have.
    pub fn message(&self) -> String {
        format!("{} {MARK}{}]", self.note, self.nonce).trim_start().to_owned()
    }
}

impl Reply {
    /// Judges a true proof. `asked` gives the asker's own challenge with some nonce.
    pub fn to(accepted: &Accepted, asked: impl FnOnce(&str) -> Option<Challenge>) -> Self {
        let named = accepted.message.rsplit_once(MARK).and_then(|(_, rest)| nonce_at_start(rest));
        let Some(nonce) = named else { return Self::Unrelated };
        let Some(challenge) = asked(nonce) else { return Self::Unknown };

        let has_terms = accepted.message == challenge.message()
            && accepted.model.starts_with(&challenge.model)
            && accepted.sealed;
        if !has_terms {
            Self::OtherTerms
        } else if accepted.claims.len() > 1 {
            Self::Several
        } else if !challenge.demand.is_shown_by(accepted) {
            Self::OtherResult
        } else if let Err(distrust) = challenge.demand.check_signed(accepted.signed.as_ref()) {
            Self::NotVouched(distrust)
        } else {
            Self::Answers
        }
    }
}

/// Keeps only the characters that a link's fields are written in. That drops every `=` as well,
/// since one at the end of a line may be the link's or the mail's.
fn unwrapped(text: &str) -> String {
    // A program that checks links for safety escapes the whole of one inside its own.
    let is_escaped = text.contains("%23challenge%3D") && !text.contains(PREFIX);
    let text = if is_escaped { percent_decode_str(text).decode_utf8_lossy() } else { text.into() };
    // An address bar escapes quote marks and spaces. A link writes its own spaces as `+`.
    let text = text.replace("%3E%20", "").replace("%20", "").replace("&amp;", "&");
    text.chars().filter(|&c| c.is_ascii_alphanumeric() || "#&%+*-._".contains(c)).collect()
}

fn short_digest(model: &Model) -> String {
    format!("{:.MODEL_DIGITS$}", model.digest())
}

fn nonce_at_start(text: &str) -> Option<&str> {
    text.get(..NONCE_DIGITS).filter(|nonce| nonce.bytes().all(|digit| digit.is_ascii_hexdigit()))
}
