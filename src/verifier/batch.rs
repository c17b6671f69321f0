//! Checks many single proofs with one large multiplication.

use super::{
    Verifier, admitted::Admitted, rejection::Rejection, requirements::Requirements,
    verified::Verified,
};
use crate::{proof::Proof, proof_system::params};
use halo2_proofs::plonk::BatchVerifier;
use rayon::prelude::*;
use std::collections::HashMap;

impl Verifier {
    /// Checks many proofs, sharing most of the work as long as they are true.
    pub fn verify_batch<'a>(
        &self,
        proofs: impl IntoIterator<Item = &'a Proof>,
        required: &Requirements,
    ) -> Vec<Result<Verified, Rejection>> {
        let admitted: Vec<_> =
            proofs.into_iter().map(|proof| self.admit_whole(proof, required)).collect();

        // An aggregate shares its work already, and is better stopped at its first false chunk.
        let is_ready =
            |proof: &Result<Admitted<'_>, _>| proof.as_ref().is_ok_and(Admitted::awaits_halo2);
        let are_ready: Vec<_> = admitted.par_iter().map(is_ready).collect();
        let mut singles = HashMap::<_, Vec<_>>::new();
        for (index, proof) in admitted.iter().enumerate() {
            if let (true, Ok(proof)) = (are_ready[index], proof) {
                let key = (proof.chunks[0].statement.model, proof.layout.variant);
                singles.entry(key).or_default().push((index, proof));
            }
        }
        let mut is_known_true = vec![false; admitted.len()];
        for proofs in singles.values() {
            mark_true(proofs, &mut is_known_true);
        }

        let verdicts = admitted.into_iter().zip(is_known_true).map(|(proof, is_known_true)| {
            let proof = proof?;
            if !is_known_true {
                proof.check()?;
            }
            Ok(self.verified(&proof, required))
        });
        verdicts.collect()
    }
}

/// Halves any batch that fails, and leaves lone proofs to be checked alone. All share one key.
fn mark_true(proofs: &[(usize, &Admitted<'_>)], is_known_true: &mut [bool]) {
    let [(_, first), _, ..] = proofs else { return };
    let mut batch = BatchVerifier::new();
    for (_, proof) in proofs {
        for chunk in proof.chunks.iter() {
            let instances = chunk.statement.instances(&proof.readout);
            let one_column_each = instances.into_iter().map(|column| vec![column]).collect();
            batch.add_proof(one_column_each, chunk.transcript.clone());
        }
    }
    if batch.finalize(params::get(first.layout.k), &first.key) {
        for &(index, _) in proofs {
            is_known_true[index] = true;
        }
    } else {
        let (left, right) = proofs.split_at(proofs.len() / 2);
        mark_true(left, is_known_true);
        mark_true(right, is_known_true);
    }
}
