//! Turns a row's cells into bytes, by a model's stored rules.

use super::{
    categories::{Index, is_mistyped},
    cell::{is_marked, is_missing, lacks_value},
    error::{Problem, excerpt},
    habits::{Habits, UNCLEAR_MARK},
    row::Given,
};
use crate::{
    input::{Encoding, Feature, Schema, Unit, schema::rank_bytes},
    text::quoted,
};

pub(super) struct Reader {
    pub(super) schema: Schema,
    /// For each feature.
    indexes: Vec<Index>,
}

/// A row's bytes. A cell with a problem is an empty one there, or one of the other categories.
pub(super) struct Read {
    pub(super) bytes: Vec<u8>,
    pub(super) problems: Vec<Problem>,
}

impl Schema {
    /// Turns one cell for each feature, as typed into a form, into an input.
    pub fn read_cells(&self, cells: &[impl AsRef<str>]) -> Result<Vec<u8>, Vec<Problem>> {
        let cell =
            |at: usize| (at, Given::Text(cells.get(at).map_or("", |cell| cell.as_ref().trim())));
        let Read { bytes, problems } = Reader::new(self).read((0..).map(cell), &Habits::default());
        if problems.is_empty() { Ok(bytes) } else { Err(problems) }
    }
}

impl Reader {
    pub(super) fn new(schema: &Schema) -> Self {
        let index = |feature: &Feature| feature.encoding.categories().map(Index::new);
        let indexes = schema.features.iter().map(index).map(Option::unwrap_or_default).collect();
        Self { schema: schema.clone(), indexes }
    }

    /// Whether the feature with this number has a text among its categories.
    pub(super) fn has_category(&self, feature: usize, text: &str) -> bool {
        self.indexes[feature].find(text).is_some()
    }

    pub(super) fn markers(&self) -> &[String] {
        self.schema.missing.as_ref().map_or(&[], |missing| &missing.markers)
    }

    /// Each feature's cell comes with its place in its table.
    pub(super) fn read<'a>(
        &self,
        cells: impl Iterator<Item = (usize, Given<'a>)>,
        habits: &Habits,
    ) -> Read {
        let features = &self.schema.features;
        let mut read = Read { bytes: Vec::with_capacity(features.len()), problems: Vec::new() };
        for ((feature, index), (at, cell)) in features.iter().zip(&self.indexes).zip(cells) {
            let start = read.bytes.len();
            read.bytes.resize(start + feature.encoding.bytes(), 0);
            let bytes = &mut read.bytes[start..];
            if let Given::Number(value) = cell
                && self.takes_any_number(feature)
            {
                write_number(value, &feature.encoding, bytes);
                continue;
            }
            let cell = &*cell.text();
            let outcome = match feature.encoding.categories() {
                Some(names) => self.category(feature, names, index.find(cell), cell, bytes),
                None if lacks_value(cell, self.markers()) => empty(feature, cell),
                // Other libraries' trees have learned True and False as numbers.
                None if let (None, Some(value)) = (&self.schema.missing, flag(cell)) => {
                    write_number(value, &feature.encoding, bytes);
                    Ok(())
                }
                None => number(feature, cell, at, habits)
                    .map(|value| write_number(value, &feature.encoding, bytes))
                    .map_err(|why| Problem::new(&feature.column, cell, &why)),
            };
            read.problems.extend(outcome.err());
        }
        if read.problems.is_empty() && read.bytes.iter().all(|&byte| byte == 0) {
            let fault = "this and every other cell that the model reads is empty".into();
            read.problems.push(doubt(&features[0], fault));
        }
        read
    }

    /// Whether a number needs no spelling, which would take most of a data frame's time.
    fn takes_any_number(&self, feature: &Feature) -> bool {
        let is_plain = matches!(feature.rules.unit, Unit::Plain | Unit::Amount(_));
        is_plain && feature.encoding.is_numeric() && self.markers().is_empty()
    }

