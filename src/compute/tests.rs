//! One conformance suite, run on every back end against `pasta_curves` and halo2.
//!
//! A back end that this CPU lacks is reported as "NOT RUN". To make that a failure, name it in
//! `ZKWNN_REQUIRE_VECTORS`, as in `ZKWNN_REQUIRE_VECTORS=ifma,avx2`.

use super::{
    Vectors, cpu_msm,
    inverses::invert_all,
    msm::Msm,
    ntt::{Coefficients, Domain, Scalars, Values},
    packed::{MAX_WIDTH, Packed, Pasta, with_packed},
};
use crate::{
    field::{self, Fp},
    model::tests::rng,
    proof_system::params,
};
use ff::Field;
use halo2_proofs::arithmetic::{best_multiexp, eval_polynomial};
use pasta_curves::{Eq, Fq};
use std::io::Write;

#[test]
fn ifma_conforms() {
    back_end_conforms("ifma");
}

#[test]
fn avx2_conforms() {
    back_end_conforms("avx2");
}

#[test]
fn portable_conforms() {
    back_end_conforms("portable");
}

#[test]
fn simd128_conforms() {
    back_end_conforms("simd128");
}

#[test]
fn every_required_back_end_is_available() {
    let required = std::env::var("ZKWNN_REQUIRE_VECTORS").unwrap_or_default();
    for name in required.split(',').map(str::trim).filter(|name| !name.is_empty()) {
        let all = Vectors::available();
        assert!(available(name).is_some(), "`{name}` is required, but this CPU has only {all:?}");
    }
}

fn available(name: &str) -> Option<Vectors> {
    let is_named = |vectors: &Vectors| format!("{vectors:?}").eq_ignore_ascii_case(name);
    Vectors::available().into_iter().find(is_named)
}

/// Writes past the test harness, which hides whatever a passing test prints with `eprintln!`.
pub(super) fn not_run(what: &str) {
    std::io::stderr().write_all(format!("NOT RUN: {what}\n").as_bytes()).unwrap();
}

fn back_end_conforms(name: &str) {
    let Some(vectors) = available(name) else {
        not_run(&format!("the tests of the `{name}` back end, which this CPU lacks."));
        return;
    };
    with_packed!(vectors, P => {
        arithmetic_vs_pasta::<P<Fp>>();
        arithmetic_vs_pasta::<P<Fq>>();
        lane_operations_vs_plain::<P<Fp>>();
        lane_operations_vs_plain::<P<Fq>>();
        ntt_vs_plain_evaluation::<P<Fp>>(6);
        ntt_vs_plain_evaluation::<P<Fp>>(9);
    });
    msm_vs_halo2(vectors);
}

/// Values around zero, the order, and every limb boundary of every back end.
pub(super) fn edge_values<F: Pasta>() -> Vec<F> {
    let places = [0, 1, 13, 29, 32, 52, 58, 64, 104, 128, 156, 208, 232, 247, 253, 254];
    let powers = places.map(|place| F::from(2).pow_vartime([place]));
    // These are the small numbers of the 52-bit and 29-bit Montgomery forms.
    let raw_ones = [260, 261].map(|place| F::TWO_INV.pow_vartime([place]));
    let mut rng = rng(0);
    let others = raw_ones.into_iter().chain((0..6).map(|_| F::random(&mut rng)));
    powers.into_iter().chain(others).flat_map(|x| [x, x - F::ONE, -x, F::ONE - x]).collect()
}

fn lanes<P: Packed>(vector: P) -> Vec<P::Scalar> {
    vector.scalars()[..P::WIDTH].to_vec()
}

fn arithmetic_vs_pasta<P: Packed>() {
    let values = edge_values::<P::Scalar>();
    for left in values.chunks(P::WIDTH) {
        let each =
            |f: &dyn Fn(P::Scalar) -> P::Scalar| left.iter().map(|&a| f(a)).collect::<Vec<_>>();
        let x = P::from_scalars(|lane| left[lane]);
        for &b in &values {
            let y = P::splat(b);
            assert_eq!(lanes(x + y), each(&|a| a + b));
            assert_eq!(lanes(x - y), each(&|a| a - b));
            assert_eq!(lanes(x * y), each(&|a| a * b));

            // Unreduced results must be good operands too.
            let twice_sum = x + y + y + x;
            let minus_sum = P::zero() - x - y;
            let six_squares = twice_sum.square() - minus_sum * twice_sum;
            assert_eq!(lanes(six_squares), each(&|a| (a + b) * (a + b) * P::Scalar::from(6)));
            (twice_sum + minus_sum + minus_sum).to_words(|_, words| assert_eq!(words, [0; 4]));
        }
    }
}

