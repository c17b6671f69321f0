//! RAM filters whose entries are integers, and how real numbers are rounded to those.

use super::{
    ModelError, require,
    scale::{Meaning, Scale},
    within,
};
use std::ops::Range;

/// Every score is below 2 to this power, so that the difference of two fits in 32 bits.
pub const MAX_SCORE_BITS: u32 = 31;
/// The most integers that a model's tables may hold.
pub const MAX_NUMBERS: usize = 1 << 26;

/// Tables of integers. A class's score is its bias, plus what each filter's entry has for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Numbers {
    /// For each filter, the classes that it adds to.
    pub spans: Vec<Range<usize>>,
    /// By filter, entry and class of the filter's span.
    pub entries: Vec<u32>,
    /// By class.
    pub biases: Vec<u32>,
    /// What the scores stand for.
    pub scale: Scale,
}

/// Tables of real numbers, as a trainer or another library leaves them.
#[derive(Clone, Debug)]
pub struct Reals {
    /// What their sums stand for.
    pub meaning: Meaning,
    /// For each filter, the classes that it adds to.
    pub spans: Vec<Range<usize>>,
    /// By filter, entry and class of the filter's span.
    pub entries: Vec<f64>,
    /// By class.
    pub biases: Vec<f64>,
    /// By class: added to its sum when the class is decided, but not for its probability.
    pub favours: Vec<f64>,
}

/// What became of some [`Reals`].
#[derive(Clone, Debug)]
pub struct Rounded {
    /// The tables.
    pub numbers: Numbers,
    /// The most by which any class's sum can have moved.
    pub error: f64,
}

/// One filter's entries, each of which has a number for every class of `span`.
pub(crate) struct Table<'a, T> {
    pub(crate) span: Range<usize>,
    pub(crate) entries: &'a [T],
}

impl<'a, T: Copy> Table<'a, T> {
    /// The number that each entry has for one class of the span.
    pub(crate) fn column(&self, class: usize) -> impl Iterator<Item = T> + use<'a, T> {
        self.entries[class - self.span.start..].iter().copied().step_by(self.span.len())
    }
}

pub(super) fn tables<'a, T>(
    spans: &'a [Range<usize>],
    mut rest: &'a [T],
    fan_in: usize,
) -> impl Iterator<Item = Table<'a, T>> {
    spans.iter().map(move |span| {
        let entries = rest.split_off(..span.len() << fan_in).expect("the shape has been checked");
        Table { span: span.clone(), entries }
    })
}

/// How many numbers the filters with these spans hold.
pub(super) fn count(
    spans: &[Range<usize>],
    classes: usize,
    fan_in: usize,
) -> Result<usize, ModelError> {
    within("inputs to a RAM filter", fan_in, 1..=super::MAX_RAM_FAN_IN)?;
    let is_sound = |span: &Range<usize>| !span.is_empty() && span.end <= classes;
    require(spans.iter().all(is_sound), "a filter adds to no class of the model")?;
    let count = spans.iter().map(Range::len).sum::<usize>().saturating_mul(1 << fan_in);
    within("numbers in the tables", count, 0..=MAX_NUMBERS)?;
    Ok(count)
}

impl Numbers {
    pub(crate) fn tables(&self, fan_in: usize) -> impl Iterator<Item = Table<'_, u32>> {
        tables(&self.spans, &self.entries, fan_in)
    }

    /// Where in `entries` each filter's table starts.
    pub(crate) fn starts(&self, fan_in: usize) -> Vec<usize> {
        let mut starts = Vec::new();
        let mut next = 0;
        for span in &self.spans {
            starts.push(next);
            next += span.len() << fan_in;
        }
        starts
    }

    /// The bits that the largest entry takes.
    pub fn entry_bits(&self) -> u32 {
        let any_set = self.entries.iter().fold(1, |bits, entry| bits | entry);
        u32::BITS - any_set.leading_zeros()
    }

    /// No class's score is above this.
    pub(super) fn highest_score(&self, fan_in: usize) -> u64 {
        let mut highest: Vec<u64> = self.biases.iter().map(|&bias| bias.into()).collect();
        for table in self.tables(fan_in) {
            for class in table.span.clone() {
                highest[class] += u64::from(table.column(class).fold(0, u32::max));
            }
        }
        highest.into_iter().fold(0, u64::max)
    }

    pub(super) fn validate(
        &self,
        filters: usize,
        classes: usize,
        fan_in: usize,
    ) -> Result<(), ModelError> {
        let is_whole = self.entries.len() == count(&self.spans, classes, fan_in)?
            && self.spans.len() == filters
            && self.biases.len() == classes;
        require(is_whole, "the tables do not match the shape")?;
        self.scale.validate(classes)?;
        require(self.highest_score(fan_in) >> MAX_SCORE_BITS == 0, "a score can pass 31 bits")
    }
}

