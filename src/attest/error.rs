//! Why there is no credential, or none that can be used.

use crate::{circuit::NoCircuit, format::Digest, input::InputError, proof::MAX_SUBJECT_BYTES};

/// Why there is no credential, or none that can be used.
#[derive(Debug, thiserror::Error)]
pub enum AttestError {
    /// The input does not suit the model.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The model cannot be proved.
    #[error(transparent)]
    NoCircuit(#[from] NoCircuit),
    /// The subject is too long.
    #[error("the subject has {0} bytes, and the limit is {MAX_SUBJECT_BYTES}")]
    LongSubject(usize),
    /// The credential is for another model.
    #[error("the credential is for model {named:.16}, and not for model {given:.16}")]
    OtherModel {
        /// The digest in the credential.
        named: Digest,
        /// That of the model in use.
        given: Digest,
    },
    /// Nothing is signed for a circuit with these options.
    #[error("the issuer signed nothing for proofs with these options")]
    NotCovered,
    /// Only a seal can be tied to an attestation.
    #[error(
        "a proof from a credential must be sealed, or nothing would tie it to the signed input"
    )]
    Unsealed,
    /// The credential holds something other than what was signed.
    #[error(
        "the credential does not hold what its issuer signed: it has been damaged or altered, or was made from a false key file"
    )]
    Altered,
    /// The operating system gave no random numbers.
    #[error("no source of randomness: {0}")]
    Randomness(getrandom::Error),
}
