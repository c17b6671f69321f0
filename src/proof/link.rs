//! Links. A proof travels in the fragment, which browsers send to no server.

use super::{Chunk, Opening, Proof};
use crate::format::{FileKind, FormatError};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};

/// Text that is longer than this is not searched for a link.
pub const MAX_TEXT_BYTES: usize = 16 << 20;

/// What a link carries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// The proof.
    pub proof: Proof,
    /// Present in a link that gives the input away.
    pub opening: Option<Opening>,
}

/// A link to `site` that carries a proof.
pub fn to_proof(site: &str, proof: &Proof) -> String {
    let page = site.split('#').next().unwrap_or_default();
    format!("{page}#proof={}", URL_SAFE_NO_PAD.encode(proof.to_bytes()))
}

/// A link that also carries the opening, and so shows everyone the input.
pub fn to_reveal(site: &str, proof: &Proof, opening: &Opening) -> String {
    format!("{}&opening={}", to_proof(site, proof), URL_SAFE_NO_PAD.encode(opening.to_bytes()))
}

/// Whether some text, or a text file, holds a proof link, readable or not.
pub fn is_link(text: impl AsRef<[u8]>) -> bool {
    unwrap_lines(text.as_ref()).contains("#proof=")
}

/// Whether some text, or a text file, holds a link with an opening, readable or not.
pub fn is_reveal(text: impl AsRef<[u8]>) -> bool {
    let text = unwrap_lines(text.as_ref());
    text.split_once("#proof=").is_some_and(|(_, rest)| rest.contains("&opening="))
}

impl Link {
    /// Reads the one proof link in some text, which a mail or chat program may have wrapped,
    /// quoted, escaped or surrounded with other words.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self, FormatError> {
        let text = unwrap_lines(text.as_ref());
        let mut links = text.split("#proof=").skip(1).map(Self::at_start);
        let mut link = links.next().ok_or(FormatError::Foreign(FileKind::Proof))??;
        // A mail may repeat its link, but a verdict on one link must not pass for one on others.
        for other in links {
            let other = other.map_err(|_| FormatError::SeveralLinks)?;
            let has_two_openings = link.opening.is_some() && other.opening.is_some();
            if other.proof != link.proof || has_two_openings && other.opening != link.opening {
                return Err(FormatError::SeveralLinks);
            }
            link.opening = link.opening.or(other.opening);
        }
        Ok(link)
    }

    fn at_start(text: &str) -> Result<Self, FormatError> {
        let (proof, rest) = read(text, FileKind::Proof, Proof::length_at_start, Proof::from_bytes)?;
        let opening = rest.trim_start_matches('=').strip_prefix("&opening=").map(|rest| {
            let length = |bytes: &[u8]| Ok(bytes.len() - Opening::read_first(bytes)?.1.len());
            read(rest, FileKind::Opening, length, Opening::from_bytes).map(|(opening, _)| opening)
        });
        Ok(Self { proof, opening: opening.transpose()? })
    }

    /// Reads a proof file, or a text file that holds a link.
    pub fn from_file(bytes: &[u8]) -> Result<Self, FormatError> {
        if FileKind::of(bytes).is_none() && is_link(bytes) {
            return Self::parse(bytes);
        }
        Ok(Self { proof: Proof::from_bytes(bytes)?, opening: None })
    }
}

impl Proof {
    /// The length of the proof that `bytes` start with. A chunk says how many follow it.
    fn length_at_start(bytes: &[u8]) -> Result<usize, FormatError> {
        let (first, mut rest) = Chunk::read_first(bytes)?;
        for _ in 1..first.statement.place.map_or(1, |place| place.count) {
            if rest.is_empty() {
                return Err(FormatError::Truncated(FileKind::Proof));
            }
            rest = Chunk::read_first(rest)?.1;
        }
        Ok(bytes.len() - rest.len())
    }
}

/// Decodes one file from the start of `text`. A file knows its own length, which is what tells it
/// from words that follow the link.
fn read<T>(
    text: &str,
    kind: FileKind,
    length: impl Fn(&[u8]) -> Result<usize, FormatError>,
    parse: impl Fn(&[u8]) -> Result<T, FormatError>,
) -> Result<(T, &str), FormatError> {
    let is_digit = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let digits = &text[..text.find(|c| !is_digit(c)).unwrap_or(text.len())];
    let damaged = |_| FormatError::Damaged(kind);
    // Zeros complete the last group; a file that needs them is cut short.
    let padded = format!("{digits}{}", &"AAA"[..digits.len().wrapping_neg() % 4]);
    let mut bytes = URL_SAFE_NO_PAD.decode(padded).map_err(damaged)?;
    bytes.truncate(digits.len() * 3 / 4);
    let used = match length(&bytes) {
        Ok(length) => (4 * length).div_ceil(3),
        Err(FormatError::Empty(_)) => return Err(FormatError::Truncated(kind)),
        Err(FormatError::Foreign(_)) => return Err(FormatError::Damaged(kind)),
        Err(error) => return Err(error),
    };
    Ok((parse(&URL_SAFE_NO_PAD.decode(&digits[..used]).map_err(damaged)?)?, &text[used..]))
}

/// Undoes escaping, and drops line breaks with the quote marks and spaces around them.
fn unwrap_lines(text: &[u8]) -> String {
    if text.len() > MAX_TEXT_BYTES {
        return String::new();
    }
    // A link is ASCII, so without its zero bytes, one that was saved as UTF-16 is the same.
    let narrow: Vec<u8> = text.iter().copied().filter(|&byte| byte != 0).collect();
    let text = percent_encoding::percent_decode(&narrow).decode_utf8_lossy().replace("&amp;", "&");
    let is_padding =
        |c: char| c.is_whitespace() || matches!(c, '>' | '\u{ad}' | '\u{200b}'..='\u{200f}');
    text.replace(is_padding, "")
}
