//! Records a program for the machine in [`super::gates`], and runs it as it goes.
//!
//! A [`Var`] is either a result, which its step constrains, or a hint, which the prover chooses.
//! Which steps are recorded must never depend on a value.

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
    /// The group of classes and the filter whose word is added. A run's last row adds none.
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

    /// Σ 2^(i · bits) · `digits[i]`.
    pub(super) fn of_digits(digits: impl IntoIterator<Item = Var>, bits: usize) -> Self {
        let weighted = digits.into_iter().enumerate();
        weighted.fold(Self::default(), |sum, (i, var)| sum.plus(field::power_of_two(i * bits), var))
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

    /// Removes a term, to go on a row that holds its variable anyway.
    fn take(&mut self, var: Var) -> Fp {
        let found = self.terms.iter().position(|term| term.0 == var);
        found.map_or(Fp::ZERO, |index| self.terms.swap_remove(index).1)
    }
}

pub(super) struct Builder {
    trace: Trace,
    owed: Vec<Owed>,
}

impl Builder {
    pub(super) fn new() -> Self {
        let mut builder = Self { trace: Trace::default(), owed: Vec::new() };
        let constants =
            [Fp::ZERO, Fp::ONE].map(|constant| builder.sum(Sum { constant, ..Sum::default() }));
        debug_assert_eq!(constants, [Var::ZERO, Var::ONE]);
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
        let honest = super::tests::tamper(name, honest);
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
        let previous = self.trace.steps.last().map(|step| step.result);
        let carry = previous.map_or(Fp::ZERO, |previous| sum.take(previous));
        let mut start = Weights { carry, constant: sum.constant, ..Weights::default() };
        let mut next = || std::mem::replace(&mut start, CARRY_ON);

        let first_step = self.trace.steps.len();
        for (a, b, product) in std::mem::take(&mut sum.products) {
            let weights = Weights { a: sum.take(a), b: sum.take(b), product, ..next() };
            self.push(Some(a), Some(b), weights);
        }
        // A hint's range is checked for nothing if it goes in the right column.
        let owing = |owed| -> Vec<_> {
            sum.terms.iter().copied().filter(|term| self.owed[term.0.index()] == owed).collect()
        };
        let [mut bytes, mut bits, mut rest] = [Owed::Byte, Owed::Bit, Owed::Nothing].map(owing);
        loop {
            let (a, a_weight) = bytes.pop().or_else(|| rest.pop()).unzip();
            let (b, b_weight) = bits.pop().or_else(|| rest.pop()).unzip();
            if let (None, None, Some(last)) = (a, b, self.trace.steps[first_step..].last()) {
                return last.result;
            }
            let (a_weight, b_weight) = (a_weight.unwrap_or_default(), b_weight.unwrap_or_default());
            self.push(a, b, Weights { a: a_weight, b: b_weight, ..next() });
        }
    }

    /// Requires that a tag and its words are a row of the table. Gives Σ `picks[i]` · `words[i]`.
    pub(super) fn look_up(&mut self, tag: Var, words: &[Var], picks: &[Var]) -> Var {
        let step = self.step(Some(tag), None, Weights::default(), Var::ZERO);
        let mut picked = step.result;
        self.trace.lookup_steps.push(step);
        for (place, &word) in words.iter().enumerate() {
            let pick = picks.get(place).copied();
            let weights = Weights { product: pick.is_some().into(), ..CARRY_ON };
            let step = self.step(Some(word), pick, weights, picked);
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
        let vars = (0..).map(Var).zip(&self.owed);
        let owing = vars.filter(|(_, owed)| **owed != Owed::Nothing).map(|(var, _)| var);
        let sum = owing.fold(Sum::default(), |sum, var| sum.plus(Fp::ZERO, var));
        self.sum(sum);
        assert!(self.owed.iter().all(|owed| *owed == Owed::Nothing));
        self.trace
    }

    fn variable(&mut self, value: Fp, owed: Owed) -> Var {
        self.trace.values.push(value);
        self.owed.push(owed);
        Var(self.owed.len() as u32 - 1)
    }

    fn push(&mut self, a: Option<Var>, b: Option<Var>, weights: Weights<Fp>) {
        let carry = self.trace.steps.last().map(|step| step.result);
        let step = self.step(a, b, weights, carry);
        self.trace.steps.push(step);
    }

    fn step(
        &mut self,
        a: Option<Var>,
        b: Option<Var>,
        weights: Weights<Fp>,
        carry: impl Into<Option<Var>>,
    ) -> Step {
        let mut settle = |var: Option<Var>, range| {
            let owed = var.map(|var| &mut self.owed[var.index()]);
            owed.filter(|owed| **owed == range).map(|owed| *owed = Owed::Nothing).is_some()
        };
        let (a_is_byte, b_is_bit) = (settle(a, Owed::Byte), settle(b, Owed::Bit));
        let [x, y, carry] = [a, b, carry.into()].map(|var| var.map_or(Fp::ZERO, |v| self.value(v)));
        let value = weights.carry * carry
            + (weights.a + weights.product * y) * x
            + weights.b * y
            + weights.constant;
        Step { a, b, weights, a_is_byte, b_is_bit, result: self.hint("result", value) }
    }
}

const CARRY_ON: Weights<Fp> =
    Weights { carry: Fp::ONE, a: Fp::ZERO, b: Fp::ZERO, product: Fp::ZERO, constant: Fp::ZERO };
