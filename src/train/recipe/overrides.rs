//! Settings as people give them, in TOML or as flags: one flat list, of which any may be left out.

use super::{ClassWeights, DecisionThreshold, Features, HashName};
use crate::model::Pool;
use serde::Deserialize;

/// How the tables are learned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum MethodName {
    /// RAM filters with numbers in them, by boosting. The default for tables.
    Boost,
    /// RAM filters, by gradient descent. The default for pictures.
    Gradient,
    /// Bloom filters, by counting and bleaching.
    Bthowen,
    /// A small model's RAM filters, as a QUBO solved by simulated bifurcation.
    Bifurcation,
}

/// Which filters are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum SelectionName {
    /// All of them.
    All,
    /// After training, those with accuracy ≥ α and commonality ≤ β.
    AlphaBeta,
    /// After training, the best set of a given size, by simulated bifurcation.
    Qubo,
    /// While BTHOWeN trains, each that meets α and β with a bleach of its own.
    Greedy,
}

macro_rules! settings {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {
        /// Some of a [`Recipe`](super::Recipe)'s settings, from a TOML file or from flags.
        #[derive(Clone, Debug, Default, PartialEq, Deserialize)]
        #[serde(deny_unknown_fields, rename_all = "kebab-case")]
        #[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Settings"))]
        pub struct Overrides {
            $($(#[$doc])* #[cfg_attr(feature = "cli", arg(long))] pub $name: Option<$type>,)*
        }

        impl Overrides {
            /// These settings, and `base`'s for the rest. New levels replace its threshold too, and
            /// either way to choose a class replaces the other.
            pub fn over(&self, mut base: Self) -> Self {
                if self.levels.is_some() {
                    base.threshold = None;
                }
                if self.class_weights.is_some() || self.decision_threshold.is_some() {
                    base.class_weights = None;
                    base.decision_threshold = None;
                }
                Self { $($name: self.$name.clone().or(base.$name),)* }
            }
        }
    };
}

settings! {
    /// How the tables are learned.
    method: MethodName,
    /// The share of the data that is held out to validate on.
    validation: f32,
    /// What a pooling window gives.
    pool: Pool,
    /// A pooling window's side. 1 is no pooling.
    pool_side: usize,
    /// Thresholds on each input byte.
    levels: usize,
    /// Leave out bits that differ from their usual value in less than this share of samples.
    drop_uninformative: f32,
    /// Inputs to each filter.
    fan_in: usize,
    /// The side of the square from which a filter takes its inputs.
    window: usize,
    /// The number of RAM filters, or for boosting, the most.
    filters: usize,

    /// Boost: the share of Newton's step that each filter takes.
    shrinkage: f32,
    /// Boost: the parts for the cross-validation that sizes the model. With 0, all filters are used.
    folds: usize,
    /// Boost: what a mistake on each class costs: balanced, equal, or NAME=WEIGHT,NAME=WEIGHT.
    class_weights: ClassWeights,
    /// Boost: NAME=P answers NAME when its probability is above P. A bare P is for the second class.
    decision_threshold: DecisionThreshold,

    /// Gradient and bifurcation: one threshold for every byte, instead of levels. 0 is off.
    threshold: u8,
    /// Gradient: passes over the data.
    epochs: usize,
    /// Gradient: Adagrad's rate at the start. It falls to zero.
    rate: f32,
    /// Gradient: a class for which all n filters vote has this logit times √n.
    sharpness: f32,
    /// Gradient: how far, in logits, the true class is asked to lead.
    margin: f32,
    /// Gradient: the share of filters that get a new wire for their weakest, at each of 20 steps.
    rewire: f32,
    /// Gradient: start with this many filters for each that is kept, and drop the least useful.
    candidates: usize,
    /// Gradient: the share of a picture's wires that compare two nearby bytes.
    differences: f32,
    /// Gradient: the bits in each vote. With more than one, the model has probabilities.
    vote_bits: usize,
    /// Gradient: make the last class a floor, which wins when it is this many logits the likeliest.
    floor: f32,
    /// Gradient: the largest random rotation, in radians.
    turn: f32,
    /// Gradient: the largest random stretch of each axis, as a share.
    scale: f32,
    /// Gradient: the largest random slant.
    shear: f32,
    /// Gradient: the largest smooth local movement, in pixels.
    warp: f32,
    /// Gradient: the largest random change of brightness, as a share.
    gain: f32,
    /// Gradient: the chance that light strokes get up to a pixel thicker, or a little thinner.
    thicken: f32,
    /// Gradient: the largest random change of each byte.
    noise: u8,
    /// Gradient: the chance of mirroring a picture.
    mirror: f32,
    /// The largest random movement of a picture, in pixels.
    shift: f32,

    /// BTHOWeN: entries in each Bloom filter, a power of two.
    entries: usize,
    /// BTHOWeN: entries that an input chooses.
    hashes: usize,
    /// BTHOWeN: the hash.
    hash: HashName,
    /// BTHOWeN: how bits are grouped into filters.
    features: Features,
    /// BTHOWeN: the chance that an encoded bit at an edge flips, in an added copy of the data.
    corruption: f32,

    /// Which filters are kept.
    select: SelectionName,
    /// The least accuracy of a feature.
    alpha: f32,
    /// The most commonality of a feature.
    beta: f32,
    /// γ, the number of filters to keep; αβ-reduction then finds α and β itself. 0 is any number.
    keep: usize,
    /// Greedy: the largest share of its bits that a feature may have in common with another.
    overlap: f32,
}

impl Overrides {
    /// Whether any setting is one that only boosting reads.
    pub(in crate::train) fn asks_for_boosting(&self) -> bool {
        self.shrinkage.is_some()
            || self.folds.is_some()
            || self.class_weights.is_some()
            || self.decision_threshold.is_some()
    }

    /// Whether any setting is one that boosting does not read.
    pub(in crate::train) fn asks_for_another_method(&self) -> bool {
        let others = Self {
            method: None,
            validation: None,
            filters: None,
            fan_in: None,
            shrinkage: None,
            folds: None,
            class_weights: None,
            decision_threshold: None,
            ..self.clone()
        };
        others != Self::default()
    }
}
