//! How well a model does, as `eval` and `train` show it.

use crate::{
    classifier::{Evaluation, Quality, Residuals},
    text::{quoted, rounded},
};
use serde_json::{Value, json};

pub(super) fn json(quality: &Quality, labels: &[String]) -> Value {
    match quality {
        Quality::Classes(evaluation) => json!({
            "correct": evaluation.correct(),
            "total": evaluation.total(),
            "accuracy": evaluation.accuracy(),
            "baseline_accuracy": evaluation.commonest().1,
            "balanced_accuracy": evaluation.balanced_accuracy(),
            "auc": evaluation.auc,
            "recall": by_class(labels, (0..labels.len()).map(|class| evaluation.recall(class))),
        }),
        Quality::Values(residuals) => json!({
            "total": residuals.total(),
            "rmse": residuals.rmse(),
            "baseline_rmse": residuals.baseline_rmse(),
            "mae": residuals.mae(),
        }),
    }
}

/// An object with a key for each class.
pub(super) fn by_class<T: Into<Value>>(labels: &[String], each: impl Iterator<Item = T>) -> Value {
    labels.iter().cloned().zip(each).collect()
}

/// The main figure, beside that of a model that has learned nothing, and then the other figures.
pub(super) fn summary(quality: &Quality, labels: &[String]) -> [String; 2] {
    match quality {
        Quality::Classes(evaluation) => of_classes(evaluation, labels),
        Quality::Values(residuals) => of_values(residuals),
    }
}

fn of_classes(evaluation: &Evaluation, labels: &[String]) -> [String; 2] {
    let (commonest, share) = evaluation.commonest();
    let accuracy = format!(
        "{}: {} of {} correct, where always answering {} gets {}",
        percent(evaluation.accuracy()),
        evaluation.correct(),
        evaluation.total(),
        quoted(&labels[commonest]),
        percent(share)
    );
    let auc = evaluation.auc.map(|auc| format!(", AUC {auc:.4}")).unwrap_or_default();
    [accuracy, format!("Balanced accuracy {}{auc}", percent(evaluation.balanced_accuracy()))]
}

fn of_values(residuals: &Residuals) -> [String; 2] {
    let rmse = format!(
        "RMSE {} over {} samples, where always answering their mean has {}",
        rounded(residuals.rmse()),
        residuals.total(),
        rounded(residuals.baseline_rmse())
    );
    [rmse, format!("Mean absolute error {}", rounded(residuals.mae()))]
}

/// A line for each class that has samples.
pub(super) fn recalls(evaluation: &Evaluation, labels: &[String]) -> Vec<String> {
    let line = |(class, label): (usize, &String)| {
        let recall = percent(evaluation.recall(class)?);
        Some(format!("Recall {recall:>7} of {} {}", evaluation.samples(class), quoted(label)))
    };
    labels.iter().enumerate().filter_map(line).collect()
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}
