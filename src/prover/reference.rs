//! halo2's own prover and arithmetic, which ours must match byte for byte.

use super::task::{Assignment, Task};
use crate::{
    circuit::{Standalone, Structure},
    compute::msm::Msm,
    field::{self, Fp},
    proof_system::{params, transcript_hash},
};
use halo2_proofs::{
    circuit::Value,
    pasta::{Eq, EqAffine},
    plonk::{ProvingKey, create_proof, keygen_pk},
    transcript::Blake2bWrite,
};
use rand_chacha::{ChaCha20Rng, rand_core::TryRng};
use rayon::prelude::*;
use std::convert::Infallible;

pub(super) struct Reference {
    structure: Structure,
    key: ProvingKey<EqAffine>,
    /// The Lagrange basis and then W, if there is a fold to commit to.
    bases: Vec<EqAffine>,
}

impl Reference {
    pub(super) fn new(structure: Structure) -> Self {
        let layout = structure.layout;
        let params = params::get(layout.k);
        let verifying = structure.verifying_key(params);
        let blank = Standalone { structure: &structure, advice: Value::unknown() };
        let key = layout.enter(|| keygen_pk(params, verifying, &blank));
        let bases = layout.is_finishing.then(|| params::bases(layout.k, 0..layout.rows()));
        Self {
            key: key.expect("a structure fits its layout"),
            structure,
            bases: bases.unwrap_or_default(),
        }
    }

    pub(super) fn key_hash(&self) -> Fp {
        transcript_hash(self.key.get_vk())
    }

    /// For a fold's commitments, which use no base of the coefficients.
    pub(super) fn multiply(&self, msms: &[Msm]) -> Vec<Eq> {
        let first_base = self.structure.layout.rows();
        let multiply = |Msm(terms): &Msm| {
            let term =
                |&(base, scalar)| (Fp::from_raw(scalar), self.bases[base as usize - first_base]);
            let (scalars, points): (Vec<_>, Vec<_>) = terms.iter().map(term).unzip();
            params::combine(&scalars, &points)
        };
        msms.par_iter().map(multiply).collect()
    }

    pub(super) fn prove(&self, Task { assignment, rng }: Task) -> Vec<u8> {
        let structure = &self.structure;
        let advice = structure.layout.advice(&assignment.cells);
        let circuit = Standalone { structure, advice: Value::known(&advice) };
        let rng = Scripted::new(&assignment, rng);
        let params = params::get(structure.layout.k);
        let mut transcript = Blake2bWrite::init(Vec::new());
        let proved = structure.layout.enter(|| {
            create_proof(
                params,
                &self.key,
                &[circuit],
                &[&[&assignment.instance]],
                rng,
                &mut transcript,
            )
        });
        proved.expect("an honest witness satisfies the circuit");
        transcript.finalize()
    }
}

/// Makes halo2 draw the blinding that the advice columns already have, and then goes on at random.
struct Scripted {
    script: std::vec::IntoIter<u64>,
    rng: ChaCha20Rng,
}

impl Scripted {
    fn new(Assignment { blinding, .. }: &Assignment, rng: ChaCha20Rng) -> Self {
        let rows = blinding.iter().flat_map(|column| &column.rows);
        let scalars = rows.chain(blinding.iter().map(|column| &column.blind));
        // A random scalar is reduced from eight words.
        let script: Vec<_> =
            scalars.flat_map(|&scalar| [field::words(scalar), [0; 4]]).flatten().collect();
        Self { script: script.into_iter(), rng }
    }
}

impl TryRng for Scripted {
    type Error = Infallible;

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.script.next().map_or_else(|| self.rng.try_next_u64(), Ok)
    }

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.rng.try_next_u32()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.rng.try_fill_bytes(bytes)
    }
}
