mod dishonest;

use super::*;
use crate::{
    Disclosure, Key, Model, Proof, Prover, Requirements, Verifier,
    circuit::{Layout, Lookup, Memory, Variant},
    model::{
        Filter,
        tests::{Shape, blooms, inputs},
    },
    proof::{
        Attestation, MAX_SUBJECT_BYTES, Terms, Tie,
        link::{self, Link},
    },
    prover::{Backend, ProveError},
    verifier::{Rejection, Verified},
};
use std::collections::HashSet;

fn small(seed: u64) -> Model {
    Shape::small(Filter::Ram).model(seed)
}

/// An issuer, and a credential of theirs about Ada.
struct Scene {
    model: Model,
    secret: IssuerSecret,
    credential: Credential,
    prover: Prover,
    verifier: Verifier,
}

impl Scene {
    fn new(model: Model) -> Self {
        let secret = IssuerSecret::generate().unwrap();
        let attester = Attester::new(&model, &secret).unwrap();
        let expires = "2999-12-31".parse().ok();
        let credential = attester.attest(&inputs(&model, 1, 0), "Ada", expires).unwrap();
        let prover = Prover::new(&model).unwrap();
        Self { verifier: Verifier::new(&model), model, secret, credential, prover }
    }

    fn prove(&self, credential: &Credential) -> Proof {
        self.prover.prove_attested(credential, &Disclosure::default()).unwrap().proof
    }

    fn required(&self) -> Requirements {
        let trust = Trust { issuers: vec![self.secret.issuer("bank")], subject: None };
        Requirements { trust: Some(trust), ..Default::default() }
    }

    /// Alone and among true proofs, which must come to the same.
    fn verify(&self, proof: &Proof) -> Result<Verified, Rejection> {
        let alone = self.verifier.verify(proof, &self.required());
        #[cfg(feature = "batch")]
        {
            let honest = self.prove(&self.credential);
            let batch = self.verifier.verify_batch([&honest, proof, &honest], &self.required());
            assert_eq!(batch[1].as_ref().err(), alone.as_ref().err());
            assert!(batch[0].is_ok() && batch[2].is_ok());
        }
        alone
    }
}

#[test]
fn each_kind_of_circuit_proves_a_credential_in_450_more_bytes() {
    let models = [small(0), Shape::small(blooms(2, 6)[0]).model(0), Model::digits()];
    for scene in models.map(Scene::new) {
        let credential = Credential::from_bytes(&scene.credential.to_bytes()).unwrap();
        let input = credential.checked_input(&scene.model).unwrap();
        let proved = scene.prover.prove_attested(&credential, &Disclosure::default()).unwrap();
        let plain = scene.prover.prove(input, &Disclosure::default()).unwrap().proof;
        assert!(proved.proof.to_bytes().len() <= plain.to_bytes().len() + 450);

        let [link, plain_link] = [&proved.proof, &plain].map(|proof| link::to_proof("", proof));
        assert!(link.len() <= plain_link.len() + 600);
        for proof in [&proved.proof, &Link::parse(link).unwrap().proof] {
            let verified = scene.verify(&Proof::from_bytes(&proof.to_bytes()).unwrap()).unwrap();
            assert_eq!(verified.voucher().unwrap().name, "bank");
            assert_eq!(verified.signed().unwrap().subject, "Ada");
            assert_eq!(verified.open(proved.opening.as_ref().unwrap()), Ok(0));
        }
    }
}

#[test]
fn a_credential_covers_square_root_tables_but_no_unsealed_proof() {
    let scene = Scene::new(small(0));
    let prove = |variant| {
        let prover = Prover::with(&scene.model, variant, Backend::Cpu).unwrap();
        prover.prove_attested(&scene.credential, &Disclosure::default())
    };
    let residue = prove(Variant { lookup: Lookup::Residue, ..Variant::default() }).unwrap();
    let required = Requirements { allow_residue: true, ..scene.required() };
    assert!(scene.verifier.verify(&residue.proof, &required).is_ok());

    let unsealed = prove(Variant { sealed: false, ..Variant::default() });
    assert!(matches!(unsealed, Err(ProveError::Credential(AttestError::Unsealed))));
}

#[test]
fn a_key_alone_attests_and_verifies() {
    let scene = Scene::new(small(0));
    let key = Key::covering(&scene.model, Variant::default()).unwrap();
    let attester = Attester::from_key(&key, &scene.secret).unwrap();
    let credential = attester.attest(&inputs(&scene.model, 1, 5), "", None).unwrap();
    assert!(Verifier::from_key(key).verify(&scene.prove(&credential), &scene.required()).is_ok());
}

