//! Reads a data file from its start, gzipped or not.

use super::data_error::DataFault;
use encoding_rs_io::DecodeReaderBytes;
use flate2::bufread::MultiGzDecoder;
use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const MAX_LINES: usize = 10_000_000;
const MAX_LINE_BYTES: usize = 4 << 20;

pub(super) struct Line {
    /// Counted from 1.
    pub(super) number: usize,
    pub(super) text: Vec<u8>,
}

/// A file's contents, unpacked if it is gzipped.
pub(super) fn open(path: &Path) -> io::Result<Box<dyn BufRead>> {
    let mut file = BufReader::new(File::open(path)?);
    if file.fill_buf()?.starts_with(&GZIP_MAGIC) {
        Ok(Box::new(BufReader::with_capacity(1 << 16, MultiGzDecoder::new(file))))
    } else {
        Ok(Box::new(file))
    }
}

/// Reads the lines that are not blank.
pub(super) struct FilledLines {
    file: Box<dyn BufRead>,
    /// Lines read so far, blank ones included.
    passed: usize,
}

impl FilledLines {
    pub(super) fn new(file: Box<dyn BufRead>) -> Self {
        // Lines cannot be found in UTF-16 until it is decoded.
        Self { file: Box::new(BufReader::new(DecodeReaderBytes::new(file))), passed: 0 }
    }

    /// `None` at the end of the file.
    pub(super) fn read(&mut self) -> Result<Option<Line>, DataFault> {
        loop {
            let mut text = Vec::new();
            self.file.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut text)?;
            if text.is_empty() {
                return Ok(None);
            }
            self.passed += 1;
            if self.passed > MAX_LINES {
                return Err(DataFault::TooLarge("10 million lines"));
            }
            if text.len() == MAX_LINE_BYTES {
                return Err(DataFault::TooLarge("4 MiB for a line"));
            }
            if !text.trim_ascii().is_empty() {
                return Ok(Some(Line { number: self.passed, text }));
            }
        }
    }
}
