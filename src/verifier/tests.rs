mod bounds;
pub(crate) mod folded;

use super::*;
use crate::{
    circuit::{Circuit, Variant},
    format::{FileKind, FormatError},
    model::{
        Filter, Parts, Wire,
        tests::{Shape, inputs},
    },
    proof::{
        Job, Opening,
        link::{self, Link},
    },
    prover::{Backend, Disclosure, Proved, Prover},
};
use pollster::block_on;
use rayon::prelude::*;

fn small() -> Model {
    Shape::small(Filter::Ram).model(0)
}

fn prover(model: &Model, variant: Variant) -> Prover {
    block_on(Prover::new(model, variant, Backend::Cpu)).unwrap()
}

fn prove(model: &Model, seed: u64) -> Proved {
    let disclosure = Disclosure { message: "for Ada".into(), scores: true, bound: None };
    block_on(prover(model, Variant::default()).prove(&inputs(model, 1, seed), &disclosure)).unwrap()
}

fn check(verifier: &Verifier, proof: &Proof) -> Result<Verified, Rejection> {
    verifier.verify(proof, &Requirements::default())
}

/// Three chunks of two inputs.
fn aggregate(model: &Model, job: u8) -> (Proof, Vec<Opening>) {
    let prover = prover(model, Variant { aggregate: true, ..Variant::default() });
    let chunk = |index| {
        let inputs = inputs(model, 2, u64::from(index));
        let inputs: Vec<_> = inputs.chunks(model.input().bytes()).collect();
        block_on(prover.prove_chunk(
            &inputs,
            &Disclosure::default(),
            &Job::new([job; 32]),
            (index, 3),
        ))
        .unwrap()
    };
    let (chunks, openings): (_, Vec<_>) = (0..3).map(chunk).unzip();
    (Proof::from_chunks(chunks).unwrap(), openings.concat())
}

#[test]
fn changing_any_byte_of_a_proof_gets_it_rejected() {
    let (model, verifier) = (small(), Verifier::new(&small()));
    let bytes = prove(&model, 0).proof.to_bytes();
    let accepts =
        |bytes: &[u8]| Proof::from_bytes(bytes).is_ok_and(|proof| check(&verifier, &proof).is_ok());
    assert!(accepts(&bytes));
    (0..bytes.len()).into_par_iter().for_each(|at| {
        // Every bit of the header, and one of each byte after it.
        for bit in (0..8).filter(|bit| at < 64 || *bit == at % 8) {
            let mut changed = bytes.clone();
            changed[at] ^= 1 << bit;
            assert!(!accepts(&changed), "byte {at}, bit {bit}");
        }
        assert!(!accepts(&bytes[..at]));
    });
    assert!(!accepts(&[&bytes[..], &[0]].concat()));
    assert!(!accepts(&bytes.repeat(2)));
}

#[test]
fn changing_what_a_proof_says_gets_it_rejected() {
    let (proof, verifier) = (prove(&small(), 0).proof, Verifier::new(&small()));
    type Change = fn(&mut Chunk);
    let cases: [(Change, _); 9] = [
        (
            |chunk| {
                chunk.statement.claims[0].class =
                    chunk.statement.claims[0].class.map(|class| (class + 1) % 3)
            },
            Rejection::False,
        ),
        (|chunk| chunk.statement.claims[0].class = Some(3), Rejection::Malformed),
        (|chunk| chunk.statement.claims[0].scores = None, Rejection::False),
        (|chunk| chunk.statement.claims[0].scores = Some(vec![0; 2]), Rejection::Malformed),
        (|chunk| chunk.statement.claims.clear(), Rejection::Malformed),
        (|chunk| chunk.statement.message.push('!'), Rejection::False),
        (|chunk| chunk.statement.sealed = false, Rejection::Unsealed),
        (|chunk| chunk.statement.lookup = Lookup::Residue, Rejection::Residue),
        (|chunk| chunk.transcript.push(0), Rejection::Malformed),
    ];
    for (change, reason) in cases {
        let mut changed = proof.clone();
        change(&mut changed.chunks_mut()[0]);
        assert_eq!(check(&verifier, &changed).unwrap_err(), reason);
    }
    assert_eq!(Proof::from_chunks(Vec::new()), None);
}

