//! Random models for every module's tests, and inference against its plain definition.

use super::*;
use proptest::{
    arbitrary::any,
    prop_assert_eq, proptest,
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
        Self { input: grey(4, 2), pooling: Pooling::NONE, classes: 3, filters: 3, fan_in, filter }
    }

    /// One of [`Self::any`], for a test that wants only a few.
    #[cfg(feature = "prover")]
    pub(crate) fn random(seed: u64) -> Self {
        let mut rng = rng(seed);
        Self::choose(|options| rng.random_range(..options))
    }

    /// A shape that fails a test shrinks towards the first option of each choice.
    pub(crate) fn any() -> impl Strategy<Value = Self> {
        any::<[Index; 10]>().prop_map(|choices| {
            let mut choices = choices.into_iter();
            Self::choose(|options| choices.next().expect("there are ten choices").index(options))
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
        }
    }

    pub(crate) fn parts(&self, seed: u64) -> Parts {
        let mut rng = rng(seed);
        let pooled: usize = self.pooling.dimensions(&self.input).iter().product();
        let wire = |_| Wire {
            index: rng.random_range(..pooled as u32),
            threshold: [0, 1, 64, 128, 128, 200, 255, 256][rng.random_range(..8usize)],
        };
        let mut parts = Parts {
            input: self.input.clone(),
            pooling: self.pooling,
            labels: (0..self.classes).map(|class| format!("class {class}")).collect(),
            filter: self.filter,
            fan_in: self.fan_in,
            wires: (0..self.filters * self.fan_in).map(wire).collect(),
            votes: Vec::new(),
        };
        // Full tables give the highest possible score, and a tie between all classes.
        let density = if seed % 7 == 6 { 1.0 } else { 0.7 };
        let bits = 0..self.filters * parts.entries() * self.classes;
        parts.votes = pack_votes(bits.map(|_| rng.random_bool(density)));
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

fn plain_pooled(parts: &Parts, input: &[u8], index: usize) -> usize {
    let [width, _, channels] = parts.input.dimensions();
    let side = parts.pooling.side;
    let x = index / channels % (width / side);
    let y = index / channels / (width / side);
    let mut window = Vec::new();
    for row in y * side..(y + 1) * side {
        for column in x * side..(x + 1) * side {
            window.push(usize::from(input[(row * width + column) * channels + index % channels]));
        }
    }
    match parts.pooling.pool {
        Pool::Min => window.into_iter().min().unwrap(),
        Pool::Max => window.into_iter().max().unwrap(),
        Pool::Average => window.into_iter().sum::<usize>() / (side * side),
    }
}

fn plain_scores(parts: &Parts, input: &[u8]) -> Vec<u32> {
    let pooled = |index| plain_pooled(parts, input, index);
    let mut scores = vec![0; parts.labels.len()];
    for (filter, wires) in parts.wires.chunks(parts.fan_in).enumerate() {
        let bit = |wire: &Wire| u128::from(pooled(wire.index as usize) >= wire.threshold.into());
        let x = wires.iter().rev().fold(0, |x, wire| 2 * x + bit(wire));
        let entries: Vec<_> = match parts.filter {
            Filter::Ram => vec![x as usize],
            Filter::Bloom(bloom) => bloom.entries(x).collect(),
        };
        for (class, score) in scores.iter_mut().enumerate() {
            let votes = |&entry: &usize| {
                let at = (filter * parts.entries() + entry) * parts.labels.len() + class;
                parts.votes[at / 8] >> (at % 8) & 1 == 1
            };
            *score += u32::from(entries.iter().all(votes));
        }
    }
    scores
}

proptest! {
    #![proptest_config(cases(100))]

    /// The counts reach into a third block, and end both on and off whole squares of samples.
    #[test]
    fn batch_inference_vs_plain(shape in Shape::any(), seed: u64, count in 1..140usize) {
        let model = shape.model(seed);
        let inputs = inputs(&model, count, seed);
        let each_input = inputs.chunks(model.input().bytes());
        let plain = each_input.flat_map(|input| plain_scores(model.parts(), input));
        prop_assert_eq!(model.scores(&inputs).unwrap(), plain.collect::<Vec<_>>());
    }
}

#[test]
fn hashes_are_what_they_are_called() {
    let modulus = Hash::modulus_for(52);
    let p = u128::from(modulus);
    let field = crate::field::from_u128;
    for x in [1, 2, p - 1, p + 1, (1 << 84) - 1] {
        assert_eq!(
            Hash::MishMash { modulus }.in_field(x),
            field(x % p * (x % p) % p * (x % p) % p)
        );
        let inverse = crate::field::words(Hash::Inverse { modulus }.in_field(x))[0];
        assert_eq!(u128::from(inverse) * (x % p) % p, 1);
        assert_eq!(Hash::FieldInverse.in_field(x) * field(x), field(1));
    }
    assert_eq!(Hash::Inverse { modulus }.in_field(3 * p), field(0));
    assert_eq!(Hash::FieldInverse.in_field(0), field(0));
}

#[test]
fn ties_go_to_the_lowest_class() {
    assert_eq!([[5, 5, 5], [1, 5, 5], [1, 2, 5]].map(|scores| winner(&scores)), [0, 1, 2]);
}

#[test]
fn a_file_round_trips_and_no_part_of_it_is_a_model() {
    let model = Shape::small(blooms(2, 4)[0]).model(0);
    let bytes = model.to_bytes();
    assert_eq!(Model::from_bytes(&bytes).unwrap().parts(), model.parts());
    for length in 0..bytes.len() {
        assert!(Model::from_bytes(&bytes[..length]).is_err(), "{length} bytes");
    }
    assert!(Model::from_bytes(&[&bytes[..], &[0]].concat()).is_err());
}

#[test]
fn invalid_parts_are_refused_with_their_cause() {
    let bloom = |hash| Filter::Bloom(Bloom { hash, hashes: 2, entry_bits: 4 });
    type Change<'a> = &'a dyn Fn(&mut Parts);
    let cases: [(&str, Change); 10] = [
        ("0 classes", &|parts| parts.labels.clear()),
        ("same name", &|parts| parts.labels[1] = parts.labels[0].clone()),
        ("0 inputs", &|parts| parts.fan_in = 0),
        ("lacks some wires", &|parts| _ = parts.wires.pop()),
        ("past the input", &|parts| parts.wires[0].index = 8),
        ("above 256", &|parts| parts.wires[0].threshold = 257),
        ("do not match", &|parts| parts.votes.push(0)),
        ("pooling window", &|parts| parts.pooling.side = 0),
        ("not between", &|parts| parts.filter = bloom(Hash::MishMash { modulus: 512 })),
        ("prime modulus", &|parts| parts.filter = bloom(Hash::Inverse { modulus: 259 })),
    ];
    for (cause, change) in cases {
        let mut parts = Shape::small(blooms(2, 4)[0]).parts(0);
        change(&mut parts);
        let error = Model::new(parts).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_built_in_tables_fit_80_kib() {
    assert!(Model::digits().parts().votes.len() <= 80 * 1024);
}
