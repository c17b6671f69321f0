//! Reports: one HTML file with its charts and pictures inside.

use super::files::{self, Readers};
use crate::{
    classifier::{Classifier, Evaluation},
    input::{Dataset, InputKind},
    text::visible,
    train::feature_stats,
};
use anyhow::Result;
use base64::{Engine, engine::general_purpose::STANDARD};
use plotters::prelude::*;
use std::path::Path;

const MISTAKES_SHOWN: usize = 48;
const STYLE: &str = "body{font:16px system-ui;max-width:60rem;margin:2rem auto;padding:0 1rem}\
td,th{padding:.2rem .5rem;text-align:right}figure{display:inline-block;margin:.4rem;text-align:center}\
img{width:84px;image-rendering:pixelated}meter{width:12rem}svg{max-width:100%}";

pub(super) struct Report(String);

/// How a chart draws its points.
#[derive(Clone, Copy)]
pub(super) enum Marks {
    /// A single point is still drawn as a dot.
    Line,
    Dots,
}

impl Report {
    pub(super) fn new(title: &str) -> Self {
        let title = escape(title);
        Self(format!(
            "<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width'>\
             <title>{title}</title><style>{STYLE}</style><h1>{title}</h1>"
        ))
    }

    pub(super) fn heading(&mut self, text: &str) {
        self.0 += &format!("<h2>{}</h2>", escape(text));
    }

    pub(super) fn paragraph(&mut self, text: &str) {
        self.0 += &format!("<p>{}</p>", escape(text));
    }

    pub(super) fn chart(
        &mut self,
        points: &[(f32, f32)],
        marks: Marks,
        [x, y]: [&str; 2],
        size: (u32, u32),
    ) -> Result<()> {
        let range = |values: Vec<f32>| {
            let (low, high) = values
                .iter()
                .fold((f32::MAX, f32::MIN), |(low, high), &v| (low.min(v), high.max(v)));
            let padding = (0.04 * (high - low)).max(1e-3 * high.abs().max(1.0));
            if values.is_empty() { 0.0..1.0 } else { low - padding..high + padding }
        };
        let (xs, ys) = points.iter().copied().unzip();
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(8)
            .x_label_area_size(36)
            .y_label_area_size(60)
            .build_cartesian_2d(range(xs), range(ys))?;
        chart
            .configure_mesh()
            .x_desc(x)
            .y_desc(y)
            .x_labels(6)
            .y_labels(6)
            .max_light_lines(0)
            .draw()?;
        match marks {
            Marks::Line if points.len() > 1 => {
                chart.draw_series(LineSeries::new(points.iter().copied(), BLUE.stroke_width(2)))?
            }
            _ => chart.draw_series(
                points.iter().map(|&point| Circle::new(point, 3, BLUE.mix(0.5).filled())),
            )?,
        };
        drop((chart, area));
        self.0 += &svg;
        Ok(())
    }

    /// A table of shares from 0 to 1, drawn as bars.
    pub(super) fn bars<const N: usize>(
        &mut self,
        headings: [&str; N],
        rows: impl Iterator<Item = (String, [f32; N])>,
        full: f32,
    ) {
        self.0 += &format!(
            "<table><tr><td>{}",
            headings.map(|heading| format!("<th>{}", escape(heading))).concat()
        );
        for (name, shares) in rows {
            let cells = shares.map(|share| {
                format!("<td>{:.1}% <meter max={full} value={share}></meter>", 100.0 * share)
            });
            self.0 += &format!("<tr><th>{}{}", escape(&name), cells.concat());
        }
        self.0 += "</table>";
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
        self.heading("Accuracy by class");
        self.paragraph(&format!(
            "{:.2}% of {} {on}.",
            100.0 * evaluation.accuracy(),
            evaluation.total()
        ));
        let share = |class: usize, row: &[usize]| {
            row[class] as f32 / row.iter().sum::<usize>().max(1) as f32
        };
        let rows = || evaluation.confusion.iter().zip(labels).enumerate();
        self.bars(
            ["right"],
            rows().map(|(class, (row, label))| (label.clone(), [share(class, row)])),
            1.0,
        );

        self.heading("Confusion matrix");
        self.paragraph("Each row is a true class, and each column an answer.");
        self.0 += &format!(
            "<table><tr><td>{}",
            labels.iter().map(|label| format!("<th>{}", escape(label))).collect::<String>()
        );
        for (_, (row, label)) in rows() {
            let cell = |(answer, count)| {
                format!(
                    "<td style='background:rgb(60 130 246/{:.2})'>{count}",
                    0.6 * share(answer, row).sqrt()
                )
            };
            self.0 += &format!(
                "<tr><th>{}{}",
                escape(label),
                row.iter().enumerate().map(cell).collect::<String>()
            );
        }
        self.0 += "</table>";

        self.heading("Worst mistakes");
        for &(index, answer) in evaluation.mistakes.iter().take(MISTAKES_SHOWN) {
            let picture = match dataset.kind() {
                InputKind::Table(_) => format!("sample {index}"),
                kind => format!(
                    "<img alt='sample {index}' src='data:image/png;base64,{}'>",
                    STANDARD.encode(kind.write(dataset.input(index))?)
                ),
            };
            let caption =
                escape(&format!("{} taken for {}", dataset.labels()[index], labels[answer]));
            self.0 += &format!("<figure>{picture}<figcaption>{caption}</figcaption></figure>");
        }

        if let Classifier::Weightless(model) = classifier {
            self.heading("Features");
            self.paragraph("Each dot is a filter. Useful ones vote for the true class and for few others: the top left.");
            let points: Vec<_> = feature_stats(model, dataset)
                .iter()
                .map(|stats| (stats.commonality, stats.accuracy))
                .collect();
            self.chart(&points, Marks::Dots, ["commonality", "accuracy"], (640, 420))?;
        }
        Ok(())
    }

    pub(super) fn save(&self, path: &Path) -> Result<()> {
        files::write(path, self.0.as_bytes(), Readers::Anyone)
    }
}

fn escape(text: &str) -> String {
    html_escape::encode_safe(&visible(text)).into_owned()
}
