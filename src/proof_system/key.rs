//! A verifying key in a few kilobytes.
//!
//! halo2 cannot read a key from a file, and generating one takes a large MSM for each column. But
//! a key is only its columns' commitments. So halo2 is given a nearly empty circuit of the same
//! layout, under a Lagrange basis chosen to make that circuit's commitments the wanted ones.

use super::params;
use crate::{
    circuit::{Cell, Layout, Structure},
    field::{self, Fp},
};
use ff::{Field, PrimeField};
use group::{Curve, GroupEncoding};
use halo2_proofs::{
    arithmetic::best_multiexp,
    pasta::{Eq, EqAffine},
    plonk::VerifyingKey,
    poly::{EvaluationDomain, commitment::Blind},
    transcript::{Challenge255, Transcript},
};
use pasta_curves::arithmetic::VartimeField;
use std::io;

/// All that is needed to rebuild one circuit's verifying key.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CircuitKey {
    pub(crate) layout: Layout,
    /// To the fixed columns, then to the permutation's.
    pub(crate) commitments: Vec<[u8; 32]>,
    /// The [`transcript_hash`] of the key that halo2 generated, which the rebuilt one must have.
    pub(crate) hash: [u8; 32],
}

impl CircuitKey {
    /// Uses halo2's arithmetic alone, so that no verifier depends on ours.
    pub(crate) fn new(structure: &Structure) -> Self {
        let layout = structure.layout;
        let params = params::get(layout.k);
        let domain = EvaluationDomain::new(2, layout.k);
        let commit = |column| {
            params.commit_lagrange(&domain.lagrange_from_vec(column), Blind::default()).to_bytes()
        };
        let columns = structure.fixed.iter().cloned().chain(structure.permutation());
        let hash = transcript_hash(&structure.verifying_key(params)).to_repr();
        Self { layout, commitments: columns.map(commit).collect(), hash }
    }

    /// `None` if the parts do not belong together.
    pub(crate) fn rebuild(&self) -> Option<VerifyingKey<EqAffine>> {
        if !self.layout.is_valid() {
            return None;
        }
        let expected = self.layout.fixed_columns() + self.layout.permuted_columns();
        if self.commitments.len() != expected {
            return None;
        }
        let key = self.layout.key_with(&self.points()?);
        (transcript_hash(&key).to_repr() == self.hash).then_some(key)
    }

    /// The key that finishes a fold, which has the same commitments.
    pub(crate) fn rebuild_finishing(&self) -> Option<VerifyingKey<EqAffine>> {
        // The stored hash vouches for them only as parts of the stored key.
        self.rebuild()?;
        Some(self.layout.finishing().key_with(&self.points()?))
    }

    fn points(&self) -> Option<Vec<EqAffine>> {
        self.commitments.iter().map(|bytes| EqAffine::from_bytes(bytes).into()).collect()
    }
}

impl Layout {
    /// The key whose commitments, to fixed and then to permutation columns, are these.
    pub(crate) fn key_with(self, commitments: &[EqAffine]) -> VerifyingKey<EqAffine> {
        let columns = self.columns();
        let omega = EvaluationDomain::<Fp>::new(2, self.k).get_omega();
        let invert = |x: Fp| x.invert_vartime().expect("δ and ω have large orders");
        // halo2 adds W to every public commitment.
        let blinding = params::blinding();
        let wanted: Vec<Eq> = commitments.iter().map(|&point| point - blinding).collect();
        let (fixed, permutation) = wanted.split_at(columns.fixed);

        // Fixed column j is a single 1 on row j + 1, so it commits to that row's base.
        let mut shell = Structure {
            layout: self,
            fixed: vec![vec![Fp::ZERO; self.rows()]; columns.fixed],
            copies: Vec::new(),
            public: Vec::new(),
        };
        for (column, row) in shell.fixed.iter_mut().zip(1..) {
            column[row] = Fp::ONE;
        }
        let mut basis = [&[Eq::default()], fixed].concat();

        // With no copies, permutation column c commits to δᶜT, where T = Σ ωʳ·baseᵣ. Swapping its
        // row r with column 0's moves (1 − δᶜ)·ωʳ·baseᵣ from that commitment to this one.
        let deltas: Vec<_> = field::powers(Fp::DELTA).take(permutation.len()).collect();
        let total = permutation.iter().sum::<Eq>() * invert(deltas.iter().sum());
        for (index, (wanted, delta)) in permutation.iter().zip(deltas).enumerate().skip(1) {
            let row = basis.len();
            let weight = (Fp::ONE - delta) * omega.pow_vartime([row as u64]);
            basis.push((wanted - total * delta) * invert(weight));
            let first = Cell { column: columns.copied[0], row };
            match columns.copied.get(index) {
                Some(&column) => shell.copies.push([first, Cell { column, row }]),
                None => shell.public.push((first, row)),
            }
        }

        // Row 0 makes T what it has to be.
        let mut affine = vec![EqAffine::default(); basis.len()];
        Eq::batch_normalize(&basis, &mut affine);
        let weights: Vec<_> = field::powers(omega).take(affine.len()).collect();
        affine[0] = (total - best_multiexp(&weights, &affine)).to_affine();
        shell.verifying_key(&params::with_lagrange_basis(self.k, &affine))
    }
}

/// The hash of a key that starts every transcript. It covers the gates and all commitments.
pub(crate) fn transcript_hash(key: &VerifyingKey<EqAffine>) -> Fp {
    struct Catch(Fp);
    impl Transcript<EqAffine, Challenge255<EqAffine>> for Catch {
        fn squeeze_challenge(&mut self) -> Challenge255<EqAffine> {
            unreachable!("a key writes one scalar")
        }
        fn common_point(&mut self, _: EqAffine) -> io::Result<()> {
            unreachable!("a key writes one scalar")
        }
        fn common_scalar(&mut self, scalar: Fp) -> io::Result<()> {
            self.0 = scalar;
            Ok(())
        }
    }
    let mut catch = Catch(Fp::ZERO);
    key.hash_into(&mut catch).expect("catching cannot fail");
    catch.0
}
