//! A kind of input, to and from its stored form.

use super::{Column, DateOrder, Encoding, Feature, InputKind, Missing, Rules, Schema, Unit};
use crate::format::{v1, v2};

impl InputKind {
    /// `None` for a table that has anything that version 1 lacks.
    pub(crate) fn to_v1(&self) -> Option<v1::Input> {
        let store = |(column, encoding)| match encoding {
            v2::Encoding::Number(knots) => Some((column, v1::Encoding::Number(knots))),
            v2::Encoding::Category(names) => Some((column, v1::Encoding::Category(names))),
            v2::Encoding::Ranks(_) | v2::Encoding::Choice(_) => None,
        };
        Some(match self.to_v2() {
            v2::Input::Drawing => v1::Input::Drawing,
            v2::Input::Picture { width, height, colour } => {
                v1::Input::Picture { width, height, colour }
            }
            v2::Input::Table(v2::Table { width, label, features }) => {
                let features = features.into_iter().map(store).collect::<Option<_>>()?;
                v1::Input::Table { width, label, features }
            }
            v2::Input::RuledTable { .. } => return None,
        })
    }

    pub(crate) fn to_v2(&self) -> v2::Input {
        let Schema { width, label, features, missing } = match *self {
            Self::Drawing => return v2::Input::Drawing,
            Self::Picture { width, height, colour } => {
                return v2::Input::Picture { width, height, colour };
            }
            Self::Table(ref schema) => schema.clone(),
        };
        let mut table = v2::Table { width, label: label.into(), features: Vec::new() };
        let mut rules = Vec::new();
        for feature in features {
            table.features.push((feature.column.into(), feature.encoding.into()));
            rules.push(feature.rules.into());
        }
        match missing {
            Some(Missing { markers, classes }) => {
                v2::Input::RuledTable { table, rules, markers, classes }
            }
            None => v2::Input::Table(table),
        }
    }
}

impl From<v1::Input> for InputKind {
    fn from(stored: v1::Input) -> Self {
        let upgrade = |(column, encoding)| match encoding {
            v1::Encoding::Number(knots) => (column, v2::Encoding::Number(knots)),
            v1::Encoding::Category(names) => (column, v2::Encoding::Category(names)),
        };
        match stored {
            v1::Input::Drawing => Self::Drawing,
            v1::Input::Picture { width, height, colour } => Self::Picture { width, height, colour },
            v1::Input::Table { width, label, features } => {
                let features = features.into_iter().map(upgrade).collect();
                Self::Table(v2::Table { width, label, features }.into())
            }
        }
    }
}

/// With too few or too many rules, the result is stored as other bytes, and so its file is refused.
impl From<v2::Input> for InputKind {
    fn from(stored: v2::Input) -> Self {
        match stored {
            v2::Input::Drawing => Self::Drawing,
            v2::Input::Picture { width, height, colour } => Self::Picture { width, height, colour },
            v2::Input::Table(table) => Self::Table(table.into()),
            v2::Input::RuledTable { table, rules, markers, classes } => {
                let mut schema = Schema::from(table);
                schema.missing = Some(Missing { markers, classes });
                for (feature, rules) in schema.features.iter_mut().zip(rules) {
                    feature.rules = rules.into();
                }
                Self::Table(schema)
            }
        }
    }
}

impl From<v2::Table> for Schema {
    fn from(v2::Table { width, label, features }: v2::Table) -> Self {
        let load = |(column, encoding): (v1::Column, v2::Encoding)| {
            Feature::new(column.into(), encoding.into())
        };
        let features = features.into_iter().map(load).collect();
        Self { width, label: label.into(), features, missing: None }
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

impl From<Encoding> for v2::Encoding {
    fn from(encoding: Encoding) -> Self {
        match encoding {
            Encoding::Number(knots) => Self::Number(knots),
            Encoding::Category(names) => Self::Category(names),
            Encoding::Ranks(cuts) => Self::Ranks(cuts),
            Encoding::Choice(names) => Self::Choice(names),
        }
    }
}

impl From<v2::Encoding> for Encoding {
    fn from(stored: v2::Encoding) -> Self {
        match stored {
            v2::Encoding::Number(knots) => Self::Number(knots),
            v2::Encoding::Category(names) => Self::Category(names),
            v2::Encoding::Ranks(cuts) => Self::Ranks(cuts),
            v2::Encoding::Choice(names) => Self::Choice(names),
        }
    }
}

impl From<Rules> for v2::Rules {
    fn from(Rules { unit, is_required, has_others }: Rules) -> Self {
        let unit = match unit {
            Unit::Plain => v2::Unit::Plain,
            Unit::Amount(sign) => v2::Unit::Amount(sign),
            Unit::Percent => v2::Unit::Percent,
            Unit::Date(None) => v2::Unit::Date,
            Unit::Date(Some(DateOrder::DayFirst)) => v2::Unit::DayFirst,
            Unit::Date(Some(DateOrder::MonthFirst)) => v2::Unit::MonthFirst,
        };
        Self { unit, is_required, has_others }
    }
}

impl From<v2::Rules> for Rules {
    fn from(v2::Rules { unit, is_required, has_others }: v2::Rules) -> Self {
        let unit = match unit {
            v2::Unit::Plain => Unit::Plain,
            v2::Unit::Amount(sign) => Unit::Amount(sign),
            v2::Unit::Percent => Unit::Percent,
            v2::Unit::Date => Unit::Date(None),
            v2::Unit::DayFirst => Unit::Date(Some(DateOrder::DayFirst)),
            v2::Unit::MonthFirst => Unit::Date(Some(DateOrder::MonthFirst)),
        };
        Self { unit, is_required, has_others }
    }
}
