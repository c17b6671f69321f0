//! What a model is made of, and the checks that make it one.

use super::{
    Bloom, Literal, MASK_BITS, MAX_BLOOM_FAN_IN, MAX_CLASSES, MAX_RAM_FAN_IN, ModelError, Numbers,
    Pooling, Scale, Wire, require, wire, within,
};
use crate::input::InputKind;
use serde::Serialize;
use std::ops::Range;

const MAX_INPUT_BYTES: usize = 1 << 16;
/// The most filters that a model may have.
pub const MAX_FILTERS: usize = (1 << 16) - 1;
pub(super) const MAX_ENTRIES: usize = 1 << 25;
pub(crate) const MAX_VOTE_BITS: usize = 1 << 28;
const MAX_LABEL_BYTES: usize = 200;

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
    /// What each [`Wire::Conjunction`] joins. One may read only those before it.
    pub conjunctions: Vec<[Literal; 2]>,
    /// The filters' tables.
    pub votes: Votes,
}

/// What the entries of a model's tables hold.
#[derive(Clone, Debug, PartialEq)]
pub enum Votes {
    /// One bit for each filter, entry and class, in that order; see [`pack_votes`].
    Bits(Vec<u8>),
    /// As `Bits`, but for all classes except the last. That one, the floor, scores the votes that
    /// the others lack on average, rounded up. It needs no room in the tables.
    Floored(Vec<u8>),
    /// Integers, which only RAM filters can have.
    Numbers(Numbers),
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

impl Parts {
    pub(super) fn filters(&self) -> usize {
        self.wires.len() / self.fan_in
    }

    pub(super) fn entries(&self) -> usize {
        match self.filter {
            Filter::Ram => 1 << self.fan_in,
            Filter::Bloom(bloom) => 1 << bloom.entry_bits,
        }
    }

    pub(super) fn scale(&self) -> Option<&Scale> {
        match &self.votes {
            Votes::Bits(_) | Votes::Floored(_) => None,
            Votes::Numbers(numbers) => Some(&numbers.scale),
        }
    }

    /// The classes that the tables hold votes for.
    pub(crate) fn voted_classes(&self) -> usize {
        self.labels.len().saturating_sub(self.has_floor().into())
    }

    pub(crate) fn has_floor(&self) -> bool {
        matches!(self.votes, Votes::Floored(_))
    }

    /// Votes that are bits, by group of [`MASK_BITS`] classes, filter and entry.
    pub(super) fn masks(&self) -> Vec<u16> {
        let classes = self.labels.len();
        let mut masks = Vec::new();
        for first in (0..classes).step_by(MASK_BITS) {
            let group = first..classes.min(first + MASK_BITS);
            let entries = 0..self.filters() * self.entries();
            masks.extend(entries.map(|entry| self.vote_bits(entry, group.clone())));
        }
        masks
    }

    /// The bit votes for up to 16 classes of the entry with this number in the whole model.
    #[inline]
    pub(super) fn vote_bits(&self, entry: usize, classes: Range<usize>) -> u16 {
        let (Votes::Bits(votes) | Votes::Floored(votes)) = &self.votes else { return 0 };
        let voted = self.voted_classes();
        let start = entry * voted + classes.start;
        let count = classes.end.min(voted) - classes.start;
        let bytes = votes[start / 8..].iter().take(3).rev();
        let window = bytes.fold(0, |window, &byte| window << 8 | u32::from(byte));
        (window >> (start % 8) & ((1 << count) - 1)) as u16
    }

    /// Checks all but the votes, and says how many there must be if they are bits.
    pub(crate) fn vote_count(&self) -> Result<usize, ModelError> {
        self.validate_shape()?;
        let bits = (self.filters() * self.voted_classes()).saturating_mul(self.entries());
        within("vote bits", bits, 1..=MAX_VOTE_BITS)?;
        Ok(bits)
    }

    fn validate_shape(&self) -> Result<(), ModelError> {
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
        wire::validate(&self.wires, &self.conjunctions, pooled)?;
        within("table entries", self.filters().saturating_mul(self.entries()), 1..=MAX_ENTRIES)
    }

    pub(super) fn validate(&self) -> Result<(), ModelError> {
        match &self.votes {
            Votes::Bits(votes) | Votes::Floored(votes) => {
                let bits = self.vote_count()?;
                require(
                    self.filter == Filter::Ram || !self.has_floor(),
                    "a floor needs RAM filters",
                )?;
                require(votes.len() == bits.div_ceil(8), "the tables do not match the shape")?;
                let padding = votes.get(bits / 8).map_or(0, |last| last >> (bits % 8));
                require(padding == 0, "bits are set past the end of the tables")
            }
            Votes::Numbers(numbers) => {
                self.validate_shape()?;
                require(self.filter == Filter::Ram, "a Bloom filter cannot hold numbers")?;
                numbers.validate(self.filters(), self.labels.len(), self.fan_in)
            }
        }
    }

    /// A released model does not say whether a column was ever empty, but its wires do: only
    /// training on empty cells gives a RAM filter the threshold that tells 0 from 1.
    pub(super) fn require_unlearned_numbers(&mut self) {
        let can_tell = self.filter == Filter::Ram && self.pooling.side == 1;
        let mut confuses_empty = vec![can_tell; self.input.bytes()];
        for wire in &self.wires {
            if let &Wire::Threshold { index, threshold: 1 } = wire {
                confuses_empty[index as usize] = false;
            }
        }
        if let InputKind::Table(schema) = &mut self.input {
            schema.require_numbers(&confuses_empty);
        }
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
    // Classes are few, and a set would add its code to the page's download.
    let is_repeated = |(class, label)| labels[..class].contains(label);
    require(!labels.iter().enumerate().any(is_repeated), "two classes have the same name")
}
