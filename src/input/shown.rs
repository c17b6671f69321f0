//! A table's columns and rows in words, for people.

use super::{
    InputKind,
    schema::{DateOrder, Encoding, Feature, Schema, Unit, rank_bytes},
};
use crate::text;
use jiff::{Timestamp, tz::Offset};
use serde::{Deserialize, Serialize};

pub(super) const SECONDS_PER_DAY: f64 = 86_400.0;

/// All that a model's input holds of one cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShownCell {
    /// The column's title.
    pub column: String,
    /// Its category, or the range that its number lies in, or `(empty)`.
    pub reading: String,
}

/// What a cell's bytes stand for.
#[derive(PartialEq)]
pub(super) enum Reading<'a> {
    Empty,
    Category(&'a str),
    /// From the first number up to the second, where there are those.
    Range(Option<f64>, Option<f64>),
}

impl InputKind {
    /// A table's row by column. Pictures have no such form.
    pub fn show(&self, input: &[u8]) -> Option<Vec<ShownCell>> {
        let Self::Table(schema) = self else { return None };
        if input.len() != self.bytes() {
            return None;
        }
        let show = |(feature, reading): (&Feature, Option<Reading<'_>>)| {
            let reading = match reading {
                Some(Reading::Empty) => "(empty)".into(),
                Some(Reading::Category(name)) => name.into(),
                Some(Reading::Range(low, high)) => feature.rules.unit.range(low, high),
                None => "(no possible cell)".into(),
            };
            ShownCell { column: feature.column.title(), reading }
        };
        Some(schema.readings(input).map(show).collect())
    }
}

impl Schema {
    /// Each feature, and what its bytes in a whole row stand for, if any cell is read as those.
    pub(super) fn readings<'a>(
        &'a self,
        mut row: &'a [u8],
    ) -> impl Iterator<Item = (&'a Feature, Option<Reading<'a>>)> {
        self.features.iter().map(move |feature| {
            let cell = row.split_off(..feature.encoding.bytes());
            (feature, cell.and_then(|cell| feature.encoding.reading(cell)))
        })
    }
}

impl Encoding {
    fn reading(&self, cell: &[u8]) -> Option<Reading<'_>> {
        let Some(first_set) = cell.iter().position(|&byte| byte != 0) else {
            return Some(Reading::Empty);
        };
        match self {
            Self::Category(names) => {
                let total: usize = cell.iter().map(|&byte| usize::from(byte)).sum();
                let is_one = cell[first_set] == 255 && total == 255;
                is_one.then(|| Reading::Category(&names[first_set]))
            }
            Self::Choice(names) => Some(Reading::Category(names.get(usize::from(cell[0]) - 1)?)),
            Self::Ranks(cuts) => {
                let rank = cell.iter().map(|&byte| usize::from(byte.saturating_sub(1))).sum();
                let is_possible = rank <= cuts.len() && rank_bytes(rank, cuts).eq(cell.to_vec());
                is_possible
                    .then(|| Reading::Range(cuts[..rank].last().copied(), cuts.get(rank).copied()))
            }
            // With nothing to lie between, a number is below the knot or not.
            Self::Number(knots) => (knots.len() > 1 || matches!(cell[0], 1 | 255))
                .then(|| Reading::Range(edge(cell[0] - 1, knots), edge(cell[0], knots))),
        }
    }
}

/// The number at which [`Encoding::Number`] goes from one byte to the next.
fn edge(byte: u8, knots: &[f64]) -> Option<f64> {
    if matches!(byte, 0 | 255) {
        return None;
    }
    let steps = (f64::from(byte) - 0.5) / 254.0 * knots.len().checked_sub(1)? as f64;
    let low = knots[steps as usize];
    let high = knots.get(steps as usize + 1).unwrap_or(&low);
    Some(low * (1.0 - steps.fract()) + high * steps.fract())
}

impl Unit {
    fn range(&self, low: Option<f64>, high: Option<f64>) -> String {
        let is_date = matches!(self, Self::Date(_));
        let low = low.map(|low| self.write(shortened(low, f64::floor)));
        let high = high.map(|high| self.write(shortened(high, f64::ceil)));
        match [low, high] {
            [Some(low), Some(high)] => format!("{low} to {high}"),
            [Some(low), None] if is_date => format!("{low} or later"),
            [None, Some(high)] if is_date => format!("{high} or earlier"),
            [Some(low), None] => format!("{low} or more"),
            [None, Some(high)] => format!("under {high}"),
            [None, None] => "not empty".into(),
        }
    }

