//! What a challenge asks a proof to show.

use crate::{
    attest::{Distrust, Issuer, IssuerKey, Signed, Trust},
    model::{Amount, Bound, BoundError, ClassName, Limit, Readout},
    text::quoted,
    verifier::Accepted,
};

/// A class or a bound, and perhaps who must vouch for the input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Demand {
    /// The class that is asked for. With a limit, it is the class whose probability is bounded, or
    /// the name of the model's value.
    pub label: String,
    /// The bound's lower end.
    pub at_least: Option<Limit>,
    /// Its upper end.
    pub at_most: Option<Limit>,
    /// Who must have signed the input.
    pub issuer: Option<IssuerKey>,
    /// The subject that this issuer must have signed.
    pub subject: Option<String>,
}

impl Demand {
    /// The optional fields of a link.
    pub(super) const FIELDS: [&str; 4] = ["least", "most", "issuer", "subject"];

    pub(super) fn fields(&self) -> impl Iterator<Item = (&str, String)> {
        let [at_least, at_most] =
            [self.at_least, self.at_most].map(|limit| Some(limit?.to_string()));
        let values =
            [at_least, at_most, self.issuer.map(|key| key.to_string()), self.subject.clone()];
        Self::FIELDS.into_iter().zip(values).filter_map(|(name, value)| Some((name, value?)))
    }

    /// `index` is a place among [`Demand::FIELDS`].
    pub(super) fn read_field(&mut self, index: usize, value: String) -> Option<()> {
        let limit = || value.parse::<f64>().ok()?.try_into().ok();
        match index {
            0 => self.at_least = Some(limit()?),
            1 => self.at_most = Some(limit()?),
            2 => self.issuer = Some(IssuerKey::parse(&value)?),
            _ => self.subject = Some(value),
        }
        Some(())
    }

    /// Whether it asks for a bound, and not for a class.
    pub fn is_bound(&self) -> bool {
        self.at_least.is_some() || self.at_most.is_some()
    }

    /// The bound that a reply about such a model proves, if one is asked for.
    pub fn bound(&self, readout: &Readout) -> Result<Option<Bound>, BoundError> {
        let of = self.is_bound().then(|| ClassName::Label(self.label.clone()));
        Bound::new(readout, of, self.at_least.map(Amount::Plain), self.at_most.map(Amount::Plain))
    }

    pub(super) fn suits(&self, readout: &Readout) -> bool {
        match self.bound(readout) {
            Ok(Some(_)) => true,
            Ok(None) => !readout.is_value() && readout.labels().contains(&self.label),
            Err(_) => false,
        }
    }

    /// The class, or the bound in a few words, for where the model may not be at hand.
    pub fn describe(&self) -> String {
        let mut words = if self.is_bound() {
            format!("bound on {}", quoted(&self.label))
        } else {
            self.label.clone()
        };
        for (side, limit) in [("least", self.at_least), ("most", self.at_most)] {
            if let Some(limit) = limit {
                words += &format!(", at {side} {limit}");
            }
        }
        words
    }

    /// A tighter bound does too. The proof must be about this challenge's model.
    pub(super) fn is_shown_by(&self, accepted: &Accepted) -> bool {
        if !self.is_bound() {
            return accepted.claims.iter().all(|claim| claim.label.as_ref() == Some(&self.label));
        }
        let Some(shown) = &accepted.bound else { return false };
        let [at_least, at_most] = [self.at_least, self.at_most].map(|limit| limit.map(f64::from));
        shown.of.as_ref().is_none_or(|class| *class == self.label)
            && at_least.is_none_or(|asked| shown.at_least.is_some_and(|low| low >= asked))
            && at_most.is_none_or(|asked| shown.at_most.is_some_and(|high| high <= asked))
    }

    /// Whether an input with this signature, or none, would do.
    pub fn check_signed(&self, signed: Option<&Signed>) -> Result<(), Distrust> {
        let Some(key) = self.issuer else { return Ok(()) };
        let issuers = vec![Issuer { key, name: String::new() }];
        Trust { issuers, subject: self.subject.clone() }.voucher(signed).map(drop)
    }
}
