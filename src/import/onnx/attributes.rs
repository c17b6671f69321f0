//! An operator's settings, by name. One that is absent reads as empty.

use super::proto::{self, Attribute, Operator, Tensor, decode};
use crate::import::{ImportError, error::malformed};
use prost::bytes::Bytes;

/// A tree ensemble has the most, at about twenty.
const MAX_ATTRIBUTES: usize = 64;

pub(super) struct Attributes(Vec<Attribute>);

impl Attributes {
    pub(super) fn of(operator: &Operator) -> Result<Self, ImportError> {
        if operator.attributes.len() > MAX_ATTRIBUTES {
            return malformed("an operator has too many attributes");
        }
        operator.attributes.iter().map(decode).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn int(&self, name: &str) -> Option<i64> {
        Some(self.find(name)?.int)
    }

    pub(super) fn text(&self, name: &str) -> Option<&[u8]> {
        Some(&self.find(name)?.text)
    }

    pub(super) fn ints(&self, name: &str) -> &[i64] {
        self.find(name).map_or(&[], |attribute| &attribute.ints)
    }

    pub(super) fn texts(&self, name: &str) -> &[Bytes] {
        self.find(name).map_or(&[], |attribute| &attribute.texts)
    }

    /// A list of floats, or the tensor that may stand in for one.
    pub(super) fn numbers(&self, name: &str) -> Result<Vec<f64>, ImportError> {
        if let Some(tensor) = self.tensor_for(name)? {
            return tensor.numbers();
        }
        let floats = self.find(name).into_iter().flat_map(|attribute| &attribute.floats);
        Ok(floats.map(|&float| float.into()).collect())
    }

    /// Whether [`Self::numbers`] finds doubles.
    pub(super) fn has_doubles(&self, name: &str) -> Result<bool, ImportError> {
        Ok(self.tensor_for(name)?.is_some_and(|tensor| tensor.element_type == proto::DOUBLE))
    }

    fn tensor_for(&self, name: &str) -> Result<Option<Tensor>, ImportError> {
        let attribute = self.find(&format!("{name}_as_tensor"));
        attribute.map(|attribute| decode(&attribute.tensor)).transpose()
    }

    fn find(&self, name: &str) -> Option<&Attribute> {
        self.0.iter().find(|attribute| attribute.name == name)
    }
}