    fn write(&self, value: f64) -> String {
        let number = text::number(value);
        match self {
            Self::Plain => number,
            Self::Percent => number + "%",
            Self::Amount(sign) if sign.ends_with(['$', '£', '¥', '₹']) => {
                format!("{sign}{number}")
            }
            Self::Amount(sign) => format!("{number} {sign}"),
            Self::Date(_) => date(value).unwrap_or(number),
        }
    }
}

/// To nine digits, unless it is short already. A range is rounded outwards, so that it stays true.
fn shortened(value: f64, round: fn(f64) -> f64) -> f64 {
    let mut scale = 1.0;
    while (value * scale).abs() < 1e8 && scale < 1e22 {
        scale *= 10.0;
    }
    if text::number(value).len() <= 12 { value } else { round(value * scale) / scale }
}

fn date(days: f64) -> Option<String> {
    let moment = Timestamp::from_second((days * SECONDS_PER_DAY) as i64).ok()?;
    let date = Offset::UTC.to_datetime(moment);
    Some(format!("{}-{:02}-{:02}", date.year(), date.month(), date.day()))
}

impl Feature {
    /// How its cells are read, such as `amount in $`.
    pub fn kind(&self) -> String {
        match &self.rules.unit {
            _ if !self.encoding.is_numeric() => "category".into(),
            Unit::Plain => "number".into(),
            Unit::Amount(sign) => format!("amount in {sign}"),
            Unit::Percent => "percentage".into(),
            Unit::Date(None) => "date".into(),
            Unit::Date(Some(DateOrder::DayFirst)) => "date, day first".into(),
            Unit::Date(Some(DateOrder::MonthFirst)) => "date, month first".into(),
        }
    }

    /// The stretch within which the model tells numbers apart, if there is one.
    pub fn span(&self) -> Option<String> {
        let (Encoding::Number(cuts) | Encoding::Ranks(cuts)) = &self.encoding else { return None };
        let unit = &self.rules.unit;
        match cuts[..] {
            [] => None,
            [only] => Some(format!("cut at {}", unit.write(only))),
            [low, .., high] => Some(format!("cut from {}", unit.range(Some(low), Some(high)))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Column;

    fn shown(encoding: &Encoding, unit: Unit, bytes: &[u8]) -> String {
        let column = |position| Column { position, name: None };
        let mut feature = Feature::new(column(0), encoding.clone());
        feature.rules.unit = unit;
        let schema = Schema { width: 2, label: column(1), features: vec![feature], missing: None };
        let cell = InputKind::Table(schema).show(bytes).unwrap().remove(0);
        assert_eq!(cell.column, "column 1");
        cell.reading
    }

    #[test]
    fn bytes_are_shown_as_a_range_or_a_category() {
        let ranks = Encoding::Ranks(vec![-0.5, 19_782.5]);
        assert_eq!(shown(&ranks, Unit::Plain, &[0]), "(empty)");
        assert_eq!(shown(&ranks, Unit::Percent, &[1]), "under -0.5%");
        assert_eq!(shown(&ranks, Unit::Date(None), &[2]), "1969-12-31 to 2024-02-29");
        assert_eq!(shown(&ranks, Unit::Amount("$".into()), &[3]), "$19782.5 or more");
        assert_eq!(shown(&ranks, Unit::Plain, &[4]), "(no possible cell)");

        let knots = Encoding::Number(vec![0.0, 127.0, 1397.0]);
        assert_eq!(shown(&knots, Unit::Plain, &[1]), "under 0.5");
        let [middle, top] =
            [128, 255].map(|byte| shown(&knots, Unit::Amount("kg".into()), &[byte]));
        assert!(middle.starts_with("126.") && middle.contains(" kg to 132"), "{middle}");
        assert!(top.starts_with("139") && top.ends_with(" kg or more"), "{top}");

        // An imported split at 5 or less cuts just above 5.
        let above = Encoding::Ranks(vec![5.000_000_238_418_579]);
        assert_eq!(shown(&above, Unit::Plain, &[1]), "under 5.00000024");
        assert_eq!(shown(&above, Unit::Plain, &[2]), "5.00000023 or more");

        let names = vec!["North".to_owned(), "South".to_owned()];
        assert_eq!(shown(&Encoding::Choice(names.clone()), Unit::Plain, &[2]), "South");
        assert_eq!(shown(&Encoding::Category(names), Unit::Plain, &[255, 0]), "North");
    }
}
