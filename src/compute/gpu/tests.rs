//! The kernels against their CPU twins.
//!
//! A missing adapter is a failure. Build without the feature `gpu` to leave these out.

mod field;

use super::{Gpu, GpuError, GpuModel, GpuTable};
use crate::{
    compute::{
        Vectors, cpu_msm,
        tests::{K, msm_cases, not_run},
    },
    model::{
        Model,
        tests::{Shape, cases, inputs},
    },
    proof_system::params,
};
use pollster::block_on;
use proptest::proptest;

fn gpu() -> Gpu {
    block_on(Gpu::request(true)).expect("GPU tests need an adapter, if only a software one")
}

/// This guard is all that keeps `auto` from timing a software adapter.
#[test]
fn a_software_adapter_is_opened_only_if_allowed() {
    let strict = block_on(Gpu::request(false));
    if gpu().is_software() {
        assert!(matches!(strict, Err(GpuError::NoAdapter)));
    } else {
        assert!(!strict.unwrap().is_software());
        not_run("the refusal of a software adapter, since the best one here is a real GPU.");
    }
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
    let on_cpu = cpu_msm::table(Vectors::best(), &params::points(K));
    let table = GpuTable::new(gpu(), &*on_cpu).unwrap();
    assert_eq!(block_on(table.multiply(&msms)).unwrap(), expected);
    assert_eq!(table.gpu().round_trips.lock().unwrap().len(), 1);
}

fn assert_inference_matches_cpu(model: &Model) {
    let inputs = inputs(model, 33, 0);
    let on_gpu = GpuModel::new(gpu(), model).unwrap();
    assert_eq!(block_on(on_gpu.scores(&inputs)).unwrap(), model.scores(&inputs).unwrap());
}

#[test]
fn built_in_inference_vs_cpu() {
    assert_inference_matches_cpu(&Model::digits());
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn inference_vs_cpu(shape in Shape::any(), seed: u64) {
        assert_inference_matches_cpu(&shape.model(seed));
    }
}

#[test]
fn a_lost_device_is_an_error() {
    let on_gpu = GpuModel::new(gpu(), &Model::digits()).unwrap();
    on_gpu.gpu().destroy();
    assert!(matches!(block_on(on_gpu.scores(&[0; 784])), Err(GpuError::Failed(_))));
}
