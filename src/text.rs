//! Class names and messages come from strangers. Wherever they are shown, they must stay text.

/// Spells out the characters that could move the cursor, start a line, reorder text or hide it.
pub fn visible(text: &str) -> String {
    escape(text, |c| c.escape_default().to_string())
}

/// As [`visible`], for serialised JSON, whose meaning it keeps.
pub fn visible_in_json(json: &str) -> String {
    escape(json, |c| {
        c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
    })
}

/// In quotes that the text cannot close.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", visible(&text.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// As [`visible`], for a cell that a spreadsheet must not take for a formula.
pub fn for_spreadsheet(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    let is_number = text.parse().is_ok_and(f64::is_finite);
    if is_formula && !is_number { format!("'{}", visible(text)) } else { visible(text) }
}

/// A value to six digits, which is as many as people read, or to its whole part if that is longer.
pub fn rounded(value: f64) -> String {
    if value != 0.0 && !(1e-4..1e15).contains(&value.abs()) {
        return format!("{value:.5e}");
    }
    let places = [1e-3, 1e-2, 1e-1, 1.0, 1e1, 1e2, 1e3, 1e4, 1e5];
    let decimals = places.iter().filter(|&&place| value.abs() < place).count();
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

/// Every digit of a number, but unlike `Display`, not 300 zeros.
pub fn number(number: f64) -> String {
    let text = format!("{number:?}");
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}

/// A probability, in per cent.
pub fn percent(probability: f64) -> String {
    format!("{:.1}%", 100.0 * probability)
}

fn escape(text: &str, spell: impl Fn(char) -> String) -> String {
    let is_hidden = |c: char| {
        c.is_control()
            || matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
                | '\u{2060}'..='\u{206f}' | '\u{feff}')
    };
    text.chars().map(|c| if is_hidden(c) { spell(c) } else { c.to_string() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short() {
        assert_eq!(
            [5.636_999_96, -30.0, 123_456_780.4].map(rounded),
            ["5.637", "-30", "123456780"]
        );
        assert_eq!([0.0, 0.001_234_567, 2e-9].map(rounded), ["0", "0.00123457", "2.00000e-9"]);
        assert_eq!([1e-300, 0.05].map(number), ["1e-300", "0.05"]);
    }

    #[test]
    fn a_spreadsheet_gets_no_formula() {
        assert_eq!(
            ["=A1", " @x", "-2+3", "\t=1"].map(for_spreadsheet),
            ["'=A1", "' @x", "'-2+3", r"'\t=1"]
        );
        assert_eq!(["-1", "<=50K"].map(for_spreadsheet), ["-1", "<=50K"]);
    }

    #[test]
    fn only_dangerous_characters_change() {
        assert_eq!(visible("Zoë 七 👩‍💻 <b>"), "Zoë 七 👩‍💻 <b>");
        assert_eq!(visible("a\x1b[2K\r\n\u{9b}\u{202e}b"), r"a\u{1b}[2K\r\n\u{9b}\u{202e}b");
        assert_eq!(quoted(r#"x". Accepted: "\"#), r#""x\". Accepted: \"\\""#);
        assert_eq!(visible_in_json("\"\u{9b}\""), r#""\u009b""#);
    }
}
