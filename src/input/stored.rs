//! A kind of input, to and from its stored form.

use super::{Column, Encoding, Feature, InputKind, Schema};
use crate::format::v1;

impl From<&InputKind> for v1::Input {
    fn from(kind: &InputKind) -> Self {
        match kind.clone() {
            InputKind::Drawing => Self::Drawing,
            InputKind::Picture { width, height, colour } => Self::Picture { width, height, colour },
            InputKind::Table(Schema { width, label, features }) => {
                let store = |Feature { column, encoding }| (column.into(), encoding.into());
                let features = features.into_iter().map(store).collect();
                Self::Table { width, label: label.into(), features }
            }
        }
    }
}

impl From<v1::Input> for InputKind {
    fn from(stored: v1::Input) -> Self {
        match stored {
            v1::Input::Drawing => Self::Drawing,
            v1::Input::Picture { width, height, colour } => Self::Picture { width, height, colour },
            v1::Input::Table { width, label, features } => {
                let load = |(column, encoding): (v1::Column, v1::Encoding)| Feature {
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

impl From<Encoding> for v1::Encoding {
    fn from(encoding: Encoding) -> Self {
        match encoding {
            Encoding::Number(knots) => Self::Number(knots),
            Encoding::Category(names) => Self::Category(names),
        }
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