#[test]
fn the_verifier_chooses_the_issuer_and_the_subject() {
    let scene = Scene::new(small(0));
    let input = inputs(&scene.model, 1, 0);
    let attest = |secret, expires: &str| {
        let attester = Attester::new(&scene.model, secret).unwrap();
        scene.prove(&attester.attest(&input, "Ada", expires.parse().ok()).unwrap())
    };
    let distrust = |proof: &Proof| match scene.verify(proof) {
        Err(Rejection::NotVouched(distrust)) => distrust,
        other => panic!("{other:?}"),
    };
    let stranger = IssuerSecret::generate().unwrap();
    let plain = scene.prover.prove(&input, &Disclosure::default()).unwrap().proof;
    assert_eq!(distrust(&plain), Distrust::Unattested);
    assert_eq!(distrust(&attest(&stranger, "")), Distrust::OtherIssuer);
    assert_eq!(distrust(&attest(&scene.secret, "2020-01-01")), Distrust::Expired);

    let proof = scene.prove(&scene.credential);
    let judge = |issuers, subject: &str| {
        let trust = Some(Trust { issuers, subject: Some(subject.into()) });
        scene.verifier.verify(&proof, &Requirements { trust, ..Default::default() }).err()
    };
    let both = vec![stranger.issuer("bank"), scene.secret.issuer("other")];
    assert_eq!(judge(both.clone(), "Ada"), None);
    assert_eq!(judge(both, "Ad"), Some(Distrust::OtherSubject.into()));
    assert_eq!(judge(Vec::new(), "Ada"), Some(Distrust::OtherIssuer.into()));

    let untrusted = scene.verifier.verify(&proof, &Requirements::default()).unwrap();
    assert!(untrusted.signed().is_some() && untrusted.voucher().is_none());
}

#[test]
fn an_attestation_counts_through_its_last_day() {
    let expires = "2030-12-31".parse().ok();
    let terms = Terms { issuer: IssuerKey([1; 32]), subject: String::new(), expires };
    let is_expired = |today: &str| Signed::new(&terms, today.parse().unwrap()).is_expired;
    assert_eq!(["2030-12-30", "2030-12-31", "2031-01-01"].map(is_expired), [false, false, true]);
}

#[test]
fn a_hundred_proofs_from_one_credential_share_only_the_attestation() {
    let scene = Scene::new(small(0));
    let first = scene.prove(&scene.credential);
    let mut seen = HashSet::new();
    for _ in 0..100 {
        let proof = scene.prove(&scene.credential);
        assert_eq!(proof.statement(), first.statement());
        let chunk = &proof.chunks()[0];
        let tie = chunk.tie.as_ref().unwrap();
        let elements = chunk.transcript.chunks(32).chain(tie.elements.iter().map(|each| &each[..]));
        // A public column of zeros is zero everywhere, whatever the input.
        let own: HashSet<_> =
            elements.filter(|each| *each != [0; 32]).map(<[u8]>::to_vec).collect();
        for element in own.into_iter().chain([tie.challenge.to_vec()]) {
            assert!(seen.insert(element));
        }
    }
}

#[test]
fn two_credentials_for_one_input_share_no_commitment() {
    let scene = Scene::new(small(0));
    let attester = Attester::new(&scene.model, &scene.secret).unwrap();
    let again = attester.attest(&scene.credential.input, "Ada", None).unwrap();
    assert_ne!(again.commitments[0].point, scene.credential.commitments[0].point);
}

#[test]
fn a_damaged_credential_or_secret_is_never_used() {
    let scene = Scene::new(small(0));
    let mut credential = scene.credential.clone();
    let k = scene.prover.circuit().layout().k;
    credential.commitments.retain(|commitment| commitment.k == k);
    let damaged = |bytes: Vec<u8>| {
        (0..bytes.len()).map(move |at| {
            let mut bytes = bytes.clone();
            bytes[at] ^= 1;
            bytes
        })
    };
    for credential in
        damaged(credential.to_bytes()).flat_map(|bytes| Credential::from_bytes(&bytes))
    {
        assert!(credential.checked_input(&scene.model).is_err());
        assert!(scene.prover.prove_attested(&credential, &Disclosure::default()).is_err());
    }
    assert!(
        damaged(scene.secret.to_bytes()).all(|bytes| IssuerSecret::from_bytes(&bytes).is_err())
    );
}

#[test]
fn only_what_a_proof_can_carry_is_attested() {
    let scene = Scene::new(small(0));
    let attester = Attester::new(&scene.model, &scene.secret).unwrap();
    let attest = |input, length| attester.attest(input, &"x".repeat(length), None);
    let input = &scene.credential.input;
    let longest = scene.prove(&attest(input, MAX_SUBJECT_BYTES).unwrap());
    assert_eq!(Proof::from_bytes(&longest.to_bytes()), Ok(longest));
    assert!(matches!(attest(input, MAX_SUBJECT_BYTES + 1), Err(AttestError::LongSubject(_))));
    assert!(matches!(attest(&input[1..], 0), Err(AttestError::Input(_))));
}