#[test]
fn a_proof_fits_no_other_model_even_under_its_digest() {
    let proof = prove(&small(), 0).proof;
    let changes: [fn(&mut Parts); 5] = [
        |parts| parts.labels[2].push('!'),
        |parts| parts.votes = Shape::small(Filter::Ram).parts(1).votes,
        |parts| parts.wires[0] = Wire::Threshold { index: 0, threshold: 77 },
        |parts| parts.wires.swap(0, 8),
        |parts| parts.input = crate::model::tests::grey(2, 4),
    ];
    for change in changes {
        let mut parts = small().parts().clone();
        change(&mut parts);
        let (verifier, mut proof) = (Verifier::new(&Model::new(parts).unwrap()), proof.clone());
        assert!(matches!(check(&verifier, &proof), Err(Rejection::OtherModel { .. })));
        proof.chunks_mut()[0].statement.model = verifier.model();
        assert_eq!(check(&verifier, &proof).unwrap_err(), Rejection::False);
    }
}

#[test]
fn requirements_are_enforced() {
    let Proved { proof, class, .. } = prove(&small(), 0);
    let class = class.unwrap();
    let verifier = Verifier::new(&small());
    let with = |class, message: &str| {
        let required = Requirements {
            class: Some(class),
            message: Some(message.into()),
            ..Requirements::default()
        };
        verifier.verify(&proof, &required).err()
    };
    assert_eq!(with(class, "for Ada"), None);
    assert_eq!(with(class + 1, "for Ada"), Some(Rejection::OtherClass));
    assert_eq!(with(class, ""), Some(Rejection::OtherMessage));
}

#[test]
fn an_opening_fits_only_its_own_proof() {
    let (first, again, other) = (prove(&small(), 0), prove(&small(), 0), prove(&small(), 1));
    let verified = check(&Verifier::new(&small()), &first.proof).unwrap();
    let opening = first.opening.unwrap();
    assert_eq!(
        (verified.open(&opening), opening.input()),
        (Ok(0), inputs(&small(), 1, 0).as_slice())
    );
    assert!(
        verified.open(&again.opening.unwrap()).is_err()
            && verified.open(&other.opening.unwrap()).is_err()
    );
    for at in 0..opening.to_bytes().len() {
        let mut changed = opening.to_bytes();
        changed[at] ^= 1;
        assert!(
            !Opening::from_bytes(&changed).is_ok_and(|opening| verified.open(&opening).is_ok()),
            "byte {at}"
        );
    }
}

#[test]
fn many_inputs_do_not_pass_for_one() {
    let (proof, openings) = aggregate(&small(), 1);
    let verifier = Verifier::new(&small());
    let with = |count: Option<&str>, message: Option<&str>, prefix: Option<&str>| {
        let required = Requirements {
            count: count.map(|count| count.parse().unwrap()),
            message: message.map(String::from),
            message_prefix: prefix.map(String::from),
            ..Requirements::default()
        };
        verifier.verify(&proof, &required)
    };
    assert_eq!(with(None, Some(""), None).unwrap_err(), Rejection::Several(6));
    assert_eq!(with(None, None, Some("")).unwrap_err(), Rejection::Several(6));
    assert_eq!(with(None, None, None).unwrap().open(&openings[4]), Err(Rejection::Several(6)));
    let miscounted = Rejection::OtherCount { found: 6, wanted: 5 };
    assert_eq!(with(Some("5"), None, None).unwrap_err(), miscounted);
    for count in ["6", "any"] {
        assert_eq!(with(Some(count), Some(""), None).unwrap().open(&openings[4]), Ok(4));
    }
}

