//! Settings as people give them, in TOML or as flags: one flat list, of which any may be left out.

use super::{
    Bthowen, Criteria, Distortion, Features, Gradient, Greedy, HashName, Method, Recipe, Selection,
    check::require,
};
use crate::{
    input::InputKind,
    model::{Pool, Pooling},
    train::TrainError,
};
use serde::Deserialize;
use std::num::{NonZeroU8, NonZeroUsize};

/// How the tables are learned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum MethodName {
    /// RAM filters, by gradient descent. The most accurate.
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
        /// Some of a [`Recipe`]'s settings, from a TOML file or from flags.
        #[derive(Clone, Debug, Default, PartialEq, Deserialize)]
        #[serde(deny_unknown_fields, rename_all = "kebab-case")]
        #[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Settings"))]
        pub struct Overrides {
            $($(#[$doc])* #[cfg_attr(feature = "cli", arg(long))] pub $name: Option<$type>,)*
        }

        impl Overrides {
            /// These settings, and `base`'s for the rest. New levels replace its threshold too.
            pub fn over(&self, mut base: Self) -> Self {
                if self.levels.is_some() {
                    base.threshold = None;
                }
                Self { $($name: self.$name.or(base.$name),)* }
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

    /// Gradient and bifurcation: the number of filters.
    filters: usize,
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
    /// Gradient: the share of a picture's wires that compare two nearby bytes.
    differences: f32,
    /// Gradient: the bits in each vote. With more than one, the model has probabilities.
    vote_bits: usize,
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
    /// The recipe with these settings, and the default for each that is left out.
    ///
    /// Another method may leave gradient descent's settings unused, so that a recipe such as
    /// `digits` can be tried with any. They must still be in range.
    pub fn to_recipe(&self, kind: &InputKind) -> Result<Recipe, TrainError> {
        let default = Recipe::default();
        let recipe = Recipe {
            method: self.to_method()?,
            select: self.to_selection()?,
            validation: self.validation.unwrap_or(default.validation),
            pooling: Pooling {
                pool: self.pool.unwrap_or(default.pooling.pool),
                side: self.pool_side.unwrap_or(default.pooling.side),
            },
            levels: self.levels.unwrap_or(default.levels),
            drop_uninformative: self.drop_uninformative.unwrap_or(default.drop_uninformative),
            filters: self.filters.unwrap_or(default.filters),
            fan_in: self.fan_in.unwrap_or(default.fan_in),
            window: self.window.unwrap_or(default.window),
        };
        recipe.check(kind)?;
        self.to_gradient().check(kind)?;
        self.to_greedy().check()?;
        Ok(recipe)
    }

    fn to_method(&self) -> Result<Method, TrainError> {
        let bthowen = self.to_bthowen();
        let other = match self.method.unwrap_or(MethodName::Gradient) {
            MethodName::Bthowen => return Ok(Method::Bthowen(bthowen)),
            MethodName::Gradient => Method::Gradient(self.to_gradient()),
            MethodName::Bifurcation => Method::Bifurcation { threshold: self.to_threshold() },
        };
        require(bthowen.greedy.is_none(), "greedy selection needs method bthowen")?;
        // Of BTHOWeN's settings, only the shift belongs to another method too.
        require(
            Bthowen { shift: 0.0, ..bthowen } == Bthowen::default(),
            "entries, hashes, hash, features and corruption need method bthowen",
        )?;
        Ok(other)
    }

    fn to_selection(&self) -> Result<Selection, TrainError> {
        let criteria = self.to_criteria();
        match (self.select.unwrap_or(SelectionName::All), criteria.keep) {
            // Greedy selection is part of the method, and leaves nothing to do afterwards.
            (SelectionName::All, None) | (SelectionName::Greedy, _) => Ok(Selection::All),
            (SelectionName::All, Some(_)) => {
                Err(TrainError::Recipe("keep needs a selection".into()))
            }
            (SelectionName::AlphaBeta, _) => Ok(Selection::AlphaBeta(criteria)),
            (SelectionName::Qubo, Some(keep)) => Ok(Selection::Qubo { keep }),
            (SelectionName::Qubo, None) => {
                Err(TrainError::Recipe("QUBO selection needs keep".into()))
            }
        }
    }

    fn to_threshold(&self) -> Option<NonZeroU8> {
        self.threshold.and_then(NonZeroU8::new)
    }

    fn to_gradient(&self) -> Gradient {
        let default = Gradient::default();
        Gradient {
            threshold: self.to_threshold(),
            epochs: self.epochs.unwrap_or(default.epochs),
            rate: self.rate.unwrap_or(default.rate),
            sharpness: self.sharpness.unwrap_or(default.sharpness),
            margin: self.margin.unwrap_or(default.margin),
            rewire: self.rewire.unwrap_or(default.rewire),
            differences: self.differences.unwrap_or(default.differences),
            vote_bits: self.vote_bits.unwrap_or(default.vote_bits),
            distortion: Distortion {
                turn: self.turn.unwrap_or_default(),
                scale: self.scale.unwrap_or_default(),
                shear: self.shear.unwrap_or_default(),
                shift: self.shift.unwrap_or_default(),
                warp: self.warp.unwrap_or_default(),
                mirror: self.mirror.unwrap_or_default(),
                gain: self.gain.unwrap_or_default(),
                noise: self.noise.unwrap_or_default(),
            },
        }
    }

    fn to_bthowen(&self) -> Bthowen {
        let default = Bthowen::default();
        Bthowen {
            entries: self.entries.unwrap_or(default.entries),
            hashes: self.hashes.unwrap_or(default.hashes),
            hash: self.hash.unwrap_or(default.hash),
            features: self.features.unwrap_or(default.features),
            shift: self.shift.unwrap_or(default.shift),
            corruption: self.corruption.unwrap_or(default.corruption),
            greedy: (self.select == Some(SelectionName::Greedy)).then(|| self.to_greedy()),
        }
    }

    fn to_greedy(&self) -> Greedy {
        let overlap = self.overlap.unwrap_or(Greedy::default().overlap);
        Greedy { criteria: self.to_criteria(), overlap }
    }

    fn to_criteria(&self) -> Criteria {
        let default = Criteria::default();
        Criteria {
            alpha: self.alpha.unwrap_or(default.alpha),
            beta: self.beta.unwrap_or(default.beta),
            keep: self.keep.and_then(NonZeroUsize::new),
        }
    }
}