    fn category(
        &self,
        feature: &Feature,
        names: &[String],
        found: Option<usize>,
        cell: &str,
        bytes: &mut [u8],
    ) -> Result<(), Problem> {
        if let Some(place) = found {
            write_category(place, &feature.encoding, bytes);
            return Ok(());
        }
        if feature.rules.has_others && !is_missing(cell) && !is_marked(cell, self.markers()) {
            write_category(names.len() - 1, &feature.encoding, bytes);
            if !is_mistyped(cell, &names[..names.len() - 1]) {
                return Ok(());
            }
            let why =
                format!("looks mistyped; if it is meant, write the last {}", allowed(feature));
            return Err(doubt(feature, format!("the cell {} {why}", excerpt(cell))));
        } else if lacks_value(cell, self.markers()) {
            return empty(feature, cell);
        }
        Err(doubt(feature, format!("the cell {} is not {}", excerpt(cell), allowed(feature))))
    }
}

fn flag(cell: &str) -> Option<f64> {
    ["false", "true"].iter().position(|word| cell.eq_ignore_ascii_case(word)).map(|at| at as f64)
}

fn number(feature: &Feature, cell: &str, at: usize, habits: &Habits) -> Result<f64, String> {
    let value = habits.value(cell, at, &feature.rules.unit)?;
    // 4.500 is no rent of four and a half, where the model knows rents in the thousands.
    if let Encoding::Number(cuts) | Encoding::Ranks(cuts) = &feature.encoding
        && let [low, .., high] = cuts[..]
        && !(low..=high).contains(&value)
        && let Some([with_point, with_comma]) = habits.rivals(cell, at)
    {
        let rival = if value == with_point { with_comma } else { with_point };
        let distance = |number: f64| (number.abs() / number.clamp(low, high).abs()).ln().abs();
        if distance(rival) < distance(value) {
            return Err(UNCLEAR_MARK.into());
        }
    }
    Ok(value)
}

fn empty(feature: &Feature, cell: &str) -> Result<(), Problem> {
    if !feature.rules.is_required {
        return Ok(());
    }
    let what =
        if cell.is_empty() { "empty".into() } else { format!("missing ({})", excerpt(cell)) };
    let allowed = allowed(feature);
    Err(doubt(
        feature,
        format!("the cell is {what}, but the model learned only from rows with {allowed}"),
    ))
}

fn doubt(feature: &Feature, fault: String) -> Problem {
    Problem { column: feature.column.clone(), fault, is_doubt: true }
}

fn allowed(feature: &Feature) -> String {
    match feature.encoding.categories() {
        Some(names) => {
            let names: Vec<_> = names.iter().map(|name| quoted(name)).collect();
            format!("one of {}", names.join(", "))
        }
        None => "a value there".into(),
    }
}

fn write_category(place: usize, encoding: &Encoding, bytes: &mut [u8]) {
    match encoding {
        Encoding::Choice(_) => bytes[0] = place as u8 + 1,
        _ => bytes[place] = 255,
    }
}

fn write_number(value: f64, encoding: &Encoding, bytes: &mut [u8]) {
    match encoding {
        Encoding::Number(knots) => bytes[0] = quantise(value, knots),
        Encoding::Ranks(cuts) => {
            let rank = cuts.partition_point(|&cut| cut <= value);
            for (byte, part) in bytes.iter_mut().zip(rank_bytes(rank, cuts)) {
                *byte = part;
            }
        }
        Encoding::Category(_) | Encoding::Choice(_) => unreachable!("these hold no numbers"),
    }
}

/// 1 to 255, in equal steps from each knot to the next. 0 is kept for an empty cell.
fn quantise(value: f64, knots: &[f64]) -> u8 {
    let place = match knots.partition_point(|&knot| knot <= value) {
        0 => 0.0,
        above if above == knots.len() => 1.0,
        above => {
            // Halving first keeps the differences of huge numbers finite.
            let [value, low, high] = [value, knots[above - 1], knots[above]].map(|x| x / 2.0);
            let steps = (above - 1) as f64 + (value - low) / (high - low);
            steps / (knots.len() - 1) as f64
        }
    };
    (1.0 + 254.0 * place).round() as u8
}
