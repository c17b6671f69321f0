//! The settings of a training run. Those that only one method reads are inside that method.

mod check;
mod decision;
mod file;
mod overrides;
mod resolve;
mod suited;

use crate::model::{Bloom, Hash, Pooling};
pub use decision::{ClassWeights, Decision, DecisionThreshold};
pub use file::RecipeFile;
pub use overrides::{MethodName, Overrides, SelectionName};
use serde::Deserialize;
use std::num::{NonZeroU8, NonZeroUsize};

/// The settings of a training run.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    /// How the tables are learned.
    pub method: Method,
    /// Which filters are kept after that.
    pub select: Selection,
    /// The share of the data that is held out to validate on.
    pub validation: f32,
    /// How the input is shrunk before the filters read it.
    pub pooling: Pooling,
    /// Thresholds on each input byte.
    pub levels: usize,
    /// Leave out bits that differ from their usual value in less than this share of samples.
    pub drop_uninformative: f32,
    /// The number of RAM filters, or for boosting, the most. BTHOWeN makes as many Bloom filters as
    /// the input's bits fill.
    pub filters: usize,
    /// Inputs to each filter.
    pub fan_in: usize,
    /// The side of the square from which a filter takes its inputs.
    pub window: usize,
}

/// How the tables are learned.
#[derive(Clone, Debug, PartialEq)]
pub enum Method {
    /// RAM filters with numbers in them, by boosting. The most accurate on tables.
    Boost(Boost),
    /// RAM filters, by gradient descent. The most accurate on pictures.
    Gradient(Gradient),
    /// Bloom filters, by counting and bleaching.
    Bthowen(Bthowen),
    /// A small model's RAM filters, as a QUBO solved by simulated bifurcation.
    Bifurcation {
        /// One threshold for every byte, instead of levels.
        threshold: Option<NonZeroU8>,
    },
}

/// The settings of boosting.
#[derive(Clone, Debug, PartialEq)]
pub struct Boost {
    /// The share of Newton's step that a filter takes. By default it suits the rows and filters.
    pub shrinkage: Option<f32>,
    /// The parts that cross-validation cuts the rows into. With 0, all filters are used.
    pub folds: usize,
    /// How a class is chosen.
    pub decision: Decision,
}

/// The settings of gradient descent.
#[derive(Clone, Debug, PartialEq)]
pub struct Gradient {
    /// One threshold for every byte, instead of levels.
    pub threshold: Option<NonZeroU8>,
    /// Passes over the data.
    pub epochs: usize,
    /// Adagrad's rate at the start. It falls to zero.
    pub rate: f32,
    /// A class for which all n filters vote has this logit times √n.
    pub sharpness: f32,
    /// How far, in logits, the true class is asked to lead.
    pub margin: f32,
    /// The share of filters that get a new wire for their weakest, at each of 20 steps.
    pub rewire: f32,
    /// Training starts with this many filters for each that it keeps, and drops the least useful.
    pub candidates: usize,
    /// The share of a picture's wires that compare two nearby bytes.
    pub differences: f32,
    /// The bits in each vote. With more than one, the model has probabilities.
    pub vote_bits: usize,
    /// Makes the last class [a floor](crate::model::Votes::Floored), which must lead by so many logits.
    pub floor: Option<f32>,
    /// How a sample is varied each time that it is shown.
    pub distortion: Distortion,
}

/// The limits of a sample's random variation. By default there is none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Distortion {
    /// The largest rotation, in radians.
    pub turn: f32,
    /// The largest stretch of each axis, as a share.
    pub scale: f32,
    /// The largest slant.
    pub shear: f32,
    /// The largest movement, in pixels.
    pub shift: f32,
    /// The largest smooth local movement, in pixels.
    pub warp: f32,
    /// The chance of mirroring.
    pub mirror: f32,
    /// The largest change of brightness, as a share.
    pub gain: f32,
    /// The chance that light strokes get up to a pixel thicker, or a little thinner.
    pub thicken: f32,
    /// The largest change of each byte.
    pub noise: u8,
}

