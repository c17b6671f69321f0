//! Every setting of a training run, declared once for the library, TOML and the command line.

use super::TrainError;
use crate::{
    input::InputKind,
    model::{Hash, MAX_BLOOM_FAN_IN, MAX_RAM_FAN_IN, Pool, Pooling},
};
use serde::Deserialize;

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        #[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }
    )*};
}

choices! {
    /// How the tables are learned.
    Method {
        /// RAM filters, by gradient descent. The most accurate.
        Gradient,
        /// Bloom filters, by counting and bleaching.
        Bthowen,
        /// A small model's RAM filters, as a QUBO solved by simulated bifurcation.
        Bifurcation,
    }
    /// A Bloom filter's hash.
    HashName {
        /// x³ mod p.
        Mishmash,
        /// 1/x mod a small prime.
        Inverse,
        /// 1/x in the proof system's field.
        FieldInverse,
    }
    /// How BTHOWeN groups input bits.
    Features {
        /// A random partition.
        Random,
        /// Every square window of one thermometer level.
        Windows,
    }
    /// Which filters are kept.
    Selection {
        /// All of them.
        All,
        /// After training, those with accuracy ≥ α and commonality ≤ β.
        AlphaBeta,
        /// After training, the best set of a given size, by simulated bifurcation.
        Qubo,
        /// While BTHOWeN trains, each that meets α and β with a bleach of its own.
        Greedy,
    }
}

