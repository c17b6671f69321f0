//! What the verifier does with a fold's bytes. `prover::fold::tests` has the dishonest provers.

use super::*;
use crate::{field::Fp, model::tests::blooms, proof::Place};

/// Whether halo2 accepts a fold, whatever statement its instances came from.
pub(crate) fn accepts(
    verifier: &Verifier,
    variant: Variant,
    instances: &[Vec<Fp>],
    transcript: &[u8],
) -> bool {
    let admitted = Admitted {
        chunks: Cow::Borrowed(&[]),
        layout: verifier.keys.layout(variant).unwrap(),
        key: verifier.keys.finishing_key(variant).unwrap(),
        readout: verifier.readout.clone(),
        scope: None,
    };
    admitted.is_true_fold(instances, transcript)
}

const JOB: [u8; 32] = [5; 32];

fn variant() -> Variant {
    Variant { aggregate: true, ..Variant::default() }
}

fn models() -> [Model; 2] {
    [small(), Shape::small(blooms(2, 4)[0]).model(0)]
}

fn folded(prover: &Prover, count: usize) -> (Chunk, Vec<Opening>) {
    let model = prover.circuit().model();
    let inputs = inputs(model, count, 3);
    let inputs: Vec<_> = inputs.chunks(model.input().bytes()).collect();
    block_on(prover.prove_chunk(&inputs, &Disclosure::default(), &Job::new(JOB), (0, 1))).unwrap()
}

/// The job signs whatever a cheat makes, since a cheat has its secret.
fn check_signed(verifier: &Verifier, mut chunk: Chunk) -> Result<Verified, Rejection> {
    Job::new(JOB).sign(&mut chunk);
    verifier.verify(&chunk.into(), &Requirements { count: Some(Count::Any), ..Default::default() })
}

#[test]
fn any_number_of_inputs_fold_and_each_opens_by_model_or_key() {
    for model in models() {
        let prover = prover(&model, variant());
        let key = Key::new(&model, &[variant()]).unwrap();
        let verifiers = [Verifier::new(&model), Verifier::from_key(key)];
        for (count, verifier) in [1, 2, 3, 5, 6, 17, 256].into_iter().zip(verifiers.iter().cycle())
        {
            let (chunk, openings) = folded(&prover, count);
            let read = Proof::from_bytes(&chunk.to_bytes()).unwrap();
            assert_eq!(read.chunks(), std::slice::from_ref(&chunk));
            let verified = check_signed(verifier, chunk).unwrap();
            assert_eq!(openings.len(), count);
            for (index, opening) in openings.iter().enumerate() {
                assert_eq!(verified.open(opening), Ok(index));
            }
        }
    }
}

#[test]
fn no_element_can_be_changed_or_swapped() {
    for model in models() {
        let verifier = Verifier::new(&model);
        let (chunk, _) = folded(&prover(&model, variant()), 3);
        assert!(check_signed(&verifier, chunk.clone()).is_ok());
        let elements = chunk.transcript.len() / 32;
        (0..elements).into_par_iter().for_each(|at| {
            let [mut negated, mut swapped] = [chunk.clone(), chunk.clone()];
            negated.transcript[32 * at + 31] ^= 0x80;
            swapped.transcript.as_chunks_mut::<32>().0.swap(at, (at + 1) % elements);
            for changed in [negated, swapped] {
                assert_eq!(check_signed(&verifier, changed).err(), Some(Rejection::False), "{at}");
            }
        });
    }
}

#[test]
fn claims_are_bound_to_their_inputs() {
    let verifier = Verifier::new(&small());
    let (chunk, _) = folded(&prover(&small(), variant()), 3);
    for place in 0..3 {
        let mut changed = chunk.clone();
        let class = &mut changed.statement.claims[place].class;
        *class = class.map(|class| (class + 1) % 3);
        assert_eq!(check_signed(&verifier, changed).err(), Some(Rejection::False));
    }
    let mut longer = chunk.clone();
    longer.transcript.extend([0; 32]);
    let mut unfolded = chunk.clone();
    unfolded.statement.place =
        chunk.statement.place.map(|place| Place { is_folded: false, ..place });
    let mut padded = chunk;
    padded.statement.claims.push(padded.statement.claims[2].clone());
    for changed in [longer, unfolded, padded] {
        assert_eq!(check_signed(&verifier, changed).err(), Some(Rejection::Malformed));
    }
}

#[test]
fn the_identity_is_no_commitment() {
    let prover = prover(&small(), variant());
    let (mut chunk, _) = folded(&prover, 2);
    let instances = chunk.statement.instances(small().readout());
    let finish =
        |bytes: &[u8]| fold::finish(prover.circuit().layout(), Fp::one(), &instances, bytes);
    assert!(finish(&chunk.transcript).is_some());
    chunk.transcript[..32].fill(0);
    assert!(finish(&chunk.transcript).is_none());
}

#[test]
fn a_key_that_is_not_its_own_hash_finishes_no_fold() {
    let (chunk, _) = folded(&prover(&small(), variant()), 2);
    let mut key = Key::new(&small(), &[variant()]).unwrap().to_bytes();
    *key.last_mut().unwrap() ^= 1;
    let verifier = Verifier::from_key(Key::from_bytes(&key).unwrap());
    assert_eq!(check_signed(&verifier, chunk).err(), Some(Rejection::DamagedKey));
}
