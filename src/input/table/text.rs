//! A table's file, which is read from its start for each pass.

use crate::input::stream;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::{
    io::{self, BufRead, BufReader, Cursor, Read},
    path::PathBuf,
    str::FromStr,
    sync::Arc,
};

/// The longest row of any text format.
pub(super) const MAX_ROW_BYTES: u64 = 4 << 20;

/// A text encoding, by one of the names that browsers know, such as `windows-1252`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Charset(&'static encoding_rs::Encoding);

impl Default for Charset {
    /// UTF-8. A byte-order mark overrides any encoding, so this reads UTF-16 with its mark too.
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl FromStr for Charset {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let encoding = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        encoding.map(Self).ok_or("expected a name such as windows-1252, shift_jis or utf-16le")
    }
}

impl Charset {
    pub(super) fn name(self) -> &'static str {
        self.0.name()
    }

    /// Whether decoding has put a stand-in for bad bytes. UTF-8's own are left as they are.
    pub(super) fn has_spoiled(self, text: &str) -> bool {
        self != Self::default() && text.contains(char::REPLACEMENT_CHARACTER)
    }
}

pub(in crate::input) enum Contents {
    File(PathBuf),
    Memory(Arc<[u8]>),
}

impl Contents {
    pub(super) fn bytes(&self) -> io::Result<Box<dyn BufRead>> {
        match self {
            Self::File(path) => stream::open(path),
            Self::Memory(bytes) => Ok(Box::new(Cursor::new(bytes.clone()))),
        }
    }
}

pub(super) struct Text {
    pub(super) contents: Contents,
    pub(super) charset: Charset,
}

impl Text {
    /// As UTF-8, which has yet to be checked.
    pub(super) fn open(&self) -> io::Result<Box<dyn BufRead>> {
        let encoding = (self.charset != Charset::default()).then_some(self.charset.0);
        let decoder = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(self.contents.bytes()?);
        Ok(Box::new(BufReader::with_capacity(1 << 16, decoder)))
    }

    /// Up to so many bytes of it.
    pub(super) fn start(&self, most: u64) -> io::Result<Vec<u8>> {
        let mut start = Vec::new();
        self.open()?.take(most).read_to_end(&mut start)?;
        Ok(start)
    }
}
