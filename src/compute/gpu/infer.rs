//! Batch inference with infer.wgsl.

use super::device::{Buffer, Dispatch, Gpu, GpuError, WORKGROUP, failed};
use crate::{
    field::Fp,
    model::{Filter, Hash, Model, Pool},
};

/// The most [`steps`] in one submission, which keeps it short of a mobile GPU's watchdog.
const SUBMISSION_STEPS: usize = 1 << 26;
const MAX_WORKGROUPS: usize =
    wgpu::Limits::defaults().max_compute_workgroups_per_dimension as usize;

/// A model whose tables are on a GPU.
pub struct GpuModel {
    gpu: Gpu,
    model: Model,
    kernel: wgpu::ComputePipeline,
    wires: Buffer,
    votes: Buffer,
}

impl GpuModel {
    /// Compiles a kernel for the model's shape and uploads its tables.
    pub fn new(gpu: Gpu, model: &Model) -> Result<Self, GpuError> {
        let wires =
            model.parts().wires.iter().map(|wire| wire.index | u32::from(wire.threshold) << 16);
        Ok(Self {
            kernel: gpu.kernel::<Fp>(&constants(model), include_str!("infer.wgsl")),
            wires: gpu.upload(&wires.collect::<Vec<_>>())?,
            votes: gpu.upload(&model.parts().votes)?,
            model: model.clone(),
            gpu,
        })
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The same as [`Model::scores`].
    pub async fn scores(&self, inputs: &[u8]) -> Result<Vec<u32>, GpuError> {
        let Self { gpu, model, .. } = self;
        model.input().count(inputs).map_err(|error| GpuError::Input(error.to_string()))?;
        let input_bytes = model.input().bytes();
        let batch = (SUBMISSION_STEPS / steps(model).max(input_bytes)).clamp(1, MAX_WORKGROUPS);

        let mut all = Vec::new();
        for inputs in inputs.chunks(batch * input_bytes) {
            let samples = inputs.len() / input_bytes;
            let bytes = samples * model.classes() * size_of::<u32>();
            let inputs = gpu.upload(inputs)?;
            let scores = gpu.buffer(bytes)?;
            let dispatch = Dispatch {
                buffers: vec![&inputs, &self.wires, &self.votes, &scores],
                workgroups: [model.filters().div_ceil(WORKGROUP), samples],
            };
            for score in gpu.run::<u32>(&self.kernel, &[dispatch], &scores, 0..bytes).await? {
                // The kernel adds one to each, so that a buffer of zeros is no answer.
                all.push(score.checked_sub(1).ok_or_else(|| failed("its kernel did not run"))?);
            }
        }
        Ok(all)
    }
}

/// Roughly the turns of the kernel's innermost loops that one sample takes.
fn steps(model: &Model) -> usize {
    let parts = model.parts();
    let hashing = match parts.filter {
        Filter::Ram => 0,
        Filter::Bloom(bloom) => match bloom.hash {
            Hash::MishMash { modulus } => 2 * bit_length(modulus),
            Hash::Inverse { modulus } => 2 * bit_length(modulus).pow(2),
            Hash::FieldInverse => 30_000,
        },
    };
    let reading = parts.fan_in * parts.pooling.side.pow(2);
    model.filters().saturating_mul(reading + hashing)
}

fn bit_length(number: u64) -> usize {
    (u64::BITS - number.leading_zeros()) as usize
}

/// The model's shape, as the WGSL declarations that infer.wgsl expects.
fn constants(model: &Model) -> String {
    let parts = model.parts();
    let [width, _, channels] = model.input().dimensions();
    let (hash, hashes) = match parts.filter {
        Filter::Ram => (None, 1),
        Filter::Bloom(bloom) => (Some(bloom.hash), bloom.hashes),
    };
    let (modulus, exponent) = match hash {
        Some(Hash::MishMash { modulus }) => (modulus, 3),
        Some(Hash::Inverse { modulus }) => (modulus, modulus - 2),
        Some(Hash::FieldInverse) | None => (0, 1),
    };
    let sizes = [
        ("WIDTH", width),
        ("CHANNELS", channels),
        ("INPUT_BYTES", model.input().bytes()),
        ("POOL_SIDE", parts.pooling.side),
        ("FAN_IN", parts.fan_in),
        ("FILTERS", model.filters()),
        ("CLASSES", model.classes()),
        ("HASHES", hashes),
        ("ENTRY_BITS", model.entries().ilog2() as usize),
        ("MODULUS_BITS", bit_length(modulus)),
        ("EXPONENT_BITS", bit_length(exponent)),
    ];
    let switches = [
        ("POOL_MIN", parts.pooling.pool == Pool::Min),
        ("POOL_MAX", parts.pooling.pool == Pool::Max),
        ("IN_FIELD", hash == Some(Hash::FieldInverse)),
    ];
    let wide = [("MODULUS", modulus), ("EXPONENT", exponent)].map(|(name, number)| {
        format!("const {name} = U64({}u, {}u);\n", number as u32, number >> 32)
    });
    let sizes = sizes.map(|(name, size)| format!("const {name} = {size}u;\n"));
    let switches = switches.map(|(name, on)| format!("const {name} = {on};\n"));
    [sizes.concat(), switches.concat(), wide.concat()].concat()
}
