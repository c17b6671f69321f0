//! What every front end tells its user about a proof.
//!
//! A verdict is a plain report, which can be sent to another thread or language. The evidence
//! that a proof is true is a [`Verified`], which only a verifier can make.

use super::{rejection::Rejection, verified::Verified};
use crate::{
    attest::Signed,
    format::{FileKind, FormatError},
    input::ShownCell,
    model::Bound,
    proof::Opening,
};
use serde::{Deserialize, Serialize};

/// The outcome of checking a proof, and any opening that came with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(clippy::large_enum_variant, reason = "most verdicts are the large one")]
pub enum Verdict {
    /// It is true, and as required.
    Accepted(Accepted),
    /// It was read, and is not accepted.
    Rejected(Refusal),
    /// It could not be read.
    Unreadable(Refusal),
}

/// What an accepted proof proves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Accepted {
    /// The model's digest, in hexadecimal.
    pub model: String,
    /// What the proof was made for.
    pub message: String,
    /// Whether it commits to its inputs.
    pub sealed: bool,
    /// Whether it is an aggregate, even of one input.
    pub aggregate: bool,
    /// Where every input's value or probability lies, if that is what was proved.
    pub bound: Option<NamedBound>,
    /// One for each input; never empty.
    pub claims: Vec<Finding>,
    /// The claim that the verdict is about: the opened one, or else the only one.
    pub subject: Option<usize>,
    /// The subject's input, if an opening came with the proof.
    #[serde(with = "serde_bytes")]
    pub input: Option<Vec<u8>>,
    /// That input by column, if it is a table's row.
    pub row: Option<Vec<ShownCell>>,
    /// The groups of claims that share a seal, and so are about one input.
    pub repeated_seals: Vec<Vec<usize>>,
    /// What some key has signed about the input. Anyone can sign.
    pub signed: Option<Signed>,
    /// The verifier's own name for that key, if it required one that it trusts.
    pub vouched_by: Option<String>,
}

/// What an accepted proof proves about one input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The class that the model gives it, unless a value or a bound is proved.
    pub class: Option<usize>,
    /// That class's name.
    pub label: Option<String>,
    /// The value that the model gives it, unless a class or a bound is proved.
    pub value: Option<f64>,
    /// The class's name, or else the value or the bound in words.
    pub result: String,
    /// All scores, if they were revealed.
    pub scores: Option<Vec<u32>>,
    /// All 256 bits of its seal, in hexadecimal. An unsealed proof has none.
    pub seal: Option<String>,
    /// The short form of the seal, for people to compare.
    pub fingerprint: Option<String>,
}

/// A [`Bound`], with its class's name in place of its number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedBound {
    /// The class whose probability is meant, or none for a value.
    pub of: Option<String>,
    /// The lower end.
    pub at_least: Option<f64>,
    /// The upper end.
    pub at_most: Option<f64>,
}

impl NamedBound {
    pub(crate) fn new(Bound { of, at_least, at_most }: Bound, labels: &[String]) -> Self {
        Self {
            of: of.map(|class| labels[class].clone()),
            at_least: at_least.map(f64::from),
            at_most: at_most.map(f64::from),
        }
    }
}

/// Why a proof is not accepted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// For a front end to choose its advice by.
    pub cause: Cause,
    /// For people.
    pub reason: String,
}

/// The kinds of refusal that call for different advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// It is some other file or text.
    NotAProof,
    /// Its end is missing.
    Truncated,
    /// A later version wrote it.
    Newer,
    /// It has been changed, or was never true.
    Altered,
    /// It names another model.
    UnknownModel,
    /// The verifier's key lacks this kind of proof.
    NotCovered,
    /// The verifier's key is at fault, and not the proof.
    DamagedKey,
    /// It has no seal.
    Unsealed,
    /// Its key is slow to make.
    Residue,
    /// It is about several inputs, or not as many as required.
    Count,
    /// It is for another class, bound or message, or nobody who is trusted vouches for it.
    NotAsRequired,
    /// The opening cannot be read.
    BadOpening,
    /// The opening is another proof's, or is missing.
    OtherOpening,
    /// The opening holds bytes that no picture or row is read as.
    ImpossibleInput,
}

impl Verdict {
    /// What was proved, or why nothing was.
    pub fn as_result(&self) -> Result<&Accepted, &Refusal> {
        match self {
            Self::Accepted(accepted) => Ok(accepted),
            Self::Rejected(refusal) | Self::Unreadable(refusal) => Err(refusal),
        }
    }
}

