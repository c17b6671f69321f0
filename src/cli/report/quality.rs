//! The parts of a report that say how well a classifier does.

use super::{Marks, Report, header_row};
use crate::{
    classifier::{Classifier, Evaluation, Mistake, Quality, Residuals},
    cli::quality::summary,
    input::{Dataset, InputKind},
    text::{rounded, visible},
    train::feature_stats,
};
use anyhow::Result;
use base64::{Engine, engine::general_purpose::STANDARD};
use maud::html;

const MISTAKES_SHOWN: usize = 48;
/// The most dots in a regression's chart.
const MAX_DOTS: usize = 2000;

impl Report {
    /// How a classifier does on some data, which `on` describes.
    pub(in crate::cli) fn evaluation(
        &mut self,
        classifier: &Classifier,
        dataset: &Dataset,
        on: &str,
    ) -> Result<()> {
        let quality = classifier.measure(dataset, &classifier.scores(dataset.inputs())?)?;
        self.quality(&quality, classifier.labels(), dataset, on)?;
        self.features(classifier, dataset)
    }

    /// The answers that some data got, which `on` describes.
    pub(in crate::cli) fn quality(
        &mut self,
        quality: &Quality,
        labels: &[String],
        dataset: &Dataset,
        on: &str,
    ) -> Result<()> {
        self.heading(&format!("On {} {on}", dataset.count()));
        for line in summary(quality, labels) {
            self.paragraph(&format!("{line}."));
        }
        match quality {
            Quality::Classes(evaluation) => self.classes(evaluation, labels, dataset),
            Quality::Values(residuals) => self.values(residuals),
        }
    }

    fn classes(
        &mut self,
        evaluation: &Evaluation,
        labels: &[String],
        dataset: &Dataset,
    ) -> Result<()> {
        self.heading("Accuracy by class");
        let right = (0..labels.len()).map(|class| [evaluation.share(class, class)]);
        self.bars(["right"], labels.iter().cloned().zip(right), 1.0);
        self.confusion_matrix(evaluation, labels);
        if !evaluation.calibration.is_empty() {
            self.heading("Calibration");
            self.paragraph("Each dot is a range of probabilities. True ones lie on the diagonal.");
            self.dots(
                evaluation.calibration.iter().copied(),
                ["probability", "share that came true"],
            )?;
        }
        self.heading("Worst mistakes");
        for mistake in evaluation.mistakes.iter().take(MISTAKES_SHOWN) {
            self.mistake(mistake, dataset, labels)?;
        }
        Ok(())
    }

    fn values(&mut self, residuals: &Residuals) -> Result<()> {
        let Residuals { truths, answers } = residuals;
        self.heading("Answers against labels");
        let points = truths.iter().copied().zip(answers.iter().copied());
        self.dots(points.step_by(truths.len().div_ceil(MAX_DOTS)), ["label", "answer"])?;
        self.heading("Worst mistakes");
        self.parts.push(html! {
            table {
                (header_row(&["label", "answer"]))
                @for sample in residuals.worst().into_iter().take(MISTAKES_SHOWN) {
                    tr {
                        th { "sample " (sample) }
                        td { (rounded(truths[sample])) }
                        td { (rounded(answers[sample])) }
                    }
                }
            }
        });
        Ok(())
    }

    /// Leaves out any point that is too far out for a chart's arithmetic.
    fn dots(
        &mut self,
        points: impl Iterator<Item = (f64, f64)>,
        axes: [&'static str; 2],
    ) -> Result<()> {
        let drawable = points.filter(|(x, y)| x.abs().max(y.abs()) < 1e30);
        let points: Vec<_> = drawable.map(|(x, y)| (x as f32, y as f32)).collect();
        self.chart(&points, Marks::Dots, axes, (640, 420))
    }

    fn confusion_matrix(&mut self, evaluation: &Evaluation, labels: &[String]) {
        self.heading("Confusion matrix");
        self.paragraph("Each row is a true class, and each column an answer.");
        // The root lets rare mistakes show.
        let shade = |share: f32| format!("background:rgb(60 130 246/{:.2})", 0.6 * share.sqrt());
        self.parts.push(html! {
            table {
                (header_row(labels))
                @for (class, label) in labels.iter().enumerate() {
                    tr {
                        th { (visible(label)) }
                        @for (answer, count) in evaluation.confusion[class].iter().enumerate() {
                            td style=(shade(evaluation.share(class, answer))) { (count) }
                        }
                    }
                }
            }
        });
    }

    fn mistake(&mut self, mistake: &Mistake, dataset: &Dataset, labels: &[String]) -> Result<()> {
        let &Mistake { sample, answer, .. } = mistake;
        let name = format!("sample {sample}");
        let picture = match dataset.kind() {
            InputKind::Table(_) => html! { (name) },
            kind => {
                let png = STANDARD.encode(kind.write(dataset.input(sample))?);
                html! { img alt=(name) src={ "data:image/png;base64," (png) }; }
            }
        };
        let caption = format!("{} taken for {}", dataset.labels()[sample], labels[answer]);
        self.parts.push(html! { figure { (picture) figcaption { (visible(&caption)) } } });
        Ok(())
    }

    /// How useful each filter is on its own, where filters vote for or against.
    pub(in crate::cli) fn features(
        &mut self,
        classifier: &Classifier,
        dataset: &Dataset,
    ) -> Result<()> {
        let stats = match classifier {
            Classifier::Weightless(model) if model.scale().is_none() => {
                feature_stats(model, dataset)
            }
            _ => return Ok(()),
        };
        self.heading("Features");
        self.paragraph(
            "Each dot is a filter. Useful ones vote for the true class and for few others: the top left.",
        );
        let points: Vec<_> =
            stats.iter().map(|stats| (stats.commonality, stats.accuracy)).collect();
        self.chart(&points, Marks::Dots, ["commonality", "accuracy"], (640, 420))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Model, Parts};

    #[test]
    fn labels_stay_text() {
        let digits = Model::digits();
        let labels: Vec<_> =
            (0..digits.labels().len()).map(|class| format!("<script>\u{202e}{class}")).collect();
        let model = Model::new(Parts { labels: labels.clone(), ..digits.parts().clone() }).unwrap();
        let blanks = vec![0; labels.len() * model.input().bytes()];
        let dataset = Dataset::new(model.input().clone(), blanks, labels).unwrap();

        let mut report = Report::new("Evaluation");
        report.evaluation(&Classifier::Weightless(model), &dataset, "samples").unwrap();
        let page = report.page().into_string();
        assert!(page.contains("taken for &lt;script&gt;\\u{202e}"));
        assert!(!page.contains("<script") && !page.contains('\u{202e}'));
    }
}
