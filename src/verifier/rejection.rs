//! Why a proof is not accepted. No reason repeats a rejected proof's claims as if they were true.

use crate::{attest::Distrust, circuit::Variant, format::Digest, input::Impossible};

/// Why a proof is not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    /// halo2's verifier refused it.
    #[error("the proof does not check out: it has been altered, or was never valid")]
    False,
    /// Its parts cannot be those of any proof about this model.
    #[error("the proof does not have the shape of one for this model: it has been altered")]
    Malformed,
    /// The chunks of an aggregate are not those that were proved together.
    #[error("parts of the proof are altered, missing, out of order or from another file")]
    Rearranged,
    /// It names another model.
    #[error("the proof names model {named:.16}, but is being checked against model {wanted:.16}")]
    OtherModel {
        /// The digest in the proof.
        named: Digest,
        /// The verifier's.
        wanted: Digest,
    },
    /// It claims no class, or another than the required one.
    #[error("the proof is not for the required class")]
    OtherClass,
    /// It has no bound, or one that allows what the required one does not.
    #[error("the proof does not show the required bound")]
    OtherBound,
    /// It has another message than the required one.
    #[error("the proof is not for the required message")]
    OtherMessage,
    /// No issuer whom the verifier trusts vouches for its input.
    #[error(transparent)]
    NotVouched(#[from] Distrust),
    /// Its attestation is not one that the issuer made for this model.
    #[error("the signature in the proof is not its issuer's for this model, subject and date")]
    FalseSignature,
    /// It is true of some input, but does not show that to be the attested one.
    #[error("the proof does not show that its input is the one that the issuer signed")]
    Untied,
    /// It is about another number of inputs than the required one.
    #[error("the number of inputs in the proof is {found}, and not the required {wanted}")]
    OtherCount {
        /// The number in the proof.
        found: usize,
        /// The verifier's.
        wanted: usize,
    },
    /// It is about many inputs, where the verifier gave no count and may take it for one.
    #[error("the proof holds {0} inputs and not one, so its maker could pick which to open")]
    Several(usize),
    /// Its key is slow to make, and the verifier did not allow that.
    #[error(
        "the proof names square-root tables, which the default key does not cover; making their key is slow, and was not allowed"
    )]
    Residue,
    /// It has no seal, and the verifier did not allow that.
    #[error("the proof is unsealed: it commits to no input, and such proofs were not allowed")]
    Unsealed,
    /// The opening belongs to no seal of the proof.
    #[error("the opening does not belong to this proof: it is for another input or another seal")]
    OtherOpening,
    /// The opening is the proof's, but holds bytes that no picture or row is read as.
    #[error("the opening matches the seal, but holds no real input: {0}")]
    ImpossibleInput(Impossible),
    /// An opening was required of every input, and one has none.
    #[error("an input of the proof has no opening among those given")]
    NotOpened,
    /// The verifier's key file lacks this kind of proof.
    #[error("the key does not cover this kind of proof ({0})")]
    NotCovered(Variant),
    /// It is in the short form, and the verifier has only a key file.
    #[error("the proof is in its short form, which needs the model and not just its key")]
    Short,
    /// The verifier's key file contradicts itself.
    #[error("the key has been damaged or altered")]
    DamagedKey,
}