impl Verified {
    /// Checks the opening, if there is one, and says what was proved.
    pub(crate) fn report(&self, opening: Option<&Opening>) -> Result<Accepted, Rejection> {
        let index = opening.map(|opening| self.open(opening)).transpose()?;
        Ok(Accepted::new(self, index.zip(opening)))
    }
}

impl Accepted {
    /// `opened` is a claim's number with the opening that has been checked against it.
    pub(crate) fn new(verified: &Verified, opened: Option<(usize, &Opening)>) -> Self {
        let (opened, opening) = opened.unzip();
        let only = (verified.claims().len() == 1).then_some(0);
        let claims = verified.claims().iter().map(|claim| Finding {
            class: claim.class,
            label: claim.class.map(|_| claim.label.clone()),
            value: claim.value,
            result: claim.label.clone(),
            scores: claim.scores.clone(),
            seal: claim.seal.map(|seal| seal.to_string()),
            fingerprint: claim.seal.map(|seal| seal.fingerprint()),
        });
        Self {
            model: verified.model().to_string(),
            message: verified.message().to_owned(),
            sealed: verified.variant().sealed,
            aggregate: verified.variant().aggregate,
            bound: verified.bound().map(|bound| NamedBound::new(bound, verified.readout.labels())),
            claims: claims.collect(),
            subject: opened.or(only),
            input: opening.map(|opening| opening.input().to_vec()),
            row: opening.and_then(|opening| verified.input.show(opening.input())),
            repeated_seals: verified.repeated_seals(),
            signed: verified.signed().cloned(),
            vouched_by: verified.voucher().map(|issuer| issuer.name.clone()),
        }
    }

    /// As if a sealed proof about the built-in model had been verified.
    #[cfg(test)]
    pub(crate) fn of_digit(label: &str, message: &str, seal: Option<&str>) -> Self {
        let finding = Finding {
            class: label.parse().ok(),
            label: Some(label.into()),
            value: None,
            result: label.into(),
            scores: None,
            seal: seal.map(str::to_owned),
            fingerprint: seal.map(str::to_owned),
        };
        Self {
            model: crate::Key::digits().model().to_string(),
            message: message.into(),
            sealed: true,
            aggregate: false,
            bound: None,
            claims: vec![finding],
            subject: Some(0),
            input: None,
            row: None,
            repeated_seals: Vec::new(),
            signed: None,
            vouched_by: None,
        }
    }

    /// The claim that [`Accepted::subject`] names.
    pub fn finding(&self) -> Option<&Finding> {
        self.claims.get(self.subject?)
    }
}

impl From<Rejection> for Refusal {
    fn from(rejection: Rejection) -> Self {
        let cause = match rejection {
            Rejection::False
            | Rejection::Malformed
            | Rejection::Rearranged
            | Rejection::FalseSignature
            | Rejection::Untied => Cause::Altered,
            Rejection::OtherModel { .. } => Cause::UnknownModel,
            Rejection::NotCovered(_) | Rejection::Short => Cause::NotCovered,
            Rejection::DamagedKey => Cause::DamagedKey,
            Rejection::Unsealed => Cause::Unsealed,
            Rejection::OtherClass
            | Rejection::OtherBound
            | Rejection::OtherMessage
            | Rejection::NotVouched(_) => Cause::NotAsRequired,
            Rejection::Residue => Cause::Residue,
            Rejection::OtherCount { .. } | Rejection::Several(_) => Cause::Count,
            Rejection::OtherOpening | Rejection::NotOpened => Cause::OtherOpening,
            Rejection::ImpossibleInput(_) => Cause::ImpossibleInput,
        };
        Self { cause, reason: rejection.to_string() }
    }
}

impl From<FormatError> for Refusal {
    fn from(error: FormatError) -> Self {
        let cause = match error {
            FormatError::Truncated(FileKind::Opening) | FormatError::Damaged(FileKind::Opening) => {
                Cause::BadOpening
            }
            FormatError::Truncated(_) => Cause::Truncated,
            FormatError::Newer(..) => Cause::Newer,
            FormatError::Damaged(_) => Cause::Altered,
            _ => Cause::NotAProof,
        };
        Self { cause, reason: error.to_string() }
    }
}
