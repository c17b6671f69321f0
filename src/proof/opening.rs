//! A proof's seal, and the secret that opens it.

use crate::{
    circuit::Layout,
    field::Fp,
    format::{Digest, FileKind, FormatError, Stored, v1},
    proof_system::params,
};
use ff::PrimeField;
use group::GroupEncoding;
use halo2_proofs::poly::{EvaluationDomain, commitment::Blind};
use std::fmt;

/// A hiding commitment to an input: the proof's own commitment to its input column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seal(pub [u8; 32]);

impl Seal {
    /// For people to compare: 128 bits, since a prover can search for two seals that start alike.
    pub fn fingerprint(&self) -> String {
        let hex = self.to_string();
        (0..8).map(|group| &hex[4 * group..][..4]).collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Display for Seal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Digest(self.0).fmt(f)
    }
}

/// An input and the randomness that hides it in one seal. Whoever has this has the input.
#[derive(Clone, PartialEq, Eq)]
pub struct Opening {
    input: Vec<u8>,
    /// The column's blinding rows, then the commitment's blinding factor.
    blinding: Vec<[u8; 32]>,
}

impl fmt::Debug for Opening {
    /// Leaves the contents out, so that they cannot reach a log.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Opening").finish_non_exhaustive()
    }
}

impl Opening {
    #[cfg(feature = "prover")]
    pub(crate) fn new(input: &[u8], blinding_rows: &[Fp], blind: Fp) -> Self {
        let blinding = blinding_rows.iter().chain([&blind]).map(Fp::to_repr).collect();
        Self { input: input.to_vec(), blinding }
    }

    /// Reads an opening file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        match Self::read_first(bytes)? {
            (opening, []) => Ok(opening),
            _ => Err(FormatError::Damaged(FileKind::Opening)),
        }
    }

    /// Reads the opening that `bytes` start with, and gives the bytes after it.
    pub(super) fn read_first(bytes: &[u8]) -> Result<(Self, &[u8]), FormatError> {
        let (v1::Opening { input, blinding }, rest) = v1::Opening::decode_first(bytes)?;
        Ok((Self { input: input.to_vec(), blinding }, rest))
    }

    /// The opening's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        v1::Opening { input: &self.input, blinding: self.blinding.clone() }.encode()
    }

    /// The input that this opening claims. Only a verifier can say whether it was the one proved.
    pub fn input(&self) -> &[u8] {
        &self.input
    }

    /// The column's blinding rows, then the commitment's blinding factor, if all are scalars.
    pub(crate) fn blinding(&self) -> Option<Vec<Fp>> {
        self.blinding.iter().map(|&bytes| Fp::from_repr(bytes).into_option()).collect()
    }

    /// The seal that this opens, by halo2's arithmetic, if it has the right shape.
    pub(crate) fn seal(&self, layout: Layout, input_bytes: usize) -> Option<Seal> {
        let mut blinding = self.blinding()?;
        let blind = Blind(blinding.pop()?);
        let fits = input_bytes <= layout.usable_rows() && blinding.len() == layout.blinding_rows();
        if self.input.len() != input_bytes || !fits {
            return None;
        }
        let mut column: Vec<_> = self.input.iter().map(|&byte| Fp::from(u64::from(byte))).collect();
        column.resize(layout.usable_rows(), Fp::zero());
        column.extend(blinding);
        let column = EvaluationDomain::new(2, layout.k).lagrange_from_vec(column);
        Some(Seal(params::get(layout.k).commit_lagrange(&column, blind).to_bytes()))
    }
}
