//! Zero knowledge rests on these: with the same random numbers, our bytes are halo2's.

use super::*;
use crate::{
    circuit::Lookup,
    model::{
        Filter,
        tests::{Shape, blooms, inputs},
    },
    verifier::{Count, Requirements, Verifier},
};
use pollster::block_on;
use rand_chacha::rand_core::SeedableRng;

type Output = Vec<(Chunk, Vec<Opening>)>;

/// Two proofs in step, or one fold of three inputs, which needs padding.
fn seeded(prover: &Prover, seed: u64) -> Output {
    let (model, variant) = (prover.circuit().model(), prover.circuit().variant());
    let inputs = inputs(model, if variant.aggregate { 3 } else { 2 }, seed);
    let inputs: Vec<_> = inputs.chunks(model.input().bytes()).collect();
    let place = variant.aggregate.then_some(Job::new([7; 32]).place(0, 1));
    let chunks: Vec<_> = inputs.chunks(if variant.aggregate { 3 } else { 1 }).collect();
    let disclosure =
        Disclosure { message: "seeded".into(), scores: seed.is_multiple_of(2), bound: None };
    block_on(prover.prove_chunks(
        &chunks,
        &disclosure,
        &Setting { place, attestation: None },
        || Ok(ChaCha20Rng::seed_from_u64(seed)),
    ))
    .unwrap()
}

fn assert_matches_halo2(model: &Model, variant: Variant, seed: u64, on_gpu: bool) {
    let prover = |backend, vectors| {
        block_on(Prover::with_vectors(model, variant, backend, vectors)).unwrap()
    };
    let expected = seeded(&prover(Backend::Reference, Vectors::best()), seed);
    for vectors in Vectors::available() {
        assert!(
            seeded(&prover(Backend::Cpu, vectors), seed) == expected,
            "{vectors:?}, {variant}, seed {seed}"
        );
    }
    if on_gpu && cfg!(feature = "gpu") {
        assert!(seeded(&prover(Backend::Gpu, Vectors::best()), seed) == expected, "GPU, {variant}");
    }

    let (verifier, required) = (
        Verifier::new(model),
        Requirements {
            count: Some(Count::Any),
            allow_unsealed: true,
            allow_residue: true,
            ..Default::default()
        },
    );
    for (mut chunk, openings) in expected {
        if variant.aggregate {
            Job::new([7; 32]).sign(&mut chunk);
        }
        let verified = verifier.verify(&chunk.into(), &required).unwrap();
        assert_eq!(openings.len(), if variant.sealed { verified.claims().len() } else { 0 });
        for (index, opening) in openings.iter().enumerate() {
            assert_eq!(verified.open(opening), Ok(index));
        }
    }
}

#[test]
fn built_in_model_vs_halo2() {
    assert_matches_halo2(&Model::digits(), Variant::default(), 0, true);
    assert_matches_halo2(
        &Model::digits(),
        Variant { aggregate: true, ..Variant::default() },
        1,
        false,
    );
}

#[test]
fn every_variant_vs_halo2() {
    let filters = [Filter::Ram].into_iter().chain(blooms(2, 4));
    for (seed, (filter, variant)) in
        filters.flat_map(|f| Variant::all().map(move |v| (f, v))).enumerate()
    {
        assert_matches_halo2(&Shape::small(filter).model(0), variant, seed as u64, seed % 9 == 0);
    }
}

#[test]
fn numbers_vs_halo2() {
    let packed = Variant::all().filter(|variant| variant.lookup == crate::circuit::Lookup::Packed);
    for (seed, (variant, classes)) in (0..).zip(packed.zip([2, 1, 3, 2])) {
        assert_matches_halo2(&Shape::numeric(classes).model(seed), variant, seed, seed == 0);
    }
}

#[test]
fn random_shapes_vs_halo2() {
    for seed in 0..10 {
        assert_matches_halo2(&Shape::random(seed).model(seed), Variant::default(), seed, false);
    }
}

