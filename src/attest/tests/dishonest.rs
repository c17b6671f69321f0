//! A holder with a true credential, and a prover that skips our own checks.

use super::*;
use crate::{
    field::Fp,
    input::InputKind,
    proof::{Chunk, Scope},
    proof_system::params,
    prover::{self, Setting, fresh_rng},
};
use ff::{Field, PrimeField};
use group::GroupEncoding;
use pollster::block_on;

fn random(count: usize) -> Vec<Fp> {
    let mut rng = fresh_rng().unwrap();
    (0..count).map(|_| Fp::random(&mut rng)).collect()
}

/// A true halo2 proof about any input that carries any attestation, and its seal's blinding.
fn untied(model: &Model, variant: Variant, input: &[u8], setting: &Setting) -> (Chunk, Vec<Fp>) {
    let prover = block_on(prover::Prover::new(model, variant, Backend::Cpu)).unwrap();
    let proved =
        block_on(prover.prove_chunks(&[&[input]], &Disclosure::default(), setting, fresh_rng));
    let (chunk, openings) = proved.unwrap().remove(0);
    (chunk, openings.first().and_then(|opening| opening.blinding()).unwrap_or_default())
}

impl Scene {
    fn layout(&self) -> Layout {
        self.prover.circuit().layout()
    }

    fn attestation(&self) -> (Attestation, Fp) {
        self.credential.attestation(&self.model, self.layout().k).unwrap()
    }

    /// Follows the protocol, but for this input and attestation, whatever was signed.
    fn forge(&self, input: &[u8], (attestation, blind): (Attestation, Fp)) -> Chunk {
        let setting = Setting { place: None, attestation: Some(attestation) };
        let (mut chunk, mut difference) = untied(&self.model, Variant::default(), input, &setting);
        *difference.last_mut().unwrap() -= blind;
        chunk.tie = Some(Tie::new(&chunk, self.layout(), &difference, &random(difference.len())));
        chunk
    }

    fn rejection(&self, chunk: Chunk) -> Option<Rejection> {
        self.verify(&chunk.into()).err()
    }
}

#[test]
fn no_byte_of_the_input_can_be_changed() {
    let scene = Scene::new(small(0));
    let input = &scene.credential.input;
    assert_eq!(scene.rejection(scene.forge(input, scene.attestation())), None);
    for at in [0, input.len() / 2, input.len() - 1] {
        let mut changed = input.clone();
        changed[at] ^= 1;
        let forged = scene.forge(&changed, scene.attestation());
        assert_eq!(scene.rejection(forged), Some(Rejection::Untied));
    }
}

#[test]
fn a_signature_cannot_be_moved_to_another_model() {
    let signed = Scene::new(small(0));
    let mut other = Scene::new(small(1));
    assert_eq!(other.layout(), signed.layout());
    let forged = other.forge(&signed.credential.input, signed.attestation());
    other.secret = signed.secret;
    let verdict = other.verifier.verify(&forged.into(), &other.required());
    assert_eq!(verdict.err(), Some(Rejection::FalseSignature));
}

#[test]
fn a_signature_cannot_be_moved_to_other_terms_or_another_commitment() {
    let scene = Scene::new(small(0));
    let k = scene.layout().k;
    let input = inputs(&scene.model, 1, 1);
    let own = Attester::new(&scene.model, &IssuerSecret::generate().unwrap()).unwrap();
    let (own, own_blind) =
        own.attest(&input, "Ada", None).unwrap().attestation(&scene.model, k).unwrap();
    let (true_one, blind) = scene.attestation();
    let with_terms = |terms| (Attestation { terms, ..true_one.clone() }, blind);
    let terms = || true_one.terms.clone();

    let signed = &scene.credential.input;
    for forged in [
        scene.forge(signed, with_terms(Terms { subject: "Bob".into(), ..terms() })),
        scene.forge(signed, with_terms(Terms { expires: None, ..terms() })),
        scene.forge(
            &input,
            (Attestation { commitment: own.commitment, ..true_one.clone() }, own_blind),
        ),
        scene.forge(
            &input,
            (
                Attestation { terms: Terms { issuer: scene.secret.key(), ..own.terms }, ..own },
                own_blind,
            ),
        ),
    ] {
        assert_eq!(scene.rejection(forged), Some(Rejection::FalseSignature));
    }
}

