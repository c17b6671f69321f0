//! What all runs that write to one place must agree on.

use super::samples::{Samples, Shard};
use crate::{
    circuit::Variant,
    format::{v1, v2},
    model::Model,
    proof::Statement,
    prover::Disclosure,
};

pub(super) struct Terms {
    model: Model,
    pub(super) variant: Variant,
    pub(super) disclosure: Disclosure,
    samples: usize,
    /// An aggregate's limit and shard, which separate proofs may change between runs.
    aggregate: Option<(usize, Shard)>,
}

impl Terms {
    pub(super) fn new(
        model: &Model,
        variant: Variant,
        disclosure: &Disclosure,
        samples: &Samples,
    ) -> Self {
        Self {
            model: model.clone(),
            variant,
            disclosure: disclosure.clone(),
            samples: samples.source.count(),
            aggregate: variant.aggregate.then_some((samples.end, samples.shard)),
        }
    }

    /// Whether a run on these terms could have made this statement.
    pub(super) fn describes(&self, statement: &Statement) -> bool {
        let shows_scores = self.disclosure.shows_scores(self.model.readout());
        statement.model == self.model.digest()
            && statement.variant() == self.variant
            && statement.message == self.disclosure.message
            && statement.bound == self.disclosure.bound
            && statement.claims.iter().all(|claim| claim.scores.is_some() == shows_scores)
    }

    pub(super) fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec_pretty(&self.stored()).expect("a record is plain data")
    }

    /// `None` if the record is damaged.
    pub(super) fn are_in(&self, json: &[u8]) -> Option<bool> {
        Some(serde_json::from_slice::<v2::Job>(json).ok()? == self.stored())
    }

    fn stored(&self) -> v2::Job {
        let Disclosure { message, scores, bound } = self.disclosure.clone();
        let store = |(end, Shard { remainder, count })| (end, v1::Shard { remainder, count });
        let rest = v1::Job {
            model: self.model.digest().to_string(),
            variant: self.variant.into(),
            disclosure: v1::Disclosure { message, scores },
            samples: self.samples,
            aggregate: self.aggregate.map(store),
        };
        v2::Job { rest, bound: bound.map(|bound| bound.describe(self.model.readout())) }
    }
}
