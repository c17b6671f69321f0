//! From inputs to what a proof starts with: its statement, witness, randomness and openings.

use super::{
    column::Blinding,
    error::ProveError,
    task::{Assignment, Work},
};
use crate::{
    circuit::{Circuit, Variant},
    model::{Bound, BoundError, Prediction, Readout},
    proof::{Attestation, Claim, MAX_CHUNK_CLAIMS, MAX_MESSAGE_BYTES, Opening, Place, Statement},
};
use rand_chacha::{ChaCha20Rng, rand_core::SeedableRng};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// What a proof makes public. By default, that is the class or the value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Disclosure {
    /// What the proof is for, such as a contest and an entrant, or a challenge.
    pub message: String,
    /// Whether to publish every score. Scores say more about the input than the class does.
    pub scores: bool,
    /// Say only this of the value or of a probability, and not even the class.
    #[serde(default)]
    pub bound: Option<Bound>,
}

impl Disclosure {
    /// Whether a proof about such a model can carry this.
    pub fn check(&self, readout: &Readout) -> Result<(), ProveError> {
        if self.message.len() > MAX_MESSAGE_BYTES {
            return Err(ProveError::LongMessage(self.message.len()));
        }
        match self.bound {
            Some(_) if self.scores => Err(BoundError::WithScores.into()),
            Some(bound) => Ok(bound.check(readout)?),
            None => Ok(()),
        }
    }

    /// The part of a prediction that becomes public. This must have been checked.
    pub(crate) fn claim(
        &self,
        readout: &Readout,
        prediction: Prediction,
    ) -> Result<Claim, BoundError> {
        let Prediction { class, scores } = prediction;
        if let Some(bound) = self.bound {
            bound.require(readout, &scores)?;
        }
        let class = self.shows_class(readout).then_some(class as u8);
        Ok(Claim { class, scores: self.shows_scores(readout).then_some(scores) })
    }

    fn shows_class(&self, readout: &Readout) -> bool {
        self.bound.is_none() && !readout.is_value()
    }

    pub(crate) fn shows_scores(&self, readout: &Readout) -> bool {
        self.bound.is_none() && (self.scores || readout.is_value())
    }
}

/// Fresh randomness from the operating system.
pub fn random_bytes<const N: usize>() -> Result<[u8; N], ProveError> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(ProveError::Randomness)?;
    Ok(bytes)
}

pub(crate) fn fresh_rng() -> Result<ChaCha20Rng, ProveError> {
    random_bytes().map(ChaCha20Rng::from_seed)
}

/// What a statement says that comes from neither its inputs nor their [`Disclosure`].
#[derive(Clone, Default)]
pub(crate) struct Setting {
    pub(crate) place: Option<Place>,
    pub(crate) attestation: Option<Attestation>,
}

/// What waits for a chunk's transcript.
type Waiting = (Statement, Vec<Opening>);

pub(super) fn all(
    circuit: &Circuit,
    chunks: &[&[&[u8]]],
    disclosure: &Disclosure,
    setting: &Setting,
    rng: impl Fn() -> Result<ChaCha20Rng, ProveError> + Sync,
) -> Result<(Vec<Work>, Vec<Waiting>), ProveError> {
    let prepared = chunks.par_iter().map(|inputs| {
        let statement = statement(circuit, inputs, disclosure, setting.clone())?;
        let work = work(circuit, inputs, &statement, rng()?);
        let openings = openings(circuit, inputs, &work);
        Ok((work, (statement, openings)))
    });
    prepared.collect()
}

fn statement(
    circuit: &Circuit,
    inputs: &[&[u8]],
    disclosure: &Disclosure,
    Setting { place, attestation }: Setting,
) -> Result<Statement, ProveError> {
    let Variant { sealed, lookup, aggregate } = circuit.variant();
    if aggregate != place.is_some() {
        return Err(ProveError::WrongVariant);
    }
    if !(1..=MAX_CHUNK_CLAIMS).contains(&inputs.len()) {
        return Err(ProveError::ChunkSize(inputs.len()));
    }
    let model = circuit.model();
    disclosure.check(model.readout())?;

    let mut claims = Vec::new();
    for input in inputs {
        claims.push(disclosure.claim(model.readout(), model.predict(input)?)?);
    }
    let Disclosure { message, bound, .. } = disclosure.clone();
    Ok(Statement {
        model: model.digest(),
        sealed,
        lookup,
        message,
        place,
        bound,
        claims,
        attestation,
    })
}

fn work(circuit: &Circuit, inputs: &[&[u8]], statement: &Statement, mut rng: ChaCha20Rng) -> Work {
    let instances = statement.instances(circuit.model().readout());
    // This is the first thing that halo2 draws.
    let blinding: Vec<_> =
        inputs.iter().map(|_| Blinding::for_advice(circuit.layout(), &mut rng)).collect();
    let assigned =
        (inputs, instances, blinding).into_par_iter().map(|(input, instance, blinding)| {
            Assignment { cells: circuit.cells(input, &instance), instance, blinding }
        });
    Work { inputs: assigned.collect(), rng }
}

fn openings(circuit: &Circuit, inputs: &[&[u8]], work: &Work) -> Vec<Opening> {
    if !circuit.variant().sealed {
        return Vec::new();
    }
    let opening = |(input, assignment): (&&[u8], &Assignment)| {
        let Blinding { rows, blind } = &assignment.blinding[0];
        Opening::new(input, rows, *blind)
    };
    inputs.iter().zip(&work.inputs).map(opening).collect()
}
