//! Honest witnesses pass and dishonest ones do not, by halo2's own `MockProver`.

mod dishonest;
mod exhaustive;
mod mutation;
mod numbers;

use super::{builder::Builder, cheat::cheating, placement::Advice, table::Table, *};
use crate::{
    field::Fp,
    model::{
        Filter, Model, Prediction, Readout,
        tests::{Shape, blooms, cases, inputs},
    },
    prover::fold::tests::Court,
};
use halo2_proofs::{
    circuit::Value,
    dev::{MockProver, VerifyFailure},
};
use proptest::{prop_assert_eq, proptest, sample::select};
use std::collections::BTreeSet;

/// A circuit, ready to judge witnesses.
struct Judge {
    circuit: Circuit,
    structure: Structure,
}

impl Judge {
    fn new(model: &Model, variant: Variant) -> Self {
        let circuit = Circuit::new(model, variant).unwrap();
        Self { structure: circuit.structure(), circuit }
    }

    fn instance(&self, class: usize, scores: Option<&[u32]>) -> Vec<Fp> {
        let model = self.circuit.model();
        let margins = match model.readout() {
            readout if readout.is_value() => readout.all_margins(),
            readout if readout.has_margin() => Readout::margins_of(class),
            _ => return class_instance(9.into(), model.classes(), class, scores),
        };
        margin_instance(9.into(), model.classes(), &margins, scores)
    }

    /// What the model really says.
    fn truth(&self, input: &[u8]) -> Prediction {
        self.circuit.model().predict(input).unwrap()
    }

    /// The advice and the instance for what the model really says.
    fn honest(&self, input: &[u8]) -> (Advice, Vec<Fp>) {
        let Prediction { class, scores } = self.truth(input);
        let instance = self.instance(class, Some(&scores));
        (self.circuit.advice(input, &instance), instance)
    }