#[test]
fn a_blank_drawing_can_be_proved_but_not_opened() {
    let model = Model::digits();
    let blank = prover(&model, Variant::default());
    let Proved { proof, opening, .. } =
        block_on(blank.prove(&[0; 784], &Disclosure::default())).unwrap();
    let verified = check(&Verifier::new(&model), &proof).unwrap();
    let refusal = Rejection::ImpossibleInput(crate::input::Impossible::Blank);
    assert_eq!(verified.open(&opening.unwrap()), Err(refusal));
}

#[test]
fn square_root_tables_need_leave_or_a_key_that_covers_them() {
    let variant = Variant { lookup: Lookup::Residue, ..Variant::default() };
    let prover = prover(&small(), variant);
    let proof = block_on(prover.prove(&[0; 8], &Disclosure::default())).unwrap().proof;
    let verifier = Verifier::new(&small());
    let allowed = Requirements { allow_residue: true, ..Requirements::default() };
    assert!(verifier.verify(&proof, &allowed).is_ok());
    assert_eq!(check(&verifier, &proof).unwrap_err(), Rejection::Residue);
    assert!(check(&Verifier::from_key(Key::new(&small(), &[variant]).unwrap()), &proof).is_ok());
}

#[test]
fn an_aggregate_cannot_be_rearranged() {
    let ((proof, openings), (other, _)) = (aggregate(&small(), 1), aggregate(&small(), 2));
    let verifier = Verifier::new(&small());
    let any = Requirements { count: Some(Count::Any), ..Requirements::default() };
    let verified = verifier.verify(&Proof::from_bytes(&proof.to_bytes()).unwrap(), &any).unwrap();
    assert!(openings.iter().map(|opening| verified.open(opening).unwrap()).eq(0..6));

    // Even the job's owner, who can sign anything, cannot move a chunk.
    let job = Job::new([1; 32]);
    let renumber = |chunks: &mut Vec<Chunk>| {
        let count = chunks.len() as u32;
        (0..).zip(chunks).for_each(|(index, chunk)| {
            chunk.statement.place = Some(job.place(index, count));
            job.sign(chunk);
        });
    };
    type Move<'a> = &'a dyn Fn(&mut Vec<Chunk>);
    let moves: [Move; 4] = [
        &|chunks| chunks.swap(0, 1),
        &|chunks| _ = chunks.pop(),
        &|chunks| chunks.push(chunks[2].clone()),
        &|chunks| chunks[1] = other.chunks()[1].clone(),
    ];
    for change in moves {
        let mut changed = proof.clone();
        change(changed.chunks_mut());
        assert_eq!(check(&verifier, &changed).unwrap_err(), Rejection::Rearranged);
        renumber(changed.chunks_mut());
        assert_eq!(check(&verifier, &changed).unwrap_err(), Rejection::False);
    }

    let advice_bytes =
        32 * Circuit::new(&small(), verified.variant()).unwrap().layout().advice_columns();
    let edits: [&dyn Fn(&mut Chunk); 4] = [
        &|chunk| {
            chunk.statement.claims[1].class =
                chunk.statement.claims[1].class.map(|class| (class + 1) % 3)
        },
        &|chunk| _ = chunk.statement.claims.pop(),
        &|chunk| chunk.statement.claims.clear(),
        &|chunk| {
            chunk.statement.claims.swap(0, 1);
            chunk.transcript[..2 * advice_bytes].rotate_left(advice_bytes);
        },
    ];
    for edit in edits {
        let mut changed = proof.clone();
        edit(&mut changed.chunks_mut()[1]);
        job.sign(&mut changed.chunks_mut()[1]);
        assert!(check(&verifier, &changed).is_err());
    }
}

