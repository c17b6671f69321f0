//! Dishonest provers, and what a fold shows. `circuit::tests::dishonest` folds a lie for each gate.

use super::*;
use crate::{
    circuit::{self, Circuit, Layout, Variant, gates::Gate},
    compute::Vectors,
    model::{
        Filter, Model,
        tests::{Shape, blooms, inputs},
    },
    prover::{engine::Engine, fresh_rng, task::Work},
    verifier::{Verifier, tests::folded},
};
use pollster::block_on;
use std::{
    cell::RefCell,
    collections::{BTreeSet, HashSet},
    sync::Arc,
};

/// All usable rows of each advice column, and the instance.
pub(crate) type Witness = (Vec<Vec<Fp>>, Vec<Fp>);

/// Folds whatever it is given, and asks the verifier.
pub(crate) struct Court {
    circuit: Circuit,
    engine: Engine,
    verifier: Verifier,
}

impl Court {
    pub(crate) fn new(model: &Model, variant: Variant) -> Self {
        let circuit = Circuit::new(model, Variant { aggregate: true, ..variant }).unwrap();
        Self {
            engine: Engine::cpu(&circuit, Vectors::best()),
            verifier: Verifier::new(model),
            circuit,
        }
    }

    fn of(filter: Filter) -> Self {
        Self::new(&Shape::small(filter).model(0), Variant::default())
    }

    fn folding(&self) -> &Folding {
        self.engine.folding.as_ref().unwrap()
    }

    fn honest(&self, seed: u64) -> Witness {
        let model = self.circuit.model();
        let input = inputs(model, 1, seed);
        let class = model.predict(&input).unwrap().class;
        let instance = circuit::class_instance(9.into(), model.classes(), class, None);
        (self.circuit.advice(&input, &instance), instance)
    }

    fn work(&self, witnesses: &[Witness]) -> Work {
        let mut rng = fresh_rng().unwrap();
        let assigned = |(advice, instance): &Witness| Assignment {
            cells: advice
                .iter()
                .map(|column| column.iter().copied().map(field::words).collect())
                .collect(),
            instance: instance.clone(),
            blinding: Blinding::for_advice(self.circuit.layout(), &mut rng),
        };
        Work { inputs: witnesses.iter().map(assigned).collect(), rng }
    }

    pub(crate) fn accepts(&self, witnesses: &[Witness]) -> bool {
        let proved = block_on(self.engine.prove(vec![self.work(witnesses)], |_| (), None)).unwrap();
        let instances: Vec<_> = witnesses.iter().map(|(_, instance)| instance.clone()).collect();
        folded::accepts(&self.verifier, self.circuit.variant(), &instances, &proved[0])
    }

    /// The finishing circuit's columns, and every MSM that led to them.
    fn folded(&self, count: u64) -> (Assignment, Vec<Msm>) {
        let Work { inputs, rng } =
            self.work(&Vec::from_iter((0..count).map(|seed| self.honest(seed))));
        let asked = RefCell::new(Vec::new());
        let multiply = |msms: Vec<Msm>| {
            asked.borrow_mut().extend(msms.clone());
            self.engine.multiply(msms, None)
        };
        let folded = block_on(self.folding().fold(inputs, rng, multiply)).unwrap();
        (folded.task.assignment, asked.take())
    }

    fn with_sum_check(mut self, start: sum_check::Start) -> Self {
        Arc::get_mut(self.engine.folding.as_mut().unwrap()).unwrap().start_sum_check = start;
        self
    }

    fn finishing_failures(&self, assignment: &Assignment) -> BTreeSet<String> {
        let structure = &self.folding().structure;
        let advice = structure.layout.advice(&assignment.cells);
        circuit::tests::failures(structure, &advice, &assignment.instance)
    }
}

fn both_kinds() -> [Court; 2] {
    [Filter::Ram, blooms(2, 4)[0]].map(Court::of)
}

/// Makes the running sums again, as the finishing circuit of `folding` has them.
fn sum_again(folding: &Folding, assignment: &mut Assignment) {
    let challenge = |column: usize| Fp::from_raw(assignment.cells[column][0]);
    let challenges: Vec<_> = folding.own.challenges.clone().map(challenge).collect();
    assignment.cells.truncate(folding.own.sums.start);
    let sums = plain::running_sums(folding, &assignment.cells, &challenges);
    assignment.cells.extend(sums);
}

fn add(column: &mut Vec<Words>, row: usize, amount: Fp) {
    column.resize(column.len().max(row + 1), [0; 4]);
    column[row] = field::words(Fp::from_raw(column[row]) + amount);
}

fn only(failure: &str) -> BTreeSet<String> {
    [failure.to_owned()].into()
}

