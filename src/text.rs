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
    fn only_dangerous_characters_change() {
        assert_eq!(visible("Zoë 七 👩‍💻 <b>"), "Zoë 七 👩‍💻 <b>");
        assert_eq!(visible("a\x1b[2K\r\n\u{9b}\u{202e}b"), r"a\u{1b}[2K\r\n\u{9b}\u{202e}b");
        assert_eq!(quoted(r#"x". Accepted: "\"#), r#""x\". Accepted: \"\\""#);
        assert_eq!(visible_in_json("\"\u{9b}\""), r#""\u009b""#);
    }
}
