//! What is learned, and the loss that says how far off an estimate is.
//!
//! The trees add up to some outputs: one for a number or two classes, and else one for each class.

use crate::train::{data::Data, softmax::softmax};
use std::ops::{AddAssign, Sub};

/// The squared error is scaled to the curvature of a class in full doubt, so that the same
/// penalties suit both.
const VALUE_CURVATURE: f32 = 0.25;
/// No one row's loss counts for more than that of this probability.
const LEAST_PROBABILITY: f32 = 1e-6;

/// The first two derivatives of some rows' loss. A step of `slope / curvature` is Newton's.
#[derive(Clone, Copy, Default)]
pub(super) struct Pull<T = f32> {
    /// Downhill.
    pub(super) slope: T,
    pub(super) curvature: T,
}

impl<T: AddAssign> AddAssign for Pull<T> {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.slope += other.slope;
        self.curvature += other.curvature;
    }
}

impl Sub for Pull {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { slope: self.slope - other.slope, curvature: self.curvature - other.curvature }
    }
}

/// Each training row's right answer.
pub(super) enum Targets {
    Classes {
        truths: Vec<usize>,
        count: usize,
    },
    /// A row's number is `mean + deviation * standard`.
    Values {
        standard: Vec<f32>,
        mean: f64,
        deviation: f64,
    },
}

impl Targets {
    pub(super) fn new(data: &Data<'_>) -> Self {
        let Some(values) = &data.values else {
            let truths = data.train.iter().map(|sample| sample.class).collect();
            return Self::Classes { truths, count: data.labels.len() };
        };
        let values = data.train.iter().map(|sample| values[sample.number]);
        let rows = data.train.len() as f64;
        let mean = values.clone().sum::<f64>() / rows;
        let squares = values.clone().map(|value| (value - mean) * (value - mean));
        let deviation = (squares.sum::<f64>() / rows).sqrt();
        let deviation = if deviation > 0.0 { deviation } else { 1.0 };
        let standard = values.map(|value| ((value - mean) / deviation) as f32).collect();
        Self::Values { standard, mean, deviation }
    }

    pub(super) fn rows(&self) -> usize {
        match self {
            Self::Classes { truths, .. } => truths.len(),
            Self::Values { standard, .. } => standard.len(),
        }
    }

    pub(super) fn outputs(&self) -> usize {
        match *self {
            Self::Classes { count: count @ 3.., .. } => count,
            _ => 1,
        }
    }

    /// What an output's estimate for a row should be.
    #[inline]
    pub(super) fn wanted(&self, row: usize, output: usize) -> f32 {
        match self {
            Self::Classes { truths, count: 2 } => f32::from(truths[row] == 1),
            Self::Classes { truths, .. } => f32::from(truths[row] == output),
            Self::Values { standard, .. } => standard[row],
        }
    }

    /// The rows with like targets together, to be dealt out into folds.
    pub(super) fn sorted_rows(&self) -> Vec<usize> {
        let mut rows: Vec<_> = (0..self.rows()).collect();
        match self {
            Self::Classes { truths, .. } => rows.sort_by_key(|&row| truths[row]),
            Self::Values { standard, .. } => {
                rows.sort_by(|&a, &b| standard[a].total_cmp(&standard[b]));
            }
        }
        rows
    }

    /// The best constant for an output on some rows.
    pub(super) fn start(&self, rows: &[usize], output: usize) -> f32 {
        let sum: f64 = rows.iter().map(|&row| f64::from(self.wanted(row, output))).sum();
        let rows = rows.len() as f64;
        // Half a row more of each class keeps one that has none from an infinite logit.
        let start = match self {
            Self::Classes { count: 2, .. } => libm::log((sum + 0.5) / (rows - sum + 0.5)),
            Self::Classes { .. } => libm::log((sum + 0.5) / rows),
            Self::Values { .. } => sum / rows,
        };
        start as f32
    }

    /// Turns a row's outputs into estimates: probabilities, or the standard value.
    #[inline]
    pub(super) fn estimate(&self, outputs: &mut [f32]) {
        match self {
            Self::Classes { count: 2, .. } => outputs[0] = 1.0 / (1.0 + libm::expf(-outputs[0])),
            Self::Classes { .. } => softmax(outputs),
            Self::Values { .. } => {}
        }
    }

    #[inline]
    pub(super) fn pull(&self, row: usize, output: usize, estimate: f32) -> Pull {
        let error = self.wanted(row, output) - estimate;
        match self {
            Self::Classes { .. } => Pull { slope: error, curvature: estimate * (1.0 - estimate) },
            Self::Values { .. } => {
                Pull { slope: VALUE_CURVATURE * error, curvature: VALUE_CURVATURE }
            }
        }
    }

    /// `scores` are by row and output.
    pub(super) fn mean_loss(&self, rows: &[usize], scores: &[f32]) -> f32 {
        let mut estimates = scores.to_vec();
        let mut total = 0.0;
        for (&row, estimates) in rows.iter().zip(estimates.chunks_mut(self.outputs())) {
            self.estimate(estimates);
            total += f64::from(self.loss(row, estimates));
        }
        (total / rows.len() as f64) as f32
    }

    /// Cross-entropy, or the squared error as a share of the variance.
    fn loss(&self, row: usize, estimates: &[f32]) -> f32 {
        let error = self.wanted(row, 0) - estimates[0];
        let surprise = |probability: f32| -libm::logf(probability.max(LEAST_PROBABILITY));
        match self {
            Self::Classes { count: 2, .. } => surprise(1.0 - error.abs()),
            Self::Classes { truths, .. } => surprise(estimates[truths[row]]),
            Self::Values { .. } => error * error,
        }
    }
}
