use super::{CircuitKey, params};
use crate::{
    circuit::{Circuit, Layout, Variant},
    model::{
        Filter,
        tests::{Shape, blooms},
    },
};
use halo2_proofs::poly::commitment::Params;

#[test]
fn shipped_parameters_are_halo2s() {
    let sizes: Vec<_> =
        (0..=Layout::MAX_K).filter_map(|k| Some((k, params::shipped(k)?))).collect();
    assert_eq!(sizes.len(), 7);
    for (k, shipped) in sizes {
        assert!(shipped == params::encode(&Params::new(k)), "k = {k}");
    }
}

#[test]
fn a_rebuilt_key_is_the_generated_one() {
    for filter in [Filter::Ram, blooms(2, 4)[0]] {
        let model = Shape::small(filter).model(0);
        for variant in Variant::all() {
            let structure = Circuit::new(&model, variant).unwrap().structure();
            let rebuilt = CircuitKey::new(&structure).rebuild().unwrap();
            let real = structure.verifying_key(params::get(structure.layout.k));
            assert_eq!(format!("{:?}", rebuilt.pinned()), format!("{:?}", real.pinned()));
            if variant.aggregate {
                let rebuilt = CircuitKey::new(&structure).rebuild_finishing().unwrap();
                let params = params::get(structure.layout.k);
                let real = structure.finishing().verifying_key(params);
                assert_eq!(format!("{:?}", rebuilt.pinned()), format!("{:?}", real.pinned()));
            }
        }
    }
}

#[cfg(feature = "disk")]
#[test]
fn derivation_vs_halo2() {
    let steps = std::cell::Cell::new(0);
    let derived = super::derivation::derive(9, || steps.update(|done| done + 1));
    assert!(Some(derived.as_slice()) == params::shipped(9));
    assert_eq!(steps.get(), super::derivation::steps(9));
}

/// Each further size takes twice as long. `PARAMETERS_UP_TO=18` checks them all.
#[cfg(feature = "disk")]
#[test]
fn pinned_digests_are_halo2s() {
    let largest = std::env::var("PARAMETERS_UP_TO").map_or(15, |k| k.parse().unwrap());
    let (sizes, pinned): (Vec<_>, Vec<_>) = super::cache::PINNED.into_iter().unzip();
    assert!(sizes.into_iter().eq(15..=Layout::MAX_K));
    let digest = |k| crate::format::Digest::of(&params::encode(&Params::new(k))).to_string();
    let found: Vec<_> = (15..=largest).map(digest).collect();
    assert_eq!(found, pinned[..found.len()]);
}
