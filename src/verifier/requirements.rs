//! What a verifier demands of a proof, beyond being true.

use super::rejection::Rejection;
use crate::{
    attest::{Date, Signed, Trust},
    model::{Bound, Readout},
    proof::Statement,
};
use std::{num::NonZeroUsize, str::FromStr};

/// What the verifier demands of a proof, beyond being true. The default demands a seal.
#[derive(Clone, Debug, Default)]
pub struct Requirements {
    /// The class that every claim must have.
    pub class: Option<usize>,
    /// What every claim must show of its value or probability. A tighter bound does, and so do the
    /// value itself and revealed scores.
    pub bound: Option<Bound>,
    /// The message that the proof must be for.
    pub message: Option<String>,
    /// What that message must start with.
    pub message_prefix: Option<String>,
    /// How many inputs the proof must be about. Without this, it must be about just one if its
    /// message is required or it is opened, since its maker could pick which of many to open.
    pub count: Option<Count>,
    /// Who must vouch for the input. Without this, a signature in a proof counts for nothing.
    pub trust: Option<Trust>,
    /// Accept a proof that commits to no input.
    pub allow_unsealed: bool,
    /// Make the key for square-root tables if a proof names them, which is far slower than making
    /// the default key. A key file that covers them allows them too.
    pub allow_residue: bool,
}

/// A number of inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// This many.
    Exactly(NonZeroUsize),
    /// However many there are.
    Any,
}

impl FromStr for Count {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "any" => Ok(Self::Any),
            _ => text
                .parse()
                .map(Self::Exactly)
                .or(Err("a count is a positive whole number or `any`")),
        }
    }
}

impl Requirements {
    /// The statement must suit the model.
    pub(super) fn check(&self, statement: &Statement, readout: &Readout) -> Result<(), Rejection> {
        if let Some(trust) = &self.trust {
            trust.voucher(signed(statement).as_ref())?;
        }
        if !statement.sealed && !self.allow_unsealed {
            return Err(Rejection::Unsealed);
        }
        if let Some(class) = self.class
            && statement.claims.iter().any(|claim| claim.class.map(usize::from) != Some(class))
        {
            return Err(Rejection::OtherClass);
        }
        if self.bound.is_some_and(|bound| !implies(statement, bound, readout)) {
            return Err(Rejection::OtherBound);
        }
        let message = &statement.message;
        if self.message.as_ref().is_some_and(|whole| message != whole)
            || self.message_prefix.as_ref().is_some_and(|prefix| !message.starts_with(prefix))
        {
            return Err(Rejection::OtherMessage);
        }
        Ok(())
    }

    pub(super) fn check_count(&self, found: usize) -> Result<(), Rejection> {
        match self.count {
            Some(Count::Exactly(wanted)) if found != wanted.get() => {
                Err(Rejection::OtherCount { found, wanted: wanted.get() })
            }
            None if found > 1 && self.names_a_message() => Err(Rejection::Several(found)),
            _ => Ok(()),
        }
    }

    pub(crate) fn names_a_message(&self) -> bool {
        self.message.is_some() || self.message_prefix.is_some()
    }
}

/// A statement's attestation, as it stands today.
pub(super) fn signed(statement: &Statement) -> Option<Signed> {
    statement.attestation.as_ref().map(|attestation| Signed::new(&attestation.terms, Date::today()))
}

/// Whether every margin that the statement leaves open is within a bound.
fn implies(statement: &Statement, bound: Bound, readout: &Readout) -> bool {
    if bound.check(readout).is_err() {
        return false;
    }
    let allowed = bound.margins(readout);
    statement.claims.iter().all(|claim| {
        let open = statement.margins(claim, readout);
        open.is_some_and(|open| allowed.contains(open.start()) && allowed.contains(open.end()))
    })
}
