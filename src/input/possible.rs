//! Tells the bytes that a picture or a row can be read as from those that none can.
//!
//! A circuit takes any bytes, so a prover is free to make them up. An opening shows if it did.

use super::{
    InputKind,
    schema::{Feature, Schema},
    shown::Reading,
};

/// An input whose lightest and darkest pixels are closer than this is blank.
pub(super) const MIN_CONTRAST: u8 = 24;

/// Why no picture or row is read as some bytes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Impossible {
    /// The model reads another number of bytes.
    #[error("it has the wrong length")]
    Length,
    /// A drawing has no ink, or a row has no cell.
    #[error("it is blank")]
    Blank,
    /// A column has several categories, part of one, a number past its last, or a gap that is refused.
    #[error("no cell of column {0} is read as its bytes")]
    Cell(String),
}

impl InputKind {
    /// Fails for bytes that reading a file would have refused, or could not have given.
    pub fn check(&self, input: &[u8]) -> Result<(), Impossible> {
        if input.len() != self.bytes() {
            return Err(Impossible::Length);
        }
        match self {
            Self::Drawing => check_drawing(input),
            Self::Picture { .. } => Ok(()),
            Self::Table(schema) => check_row(schema, input),
        }
    }
}

fn check_drawing(pixels: &[u8]) -> Result<(), Impossible> {
    let darkest = pixels.iter().min().unwrap_or(&0);
    let has_ink = pixels.iter().any(|shade| shade - darkest >= MIN_CONTRAST);
    if has_ink { Ok(()) } else { Err(Impossible::Blank) }
}

fn check_row(schema: &Schema, row: &[u8]) -> Result<(), Impossible> {
    // A released model did take empty cells, and an unknown category set no byte either.
    let has_rules = schema.missing.is_some();
    for (Feature { column, rules, .. }, reading) in schema.readings(row) {
        let is_refused = reading == Some(Reading::Empty) && has_rules && rules.is_required;
        if reading.is_none() || is_refused {
            return Err(Impossible::Cell(column.to_string()));
        }
    }
    let zero_is_empty = |feature: &Feature| has_rules || feature.encoding.is_numeric();
    if schema.features.iter().all(zero_is_empty) && row.iter().all(|&byte| byte == 0) {
        return Err(Impossible::Blank);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{Column, Encoding, Missing};

    fn table(encodings: &[Encoding]) -> InputKind {
        let column = |position| Column { position, name: None };
        let features = (0..)
            .zip(encodings)
            .map(|(position, encoding)| Feature::new(column(position), encoding.clone()));
        let label = column(encodings.len());
        InputKind::Table(Schema {
            width: encodings.len() + 1,
            label,
            features: features.collect(),
            missing: None,
        })
    }

    #[test]
    fn a_drawing_needs_ink() {
        let mut pixels = [79; 784];
        pixels[400] = 79 + MIN_CONTRAST - 1;
        assert_eq!(InputKind::Drawing.check(&pixels), Err(Impossible::Blank));
        pixels[400] += 1;
        assert_eq!(InputKind::Drawing.check(&pixels), Ok(()));
    }

    #[test]
    fn the_bytes_of_a_rank_fill_up_in_turn() {
        let kind = table(&[Encoding::Ranks((0..300).map(f64::from).collect())]);
        for row in [[1, 1], [200, 1], [255, 1], [255, 47]] {
            assert_eq!(kind.check(&row), Ok(()));
        }
        for row in [[200, 2], [255, 48], [255, 0], [0, 1], [0, 0]] {
            assert!(kind.check(&row).is_err(), "{row:?}");
        }
    }

    #[test]
    fn a_required_cell_is_not_empty_unless_the_model_once_allowed_that() {
        let choice = Encoding::Choice(vec!["a".into(), "b".into()]);
        let InputKind::Table(mut schema) = table(&[choice.clone(), choice]) else { unreachable!() };
        schema.features[0].rules.is_required = true;
        assert_eq!(check_row(&schema, &[0, 1]), Ok(()));
        schema.missing = Some(Missing::default());
        assert_eq!(check_row(&schema, &[0, 1]), Err(Impossible::Cell("1".into())));
        assert_eq!(check_row(&schema, &[2, 0]), Ok(()));
        assert_eq!(check_row(&schema, &[2, 3]), Err(Impossible::Cell("2".into())));
    }

    #[test]
    fn a_cell_has_one_whole_category_or_none() {
        let number = Encoding::Number(vec![1.0, 2.0]);
        let kind = table(&[number.clone(), Encoding::Category(vec!["a".into(), "b".into()])]);
        for row in [[77, 0, 255], [0, 255, 0], [0, 0, 0]] {
            assert_eq!(kind.check(&row), Ok(()));
        }
        for row in [[77, 255, 255], [77, 128, 0]] {
            assert_eq!(kind.check(&row), Err(Impossible::Cell("2".into())));
        }
        assert_eq!(table(&[number]).check(&[0]), Err(Impossible::Blank));
        assert!(table(&[Encoding::Number(vec![1.0])]).check(&[77]).is_err());
    }
}
