//! Models whose answers a new model learns.

#[cfg(feature = "onnx")]
pub(super) mod onnx;

use super::{TrainError, gradient::softmax};
use crate::{
    input::Dataset,
    model::{BLOCK, Block, Model},
};

/// A weightless teacher's logit for a lead of √filters votes, as the default recipe trains it.
const SHARPNESS: f32 = 6.0;

/// A model to learn from.
pub enum Teacher {
    /// A larger weightless model, which is asked about every distorted sample. Labels still count.
    Weightless(Model),
    /// A neural network, which labels each sample once. The data's own labels are never read.
    #[cfg(feature = "onnx")]
    Onnx(onnx::Network),
}

impl Teacher {
    /// Loads an ONNX classifier for inputs of `kind`.
    #[cfg(feature = "onnx")]
    pub fn onnx(
        file: &[u8],
        kind: &crate::input::InputKind,
        scaling: onnx::Scaling,
    ) -> Result<Self, TrainError> {
        onnx::Network::new(file, kind, scaling).map(Self::Onnx)
    }

    /// The class names and, if the teacher replaces the labels, each sample's probabilities.
    pub(super) fn label(
        &self,
        datasets: &[Dataset],
    ) -> Result<(Vec<String>, Vec<f32>), TrainError> {
        match self {
            Self::Weightless(model) if model.input() == datasets[0].kind() => {
                Ok((model.labels().to_vec(), Vec::new()))
            }
            Self::Weightless(model) => Err(TrainError::Teacher(format!(
                "it reads {}, and the data is not that",
                model.input()
            ))),
            #[cfg(feature = "onnx")]
            Self::Onnx(network) => {
                let all = datasets.iter().map(|dataset| network.probabilities(dataset.inputs()));
                let names = (0..network.classes).map(|class| class.to_string()).collect();
                Ok((names, all.collect::<Result<Vec<_>, _>>()?.concat()))
            }
        }
    }

    /// Each class's probability for each sample of an unpooled block.
    pub(super) fn opinions(&self, block: &Block) -> Option<Vec<f32>> {
        match self {
            Self::Weightless(model) => {
                let mut scores = vec![0; BLOCK * model.classes()];
                model.score(
                    &block.clone().pooled(model.input(), model.parts().pooling),
                    &mut scores,
                );
                let scale = SHARPNESS / (model.filters() as f32).sqrt();
                let mut logits: Vec<_> =
                    scores.into_iter().map(|score| score as f32 * scale).collect();
                logits.chunks_mut(model.classes()).for_each(softmax);
                Some(logits)
            }
            #[cfg(feature = "onnx")]
            Self::Onnx(_) => None,
        }
    }
}
