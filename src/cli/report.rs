//! Reports: one HTML file with its charts and pictures inside.
//!
//! `html!` escapes every value. Labels come from users' files, so they pass [`visible`] too.

mod quality;

use crate::{disk::Destination, text::visible};
use anyhow::Result;
use maud::{DOCTYPE, Html, html};
use plotters::{coord::Shift, prelude::*};
use std::ops::Range;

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
    parts: Vec<Html>,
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
        self.parts.push(Html::from_already_escaped(svg));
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

    pub(super) fn save(&self, file: &Destination) -> Result<()> {
        Ok(file.write(self.page().into_string().as_bytes())?)
    }

    fn page(&self) -> Html {
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width";
                    title { (self.title) }
                    style { (Html::from_already_escaped(STYLE.into())) }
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
fn header_row(headings: &[impl AsRef<str>]) -> Html {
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
