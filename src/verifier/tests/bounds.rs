//! Proofs of values, and of bounds.

use super::*;
use crate::{
    model::{Amount, Bound, BoundError, Limit, Meaning, Readout, Scale},
    proof::Claim,
    prover::ProveError,
};

fn bound(of: Option<usize>, at_least: Option<f64>, at_most: Option<f64>) -> Bound {
    let limit = |number: f64| Limit::try_from(number).unwrap();
    Bound { of, at_least: at_least.map(limit), at_most: at_most.map(limit) }
}

/// A model, one input, and the number that a bound is about.
struct Case {
    prover: Prover,
    verifier: Verifier,
    input: Vec<u8>,
    number: f64,
}

impl Case {
    fn new(of: Option<usize>) -> Self {
        let model = Shape::numeric(if of.is_some() { 2 } else { 1 }).model(0);
        let input = inputs(&model, 1, 0);
        let scores = model.scores(&input).unwrap();
        let number = match of {
            Some(class) => model.readout().probabilities(&scores).unwrap()[class],
            None => model.readout().value(&scores).unwrap(),
        };
        // A key file must be enough.
        let key = Key::new(&model, &[Variant::default()]).unwrap().to_bytes();
        let verifier = Verifier::from_key(Key::from_bytes(&key).unwrap());
        Self { prover: prover(&model, Variant::default()), verifier, input, number }
    }

    fn prove(&self, bound: Option<Bound>) -> Result<Proof, ProveError> {
        let disclosure = Disclosure { bound, ..Disclosure::default() };
        let proof = block_on(self.prover.prove(&self.input, &disclosure))?.proof;
        Ok(Proof::from_bytes(&proof.to_bytes()).unwrap())
    }

    fn requiring(&self, proof: &Proof, bound: Bound) -> Option<Rejection> {
        self.verifier
            .verify(proof, &Requirements { bound: Some(bound), ..Default::default() })
            .err()
    }
}

#[test]
fn a_bound_is_provable_up_to_the_models_own_number_and_no_further() {
    for of in [None, Some(0), Some(1)] {
        let case = Case::new(of);
        let exact = bound(of, Some(case.number), Some(case.number));
        let proof = case.prove(Some(exact)).unwrap();
        assert_eq!(case.requiring(&proof, exact), None);

        for unmet in [
            bound(of, Some(case.number.next_up()), None),
            bound(of, None, Some(case.number.next_down())),
        ] {
            assert!(matches!(
                case.prove(Some(unmet)),
                Err(ProveError::Bound(BoundError::NotMet(_)))
            ));
            assert_eq!(case.requiring(&proof, unmet), Some(Rejection::OtherBound));
            let mut forged = proof.clone();
            forged.chunks_mut()[0].statement.bound = Some(unmet);
            assert_eq!(check(&case.verifier, &forged).unwrap_err(), Rejection::False);
        }
    }
}

#[test]
fn a_bound_shows_no_class_and_meets_only_looser_ones() {
    let case = Case::new(Some(1));
    let limit = case.number + 0.01;
    let proof = case.prove(Some(bound(Some(1), None, Some(limit)))).unwrap();
    assert_eq!(proof.statement().claims, [Claim { class: None, scores: None }]);

    assert_eq!(case.requiring(&proof, bound(Some(1), None, Some(limit + 0.01))), None);
    assert_eq!(case.requiring(&proof, bound(Some(0), Some(0.99 - limit), None)), None);
    let true_but_unproved =
        [bound(Some(1), None, Some(limit - 0.005)), bound(Some(1), Some(1e-9), Some(limit))];
    for bound in true_but_unproved {
        assert_eq!(case.requiring(&proof, bound), Some(Rejection::OtherBound));
    }
    for class in [0, 1] {
        let required = Requirements { class: Some(class), ..Default::default() };
        assert_eq!(case.verifier.verify(&proof, &required).unwrap_err(), Rejection::OtherClass);
    }
    let of_class = case.prove(None).unwrap();
    assert_eq!(
        case.requiring(&of_class, bound(Some(1), None, Some(0.999))),
        Some(Rejection::OtherBound)
    );
}

#[test]
fn a_value_is_proved_whole_and_meets_any_bound_around_it() {
    let case = Case::new(None);
    let proof = case.prove(None).unwrap();
    assert_eq!(check(&case.verifier, &proof).unwrap().claims()[0].value, Some(case.number));
    assert_eq!(case.requiring(&proof, bound(None, Some(case.number), None)), None);
    assert_eq!(
        case.requiring(&proof, bound(None, Some(case.number.next_up()), None)),
        Some(Rejection::OtherBound)
    );

    let mut forged = proof;
    forged.chunks_mut()[0].statement.claims[0].scores.as_mut().unwrap()[0] += 1;
    assert_eq!(check(&case.verifier, &forged).unwrap_err(), Rejection::False);
}

#[test]
fn a_claim_of_a_kind_that_the_model_lacks_is_malformed() {
    let half = Some(bound(Some(1), None, Some(0.5)));
    let claims = [
        (None, None, Some(0), None),
        (None, None, None, None),
        (None, None, None, Some(vec![1, 2])),
        (None, half, None, None),
        (Some(1), None, None, Some(vec![1, 2])),
        (Some(1), half, Some(0), None),
        (Some(1), half, None, Some(vec![1, 2])),
        (Some(1), Some(bound(Some(2), None, Some(0.5))), None, None),
        (Some(1), Some(bound(Some(1), None, None)), None, None),
        (Some(1), Some(bound(Some(1), Some(1.0), None)), None, None),
    ];
    for (of, bound, class, scores) in claims {
        let case = Case::new(of);
        let mut proof = case.prove(None).unwrap();
        let statement = &mut proof.chunks_mut()[0].statement;
        statement.bound = bound;
        statement.claims = vec![Claim { class, scores }];
        assert_eq!(check(&case.verifier, &proof).unwrap_err(), Rejection::Malformed);
    }
    let mut of_votes = prove(&small(), 0).proof;
    of_votes.chunks_mut()[0].statement.bound = half;
    assert_eq!(check(&Verifier::new(&small()), &of_votes).unwrap_err(), Rejection::Malformed);
}

#[test]
fn a_bound_that_no_score_meets_has_no_margin() {
    let scale = Scale { meaning: Meaning::Value, unit: 0.5, zeros: vec![10.0] };
    let readout = Readout { labels: vec!["price".into()], scale: Some(scale) };
    assert_eq!(bound(None, Some(10.4), Some(11.4)).margins(&readout), 1..=2);
    for (at_least, at_most) in [(Some(10.1), Some(10.4)), (None, Some(9.9)), (Some(1e300), None)] {
        assert!(bound(None, at_least, at_most).margins(&readout).is_empty());
    }
}

#[test]
fn limits_are_read_as_people_type_them() {
    let read = |text: &str| text.parse::<Amount>().ok();
    let limit = Limit::try_from(0.07).unwrap();
    assert_eq!(["7%", " 7 % "].map(read), [Some(Amount::Percentage(limit)); 2]);
    assert_eq!(["0.07", ".07", "7e-2"].map(read), [Some(Amount::Plain(limit)); 3]);
    assert_eq!(["", "%", "nan", "inf", "1e999", "0,07", "7%%"].map(read), [None; 7]);
}
