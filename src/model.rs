//! Weightless neural networks: thresholds, wiring and lookup tables.
//!
//! A model is a list of filters. Each reads a few thresholded input bytes, looks that bit pattern
//! up in its table, and finds there one vote bit per class. A class's score is its vote count.

mod bloom;
mod class;
mod infer;
mod pooling;
mod stored;
#[cfg(test)]
pub(crate) mod tests;
#[cfg(feature = "hdf5")]
mod zero_gravity;

use crate::{
    format::{Digest, FileKind, FormatError},
    input::InputKind,
};
pub use bloom::{Bloom, Hash, MAX_BLOOM_FAN_IN};
pub use class::{ClassError, ClassName};
#[cfg(feature = "train")]
pub(crate) use infer::{BLOCK, Block};
pub use infer::{Prediction, winner};
pub use pooling::{Pool, Pooling};
use serde::Serialize;
use std::{
    collections::HashSet,
    ops::{Range, RangeInclusive},
    sync::Arc,
};

/// The most classes that a model may have: one vote for each must fit in a field element.
pub const MAX_CLASSES: usize = 200;
/// The most inputs that a RAM filter may read.
pub const MAX_RAM_FAN_IN: usize = 8;
const MAX_INPUT_BYTES: usize = 1 << 16;
const MAX_FILTERS: usize = (1 << 16) - 1;
const MAX_ENTRIES: usize = 1 << 25;
const MAX_VOTE_BITS: usize = 1 << 28;
const MAX_LABEL_BYTES: usize = 200;
/// Inference handles this many classes at once.
pub(crate) const MASK_BITS: usize = u16::BITS as usize;

/// One input of a filter: the bit `input[index] >= threshold`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wire {
    /// The byte of the pooled input that is read.
    pub index: u32,
    /// From 0, which is always met, to 256, which never is.
    pub threshold: u16,
}

impl Wire {
    /// Always 0. It fills up a filter that has too few inputs.
    pub const NEVER: Self = Self { index: 0, threshold: 256 };
}

/// How a filter's input bits, read as a little-endian number, choose table entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Filter {
    /// The number is the entry.
    Ram,
    /// A hash of the number chooses several entries.
    Bloom(Bloom),
}

/// A model's contents before they are checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Parts {
    /// What the input bytes mean.
    pub input: InputKind,
    /// How the input is shrunk before the wires read it.
    pub pooling: Pooling,
    /// The name of each class.
    pub labels: Vec<String>,
    /// The kind of every filter.
    pub filter: Filter,
    /// The number of wires into each filter.
    pub fan_in: usize,
    /// The first filter's wires, then the second's, and so on.
    pub wires: Vec<Wire>,
    /// One bit for each filter, entry and class, in that order; see [`pack_votes`].
    pub votes: Vec<u8>,
}

/// Packs bits eight to a byte, the first in the lowest place.
pub fn pack_votes(bits: impl IntoIterator<Item = bool>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (position, bit) in bits.into_iter().enumerate() {
        bytes.resize(position / 8 + 1, 0);
        bytes[position / 8] |= u8::from(bit) << (position % 8);
    }
    bytes
}

/// Why some bytes or parts are not a model.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    /// The file is not a whole model file.
    #[error(transparent)]
    Format(#[from] FormatError),
    /// The file is a result of `zkwnn evolve`.
    #[error(
        "this is an evolved classifier: it computes with real numbers (sin, log and so on), and a proof covers only lookup tables"
    )]
    Evolved,
    /// The parts contradict each other or pass a limit.
    #[error("invalid model: {0}")]
    Invalid(String),
}

/// A valid model. Clones share their tables.
#[derive(Clone, Debug)]
pub struct Model {
    parts: Arc<Parts>,
    digest: Digest,
    /// The votes again, by group of [`MASK_BITS`] classes, filter and entry.
    masks: Arc<[u16]>,
}

impl Model {
    /// The file of [`Model::digits`].
    pub(crate) const DIGITS_FILE: &[u8] = include_bytes!("../assets/digits.wnn");

    /// Checks the parts.
    pub fn new(parts: Parts) -> Result<Self, ModelError> {
        parts.validate()?;
        let classes = parts.labels.len();
        let mut masks = Vec::new();
        for first in (0..classes).step_by(MASK_BITS) {
            let count = MASK_BITS.min(classes - first);
            let entries = 0..parts.filters() * parts.entries();
            masks.extend(entries.map(|entry| parts.vote_bits(entry * classes + first, count)));
        }
        let digest = Digest::of(&parts.to_bytes());
        Ok(Self { digest, masks: masks.into(), parts: Arc::new(parts) })
    }

