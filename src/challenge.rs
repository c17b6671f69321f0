//! Challenges: a request for a proof whose message holds a nonce that only the asker has seen.
//!
//! A proof that answers one was therefore made after it was asked. The asker must remember its
//! challenges, since anyone can write a message that looks like a reply.

use crate::{model::Model, verifier::Accepted};

const PREFIX: &str = "#challenge=";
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

    /// Whether a link's fragment is a challenge, whole or not.
    pub fn is_in(fragment: &str) -> bool {
        fragment.starts_with(PREFIX)
    }

    /// Reads what [`Challenge::fragment`] wrote.
    pub fn parse(fragment: &str) -> Result<Self, ChallengeError> {
        let fields = form_urlencoded::parse(fragment.trim_start_matches('#').as_bytes());
        let field = |name: &str| {
            let found = fields.into_iter().find(|(key, _)| key == name);
            found.map(|(_, value)| value.into_owned()).ok_or(ChallengeError::Incomplete)
        };
        // The nonce comes last, so that a link that has been cut short lacks it.
        let nonce = field("nonce")?;
        Ok(Self {
            nonce: nonce_at_start(&nonce).ok_or(ChallengeError::Incomplete)?.to_owned(),
            model: field("model")?,
            label: field("challenge")?,
            note: field("message")?,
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
        if self.model == short_digest(model) && model.labels().contains(&self.label) {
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
        } else if accepted.claims.iter().any(|claim| claim.label != challenge.label) {
            Self::OtherClass
        } else {
            Self::Answers
        }
    }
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
    use crate::{
        model::{Filter, tests::Shape},
        verifier::Finding,
    };

    fn seven() -> Challenge {
        Challenge::new(&Model::digits(), "7", " Zoë & #proof= ", [10; 16]).unwrap()
    }

    fn reply(label: &str) -> Accepted {
        let finding =
            Finding { class: 7, label: label.into(), scores: None, seal: None, fingerprint: None };
        Accepted {
            model: Model::digits().digest().to_string(),
            message: seven().message(),
            sealed: true,
            aggregate: false,
            claims: vec![finding],
            subject: Some(0),
            input: None,
            repeated_seals: Vec::new(),
        }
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