#[test]
fn errors_cannot_cancel_across_inputs_rows_or_gates() {
    let court = Court::of(Filter::Ram);
    let Folding { own, structure, .. } = court.folding();
    // The gates' total, if nothing were weighed.
    let plain_total = |witness: &Witness| {
        let mut cells = court.work(std::slice::from_ref(witness)).inputs.remove(0).cells;
        cells.push(Vec::new());
        let sums =
            plain::running_sums(court.folding(), &cells, &vec![Fp::ONE; own.challenges.len()]);
        Fp::from_raw(sums[0][structure.layout.capacity()])
    };
    // No copy reaches this low. The arithmetic gate wants zero in the carry of the row below.
    let (carry, first_digit, row) = (9, 1, structure.layout.capacity() - 3);
    let with = |changes: &[(usize, usize, Fp)]| {
        let mut witness = court.honest(0);
        for &(column, row, value) in changes {
            witness.0[column][row] = value;
        }
        witness
    };
    let up = (carry, row + 1, Fp::ONE);
    let no_digit = (first_digit, row, Fp::from(5));
    let cases = [
        vec![with(&[up]), with(&[(carry, row + 1, -Fp::ONE)])],
        vec![with(&[up, (carry, row + 2, -Fp::ONE)]), with(&[])],
        vec![with(&[no_digit, (carry, row + 1, -plain_total(&with(&[no_digit])))]), with(&[])],
    ];
    assert_ne!(plain_total(&with(&[up])), Fp::ZERO);
    assert!(court.accepts(&[with(&[]), with(&[])]));
    for (number, witnesses) in cases.iter().enumerate() {
        assert_eq!(witnesses.iter().map(plain_total).sum::<Fp>(), Fp::ZERO, "case {number}");
        assert!(!court.accepts(witnesses), "case {number}");
    }
}

#[test]
fn false_copies_cannot_cancel_across_inputs() {
    let court = Court::of(Filter::Ram);
    let [mut over, mut under] = [0, 0].map(|seed| court.honest(seed));
    let first_win = 2;
    over.1[first_win] += Fp::ONE;
    under.1[first_win] -= Fp::ONE;
    assert!(!court.accepts(&[over, under]));
}

fn padded_with<'a, const INPUT: usize>(
    folding: &'a Folding,
    mut witnesses: Vec<Cells>,
    challenges: &[Fp],
) -> Box<dyn SumCheck + 'a> {
    witnesses.push(witnesses[INPUT].clone());
    sum_check::start::<Fp>(folding, witnesses, challenges)
}

#[test]
fn only_the_last_input_may_pad() {
    let accepts = |start| {
        let court = Court::of(Filter::Ram).with_sum_check(start);
        court.accepts(&[0, 1, 2].map(|seed| court.honest(seed)))
    };
    assert!(accepts(padded_with::<2>));
    assert!(!accepts(padded_with::<0>));
}

/// Adds one to a coefficient of one round, and goes on from there.
struct Fibbing<'a> {
    honest: Box<dyn SumCheck + 'a>,
    /// Counts down through all rounds' coefficients.
    until_fib: isize,
}

impl SumCheck for Fibbing<'_> {
    fn polynomial(&mut self, weights: &[Fp]) -> Vec<Fp> {
        let mut polynomial = self.honest.polynomial(weights);
        for coefficient in &mut polynomial[1..] {
            *coefficient += Fp::from(self.until_fib == 0);
            self.until_fib -= 1;
        }
        polynomial
    }

    fn fold(&mut self, point: Fp) {
        self.honest.fold(point);
    }

    fn finish(&self) -> Cells {
        self.honest.finish()
    }
}

fn fibbing<'a, const AT: isize>(
    folding: &'a Folding,
    witnesses: Vec<Cells>,
    challenges: &[Fp],
) -> Box<dyn SumCheck + 'a> {
    Box::new(Fibbing {
        honest: sum_check::start::<Fp>(folding, witnesses, challenges),
        until_fib: AT,
    })
}

#[test]
fn a_false_round_message_is_rejected() {
    let accepts = |start| {
        let court = Court::of(Filter::Ram).with_sum_check(start);
        court.accepts(&[0, 1, 2, 3].map(|seed| court.honest(seed)))
    };
    // Two rounds have four coefficients each.
    let fibs: [sum_check::Start; 4] = [fibbing::<0>, fibbing::<3>, fibbing::<4>, fibbing::<7>];
    assert!(!fibs.into_iter().any(accepts));
    assert!(accepts(fibbing::<8>));
}