impl Reals {
    /// The smallest power of two that can be the unit of scores of `score_bits` bits. A power of two
    /// leaves whole numbers, halves and so on as they are.
    pub fn finest_unit(&self, fan_in: usize, score_bits: u32) -> f64 {
        if self.check(fan_in).is_err() {
            // No unit will do, and `rounded` says why.
            return 1.0;
        }
        let mut lowest = self.favoured_biases();
        let mut highest = lowest.clone();
        for table in tables(&self.spans, &self.entries, fan_in) {
            for class in table.span.clone() {
                lowest[class] += least(table.column(class));
                highest[class] += greatest(table.column(class));
            }
        }
        let spread = greatest(highest.iter().copied()) - least(lowest.iter().copied());
        // Rounding can stretch each filter by half a unit at either end, and the biases too.
        let room = f64::from(score_bits).exp2() - self.spans.len() as f64 - 2.0;
        // A model that is nearly constant needs no unit far below its numbers' last digit.
        let magnitude = greatest(self.entries.iter().chain(&highest).map(|number| number.abs()));
        let unit = (spread / room.max(1.0))
            .max(magnitude * f64::EPSILON / 1024.0)
            .max(self.meaning.least_unit());
        libm::ldexp(1.0, libm::frexp(unit).1)
    }

    /// Rounds each number to a multiple of `unit`, and moves each table's least to the bias.
    pub fn rounded(&self, fan_in: usize, unit: f64) -> Result<Rounded, ModelError> {
        self.check(fan_in)?;
        let in_units = |number: f64| (number / unit).round();
        let mut floors = self.favoured_biases();
        let mut errors = vec![0.0; floors.len()];
        let mut entries = Vec::with_capacity(self.entries.len());
        for table in tables(&self.spans, &self.entries, fan_in) {
            let mut leasts = Vec::new();
            for class in table.span.clone() {
                let least = in_units(least(table.column(class)));
                leasts.push(least);
                floors[class] += least * unit;
                let error = |number: f64| (in_units(number) * unit - number).abs();
                errors[class] += greatest(table.column(class).map(error));
            }
            // A number that is too large saturates, and its model is then refused.
            let numbers = table.entries.iter().zip(leasts.iter().cycle());
            entries.extend(numbers.map(|(&number, least)| (in_units(number) - least) as u32));
        }

        let zero = least(floors.iter().copied());
        let mut biases = Vec::new();
        for (floor, error) in floors.iter().zip(&mut errors) {
            let bias = in_units(floor - zero);
            *error += (bias * unit - (floor - zero)).abs();
            biases.push(bias as u32);
        }
        let zeros = self.favours.iter().map(|favour| zero - favour).collect();
        let scale = Scale { meaning: self.meaning, unit, zeros };
        let numbers = Numbers { spans: self.spans.clone(), entries, biases, scale };
        Ok(Rounded { numbers, error: greatest(errors.into_iter()) })
    }

    fn favoured_biases(&self) -> Vec<f64> {
        self.biases.iter().zip(&self.favours).map(|(bias, favour)| bias + favour).collect()
    }

    fn check(&self, fan_in: usize) -> Result<(), ModelError> {
        let classes = self.biases.len();
        let is_whole = self.favours.len() == classes
            && self.entries.len() == count(&self.spans, classes, fan_in)?;
        require(is_whole, "the tables do not match the shape")?;
        let mut all = self.entries.iter().chain(&self.biases).chain(&self.favours);
        require(all.all(|number| number.is_finite()), "a table holds a number that is not finite")
    }
}

fn least(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.fold(f64::INFINITY, f64::min)
}

fn greatest(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.fold(f64::NEG_INFINITY, f64::max)
}