#[test]
fn a_signature_for_another_size_of_circuit_or_way_of_reading_does_not_count() {
    let scene = Scene::new(small(0));
    let scope = Scope::of(&scene.model, scene.layout().k);
    let reading = InputKind::Picture { width: 1, height: 1, colour: true }.digest();
    for scope in [Scope { k: scope.k + 1, ..scope }, Scope { reading, ..scope }] {
        let (mut attestation, blind) = scene.attestation();
        attestation.signature =
            scene.secret.sign(&attestation.terms.message(scope, attestation.commitment));
        let forged = scene.forge(&scene.credential.input, (attestation, blind));
        assert_eq!(scene.rejection(forged), Some(Rejection::FalseSignature));
    }
}

#[test]
fn an_attestation_or_a_tie_cannot_be_moved_to_another_proof() {
    let scene = Scene::new(small(0));
    let input = &scene.credential.input;
    let [first, second] = [0, 1].map(|_| scene.forge(input, scene.attestation()));
    let with_other_tie = Chunk { tie: second.tie, ..first.clone() };
    assert_eq!(scene.rejection(with_other_tie), Some(Rejection::Untied));
    assert_eq!(scene.rejection(Chunk { tie: None, ..first.clone() }), Some(Rejection::Untied));

    // Even with a true tie, halo2's proof is of a statement that lacks the attestation.
    let (mut plain, mut difference) =
        untied(&scene.model, Variant::default(), input, &Setting::default());
    plain.statement = first.statement;
    *difference.last_mut().unwrap() -= scene.attestation().1;
    plain.tie = Some(Tie::new(&plain, scene.layout(), &difference, &random(difference.len())));
    assert_eq!(scene.rejection(plain), Some(Rejection::False));
}

/// Whoever knows a seal's blinding can make a tie, but can lend none to another statement.
#[test]
fn a_tie_covers_the_statement_and_the_whole_transcript() {
    let scene = Scene::new(small(0));
    let chunk = scene.forge(&scene.credential.input, scene.attestation());
    let holds = |chunk: &Chunk| {
        chunk.tie.as_ref().unwrap().holds(chunk, scene.layout(), &scene.attestation().0.commitment)
    };
    let [mut other_message, mut other_end] = [chunk.clone(), chunk.clone()];
    other_message.statement.message = "!".into();
    *other_end.transcript.last_mut().unwrap() ^= 1;
    assert_eq!([chunk, other_message, other_end].each_ref().map(holds), [true, false, false]);
}

/// The issuer is made to sign a column that differs from the seal's in one row, so that halo2's
/// proof is true and only the tie's choice of bases can tell.
#[test]
fn a_change_can_hide_in_no_row_but_a_blinding_row() {
    let scene = Scene::new(small(0));
    let layout = scene.layout();
    let input = &scene.credential.input;
    let last_usable = layout.usable_rows() - 1;
    for row in [0, input.len(), last_usable, last_usable + 1] {
        let (mut attestation, blind) = scene.attestation();
        let point = halo2_proofs::pasta::EqAffine::from_bytes(&attestation.commitment).unwrap();
        attestation.commitment = (point - params::bases(layout.k, row..row + 1)[0]).to_bytes();
        let message =
            attestation.terms.message(Scope::of(&scene.model, layout.k), attestation.commitment);
        attestation.signature = scene.secret.sign(&message);

        let setting = Setting { place: None, attestation: Some(attestation.clone()) };
        let (mut chunk, mut difference) = untied(&scene.model, Variant::default(), input, &setting);
        *difference.last_mut().unwrap() -= blind;
        let mut claimed = layout;
        if row > last_usable {
            difference[0] += Fp::ONE;
        } else if row == last_usable {
            // A true tie for a layout with one more blinding row.
            claimed.memory = Memory::Table { words: 3 };
            difference.insert(0, Fp::ONE);
        }
        let tie = Tie::new(&chunk, claimed, &difference, &random(difference.len()));
        assert_eq!(tie.holds(&chunk, claimed, &attestation.commitment), row >= last_usable);
        chunk.tie = Some(tie);
        assert_eq!(scene.rejection(chunk), (row <= last_usable).then_some(Rejection::Untied));
    }
}