#[test]
fn a_running_sum_can_hide_an_error_at_neither_end() {
    let court = Court::of(Filter::Ram);
    let Folding { own, structure, .. } = court.folding();
    let (mut assignment, _) = court.folded(3);
    assert_eq!(court.finishing_failures(&assignment), BTreeSet::new());

    add(&mut assignment.cells[own.claim], 0, Fp::ONE);
    assert_eq!(court.finishing_failures(&assignment), only("1 ('gates')"));
    let sum = &mut assignment.cells[own.sums.start];
    add(sum, 0, -Fp::ONE);
    assert_eq!(sum[structure.layout.capacity()], [0; 4]);
    assert_eq!(court.finishing_failures(&assignment), only("0 ('ends')"));
    sum_again(court.folding(), &mut assignment);
    assert_eq!(assignment.cells[own.sums.start][0], [0; 4]);
    assert_eq!(court.finishing_failures(&assignment), only("0 ('ends')"));
}

#[test]
fn an_inverse_must_be_that_of_its_read() {
    let court = Court::of(blooms(2, 4)[0]);
    let reads = court.folding().own.reads.as_ref().unwrap();
    let (mut assignment, _) = court.folded(3);
    add(&mut assignment.cells[reads.inverses], 0, Fp::ONE);
    assert_eq!(court.finishing_failures(&assignment), only("2 ('gates')"));
}

#[test]
fn a_false_read_cannot_be_cancelled_where_the_lookup_is_off() {
    let court = Court::of(blooms(2, 4)[0]);
    let folding = court.folding();
    let reads = folding.own.reads.as_ref().unwrap();
    let (mut assignment, _) = court.folded(3);

    // A read that is not in the table leaves its inverse over.
    let (reading_row, other_row) = (0, 1);
    add(&mut assignment.cells[reads.all_inverses], reading_row, Fp::from(7));
    add(&mut assignment.cells[reads.all_inverses], other_row, -Fp::from(7));
    sum_again(folding, &mut assignment);
    assert_eq!(court.finishing_failures(&assignment), only("1 ('ends')"));

    let mut lenient = Folding::new::<Fp>(folding.structure.clone(), Fp::ZERO);
    lenient.structure.fixed[reads.lookup.enabled][other_row] = Fp::ONE;
    let sum_of_gates = assignment.cells[folding.own.sums.start].clone();
    sum_again(&lenient, &mut assignment);
    assignment.cells[folding.own.sums.start] = sum_of_gates;
    assert_eq!(court.finishing_failures(&assignment), only("3 ('table')"));
}

#[test]
fn every_commitment_and_every_secret_column_has_blinding_of_its_own() {
    for court in both_kinds() {
        let Folding { own, structure, .. } = court.folding();
        let layout = structure.layout;
        let (assignment, msms) = court.folded(5);
        let mut seen = HashSet::new();
        let mut assert_random = |scalars: Vec<Words>| {
            assert_eq!(scalars.len(), layout.blinding_rows() + 1);
            assert!(scalars.into_iter().all(|scalar| scalar[3] != 0 && seen.insert(scalar)));
        };
        // The fold sends these points and nothing else.
        let first_blinding_base = (layout.rows() + layout.usable_rows()) as u32;
        for Msm(terms) in msms {
            let blinding = terms.into_iter().filter(|&(base, _)| base >= first_blinding_base);
            assert_random(blinding.map(|(_, scalar)| scalar).collect());
        }
        // halo2 opens these. The table's counts keep the blinding that they were sent with.
        let counts = own.reads.as_ref().map(|reads| reads.counts);
        for column in (0..own.ends).chain(own.sums.clone()).filter(|&column| Some(column) != counts)
        {
            let Blinding { rows, blind } = &assignment.blinding[column];
            assert_random(rows.iter().chain([blind]).copied().map(field::words).collect());
        }
    }
}

#[test]
fn every_gates_degree_is_allowed_for_and_every_constraint_weighed() {
    let rams = (1..=8).map(|fan_in| circuit::Memory::Ram { fan_in });
    for memory in rams.chain([circuit::Memory::Table { words: 3 }]) {
        let layout = Layout::new(8, 2, Variant::default(), memory).finishing();
        let columns = layout.columns();
        let degree = |&gate: &Gate| survey::Survey::of(gate, &columns).degree;
        assert_eq!(columns.gates.iter().map(degree).max(), Some(layout.round_degree()));

        let own = columns.finishing.as_ref().unwrap();
        let constraints = |&gate: &Gate| survey::Survey::of(gate, &columns).constraints;
        assert_eq!(columns.gates.iter().map(constraints).sum::<usize>(), own.weights.len() + 1);
    }
}

#[test]
fn an_input_has_no_cell_on_rows_that_only_the_table_fills() {
    let shape = Shape { classes: 10, ..Shape::small(blooms(1, 16)[0]) };
    let variant = Variant { lookup: circuit::Lookup::Residue, ..Variant::default() };
    let circuit = Circuit::new(&shape.model(0), variant).unwrap();
    let all_cells = circuit.layout().rows() * circuit.layout().advice_columns();
    assert!(
        3 * circuit.cells_per_input() < all_cells,
        "{} of {all_cells}",
        circuit.cells_per_input()
    );
}
