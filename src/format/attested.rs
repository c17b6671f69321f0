//! The files of attested inputs: version 3 of a proof, and version 1 of a credential and of an
//! issuer's secret. As in the other versions, these types name no live type.

use super::{FileKind, Stored, limit, v1, v2};
use serde::{Deserialize, Serialize};

const SUBJECT_BYTES: usize = 256;
const TIE_ELEMENTS: usize = 16;

stored_as! {
    1:
    Credential<'_> => Credential,
    IssuerSecret => IssuerSecret,
}
stored_as! {
    3:
    Proof<'_, false> => Proof,
    // As in version 1, these two are hashed, but are no files.
    Statement => Proof,
    Signed<'_> => Proof,
}
// As in version 1, the top bit marks the short form.
stored_as! {
    0x83:
    Proof<'_, true> => Proof,
}

pub(crate) type Signed<'a> = v1::Signed<'a, Statement>;

/// Always a single one.
#[derive(Serialize, Deserialize)]
pub(crate) struct Proof<'a, const IS_SHORT: bool> {
    pub(crate) statement: Statement,
    #[serde(serialize_with = "serde_bytes::serialize")]
    #[serde(deserialize_with = "limit::bytes::<{ v1::TRANSCRIPT_BYTES }, _>")]
    pub(crate) transcript: &'a [u8],
    pub(crate) tie: Tie,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Statement {
    pub(crate) claimed: v2::Statement,
    pub(crate) terms: Terms,
    pub(crate) commitment: [u8; 32],
    pub(crate) signature: Signature,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Terms {
    pub(crate) issuer: [u8; 32],
    #[serde(deserialize_with = "limit::text::<SUBJECT_BYTES, _>")]
    pub(crate) subject: String,
    /// A date's digits, such as 20301231.
    pub(crate) expires: Option<u32>,
}

/// What an issuer signs, after a domain tag.
#[derive(Serialize)]
pub(crate) struct SignedTerms {
    pub(crate) model: [u8; 32],
    pub(crate) reading: [u8; 32],
    pub(crate) k: u32,
    pub(crate) commitment: [u8; 32],
    pub(crate) terms: Terms,
}

/// In halves, since serde's arrays end at 32.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Signature([[u8; 32]; 2]);

impl From<[u8; 64]> for Signature {
    fn from(bytes: [u8; 64]) -> Self {
        Self([0, 1].map(|half| bytes.as_chunks().0[half]))
    }
}

impl From<Signature> for [u8; 64] {
    fn from(Signature(halves): Signature) -> Self {
        std::array::from_fn(|at| halves.as_flattened()[at])
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Tie {
    pub(crate) challenge: [u8; 16],
    #[serde(deserialize_with = "limit::list::<TIE_ELEMENTS, _, _>")]
    pub(crate) elements: Vec<[u8; 32]>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Credential<'a> {
    pub(crate) model: [u8; 32],
    #[serde(deserialize_with = "limit::bytes::<{ v1::INPUT_BYTES }, _>")]
    pub(crate) input: &'a [u8],
    pub(crate) terms: Terms,
    #[serde(deserialize_with = "limit::list::<{ v1::CIRCUITS }, _, _>")]
    pub(crate) commitments: Vec<Commitment>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Commitment {
    pub(crate) k: u32,
    pub(crate) point: [u8; 32],
    pub(crate) blind: [u8; 32],
    pub(crate) signature: Signature,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct IssuerSecret {
    pub(crate) seed: [u8; 32],
    pub(crate) key: [u8; 32],
}
