//! The settings of a run that has no recipe.

use super::{
    file::RecipeFile,
    overrides::{MethodName, Overrides},
};
use crate::input::{Encoding, InputKind, Schema};

/// Small sets are passed over more often, so that every run shows about this many samples.
const SAMPLES_SHOWN: usize = 3_000_000;
/// This many held-out samples measure accuracy well enough, and the rest are better learned from.
const MOST_HELD_OUT: f32 = 2000.0;

impl Overrides {
    /// Settings that suit a method, a kind of input and an amount of data.
    pub fn suited_to(method: MethodName, kind: &InputKind, samples: usize) -> Self {
        let settings = match method {
            // It cross-validates, and then learns from every row.
            MethodName::Boost => Self { validation: Some(0.0), ..Self::default() },
            MethodName::Gradient => for_gradient(kind, samples),
            MethodName::Bthowen => for_bthowen(kind),
            MethodName::Bifurcation => Self {
                filters: Some(100),
                fan_in: Some(4),
                levels: Some(3),
                drop_uninformative: Some(0.05),
                ..Self::default()
            },
        };
        Self { method: Some(method), ..settings }
    }

    /// Settings that suit boosting, for some classes or for one number.
    pub(in crate::train) fn suited_to_boosting(kind: &InputKind, classes: usize) -> Self {
        // Each filter adds to one class. These fill proofs of 2¹⁰ to 2¹⁴ rows.
        let filters = match classes {
            ..=3 => 1000,
            4..=6 => 4000,
            7..=26 => 8000,
            _ => 16_000,
        };
        Self { filters: Some(filters), ..Self::suited_to(MethodName::Boost, kind, 0) }
    }
}

fn for_gradient(kind: &InputKind, samples: usize) -> Overrides {
    let epochs = (SAMPLES_SHOWN / samples.max(1)).clamp(10, 400);
    let validation = (MOST_HELD_OUT / samples as f32).min(0.1);
    match kind {
        InputKind::Drawing => Overrides {
            epochs: Some(2 * epochs),
            validation: Some(validation),
            ..RecipeFile::named("digits").expect("it is built in").settings
        },
        InputKind::Picture { colour, .. } => Overrides {
            // A colour picture's bytes alone take the rows for more filters.
            filters: Some(if *colour { 2000 } else { 1000 }),
            differences: Some(0.75),
            vote_bits: Some(3),
            rate: Some(0.3),
            sharpness: Some(2.5),
            margin: Some(1.0),
            levels: Some(7),
            window: Some(if *colour { 3 } else { 4 }),
            shift: Some(1.0),
            gain: Some(0.1),
            rewire: Some(0.3),
            drop_uninformative: Some(0.005),
            epochs: Some(epochs),
            validation: Some(validation),
            ..Overrides::default()
        },
        InputKind::Table(schema) => Overrides {
            levels: Some(31),
            // Ranks may be so few that noise would drown them.
            noise: (!has_ranks(schema)).then_some(12),
            rewire: Some(0.3),
            epochs: Some(epochs),
            validation: Some(validation.min(0.05)),
            ..Overrides::default()
        },
    }
}

fn has_ranks(schema: &Schema) -> bool {
    schema.features.iter().any(|feature| matches!(feature.encoding, Encoding::Ranks(_)))
}

fn for_bthowen(kind: &InputKind) -> Overrides {
    let plain = Overrides::default();
    match kind {
        InputKind::Table(_) => {
            Overrides { levels: Some(15), fan_in: Some(12), entries: Some(2048), ..plain }
        }
        _ => Overrides { levels: Some(2), fan_in: Some(28), window: Some(3), ..plain },
    }
}
