//! The options that give one model different circuits.

use crate::format::v1;
use serde::{Deserialize, Serialize};

/// How tables are stored in the circuit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Lookup {
    /// Many entries side by side in each field element.
    #[default]
    Packed,
    /// Sixteen votes as the pattern of squares that follows a number. Slower; for comparison.
    Residue,
}

/// The choices that give one model different circuits, and so different keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Variant {
    /// Whether a proof commits to its input. If not, it says only that some input exists.
    pub sealed: bool,
    /// How tables are stored.
    pub lookup: Lookup,
    /// Whether many inputs share one proof.
    pub aggregate: bool,
}

impl Default for Variant {
    fn default() -> Self {
        Self { sealed: true, lookup: Lookup::Packed, aggregate: false }
    }
}

impl Variant {
    /// Every variant, the default first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self {
            aggregate: bits & 1 != 0,
            sealed: bits & 2 == 0,
            lookup: if bits & 4 == 0 { Lookup::Packed } else { Lookup::Residue },
        })
    }
}

impl std::fmt::Display for Variant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let sealing = if self.sealed { "sealed" } else { "unsealed" };
        let lookup = if self.lookup == Lookup::Packed { "packed" } else { "residue" };
        let inputs = if self.aggregate { "aggregate" } else { "single" };
        write!(f, "{sealing}, {lookup}, {inputs}")
    }
}

impl From<Lookup> for v1::Lookup {
    fn from(lookup: Lookup) -> Self {
        match lookup {
            Lookup::Packed => Self::Packed,
            Lookup::Residue => Self::Residue,
        }
    }
}

impl From<v1::Lookup> for Lookup {
    fn from(stored: v1::Lookup) -> Self {
        match stored {
            v1::Lookup::Packed => Self::Packed,
            v1::Lookup::Residue => Self::Residue,
        }
    }
}

impl From<Variant> for v1::Variant {
    fn from(Variant { sealed, lookup, aggregate }: Variant) -> Self {
        Self { sealed, lookup: lookup.into(), aggregate }
    }
}

impl From<v1::Variant> for Variant {
    fn from(v1::Variant { sealed, lookup, aggregate }: v1::Variant) -> Self {
        Self { sealed, lookup: lookup.into(), aggregate }
    }
}