    /// The advice and the instance for whatever scores a cheat leads to.
    fn follow<C>(&self, input: &[u8], cheat: impl Fn() -> C) -> (Advice, Vec<Fp>, Vec<u32>)
    where
        C: FnMut(&'static str, Fp) -> Fp + 'static,
    {
        let scores: Vec<_> = cheating(cheat(), || {
            let mut builder = Builder::new();
            let scores = self.circuit.program.scores(&mut builder, input);
            scores.into_iter().map(|score| builder.small(score) as u32).collect()
        });
        let instance = self.instance(crate::model::winner(&scores), Some(&scores));
        let advice = cheating(cheat(), || self.circuit.advice(input, &instance));
        (advice, instance, scores)
    }

    fn failures(&self, advice: &Advice, instance: &[Fp]) -> BTreeSet<String> {
        failures(&self.structure, advice, instance)
    }

    /// One thing alone fails, and that is enough to spoil a fold, at any place in it.
    #[track_caller]
    fn assert_caught_by(&self, failure: &str, advice: &Advice, instance: &[Fp]) {
        assert_eq!(self.failures(advice, instance), dishonest::only(failure));
        let model = self.circuit.model();
        let court = Court::new(model, self.circuit.variant());
        let honest = [0, 1, 2].map(|seed| self.honest(&inputs(model, 1, seed)));
        assert!(court.accepts(&honest));
        for place in 0..honest.len() {
            let mut witnesses = honest.clone();
            witnesses[place] = (advice.clone(), instance.to_vec());
            assert!(!court.accepts(&witnesses), "{failure} at {place}");
        }
    }

    fn accepts(&self, advice: &Advice, instance: &[Fp]) -> bool {
        self.failures(advice, instance).is_empty()
    }
}

/// What fails: each constraint as its gate's name and number, "lookup", or "copy".
pub(crate) fn failures(
    structure: &Structure,
    advice: &Advice,
    instance: &[Fp],
) -> BTreeSet<String> {
    let circuit = standalone::Standalone { structure, advice: Value::known(advice) };
    let layout = structure.layout;
    let prover =
        layout.enter(|| MockProver::run(layout.k, &circuit, vec![instance.to_vec()])).unwrap();
    let name = |failure: VerifyFailure| match failure {
        VerifyFailure::ConstraintNotSatisfied { constraint, .. } => {
            constraint.to_string().replace("Constraint 0 in gate ", "")
        }
        VerifyFailure::Lookup { .. } => "lookup".to_owned(),
        VerifyFailure::Permutation { .. } => "copy".to_owned(),
        other => panic!("{other}"),
    };
    // The mock takes the blinding rows of the column that marks the ends for unknown. They are zero.
    let is_real = |failure: &VerifyFailure| !matches!(failure, VerifyFailure::ConstraintPoisoned { constraint } if constraint.to_string().contains("'ends'"));
    prover.verify().err().into_iter().flatten().filter(is_real).map(name).collect()
}

fn all_filters() -> impl Iterator<Item = Filter> {
    [Filter::Ram].into_iter().chain(blooms(2, 4))
}

fn single_variants() -> impl Iterator<Item = Variant> {
    Variant::all().filter(|variant| !variant.aggregate)
}

proptest! {
    #![proptest_config(cases(80))]

    #[test]
    fn the_circuit_agrees_with_inference_on_random_shapes(
        shape in Shape::any(),
        variant in select(Vec::from_iter(single_variants())),
        seed: u64,
    ) {
        let model = shape.model(seed);
        let lookup = if shape.numbers.is_some() { Lookup::Packed } else { variant.lookup };
        let judge = Judge::new(&model, Variant { lookup, ..variant });
        let (advice, instance) = judge.honest(&inputs(&model, 1, seed));
        prop_assert_eq!(judge.failures(&advice, &instance), BTreeSet::new());
    }
}

#[test]
fn no_input_changes_the_structure() {
    for shape in all_filters().map(Shape::small).chain([1, 2, 3].map(Shape::numeric)) {
        let suits = |variant: &Variant| shape.numbers.is_none() || variant.lookup == Lookup::Packed;
        for variant in single_variants().filter(suits) {
            let judge = Judge::new(&shape.model(0), variant);
            let Judge { circuit, structure: blank } = &judge;
            let input = inputs(circuit.model(), 1, 1);
            let trace = circuit.program.trace(&input, &judge.instance(2, Some(&[1, 2, 3])));
            let structure = placement::structure(&circuit.program, circuit.layout(), &trace);
            assert!(structure.fixed == blank.fixed, "{shape:?}, {variant}");
            assert!(structure.copies == blank.copies, "{shape:?}, {variant}");
        }
    }
}

#[test]
fn the_built_in_model_takes_one_lane_of_1024_rows() {
    let layout = Circuit::new(&Model::digits(), Variant::default()).unwrap().layout();
    assert_eq!((layout.k, layout.lanes), (10, 1));
}

#[test]
fn a_model_past_the_largest_circuit_is_refused() {
    let shape = Shape { classes: 200, filters: 60_000, fan_in: 1, ..Shape::small(Filter::Ram) };
    let many_reads = Shape { classes: 1, filter: blooms(16, 1)[0], ..shape.clone() };
    for shape in [shape, many_reads] {
        assert!(Circuit::new(&shape.model(0), Variant::default()).is_err(), "{shape:?}");
    }
}

#[test]
fn the_widest_layouts_leave_a_row_for_each_column() {
    for memory in [Memory::Ram { fan_in: 8 }, Memory::Table { words: Layout::MAX_WORDS }] {
        let variant = Variant::default();
        let layout = Layout::new(Layout::MIN_K, Layout::MAX_LANES, variant, memory);
        let columns = layout.columns();
        let permuted = columns.copied.len() + 1;
        assert!(columns.fixed + permuted < layout.capacity());
    }
}

/// Whether each number below `end` is a square, by the field's own square root. Only primes need
/// one, since a product is a square when both its factors are or neither is.
fn squares_below(end: usize) -> Vec<bool> {
    use ff::Field;
    let mut some_factor: Vec<Option<usize>> = vec![None; end];
    let mut is_square = vec![true; end];
    for number in 2..end {
        if let Some(factor) = some_factor[number] {
            is_square[number] = is_square[factor] == is_square[number / factor];
        } else {
            is_square[number] = Fp::from(number as u64).sqrt().is_some().into();
            for multiple in (number..end).step_by(number) {
                some_factor[multiple] = Some(number);
            }
        }
    }
    is_square
}

#[test]
fn the_codebook_spells_every_pattern() {
    const VOTES: usize = 16;
    let codebook = &*residue::CODEBOOK;
    assert_eq!(codebook.len(), 1 << VOTES);
    let is_square = squares_below(*codebook.iter().max().unwrap() as usize + VOTES);
    for (pattern, &word) in codebook.iter().enumerate() {
        // Zero has a root for either vote.
        assert!(word > 0, "pattern {pattern}");
        let votes: [_; VOTES] = std::array::from_fn(|offset| pattern >> offset & 1 == 1);
        assert_eq!(is_square[word as usize..][..VOTES], votes, "word {word}");
    }
}
