//! Version 2 of the kinds of file that have one. A value that version 1 can hold is never written so.
//!
//! As in version 1, these types name no live type.

use super::{
    FileKind, Stored, limit,
    v1::{self, CIRCUITS, CLAIMS, CLASSES, INPUT_BYTES, MESSAGE_BYTES, WIRES},
};
use serde::{Deserialize, Serialize};

const FILTERS: usize = 1 << 16;
const CONJUNCTIONS: usize = 1 << 19;

stored_as! {
    2:
    Model<'_> => Model,
    Chunk<'_> => Proof,
    Key => Key,
    Evolved => Evolved,
    // As in version 1, these two are hashed and signed, but are no files.
    Statement => Proof,
    Signed<'_> => Proof,
}

pub(crate) type Chunk<'a> = v1::Chunk<'a, Statement>;
pub(crate) type Signed<'a> = v1::Signed<'a, Statement>;
pub(crate) type Evolved = v1::Evolved<Input>;

#[derive(Serialize, Deserialize)]
pub(crate) enum Input {
    Drawing,
    Picture {
        width: u16,
        height: u16,
        colour: bool,
    },
    Table(Table),
    RuledTable {
        table: Table,
        /// One for each feature.
        #[serde(deserialize_with = "limit::list::<INPUT_BYTES, _, _>")]
        rules: Vec<Rules>,
        #[serde(deserialize_with = "limit::list::<INPUT_BYTES, _, _>")]
        markers: Vec<String>,
        #[serde(deserialize_with = "limit::list::<INPUT_BYTES, _, _>")]
        classes: Vec<String>,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Table {
    pub(crate) width: usize,
    pub(crate) label: v1::Column,
    #[serde(deserialize_with = "limit::list::<INPUT_BYTES, _, _>")]
    pub(crate) features: Vec<(v1::Column, Encoding)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Rules {
    pub(crate) unit: Unit,
    pub(crate) is_required: bool,
    pub(crate) has_others: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Unit {
    Plain,
    Amount(String),
    Percent,
    Date,
    DayFirst,
    MonthFirst,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Encoding {
    Number(Vec<f64>),
    Category(#[serde(deserialize_with = "limit::list::<INPUT_BYTES, _, _>")] Vec<String>),
    Ranks(Vec<f64>),
    Choice(#[serde(deserialize_with = "limit::list::<INPUT_BYTES, _, _>")] Vec<String>),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Model<'a> {
    pub(crate) input: Input,
    pub(crate) pool: v1::Pool,
    pub(crate) pool_side: usize,
    #[serde(deserialize_with = "limit::list::<CLASSES, _, _>")]
    pub(crate) labels: Vec<String>,
    pub(crate) filter: v1::Filter,
    pub(crate) fan_in: usize,
    #[serde(deserialize_with = "limit::list::<WIRES, _, _>")]
    pub(crate) wires: Vec<Wire>,
    /// Each literal is a wire, and whether it is negated.
    #[serde(deserialize_with = "limit::list::<CONJUNCTIONS, _, _>")]
    pub(crate) conjunctions: Vec<[(Wire, bool); 2]>,
    pub(crate) entries: Entries,
    /// The entries' bits end to end, the first in the lowest place.
    #[serde(serialize_with = "serde_bytes::serialize")]
    pub(crate) tables: &'a [u8],
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Entries {
    Bits,
    Numbers(Numbers),
    /// Bits, and none for the last class.
    Floored,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Wire {
    Threshold { index: u32, threshold: u16 },
    Difference { index: u32, less: u32, threshold: i16 },
    Conjunction(u32),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Numbers {
    /// For each filter, its first class and the one past its last.
    #[serde(deserialize_with = "limit::list::<FILTERS, _, _>")]
    pub(crate) spans: Vec<(u8, u8)>,
    /// The fewest that hold the largest entry, and at least one.
    pub(crate) entry_bits: u8,
    #[serde(deserialize_with = "limit::list::<CLASSES, _, _>")]
    pub(crate) biases: Vec<u32>,
    pub(crate) scale: Scale,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Scale {
    pub(crate) meaning: Meaning,
    pub(crate) unit: f64,
    #[serde(deserialize_with = "limit::list::<CLASSES, _, _>")]
    pub(crate) zeros: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Meaning {
    Logits,
    Shares,
    Value,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Statement {
    pub(crate) model: [u8; 32],
    pub(crate) sealed: bool,
    pub(crate) lookup: v1::Lookup,
    #[serde(deserialize_with = "limit::text::<MESSAGE_BYTES, _>")]
    pub(crate) message: String,
    pub(crate) place: Option<v1::Place>,
    pub(crate) bound: Option<Bound>,
    #[serde(deserialize_with = "limit::list::<CLAIMS, _, _>")]
    pub(crate) claims: Vec<Claim>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Bound {
    pub(crate) of: Option<usize>,
    pub(crate) at_least: Option<f64>,
    pub(crate) at_most: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Claim {
    pub(crate) class: Option<u8>,
    #[serde(deserialize_with = "limit::optional_list::<CLASSES, _, _>")]
    pub(crate) scores: Option<Vec<u32>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Key {
    pub(crate) model: [u8; 32],
    pub(crate) input: Input,
    #[serde(deserialize_with = "limit::list::<CLASSES, _, _>")]
    pub(crate) labels: Vec<String>,
    pub(crate) scale: Option<Scale>,
    #[serde(deserialize_with = "limit::list::<CIRCUITS, _, _>")]
    pub(crate) circuits: Vec<v1::CircuitKey>,
}

/// A batch's `job.json`. Without a bound, it is version 1's.
#[cfg(feature = "disk")]
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Job {
    #[serde(flatten)]
    pub(crate) rest: v1::Job,
    /// In words, which keep every digit however JSON's numbers are read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) bound: Option<String>,
}
