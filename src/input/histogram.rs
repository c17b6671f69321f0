//! Quantiles of shades.

pub(super) struct Histogram([usize; 256]);

impl Histogram {
    pub(super) fn of(shades: impl Iterator<Item = u8>) -> Self {
        let mut counts = [0; 256];
        // On nested iterators, `for_each` is faster than a loop.
        shades.for_each(|shade| counts[usize::from(shade)] += 1);
        Self(counts)
    }

    pub(super) fn total(&self) -> usize {
        self.0.iter().sum()
    }

    pub(super) fn quantile(&self, share: f64) -> u8 {
        let rank = (share * self.total().saturating_sub(1) as f64) as usize;
        let mut seen = 0;
        for (shade, count) in self.0.iter().enumerate() {
            seen += count;
            if seen > rank {
                return shade as u8;
            }
        }
        0
    }
}