#[test]
fn a_tie_cannot_be_simulated() {
    let scene = Scene::new(small(0));
    let mut forged = scene.forge(&inputs(&scene.model, 1, 1), scene.attestation());
    let honest = forged.tie.clone().unwrap();
    // With the challenge known first, any response has a commitment that fits.
    let count = honest.elements.len();
    for response in [random(count), vec![Fp::ZERO; count], Vec::new()] {
        for challenge in [honest.challenge, [0; 16]] {
            forged.tie =
                Some(Tie { challenge, elements: response.iter().map(Fp::to_repr).collect() });
            assert_eq!(scene.rejection(forged.clone()), Some(Rejection::Untied));
        }
    }
}

#[test]
fn a_halved_tie_holds_only_as_it_was_made() {
    let scene = Scene::new(small(0));
    let mut chunk = scene.forge(&scene.credential.input, scene.attestation());
    let identity = [0; 32];
    for words in 1..=32 {
        let layout = Layout { memory: Memory::Table { words }, ..scene.layout() };
        let bases = params::bases(layout.k, layout.usable_rows()..layout.rows());
        let difference = random(bases.len());
        chunk.transcript[..32].copy_from_slice(&params::combine(&difference, &bases).to_bytes());
        let tie = Tie::new(&chunk, layout, &difference, &random(bases.len()));
        assert!(tie.holds(&chunk, layout, &identity));
        assert!(tie.elements.len() <= if words <= 19 { 9 } else { 11 });

        for at in 0..tie.elements.len() {
            let mut changed = tie.clone();
            // This is the negative of a point, and a scalar stays one if its low bit flips.
            let is_point = at < 2 && bases.len() > 9;
            changed.elements[at][if is_point { 31 } else { 0 }] ^= if is_point { 0x80 } else { 1 };
            assert!(!changed.holds(&chunk, layout, &identity));
        }
        let longer = Tie { elements: [tie.elements.clone(), vec![identity]].concat(), ..tie };
        assert!(!longer.holds(&chunk, layout, &identity));
    }
}

#[test]
fn only_a_sealed_single_proof_can_be_attested() {
    let scene = Scene::new(small(0));
    let attestation = Some(scene.attestation().0);
    let required = Requirements { allow_unsealed: true, ..scene.required() };
    let job = crate::proof::Job::new([1; 32]);
    for (variant, place) in [
        (Variant { sealed: false, ..Variant::default() }, None),
        (Variant { aggregate: true, ..Variant::default() }, Some(job.place(0, 1))),
    ] {
        let setting = Setting { place, attestation: attestation.clone() };
        let (chunk, _) = untied(&scene.model, variant, &scene.credential.input, &setting);
        assert_eq!(
            scene.verifier.verify(&chunk.into(), &required).err(),
            Some(Rejection::Malformed)
        );
    }
}

#[test]
fn changing_any_byte_outside_halo2s_transcript_gets_a_proof_rejected() {
    let scene = Scene::new(small(0));
    let proof = scene.prove(&scene.credential);
    let bytes = proof.to_bytes();
    let transcript = &proof.chunks()[0].transcript;
    let start = bytes.windows(32).position(|window| window == &transcript[..32]).unwrap();
    for at in (0..start).chain(start + transcript.len()..bytes.len()) {
        let mut changed = bytes.clone();
        changed[at] ^= 1;
        // Even a verifier that trusts nobody must not report a signature that is false.
        let verify = |proof| scene.verifier.verify(&proof, &Requirements::default());
        assert!(!Proof::from_bytes(&changed).is_ok_and(|proof| verify(proof).is_ok()), "{at}");
    }
}
