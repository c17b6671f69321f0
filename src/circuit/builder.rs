//! Records a program for the machine in [`super::gates`], and runs it as it goes.
//!
//! A [`Var`] is either a result, which its step constrains, or a hint, which the prover chooses.
//! Which steps are recorded must never depend on a value. Their order, and which terms share a
//! step, are part of format version 1.

use super::columns::Weights;
use crate::field::{self, Fp};
use ff::Field;

/// A value in the circuit. All cells that hold it are tied together by copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Var(u32);

impl Var {
    pub(super) const ZERO: Self = Self(0);
    pub(super) const ONE: Self = Self(1);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A range that a hint has been promised to lie in, until a step checks it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owed {
    Nothing,
    Byte,
    Bit,
}

/// One row of one lane.
pub(super) struct Step {
    pub(super) a: Option<Var>,
    pub(super) b: Option<Var>,
    pub(super) weights: Weights<Fp>,
    pub(super) a_is_byte: bool,
    pub(super) b_is_bit: bool,
    pub(super) result: Var,
}

/// One row of the RAM columns.
pub(super) struct RamRow {
    pub(super) tally: Var,
    /// The run and the filter whose word is added. A run's last row adds none.
    pub(super) adds: Option<(usize, usize)>,
}

/// A finished program and its values.
#[derive(Default)]
pub(super) struct Trace {
    pub(super) values: Vec<Fp>,
    /// Runs of a tag and its words, which go first, since only the first lane has the lookup.
    pub(super) lookup_steps: Vec<Step>,
    pub(super) steps: Vec<Step>,
    pub(super) ram_rows: Vec<RamRow>,
    /// The bit on each of the model's wires, for the RAM rows' addresses.
    pub(super) ram_wires: Vec<Var>,
    pub(super) inputs: Vec<Var>,
    /// Each public value with its row in the instance column.
    pub(super) public: Vec<(Var, usize)>,
    pub(super) equal: Vec<(Var, Var)>,
}

/// A constant, plus multiples of variables, plus multiples of their products.
#[derive(Default)]
pub(super) struct Sum {
    constant: Fp,
    terms: Vec<(Var, Fp)>,
    products: Vec<(Var, Var, Fp)>,
}

impl Sum {
    pub(super) fn of(var: Var) -> Self {
        Self::default().plus(Fp::ONE, var)
    }

    pub(super) fn product(a: Var, b: Var) -> Self {
        Self::default().plus_product(Fp::ONE, a, b)
    }

    /// All of `vars`, each with weight one.
    pub(super) fn of_all(vars: impl IntoIterator<Item = Var>) -> Self {
        vars.into_iter().fold(Self::default(), |sum, var| sum.plus(Fp::ONE, var))
    }

    /// Σ 2^(i · bits) · `digits[i]`.
    pub(super) fn of_digits(digits: impl IntoIterator<Item = Var>, bits: usize) -> Self {
        let mut sum = Self::default();
        for (place, digit) in digits.into_iter().enumerate() {
            sum = sum.plus(field::power_of_two(place * bits), digit);
        }
        sum
    }

    pub(super) fn plus(mut self, weight: impl Into<Fp>, var: Var) -> Self {
        match var {
            Var::ZERO => {}
            Var::ONE => self.constant += weight.into(),
            _ => self.terms.push((var, weight.into())),
        }
        self
    }

    pub(super) fn minus(self, weight: impl Into<Fp>, var: Var) -> Self {
        self.plus(-weight.into(), var)
    }

    pub(super) fn plus_product(mut self, weight: impl Into<Fp>, a: Var, b: Var) -> Self {
        self.products.push((a, b, weight.into()));
        self
    }

