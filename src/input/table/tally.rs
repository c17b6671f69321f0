//! Counts what kinds of cell a column has, in memory that does not grow with its rows.

use super::{
    cell::{is_marked, is_missing, is_word_for_missing},
    date::Date,
    number::Number,
};
use crate::input::Unit;
use std::collections::HashMap;

/// Spellings are counted until there are this many, or if they may be categories, the second.
const MOST_NUMBERS: usize = 128;
const MOST_TEXTS: usize = 20_000;
/// More different cells than this are no handful of grades or sizes.
pub(super) const HANDFUL: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Missing,
    /// Such as `None`, which among texts is a category.
    WordForMissing,
    Whole,
    /// A fraction, an amount of money or a percentage.
    Number,
    /// A number with the column's first measure, such as `12 kg`.
    Measure,
    Date,
    Text,
}

#[derive(Default)]
pub(super) struct Tally {
    /// By [`Kind`].
    counts: [usize; 7],
    spellings: HashMap<Box<str>, (Kind, usize)>,
    /// The cells whose spellings found no room.
    uncounted: usize,
    /// Of the first number that had one.
    sign: Option<String>,
    measure: Option<String>,
    /// Whether even numbers are known to be categories.
    pub(super) is_categorical: bool,
}

impl Tally {
    pub(super) fn add(&mut self, cell: &str, markers: &[String]) {
        if let Some((kind, rows)) = self.spellings.get_mut(cell) {
            *rows += 1;
            self.counts[*kind as usize] += 1;
            return;
        }
        let kind = self.classify(cell, markers);
        self.counts[kind as usize] += 1;
        let is_value = matches!(kind, Kind::Whole | Kind::Number | Kind::Date);
        let room = if is_value && !self.is_categorical { MOST_NUMBERS } else { MOST_TEXTS };
        if self.spellings.len() < room {
            self.spellings.insert(cell.into(), (kind, 1));
        } else {
            self.uncounted += 1;
        }
    }

    fn classify(&mut self, cell: &str, markers: &[String]) -> Kind {
        if is_marked(cell, markers) {
            return Kind::Missing;
        }
        match Number::parse(cell) {
            Some(number) if number.is_measure() => {
                let measure = self.measure.get_or_insert_with(|| number.sign.into());
                if measure == number.sign { Kind::Measure } else { Kind::Text }
            }
            Some(Number { sign: "", with_point: Some(value), .. }) if value.fract() == 0.0 => {
                Kind::Whole
            }
            Some(Number { sign, .. }) => {
                if self.sign.is_none() && !sign.is_empty() {
                    self.sign = Some(sign.into());
                }
                Kind::Number
            }
            None if is_missing(cell) => Kind::Missing,
            None if is_word_for_missing(cell) => Kind::WordForMissing,
            None if Date::parse(cell).is_some() => Kind::Date,
            None => Kind::Text,
        }
    }

    pub(super) fn count(&self, kind: Kind) -> usize {
        self.counts[kind as usize]
    }

    /// The cells that are not [`Kind::Missing`].
    pub(super) fn filled(&self) -> usize {
        self.counts.iter().sum::<usize>() - self.count(Kind::Missing)
    }

    /// Each spelling of some kinds with its number of rows, in no order.
    pub(super) fn spellings(
        &self,
        is_wanted: impl Fn(Kind) -> bool,
    ) -> impl Iterator<Item = (&str, usize)> {
        let wanted = self.spellings.iter().filter(move |(_, (kind, _))| is_wanted(*kind));
        wanted.map(|(spelling, &(_, rows))| (&**spelling, rows))
    }

    pub(super) fn filled_spellings(&self) -> impl Iterator<Item = (&str, usize)> {
        self.spellings(|kind| kind != Kind::Missing)
    }

    /// At most this many of the filled cells differ. It is exact unless it is large.
    pub(super) fn distinct(&self) -> usize {
        self.filled_spellings().count() + self.uncounted
    }

    /// What its numbers are, unless it holds categories. The odd other cell is then an error, and
    /// not a reason to see categories.
    pub(super) fn unit(&self) -> Option<Unit> {
        let values = self.filled() - self.count(Kind::WordForMissing);
        let numbers = self.count(Kind::Whole) + self.count(Kind::Number);
        let measures = self.count(Kind::Measure);
        let is_varied = self.distinct() > HANDFUL.min(values / 2);
        let has_few_texts = self.spellings(|kind| kind == Kind::Text).count() <= HANDFUL;
        let prevails = |count: usize| {
            count > 0
                && (10 * count >= 9 * values || 2 * count > values && is_varied && has_few_texts)
        };
        if prevails(self.count(Kind::Date)) {
            Some(Unit::Date(None))
        } else if prevails(numbers)
            || measures > numbers && is_varied && prevails(numbers + measures)
        {
            Some(self.unit_of_numbers())
        } else {
            None
        }
    }

    /// What its numbers are, given that it holds those.
    pub(super) fn unit_of_numbers(&self) -> Unit {
        let has_measure =
            self.count(Kind::Measure) > self.count(Kind::Whole) + self.count(Kind::Number);
        match self.measure.as_deref().filter(|_| has_measure).or(self.sign.as_deref()) {
            None => Unit::Plain,
            Some("%") => Unit::Percent,
            Some(sign) => Unit::Amount(sign.into()),
        }
    }
}
