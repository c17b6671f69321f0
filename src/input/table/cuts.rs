//! Chooses where a numeric column's values are told apart.

use crate::input::RANKS_PER_BYTE;

const KNOTS: usize = 17;
/// Finer cuts teach nothing more, and each one that a model uses lengthens its proofs.
const ROWS_PER_CUT: usize = 4;
/// Even a small table may have this many.
const LEAST_CUTS: usize = 64;

/// Quantiles of the distinct values, so that a few outliers do not take most of the bytes.
pub(super) fn knots(mut sorted: Vec<f64>) -> Vec<f64> {
    sorted.dedup();
    let count = sorted.len().min(KNOTS);
    let knot = |index| sorted[index * (sorted.len() - 1) / (count - 1).max(1)];
    (0..count).map(knot).collect()
}

/// Cuts that fit in one byte, each halfway between two values: in every gap if there are few, and
/// else with about as many rows from each to the next.
pub(super) fn cuts(sorted: &[f64]) -> Vec<f64> {
    let most = (sorted.len() / ROWS_PER_CUT).clamp(LEAST_CUTS, RANKS_PER_BYTE);
    let runs: Vec<_> = sorted.chunk_by(|a, b| a == b).collect();
    // A value that fills most rows, as zero may, must leave the cuts to the others.
    let heaviest = if runs.len() <= most + 1 { 1 } else { runs.len().div_ceil(most) };
    let weight = |run: &[f64]| run.len().min(heaviest) as u64;
    let total: u64 = runs.iter().map(|run| weight(run)).sum();
    let bin = |below: u64| below * (most as u64 + 1) / total;

    let mut cuts = Vec::new();
    let mut below = 0;
    for pair in runs.windows(2) {
        let before = bin(below);
        below += weight(pair[0]);
        if bin(below) > before {
            let [low, high] = [pair[0][0], pair[1][0]];
            cuts.push(low.midpoint(high).max(low.next_up()));
        }
    }
    cuts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_values_are_all_told_apart() {
        assert_eq!(cuts(&[1.0, 1.0, 1.0, 2.0, 10.0]), [1.5, 6.0]);
        assert_eq!(cuts(&[1.0, 1.0f64.next_up()]), [1.0f64.next_up()]);
        assert_eq!(cuts(&[f64::MIN, f64::MAX]), [0.0]);
        assert!(cuts(&[3.0, 3.0]).is_empty() && cuts(&[]).is_empty());
    }

    #[test]
    fn a_common_value_leaves_the_cuts_to_the_others() {
        let mut values = vec![0.0; 50_000];
        values.extend((1..=1000).map(f64::from));
        let cuts = cuts(&values);
        assert_eq!((cuts[0], cuts.len()), (0.5, RANKS_PER_BYTE));
        assert!(cuts.windows(2).all(|pair| pair[1] - pair[0] <= 4.0));
    }
}
