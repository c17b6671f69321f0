//! How far a regression's answers are from the labels.

/// A regression's answers beside a data set's labels.
#[derive(Clone, Debug)]
pub struct Residuals {
    /// Each sample's label.
    pub truths: Vec<f64>,
    /// Each sample's answer.
    pub answers: Vec<f64>,
}

impl Residuals {
    /// The number of samples.
    pub fn total(&self) -> usize {
        self.truths.len()
    }

    /// The root of the mean squared error.
    pub fn rmse(&self) -> f64 {
        self.mean(self.errors().map(|error| error * error)).sqrt()
    }

    /// The mean absolute error.
    pub fn mae(&self) -> f64 {
        self.mean(self.errors().map(f64::abs))
    }

    /// The RMSE of always answering the labels' mean.
    pub fn baseline_rmse(&self) -> f64 {
        let mean = self.mean(self.truths.iter().copied());
        self.mean(self.truths.iter().map(|truth| (truth - mean) * (truth - mean))).sqrt()
    }

    /// The samples' numbers, the furthest off first.
    pub fn worst(&self) -> Vec<usize> {
        let errors: Vec<_> = self.errors().map(f64::abs).collect();
        let mut samples: Vec<_> = (0..self.total()).collect();
        samples.sort_by(|&a, &b| errors[b].total_cmp(&errors[a]));
        samples
    }

    fn errors(&self) -> impl Iterator<Item = f64> {
        self.answers.iter().zip(&self.truths).map(|(answer, truth)| answer - truth)
    }

    fn mean(&self, numbers: impl Iterator<Item = f64>) -> f64 {
        numbers.sum::<f64>() / self.total() as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_are_averaged() {
        let residuals =
            Residuals { truths: vec![1.0, 1.0, 7.0, 7.0], answers: vec![1.0, -2.0, 11.0, 7.0] };
        assert_eq!(
            [residuals.rmse(), residuals.mae(), residuals.baseline_rmse()],
            [2.5, 1.75, 3.0]
        );
        assert_eq!(residuals.worst()[..2], [2, 1]);
    }
}
