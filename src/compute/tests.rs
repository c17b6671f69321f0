//! One conformance suite, run on every back end against `pasta_curves` and halo2.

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

/// Values around zero, the order, and every limb boundary of every back end.
fn edge_values<F: Pasta>() -> Vec<F> {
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

fn field_conforms<P: Packed>() {
    let values = edge_values::<P::Scalar>();
    for (left, &b) in values.chunks(P::WIDTH).flat_map(|left| values.iter().map(move |b| (left, b)))
    {
        let (x, y) = (P::from_scalars(|lane| left[lane]), P::splat(b));
        let each =
            |f: &dyn Fn(P::Scalar) -> P::Scalar| left.iter().map(|&a| f(a)).collect::<Vec<_>>();
        assert_eq!(lanes(x + y), each(&|a| a + b));
        assert_eq!(lanes(x - y), each(&|a| a - b));
        assert_eq!(lanes(x * y), each(&|a| a * b));
        // Unreduced results must be good operands too.
        let (sum, difference) = (x + y + y + x, P::zero() - x - y);
        assert_eq!(
            lanes(sum.square() - difference * sum),
            each(&|a| (a + b).pow_vartime([2]) * P::Scalar::from(6))
        );
        (sum + difference + difference).to_words(|_, words| assert_eq!(words, [0; 4]));
    }

    let distinct: Vec<_> = (0..MAX_WIDTH as u64 * 8).map(|i| P::Scalar::from(i + 1)).collect();
    let mut square: Vec<_> =
        distinct.chunks(P::WIDTH).map(|row| P::from_scalars(|lane| row[lane])).collect();
    let signed =
        (0..P::WIDTH).map(|lane| if lane % 3 == 0 { -distinct[lane] } else { distinct[lane] });
    assert_eq!(lanes(square[0].negate_lanes(0b0100_1001)), signed.collect::<Vec<_>>());
    assert_eq!(lanes(square[0].rotate_lanes(3))[0], distinct[3 % P::WIDTH]);
    let mut inverses = square.clone();
    invert_all(&mut inverses);
    assert!(
        inverses.iter().zip(&square).flat_map(|(&a, &b)| lanes(a * b)).all(|one| one == Field::ONE)
    );
    P::transpose(&mut square[..P::WIDTH]);
    for (row, &vector) in square[..P::WIDTH].iter().enumerate() {
        assert!(lanes(vector).iter().eq(distinct[row..].iter().step_by(P::WIDTH).take(P::WIDTH)));
    }
}

#[test]
fn field_vs_pasta() {
    println!("back ends on this CPU: {:?}", Vectors::available());
    for vectors in Vectors::available() {
        with_packed!(vectors, P => {
            field_conforms::<P<Fp>>();
            field_conforms::<P<Fq>>();
        });
    }
}

fn ntt_conforms<P: Scalars>(k: u32) {
    let coefficients: Vec<_> = edge_values().into_iter().cycle().take(1 << k).collect();
    let (domain, polynomial) = (Domain::<P>::new(k), Coefficients::from_scalars(&coefficients));
    let plain = |shift: Fp| -> Vec<_> {
        let points = field::powers(domain.omega).take(1 << k);
        points.map(|point| field::words(eval_polynomial(&coefficients, shift * point))).collect()
    };
    let on_coset = domain.evaluate(&polynomial, &Coefficients::powers(Fp::ONE, 7.into(), 1 << k));
    assert_eq!(on_coset.to_words(), plain(7.into()));
    assert_eq!(domain.interpolate(Values::from_words(&plain(Fp::ONE))).to_scalars(), coefficients);
}

#[test]
fn ntt_vs_plain_evaluation() {
    for vectors in Vectors::available() {
        with_packed!(vectors, P => [6, 9].map(ntt_conforms::<P<Fp>>));
    }
}

const K: u32 = 8;

/// Sums that are empty, tiny, all in one bucket, at the digits' edges, and random.
fn msm_cases() -> (Vec<Msm>, Vec<Eq>) {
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

#[test]
fn cpu_msm_vs_halo2() {
    let (msms, expected) = msm_cases();
    for vectors in Vectors::available() {
        assert_eq!(
            cpu_msm::table(vectors, &params::points(K)).multiply(&msms),
            expected,
            "{vectors:?}"
        );
    }
}

/// A missing adapter is a failure. Build without the feature `gpu` to leave these out.
#[cfg(feature = "gpu")]
mod gpu {
    use super::*;
    use crate::{
        compute::{Gpu, GpuError, GpuModel, gpu::GpuTable},
        model::{
            Model,
            tests::{Shape, inputs},
        },
    };
    use pollster::block_on;

    fn gpu() -> Gpu {
        block_on(Gpu::request(true)).expect("GPU tests need an adapter, if only a software one")
    }

    #[test]
    fn a_device_can_be_shared_between_threads() {
        fn shareable<T: Send + Sync>() {}
        shareable::<Gpu>();
        shareable::<GpuModel>();
        shareable::<GpuTable>();
    }

    #[test]
    fn msm_vs_halo2() {
        let (msms, expected) = msm_cases();
        let table =
            GpuTable::new(gpu(), &*cpu_msm::table(Vectors::best(), &params::points(K))).unwrap();
        assert_eq!(block_on(table.multiply(&msms)).unwrap(), expected);
        assert_eq!(table.gpu().round_trips.lock().unwrap().len(), 1);
    }

    #[test]
    fn inference_vs_cpu() {
        for model in (0..24).map(|seed| Shape::random(seed).model(seed)).chain([Model::digits()]) {
            let (inputs, on_gpu) = (inputs(&model, 33, 0), GpuModel::new(gpu(), &model).unwrap());
            let filter = model.parts().filter;
            assert_eq!(
                block_on(on_gpu.scores(&inputs)).unwrap(),
                model.scores(&inputs).unwrap(),
                "{filter:?}"
            );
        }
    }

    #[test]
    fn a_lost_device_is_an_error() {
        let model = Model::digits();
        let on_gpu = GpuModel::new(gpu(), &model).unwrap();
        on_gpu.gpu().destroy();
        assert!(matches!(block_on(on_gpu.scores(&[0; 784])), Err(GpuError::Failed(_))));
    }
}