fn lane_operations_vs_plain<P: Packed>() {
    let distinct: Vec<_> = (1..=(MAX_WIDTH * MAX_WIDTH) as u64).map(P::Scalar::from).collect();
    let vectors: Vec<_> =
        distinct.chunks(P::WIDTH).map(|row| P::from_scalars(|lane| row[lane])).collect();

    let signed =
        (0..P::WIDTH).map(|lane| if lane % 3 == 0 { -distinct[lane] } else { distinct[lane] });
    assert_eq!(lanes(vectors[0].negate_lanes(0b0100_1001)), signed.collect::<Vec<_>>());
    assert_eq!(lanes(vectors[0].rotate_lanes(3))[0], distinct[3 % P::WIDTH]);

    let mut inverses = vectors.clone();
    invert_all(&mut inverses);
    for (&inverse, &vector) in inverses.iter().zip(&vectors) {
        assert_eq!(lanes(inverse * vector), vec![P::Scalar::ONE; P::WIDTH]);
    }

    let mut square = vectors[..P::WIDTH].to_vec();
    P::transpose(&mut square);
    for (row, &vector) in square.iter().enumerate() {
        let column = (0..P::WIDTH).map(|lane| distinct[lane * P::WIDTH + row]);
        assert_eq!(lanes(vector), column.collect::<Vec<_>>());
    }
}

fn ntt_vs_plain_evaluation<P: Scalars>(k: u32) {
    let coefficients: Vec<_> = edge_values().into_iter().cycle().take(1 << k).collect();
    let domain = Domain::<P>::new(k);
    let polynomial = Coefficients::from_scalars(&coefficients);
    let plain = |shift: Fp| -> Vec<_> {
        let points = field::powers(domain.omega).take(1 << k);
        points.map(|point| field::words(eval_polynomial(&coefficients, shift * point))).collect()
    };
    let on_coset = domain.evaluate(&polynomial, &Coefficients::powers(Fp::ONE, 7.into(), 1 << k));
    assert_eq!(on_coset.to_words(), plain(7.into()));
    assert_eq!(domain.interpolate(Values::from_words(&plain(Fp::ONE))).to_scalars(), coefficients);
}

pub(super) const K: u32 = 8;

/// Sums that are empty, tiny, all in one bucket, at the digits' edges, and random.
pub(super) fn msm_cases() -> (Vec<Msm>, Vec<Eq>) {
    let mut rng = rng(1);
    let digit_edges =
        (0..250).map(|place| field::power_of_two(place) + field::power_of_two(place / 2));
    let cases: [Vec<Fp>; 7] = [
        vec![],
        vec![Fp::ONE],
        vec![Fp::ONE; 256],
        vec![-Fp::ONE; 3],
        edge_values(),
        digit_edges.chain([255, 256, 257, 511].map(Fp::from)).collect(),
        (0..514).map(|_| Fp::random(&mut rng)).collect(),
    ];
    let bases: Vec<_> = (0..514).map(|index| params::point(K, index)).collect();
    let case = |scalars: Vec<Fp>| {
        let mut msm = Msm::default();
        msm.add(0, &scalars.iter().copied().map(field::words).collect::<Vec<_>>());
        (msm, best_multiexp(&scalars, &bases[..scalars.len()]))
    };
    cases.into_iter().map(case).unzip()
}

fn msm_vs_halo2(vectors: Vectors) {
    let (msms, expected) = msm_cases();
    let table = cpu_msm::table(vectors, &params::points(K));
    assert_eq!(table.multiply(&msms), expected);
    // One thread has so many that they share plans.
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let many = [msms.as_slice(); 4].concat();
    assert_eq!(one_thread.install(|| table.multiply(&many)), expected.repeat(4));
}
