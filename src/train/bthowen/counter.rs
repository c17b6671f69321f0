//! Counting Bloom filters, and the bleach values that turn their counts into votes.

use super::{
    encoded::Encoded,
    thresholded::{Group, Thresholded},
};
use crate::{
    model::{Bloom, winner},
    train::{
        data::Data,
        recipe::{Bthowen, Criteria},
        select::FeatureStats,
    },
};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::cmp::Reverse;

/// Features that are counted between two reports of progress.
pub(super) const STRIDE: usize = 16;

pub(super) struct Counter<'a> {
    data: &'a Data<'a>,
    bloom: Bloom,
    train: Encoded,
    judges: Encoded,
}

/// A group of bits, and its counting Bloom filters.
pub(super) struct Counted {
    pub(super) bits: Group,
    /// By entry and class.
    counters: Vec<u16>,
    /// The least of each validation sample's counters, by sample and class.
    responses: Vec<u16>,
}

/// A finished filter: an entry votes for a class if its count reaches the bleach.
pub(super) struct Bleached {
    pub(super) counted: Counted,
    pub(super) bleach: u16,
}

impl<'a> Counter<'a> {
    pub(super) fn new(
        data: &'a Data<'a>,
        input: &Thresholded,
        settings: &Bthowen,
        rng: &mut ChaCha8Rng,
    ) -> Self {
        Self {
            data,
            bloom: settings.bloom(),
            train: Encoded::augmented(data, input, settings, rng),
            judges: Encoded::plain(data, data.judges(), input),
        }
    }

    pub(super) fn count(&self, bits: &[usize]) -> Counted {
        let classes = self.data.labels.len();
        let mut counters = vec![0u16; classes << self.bloom.entry_bits];
        let least = |counters: &[u16], entries: &[usize], class| {
            entries.iter().map(|entry| counters[entry * classes + class]).min().unwrap_or(0)
        };
        let mut entries = Vec::new();
        for (number, class) in self.train.numbers(bits) {
            entries.clear();
            entries.extend(self.bloom.entries(number));
            // Raising only the least counters keeps other patterns' counts from being inflated.
            let raised = least(&counters, &entries, class).saturating_add(1);
            for entry in &entries {
                let counter = &mut counters[entry * classes + class];
                *counter = raised.max(*counter);
            }
        }
        let mut responses = Vec::new();
        for (number, _) in self.judges.numbers(bits) {
            entries.clear();
            entries.extend(self.bloom.entries(number));
            responses.extend((0..classes).map(|class| least(&counters, &entries, class)));
        }
        Counted { bits: bits.to_vec(), counters, responses }
    }

    /// Under the lowest bleach that brings commonality down to β, if accuracy is then still α.
    pub(super) fn bleach_alone(&self, counted: Counted, criteria: &Criteria) -> Option<Bleached> {
        let mut responses = counted.responses.clone();
        let silent_share = 1.0 - f64::from(criteria.beta);
        let bleach = match (silent_share * responses.len() as f64).ceil() as usize {
            0 => 1,
            silent => {
                let (_, highest_silent, _) = responses.select_nth_unstable(silent - 1);
                highest_silent.checked_add(1)?
            }
        };
        let votes = counted.responses.iter().map(|&count| count >= bleach);
        let truths = self.data.judges().iter().map(|sample| sample.class);
        let stats = FeatureStats::of(votes, truths, self.data.labels.len());
        (stats.accuracy >= criteria.alpha).then_some(Bleached { counted, bleach })
    }

    /// The lowest of the most accurate bleaches, from a ladder whose steps are a tenth apart.
    pub(super) fn shared_bleach(&self, filters: &[Counted]) -> u16 {
        let counts = filters.iter().flat_map(|filter| &filter.counters);
        let highest = counts.copied().max().unwrap_or(1);
        let step =
            |bleach: &u16| bleach.checked_add(1 + bleach / 10).filter(|&next| next <= highest);
        let ladder: Vec<_> = std::iter::successors(Some(1), step).collect();
        let merit = |&bleach: &u16| (self.right_answers(filters, bleach), Reverse(bleach));
        ladder.into_par_iter().max_by_key(merit).expect("the ladder starts at 1")
    }

    fn right_answers(&self, filters: &[Counted], bleach: u16) -> usize {
        let mut scores = vec![0u16; filters[0].responses.len()];
        for filter in filters {
            for (score, &count) in scores.iter_mut().zip(&filter.responses) {
                *score += u16::from(count >= bleach);
            }
        }
        let answers = scores.chunks(self.data.labels.len()).map(winner);
        answers.zip(self.data.judges()).filter(|(answer, sample)| *answer == sample.class).count()
    }
}

impl Bleached {
    /// By entry and class.
    pub(super) fn votes(&self) -> impl Iterator<Item = bool> {
        self.counted.counters.iter().map(|&count| count >= self.bleach)
    }
}
