//! What the JavaScript and Python packages both ask, and are told.

use crate::{
    attest::{Credential, Held, Issuer, IssuerError, Trust},
    format::{FileKind, FormatError},
    input::{InputError, InputKind},
    model::{Amount, Bound, BoundError, ClassError, ClassName, Limit, Prediction, Readout},
    verifier::Requirements,
};
use image::{DynamicImage, RgbaImage};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Predicted {
    pub(crate) class: Option<usize>,
    pub(crate) label: Option<String>,
    pub(crate) scores: Vec<u32>,
    pub(crate) probabilities: Option<Vec<(String, f64)>>,
    pub(crate) value: Option<f64>,
}

impl Predicted {
    pub(crate) fn new(readout: &Readout, Prediction { class, scores }: Prediction) -> Self {
        let class = (!readout.is_value()).then_some(class);
        let named = |each: Vec<f64>| readout.labels().iter().cloned().zip(each).collect();
        Self {
            class,
            label: class.map(|class| readout.labels()[class].clone()),
            probabilities: readout.probabilities(&scores).map(named),
            value: readout.value(&scores),
            scores,
        }
    }
}

/// A bound as a caller gives it. With no field, there is none.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct AskedBound {
    /// A class's name.
    of: Option<String>,
    at_least: Option<Limit>,
    at_most: Option<Limit>,
}

impl AskedBound {
    pub(crate) fn read(&self, readout: &Readout) -> Result<Option<Bound>, BoundError> {
        let [at_least, at_most] =
            [self.at_least, self.at_most].map(|limit| limit.map(Amount::Plain));
        Bound::new(readout, self.of.clone().map(ClassName::Label), at_least, at_most)
    }
}

/// [`Requirements`] as a caller gives them.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Demands {
    pub(crate) class: Option<usize>,
    pub(crate) label: Option<String>,
    pub(crate) bound: AskedBound,
    pub(crate) message: Option<String>,
    /// Issuers' public files, joined. One of them must vouch for the input.
    pub(crate) issuers: Option<String>,
    pub(crate) subject: Option<String>,
    /// A number, or `any`.
    pub(crate) count: Option<String>,
    pub(crate) allow_unsealed: bool,
    pub(crate) allow_residue: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum DemandError {
    #[error(transparent)]
    Class(#[from] ClassError),
    #[error(transparent)]
    Bound(#[from] BoundError),
    #[error(transparent)]
    Issuer(#[from] IssuerError),
    #[error("{0}")]
    Other(&'static str),
}

impl Demands {
    pub(crate) fn read(&self, readout: &Readout) -> Result<Requirements, DemandError> {
        let names = [self.label.clone().map(ClassName::Label), self.class.map(ClassName::Index)];
        let issuers = self.issuers.as_deref().map(Issuer::all_in).transpose()?;
        if self.subject.is_some() && issuers.is_none() {
            return Err(DemandError::Other("a subject counts only with an issuer"));
        }
        Ok(Requirements {
            class: ClassName::find_all(names.into_iter().flatten(), readout)?,
            bound: self.bound.read(readout)?,
            message: self.message.clone(),
            message_prefix: None,
            trust: issuers.map(|issuers| Trust { issuers, subject: self.subject.clone() }),
            count: self.count.as_deref().map(str::parse).transpose().map_err(DemandError::Other)?,
            allow_unsealed: self.allow_unsealed,
            allow_residue: self.allow_residue,
        })
    }
}

/// The credential in some bytes, if they start as one does.
pub(crate) fn credential(bytes: &[u8], kind: &InputKind) -> Option<Result<Held, FormatError>> {
    // A credential is longer than its input, so raw bytes cannot pass for one.
    let is_one = FileKind::of(bytes) == Some(FileKind::Credential) && bytes.len() != kind.bytes();
    is_one.then(|| Credential::from_bytes(bytes).map(Held::Attested))
}

/// Reads a file, or else takes bytes of just the right length for the input itself.
pub(crate) fn file_or_input(bytes: Vec<u8>, kind: &InputKind) -> Result<Vec<u8>, InputError> {
    match kind.read(&bytes) {
        Err(_) if bytes.len() == kind.bytes() => Ok(bytes),
        outcome => outcome,
    }
}

/// A picture given as four bytes for each pixel, row by row.
pub(crate) fn rgba(width: u32, height: u32, pixels: Vec<u8>) -> Result<DynamicImage, NoPicture> {
    let picture = RgbaImage::from_raw(width, height, pixels).filter(|_| width.min(height) > 0);
    picture.map(DynamicImage::from).ok_or(NoPicture)
}

#[derive(Debug, thiserror::Error)]
#[error("the picture has no pixels, or too few for its width and height")]
pub(crate) struct NoPicture;
