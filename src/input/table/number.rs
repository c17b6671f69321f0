//! Numbers as spreadsheets write them: with a decimal point or comma, and perhaps in groups.

/// The mark before the decimals.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    /// The mark that a table uses, if its cells agree on one.
    pub(super) fn of<'a>(cells: impl Iterator<Item = &'a String>) -> Option<Self> {
        let mut shown = cells.filter(|cell| cell.contains(['.', ','])).filter_map(|cell| {
            match (Self::Point.read(cell), Self::Comma.read(cell)) {
                (Some(_), None) => Some(Self::Point),
                (None, Some(_)) => Some(Self::Comma),
                _ => None,
            }
        });
        let first = shown.next()?;
        shown.all(|other| other == first).then_some(first)
    }

    fn read(self, cell: &str) -> Option<f64> {
        let (mark, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let (whole, decimals) = match cell.split_once(mark) {
            Some((whole, decimals)) => (whole, Some(decimals)),
            None => (cell, None),
        };
        let mut groups = whole.split([other, ' ', '\u{a0}', '\u{202f}', '\'', '’']);
        let mut plain = groups.next()?.replace('−', "-");
        let leading = plain.trim_start_matches(['-', '+']);
        let may_group = (1..=3).contains(&leading.len()) && !leading.starts_with('0');
        for group in groups {
            let is_thousands = group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
            if !may_group || !is_thousands {
                return None;
            }
            plain += group;
        }
        if let Some(decimals) = decimals {
            plain.push('.');
            plain += decimals;
        }
        plain.parse().ok().filter(|value: &f64| !value.is_nan())
    }
}

pub(super) fn is_missing(cell: &str) -> bool {
    ["", "?", "-", "na", "n/a", "#n/a", "nan", "null"]
        .iter()
        .any(|mark| cell.eq_ignore_ascii_case(mark))
}

pub(in crate::input) fn looks_numeric(cell: &str) -> bool {
    Decimal::Point.read(cell).or_else(|| Decimal::Comma.read(cell)).is_some()
}

/// Neither a number nor a missing one.
pub(super) fn is_text(cell: &str) -> bool {
    !is_missing(cell) && !looks_numeric(cell)
}

/// The error completes a sentence that starts with the cell.
pub(super) fn parse(
    cell: &str,
    table: Option<Decimal>,
    semicolons: bool,
) -> Result<f64, &'static str> {
    if let Ok(whole) = cell.parse::<i32>() {
        return Ok(whole.into());
    }
    match (Decimal::Point.read(cell), Decimal::Comma.read(cell), table) {
        (None, None, _) => Err("is not a number"),
        (Some(value), None, _)
        | (None, Some(value), _)
        | (_, Some(value), Some(Decimal::Comma)) => Ok(value),
        (Some(_), Some(_), None) if cell.contains(',') || semicolons && cell.contains('.') => Err(
            "could have a decimal mark or a thousands mark; drop the thousands mark, or add a 0 at the end",
        ),
        (Some(value), ..) => Ok(value),
    }
}
