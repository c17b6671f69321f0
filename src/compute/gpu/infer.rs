//! Batch inference with infer.wgsl.

use super::device::{Buffer, Dispatch, Gpu, GpuError, WORKGROUP, failed};
use crate::{
    field::Fp,
    model::{Filter, Hash, Literal, Model, Pool, Votes, Wire},
};

/// The most [`steps`] in one submission, which keeps it short of a mobile GPU's watchdog.
const SUBMISSION_STEPS: usize = 1 << 26;
const MAX_WORKGROUPS: usize =
    wgpu::Limits::defaults().max_compute_workgroups_per_dimension as usize;

/// A model whose tables are on a GPU.
pub struct GpuModel {
    gpu: Gpu,
    model: Model,
    voting: wgpu::ComputePipeline,
    /// Works out the conjunctions first, if there are any.
    joining: Option<wgpu::ComputePipeline>,
    wires: Buffer,
    votes: Buffer,
}

impl GpuModel {
    /// Compiles a kernel for the model's shape and uploads its tables.
    pub fn new(gpu: Gpu, model: &Model) -> Result<Self, GpuError> {
        let kernel = |is_joining: bool| {
            let constants = format!("{}const JOINING = {is_joining};\n", constants(model));
            gpu.kernel::<Fp>(&constants, include_str!("infer.wgsl"))
        };
        let parts = model.parts();
        let plain = parts.wires.iter().map(|&wire| Literal { wire, negated: false });
        let literals = plain.chain(parts.conjunctions.iter().flatten().copied());
        Ok(Self {
            voting: kernel(false),
            joining: (!parts.conjunctions.is_empty()).then(|| kernel(true)),
            wires: gpu.upload(&literals.map(words).collect::<Vec<_>>())?,
            votes: upload_votes(&gpu, model)?,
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
            let joined = gpu.buffer(samples * joined_words(model) * size_of::<u32>())?;
            let dispatch = |kernel, workgroups| {
                let buffers = vec![&inputs, &self.wires, &self.votes, &scores, &joined];
                Dispatch { kernel, buffers, workgroups }
            };
            let mut dispatches = Vec::new();
            if let Some(joining) = &self.joining {
                dispatches.push(dispatch(joining, [samples.div_ceil(WORKGROUP), 1]));
            }
            dispatches.push(dispatch(&self.voting, [model.filters().div_ceil(WORKGROUP), samples]));
            for score in gpu.run::<u32>(&dispatches, &scores, 0..bytes).await? {
                // The kernel adds one to each, so that a buffer of zeros is no answer.
                all.push(score.checked_sub(1).ok_or_else(|| failed("its kernel did not run"))?);
            }
        }
        if let Some(numbers) = model.numbers() {
            for (score, bias) in all.iter_mut().zip(numbers.biases.iter().cycle()) {
                *score += bias;
            }
        }
        model.set_floors(&mut all);
        Ok(all)
    }
}

/// A literal as infer.wgsl's `Literal`.
fn words(Literal { wire, negated }: Literal) -> [u32; 2] {
    let (kind, source, threshold) = match wire {
        Wire::Threshold { index, threshold } => (0, index, threshold.cast_signed()),
        Wire::Difference { index, less, threshold } => (1, index | less << 16, threshold),
        Wire::Conjunction(number) => (2, number, 0),
    };
    [source, u32::from(threshold.cast_unsigned()) << 16 | kind << 1 | u32::from(negated)]
}

fn upload_votes(gpu: &Gpu, model: &Model) -> Result<Buffer, GpuError> {
    let numbers = match &model.parts().votes {
        Votes::Bits(bytes) => return gpu.upload(bytes),
        Votes::Floored(_) => {
            return gpu.upload(&model.packed_votes(0..model.filters(), model.classes()));
        }
        Votes::Numbers(numbers) => numbers,
    };
    let mut words = Vec::new();
    for (span, start) in numbers.spans.iter().zip(numbers.starts(model.parts().fan_in)) {
        words.extend([3 * model.filters() + start, span.start, span.len()].map(|word| word as u32));
    }
    words.extend(&numbers.entries);
    gpu.upload(&words)
}

/// The words that hold one sample's conjunctions. No buffer may be empty.
fn joined_words(model: &Model) -> usize {
    model.parts().conjunctions.len().div_ceil(32).max(1)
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
    let window = parts.pooling.side.pow(2);
    let voting = model.filters().saturating_mul(parts.fan_in * window + hashing + model.classes());
    voting.saturating_add(2 * parts.conjunctions.len() * window)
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
        ("CONJUNCTIONS", parts.conjunctions.len()),
        ("JOINED_WORDS", joined_words(model)),
        ("CLASSES", model.classes()),
        ("HASHES", hashes),
        ("ENTRY_BITS", model.entries().ilog2() as usize),
        ("MODULUS_BITS", bit_length(modulus)),
        ("EXPONENT_BITS", bit_length(exponent)),
    ];
    let switches = [
        ("POOL_MIN", parts.pooling.pool == Pool::Min),
        ("POOL_MAX", parts.pooling.pool == Pool::Max),
        ("HAS_NUMBERS", model.numbers().is_some()),
        ("IN_FIELD", hash == Some(Hash::FieldInverse)),
    ];
    let wide = [("MODULUS", modulus), ("EXPONENT", exponent)].map(|(name, number)| {
        format!("const {name} = U64({}u, {}u);\n", number as u32, number >> 32)
    });
    let sizes = sizes.map(|(name, size)| format!("const {name} = {size}u;\n"));
    let switches = switches.map(|(name, on)| format!("const {name} = {on};\n"));
    [sizes.concat(), switches.concat(), wide.concat()].concat()
}