    /// Removes a term, to go on a row that holds its variable anyway, and gives its weight.
    fn take(&mut self, var: Var) -> Fp {
        let Some(index) = self.terms.iter().position(|&(term, _)| term == var) else {
            return Fp::ZERO;
        };
        let (_, weight) = self.terms.swap_remove(index);
        weight
    }
}

pub(super) struct Builder {
    trace: Trace,
    owed: Vec<Owed>,
}

impl Builder {
    pub(super) fn new() -> Self {
        let mut builder = Self { trace: Trace::default(), owed: Vec::new() };
        let zero = builder.sum(Sum::default());
        let one = builder.sum(Sum::of(Var::ONE));
        debug_assert_eq!([zero, one], [Var::ZERO, Var::ONE]);
        builder
    }

    pub(super) fn value(&self, var: Var) -> Fp {
        self.trace.values[var.index()]
    }

    /// The low 64 bits of a value.
    pub(super) fn small(&self, var: Var) -> u64 {
        field::words(self.value(var))[0]
    }

    /// Marks a value as the prover's choice. Tests find it by name and choose otherwise.
    #[cfg_attr(not(test), expect(unused_variables))]
    pub(super) fn choose(name: &'static str, honest: Fp) -> Fp {
        #[cfg(test)]
        let honest = super::cheat::tamper(name, honest);
        honest
    }

    /// A hint that may be anything.
    pub(super) fn hint(&mut self, name: &'static str, value: Fp) -> Var {
        self.variable(Self::choose(name, value), Owed::Nothing)
    }

    /// A hint below 256.
    pub(super) fn byte(&mut self, name: &'static str, value: u8) -> Var {
        self.variable(Self::choose(name, u64::from(value).into()), Owed::Byte)
    }

    /// A hint that is 0 or 1.
    pub(super) fn bit(&mut self, name: &'static str, value: bool) -> Var {
        self.variable(Self::choose(name, value.into()), Owed::Bit)
    }

    /// The next cell of the input column, which has a byte gate of its own.
    pub(super) fn input(&mut self, byte: u8) -> Var {
        let var = self.hint("input", u64::from(byte).into());
        self.trace.inputs.push(var);
        var
    }

    /// A cell of the instance column.
    pub(super) fn public(&mut self, instance: &[Fp], row: usize) -> Var {
        let var = self.variable(instance[row], Owed::Nothing);
        self.trace.public.push((var, row));
        var
    }

    /// Requires that a sum equals a variable.
    pub(super) fn require(&mut self, sum: Sum, expected: Var) {
        let found = self.sum(sum);
        self.trace.equal.push((found, expected));
    }

    /// Computes a sum, two terms or one product to a step.
    pub(super) fn sum(&mut self, mut sum: Sum) -> Var {
        // The last step's result is in the carry column already, so as a term it takes no room.
        let carry = match self.last_result() {
            Some(previous) => sum.take(previous),
            None => Fp::ZERO,
        };
        // The first step brings in that term and the constant. Each later one adds to the last.
        let mut base = Weights { carry, constant: sum.constant, ..Weights::default() };
        let mut total = None;

        for (a, b, product) in std::mem::take(&mut sum.products) {
            let weights = Weights { a: sum.take(a), b: sum.take(b), product, ..base };
            total = Some(self.push(Some(a), Some(b), weights));
            base = CARRY_ON;
        }

        // A hint's range is checked at no cost if it goes in the right column: `a` for a byte, and
        // `b` for a bit. Other terms fill the gaps.
        let mut bytes = self.terms_owing(&sum, Owed::Byte);
        let mut bits = self.terms_owing(&sum, Owed::Bit);
        let mut others = self.terms_owing(&sum, Owed::Nothing);
        loop {
            let (a, a_weight) = bytes.pop().or_else(|| others.pop()).unzip();
            let (b, b_weight) = bits.pop().or_else(|| others.pop()).unzip();
            // Even a sum of no terms takes one step, so that its result has a cell.
            if let (None, None, Some(total)) = (a, b, total) {
                return total;
            }
            let weights = Weights {
                a: a_weight.unwrap_or(Fp::ZERO),
                b: b_weight.unwrap_or(Fp::ZERO),
                ..base
            };
            total = Some(self.push(a, b, weights));
            base = CARRY_ON;
        }
    }

