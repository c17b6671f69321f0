//! Finds the best question about one column, from the pull of each of its bins in each leaf.

use super::{
    column::{Column, Question},
    draw::Draw,
    style::Style,
    targets::Pull,
};
use multiversion::multiversion;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::ops::Range;

/// Gains are added up in this many sums side by side, whatever the width of the CPU's vectors.
const LANES: usize = 8;

/// A column as one tree sees it.
pub(super) struct Histogram {
    column: usize,
    /// The lowest cell of each bin.
    bins: Vec<u8>,
    runs: Vec<Range<usize>>,
    /// The bin of each drawn row.
    binned: Vec<u8>,
    /// Its own, so that the threads' order does not matter.
    rng: ChaCha8Rng,
}

impl Histogram {
    pub(super) fn new(
        columns: &[Column],
        index: usize,
        draw: &Draw,
        style: &Style,
        seed: u64,
    ) -> Self {
        let column = &columns[index];
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let bins = column.draw_bins(style.cuts, &mut rng);
        let mut bin_of = [0; 256];
        for (bin, &lowest) in (0..=u8::MAX).zip(&bins) {
            bin_of[lowest.into()..].fill(bin);
        }
        let bin_of_row = |&row: &u32| bin_of[usize::from(column.cells[row as usize])];
        let binned = draw.rows.iter().map(bin_of_row).collect();
        Self { column: index, runs: column.runs(bins.len()), bins, binned, rng }
    }

    /// The best question to ask in all of a level's leaves, and its gain.
    pub(super) fn best(&mut self, level: &Level<'_>) -> (f32, Question) {
        let gains = gains(level, &self.binned, self.bins.len(), &self.runs);
        let noisy = gains.into_iter().map(|gain| gain + level.noise * bell(&mut self.rng));
        let best = noisy.zip(&self.runs).max_by(|a, b| a.0.total_cmp(&b.0));
        let (gain, run) = best.expect("a column that varies has a cut");
        let high = self.bins.get(run.end).map_or(u8::MAX, |next| next - 1);
        (gain, Question { column: self.column, low: self.bins[run.start], high })
    }
}

/// A tree that has asked some questions, and wants one more.
pub(super) struct Level<'a> {
    pub(super) asked: usize,
    /// The leaf and the pull of each drawn row.
    pub(super) leaves: &'a [u8],
    pub(super) pulls: &'a [Pull],
    pub(super) penalty: f32,
    /// The deviation of the noise that is added to each gain.
    pub(super) noise: f32,
}

/// For each run of bins, twice what the loss would fall by if every leaf were split there.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn gains(level: &Level, binned: &[u8], bins: usize, runs: &[Range<usize>]) -> Vec<f32> {
    let width = LANES.max(1 << level.asked);
    // By bin and leaf. It starts with an empty bin, and ends up with the sums of all earlier ones.
    let mut sums = vec![Pull::default(); (bins + 1) * width];
    let own = &mut sums[width..];
    for ((&bin, &leaf), &pull) in binned.iter().zip(level.leaves).zip(level.pulls) {
        own[usize::from(bin) * width + usize::from(leaf)] += pull;
    }
    for bin in 1..=bins {
        let (earlier, later) = sums.split_at_mut(bin * width);
        for (sum, &before) in later.iter_mut().zip(&earlier[(bin - 1) * width..]) {
            *sum += before;
        }
    }

    let below = |bin: usize| sums[bin * width..][..width].as_chunks::<LANES>().0;
    let worth = |pull: Pull| pull.slope * pull.slope / (pull.curvature.max(0.0) + level.penalty);
    let mut gains = Vec::with_capacity(runs.len());
    for run in runs {
        let mut lanes = [0.0; LANES];
        for ((start, end), all) in below(run.start).iter().zip(below(run.end)).zip(below(bins)) {
            for lane in 0..LANES {
                let inside = end[lane] - start[lane];
                lanes[lane] += worth(inside) + worth(all[lane] - inside);
            }
        }
        gains.push(lanes.iter().sum());
    }
    gains
}

/// Nearly normal, with a deviation of 1: the sum of four random bytes.
fn bell(rng: &mut impl Rng) -> f32 {
    let sum: u16 = rng.random::<u32>().to_le_bytes().into_iter().map(u16::from).sum();
    (f32::from(sum) - 510.0) / 147.8
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::tests::rng;

    #[test]
    fn gains_vs_sums_by_row() {
        let mut rng = rng(0);
        let binned: Vec<u8> = (0..300).map(|_| rng.random_range(0..5)).collect();
        let random_pull = |_| Pull { slope: bell(&mut rng), curvature: rng.random() };
        let pulls: Vec<_> = (0..300).map(random_pull).collect();
        let runs = [1..5, 4..5, 1..3];
        for asked in [0, 2, 5] {
            let leaves: Vec<u8> = (0..300).map(|_| rng.random_range(0..1 << asked)).collect();
            let level = Level { asked, leaves: &leaves, pulls: &pulls, penalty: 2.0, noise: 0.0 };
            for (gain, run) in gains(&level, &binned, 5, &runs).into_iter().zip(&runs) {
                let mut sums = [Pull::<f32>::default(); 64];
                for row in 0..300 {
                    let is_inside = run.contains(&binned[row].into());
                    sums[usize::from(2 * leaves[row] + u8::from(is_inside))] += pulls[row];
                }
                let worths = sums.map(|sum| sum.slope * sum.slope / (sum.curvature + 2.0));
                assert!((gain - worths.iter().sum::<f32>()).abs() < 1e-3, "{asked}, {run:?}");
            }
        }
    }
}
