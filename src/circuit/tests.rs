//! Honest witnesses pass and dishonest ones do not, by halo2's own `MockProver`.

mod dishonest;
mod exhaustive;
mod mutation;

use super::*;
use crate::model::{
    Filter, Prediction,
    tests::{Shape, blooms, inputs},
};
use halo2_proofs::{
    circuit::Value,
    dev::{MockProver, VerifyFailure},
};
use std::{cell::RefCell, collections::BTreeSet};

type Cheat = Box<dyn FnMut(&'static str, Fp) -> Fp>;

thread_local! {
    static CHEAT: RefCell<Option<Cheat>> = const { RefCell::new(None) };
}

/// The builder passes every hint through here.
pub(super) fn tamper(name: &'static str, honest: Fp) -> Fp {
    CHEAT.with_borrow_mut(|cheat| cheat.as_mut().map_or(honest, |cheat| cheat(name, honest)))
}

/// Runs `prove` with a prover that may change any hint, and computes on from there.
fn cheating<T>(
    cheat: impl FnMut(&'static str, Fp) -> Fp + 'static,
    prove: impl FnOnce() -> T,
) -> T {
    CHEAT.set(Some(Box::new(cheat)));
    let result = prove();
    CHEAT.set(None);
    result
}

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
        instance(9.into(), self.circuit.model().classes(), class, scores)
    }

    /// The advice and the instance for what the model really says.
    fn honest(&self, input: &[u8]) -> (Advice, Vec<Fp>) {
        let Prediction { class, scores } = self.circuit.model().predict(input).unwrap();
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
        (cheating(cheat(), || self.circuit.advice(input, &instance)), instance, scores)
    }

    /// What fails: each constraint as its gate's name and number, "lookup", or "copy".
    fn failures(&self, advice: &Advice, instance: &[Fp]) -> BTreeSet<String> {
        let circuit =
            standalone::Standalone { structure: &self.structure, advice: Value::known(advice) };
        let layout = self.circuit.layout;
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
        prover.verify().err().into_iter().flatten().map(name).collect()
    }

    fn accepts(&self, advice: &Advice, instance: &[Fp]) -> bool {
        self.failures(advice, instance).is_empty()
    }
}

fn all_filters() -> impl Iterator<Item = Filter> {
    [Filter::Ram].into_iter().chain(blooms(2, 4))
}

fn single_variants() -> impl Iterator<Item = Variant> {
    Variant::all().filter(|variant| !variant.aggregate)
}

#[test]
fn the_circuit_agrees_with_inference_on_random_shapes() {
    for (seed, variant) in (0..60).zip(single_variants().collect::<Vec<_>>().into_iter().cycle()) {
        let shape = Shape::random(seed);
        let model = shape.model(seed);
        let (judge, input) = (Judge::new(&model, variant), inputs(&model, 1, seed));
        let (advice, instance) = judge.honest(&input);
        assert_eq!(judge.failures(&advice, &instance), BTreeSet::new(), "{shape:?}, {variant}");
    }
}

#[test]
fn no_input_changes_the_structure() {
    for (filter, variant) in all_filters().flat_map(|f| single_variants().map(move |v| (f, v))) {
        let judge = Judge::new(&Shape::small(filter).model(0), variant);
        let trace = judge
            .circuit
            .program
            .trace(&inputs(judge.circuit.model(), 1, 1), &judge.instance(2, Some(&[1, 2, 3])));
        let structure = placement::structure(&judge.circuit, &trace);
        assert!(
            structure.fixed == judge.structure.fixed && structure.copies == judge.structure.copies
        );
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
    assert!(
        [shape, many_reads]
            .iter()
            .all(|shape| Circuit::new(&shape.model(0), Variant::default()).is_err())
    );
}

#[test]
fn the_widest_layouts_leave_a_row_for_each_column() {
    for memory in
        [columns::Memory::Ram { fan_in: 8 }, columns::Memory::Table { words: Layout::MAX_WORDS }]
    {
        let layout = Layout {
            k: Layout::MIN_K,
            lanes: Layout::MAX_LANES,
            variant: Variant::default(),
            memory,
        };
        assert!(layout.columns().fixed + layout.columns().copied.len() + 1 < layout.capacity());
    }
}

#[test]
fn the_codebook_spells_every_pattern() {
    use ff::Field;
    for (pattern, &word) in residue::CODEBOOK.iter().enumerate().step_by(97) {
        let is_square =
            |offset: u32| bool::from(Fp::from(u64::from(word + offset)).sqrt().is_some());
        assert!(
            word > 0 && (0..16).all(|offset| is_square(offset) == (pattern >> offset & 1 == 1))
        );
    }
}
