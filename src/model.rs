//! Weightless neural networks: thresholds, wiring and lookup tables.
//!
//! A model is a list of filters. Each reads a few bits that compare input bytes, looks that pattern
//! up in its table, and finds there a vote for each class: one bit, or an integer. A class's score
//! is the sum of its votes.

mod block;
mod bloom;
mod bound;
mod class;
mod infer;
mod numbers;
mod parts;
mod pooling;
mod readout;
mod scale;
mod stored;
#[cfg(test)]
pub(crate) mod tests;
mod wire;
#[cfg(feature = "hdf5")]
mod zero_gravity;

use crate::{
    format::{self, Digest, FileKind, FormatError},
    input::InputKind,
};
#[cfg(feature = "train")]
pub(crate) use block::{BLOCK, Block};
pub use bloom::{Bloom, Hash, MAX_BLOOM_FAN_IN};
pub use bound::{Amount, Bound, BoundError, Limit};
pub use class::{ClassError, ClassName};
pub use infer::{Prediction, winner};
pub(crate) use numbers::Table;
pub use numbers::{MAX_NUMBERS, MAX_SCORE_BITS, Numbers, Reals, Rounded};
#[cfg(feature = "train")]
pub(crate) use parts::MAX_VOTE_BITS;
pub(crate) use parts::validate_interface;
pub use parts::{Filter, MAX_FILTERS, Parts, Votes, pack_votes};
pub use pooling::{Pool, Pooling};
pub use readout::Readout;
pub use scale::{Meaning, Scale};
use std::{
    ops::{Range, RangeInclusive},
    sync::Arc,
};
pub use wire::{Literal, MAX_CONJUNCTIONS, Wire};

/// The most classes that a model may have: one vote for each must fit in a field element.
pub const MAX_CLASSES: usize = 200;
/// The most inputs that a RAM filter may read.
pub const MAX_RAM_FAN_IN: usize = 8;
/// Inference handles this many classes at once.
pub(crate) const MASK_BITS: usize = u16::BITS as usize;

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
    /// The file is another library's model.
    #[error("this is an ONNX file, not a zkwnn model")]
    Onnx,
    /// The parts contradict each other or pass a limit.
    #[error("invalid model: {0}")]
    Invalid(String),
}

/// A valid model. Clones share their tables.
#[derive(Clone, Debug)]
pub struct Model {
    parts: Arc<Parts>,
    digest: Digest,
    readout: Arc<Readout>,
    /// Votes that are bits again, by group of [`MASK_BITS`] classes, filter and entry.
    masks: Arc<[u16]>,
    /// Where each filter's table starts, if votes are numbers.
    starts: Arc<[usize]>,
    /// Numbers again, if each fits in a byte. Large tables are then read from the cache.
    small_numbers: Option<Arc<[u8]>>,
    highest_score: usize,
}

impl Model {
    /// The file of [`Model::digits`].
    pub(crate) const DIGITS_FILE: &[u8] = include_bytes!("../assets/digits.wnn");

