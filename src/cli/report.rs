//! Reports: one HTML file with its charts and pictures inside.
//!
//! `html!` escapes every value. Labels come from users' files, so they pass [`visible`] too.

use crate::{
    classifier::{Classifier, Evaluation, Mistake},
    disk::Destination,
    input::{Dataset, InputKind},
    model::Model,
    text::visible,
    train::feature_stats,
};
use anyhow::Result;
use base64::{Engine, engine::general_purpose::STANDARD};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use plotters::{coord::Shift, prelude::*};
use std::ops::Range;

const MISTAKES_SHOWN: usize = 48;
const STYLE: &str = "
body { font: 16px system-ui; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
td, th { padding: .2rem .5rem; text-align: right }
figure { display: inline-block; margin: .4rem; text-align: center }
img { width: 84px; image-rendering: pixelated }
meter { width: 12rem }
svg { max-width: 100% }
";

pub(super) struct Report {
    title: &'static str,
    parts: Vec<Markup>,
}

/// How a chart draws its points.
#[derive(Clone, Copy)]
pub(super) enum Marks {
    /// A single point is still drawn as a dot.
    Line,
    Dots,
}

impl Report {
    pub(super) fn new(title: &'static str) -> Self {
        Self { title, parts: Vec::new() }
    }

    pub(super) fn heading(&mut self, text: &str) {
        self.parts.push(html! { h2 { (visible(text)) } });
    }

    pub(super) fn paragraph(&mut self, text: &str) {
        self.parts.push(html! { p { (visible(text)) } });
    }

    /// The axes' names are our own, never a user's text.
    pub(super) fn chart(
        &mut self,
        points: &[(f32, f32)],
        marks: Marks,
        axes: [&'static str; 2],
        size: (u32, u32),
    ) -> Result<()> {
        let mut svg = String::new();
        draw(SVGBackend::with_string(&mut svg, size).into_drawing_area(), points, marks, axes)?;
        self.parts.push(PreEscaped(svg));
        Ok(())
    }

    /// A table of shares from 0 to 1, drawn as bars that end at `full`.
    pub(super) fn bars<const N: usize>(
        &mut self,
        headings: [&str; N],
        rows: impl Iterator<Item = (String, [f32; N])>,
        full: f32,
    ) {
        self.parts.push(html! {
            table {
                (header_row(&headings))
                @for (name, shares) in rows {
                    tr {
                        th { (visible(&name)) }
                        @for share in shares {
                            td {
                                (format!("{:.1}% ", 100.0 * share))
                                meter max=(full) value=(share) {}
                            }
                        }
                    }
                }
            }
        });
    }

    /// How a classifier does on some data, which `on` describes.
    pub(super) fn evaluation(
        &mut self,
        classifier: &Classifier,
        dataset: &Dataset,
        on: &str,
    ) -> Result<()> {
        let labels = classifier.labels();
        let evaluation = Evaluation::new(labels, dataset, &classifier.scores(dataset.inputs())?);
        self.accuracy_by_class(&evaluation, labels, on);
        self.confusion_matrix(&evaluation, labels);
        self.heading("Worst mistakes");
        for mistake in evaluation.mistakes.iter().take(MISTAKES_SHOWN) {
            self.mistake(mistake, dataset, labels)?;
        }
        if let Classifier::Weightless(model) = classifier {
            self.features(model, dataset)?;
        }
        Ok(())
    }

    fn accuracy_by_class(&mut self, evaluation: &Evaluation, labels: &[String], on: &str) {
        self.heading("Accuracy by class");
        let percent = 100.0 * evaluation.accuracy();
        self.paragraph(&format!("{percent:.2}% of {} {on}.", evaluation.total()));
        let right = (0..labels.len()).map(|class| [evaluation.share(class, class)]);
        self.bars(["right"], labels.iter().cloned().zip(right), 1.0);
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

    fn features(&mut self, model: &Model, dataset: &Dataset) -> Result<()> {
        self.heading("Features");
        self.paragraph(
            "Each dot is a filter. Useful ones vote for the true class and for few others: the top left.",
        );
        let stats = feature_stats(model, dataset);
        let points: Vec<_> =
            stats.iter().map(|stats| (stats.commonality, stats.accuracy)).collect();
        self.chart(&points, Marks::Dots, ["commonality", "accuracy"], (640, 420))
    }

    pub(super) fn save(&self, file: &Destination) -> Result<()> {
        Ok(file.write(self.page().into_string().as_bytes())?)
    }

    fn page(&self) -> Markup {
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width";
                    title { (self.title) }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    h1 { (self.title) }
                    @for part in &self.parts { (part) }
                }
            }
        }
    }
}

/// The first cell stands above the rows' names, and is empty.
fn header_row(headings: &[impl AsRef<str>]) -> Markup {
    html! { tr { td {} @for heading in headings { th { (visible(heading.as_ref())) } } } }
}

/// Takes the area, since its SVG is complete only once it is dropped.
fn draw(
    area: DrawingArea<SVGBackend<'_>, Shift>,
    points: &[(f32, f32)],
    marks: Marks,
    [x, y]: [&str; 2],
) -> Result<()> {
    let (xs, ys): (Vec<_>, Vec<_>) = points.iter().copied().unzip();
    let mut chart = ChartBuilder::on(&area)
        .margin(8)
        .x_label_area_size(36)
        .y_label_area_size(60)
        .build_cartesian_2d(padded_range(&xs), padded_range(&ys))?;
    chart.configure_mesh().x_desc(x).y_desc(y).x_labels(6).y_labels(6).max_light_lines(0).draw()?;
    if matches!(marks, Marks::Line) && points.len() > 1 {
        chart.draw_series(LineSeries::new(points.iter().copied(), BLUE.stroke_width(2)))?;
    } else {
        let dot = |&point: &(f32, f32)| Circle::new(point, 3, BLUE.mix(0.5).filled());
        chart.draw_series(points.iter().map(dot))?;
    }
    Ok(())
}

/// An axis for some values. It is never empty, even if they are all the same.
fn padded_range(values: &[f32]) -> Range<f32> {
    if values.is_empty() {
        return 0.0..1.0;
    }
    let low = values.iter().copied().fold(f32::MAX, f32::min);
    let high = values.iter().copied().fold(f32::MIN, f32::max);
    let padding = (0.04 * (high - low)).max(1e-3 * high.abs().max(1.0));
    low - padding..high + padding
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Parts;

    #[test]
    fn labels_stay_text() {
        let digits = Model::digits();
        let labels: Vec<_> = (0..10).map(|class| format!("<script>\u{202e}{class}")).collect();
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