    /// Reads and validates a model file: ours, or with the feature `hdf5`, Zero Gravity's.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        #[cfg(feature = "hdf5")]
        if bytes.starts_with(zero_gravity::SIGNATURE) {
            return zero_gravity::read(bytes);
        }
        Self::from_own_bytes(bytes)
    }

    /// Reads only our format, so that a binary that needs no more links no HDF5 reader.
    pub(crate) fn from_own_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        if FileKind::of(bytes) == Some(FileKind::Evolved) {
            return Err(ModelError::Evolved);
        }
        Self::new(Parts::from_bytes(bytes)?)
    }

    /// The model's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.parts.to_bytes()
    }

    /// The built-in model of handwritten digits.
    pub fn digits() -> Self {
        Self::from_own_bytes(Self::DIGITS_FILE).expect("the tests load it")
    }

    /// The model's contents.
    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    /// The name by which proofs refer to this model. It covers all of [`Parts`].
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// What the input bytes mean.
    pub fn input(&self) -> &InputKind {
        &self.parts.input
    }

    /// The name of each class.
    pub fn labels(&self) -> &[String] {
        &self.parts.labels
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.parts.labels.len()
    }

    /// The number of filters, which is also the highest possible score.
    pub fn filters(&self) -> usize {
        self.parts.filters()
    }

    /// The number of entries in each filter's table.
    pub fn entries(&self) -> usize {
        self.parts.entries()
    }

    /// Each filter's wires.
    pub fn wiring(&self) -> impl Iterator<Item = &[Wire]> {
        self.parts.wires.chunks_exact(self.parts.fan_in)
    }

    /// Whether an entry of a filter's table votes for a class.
    pub fn vote(&self, filter: usize, entry: usize, class: usize) -> bool {
        self.table(class / MASK_BITS, filter)[entry] >> (class % MASK_BITS) & 1 == 1
    }

    /// An entry's votes for up to 16 classes, the first in the lowest bit.
    #[inline]
    pub(crate) fn votes(&self, filter: usize, entry: usize, classes: Range<usize>) -> u16 {
        let first = (filter * self.entries() + entry) * self.classes() + classes.start;
        self.parts.vote_bits(first, classes.len())
    }

    /// One filter's votes for one group of [`MASK_BITS`] classes.
    pub(crate) fn table(&self, group: usize, filter: usize) -> &[u16] {
        &self.masks[(group * self.filters() + filter) * self.entries()..][..self.entries()]
    }
}

impl Parts {
    fn filters(&self) -> usize {
        self.wires.len() / self.fan_in
    }

    fn entries(&self) -> usize {
        match self.filter {
            Filter::Ram => 1 << self.fan_in,
            Filter::Bloom(bloom) => 1 << bloom.entry_bits,
        }
    }

    /// Up to 16 consecutive bits of `votes`.
    fn vote_bits(&self, start: usize, count: usize) -> u16 {
        let bytes = self.votes[start / 8..].iter().take(3).rev();
        let window = bytes.fold(0, |window, &byte| window << 8 | u32::from(byte));
        (window >> (start % 8) & ((1 << count) - 1)) as u16
    }

    /// Checks all but the votes, and says how many there must be.
    pub(crate) fn vote_count(&self) -> Result<usize, ModelError> {
        validate_interface(&self.input, &self.labels)?;
        match self.filter {
            Filter::Ram => within("inputs to a RAM filter", self.fan_in, 1..=MAX_RAM_FAN_IN)?,
            Filter::Bloom(bloom) => {
                within("inputs to a Bloom filter", self.fan_in, 1..=MAX_BLOOM_FAN_IN)?;
                bloom.validate()?;
            }
        }
        require(self.wires.len().is_multiple_of(self.fan_in), "the last filter lacks some wires")?;
        within("filters", self.filters(), 1..=MAX_FILTERS)?;
        within("pixels on a pooling window's side", self.pooling.side, 1..=16)?;
        let pooled: usize = self.pooling.dimensions(&self.input).iter().product();
        for wire in &self.wires {
            require((wire.index as usize) < pooled, "a wire reads past the input")?;
            require(wire.threshold <= 256, "a threshold is above 256")?;
        }

        within("table entries", self.filters().saturating_mul(self.entries()), 1..=MAX_ENTRIES)?;
        let bits = (self.filters() * self.labels.len()).saturating_mul(self.entries());
        within("vote bits", bits, 1..=MAX_VOTE_BITS)?;
        Ok(bits)
    }

    fn validate(&self) -> Result<(), ModelError> {
        let bits = self.vote_count()?;
        require(self.votes.len() == bits.div_ceil(8), "the tables do not match the shape")?;
        let padding = self.votes.get(bits / 8).map_or(0, |last| last >> (bits % 8));
        require(padding == 0, "bits are set past the end of the tables")
    }
}

/// Checks the parts that a key file also holds.
pub(crate) fn validate_interface(input: &InputKind, labels: &[String]) -> Result<(), ModelError> {
    within("input bytes", input.bytes(), 1..=MAX_INPUT_BYTES)?;
    require(
        !matches!(input, InputKind::Table(schema) if !schema.is_valid()),
        "the columns contradict each other",
    )?;
    within("classes", labels.len(), 1..=MAX_CLASSES)?;
    for label in labels {
        within("bytes in a class name", label.len(), 1..=MAX_LABEL_BYTES)?;
    }
    let distinct = labels.iter().collect::<HashSet<_>>().len();
    require(distinct == labels.len(), "two classes have the same name")
}

fn require(holds: bool, otherwise: &str) -> Result<(), ModelError> {
    if holds { Ok(()) } else { Err(ModelError::Invalid(otherwise.to_owned())) }
}

fn within(what: &str, count: usize, allowed: RangeInclusive<usize>) -> Result<(), ModelError> {
    let (low, high) = (allowed.start(), allowed.end());
    require(allowed.contains(&count), &format!("{count} {what}, where {low} to {high} are allowed"))
}