/// The settings of BTHOWeN.
#[derive(Clone, Debug, PartialEq)]
pub struct Bthowen {
    /// Entries in each Bloom filter, a power of two.
    pub entries: usize,
    /// Entries that an input chooses.
    pub hashes: usize,
    /// The hash.
    pub hash: HashName,
    /// How bits are grouped into filters.
    pub features: Features,
    /// The largest random movement, in pixels, in an added copy of the data.
    pub shift: f32,
    /// The chance that an encoded bit at an edge flips, in an added copy of the data.
    pub corruption: f32,
    /// Keep only the features that qualify, each with a bleach of its own.
    pub greedy: Option<Greedy>,
}

/// A Bloom filter's hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum HashName {
    /// x³ mod p.
    Mishmash,
    /// 1/x mod a small prime.
    Inverse,
    /// 1/x in the proof system's field.
    FieldInverse,
}

/// How BTHOWeN groups input bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Features {
    /// A random partition.
    Random,
    /// Every square window of one thermometer level.
    Windows,
}

/// Which features qualify while BTHOWeN trains.
#[derive(Clone, Debug, PartialEq)]
pub struct Greedy {
    /// What each must meet. The search ends when it has enough to keep.
    pub criteria: Criteria,
    /// The largest share of its bits that a feature may have in common with another.
    pub overlap: f32,
}

/// Which of a trained model's filters are kept.
#[derive(Clone, Debug, PartialEq)]
pub enum Selection {
    /// All of them.
    All,
    /// Those that meet α and β. Given a number to keep, it finds α and β itself.
    AlphaBeta(Criteria),
    /// The best set of a given size, by simulated bifurcation.
    Qubo {
        /// That size.
        keep: NonZeroUsize,
    },
}

/// What makes a feature significant, and how many are wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Criteria {
    /// The least accuracy.
    pub alpha: f32,
    /// The most commonality.
    pub beta: f32,
    /// γ, the number of filters to keep.
    pub keep: Option<NonZeroUsize>,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            method: Method::Gradient(Gradient::default()),
            select: Selection::All,
            validation: 0.1,
            pooling: Pooling::NONE,
            levels: 1,
            drop_uninformative: 0.0,
            filters: 1000,
            fan_in: 6,
            window: 8,
        }
    }
}

impl Default for Boost {
    fn default() -> Self {
        Self { shrinkage: None, folds: 5, decision: Decision::Suited }
    }
}

impl Default for Gradient {
    fn default() -> Self {
        Self {
            threshold: None,
            epochs: 30,
            rate: 0.5,
            sharpness: 3.0,
            margin: 3.0,
            rewire: 0.0,
            candidates: 1,
            differences: 0.0,
            vote_bits: 1,
            floor: None,
            distortion: Distortion::default(),
        }
    }
}

impl Default for Bthowen {
    fn default() -> Self {
        Self {
            entries: 1024,
            hashes: 2,
            hash: HashName::Mishmash,
            features: Features::Random,
            shift: 0.0,
            corruption: 0.0,
            greedy: None,
        }
    }
}

impl Default for Greedy {
    fn default() -> Self {
        Self { criteria: Criteria::default(), overlap: 0.5 }
    }
}

impl Default for Criteria {
    fn default() -> Self {
        Self { alpha: 0.95, beta: 0.75, keep: None }
    }
}

impl Distortion {
    /// Whether any pixel may change its place.
    pub(super) fn moves(&self) -> bool {
        [self.turn, self.scale, self.shear, self.shift, self.warp, self.mirror, self.thicken]
            != [0.0; 7]
    }
}

impl Bthowen {
    pub(super) fn bloom(&self) -> Bloom {
        let entry_bits = self.entries.ilog2() as usize;
        let modulus = Hash::modulus_for(self.hashes * entry_bits);
        let hash = match self.hash {
            HashName::Mishmash => Hash::MishMash { modulus },
            HashName::Inverse => Hash::Inverse { modulus },
            HashName::FieldInverse => Hash::FieldInverse,
        };
        Bloom { hash, hashes: self.hashes, entry_bits }
    }
}