    /// Requires that a tag and its words are a row of the table. Gives Σ `picks[i]` · `words[i]`.
    pub(super) fn look_up(&mut self, tag: Var, words: &[Var], picks: &[Var]) -> Var {
        let step = self.step(Some(tag), None, Weights::default(), None);
        let mut picked = step.result;
        self.trace.lookup_steps.push(step);
        for (place, &word) in words.iter().enumerate() {
            let pick = picks.get(place).copied();
            let weights = Weights { product: pick.is_some().into(), ..CARRY_ON };
            let step = self.step(Some(word), pick, weights, Some(picked));
            picked = step.result;
            self.trace.lookup_steps.push(step);
        }
        picked
    }

    /// Adds a row to the RAM columns, whose gate ties its tally to the next row's.
    pub(super) fn ram_row(&mut self, tally: Var, adds: Option<(usize, usize)>) {
        self.trace.ram_rows.push(RamRow { tally, adds });
    }

    pub(super) fn set_ram_wires(&mut self, wires: &[Var]) {
        self.trace.ram_wires = wires.to_vec();
    }

    /// Checks every range that is still owed.
    pub(super) fn finish(mut self) -> Trace {
        // A term of weight zero changes no value, but puts its variable under the right gate.
        let mut sum = Sum::default();
        for (index, &owed) in (0..).zip(&self.owed) {
            if owed != Owed::Nothing {
                sum = sum.plus(Fp::ZERO, Var(index));
            }
        }
        self.sum(sum);
        assert!(self.owed.iter().all(|owed| *owed == Owed::Nothing));
        self.trace
    }

    fn variable(&mut self, value: Fp, owed: Owed) -> Var {
        self.trace.values.push(value);
        self.owed.push(owed);
        Var(self.owed.len() as u32 - 1)
    }

    fn terms_owing(&self, sum: &Sum, owed: Owed) -> Vec<(Var, Fp)> {
        sum.terms.iter().copied().filter(|(var, _)| self.owed[var.index()] == owed).collect()
    }

    fn last_result(&self) -> Option<Var> {
        self.trace.steps.last().map(|step| step.result)
    }

    /// Adds a step after the last one, and gives its result.
    fn push(&mut self, a: Option<Var>, b: Option<Var>, weights: Weights<Fp>) -> Var {
        let step = self.step(a, b, weights, self.last_result());
        let result = step.result;
        self.trace.steps.push(step);
        result
    }

    /// Computes a step. The caller must record it, since it may hold a range check.
    fn step(
        &mut self,
        a: Option<Var>,
        b: Option<Var>,
        weights: Weights<Fp>,
        carry: Option<Var>,
    ) -> Step {
        let a_is_byte = self.settle(a, Owed::Byte);
        let b_is_bit = self.settle(b, Owed::Bit);

        let value_of = |var: Option<Var>| var.map_or(Fp::ZERO, |var| self.value(var));
        let a_value = value_of(a);
        let b_value = value_of(b);
        let value = weights.carry * value_of(carry)
            + (weights.a + weights.product * b_value) * a_value
            + weights.b * b_value
            + weights.constant;
        let result = self.hint("result", value);
        Step { a, b, weights, a_is_byte, b_is_bit, result }
    }

    /// Whether a cell's gate for `range` must be on, because its variable still owes that check.
    ///
    /// This is the only place that clears a debt, and one check is enough: copies tie all the
    /// variable's other cells to this one. [`Self::finish`] makes sure that no debt is left.
    #[must_use = "a debt that is cleared with its gate off leaves a hint unchecked"]
    fn settle(&mut self, var: Option<Var>, range: Owed) -> bool {
        let Some(var) = var else { return false };
        let is_owed = self.owed[var.index()] == range;
        if is_owed {
            self.owed[var.index()] = Owed::Nothing;
        }
        is_owed
    }
}

/// Passes the last step's result on unchanged.
const CARRY_ON: Weights<Fp> =
    Weights { carry: Fp::ONE, a: Fp::ZERO, b: Fp::ZERO, product: Fp::ZERO, constant: Fp::ZERO };