#[test]
fn two_proofs_of_one_input_share_no_commitment() {
    let model = Model::digits();
    let prover = block_on(Prover::new(&model, Variant::default(), Backend::Cpu)).unwrap();
    let input = inputs(&model, 1, 0);
    let proved = block_on(prover.prove_each(&[&input, &input], &Disclosure::default())).unwrap();
    let elements =
        |proved: &Proved| proved.proof.chunks()[0].transcript.as_chunks::<32>().0.to_vec();
    let first = elements(&proved[0]);
    assert!(elements(&proved[1]).iter().all(|element| !first.contains(element)));
}

#[test]
fn length_depends_on_neither_input_nor_class() {
    let model = Shape { classes: 200, ..Shape::small(Filter::Ram) }.model(0);
    let prover = block_on(Prover::new(&model, Variant::default(), Backend::Cpu)).unwrap();
    let inputs = inputs(&model, 12, 0);
    let inputs: Vec<_> = inputs.chunks(model.input().bytes()).collect();
    let mut proved = block_on(prover.prove_each(&inputs, &Disclosure::default())).unwrap();
    assert!(proved.iter().any(|other| other.class != proved[0].class));
    proved[0].proof.chunks_mut()[0].statement.claims[0].class = Some(199);
    assert!(
        proved.iter().all(|other| other.proof.to_bytes().len() == proved[0].proof.to_bytes().len())
    );
}

#[test]
fn bad_requests_are_errors() {
    let model = Shape::small(Filter::Ram).model(0);
    let variant = Variant { lookup: Lookup::Packed, ..Variant::default() };
    let prover = block_on(Prover::new(&model, variant, Backend::Cpu)).unwrap();
    let (plain, long) = (
        Disclosure::default(),
        Disclosure { message: "x".repeat(1025), scores: false, bound: None },
    );
    assert!(matches!(block_on(prover.prove(&[0; 7], &plain)), Err(ProveError::Input(_))));
    assert!(matches!(block_on(prover.prove(&[0; 8], &long)), Err(ProveError::LongMessage(1025))));
    let job = Job::new([0; 32]);
    assert!(matches!(
        block_on(prover.prove_chunk(&[&[0; 8]], &plain, &job, (0, 1))),
        Err(ProveError::WrongVariant)
    ));
    assert!(block_on(prover.prove_each(&[], &plain)).unwrap().is_empty());
}

#[cfg(feature = "gpu")]
#[test]
fn gpu_round_trips_are_few_and_shared_by_a_batch() {
    let model = Model::digits();
    let prover = block_on(Prover::new(&model, Variant::default(), Backend::Gpu)).unwrap();
    let engine::Kind::Ours { gpu: Some(table), .. } = &prover.engine.kind else {
        panic!("not on the GPU")
    };
    seeded(&prover, 0);
    // Advice, products, quotient, multi-opening, and ten halvings.
    let dispatches = table.gpu().round_trips.lock().unwrap().clone();
    assert_eq!(dispatches.len(), 14);
    assert!(dispatches.iter().sum::<usize>() <= 14 * 9, "{dispatches:?}");
}

#[cfg(feature = "gpu")]
#[test]
fn auto_never_tries_a_software_adapter() {
    let prover = block_on(Prover::new(&Model::digits(), Variant::default(), Backend::Cpu)).unwrap();
    let is_software = block_on(crate::compute::Gpu::request(true)).unwrap().is_software();
    // Software would lose the race anyway, so the test is that it never enters.
    assert_eq!(block_on(prover.contender()).is_none(), is_software);
}

#[cfg(feature = "gpu")]
#[test]
fn a_trial_that_has_lost_is_dropped() {
    let model = Shape::small(Filter::Ram).model(0);
    let prover = block_on(Prover::new(&model, Variant::default(), Backend::Gpu)).unwrap();
    let engine::Kind::Ours { gpu: Some(table), .. } = &prover.engine.kind else {
        panic!("not on the GPU")
    };
    let blank = prover.blank_input();
    assert!(!block_on(prover.beats(Duration::ZERO, &[&blank])));
    assert_eq!(table.gpu().round_trips.lock().unwrap().len(), 1, "only the warm-up");
    assert!(block_on(prover.beats(Duration::from_secs(3600), &[&blank])));
}
