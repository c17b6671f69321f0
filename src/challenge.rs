//! Challenges: a request for a proof whose message holds a nonce that only the asker has seen.
//!
//! A proof that answers one was therefore made after it was asked. The asker must remember its
//! challenges, since anyone can write a message that looks like a reply.

use crate::{model::Model, verifier::Accepted};
use percent_encoding::percent_decode_str;

const PREFIX: &str = "#challenge";
const MARK: &str = "[challenge ";
const NONCE_DIGITS: usize = 32;
/// A link names its model by this much of the digest.
const MODEL_DIGITS: usize = 32;

/// A request for a fresh proof of one class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Challenge {
    nonce: String,
    model: String,
    label: String,
    note: String,
}

/// Why a challenge cannot be answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ChallengeError {
    /// Its link lacks a part.
    #[error("this challenge link is incomplete")]
    Incomplete,
    /// It names another model, or a class that the model lacks.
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
    /// It is for another class than was asked for.
    OtherClass,
    /// It is all that was asked for, and so was made afterwards.
    Answers,
}

impl Challenge {
    /// Asks for one of a model's classes. `nonce` must be random, and used only once.
    pub fn new(
        model: &Model,
        label: &str,
        note: &str,
        nonce: [u8; NONCE_DIGITS / 2],
    ) -> Result<Self, ChallengeError> {
        let challenge = Self {
            nonce: format!("{:0NONCE_DIGITS$x}", u128::from_be_bytes(nonce)),
            model: short_digest(model),
            label: label.to_owned(),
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
        let (model, rest) = rest.split_once("&nonce")?;
        // Quoted-printable mail writes each `=` as `=3D`. Our hexadecimal has no capitals.
        let escape = if model.starts_with("3D") { "3D" } else { "" };
        let value = |field: &str| {
            let encoded = field.strip_prefix(escape)?.replace('+', " ");
            Some(percent_decode_str(&encoded).decode_utf8_lossy().into_owned())
        };
        Some(Self {
            nonce: nonce_at_start(rest.strip_prefix(escape)?)?.to_owned(),
            model: value(model)?,
            label: value(label)?,
            note: value(note)?,
        })
    }

    /// The end of the challenge's link, from its `#` on.
    pub fn fragment(&self) -> String {
        let fields = form_urlencoded::Serializer::new(String::new())
            .append_pair("challenge", &self.label)
            .append_pair("message", &self.note)
            .append_pair("model", &self.model)
            .append_pair("nonce", &self.nonce)
            .finish();
        format!("#{fields}")
    }

    /// Fails unless a proof about `model` could answer this.
    pub fn check(&self, model: &Model) -> Result<(), ChallengeError> {
        let has_class = !model.readout().is_value() && model.labels().contains(&self.label);
        if self.model == short_digest(model) && has_class {
            Ok(())
        } else {
            Err(ChallengeError::OtherModel)
        }
    }

    /// What tells this challenge from every other, in hexadecimal.
    pub fn nonce(&self) -> &str {
        &self.nonce
    }

    /// The name of the class that is asked for.
    pub fn label(&self) -> &str {
        &self.label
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
        } else if accepted.claims.iter().any(|claim| claim.label.as_ref() != Some(&challenge.label))
        {
            Self::OtherClass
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Filter, tests::Shape};

    fn seven() -> Challenge {
        Challenge::new(&Model::digits(), "7", " Zoë & #proof= ", [10; 16]).unwrap()
    }

    fn reply(label: &str) -> Accepted {
        Accepted::of_digit(label, &seven().message(), None)
    }

    #[test]
    fn a_link_holds_the_whole_challenge_or_is_refused() {
        let fragment = seven().fragment();
        assert!(fragment.starts_with("#challenge=7&message=Zo%C3%AB+%26+%23proof%3D&model="));
        assert_eq!(Challenge::parse(&format!("{fragment}).")), Ok(seven()));
        for end in 0..fragment.len() {
            assert_eq!(Challenge::parse(&fragment[..end]), Err(ChallengeError::Incomplete));
        }
        let other = Shape::small(Filter::Ram).model(0);
        assert_eq!(seven().check(&other), Err(ChallengeError::OtherModel));
    }

    #[test]
    fn a_link_survives_mail() {
        let challenge = seven();
        let link = format!("https://example.org/{}", challenge.fragment());
        let printable = link.replace('=', "=3D");
        let breaks = ["\n", "\r\n> > ", "\n| ", "=\r\n", "%3E%20"];
        for (link, line_break) in
            [&link, &printable].into_iter().flat_map(|l| breaks.map(|b| (l, b)))
        {
            for width in 1..link.len() {
                let lines: Vec<_> =
                    link.as_bytes().chunks(width).map(String::from_utf8_lossy).collect();
                let mail = format!("Try this:\n{}\n\nAda", lines.join(line_break));
                assert_eq!(Challenge::parse(&mail).as_ref(), Ok(&challenge), "{mail}");
            }
        }
        let escaped: String = form_urlencoded::byte_serialize(link.as_bytes()).collect();
        for mail in [
            link.replace('&', "&amp;"),
            format!("{}… <{link}>", &link[..50]),
            format!("https://safe.example/?url={escaped}&data=1"),
        ] {
            assert_eq!(Challenge::parse(&mail).as_ref(), Ok(&challenge), "{mail}");
        }
    }

    #[test]
    fn only_what_was_asked_for_answers() {
        let judge = |accepted| {
            Reply::to(&accepted, |nonce| Some(seven()).filter(|asked| asked.nonce == nonce))
        };
        let with_message = |message| Accepted { message, ..reply("7") };
        assert_eq!(judge(reply("7")), Reply::Answers);
        let claims = [reply("7").claims, reply("7").claims].concat();
        assert_eq!(judge(Accepted { claims, ..reply("7") }), Reply::Several);
        assert_eq!(judge(reply("1")), Reply::OtherClass);
        assert_eq!(judge(Accepted { sealed: false, ..reply("7") }), Reply::OtherTerms);
        assert_eq!(judge(Accepted { model: "0".repeat(64), ..reply("7") }), Reply::OtherTerms);
        assert_eq!(judge(with_message(seven().message() + "!")), Reply::OtherTerms);
        assert_eq!(judge(with_message(seven().message().replace("0a", "0b"))), Reply::Unknown);
        assert_eq!(judge(with_message("hello".into())), Reply::Unrelated);
    }
}
