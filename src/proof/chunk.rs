//! One statement with halo2's proof of it: a whole single proof, or a part of an aggregate.

use super::{
    attestation::Tie,
    statement::{Statement, stored::Versioned},
};
use crate::format::{FileKind, FormatError, Stored, attested, folded, require_same, v1, v2};

/// Every circuit writes more than this for a chunk, and this again for each input. Requiring it
/// keeps a file of junk from taking many times its size in memory.
const LEAST_BYTES_PER_CHUNK: usize = 768;
const LEAST_BYTES_PER_CLAIM: usize = 224;

/// An Ed25519 signature.
pub type Signature = [u8; 64];

/// A statement and halo2's proof of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chunk {
    /// What is claimed.
    pub statement: Statement,
    /// halo2's proof, after any fold's commitments.
    pub transcript: Vec<u8>,
    /// In an aggregate, the [`super::Job`]'s signature of the rest of this chunk.
    pub signature: Option<Signature>,
    /// In an attested proof, what shows that its seal holds the attested input.
    pub tie: Option<Tie>,
}

impl Chunk {
    /// With no signature or tie yet.
    pub(crate) fn new(statement: Statement, transcript: Vec<u8>) -> Self {
        Self { statement, transcript, signature: None, tie: None }
    }

    /// This chunk's part of a proof file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let transcript = &self.transcript;
        let signature = self.signature.as_slice().as_flattened();
        match Versioned::from(&self.statement) {
            Versioned::One(statement) => v1::Chunk { statement, transcript, signature }.encode(),
            Versioned::Two(statement) => v2::Chunk { statement, transcript, signature }.encode(),
            Versioned::Three(statement) => self.as_attested::<false>(statement).encode(),
            Versioned::Four(statement) => {
                folded::Chunk { statement, transcript, signature }.encode()
            }
        }
    }

    fn as_attested<const IS_SHORT: bool>(
        &self,
        statement: attested::Statement,
    ) -> attested::Proof<'_, IS_SHORT> {
        let tie = self
            .tie
            .clone()
            .map(|Tie { challenge, elements }| attested::Tie { challenge, elements });
        attested::Proof { statement, transcript: &self.transcript, tie: tie.unwrap_or_default() }
    }

    fn read_attested<'a, const IS_SHORT: bool>(
        bytes: &'a [u8],
    ) -> Result<(Self, &'a [u8]), FormatError>
    where
        attested::Proof<'a, IS_SHORT>: Stored,
    {
        let (stored, rest) = attested::Proof::<IS_SHORT>::decode_first(bytes)?;
        let attested::Tie { challenge, elements } = stored.tie;
        let chunk = Self::stored(stored.statement.try_into()?, stored.transcript, &[])?;
        let chunk = Self { tie: Some(Tie { challenge, elements }), ..chunk };
        if chunk.statement.place.is_some() {
            return Err(FormatError::Damaged(FileKind::Proof));
        }
        let written = if IS_SHORT { chunk.to_short_bytes() } else { chunk.to_bytes() };
        require_same(FileKind::Proof, &bytes[..bytes.len() - rest.len()], &written)?;
        Ok((chunk, rest))
    }

    /// Reads the chunk that `bytes` start with, and gives the bytes after it.
    pub(super) fn read_first(bytes: &[u8]) -> Result<(Self, &[u8]), FormatError> {
        if attested::Proof::<false>::is_in(bytes) {
            return Self::read_attested::<false>(bytes);
        } else if folded::Chunk::is_in(bytes) {
            let (stored, rest) = folded::Chunk::decode_first(bytes)?;
            let statement = stored.statement.try_into()?;
            return Self::stored(statement, stored.transcript, stored.signature)?
                .read_from(bytes, rest);
        } else if !v2::Chunk::is_in(bytes) {
            let (stored, rest) = <v1::Chunk>::decode_first(bytes)?;
            let chunk = Self::stored(stored.statement.into(), stored.transcript, stored.signature)?;
            return Ok((chunk, rest));
        }
        let (stored, rest) = v2::Chunk::decode_first(bytes)?;
        let statement = stored.statement.try_into()?;
        Self::stored(statement, stored.transcript, stored.signature)?.read_from(bytes, rest)
    }

    /// Refuses this chunk unless `bytes`, up to `rest`, are how it would be written.
    fn read_from<'a>(self, bytes: &[u8], rest: &'a [u8]) -> Result<(Self, &'a [u8]), FormatError> {
        require_same(FileKind::Proof, &bytes[..bytes.len() - rest.len()], &self.to_bytes())?;
        Ok((self, rest))
    }

    /// Whether a short proof's file can hold this chunk.
    pub(super) fn may_be_short(&self) -> bool {
        let is_single = self.statement.place.is_none() && self.signature.is_none();
        is_single && !matches!(Versioned::from(&self.statement), Versioned::Two(_))
    }

    /// This chunk, whose transcript is short, as a whole file.
    pub(super) fn to_short_bytes(&self) -> Vec<u8> {
        match Versioned::from(&self.statement) {
            Versioned::One(statement) => {
                v1::ShortProof { statement, transcript: &self.transcript }.encode()
            }
            Versioned::Two(_) | Versioned::Four(_) => {
                unreachable!("only a chunk that may be short is")
            }
            Versioned::Three(statement) => self.as_attested::<true>(statement).encode(),
        }
    }

    /// As [`Chunk::read_first`], if `bytes` start as a short proof does.
    pub(super) fn read_short(bytes: &[u8]) -> Result<Option<(Self, &[u8])>, FormatError> {
        if attested::Proof::<true>::is_in(bytes) {
            return Self::read_attested::<true>(bytes).map(Some);
        } else if !v1::ShortProof::is_in(bytes) {
            return Ok(None);
        }
        let (stored, rest) = v1::ShortProof::decode_first(bytes)?;
        if stored.statement.place.is_some() {
            return Err(FormatError::Damaged(FileKind::Proof));
        }
        Ok(Some((Self::stored(stored.statement.into(), stored.transcript, &[])?, rest)))
    }

    fn stored(
        statement: Statement,
        transcript: &[u8],
        signature: &[u8],
    ) -> Result<Self, FormatError> {
        let signature = match signature.as_chunks() {
            ([], []) => None,
            ([signature], []) => Some(*signature),
            _ => return Err(FormatError::Damaged(FileKind::Proof)),
        };
        if transcript.len() < LEAST_BYTES_PER_CHUNK + LEAST_BYTES_PER_CLAIM * statement.claims.len()
        {
            return Err(FormatError::Damaged(FileKind::Proof));
        }
        Ok(Self { signature, ..Self::new(statement, transcript.to_vec()) })
    }

    /// The bytes that the signature covers, or the tie.
    pub(crate) fn signed_part(&self) -> Vec<u8> {
        let transcript = &self.transcript;
        match Versioned::from(&self.statement) {
            Versioned::One(statement) => v1::Signed { statement, transcript }.encode(),
            Versioned::Two(statement) => v2::Signed { statement, transcript }.encode(),
            Versioned::Three(statement) => attested::Signed { statement, transcript }.encode(),
            Versioned::Four(statement) => folded::Signed { statement, transcript }.encode(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::circuit::{Layout, Memory, Variant};

    #[test]
    fn the_smallest_circuits_write_more_than_is_required() {
        let memories = [Memory::Ram { fan_in: 1 }, Memory::Table { words: 1 }];
        for (variant, memory) in Variant::all().flat_map(|v| memories.map(|m| (v, m))) {
            let layout = Layout::new(Layout::MIN_K, 1, variant, memory);
            let least = |claims| LEAST_BYTES_PER_CHUNK + LEAST_BYTES_PER_CLAIM * claims;
            assert!(layout.short_transcript_bytes() >= least(1), "{layout:?}");
            assert!(layout.transcript_bytes(256) >= least(256), "{layout:?}");
            assert!(layout.folded_bytes(1) >= least(1), "{layout:?}");
            assert!(layout.folded_bytes(256) >= least(256), "{layout:?}");
        }
    }
}
