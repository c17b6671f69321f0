//! A kind of input, to and from its stored form.

use super::{Column, Encoding, Feature, InputKind, Schema};
use crate::format::{v1, v2};

impl InputKind {
    /// `None` if a column has an encoding that version 1 lacks.
    pub(crate) fn to_v1(&self) -> Option<v1::Input> {
        self.stored(|encoding| match encoding {
            Encoding::Number(knots) => Some(v1::Encoding::Number(knots)),
            Encoding::Category(names) => Some(v1::Encoding::Category(names)),
            Encoding::Ranks(_) => None,
        })
    }

    pub(crate) fn to_v2(&self) -> v2::Input {
        let stored = self.stored(|encoding| match encoding {
            Encoding::Number(knots) => Some(v2::Encoding::Number(knots)),
            Encoding::Category(names) => Some(v2::Encoding::Category(names)),
            Encoding::Ranks(cuts) => Some(v2::Encoding::Ranks(cuts)),
        });
        stored.expect("the latest version has every encoding")
    }

    fn stored<E>(&self, store: impl Fn(Encoding) -> Option<E>) -> Option<v1::Input<E>> {
        Some(match self.clone() {
            Self::Drawing => v1::Input::Drawing,
            Self::Picture { width, height, colour } => v1::Input::Picture { width, height, colour },
            Self::Table(Schema { width, label, features }) => {
                let store = |Feature { column, encoding }| Some((column.into(), store(encoding)?));
                let features = features.into_iter().map(store).collect::<Option<_>>()?;
                v1::Input::Table { width, label: label.into(), features }
            }
        })
    }
}

impl<E: Into<Encoding>> From<v1::Input<E>> for InputKind {
    fn from(stored: v1::Input<E>) -> Self {
        match stored {
            v1::Input::Drawing => Self::Drawing,
            v1::Input::Picture { width, height, colour } => Self::Picture { width, height, colour },
            v1::Input::Table { width, label, features } => {
                let load = |(column, encoding): (v1::Column, E)| Feature {
                    column: column.into(),
                    encoding: encoding.into(),
                };
                let features = features.into_iter().map(load).collect();
                Self::Table(Schema { width, label: label.into(), features })
            }
        }
    }
}

impl From<Column> for v1::Column {
    fn from(Column { position, name }: Column) -> Self {
        Self { position, name }
    }
}

impl From<v1::Column> for Column {
    fn from(v1::Column { position, name }: v1::Column) -> Self {
        Self { position, name }
    }
}

impl From<v1::Encoding> for Encoding {
    fn from(stored: v1::Encoding) -> Self {
        match stored {
            v1::Encoding::Number(knots) => Self::Number(knots),
            v1::Encoding::Category(names) => Self::Category(names),
        }
    }
}

impl From<v2::Encoding> for Encoding {
    fn from(stored: v2::Encoding) -> Self {
        match stored {
            v2::Encoding::Number(knots) => Self::Number(knots),
            v2::Encoding::Category(names) => Self::Category(names),
            v2::Encoding::Ranks(cuts) => Self::Ranks(cuts),
        }
    }
}
