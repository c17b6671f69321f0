//! What is a model, and what is not.

use super::*;
use crate::format::{Stored, v2};

#[test]
fn a_file_round_trips_and_no_part_of_it_is_a_model() {
    let bloom = Shape::small(blooms(2, 4)[0]);
    let with_differences = Shape { differences: true, ..bloom.clone() };
    let odd_bits = Shape { fan_in: 1, numbers: Some(27), ..Shape::numeric(1) };
    for (shape, version) in
        [(bloom, 1), (with_differences, 2), (Shape::numeric(3), 2), (odd_bits, 2)]
    {
        let model = shape.model(0);
        let bytes = model.to_bytes();
        assert_eq!(bytes[4], version);
        assert_eq!(Model::from_bytes(&bytes).unwrap().parts(), model.parts());
        for length in 0..bytes.len() {
            assert!(Model::from_bytes(&bytes[..length]).is_err(), "{length} bytes");
        }
        assert!(Model::from_bytes(&[&bytes[..], &[0]].concat()).is_err());
    }
}

#[test]
fn a_changed_file_is_refused_or_is_another_model() {
    let bytes = Shape::numeric(2).model(0).to_bytes();
    for at in 0..8 * bytes.len() {
        let mut changed = bytes.clone();
        changed[at / 8] ^= 1 << (at % 8);
        if let Ok(model) = Model::from_bytes(&changed) {
            assert_eq!(model.to_bytes(), changed);
            model.predict(&vec![7; model.input().bytes()]).unwrap();
        }
    }
}

#[test]
fn what_version_1_can_hold_is_refused_in_version_2() {
    let bytes = Shape { conjunctions: 1, ..Shape::small(Filter::Ram) }.model(0).to_bytes();
    let mut stored = v2::Model::decode(&bytes).unwrap();
    stored.conjunctions.clear();
    stored.wires.fill_with(|| Wire::NEVER.into());
    assert!(Model::from_bytes(&stored.encode()).unwrap_err().to_string().contains("damaged"));
}

#[test]
fn invalid_numbers_are_refused_with_their_cause() {
    type Change = fn(&mut Numbers);
    let cases: [(&str, Change); 8] = [
        ("no class", |numbers| numbers.spans[0] = 2..4),
        ("no class", |numbers| numbers.spans[0] = 1..1),
        ("do not match", |numbers| numbers.entries.push(0)),
        ("do not match", |numbers| numbers.biases.push(0)),
        ("31 bits", |numbers| numbers.biases.fill((1 << 31) - 1)),
        ("out of range", |numbers| numbers.scale.unit = f64::NAN),
        ("out of range", |numbers| numbers.scale.unit = 1e-13),
        ("one label", |numbers| numbers.scale.meaning = Meaning::Value),
    ];
    for (cause, change) in cases {
        let mut parts = Shape::numeric(3).parts(0);
        let Votes::Numbers(numbers) = &mut parts.votes else { panic!() };
        change(numbers);
        let error = Model::new(parts).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn invalid_parts_are_refused_with_their_cause() {
    let bloom = |hash| Filter::Bloom(Bloom { hash, hashes: 2, entry_bits: 4 });
    let difference = |less, threshold| Wire::Difference { index: 0, less, threshold };
    let itself = Literal { wire: Wire::Conjunction(0), negated: false };
    type Change<'a> = &'a dyn Fn(&mut Parts);
    let cases: [(&str, Change); 15] = [
        ("0 classes", &|parts| parts.labels.clear()),
        ("same name", &|parts| parts.labels[1] = parts.labels[0].clone()),
        ("0 inputs", &|parts| parts.fan_in = 0),
        ("lacks some wires", &|parts| _ = parts.wires.pop()),
        ("past the input", &|parts| parts.wires[0] = Wire::Threshold { index: 8, threshold: 1 }),
        ("past the input", &|parts| parts.wires[0] = difference(8, 0)),
        ("past ±255", &|parts| parts.wires[0] = difference(1, -256)),
        ("before it is made", &|parts| parts.wires[0] = itself.wire),
        ("before it is made", &|parts| parts.conjunctions = vec![[itself; 2]]),
        ("cannot hold numbers", &|parts| parts.votes = Shape::numeric(3).parts(0).votes),
        ("above 256", &|parts| parts.wires[0] = Wire::Threshold { index: 0, threshold: 257 }),
        ("do not match", &|parts| parts.votes = Votes::Bits(vec![0])),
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
    assert!(Model::digits().table_bytes() <= 80 * 1024);
}
