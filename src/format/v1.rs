//! Version 1 of every kind of file. It is released, so no byte that it writes may change.
//!
//! postcard writes fields in order, and a variant as its number. These types therefore name no
//! type from outside this module; the `stored` module beside each live type converts.

use super::{FileKind, Stored, limit};
use serde::{Deserialize, Serialize};

// No version-1 file that can be used has more than these.
pub(super) const CLASSES: usize = 200;
pub(super) const INPUT_BYTES: usize = 1 << 16;
pub(super) const WIRES: usize = 84 << 16;
pub(super) const MESSAGE_BYTES: usize = 1024;
pub(super) const CLAIMS: usize = 256;
pub(super) const TRANSCRIPT_BYTES: usize = 4 << 20;
const BLINDING_VALUES: usize = 64;
pub(super) const CIRCUITS: usize = 8;

stored_as! {
    1:
    Model<'_> => Model,
    Chunk<'_> => Proof,
    Opening<'_> => Opening,
    Key => Key,
    Evolved => Evolved,
    // No file holds these two alone, but they are hashed and signed with a proof's header.
    Statement => Proof,
    Signed<'_> => Proof,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Input {
    Drawing,
    Picture {
        width: u16,
        height: u16,
        colour: bool,
    },
    Table {
        width: usize,
        label: Column,
        #[serde(deserialize_with = "limit::list::<INPUT_BYTES, _, _>")]
        features: Vec<(Column, Encoding)>,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Column {
    pub(crate) position: usize,
    pub(crate) name: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Encoding {
    Number(Vec<f64>),
    Category(#[serde(deserialize_with = "limit::list::<INPUT_BYTES, _, _>")] Vec<String>),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Model<'a> {
    pub(crate) input: Input,
    pub(crate) pool: Pool,
    pub(crate) pool_side: usize,
    #[serde(deserialize_with = "limit::list::<CLASSES, _, _>")]
    pub(crate) labels: Vec<String>,
    pub(crate) filter: Filter,
    pub(crate) fan_in: usize,
    /// Each wire's byte and threshold.
    #[serde(deserialize_with = "limit::list::<WIRES, _, _>")]
    pub(crate) wires: Vec<(u32, u16)>,
    pub(crate) votes: &'a [u8],
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Pool {
    Min,
    Max,
    Average,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Filter {
    Ram,
    Bloom { hash: Hash, hashes: usize, entry_bits: usize },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Hash {
    MishMash { modulus: u64 },
    Inverse { modulus: u64 },
    FieldInverse,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Chunk<'a, S = Statement> {
    pub(crate) statement: S,
    #[serde(serialize_with = "serde_bytes::serialize")]
    #[serde(deserialize_with = "limit::bytes::<TRANSCRIPT_BYTES, _>")]
    pub(crate) transcript: &'a [u8],
    /// Empty in a single proof.
    #[serde(deserialize_with = "limit::bytes::<64, _>")]
    pub(crate) signature: &'a [u8],
}

/// A single proof without the evaluations that its model gives.
#[derive(Serialize, Deserialize)]
pub(crate) struct ShortProof<'a> {
    pub(crate) statement: Statement,
    #[serde(deserialize_with = "limit::bytes::<TRANSCRIPT_BYTES, _>")]
    pub(crate) transcript: &'a [u8],
}

impl Stored for ShortProof<'_> {
    const KIND: FileKind = FileKind::Proof;
    /// The top bit is the tag, so a reader that lacks this form asks for a newer program.
    const VERSION: u8 = 0x80 | 1;
}

/// The part of a [`Chunk`] that its signature covers.
#[derive(Serialize)]
pub(crate) struct Signed<'a, S = Statement> {
    pub(crate) statement: S,
    pub(crate) transcript: &'a [u8],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Statement {
    pub(crate) model: [u8; 32],
    pub(crate) sealed: bool,
    pub(crate) lookup: Lookup,
    #[serde(deserialize_with = "limit::text::<MESSAGE_BYTES, _>")]
    pub(crate) message: String,
    pub(crate) place: Option<Place>,
    #[serde(deserialize_with = "limit::list::<CLAIMS, _, _>")]
    pub(crate) claims: Vec<Claim>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Lookup {
    Packed,
    Residue,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Place {
    pub(crate) job: [u8; 32],
    pub(crate) index: u32,
    pub(crate) count: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Claim {
    pub(crate) class: u8,
    #[serde(deserialize_with = "limit::optional_list::<CLASSES, _, _>")]
    pub(crate) scores: Option<Vec<u32>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Opening<'a> {
    #[serde(deserialize_with = "limit::bytes::<INPUT_BYTES, _>")]
    pub(crate) input: &'a [u8],
    /// The input column's blinding rows, then its commitment's blinding factor.
    #[serde(deserialize_with = "limit::list::<BLINDING_VALUES, _, _>")]
    pub(crate) blinding: Vec<[u8; 32]>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Key {
    pub(crate) model: [u8; 32],
    pub(crate) input: Input,
    #[serde(deserialize_with = "limit::list::<CLASSES, _, _>")]
    pub(crate) labels: Vec<String>,
    #[serde(deserialize_with = "limit::list::<CIRCUITS, _, _>")]
    pub(crate) circuits: Vec<CircuitKey>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct CircuitKey {
    pub(crate) variant: Variant,
    pub(crate) k: u32,
    pub(crate) lanes: usize,
    /// As in `variant`.
    pub(crate) sealed: bool,
    /// As in `variant`.
    pub(crate) aggregate: bool,
    pub(crate) memory: Memory,
    pub(crate) commitments: Vec<[u8; 32]>,
    pub(crate) hash: [u8; 32],
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Variant {
    pub(crate) sealed: bool,
    pub(crate) lookup: Lookup,
    pub(crate) aggregate: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Memory {
    Ram { fan_in: usize },
    Table { words: usize },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Evolved<I = Input> {
    pub(crate) input: I,
    #[serde(deserialize_with = "limit::list::<CLASSES, _, _>")]
    pub(crate) labels: Vec<String>,
    pub(crate) genome: Genome,
}

/// A function is stored as its number, which `evolve::stored` lists.
#[derive(Serialize, Deserialize)]
pub(crate) enum Genome {
    Chain { functions: Vec<u8> },
    Network { weight: f32, nodes_by_class: Vec<Vec<Node>> },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Node {
    pub(crate) pixels: Vec<usize>,
    pub(crate) functions: Vec<u8>,
}

/// A batch's `job.json`. Being JSON, it depends on these names and on those of [`Variant`].
#[cfg(feature = "disk")]
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) model: String,
    pub(crate) variant: Variant,
    pub(crate) disclosure: Disclosure,
    pub(crate) samples: usize,
    pub(crate) aggregate: Option<(usize, Shard)>,
}

#[cfg(feature = "disk")]
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Disclosure {
    pub(crate) message: String,
    pub(crate) scores: bool,
}

#[cfg(feature = "disk")]
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub(crate) remainder: usize,
    pub(crate) count: usize,
}
