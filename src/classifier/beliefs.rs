//! Judges how strongly a classifier believes in each class, whichever one it then answers.

use super::Scores;

/// Probabilities are compared with what happened in this many equal ranges.
const RANGES: usize = 10;

/// A belief in a class, and whether the sample is of that class.
type Bet = (f64, bool);

/// A number for each sample and class, which is higher where that class seems likelier.
pub(super) struct Beliefs<'a> {
    pub(super) numbers: &'a [f64],
    pub(super) classes: usize,
    /// Samples that have no known class are left out.
    pub(super) truths: &'a [Option<usize>],
}

impl Beliefs<'_> {
    /// The mean AUC of each class against the rest, over those that some samples have and some lack.
    pub(super) fn auc(&self) -> Option<f64> {
        let aucs: Vec<_> = self.judged().filter_map(|class| auc(self.bets(class))).collect();
        (!aucs.is_empty()).then(|| aucs.iter().sum::<f64>() / aucs.len() as f64)
    }

    /// For each range that some probabilities are in, their mean and the share that came true.
    pub(super) fn calibration(&self) -> Vec<(f64, f64)> {
        let mut ranges = vec![Vec::new(); RANGES];
        for bet in self.judged().flat_map(|class| self.bets(class)) {
            ranges[((bet.0 * RANGES as f64) as usize).min(RANGES - 1)].push(bet);
        }
        let point = |bets: Vec<Bet>| {
            let expected: f64 = bets.iter().map(|bet| bet.0).sum();
            (expected / bets.len() as f64, won(&bets) / bets.len() as f64)
        };
        ranges.into_iter().filter(|bets| !bets.is_empty()).map(point).collect()
    }

    /// Of two classes, the first would only mirror the second.
    fn judged(&self) -> impl Iterator<Item = usize> {
        usize::from(self.classes == 2)..self.classes
    }

    fn bets(&self, class: usize) -> Vec<Bet> {
        let samples = self.numbers.chunks(self.classes).zip(self.truths);
        samples.filter_map(|(numbers, &truth)| Some((numbers[class], truth? == class))).collect()
    }
}

/// How far each score is above the best of the other classes'. Unlike the scores themselves, these
/// can be compared between samples.
pub(super) fn leads(scores: &Scores, classes: usize) -> Vec<f64> {
    let mut leads = Vec::new();
    for (sample, winner) in scores.winners(classes).into_iter().enumerate() {
        let score = |class| scores.get(sample * classes + class);
        let others = (0..classes).filter(|&class| class != winner);
        let second = others.map(score).fold(f64::MIN, f64::max);
        let best_rival = |class| if class == winner { second } else { score(winner) };
        leads.extend((0..classes).map(|class| score(class) - best_rival(class)));
    }
    leads
}

/// The chance that a random winning bet is above a random losing one. A tie counts as half.
fn auc(mut bets: Vec<Bet>) -> Option<f64> {
    bets.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut lost_below = 0.0;
    let mut ordered_pairs = 0.0;
    for tied in bets.chunk_by(|a, b| a.0 == b.0) {
        let lost = tied.len() as f64 - won(tied);
        ordered_pairs += won(tied) * (lost_below + lost / 2.0);
        lost_below += lost;
    }
    let pairs = won(&bets) * lost_below;
    (pairs > 0.0).then(|| ordered_pairs / pairs)
}

fn won(bets: &[Bet]) -> f64 {
    bets.iter().filter(|bet| bet.1).count() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn auc_counts_ordered_pairs_and_half_of_the_ties() {
        let bets = vec![(0.1, false), (0.4, true), (0.4, false), (0.8, true)];
        assert_eq!(auc(bets), Some(3.5 / 4.0));
        assert_eq!(auc(vec![(0.1, true), (0.2, true)]), None);
    }

    #[test]
    fn votes_are_ranked_by_their_lead() {
        let scores = Scores::Votes(vec![90, 80, 70, 1, 5, 2]);
        let numbers = leads(&scores, 3);
        assert_eq!(numbers, [10.0, -10.0, -20.0, -4.0, 3.0, -3.0]);
        let beliefs = Beliefs { numbers: &numbers, classes: 3, truths: &[Some(0), Some(1)] };
        assert_eq!(beliefs.auc(), Some(1.0));
    }

    #[test]
    fn calibration_sets_probabilities_beside_outcomes() {
        let numbers = [0.75, 0.25, 0.75, 0.25, 0.0, 1.0, 0.5, 0.5];
        let truths = [Some(0), Some(1), Some(1), None];
        let beliefs = Beliefs { numbers: &numbers, classes: 2, truths: &truths };
        assert_eq!(beliefs.calibration(), [(0.25, 0.5), (1.0, 1.0)]);
    }
}
