//! Issuers' public keys. Their files are text, an issuer to a line, so that several can be joined.

use crate::{format::FileKind, proof::IssuerKey};

/// Starts an issuer's line.
const MARK: &str = "zkwnn-issuer";

/// Someone who signs inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Issuer {
    /// All that tells this issuer from another.
    pub key: IssuerKey,
    /// What the verifier's own file calls it. No signature covers this.
    pub name: String,
}

/// Why some text names no issuers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IssuerError {
    /// It has no line but blank ones and comments.
    #[error("this holds no issuer's public key")]
    Empty,
    /// The line with this number is something else.
    #[error("line {0} is not one issuer's public key: `{MARK}`, 64 hexadecimal digits and a name")]
    Line(usize),
    /// It is the file that must not be handed to a verifier.
    #[error("this is an issuer's secret, which must stay with the issuer; use its .pub file")]
    Secret,
}

impl Issuer {
    /// Every issuer in a `.pub` file, or in several that have been joined. There is at least one.
    pub fn all_in(text: &str) -> Result<Vec<Self>, IssuerError> {
        if FileKind::of(text.as_bytes()) == Some(FileKind::IssuerSecret) {
            return Err(IssuerError::Secret);
        }
        let mut issuers = Vec::new();
        for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
            // Each of the files that were joined may have had a byte order mark.
            let line = line.trim_start_matches('\u{feff}').trim();
            if !line.is_empty() && !line.starts_with('#') {
                issuers.push(Self::on_line(line).ok_or(IssuerError::Line(number))?);
            }
        }
        if issuers.is_empty() { Err(IssuerError::Empty) } else { Ok(issuers) }
    }

    fn on_line(line: &str) -> Option<Self> {
        let rest = line.strip_prefix(MARK)?.trim_start();
        let (key, name) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        // A file that lacks its last line break would hide the next one's key in a name.
        let starts_with_key =
            |text: &str| text.trim_start().get(..64).and_then(IssuerKey::parse).is_some();
        if name.split(MARK).skip(1).any(starts_with_key) {
            return None;
        }
        Some(Self { key: IssuerKey::parse(key)?, name: name.trim().to_owned() })
    }

    /// Its `.pub` file.
    pub fn to_text(&self) -> String {
        format!("{MARK} {} {}\n", self.key, crate::text::visible(&self.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn issuer(byte: u8, name: &str) -> Issuer {
        Issuer { key: IssuerKey([byte; 32]), name: name.into() }
    }

    #[test]
    fn files_may_be_joined_and_saved_by_any_editor() {
        let issuers = vec![issuer(0xab, "Crédit Zoë"), issuer(1, "")];
        let [first, second] = [0, 1].map(|index| issuers[index].to_text());
        for text in [
            format!("{first}{second}"),
            format!("\u{feff}{first}\u{feff}{}", second.trim()),
            format!("# Ours\n\n  {first}\n{second}").replace('\n', " \r\n"),
            format!("{first}{second}").replace('\n', "\r").replace("abab", "ABAB"),
        ] {
            assert_eq!(Issuer::all_in(&text).as_ref(), Ok(&issuers), "{text}");
        }
    }

    #[test]
    fn no_key_is_passed_over() {
        let line = issuer(7, "bank").to_text();
        let joined = format!("{}{line}", line.trim());
        for bad in [&joined, &line[..40], &line.replace("07 ", "070 "), "ssh-ed25519 AAAA"] {
            assert_eq!(Issuer::all_in(&format!("{line}{bad}")), Err(IssuerError::Line(2)), "{bad}");
        }
        assert_eq!(Issuer::all_in("# none\n"), Err(IssuerError::Empty));
    }

    #[test]
    fn a_name_cannot_add_a_line() {
        let text = issuer(7, "bank\n# and").to_text();
        assert_eq!(text.lines().count(), 1);
    }
}
