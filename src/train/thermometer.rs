//! Chooses the thresholds of each pooled byte from the training data.

use super::{
    data::Data,
    recipe::{Gradient, Method, Recipe},
};
use crate::model::{BLOCK, Wire};
use rayon::prelude::*;

/// Samples from which each byte's distribution is estimated.
const SAMPLES: usize = 20_000;

/// For each pooled byte, its wires from the lowest level up. `None` marks an uninformative one.
pub(super) fn fit(data: &Data<'_>, recipe: &Recipe) -> Vec<Vec<Option<Wire>>> {
    let samples = data.some(SAMPLES);
    let blocks = samples
        .par_chunks(BLOCK)
        .map(|samples| data.block(samples).pooled(data.kind, recipe.pooling));
    let blocks: Vec<_> = blocks.collect();

    let levels_of = |index: usize| {
        let mut shares = [0.0; 256];
        // The last block is padded.
        let bytes = blocks.iter().flat_map(|block| block.bytes[index]).take(samples.len());
        bytes.for_each(|byte| shares[usize::from(byte)] += 1.0 / samples.len() as f64);
        let wire = |threshold: u16| {
            let set: f64 = shares[usize::from(threshold)..].iter().sum();
            let unusual = set.min(1.0 - set).max(0.0);
            let is_informative = unusual >= recipe.drop_uninformative.into();
            is_informative.then_some(Wire::Threshold { index: index as u32, threshold })
        };
        thresholds(&shares, recipe).into_iter().map(wire).collect()
    };
    (0..blocks[0].bytes.len()).into_par_iter().map(levels_of).collect()
}

/// `shares` says how often a byte has each value.
fn thresholds(shares: &[f64; 256], recipe: &Recipe) -> Vec<u16> {
    match recipe.method {
        Method::Bthowen(_) => gaussian(shares, recipe.levels),
        Method::Boost(_) => quantiles(shares, recipe.levels),
        Method::Gradient(Gradient { threshold, .. }) | Method::Bifurcation { threshold } => {
            match threshold {
                Some(fixed) => vec![fixed.get().into()],
                None => quantiles(shares, recipe.levels),
            }
        }
    }
}

/// BTHOWeN's thermometer: the quantiles of a normal distribution with the byte's mean and spread.
fn gaussian(shares: &[f64; 256], levels: usize) -> Vec<u16> {
    let moment = |power| {
        (0..)
            .zip(shares)
            .map(|(byte, share)| libm::pow(f64::from(byte), power) * share)
            .sum::<f64>()
    };
    let mean = moment(1.0);
    let deviation = (moment(2.0) - mean * mean).max(0.0).sqrt();
    let threshold = |level: usize| {
        let below = |byte: &u16| {
            let z = (f64::from(*byte) - mean) / (deviation * std::f64::consts::SQRT_2);
            (1.0 + libm::erf(z)) / 2.0 < level as f64 / (levels + 1) as f64
        };
        (0..256).take_while(below).count() as u16
    };
    (1..=levels).map(threshold).collect()
}

/// Thresholds that cut the values above the lowest into equal shares, each midway in its gap.
fn quantiles(shares: &[f64; 256], levels: usize) -> Vec<u16> {
    let seen: Vec<u16> = (0..256).filter(|&byte| shares[usize::from(byte)] > 0.0).collect();
    let above_lowest = 1.0 - shares[usize::from(seen[0])];
    // The nudge keeps a share that ends just on a level in the level below, however it is rounded.
    let level = |share: f64| (share / above_lowest * levels as f64 - 1e-9).floor();
    let mut thresholds = Vec::new();
    let mut passed = 0.0;
    for pair in seen.windows(2) {
        let before = passed;
        passed += shares[usize::from(pair[1])];
        if level(before) < level(passed) || seen.len() <= levels {
            thresholds.push((pair[0] + pair[1]).div_ceil(2));
        }
    }
    thresholds
}
