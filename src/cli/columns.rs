//! A table model's columns, and a row as it reads that.

use crate::{
    input::{Feature, InputKind, Schema, ShownCell},
    text::quoted,
};
use serde_json::{Value, json};

/// Names are lined up as far as this many characters.
const WIDEST_NAME: usize = 32;

/// Adds a table's columns to a command's result.
pub(super) fn describe(kind: &InputKind, json: &mut Value, lines: &mut Vec<String>) {
    let InputKind::Table(schema) = kind else { return };
    json["features"] = schema.features.iter().map(as_json).collect();
    lines.push("Columns:".into());
    let each = schema.features.iter().map(|feature| (feature.column.title(), in_words(feature)));
    lines.extend(lined_up(each.collect()));
    lines.extend(unread(schema));
    if let Some(missing) = schema.missing.as_ref().filter(|missing| !missing.markers.is_empty()) {
        json["missing"] = json!(missing.markers);
        lines.push(format!("Missing: also {}", list(&missing.markers)));
    }
}

/// Adds a row, if there is one, to a command's result.
pub(super) fn show_row(row: Option<&[ShownCell]>, json: &mut Value, lines: &mut Vec<String>) {
    let Some(row) = row else { return };
    json["row"] = json!(row);
    lines.push("The model reads the row as:".into());
    lines.extend(lined_up(
        row.iter().map(|cell| (cell.column.clone(), cell.reading.clone())).collect(),
    ));
}

fn as_json(feature: &Feature) -> Value {
    json!({
        "column": feature.column.title(), "type": feature.kind(),
        "required": feature.rules.is_required, "choices": feature.encoding.categories(),
    })
}

fn in_words(feature: &Feature) -> String {
    let mut words = feature.kind();
    if !feature.rules.is_required {
        words += " or empty";
    }
    match feature.encoding.categories().map(list).or_else(|| feature.span()) {
        Some(choices) => format!("{words}: {choices}"),
        None => words,
    }
}

fn unread(schema: &Schema) -> Option<String> {
    let count = schema.width.saturating_sub(schema.features.len() + 1);
    (count > 0).then(|| format!("Unread:  {count} more of the training table's columns"))
}

fn list(names: &[String]) -> String {
    names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ")
}

fn lined_up(rows: Vec<(String, String)>) -> impl Iterator<Item = String> {
    let widest = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let width = widest.min(WIDEST_NAME);
    rows.into_iter().map(move |(name, words)| format!("  {name:width$}  {words}"))
}
