//! Models whose answers a new model learns.

#[cfg(feature = "onnx")]
pub(super) mod onnx;

use super::{TrainError, softmax::softmax};
use crate::{
    input::{Dataset, InputKind},
    model::{BLOCK, Block, Model, ModelError},
};
use std::path::{Path, PathBuf};

/// A weightless teacher's logit for a lead of √filters votes, as the default recipe trains it.
const SHARPNESS: f32 = 6.0;

/// A teacher's file, before the data is known.
pub enum TeacherFile {
    /// A weightless model.
    Weightless(Model),
    /// An ONNX network, which can be loaded only for a given kind of input.
    Onnx(OnnxFile),
}

/// An ONNX network's file, whose weights may be in others.
#[cfg_attr(not(feature = "onnx"), expect(dead_code))]
pub struct OnnxFile {
    bytes: Vec<u8>,
    /// Without one, no other file is read.
    folder: Option<PathBuf>,
    weight_files: Vec<PathBuf>,
}

impl OnnxFile {
    fn alone(bytes: &[u8]) -> Self {
        Self { bytes: bytes.to_vec(), folder: None, weight_files: Vec::new() }
    }
}

impl TeacherFile {
    /// Tells the two apart by their contents.
    pub fn from_bytes(file: &[u8]) -> Result<Self, ModelError> {
        match Model::from_bytes(file) {
            Err(ModelError::Onnx) => Ok(Self::Onnx(OnnxFile::alone(file))),
            model => model.map(Self::Weightless),
        }
    }

    /// Says where the file was, so that a network finds the weights that are beside it.
    #[cfg_attr(not(feature = "onnx"), expect(unused_variables))]
    pub fn found_at(self, path: &Path) -> Result<Self, TrainError> {
        #[cfg(feature = "onnx")]
        if path.is_file()
            && let Self::Onnx(OnnxFile { bytes, .. }) = self
        {
            let folder = Path::new(".").join(path.parent().unwrap_or(path));
            let weight_files = onnx::weights::files(&bytes, &folder).map_err(onnx::unusable)?;
            return Ok(Self::Onnx(OnnxFile { bytes, folder: Some(folder), weight_files }));
        }
        Ok(self)
    }

    /// The other files that loading it reads.
    pub fn weight_files(&self) -> &[PathBuf] {
        match self {
            Self::Weightless(_) => &[],
            Self::Onnx(file) => &file.weight_files,
        }
    }

    /// The teacher for inputs of `kind`. A network needs its input `scaling`: `MEAN,DEVIATION`,
    /// or three such pairs for colour.
    #[cfg_attr(not(feature = "onnx"), expect(unused_variables))]
    pub fn load(&self, kind: &InputKind, scaling: Option<&str>) -> Result<Teacher, TrainError> {
        match (self, scaling) {
            (Self::Weightless(model), _) => Ok(Teacher::Weightless(model.clone())),
            (Self::Onnx(_), None) => Err(TrainError::NoScaling),
            #[cfg(feature = "onnx")]
            (Self::Onnx(file), Some(scaling)) => {
                let scaling = scaling.parse::<onnx::Scaling>();
                onnx::Network::new(file, kind, scaling.map_err(onnx::unusable)?).map(Teacher::Onnx)
            }
            #[cfg(not(feature = "onnx"))]
            (Self::Onnx(_), Some(_)) => Err(TrainError::NoOnnx),
        }
    }
}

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
    pub fn onnx(file: &[u8], kind: &InputKind, scaling: onnx::Scaling) -> Result<Self, TrainError> {
        onnx::Network::new(&OnnxFile::alone(file), kind, scaling).map(Self::Onnx)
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
                model.score(&model.prepared(block.clone()), &mut scores);
                if let Some(scale) = model.scale() {
                    let each = scores.chunks(model.classes()).map(|row| scale.probabilities(row));
                    let all = each.collect::<Option<Vec<_>>>()?.concat();
                    return Some(all.into_iter().map(|probability| probability as f32).collect());
                }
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
