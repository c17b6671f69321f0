//! Turns a fold into one ordinary halo2 proof, by supplying that proof's first commitments.
//!
//! It only hashes and adds up points, and accepts nothing itself. docs/folding.md is the specification.

use crate::{
    circuit::Layout,
    field::Fp,
    proof_system::{
        fold::{self, Transcript},
        params,
    },
};
use ff::Field;
use group::{CurveAffine, GroupEncoding};
use halo2_proofs::pasta::{Eq, EqAffine};
use rayon::prelude::*;

/// What halo2 must accept under the finishing key.
pub(super) struct Finish {
    pub(super) instance: Vec<Fp>,
    pub(super) proof: Vec<u8>,
}

struct Reader<'a> {
    transcript: Transcript,
    rest: &'a [[u8; 32]],
}

impl Reader<'_> {
    /// Hashes the next points. None may be the identity.
    fn points(&mut self, count: usize) -> Option<Vec<EqAffine>> {
        let compressed = self.rest.split_off(..count)?;
        self.transcript.absorb(compressed);
        let decoded = |bytes| {
            let point = EqAffine::from_bytes(bytes).into_option()?;
            (!bool::from(point.is_identity())).then_some(point)
        };
        let points: Vec<_> = compressed.par_iter().map(decoded).collect();
        points.into_iter().collect()
    }
}

/// `layout` is the model's, and there is at least one instance. `None` if some point is not one.
pub(super) fn finish(
    layout: Layout,
    key_hash: Fp,
    instances: &[Vec<Fp>],
    bytes: &[u8],
) -> Option<Finish> {
    let own = layout.finishing().columns().finishing?;
    let inputs = instances.len();
    let columns = layout.advice_columns();
    let transcript = Transcript::new(key_hash, instances);
    let mut reader = Reader { transcript, rest: bytes.as_chunks().0 };

    let advice = reader.points(inputs * columns)?;
    let mut challenges = Vec::new();
    let mut reads = None;
    if let Some(columns) = &own.reads {
        let counts = reader.points(1)?[0];
        challenges = reader.transcript.challenges(columns.challenges.len());
        reads = Some((counts, reader.points(inputs)?));
    }
    challenges.extend(reader.transcript.challenges(own.challenges.len() - challenges.len()));
    let (point, claim) = read_rounds(&mut reader, fold::rounds(inputs), layout.round_degree())?;

    let shares = fold::shares(&point, inputs);
    let folded_column = |column: usize| {
        let points: Vec<_> = advice[column..].iter().step_by(columns).copied().collect();
        params::combine(&shares, &points)
    };
    let mut supplied: Vec<_> = (0..columns).into_par_iter().map(folded_column).collect();
    if let Some((counts, inverses)) = reads {
        let all_inverses = inverses.iter().fold(Eq::default(), |sum, point| sum + point);
        supplied.extend([params::combine(&shares, &inverses), all_inverses, counts.into()]);
    }
    supplied.push(claim);
    supplied.extend(public_columns(layout, &challenges));

    let mut proof: Vec<_> = supplied.iter().flat_map(Eq::to_bytes).collect();
    proof.extend(reader.rest.as_flattened());
    Some(Finish { instance: fold::blend(&shares, instances.iter().map(Vec::as_slice)), proof })
}

/// The point at which the witnesses are folded, and the commitment to what is claimed there.
fn read_rounds(reader: &mut Reader<'_>, rounds: usize, degree: usize) -> Option<(Vec<Fp>, Eq)> {
    // The claim starts as a column of zeros, to which halo2 commits with W alone.
    let mut commitments = vec![params::blinding()];
    let mut shares = vec![Fp::ONE];
    let mut point = Vec::new();
    for asked in reader.transcript.challenges(rounds) {
        commitments.extend(reader.points(degree)?);
        let drawn = reader.transcript.challenge();
        shares.extend(fold::claim_shares(asked, drawn, degree));
        point.push(drawn);
    }
    Some((point, params::combine(&shares, &commitments)))
}

/// The commitments to the column that marks the ends, and to each challenge's.
fn public_columns(layout: Layout, challenges: &[Fp]) -> Vec<Eq> {
    // Not from a browser's prepared parameters, which lack the last row's and would leave the sums free.
    let lagrange_base = |row: usize| params::point(layout.k, layout.rows() + row);
    let blinding = params::blinding();
    let ends = lagrange_base(0) + lagrange_base(layout.capacity()) + blinding;
    let bases = [params::point(layout.k, 0), blinding];
    let constants = challenges.iter().map(|&value| params::combine(&[value, Fp::ONE], &bases));
    [ends].into_iter().chain(constants).collect()
}
