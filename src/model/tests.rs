//! Random models for every module's tests.

mod files;
mod inference;
mod rounding;

use super::*;
use proptest::{
    arbitrary::any,
    sample::Index,
    strategy::Strategy,
    test_runner::{Config, RngSeed},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// Runs the same cases every time, so that a test's time and outcome follow from the code alone.
/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` try others.
pub(crate) fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() }
}

/// The sizes of a random model.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub(crate) input: InputKind,
    pub(crate) pooling: Pooling,
    pub(crate) classes: usize,
    pub(crate) filters: usize,
    pub(crate) fan_in: usize,
    pub(crate) filter: Filter,
    pub(crate) differences: bool,
    pub(crate) conjunctions: usize,
    /// The bits of each entry, for RAM filters that hold numbers.
    pub(crate) numbers: Option<u32>,
    /// Whether the last of several classes is a floor, for RAM filters that hold bits.
    pub(crate) floor: bool,
}

pub(crate) fn grey(width: u16, height: u16) -> InputKind {
    InputKind::Picture { width, height, colour: false }
}

pub(crate) fn blooms(hashes: usize, entry_bits: usize) -> [Filter; 3] {
    let modulus = Hash::modulus_for(hashes * entry_bits);
    [Hash::MishMash { modulus }, Hash::Inverse { modulus }, Hash::FieldInverse]
        .map(|hash| Filter::Bloom(Bloom { hash, hashes, entry_bits }))
}

impl Shape {
    pub(crate) fn small(filter: Filter) -> Self {
        let fan_in = if filter == Filter::Ram { 3 } else { 9 };
        Self {
            input: grey(4, 2),
            pooling: Pooling::NONE,
            classes: 3,
            filters: 3,
            fan_in,
            filter,
            differences: false,
            conjunctions: 0,
            numbers: None,
            floor: false,
        }
    }

    /// A small model with all that version 2 adds. One class makes it a regression.
    pub(crate) fn numeric(classes: usize) -> Self {
        Self {
            classes,
            differences: true,
            conjunctions: 3,
            numbers: Some(12),
            ..Self::small(Filter::Ram)
        }
    }

    /// One of [`Self::any`], for a test that wants only a few.
    #[cfg(feature = "prover")]
    pub(crate) fn random(seed: u64) -> Self {
        let mut rng = rng(seed);
        Self::choose(|options| rng.random_range(..options))
    }

    /// A shape that fails a test shrinks towards the first option of each choice.
    pub(crate) fn any() -> impl Strategy<Value = Self> {
        any::<[Index; 14]>().prop_map(|choices| {
            let mut choices = choices.into_iter();
            Self::choose(|options| choices.next().expect("there are enough choices").index(options))
        })
    }

    /// Leans towards the ends of every range. `choice` gives a number below its argument.
    fn choose(mut choice: impl FnMut(usize) -> usize) -> Self {
        let (hashes, entry_bits) = [(1, 1), (1, 5), (2, 4), (3, 7), (10, 6)][choice(5)];
        let [mishmash, inverse, field_inverse] = blooms(hashes, entry_bits);
        let filter = [mishmash, inverse, field_inverse, Filter::Ram, Filter::Ram][choice(5)];
        let width = [3, 4, 7][choice(3)];
        let height = [3, 6][choice(2)];
        let colour = [false, true][choice(2)];
        let pool = [Pool::Min, Pool::Max, Pool::Average][choice(3)];
        let side = [1, 1, 2, 3][choice(4)];
        let classes = [1, 2, 3, 10, 11, 17, 40][choice(7)];
        let is_ram = filter == Filter::Ram;
        let filters = if is_ram { [1, 2, 9, 255, 256][choice(5)] } else { [1, 2, 5][choice(3)] };
        let fan_ins = if is_ram { [1, 2, 4, 6, 8] } else { [1, 7, 28, 65, 84] };
        Self {
            input: InputKind::Picture { width, height, colour },
            pooling: Pooling { pool, side },
            classes,
            filters,
            fan_in: fan_ins[choice(5)],
            filter,
            differences: [false, true][choice(2)],
            conjunctions: [0, 0, 1, 40][choice(4)],
            numbers: [None, None, None, Some(1), Some(4), Some(13), Some(22)][choice(7)]
                .filter(|_| is_ram),
            floor: [false, true][choice(2)],
        }
    }

    /// A wire that may read any of the first `conjunctions`.
    fn wire(&self, conjunctions: usize, rng: &mut ChaCha8Rng) -> Wire {
        let pooled = self.pooling.dimensions(&self.input).iter().product::<usize>() as u32;
        if conjunctions > 0 && rng.random_bool(0.3) {
            return Wire::Conjunction(rng.random_range(..conjunctions as u32));
        }
        let index = rng.random_range(..pooled);
        if self.differences && rng.random_bool(0.5) {
            let threshold = [-255, -254, -127, -1, 0, 1, 128, 255][rng.random_range(..8usize)];
            return Wire::Difference { index, less: rng.random_range(..pooled), threshold };
        }
        let threshold = [0, 1, 64, 128, 128, 200, 255, 256][rng.random_range(..8usize)];
        Wire::Threshold { index, threshold }
    }

    fn numbers(&self, bits: u32, is_full: bool, rng: &mut ChaCha8Rng) -> Numbers {
        let classes = self.classes;
        let spans =
            [0..classes, 0..classes, classes - 1..classes, classes / 3..classes.div_ceil(2)];
        let spans: Vec<_> =
            (0..self.filters).map(|_| spans[rng.random_range(..4usize)].clone()).collect();
        let count = spans.iter().map(Range::len).sum::<usize>() << self.fan_in;
        let most = (1 << bits) - 1;
        let mut number = |_| if is_full { most } else { rng.random_range(..=most) };
        let meaning = if classes == 1 { Meaning::Value } else { Meaning::Logits };
        Numbers {
            entries: (0..count).map(&mut number).collect(),
            biases: (0..classes).map(&mut number).collect(),
            scale: Scale { meaning, unit: 1.0 / f64::from(most), zeros: vec![-1.5; classes] },
            spans,
        }
    }

    pub(crate) fn parts(&self, seed: u64) -> Parts {
        let mut rng = rng(seed);
        let wires = (0..self.filters * self.fan_in).map(|_| self.wire(self.conjunctions, &mut rng));
        let wires = wires.collect();
        let mut literal =
            |earlier| Literal { wire: self.wire(earlier, &mut rng), negated: rng.random() };
        let conjunctions = (0..self.conjunctions).map(|earlier| [earlier; 2].map(&mut literal));
        let mut parts = Parts {
            input: self.input.clone(),
            pooling: self.pooling,
            labels: (0..self.classes).map(|class| format!("class {class}")).collect(),
            filter: self.filter,
            fan_in: self.fan_in,
            wires,
            conjunctions: conjunctions.collect(),
            votes: Votes::Bits(Vec::new()),
        };
        // Full tables give the highest possible score, and a tie between all classes.
        let is_full = seed % 7 == 6;
        let density = if is_full { 1.0 } else { 0.7 };
        let bits = 0..self.filters * parts.entries() * self.classes;
        parts.votes = match self.numbers {
            Some(bits) => Votes::Numbers(self.numbers(bits, is_full, &mut rng)),
            None if self.floor && self.filter == Filter::Ram && self.classes > 1 => {
                let bits = 0..bits.end / self.classes * (self.classes - 1);
                Votes::Floored(pack_votes(bits.map(|_| rng.random_bool(0.5))))
            }
            None => Votes::Bits(pack_votes(bits.map(|_| rng.random_bool(density)))),
        };
        parts
    }

    pub(crate) fn model(&self, seed: u64) -> Model {
        Model::new(self.parts(seed)).unwrap()
    }
}

/// Inputs whose bytes often sit right at a threshold.
pub(crate) fn inputs(model: &Model, count: usize, seed: u64) -> Vec<u8> {
    let mut rng = rng(seed);
    let byte = |_| [0, 1, 127, 128, 255, rng.random(), rng.random()][rng.random_range(..7usize)];
    (0..count * model.input().bytes()).map(byte).collect()
}