macro_rules! settings {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $default:expr,)*) => {
        /// The settings of a training run.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Recipe { $($(#[$doc])* pub $name: $type,)* }

        /// Some of a [`Recipe`]'s settings, from a TOML file or from flags.
        #[derive(Clone, Debug, Default, PartialEq, Deserialize)]
        #[serde(deny_unknown_fields, rename_all = "kebab-case")]
        #[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Settings"))]
        pub struct Overrides {
            $($(#[$doc])* #[cfg_attr(feature = "cli", arg(long))] pub $name: Option<$type>,)*
        }

        impl Default for Recipe {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Recipe {
            /// This recipe with some settings replaced. New levels replace an earlier threshold.
            pub fn with(mut self, overrides: &Overrides) -> Self {
                if overrides.levels.is_some() {
                    self.threshold = 0;
                }
                Self { $($name: overrides.$name.unwrap_or(self.$name),)* }
            }
        }
    };
}

settings! {
    /// How the tables are learned.
    method: Method = Method::Gradient,
    /// The share of the data that is held out to validate on.
    validation: f32 = 0.1,
    /// What a pooling window gives.
    pool: Pool = Pool::Max,
    /// A pooling window's side. 1 is no pooling.
    pool_side: usize = 1,
    /// Thresholds on each input byte.
    levels: usize = 1,
    /// Leave out bits that differ from their usual value in less than this share of samples.
    drop_uninformative: f32 = 0.0,
    /// Inputs to each filter.
    fan_in: usize = 6,
    /// The side of the square from which a filter takes its inputs.
    window: usize = 8,

    /// Gradient and bifurcation: the number of filters.
    filters: usize = 1000,
    /// Gradient and bifurcation: one threshold for every byte, instead of levels. 0 is off.
    threshold: u8 = 0,
    /// Gradient: passes over the data.
    epochs: usize = 30,
    /// Gradient: Adagrad's rate at the start. It falls to zero.
    rate: f32 = 0.5,
    /// Gradient: a class for which all n filters vote has this logit times √n.
    sharpness: f32 = 3.0,
    /// Gradient: how far, in logits, the true class is asked to lead.
    margin: f32 = 3.0,
    /// Gradient: the share of filters that get a new wire for their weakest, at each of 20 steps.
    rewire: f32 = 0.0,
    /// Gradient: the largest random rotation, in radians.
    turn: f32 = 0.0,
    /// Gradient: the largest random stretch of each axis, as a share.
    scale: f32 = 0.0,
    /// Gradient: the largest random slant.
    shear: f32 = 0.0,
    /// Gradient: the largest smooth local movement, in pixels.
    warp: f32 = 0.0,
    /// Gradient: the largest random change of brightness, as a share.
    gain: f32 = 0.0,
    /// Gradient: the largest random change of each byte.
    noise: u8 = 0,
    /// Gradient: the chance of mirroring a picture.
    mirror: f32 = 0.0,
    /// The largest random movement of a picture, in pixels.
    shift: f32 = 0.0,

    /// BTHOWeN: entries in each Bloom filter, a power of two.
    entries: usize = 1024,
    /// BTHOWeN: entries that an input chooses.
    hashes: usize = 2,
    /// BTHOWeN: the hash.
    hash: HashName = HashName::Mishmash,
    /// BTHOWeN: how bits are grouped into filters.
    features: Features = Features::Random,
    /// BTHOWeN: the chance that an encoded bit at an edge flips, in an added copy of the data.
    corruption: f32 = 0.0,

    /// Which filters are kept.
    select: Selection = Selection::All,
    /// The least accuracy of a feature.
    alpha: f32 = 0.95,
    /// The most commonality of a feature.
    beta: f32 = 0.75,
    /// γ, the number of filters to keep; αβ-reduction then finds α and β itself. 0 is any number.
    keep: usize = 0,
    /// Greedy: the largest share of its bits that a feature may have in common with another.
    overlap: f32 = 0.5,
}

macro_rules! named {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../recipes/", $name, ".toml")))),*] };
}

const NAMED: &[(&str, &str)] = named!(
    "digits" "digits-quick" "digits-large" "fashion" "cifar" "stand-in"
    "tiny" "tiny-pooled" "small" "small-pruned" "medium" "large" "merged"
);

impl Recipe {
    /// The names that [`Recipe::source`] knows.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMED.iter().map(|(name, _)| *name)
    }

    /// A built-in recipe's TOML.
    pub fn source(name: &str) -> Option<&'static str> {
        NAMED.iter().find(|(known, _)| *known == name).map(|(_, source)| *source)
    }

    /// Reads a recipe, and whether it says `drawings = true`.
    pub fn parse(toml: &[u8]) -> Result<(Overrides, bool), TrainError> {
        let bad = |error: toml::de::Error| {
            TrainError::Recipe(error.to_string().split_whitespace().collect::<Vec<_>>().join(" "))
        };
        let table: toml::Table = toml::from_str(&encoding_rs::UTF_8.decode(toml).0).map_err(bad)?;
        let mut table: toml::Table =
            table.into_iter().map(|(key, value)| (key.replace('_', "-"), value)).collect();
        if table.is_empty() {
            return Err(TrainError::Recipe("it has no settings".into()));
        }
        let drawings =
            table.remove("drawings").map_or(Ok(false), toml::Value::try_into).map_err(bad)?;
        Ok((table.try_into().map_err(bad)?, drawings))
    }

    /// Settings that suit a method, a kind of input and an amount of data.
    pub fn suited_to(method: Method, kind: &InputKind, samples: usize) -> Self {
        let plain = Self { method, ..Self::default() };
        // Small sets are passed over more often, so that every run takes about as many steps.
        let epochs = (3_000_000 / samples.max(1)).clamp(10, 400);
        let validation = (2000.0 / samples as f32).min(0.1);
        match (method, kind) {
            (Method::Bthowen, InputKind::Table(_)) => {
                Self { levels: 15, fan_in: 12, entries: 2048, ..plain }
            }
            (Method::Bthowen, _) => Self { levels: 2, fan_in: 28, window: 3, ..plain },
            (Method::Bifurcation, _) => {
                Self { filters: 100, fan_in: 4, levels: 3, drop_uninformative: 0.05, ..plain }
            }
            (Method::Gradient, InputKind::Drawing) => {
                let digits = Self::parse(NAMED[0].1.as_bytes()).expect("the tests read it").0;
                Self { epochs: 2 * epochs, validation, ..plain.with(&digits) }
            }
            (Method::Gradient, InputKind::Picture { colour, .. }) => Self {
                filters: 2000,
                sharpness: 1.5,
                margin: 1.5,
                levels: 5,
                window: if *colour { 4 } else { 6 },
                shift: 1.0,
                gain: 0.1,
                rewire: 0.3,
                drop_uninformative: 0.005,
                epochs,
                validation,
                ..plain
            },
            (Method::Gradient, InputKind::Table(_)) => Self {
                levels: 31,
                noise: 12,
                rewire: 0.3,
                epochs,
                validation: validation.min(0.05),
                ..plain
            },
        }
    }

    pub(super) fn pooling(&self) -> Pooling {
        Pooling { pool: self.pool, side: self.pool_side }
    }

    pub(super) fn bloom_hash(&self) -> Hash {
        let modulus = Hash::modulus_for(self.hashes * self.entries.ilog2() as usize);
        match self.hash {
            HashName::Mishmash => Hash::MishMash { modulus },
            HashName::Inverse => Hash::Inverse { modulus },
            HashName::FieldInverse => Hash::FieldInverse,
        }
    }

    fn bloom_settings(&self) -> impl PartialEq + use<> {
        (self.entries, self.hashes, self.hash, self.features, self.corruption)
    }

    pub(super) fn check(&self, kind: &InputKind, has_teacher: bool) -> Result<(), TrainError> {
        let ([width, height, _], is_bloom) = (kind.dimensions(), self.method == Method::Bthowen);
        let whole = [
            ("pool-side", self.pool_side, width.min(height).min(16)),
            ("levels", self.levels, 255),
            ("fan-in", self.fan_in, if is_bloom { MAX_BLOOM_FAN_IN } else { MAX_RAM_FAN_IN }),
            ("window", self.window, 256),
            ("filters", self.filters, 65535),
            ("epochs", self.epochs, 1_000_000),
            ("entries", self.entries, 1 << 20),
            ("hashes", self.hashes, 16),
        ];
        let real = [
            ("validation", self.validation, 0.5),
            ("drop-uninformative", self.drop_uninformative, 0.5),
            ("rate", self.rate, 100.0),
            ("sharpness", self.sharpness, 100.0),
            ("margin", self.margin, 100.0),
            ("rewire", self.rewire, 1.0),
            ("turn", self.turn, 3.2),
            ("scale", self.scale, 0.9),
            ("shear", self.shear, 2.0),
            ("warp", self.warp, 64.0),
            ("gain", self.gain, 1.0),
            ("mirror", self.mirror, 1.0),
            ("shift", self.shift, 64.0),
            ("corruption", self.corruption, 1.0),
            ("alpha", self.alpha, 1.0),
            ("beta", self.beta, 1.0),
            ("overlap", self.overlap, 1.0),
        ];
        let whole = whole.map(|(name, value, most)| {
            ((1..=most).contains(&value), format!("{name} must be from 1 to {most}"))
        });
        let real = real.map(|(name, value, most)| {
            ((0.0..=most).contains(&value), format!("{name} must be from 0 to {most}"))
        });
        let moves = [
            self.turn,
            self.scale,
            self.shear,
            self.warp,
            self.mirror,
            self.shift,
            self.corruption,
        ];
        let uses_windows = is_bloom && self.features == Features::Windows;
        let rules = [
            (self.entries.is_power_of_two() && self.entries > 1, "entries must be a power of two"),
            (is_bloom || self.select != Selection::Greedy, "greedy selection needs method bthowen"),
            (
                is_bloom || self.bloom_settings() == Self::default().bloom_settings(),
                "entries, hashes, hash, features and corruption need method bthowen",
            ),
            (self.select != Selection::Qubo || self.keep > 0, "QUBO selection needs keep"),
            (self.select != Selection::All || self.keep == 0, "keep needs a selection"),
            (
                !uses_windows || self.window * self.window == self.fan_in,
                "windows need a fan-in of window²",
            ),
            (!has_teacher || self.method == Method::Gradient, "a teacher needs method gradient"),
            (
                !matches!(kind, InputKind::Table(_)) || moves == [0.0; 7] && !uses_windows,
                "a table cannot be moved, corrupted or windowed as a picture can",
            ),
        ];
        let mut all = whole
            .into_iter()
            .chain(real)
            .chain(rules.map(|(holds, rule)| (holds, rule.to_owned())));
        all.find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| Err(TrainError::Recipe(rule)))
    }
}
