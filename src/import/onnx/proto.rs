//! The parts of ONNX's protobuf messages that trees need, with the field numbers of `onnx.proto`.
//!
//! A message inside another stays bytes until it is wanted. Two bytes of a file can stand for a whole
//! struct, so decoding all of them at once could take a hundred times the file's size.

use crate::import::{
    ImportError,
    error::{malformed, unsupported},
};
use prost::{
    DecodeError, Message,
    bytes::Bytes,
    encoding::{DecodeContext, WireType, decode_key, skip_field},
};

/// The most texts and messages in one message.
const MAX_PARTS: usize = 1 << 22;

/// The element types that matter here.
pub(super) const FLOAT: i64 = 1;
pub(super) const DOUBLE: i64 = 11;

#[derive(Message)]
pub(super) struct Model {
    #[prost(string, tag = "2")]
    pub(super) producer_name: String,
    /// A [`Graph`].
    #[prost(bytes = "bytes", tag = "7")]
    pub(super) graph: Bytes,
    /// Each is a [`Property`].
    #[prost(bytes = "bytes", repeated, tag = "14")]
    pub(super) metadata: Vec<Bytes>,
}

#[derive(Message)]
pub(super) struct Property {
    #[prost(string, tag = "1")]
    pub(super) key: String,
    #[prost(bytes = "bytes", tag = "2")]
    pub(super) value: Bytes,
}

#[derive(Message)]
pub(super) struct Graph {
    /// Each is an [`Operator`], and comes after those whose results it reads.
    #[prost(bytes = "bytes", repeated, tag = "1")]
    pub(super) operators: Vec<Bytes>,
    /// Each is a [`Tensor`].
    #[prost(bytes = "bytes", repeated, tag = "5")]
    pub(super) constants: Vec<Bytes>,
    /// Each is a [`Port`].
    #[prost(bytes = "bytes", repeated, tag = "11")]
    pub(super) inputs: Vec<Bytes>,
    /// Each is a [`Port`].
    #[prost(bytes = "bytes", repeated, tag = "12")]
    pub(super) outputs: Vec<Bytes>,
}

/// ONNX calls this a node, which here is a part of a tree.
#[derive(Message)]
pub(super) struct Operator {
    #[prost(string, repeated, tag = "1")]
    pub(super) inputs: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    pub(super) outputs: Vec<String>,
    #[prost(string, tag = "4")]
    pub(super) kind: String,
    /// Each is an [`Attribute`].
    #[prost(bytes = "bytes", repeated, tag = "5")]
    pub(super) attributes: Vec<Bytes>,
}

#[derive(Message)]
pub(super) struct Attribute {
    #[prost(string, tag = "1")]
    pub(super) name: String,
    #[prost(int64, tag = "3")]
    pub(super) int: i64,
    #[prost(bytes = "bytes", tag = "4")]
    pub(super) text: Bytes,
    /// A [`Tensor`].
    #[prost(bytes = "bytes", tag = "5")]
    pub(super) tensor: Bytes,
    #[prost(float, repeated, tag = "7")]
    pub(super) floats: Vec<f32>,
    #[prost(int64, repeated, tag = "8")]
    pub(super) ints: Vec<i64>,
    #[prost(bytes = "bytes", repeated, tag = "9")]
    pub(super) texts: Vec<Bytes>,
}

#[derive(Message)]
pub(super) struct Tensor {
    #[prost(int64, tag = "2")]
    pub(super) element_type: i64,
    #[prost(float, repeated, tag = "4")]
    pub(super) floats: Vec<f32>,
    #[prost(string, tag = "8")]
    pub(super) name: String,
    /// The elements in little-endian order, in place of their list.
    #[prost(bytes = "bytes", tag = "9")]
    pub(super) raw: Bytes,
    #[prost(double, repeated, tag = "10")]
    pub(super) doubles: Vec<f64>,
}

/// An input or an output of the graph.
#[derive(Message)]
pub(super) struct Port {
    #[prost(string, tag = "1")]
    pub(super) name: String,
    /// A [`Type`].
    #[prost(bytes = "bytes", tag = "2")]
    pub(super) kind: Bytes,
}

#[derive(Message)]
pub(super) struct Type {
    /// A [`TensorType`].
    #[prost(bytes = "bytes", tag = "1")]
    pub(super) tensor: Bytes,
}

#[derive(Message)]
pub(super) struct TensorType {
    #[prost(int64, tag = "1")]
    pub(super) element_type: i64,
    /// A [`Shape`].
    #[prost(bytes = "bytes", tag = "2")]
    pub(super) shape: Bytes,
}

#[derive(Message)]
pub(super) struct Shape {
    /// Each is a [`Dimension`].
    #[prost(bytes = "bytes", repeated, tag = "1")]
    pub(super) dimensions: Vec<Bytes>,
}

#[derive(Message)]
pub(super) struct Dimension {
    /// 0 if it is left open.
    #[prost(int64, tag = "1")]
    pub(super) size: i64,
}

pub(super) fn decode<M: Message + Default>(bytes: &Bytes) -> Result<M, ImportError> {
    let not_protobuf = |_| ImportError::Malformed("it is cut short, or is not protobuf".into());
    if count_parts(bytes).map_err(not_protobuf)? > MAX_PARTS {
        return malformed("a list in it has millions of parts");
    }
    M::decode(bytes.clone()).map_err(not_protobuf)
}

fn count_parts(mut message: &[u8]) -> Result<usize, DecodeError> {
    let mut parts = 0;
    while !message.is_empty() && parts <= MAX_PARTS {
        let (tag, wire_type) = decode_key(&mut message)?;
        skip_field(wire_type, tag, &mut message, DecodeContext::default())?;
        parts += usize::from(wire_type == WireType::LengthDelimited);
    }
    Ok(parts)
}

impl Tensor {
    pub(super) fn numbers(&self) -> Result<Vec<f64>, ImportError> {
        match (self.element_type, self.raw.as_chunks(), self.raw.as_chunks()) {
            (FLOAT, (raw, []), _) => {
                let raw = raw.iter().copied().map(f32::from_le_bytes);
                Ok(self.floats.iter().copied().chain(raw).map(f64::from).collect())
            }
            (DOUBLE, _, (raw, [])) => {
                let raw = raw.iter().copied().map(f64::from_le_bytes);
                Ok(self.doubles.iter().copied().chain(raw).collect())
            }
            _ => unsupported("a tensor that holds neither floats nor doubles"),
        }
    }
}
