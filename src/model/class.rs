//! Finds the class that a person means.

use super::Readout;
use crate::text::quoted;

/// A way to name a class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClassName {
    /// Its name.
    Label(String),
    /// Its number, counted from 0.
    Index(usize),
    /// Its name or its number, as long as the two readings do not differ.
    Either(String),
}

/// Why some names mean no one class.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ClassError {
    /// No class has that name or number. The model's class names follow.
    #[error("the model has no such class; its classes are {}", .0.join(", "))]
    Unknown(Vec<String>),
    /// The text is one class's name and another's number.
    #[error("the class {index} is ambiguous: class number {index} is named {}", quoted(label))]
    Ambiguous {
        /// The text, as a number.
        index: usize,
        /// The name of the class with that number.
        label: String,
    },
    /// The model predicts a value.
    #[error("the model predicts a value, and has no classes")]
    NoClasses,
    /// Several names mean different classes.
    #[error("the name and the number are of different classes")]
    Different,
}

impl ClassName {
    /// The number of this class, among a model's class names.
    pub fn find(&self, labels: &[String]) -> Result<usize, ClassError> {
        let by_label = |wanted: &str| labels.iter().position(|label| label == wanted);
        let by_index = |index: usize| (index < labels.len()).then_some(index);
        let found = match self {
            Self::Label(label) => by_label(label),
            Self::Index(index) => by_index(*index),
            Self::Either(text) => match (by_label(text), text.parse().ok().and_then(by_index)) {
                (Some(named), Some(index)) if named != index => {
                    return Err(ClassError::Ambiguous { index, label: labels[index].clone() });
                }
                (named, index) => named.or(index),
            },
        };
        found.ok_or_else(|| ClassError::Unknown(labels.to_vec()))
    }

    /// The one class that all of `names` mean, or `None` if there are no names.
    pub fn find_all(
        names: impl IntoIterator<Item = Self>,
        readout: &Readout,
    ) -> Result<Option<usize>, ClassError> {
        let mut agreed = None;
        for name in names {
            if readout.is_value() {
                return Err(ClassError::NoClasses);
            }
            let class = name.find(readout.labels())?;
            if agreed.is_some_and(|earlier| earlier != class) {
                return Err(ClassError::Different);
            }
            agreed = Some(class);
        }
        Ok(agreed)
    }
}

#[cfg(test)]
mod tests {
    use super::{ClassName::*, *};

    #[test]
    fn a_name_means_one_class_or_is_an_error() {
        let readout = Readout { labels: ["1", "2", "cat"].map(String::from).to_vec(), scale: None };
        let find = |names: &[ClassName]| ClassName::find_all(names.to_vec(), &readout);
        assert_eq!(find(&[]), Ok(None));
        assert_eq!(find(&[Either("cat".into())]), Ok(Some(2)));
        assert_eq!(find(&[Either("0".into())]), Ok(Some(0)));
        assert_eq!(find(&[Label("2".into()), Index(1)]), Ok(Some(1)));
        assert_eq!(find(&[Label("2".into()), Index(2)]), Err(ClassError::Different));
        assert!(matches!(find(&[Either("1".into())]), Err(ClassError::Ambiguous { .. })));
        assert!(matches!(find(&[Index(3)]), Err(ClassError::Unknown(_))));
    }
}
