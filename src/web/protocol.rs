//! The messages between JavaScript, or the page, and the two services.

use super::state::{Corners, GivenRow};
use crate::{
    binding::{AskedBound, Demands},
    circuit::{Lookup, Variant},
    input::Stroke,
    prover::{Backend, Disclosure},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_bytes::ByteBuf;
use wasm_bindgen::{JsError, JsValue};

/// A request to [`super::service`], about one model.
#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    /// A model file, or none for the built-in model.
    pub(super) model: Option<ByteBuf>,
    pub(super) task: Task,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Task {
    /// Gives the model as a file of ours.
    Convert,
    /// Gives the parameters for 2^k rows, for a verifier that has asked for them.
    Parameters(u32),
    /// Gives the input's bytes.
    Read(Source),
    /// Gives the pixels of a square that shows a picture file.
    Preview(ByteBuf),
    /// Gives [`super::state::ReadRow`].
    ReadRow(GivenRow),
    /// Gives [`super::state::ReadCredential`].
    ReadCredential(ByteBuf),
    /// Gives a new issuer's secret file, and its public one under this name.
    NewIssuer(String),
    /// Gives a credential's file.
    Attest {
        source: Source,
        secret: ByteBuf,
        subject: String,
        expires: Option<String>,
        lookup: Lookup,
    },
    /// Gives [`crate::binding::Predicted`].
    Predict(Source),
    /// Gives [`Heat`].
    Heat { input: ByteBuf, backend: Backend },
    /// Sets up a prover, and gives nothing.
    Prepare { variant: Variant, backend: Backend },
    /// Gives [`Made`].
    Prove {
        source: Source,
        variant: Variant,
        backend: Backend,
        disclosure: Disclosure,
        /// For a caller that has no model, and so cannot name the class of the disclosure's own.
        bound: AskedBound,
        site: String,
    },
}

/// Something that becomes a model's input.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Source {
    Bytes(ByteBuf),
    File(ByteBuf),
    /// A picture's or a credential's file, or else the input's bytes.
    Either(ByteBuf),
    /// The part of a picture file between two corners of its preview.
    Cropped(ByteBuf, Corners),
    Strokes(Vec<Stroke>),
    Rgba {
        width: u32,
        height: u32,
        data: ByteBuf,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Heat {
    /// For each input byte, how far changing it alone cuts the winner's lead.
    pub(super) losses: Vec<i32>,
    pub(super) backend: Backend,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Made {
    pub(super) class: Option<usize>,
    pub(super) value: Option<f64>,
    pub(super) result: String,
    pub(super) proof: ByteBuf,
    pub(super) opening: Option<ByteBuf>,
    pub(super) link: String,
    /// The back end that really ran.
    pub(super) backend: Backend,
    /// Why that is not the one asked for.
    pub(super) fallback: Option<String>,
    pub(super) adapter: Option<String>,
    pub(super) threads: usize,
    pub(super) milliseconds: f64,
}

/// A request to [`super::checker`], which gives a [`crate::verifier::Verdict`].
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Check {
    /// The model or key that the verifier chose, or none for the built-in model.
    pub(super) trusted: Option<ByteBuf>,
    /// A proof file, or text with a link in it.
    pub(super) proof: ByteBuf,
    /// The built-in model's file, which short proofs need and the verifier's binary leaves out.
    pub(super) built_in: ByteBuf,
    pub(super) opening: Option<ByteBuf>,
    /// Pass over the opening in a link, which may have been cut short.
    #[serde(default)]
    pub(super) ignore_opening: bool,
    pub(super) demands: Demands,
}

pub(super) fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(serde_wasm_bindgen::to_value(value)?)
}

pub(super) fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    serde_wasm_bindgen::from_value(value)
        .map_err(|error| JsError::new(&error.to_string().replacen("Error:", "bad argument:", 1)))
}
