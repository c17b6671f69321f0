//! How often a classifier's answers are the labels.

use super::{
    Scores,
    beliefs::{Beliefs, leads},
};
use crate::{input::Dataset, model::winner};

/// A classifier's answers beside a data set's labels.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// How often each true class got each answer.
    pub confusion: Vec<Vec<usize>>,
    /// The samples whose label is no class of the classifier. They count as wrong.
    pub unknown: Vec<usize>,
    /// The other wrong samples, the most confident first.
    pub mistakes: Vec<Mistake>,
    /// The area under the ROC curve, or its mean over each class against the rest. It needs samples
    /// of two classes.
    pub auc: Option<f64>,
    /// For ranges of probabilities, their mean and the share that came true. Votes have none.
    pub calibration: Vec<(f64, f64)>,
}

/// A sample that got a wrong answer.
#[derive(Clone, Debug)]
pub struct Mistake {
    /// Its place in the data set.
    pub sample: usize,
    /// The class that it was taken for.
    pub answer: usize,
    /// How far that class's score is above the true one's.
    pub lead: f32,
}

impl Evaluation {
    /// `scores` are those of `dataset`, from a classifier with these `labels`.
    pub fn new(labels: &[String], dataset: &Dataset, scores: &Scores) -> Self {
        Self::with_probabilities(labels, dataset, scores, None)
    }

    /// The scores still decide the answers, but any probabilities rank the samples.
    pub(crate) fn with_probabilities(
        labels: &[String],
        dataset: &Dataset,
        scores: &Scores,
        probabilities: Option<&[f64]>,
    ) -> Self {
        let classes = labels.len();
        let truths = dataset.class_numbers(labels);
        let answers = scores.winners(classes);
        let mut confusion = vec![vec![0; classes]; classes];
        let mut unknown = Vec::new();
        let mut mistakes = Vec::new();
        for (sample, &truth) in truths.iter().enumerate() {
            let Some(truth) = truth else {
                unknown.push(sample);
                continue;
            };
            let answer = answers[sample];
            confusion[truth][answer] += 1;
            if answer != truth {
                let score = |class| scores.get(sample * classes + class);
                let lead = (score(answer) - score(truth)) as f32;
                mistakes.push(Mistake { sample, answer, lead });
            }
        }
        mistakes.sort_by(|a, b| b.lead.total_cmp(&a.lead));

        let (auc, calibration) = match probabilities {
            Some(numbers) => {
                let beliefs = Beliefs { numbers, classes, truths: &truths };
                (beliefs.auc(), beliefs.calibration())
            }
            None => {
                let numbers = &leads(scores, classes);
                (Beliefs { numbers, classes, truths: &truths }.auc(), Vec::new())
            }
        };
        Self { confusion, unknown, mistakes, auc, calibration }
    }

    /// The share of one true class's samples that got an answer.
    pub fn share(&self, class: usize, answer: usize) -> f32 {
        let answers = &self.confusion[class];
        answers[answer] as f32 / answers.iter().sum::<usize>().max(1) as f32
    }

    /// The number of right answers.
    pub fn correct(&self) -> usize {
        self.confusion.iter().enumerate().map(|(class, answers)| answers[class]).sum()
    }

    /// The number of samples.
    pub fn total(&self) -> usize {
        self.correct() + self.mistakes.len() + self.unknown.len()
    }

    /// The share of right answers.
    pub fn accuracy(&self) -> f64 {
        self.correct() as f64 / self.total() as f64
    }

    /// The share of a class's samples that are found, if it has any.
    pub fn recall(&self, class: usize) -> Option<f64> {
        let samples = self.samples(class);
        (samples > 0).then(|| self.confusion[class][class] as f64 / samples as f64)
    }

    /// The mean recall, in which a rare class counts as much as a common one.
    pub fn balanced_accuracy(&self) -> f64 {
        let recalls = (0..self.confusion.len()).filter_map(|class| self.recall(class));
        recalls.clone().sum::<f64>() / recalls.count().max(1) as f64
    }

    /// The class with the most samples, and the accuracy of always answering it.
    pub fn commonest(&self) -> (usize, f64) {
        let counts: Vec<_> = (0..self.confusion.len()).map(|class| self.samples(class)).collect();
        let class = winner(&counts);
        (class, counts[class] as f64 / self.total() as f64)
    }

    /// The number of samples that a class has.
    pub fn samples(&self, class: usize) -> usize {
        self.confusion[class].iter().sum()
    }
}
