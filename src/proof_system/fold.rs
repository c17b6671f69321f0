//! What a fold's prover and verifier must do alike: its challenges, and each input's share.
//! docs/folding.md is the specification.

use crate::field::Fp;
use ff::{Field, FromUniformBytes, PrimeField};

/// A hash of all that has been said so far, from which challenges are drawn.
///
/// Nothing marks where a part ends, since the key and the statement fix every length.
#[derive(Clone)]
pub(crate) struct Transcript(blake2b_simd::State);

impl Transcript {
    /// Each instance holds a hash of the whole statement.
    pub(crate) fn new(key_hash: Fp, instances: &[Vec<Fp>]) -> Self {
        let mut state = blake2b_simd::Params::new().personal(b"zkwnn fold").to_state();
        for scalar in [key_hash].iter().chain(instances.iter().flatten()) {
            state.update(&scalar.to_repr());
        }
        Self(state)
    }

    /// Hashes compressed points.
    pub(crate) fn absorb(&mut self, points: &[[u8; 32]]) {
        self.0.update(points.as_flattened());
    }

    pub(crate) fn challenge(&mut self) -> Fp {
        Fp::from_uniform_bytes(self.0.update(&[0]).finalize().as_array())
    }

    pub(crate) fn challenges(&mut self, count: usize) -> Vec<Fp> {
        (0..count).map(|_| self.challenge()).collect()
    }
}

/// How often a list of so many witnesses is halved.
pub(crate) fn rounds(inputs: usize) -> usize {
    inputs.next_power_of_two().ilog2() as usize
}

/// eq(`point`, i) for each i. The first coordinate goes with the lowest bit.
pub(crate) fn eq(point: &[Fp]) -> Vec<Fp> {
    let mut table = vec![Fp::ONE];
    for &coordinate in point {
        let with_bit: Vec<_> = table.iter().map(|&share| share * coordinate).collect();
        for (share, taken) in table.iter_mut().zip(&with_bit) {
            *share -= taken;
        }
        table.extend(with_bit);
    }
    table
}

/// Each input's share of the fold at `point`. The last input also stands in for all the padding.
pub(crate) fn shares(point: &[Fp], inputs: usize) -> Vec<Fp> {
    let mut shares = eq(point);
    let last = shares.drain(inputs - 1..).sum();
    shares.push(last);
    shares
}

/// What a round's coefficients, from the first power up, each add to the claim. The claim was about
/// the coordinate `asked`, and becomes one about `drawn`.
pub(crate) fn claim_shares(asked: Fp, drawn: Fp, degree: usize) -> impl Iterator<Item = Fp> {
    crate::field::powers(drawn).skip(1).take(degree).map(move |power| power - asked)
}

/// Σ share·column, of columns that are equally long.
pub(crate) fn blend<'a>(shares: &[Fp], columns: impl IntoIterator<Item = &'a [Fp]>) -> Vec<Fp> {
    let mut columns = columns.into_iter().peekable();
    let mut blended = vec![Fp::ZERO; columns.peek().map_or(0, |first| first.len())];
    for (share, column) in shares.iter().zip(columns) {
        assert_eq!(column.len(), blended.len());
        for (sum, value) in blended.iter_mut().zip(column) {
            *sum += share * value;
        }
    }
    blended
}
