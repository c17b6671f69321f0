//! Runs an ONNX classifier with tract.

mod ports;
pub(super) mod weights;

use super::OnnxFile;
use crate::{
    input::InputKind,
    train::{TrainError, softmax::softmax},
};
use rayon::prelude::*;
use std::{path::Path, str::FromStr, sync::Arc};
use tract_onnx::prelude::*;

/// Samples in one run of the network, where it leaves that open.
const BATCH: usize = 64;

/// A network's input is (byte / 255 − mean) / deviation, with one pair, or one for each channel.
#[derive(Clone, Debug, PartialEq)]
pub struct Scaling(Vec<[f32; 2]>);

impl FromStr for Scaling {
    type Err = &'static str;

    /// `MEAN,DEVIATION`, or three such pairs joined by commas.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<Vec<f32>> =
            text.split(',').map(|number| number.trim().parse().ok()).collect();
        let is_usable = |[mean, deviation]: &[f32; 2]| mean.is_finite() && deviation.is_normal();
        match numbers.as_deref().map(<[f32]>::as_chunks::<2>) {
            Some((pairs, [])) if matches!(pairs.len(), 1 | 3) && pairs.iter().all(is_usable) => {
                Ok(Self(pairs.to_vec()))
            }
            _ => Err(
                "expected MEAN,DEVIATION, such as 0.1307,0.3081, or one such pair for each of three channels",
            ),
        }
    }
}

/// A loaded network.
pub struct Network {
    plan: Arc<TypedRunnableModel>,
    /// The input tensor's, the number of samples first.
    shape: Vec<usize>,
    channels: usize,
    channels_first: bool,
    scaling: Scaling,
    pub(super) classes: usize,
}

impl Network {
    pub(super) fn new(
        file: &OnnxFile,
        kind: &InputKind,
        scaling: Scaling,
    ) -> Result<Self, TrainError> {
        let [width, height, channels] = kind.dimensions();
        let (plan, shape) = load(file, kind).map_err(unusable)?;
        let channels_first = shape[1..] == [channels, height, width];
        let mut network = Self { plan, shape, channels, channels_first, scaling, classes: 0 };
        network.classes = network.run(&vec![0; kind.bytes()])?.len() / network.shape[0];
        Ok(network)
    }

    /// Each class's probability for each of the inputs, which lie end to end.
    pub(super) fn probabilities(&self, inputs: &[u8]) -> Result<Vec<f32>, TrainError> {
        let batch_bytes: usize = self.shape.iter().product();
        let batches = inputs.par_chunks(batch_bytes).map(|inputs| self.run(inputs));
        let mut outputs = batches.collect::<Result<Vec<_>, _>>()?.concat();
        let samples = inputs.len() / (batch_bytes / self.shape[0]);
        outputs.truncate(samples * self.classes);
        if self.classes == 0 || outputs.iter().any(|output| !output.is_finite()) {
            return Err(unusable("its outputs are not finite scores"));
        }
        // Some networks end with a softmax of their own.
        let is_normalised = |scores: &[f32]| {
            scores.iter().all(|&p| p >= 0.0) && (scores.iter().sum::<f32>() - 1.0).abs() < 1e-3
        };
        if !outputs.chunks(self.classes).all(is_normalised) {
            outputs.chunks_mut(self.classes).for_each(softmax);
        }
        Ok(outputs)
    }

    /// One batch, padded with zeros.
    fn run(&self, inputs: &[u8]) -> Result<Vec<f32>, TrainError> {
        let mut values = vec![0.0; self.shape.iter().product()];
        let bytes = values.len() / self.shape[0];
        for (at, &byte) in inputs.iter().enumerate() {
            let within = at % bytes;
            let channel = at % self.channels;
            let place = if self.channels_first {
                channel * (bytes / self.channels) + within / self.channels
            } else {
                within
            };
            let [mean, deviation] = self.scaling.0[channel % self.scaling.0.len()];
            values[at - within + place] = (f32::from(byte) / 255.0 - mean) / deviation;
        }
        let run = || -> TractResult<_> {
            let outputs = self.plan.run(tvec!(Tensor::from_shape(&self.shape, &values)?.into()))?;
            Ok(outputs[0].to_plain_array_view::<f32>()?.iter().copied().collect())
        };
        run().map_err(unusable)
    }
}

/// The network, ready to run, and the shape of its input.
fn load(file: &OnnxFile, kind: &InputKind) -> TractResult<(Arc<TypedRunnableModel>, Vec<usize>)> {
    let tract = tract_onnx::onnx();
    let mut proto = tract.proto_model_for_read(&mut file.bytes.as_slice())?;
    let graph = proto.graph.as_mut().ok_or_else(|| TractError::msg("it has no graph"))?;
    ports::keep_only_scores(graph)?;
    let sizes = ports::input_sizes(graph)?;
    let shape: Vec<_> = sizes.iter().map(|size| size.unwrap_or(BATCH)).collect();
    if !is_batch_of(kind, &shape) {
        let show = |size: &Option<usize>| size.map_or("any".to_owned(), |size| size.to_string());
        let declared = sizes.iter().map(show).collect::<Vec<_>>().join(" × ");
        let reason = format!("its input has shape {declared}, but the data is {kind}");
        return Err(TractError::msg(reason));
    }
    let parsed = tract.parse(&proto, file.folder.as_deref().and_then(Path::to_str))?;
    if !parsed.unresolved_inputs.is_empty() {
        return Err(TractError::msg("it reads a value that it never makes"));
    }
    let network = parsed.model.with_input_fact(0, f32::fact(&shape).into())?;
    Ok((network.into_optimized()?.into_runnable()?, shape))
}

fn is_batch_of(kind: &InputKind, shape: &[usize]) -> bool {
    let Some((&batch, sizes)) = shape.split_first() else { return false };
    let [width, height, channels] = kind.dimensions();
    let layouts: [&[usize]; 4] =
        [&[channels, height, width], &[height, width, channels], &[height, width], &[kind.bytes()]];
    batch > 0 && layouts.contains(&sizes) && sizes.iter().product::<usize>() == kind.bytes()
}

pub(super) fn unusable(reason: impl std::fmt::Display) -> TrainError {
    TrainError::Teacher(format!("{reason:#}"))
}
