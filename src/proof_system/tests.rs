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
        }
    }
}
