//! Undoes what mail and chat programs do to a long link.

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
    let text = percent_encoding::percent_decode(&narrow).decode_utf8_lossy();

    let is_padding =
        |c: char| c.is_whitespace() || matches!(c, '>' | '|' | '\u{ad}' | '\u{200b}'..='\u{200f}');
    let mut joined = String::new();
    for piece in text.split(is_padding).filter(|piece| !piece.is_empty()) {
        // Quoted-printable mail ends each wrapped line with `=`, which may also be a mark's own.
        let is_mark = joined.ends_with(PROOF_MARK) || joined.ends_with("opening=");
        if joined.ends_with('=') && (!is_mark || piece.starts_with('=')) {
            joined.pop();
        }
        // It spells a true `=` like this.
        joined += &piece.replace("=3D", "=");
    }
    joined.replace("&amp;", "&")
}
