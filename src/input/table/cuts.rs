//! Chooses where a numeric column's values are told apart.
//!
//! Models are handed to strangers, so no cut is a row's value or can be traced back to one.

use crate::input::RANKS_PER_BYTE;

/// A model keeps nothing that is about fewer rows than this.
pub(super) const FEW_ROWS: usize = 5;
const KNOTS: usize = 17;
/// Finer cuts teach nothing more, and each one that a model uses lengthens its proofs.
const ROWS_PER_CUT: usize = 4;
/// Even a small table may have this many.
const LEAST_CUTS: usize = 64;

/// Quantiles of the gaps between values, so that a few outliers do not take most of the bytes.
pub(super) fn knots(sorted: &[f64]) -> Vec<f64> {
    let gaps: Vec<_> = inner(sorted).array_windows().filter(|[low, high]| low < high).collect();
    let count = gaps.len().min(KNOTS);
    let gap = |index| gaps[index * (gaps.len() - 1) / (count - 1).max(1)];
    (0..count).map(gap).filter_map(|&[low, high]| round_between(low, high)).collect()
}

/// Cuts that fit in one byte: in every gap if there are few, and else with about as many rows from
/// each to the next.
pub(super) fn cuts(sorted: &[f64]) -> Vec<f64> {
    let most = (sorted.len() / ROWS_PER_CUT).clamp(LEAST_CUTS, RANKS_PER_BYTE);
    let runs: Vec<_> = inner(sorted).chunk_by(|a, b| a == b).collect();
    // A value that fills most rows, as zero may, must leave the cuts to the others.
    let heaviest = if runs.len() <= most + 1 { 1 } else { runs.len().div_ceil(most) };
    let weight = |run: &[f64]| run.len().min(heaviest) as u64;
    let total: u64 = runs.iter().map(|run| weight(run)).sum();
    let bin = |below: u64| below * (most as u64 + 1) / total;

    let mut cuts = Vec::new();
    let mut below = 0;
    for [lower, higher] in runs.array_windows() {
        let before = bin(below);
        below += weight(lower);
        if bin(below) > before {
            cuts.extend(round_between(lower[0], higher[0]));
        }
    }
    cuts
}

/// Without the ends, so that no cut sets the few highest or lowest rows apart. A small table has
/// fewer to spare.
fn inner(sorted: &[f64]) -> &[f64] {
    let hidden = (sorted.len() / 10).min(FEW_ROWS - 1);
    &sorted[hidden..sorted.len() - hidden]
}

/// A round number in the middle half of a gap. The very middle would give one end away to whoever
/// knows the other.
fn round_between(low: f64, high: f64) -> Option<f64> {
    let middle = low.midpoint(high);
    let half = high - middle;
    let rounded = |power: f64| {
        let steps = (middle / libm::exp10(power)).round();
        // Read as text, 0.3 is the number that a cell with 0.3 holds. Adding zero turns −0 into 0.
        format!("{}e{power}", steps + 0.0).parse::<f64>().ok()
    };
    let fine = libm::log10(half).floor();
    let is_inside = |&cut: &f64| low < cut && cut < high && (cut - middle).abs() <= half / 2.0;
    [fine + 1.0, fine, fine - 1.0].into_iter().filter_map(rounded).find(is_inside)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn few_values_are_all_told_apart() {
        assert_eq!(cuts(&[1.0, 1.0, 1.0, 2.0, 10.0]), [1.5, 6.0]);
        assert_eq!(knots(&[0.1, 0.5, 55_555.0, 987_654.0]), [0.3, 30_000.0, 500_000.0]);
        assert_eq!(cuts(&[f64::MIN, f64::MAX]), [0.0]);
        assert!(cuts(&[1.0, 1.0f64.next_up()]).is_empty());
        assert!(cuts(&[3.0, 3.0]).is_empty() && cuts(&[]).is_empty() && knots(&[]).is_empty());
    }

    #[test]
    fn a_common_value_leaves_the_cuts_to_the_others() {
        let mut values = vec![0.0; 50_000];
        values.extend((1..=1000).map(f64::from));
        let cuts = cuts(&values);
        assert_eq!((cuts[0], cuts.len()), (0.5, RANKS_PER_BYTE));
        assert!(cuts.array_windows().all(|[low, high]| high - low <= 4.0));
    }

    proptest! {
        #[test]
        fn no_cut_is_a_value_or_sets_a_few_rows_apart(
            cents in prop::collection::vec(-20_000..20_000, 50..400),
        ) {
            let mut values: Vec<_> = cents.iter().map(|&cents| f64::from(cents) / 100.0).collect();
            values.sort_by(f64::total_cmp);
            for cuts in [cuts(&values), knots(&values)] {
                prop_assert!(cuts.len() >= KNOTS && cuts.is_sorted_by(|a, b| a < b));
                for cut in cuts {
                    let below = values.partition_point(|&value| value < cut);
                    prop_assert!(below.min(values.len() - below) >= FEW_ROWS && values[below] != cut);
                }
            }
        }
    }
}