#[test]
fn a_stranger_cannot_put_a_true_chunk_of_their_own_in_an_aggregate() {
    let (mut proof, _) = aggregate(&small(), 1);
    // The same job stands in for a stranger who copies its public id, but cannot sign.
    proof.chunks_mut()[2] = aggregate(&small(), 1).0.chunks_mut().remove(2);
    assert!(check(&Verifier::new(&small()), &proof).is_ok());
    Job::new([2; 32]).sign(&mut proof.chunks_mut()[2]);
    assert_eq!(check(&Verifier::new(&small()), &proof).unwrap_err(), Rejection::Rearranged);
}

#[cfg(feature = "batch")]
#[test]
fn a_batch_names_each_bad_proof() {
    let mut proofs: Vec<_> = (0..7).map(|seed| prove(&small(), seed).proof).collect();
    proofs.push(aggregate(&small(), 1).0);
    proofs[0].chunks_mut()[0].statement.message.clear();
    proofs[3].chunks_mut()[0].transcript.pop();
    proofs[4].chunks_mut()[0].transcript[40] ^= 1;
    let verdicts = Verifier::new(&small()).verify_batch(&proofs, &Requirements::default());
    assert!((0..8).filter(|&index| verdicts[index].is_err()).eq([0, 3, 4]));
}

#[test]
fn a_key_verifies_what_it_covers_and_notices_damage() {
    let (key, proof) =
        (Key::new(&small(), &[Variant::default()]).unwrap(), prove(&small(), 0).proof);
    let verifier = Verifier::from_key(Key::from_bytes(&key.to_bytes()).unwrap());
    assert!(check(&verifier, &proof).is_ok());
    assert!(matches!(check(&verifier, &aggregate(&small(), 1).0), Err(Rejection::NotCovered(_))));
    assert!(key.belongs_to(&small()) && !key.belongs_to(&Shape::small(Filter::Ram).model(1)));

    let mut bytes = key.to_bytes();
    *bytes.iter_mut().nth_back(32).unwrap() ^= 0x80;
    let damaged = Key::from_bytes(&bytes).unwrap();
    assert!(damaged.fingerprint() != key.fingerprint() && !damaged.belongs_to(&small()));
    assert_eq!(check(&Verifier::from_key(damaged), &proof).unwrap_err(), Rejection::DamagedKey);
}

#[test]
fn the_built_in_key_is_the_one_that_halo2_generates() {
    let key = Key::digits();
    assert!(key.belongs_to(&Model::digits()), "run `make assets`");
    assert!(
        key.variants().into_iter().all(|variant| key.circuit(variant).unwrap().rebuild().is_some())
    );
}

