//! A statement, to and from its stored forms.

use super::{Attestation, Claim, Place, Statement};
use crate::{
    format::{Digest, FileKind, FormatError, attested, folded, v1, v2},
    model::{Bound, Limit},
};

const DAMAGED: FormatError = FormatError::Damaged(FileKind::Proof);

/// A statement in the oldest version that can hold it.
pub(in crate::proof) enum Versioned {
    One(v1::Statement),
    Two(v2::Statement),
    Three(attested::Statement),
    Four(folded::Statement),
}

impl From<&Statement> for Versioned {
    fn from(statement: &Statement) -> Self {
        // Every field is named, so that a new one cannot be left out of the hash.
        let Statement {
            model: Digest(model),
            sealed,
            lookup,
            message,
            place,
            bound,
            claims,
            attestation,
        } = statement.clone();
        let lookup = lookup.into();
        let is_folded = statement.is_folded();
        let place =
            place.map(|Place { job, index, count, is_folded: _ }| v1::Place { job, index, count });

        let classed = |Claim { class, scores }| Some(v1::Claim { class: class?, scores });
        if let (false, None, None, Some(claims)) =
            (is_folded, bound, &attestation, claims.iter().cloned().map(classed).collect())
        {
            return Self::One(v1::Statement { model, sealed, lookup, message, place, claims });
        }
        let bound = bound.map(|Bound { of, at_least, at_most }| v2::Bound {
            of,
            at_least: at_least.map(f64::from),
            at_most: at_most.map(f64::from),
        });
        let claims = claims.into_iter().map(|Claim { class, scores }| v2::Claim { class, scores });
        let claims = claims.collect();
        let claimed = v2::Statement { model, sealed, lookup, message, place, bound, claims };
        let Some(Attestation { terms, commitment, signature }) = attestation else {
            return if is_folded {
                Self::Four(folded::Statement(claimed))
            } else {
                Self::Two(claimed)
            };
        };
        let terms = (&terms).into();
        Self::Three(attested::Statement { claimed, terms, commitment, signature: signature.into() })
    }
}

impl From<v1::Statement> for Statement {
    fn from(stored: v1::Statement) -> Self {
        let v1::Statement { model, sealed, lookup, message, place, claims } = stored;
        let load = |v1::Claim { class, scores }| Claim { class: Some(class), scores };
        Self {
            model: Digest(model),
            sealed,
            lookup: lookup.into(),
            message,
            place: place.map(Place::from),
            bound: None,
            claims: claims.into_iter().map(load).collect(),
            attestation: None,
        }
    }
}

impl TryFrom<v2::Statement> for Statement {
    type Error = FormatError;

    fn try_from(stored: v2::Statement) -> Result<Self, FormatError> {
        let v2::Statement { model, sealed, lookup, message, place, bound, claims } = stored;
        let limit = |limit: Option<f64>| limit.map(Limit::try_from).transpose().or(Err(DAMAGED));
        let load = |v2::Bound { of, at_least, at_most }| {
            Ok(Bound { of, at_least: limit(at_least)?, at_most: limit(at_most)? })
        };
        let claims = claims.into_iter().map(|v2::Claim { class, scores }| Claim { class, scores });
        Ok(Self {
            model: Digest(model),
            sealed,
            lookup: lookup.into(),
            message,
            place: place.map(Place::from),
            bound: bound.map(load).transpose()?,
            claims: claims.collect(),
            attestation: None,
        })
    }
}

impl TryFrom<attested::Statement> for Statement {
    type Error = FormatError;

    fn try_from(stored: attested::Statement) -> Result<Self, FormatError> {
        let attested::Statement { claimed, terms, commitment, signature } = stored;
        let terms = terms.try_into().or(Err(DAMAGED))?;
        let attestation = Some(Attestation { terms, commitment, signature: signature.into() });
        Ok(Self { attestation, ..claimed.try_into()? })
    }
}

impl TryFrom<folded::Statement> for Statement {
    type Error = FormatError;

    fn try_from(folded::Statement(stored): folded::Statement) -> Result<Self, FormatError> {
        let mut statement = Self::try_from(stored)?;
        statement.place.as_mut().ok_or(DAMAGED)?.is_folded = true;
        Ok(statement)
    }
}

impl From<v1::Place> for Place {
    fn from(v1::Place { job, index, count }: v1::Place) -> Self {
        Self { job, index, count, is_folded: false }
    }
}
