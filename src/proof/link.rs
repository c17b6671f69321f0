//! Links. A proof travels in the fragment, which browsers send to no server.

mod unwrap;

use super::{Opening, Proof};
use crate::format::{Digest, FileKind, FormatError};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
pub use unwrap::MAX_TEXT_BYTES;
use unwrap::{OPENING_MARK, PROOF_MARK, unwrapped};

/// Unwrapping joins a link to the words after it, which pass for more digits up to the next
/// punctuation. This is a long sentence, and less than a tenth of any link.
const JOINED_DIGITS: usize = 256;

/// What a link carries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// The proof.
    pub proof: Proof,
    /// Present in a link that gives the input away.
    pub opening: Option<Opening>,
}

/// A link to `site` that carries a proof, in its short form if it has one.
pub fn to_proof(site: &str, proof: &Proof) -> String {
    write(site, proof.shortened().as_ref().unwrap_or(proof), None)
}

/// A link that also carries the opening, and so shows everyone the input.
pub fn to_reveal(site: &str, proof: &Proof, opening: &Opening) -> String {
    write(site, proof.shortened().as_ref().unwrap_or(proof), Some(opening))
}

fn write(site: &str, proof: &Proof, opening: Option<&Opening>) -> String {
    let page = site.split('#').next().unwrap_or_default();
    let mut link = format!("{page}{PROOF_MARK}{}", URL_SAFE_NO_PAD.encode(proof.to_bytes()));
    if let Some(opening) = opening {
        link += OPENING_MARK;
        link += &URL_SAFE_NO_PAD.encode(opening.to_bytes());
    }
    link
}

/// Whether some text, or a text file, holds a proof link, readable or not.
pub fn is_link(text: impl AsRef<[u8]>) -> bool {
    unwrapped(text.as_ref()).contains(PROOF_MARK)
}

/// Whether some text, or a text file, holds a link with an opening, readable or not.
pub fn is_reveal(text: impl AsRef<[u8]>) -> bool {
    let text = unwrapped(text.as_ref());
    text.split_once(PROOF_MARK).is_some_and(|(_, rest)| rest.contains(OPENING_MARK))
}

/// The model that a proof file or a link says it is about. Nothing has been verified.
pub fn named_model(file: &[u8]) -> Option<Digest> {
    Some(Link::proof_in(file).ok()?.statement().model)
}

impl Link {
    /// Reads the one proof link in some text, which a mail or chat program may have wrapped,
    /// quoted, escaped, repeated or surrounded with other words.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self, FormatError> {
        Self::only(text.as_ref(), Self::at_start)
    }

    /// Reads a proof file, or a text file that holds a link.
    pub fn from_file(bytes: &[u8]) -> Result<Self, FormatError> {
        Self::in_file(bytes, Self::at_start)
    }

    /// As [`Link::from_file`], passing over any opening, which may be cut short.
    pub fn proof_in(bytes: &[u8]) -> Result<Proof, FormatError> {
        let without_opening = |text: &str| Ok(Self { proof: read_proof(text)?.0, opening: None });
        Ok(Self::in_file(bytes, without_opening)?.proof)
    }

    /// As [`Link::from_file`]. An opening's file, if there is one, takes the place of the link's own.
    pub fn with_opening(bytes: &[u8], opening: Option<&[u8]>) -> Result<Self, FormatError> {
        let Some(opening) = opening else { return Self::from_file(bytes) };
        Ok(Self { proof: Self::proof_in(bytes)?, opening: Some(Opening::from_bytes(opening)?) })
    }

    /// Reads every link in some text, such as an exported history.
    pub fn all_in(text: impl AsRef<[u8]>) -> Vec<Result<Self, FormatError>> {
        // A link alone is no more than a line, and a history may be past the limit for one text.
        let lines = text.as_ref().split_inclusive(|&byte| byte == b'\n');
        let text: String = lines.map(unwrapped).collect();
        text.split(PROOF_MARK).skip(1).map(Self::at_start).collect()
    }

    /// This link with its proof in the form that it has, where [`to_proof`] would shorten it.
    pub fn to_text(&self, site: &str) -> String {
        write(site, &self.proof, self.opening.as_ref())
    }

    fn in_file(bytes: &[u8], read: Reader) -> Result<Self, FormatError> {
        if FileKind::of(bytes).is_none() && is_link(bytes) {
            return Self::only(bytes, read);
        }
        Ok(Self { proof: Proof::from_bytes(bytes)?, opening: None })
    }

    /// A mail may repeat its link, whole or abridged, but a verdict on one link must not pass for
    /// one on others.
    fn only(text: &[u8], read: Reader) -> Result<Self, FormatError> {
        let text = unwrapped(text);
        let copies = || text.split(PROOF_MARK).skip(1);
        let Some((whole, mut link)) = copies().find_map(|copy| Some((copy, read(copy).ok()?)))
        else {
            let longest = copies().max_by_key(|copy| digits(copy).len());
            return read(longest.ok_or(FormatError::Foreign(FileKind::Proof))?);
        };
        for copy in copies() {
            match read(copy) {
                Ok(other) if link.agrees_with(&other) => {
                    link.opening = link.opening.or(other.opening);
                    // Checking the whole form covers the short one, but not the reverse.
                    if link.proof.is_short() {
                        link.proof = other.proof;
                    }
                }
                Err(_) if is_abridged(digits(copy), whole) => {}
                _ => return Err(FormatError::SeveralLinks),
            }
        }
        Ok(link)
    }

    fn agrees_with(&self, other: &Self) -> bool {
        let is_same_proof = self.proof == other.proof
            || self.proof.is_short() != other.proof.is_short()
                && self.proof.shortened() == other.proof.shortened();
        let has_two_openings = self.opening.is_some() && other.opening.is_some();
        is_same_proof && (!has_two_openings || self.opening == other.opening)
    }

    fn at_start(text: &str) -> Result<Self, FormatError> {
        let (proof, rest) = read_proof(text)?;
        let Some(rest) = rest.trim_start_matches('=').strip_prefix(OPENING_MARK) else {
            return Ok(Self { proof, opening: None });
        };
        let length = |bytes: &[u8]| Ok(bytes.len() - Opening::read_first(bytes)?.1.len());
        let (opening, _) = read(rest, FileKind::Opening, length, Opening::from_bytes)?;
        Ok(Self { proof, opening: Some(opening) })
    }
}

/// Reads a link from what follows its `#proof=`.
type Reader = fn(&str) -> Result<Link, FormatError>;

fn is_abridged(copy: &str, whole: &str) -> bool {
    whole.starts_with(&copy[..copy.len().saturating_sub(JOINED_DIGITS)])
}

/// The base64url digits that `text` starts with.
fn digits(text: &str) -> &str {
    let is_digit = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    &text[..text.find(|c| !is_digit(c)).unwrap_or(text.len())]
}

fn read_proof(text: &str) -> Result<(Proof, &str), FormatError> {
    read(text, FileKind::Proof, Proof::length_at_start, Proof::from_bytes)
}

/// Decodes one file from the start of `text`. A file knows its own length, which is what tells it
/// from words that follow the link.
fn read<T>(
    text: &str,
    kind: FileKind,
    length: impl Fn(&[u8]) -> Result<usize, FormatError>,
    parse: impl Fn(&[u8]) -> Result<T, FormatError>,
) -> Result<(T, &str), FormatError> {
    let digits = digits(text);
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
