//! Numbers as spreadsheets write them: with a decimal point or comma, perhaps in groups, and
//! perhaps with a currency, a per cent sign or a measure.

/// Besides the symbols.
const CURRENCIES: [&str; 16] = [
    "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD", "SEK", "NOK", "DKK", "PLN",
    "BRL", "kr", "zł",
];
/// In bytes, for a measure such as `kg` or `months`.
const LONGEST_MEASURE: usize = 12;

/// The mark before the decimals.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Decimal {
    Point,
    Comma,
}

/// A cell's number under each decimal mark. It has one under at least one.
pub(super) struct Number<'a> {
    pub(super) with_point: Option<f64>,
    pub(super) with_comma: Option<f64>,
    /// What stands before or after the digits, if anything does.
    pub(super) sign: &'a str,
}

impl<'a> Number<'a> {
    pub(super) fn parse(cell: &'a str) -> Option<Self> {
        // Most cells are plain, and only three decimals could be a group.
        if let Ok(value) = cell.parse::<f64>()
            && cell.as_bytes().iter().nth_back(3) != Some(&b'.')
        {
            let with_comma = (!cell.contains('.')).then_some(value);
            return (!value.is_nan()).then_some(Self {
                with_point: Some(value),
                with_comma,
                sign: "",
            });
        }

        // Accountants write nothing as a dash, and a debt in brackets or with its minus last.
        let (before, rest) = cell.split_at(cell.find(['(', '-']).unwrap_or(0));
        let currency = Some(before.trim_end()).filter(|sign| is_currency(sign));
        if let (Some(sign), "-") = (currency, rest) {
            return Some(Self { with_point: Some(0.0), with_comma: Some(0.0), sign });
        }
        let body = if currency.is_some() { rest } else { cell };
        let negated = body.strip_circumfix('(', ')').or_else(|| body.strip_prefix(['-', '−']));
        let negated =
            negated.or_else(|| body.strip_suffix('-').filter(|rest| rest.contains([',', '.'])));
        let (digits, sign) = split_off_sign(negated.unwrap_or(body))?;
        let sign = currency.filter(|_| sign.is_empty()).unwrap_or(sign);
        let factor = if negated.is_some() { -1.0 } else { 1.0 };
        if negated.is_some() && digits.starts_with(['-', '−', '+']) {
            return None;
        }
        let [with_point, with_comma] =
            [Decimal::Point, Decimal::Comma].map(|decimal| Some(factor * decimal.read(digits)?));
        with_point.or(with_comma).map(|_| Self { with_point, with_comma, sign })
    }

    /// Whether its sign is some word, which could as well make it a code such as `11th`.
    pub(super) fn is_measure(&self) -> bool {
        !matches!(self.sign, "" | "%") && !is_currency(self.sign)
    }
}

/// A number, an amount of money or a percentage.
pub(in crate::input) fn looks_numeric(cell: &str) -> bool {
    Number::parse(cell).is_some_and(|number| !number.is_measure())
}

pub(super) fn is_currency(sign: &str) -> bool {
    let is_symbol = |c| matches!(c, '$' | '¢'..='¥' | '฿' | '₠'..='⃀' | '￥' | '円' | '元');
    // As in US$ and R$.
    let is_country = |code: &str| code.len() <= 2 && code.chars().all(|c| c.is_ascii_uppercase());
    CURRENCIES.contains(&sign) || sign.strip_suffix(is_symbol).is_some_and(is_country)
}

/// The digits, and the sign on one side of them.
fn split_off_sign(cell: &str) -> Option<(&str, &str)> {
    let end = cell.rfind(|c: char| c.is_ascii_digit())? + 1;
    let start = cell.find(|c: char| c.is_ascii_digit() || ".,+-−".contains(c))?;
    let digits = &cell[start..end];
    match (cell[..start].trim(), cell[end..].trim()) {
        ("", "") => Some((digits, "")),
        (before, "") => (before == "%" || is_currency(before)).then_some((digits, before)),
        ("", after) => {
            let is_word = after.starts_with(|c: char| c.is_alphabetic() || c == '°');
            let is_measure = is_word && after.len() <= LONGEST_MEASURE;
            (after == "%" || is_currency(after) || is_measure).then_some((digits, after))
        }
        _ => None,
    }
}

impl Decimal {
    fn read(self, digits: &str) -> Option<f64> {
        let (mark, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let (whole, decimals) = match digits.split_once(mark) {
            Some((whole, decimals)) => (whole, Some(decimals)),
            None => (digits, None),
        };
        let groups: Vec<_> = whole.split([other, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
        if !are_thousands(&groups) {
            return None;
        }
        let mut plain = groups.concat().replace('−', "-");
        if let Some(decimals) = decimals {
            plain.push('.');
            plain += decimals;
        }
        plain.parse().ok()
    }
}

/// Groups of three digits, or as in India, of two before the last three.
fn are_thousands(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else { return true };
    let has_digits = |group: &str, count| {
        group.len() == count && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    let first = first.trim_start_matches(['-', '−', '+']);
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && has_digits(last, 3)
        && (first.len()..=3)
            .any(|size| size >= 2 && middle.iter().all(|group| has_digits(group, size)))
}
