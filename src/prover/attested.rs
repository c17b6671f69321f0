//! Proofs from a credential.

use super::{Disclosure, ProveError, Proved, Prover, Setting, fresh_rng};
use crate::{
    attest::{AttestError, Credential},
    field::Fp,
    proof::Tie,
};
use ff::Field;

impl Prover {
    /// Proves whichever a front end was given: a credential, or an input.
    #[cfg(any(feature = "cli", feature = "web"))]
    pub(crate) async fn prove_held(
        &self,
        held: &crate::attest::Held,
        disclosure: &Disclosure,
    ) -> Result<Proved, ProveError> {
        use crate::attest::Held::{Attested, Plain};
        match held {
            Plain(input) => self.prove(input, disclosure).await,
            Attested(credential) => self.prove_attested(credential, disclosure).await,
        }
    }

    /// Proves what the model says about a credential's input, and that its issuer signed that.
    pub async fn prove_attested(
        &self,
        credential: &Credential,
        disclosure: &Disclosure,
    ) -> Result<Proved, ProveError> {
        let layout = self.circuit.layout();
        if !layout.variant.sealed {
            return Err(AttestError::Unsealed.into());
        }
        let input = credential.input(self.circuit.model())?;
        let (attestation, issuers_blind) =
            credential.attestation(self.circuit.model(), layout.k)?;
        let commitment = attestation.commitment;
        let setting = Setting { place: None, attestation: Some(attestation) };
        let mut proved = self.prove_chunks(&[&[input]], disclosure, &setting, fresh_rng).await?;
        let (mut chunk, mut openings) = proved.remove(0);
        let opening = openings.remove(0);

        // The issuer's commitment has nothing on the blinding rows.
        let mut difference = opening.blinding().expect("a prover draws scalars");
        *difference.last_mut().expect("a commitment has a blind") -= issuers_blind;
        let mut rng = fresh_rng()?;
        let nonces: Vec<_> = difference.iter().map(|_| Fp::random(&mut rng)).collect();
        let tie = Tie::new(&chunk, layout, &difference, &nonces);
        // This finds a changed input as well as committing to it again would, in far less time.
        if !tie.holds(&chunk, layout, &commitment) {
            return Err(AttestError::Altered.into());
        }
        chunk.tie = Some(tie);
        Ok(self.proved(chunk, Some(opening)))
    }
}
