//! Undoes what mail and chat programs do to a long link.

use percent_encoding::{percent_decode, percent_decode_str};

/// Text that is longer than this is not searched for a link.
pub const MAX_TEXT_BYTES: usize = 16 << 20;

pub(super) const PROOF_MARK: &str = "#proof=";
pub(super) const OPENING_MARK: &str = "&opening=";

/// The text unescaped, and without its line breaks and the quote marks and spaces around them.
pub(super) fn unwrapped(text: &[u8]) -> String {
    if text.len() > MAX_TEXT_BYTES {
        return String::new();
    }
    // A link is ASCII, so without its zero bytes, one that was saved as UTF-16 is the same.
    let narrow: Vec<u8> = text.iter().copied().filter(|&byte| byte != 0).collect();
    // A line break may be escaped, and an escape may be broken by one.
    let text = joined(&percent_decode(&narrow).decode_utf8_lossy());
    let text = joined(&percent_decode_str(&with_percent_escapes(&text)).decode_utf8_lossy());
    text.replace("&amp;", "&")
}

fn joined(text: &str) -> String {
    let is_padding =
        |c: char| c.is_whitespace() || matches!(c, '>' | '|' | '\u{ad}' | '\u{200b}'..='\u{200f}');
    let mut joined = String::new();
    for piece in text.split(is_padding).filter(|piece| !piece.is_empty()) {
        // Quoted-printable mail ends each wrapped line with `=`, which may also be a mark's own.
        let is_mark = joined.ends_with(PROOF_MARK) || joined.ends_with("opening=");
        if joined.ends_with('=') && (!is_mark || piece.starts_with('=')) {
            joined.pop();
        }
        joined += piece;
    }
    joined
}

/// Respells quoted-printable's `=3D` as `%3D`. No file's base64url starts with such digits.
fn with_percent_escapes(text: &str) -> String {
    let is_hex = |digit: &u8| matches!(digit, b'0'..=b'9' | b'A'..=b'F');
    let mut parts = text.split('=');
    let mut respelled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_escape = part.as_bytes().get(..2).is_some_and(|pair| pair.iter().all(is_hex));
        respelled.push(if is_escape { '%' } else { '=' });
        respelled += part;
    }
    respelled
}
