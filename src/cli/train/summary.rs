//! What `train` says of the model that it made.

use super::Curve;
use crate::{
    circuit::Variant,
    classifier::{Classifier, Quality},
    cli::{
        columns,
        output::Output,
        quality,
        report::{Marks, Report},
    },
    input::{Dataset, LeftOut},
    proof::Cost,
    text::{percent, quoted},
    train::{HeldOut, Trained},
};
use anyhow::Result;
use serde_json::{Value, json};
use std::path::Path;

const UNMEASURED: &str = "No samples were held out, so accuracy is unmeasured.";

/// Where a teacher gave the labels, accuracy is agreement with it.
pub(super) fn show(
    trained: &Trained,
    path: &Path,
    is_taught: bool,
    left_out: &[LeftOut],
    output: Output,
) -> Result<()> {
    let model = &trained.model;
    let filters = model.filters();
    let bytes = model.table_bytes();
    let held_out = trained.held_out();
    let figures = match &held_out {
        Some(held_out) => quality::json(&held_out.quality, model.labels()),
        None => Value::Null,
    };
    let Cost { layout, relative_time, proof_bytes } = Cost::of(model, Variant::default())?;
    let rows = layout.rows();
    let mut json = json!({
        "digest": model.digest().to_string(),
        "filters": filters,
        "table_bytes": bytes,
        "validation_samples": figures["total"],
        "validation_accuracy": figures["accuracy"],
        "validation_auc": figures["auc"],
        "validation_rmse": figures["rmse"],
        "validation_repeated": trained.repeated,
        "cross_validated": held_out.as_ref().is_some_and(|held_out| held_out.is_cross_validated),
        "agreement": is_taught.then_some(&figures["accuracy"]),
        "stopped": trained.stopped,
        "left_out": left_out.iter().map(|left| left.column.title()).collect::<Vec<_>>(),
        "rows": rows,
        "proof_bytes": proof_bytes,
        "relative_proving_time": relative_time,
    });

    let path = path.display();
    let mut lines = Vec::new();
    columns::describe(model.input(), &mut json, &mut lines);
    lines.push(format!("Wrote {path}: {filters} filters, {bytes} bytes of tables."));
    match &held_out {
        Some(held_out) => lines.extend(measured(held_out, model.labels(), is_taught)),
        None => lines.push(UNMEASURED.into()),
    }
    if trained.repeated > 0 {
        let count = trained.repeated;
        lines.push(format!("{count} of those are in the data more than once. If they are copies, the figures are too good."));
    }
    lines.extend(favours(trained));
    lines.push(format!(
        "A proof will have {rows} rows and {proof_bytes} bytes, and take about {relative_time:.1} times as long as one for the built-in model."
    ));
    output.result(json, lines)
}

fn measured(held_out: &HeldOut<'_>, labels: &[String], is_taught: bool) -> [String; 2] {
    let what = match held_out.quality {
        Quality::Classes(_) if is_taught => "Agreement with the teacher",
        Quality::Classes(_) => "Accuracy",
        Quality::Values(_) => "Error",
    };
    let how = if held_out.is_cross_validated { ", by cross-validation" } else { "" };
    let [main, others] = quality::summary(&held_out.quality, labels);
    [format!("{what} on held-out samples{how}: {main}."), format!("{others}.")]
}

/// Says so, if the answer is not simply the likeliest class although nobody asked for that.
fn favours(trained: &Trained) -> Option<String> {
    let favoured = &trained.cross_validation.as_ref()?.favoured;
    let labels = trained.model.labels();
    let rule = match (favoured.as_slice(), trained.model.scale()?.decision_threshold()) {
        ([], _) => return None,
        (&[class], Some(second)) => {
            let threshold = percent(if class == 1 { second } else { 1.0 - second });
            format!("{} is answered above a probability of {threshold}", quoted(&labels[class]))
        }
        _ => {
            let names: Vec<_> = favoured.iter().map(|&class| quoted(&labels[class])).collect();
            format!("answers lean a little towards {}", names.join(", "))
        }
    };
    Some(format!(
        "So that no rare class is given up, {rule}; --class-weights equal turns that off."
    ))
}

/// With no held-out samples it shows the training samples, if those have labels.
pub(super) fn report(
    trained: &Trained,
    curve: Curve,
    labelled: Option<&Dataset>,
) -> Result<Report> {
    let mut report = Report::new("Training");
    report.heading("Learning curve");
    learning_curve(&mut report, trained, curve)?;
    let classifier = Classifier::Weightless(trained.model.clone());
    match (trained.held_out(), labelled) {
        (Some(HeldOut { samples, quality, is_cross_validated }), _) => {
            let on = if is_cross_validated { "cross-validation" } else { "validation" };
            report.quality(&quality, classifier.labels(), samples, &format!("{on} samples"))?;
            report.features(&classifier, samples)?;
        }
        (None, Some(samples)) => report.evaluation(&classifier, samples, "training samples")?,
        (None, None) => {}
    }
    Ok(report)
}

fn learning_curve(report: &mut Report, trained: &Trained, mut curve: Curve) -> Result<()> {
    const SIZE: (u32, u32) = (640, 360);
    if let Some(validation) = &trained.cross_validation {
        report.paragraph(
            "This is the best style of tree. The model goes as far as its lowest point.",
        );
        let losses = validation.losses.iter().map(|&(filters, loss)| (filters as f32, loss));
        let points: Vec<_> = losses.collect();
        return report.chart(&points, Marks::Line, ["filters", "cross-validation loss"], SIZE);
    }
    if curve.is_empty() {
        report.paragraph(match trained.validation {
            Some(_) => "This run was measured only at its end.",
            None => UNMEASURED,
        });
        curve.extend(trained.accuracy().map(|accuracy| (1.0, 100.0 * accuracy as f32)));
    }
    if curve.is_empty() {
        return Ok(());
    }
    report.chart(&curve, Marks::Line, ["epoch", "validation accuracy, %"], SIZE)
}