    /// Checks the parts.
    pub fn new(mut parts: Parts) -> Result<Self, ModelError> {
        parts.validate()?;
        parts.require_unlearned_numbers();
        let mut model = Self {
            digest: Digest::of(&parts.to_bytes()),
            readout: Arc::new(Readout {
                labels: parts.labels.clone(),
                scale: parts.scale().cloned(),
            }),
            masks: Arc::default(),
            starts: Arc::default(),
            small_numbers: None,
            highest_score: parts.filters(),
            parts: Arc::new(parts),
        };
        match &model.parts.votes {
            Votes::Bits(_) | Votes::Floored(_) => model.masks = model.parts.masks().into(),
            Votes::Numbers(numbers) => {
                model.starts = numbers.starts(model.parts.fan_in).into();
                model.small_numbers =
                    numbers.entries.iter().map(|&entry| u8::try_from(entry).ok()).collect();
                model.highest_score = numbers.highest_score(model.parts.fan_in) as usize;
            }
        }
        Ok(model)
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
        } else if format::is_onnx(bytes) {
            return Err(ModelError::Onnx);
        }
        Self::new(Parts::from_bytes(bytes)?)
    }

    /// The model's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.parts.to_bytes()
    }

    /// The built-in model of handwritten digits. Its last class is [`crate::input::NOT_A_DIGIT`].
    pub fn digits() -> Self {
        Self::from_own_bytes(Self::DIGITS_FILE).expect("the tests load it")
    }

    /// The built-in model of release 0.1, which takes every drawing for some digit.
    pub fn earlier_digits() -> Self {
        Self::from_own_bytes(include_bytes!("../assets/digits-0.1.wnn")).expect("the tests load it")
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

    /// All that it takes to read the model's scores.
    pub fn readout(&self) -> &Readout {
        &self.readout
    }

    /// What the scores stand for, if they are more than counts of votes.
    pub fn scale(&self) -> Option<&Scale> {
        self.parts.scale()
    }

    /// The tables, if they hold integers.
    pub fn numbers(&self) -> Option<&Numbers> {
        match &self.parts.votes {
            Votes::Bits(_) | Votes::Floored(_) => None,
            Votes::Numbers(numbers) => Some(numbers),
        }
    }

    /// What a class scores before any filter has voted for it in its table.
    pub(crate) fn bias(&self, class: usize) -> u32 {
        self.numbers().map_or(0, |numbers| numbers.biases[class])
    }

    /// The size of the tables in the model's file.
    pub fn table_bytes(&self) -> usize {
        match &self.parts.votes {
            Votes::Bits(bytes) | Votes::Floored(bytes) => bytes.len(),
            Votes::Numbers(numbers) => {
                (numbers.entries.len() * numbers.entry_bits() as usize).div_ceil(8)
            }
        }
    }

    /// No score is above this.
    pub fn highest_score(&self) -> usize {
        self.highest_score
    }

    /// The number of filters.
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

    /// Whether an entry of a filter's table votes for a class, where votes are bits.
    pub(crate) fn vote(&self, filter: usize, entry: usize, class: usize) -> bool {
        self.table(class / MASK_BITS, filter)[entry] >> (class % MASK_BITS) & 1 == 1
    }

    /// Some filters' bit votes for the first `classes`, as [`Votes::Bits`] has them.
    #[cfg(any(feature = "gpu", feature = "train"))]
    pub(crate) fn packed_votes(
        &self,
        filters: impl Iterator<Item = usize>,
        classes: usize,
    ) -> Vec<u8> {
        let votes_of = |filter| {
            (0..self.entries() * classes)
                .map(move |at| self.vote(filter, at / classes, at % classes))
        };
        pack_votes(filters.flat_map(votes_of))
    }

    /// An entry's votes for up to 16 classes, the first in the lowest bit.
    #[inline]
    pub(crate) fn votes(&self, filter: usize, entry: usize, classes: Range<usize>) -> u16 {
        self.parts.vote_bits(filter * self.entries() + entry, classes)
    }

    /// An entry's numbers for some classes of its filter's span, if votes are numbers.
    #[inline]
    pub(crate) fn entry(
        &self,
        filter: usize,
        entry: usize,
        classes: Range<usize>,
    ) -> Option<&[u32]> {
        let Numbers { spans, entries, .. } = self.numbers()?;
        let span = &spans[filter];
        let first = self.starts[filter] + entry * span.len() + (classes.start - span.start);
        Some(&entries[first..][..classes.len()])
    }

    /// One filter's votes for one group of [`MASK_BITS`] classes.
    pub(crate) fn table(&self, group: usize, filter: usize) -> &[u16] {
        &self.masks[(group * self.filters() + filter) * self.entries()..][..self.entries()]
    }
}

fn require(holds: bool, otherwise: &str) -> Result<(), ModelError> {
    if holds { Ok(()) } else { Err(ModelError::Invalid(otherwise.to_owned())) }
}

fn within(what: &str, count: usize, allowed: RangeInclusive<usize>) -> Result<(), ModelError> {
    let (low, high) = (allowed.start(), allowed.end());
    require(allowed.contains(&count), &format!("{count} {what}, where {low} to {high} are allowed"))
}
