//! Pooling shrinks a picture before its thresholds. It is part of the model, and so of a proof.

use crate::input::InputKind;
use serde::{Deserialize, Serialize};

/// How a window of bytes becomes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Pool {
    /// The smallest.
    Min,
    /// The largest.
    Max,
    /// The mean, rounded down.
    Average,
}

/// Square windows that do not overlap. Rows and columns that fill no window are dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Pooling {
    /// What each window gives.
    pub pool: Pool,
    /// A window's width and height, up to 16.
    pub side: usize,
}

impl Pooling {
    /// Leaves the input as it is.
    pub const NONE: Self = Self { pool: Pool::Max, side: 1 };

    /// The width, height and channels of the pooled input.
    pub fn dimensions(self, input: &InputKind) -> [usize; 3] {
        let [width, height, channels] = input.dimensions();
        [width / self.side, height / self.side, channels]
    }

    /// The input bytes behind one pooled byte.
    pub(crate) fn window(self, input: &InputKind, index: usize) -> impl Iterator<Item = usize> {
        let [width, _, channels] = input.dimensions();
        let side = self.side;
        let pooled_width = width / side;
        let pooled_pixel = index / channels;
        let channel = index % channels;
        let top = pooled_pixel / pooled_width * side;
        let left = pooled_pixel % pooled_width * side;
        (0..side * side).map(move |at| {
            let row = top + at / side;
            let column = left + at % side;
            (row * width + column) * channels + channel
        })
    }
}