#[test]
fn a_link_survives_mail_and_chat_but_not_damage() {
    let Proved { proof, opening, .. } = prove(&small(), 0);
    let plain = link::to_proof("https://example.org/app/#old", &proof);
    let reveal = link::to_reveal("https://example.org/", &proof, opening.as_ref().unwrap());
    assert!(plain.starts_with("https://example.org/app/#proof="));
    let wrap = |link: &str, glue| {
        link.as_bytes()
            .chunks(72)
            .map(|line| str::from_utf8(line).unwrap())
            .collect::<Vec<_>>()
            .join(glue)
    };
    for (link, opening) in [(&plain, None), (&reveal, opening)] {
        let expected = Link { proof: proof.clone(), opening };
        let forms = [
            link.clone(),
            format!("Look: <{link}>."),
            format!("{link} and tell me what you think"),
            format!("{link}=="),
            wrap(link, "\r\n> "),
            wrap(link, "%0D%0A"),
            wrap(link, "\n| "),
            wrap(link, "=\r\n"),
            wrap(&link.replace('=', "=3D"), "=\r\n> "),
            link.replace('=', "=\n"),
            link.replace('=', "=\n=3D=\n"),
            format!("{}… <{link}>", &link[..60]),
            format!("[{}...]({link})", &link[..900]),
            format!("{}\n{link}", &link[..900]),
            format!("{}\nHere is the whole link since the one above was cut\n{link}", &link[..60]),
            link.replace('#', "%23").replace('=', "%3D").replace('&', "&amp;"),
            link.replace('#', "%2\n3").replace('=', "%\n3D").replace('&', "%2\n6"),
            wrap(link, "\n").replace('=', "=3D").replace('\n', "=20\r\n"),
            wrap(link, "\n").replace('=', "=3D").replace('\n', "=E2=80=8B=0A"),
        ];
        forms
            .iter()
            .for_each(|form| assert_eq!(Link::parse(form).as_ref(), Ok(&expected), "{form}"));
    }
    let other = link::to_proof("", &prove(&small(), 1).proof);
    assert_eq!(Link::parse(format!("{plain}\n{other}")), Err(FormatError::SeveralLinks));
    assert!(Link::parse(format!("{plain} <{plain}>")).is_ok());
    assert_eq!(
        Link::parse(format!("{plain} {}", &other[..other.len() - 9])),
        Err(FormatError::SeveralLinks)
    );
    let start = plain.find('=').unwrap() + 1;
    for end in start..plain.len() {
        assert_eq!(
            Link::parse(&plain[..end]),
            Err(FormatError::Truncated(FileKind::Proof)),
            "{end}"
        );
    }
    assert_eq!(
        Link::parse(&reveal[..reveal.len() - 1]),
        Err(FormatError::Truncated(FileKind::Opening))
    );
    assert_eq!(Link::proof_in(&reveal.as_bytes()[..reveal.len() - 1]), Ok(proof));
}

#[test]
fn a_short_link_fits_in_a_chat_and_restores_to_the_very_same_proof() {
    let model = Model::digits();
    let verifier = Verifier::from_key(Key::digits());
    let required = Requirements { allow_unsealed: true, ..Requirements::default() };
    for (sealed, scores) in [(true, false), (true, true), (false, false)] {
        let prover = prover(&model, Variant { sealed, ..Variant::default() });
        let disclosure = Disclosure { message: String::new(), scores, bound: None };
        let whole = block_on(prover.prove(&inputs(&model, 1, 0), &disclosure)).unwrap().proof;
        let link = link::to_proof("https://someone.github.io/zkwnn/", &whole);
        assert!(link.len() <= 3600, "{}", link.len());

        let short = Link::parse(&link).unwrap().proof;
        assert_eq!(verifier.restore(&short, &required).as_ref(), Ok(&whole));
        let [from_short, from_whole] =
            [&short, &whole].map(|proof| verifier.verify(proof, &required).unwrap());
        assert_eq!(from_short.claims(), from_whole.claims());
        let long = Link { proof: whole.clone(), opening: None }.to_text("");
        assert_eq!(Link::parse(format!("{link} {long}")).unwrap().proof, whole);
    }
}

#[test]
fn a_changed_short_proof_is_rejected() {
    let model = Model::digits();
    let verifier = Verifier::new(&model);
    let bytes = prove(&model, 0).proof.shortened().unwrap().to_bytes();
    let accepts =
        |bytes: &[u8]| Proof::from_bytes(bytes).is_ok_and(|proof| check(&verifier, &proof).is_ok());
    assert!(accepts(&bytes) && !accepts(&bytes.repeat(2)));
    // Every byte of the statement, and one of every point and scalar.
    (0..bytes.len()).into_par_iter().filter(|at| *at < 80 || at % 32 == 0).for_each(|at| {
        let mut changed = bytes.clone();
        changed[at] ^= 1;
        assert!(!accepts(&changed) && !accepts(&bytes[..at]), "byte {at}");
    });
}

#[test]
fn another_models_link_stays_whole_for_those_who_have_only_its_key() {
    let proof = prove(&small(), 0).proof;
    assert_eq!(Link::parse(link::to_proof("", &proof)).unwrap().proof, proof);
}
