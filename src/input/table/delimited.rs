//! Text whose cells are split by commas or the like.

use super::{
    error::{TableError, fail},
    row::{Row, Stream},
    text::{Charset, MAX_ROW_BYTES, Text},
};
use csv::{ErrorKind, StringRecord, Terminator};
use std::{
    collections::HashMap,
    io::{Read, Take},
};

/// In the order that wins a tie: `5,1;3,5` splits evenly at commas too.
const DELIMITERS: [u8; 5] = *b";\t|, ";
/// Rows from which the delimiter and the width are judged, unless they fill [`SAMPLE_BYTES`].
const SAMPLE_ROWS: usize = 200;
const SAMPLE_BYTES: usize = 4 << 20;
/// Follows the text. It is a row of its own, unless a quote was left open.
const END: &str = "\n\0\n";

pub(super) struct Delimited {
    text: Text,
    pub(super) delimiter: u8,
    /// Whether lines end in a bare carriage return, as an old Mac's do.
    is_mac: bool,
}

impl Delimited {
    /// Takes the delimiter that splits the most rows alike.
    pub(super) fn new(text: Text, start: &[u8]) -> Result<Self, TableError> {
        let is_mac = start.contains(&b'\r') && !start.windows(2).any(|pair| pair == b"\r\n");
        let mut table = Self { text, delimiter: b',', is_mac };
        let mut fits = Vec::new();
        for delimiter in DELIMITERS {
            table.delimiter = delimiter;
            let sample = table.sample()?;
            let (width, rows) = usual_width(&sample);
            if width > 1 {
                fits.push((delimiter, rows, sample[0].len() == width));
            }
        }
        // A header such as "petal width" may not split as the rows do, so nearly best is enough.
        let best = fits.iter().map(|&(_, rows, _)| rows).max().unwrap_or(0);
        fits.retain(|&(_, rows, _)| 10 * rows >= 9 * best);
        // Every row may have a bar in one of its cells, but its header does not.
        let splits_top =
            fits.iter().find(|&&(delimiter, _, fits_top)| fits_top && delimiter != b' ');
        table.delimiter = splits_top.or(fits.first()).map_or(b',', |&(delimiter, ..)| delimiter);
        Ok(table)
    }

    /// The first rows, up to any error, which the wrong delimiter may have caused.
    pub(super) fn sample(&self) -> Result<Vec<Row>, TableError> {
        let mut sample = Vec::new();
        let mut bytes = 0;
        for row in self.rows()?.take(SAMPLE_ROWS).map_while(Result::ok) {
            bytes += row.bytes();
            sample.push(row);
            if bytes > SAMPLE_BYTES && sample.len() > 3 {
                break;
            }
        }
        Ok(sample)
    }

    /// Every row that is not blank.
    pub(super) fn rows(&self) -> Result<Stream<'_>, TableError> {
        let text: Box<dyn Read> = Box::new(self.text.open()?.chain(END.as_bytes()));
        // Split at line feeds alone, a row has always been read up to the end of its line.
        let terminator = if self.is_mac { Terminator::CRLF } else { Terminator::Any(b'\n') };
        let reader = csv::ReaderBuilder::new()
            .delimiter(self.delimiter)
            .terminator(terminator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.take(0));
        let mut splitter = Splitter {
            reader,
            record: StringRecord::new(),
            line: 0,
            is_spaced: self.delimiter == b' ',
            charset: self.text.charset,
        };
        Ok(Box::new(std::iter::from_fn(move || splitter.read().transpose())))
    }

    /// Whether the first cell on a line is in quotes.
    pub(super) fn starts_with_quote(&self, line: u64) -> Result<bool, TableError> {
        let start = self.text.start(MAX_ROW_BYTES)?;
        let text = start.split(|&byte| byte == b'\n').nth(line as usize - 1);
        Ok(text.is_some_and(|text| text.starts_with(b"\"")))
    }
}

struct Splitter {
    reader: csv::Reader<Take<Box<dyn Read>>>,
    record: StringRecord,
    /// Where the last record started.
    line: u64,
    is_spaced: bool,
    charset: Charset,
}

impl Splitter {
    fn read(&mut self) -> Result<Option<Row>, TableError> {
        while self.advance()? {
            // A run of spaces is one delimiter.
            let cells = self.record.iter().map(unwrapped);
            let cells = cells.filter(|cell| !self.is_spaced || !cell.is_empty());
            let row = Row::new(self.line, cells, self.record.as_slice().len())?;
            if row.used() > 0 {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// Whether there is another record.
    fn advance(&mut self) -> Result<bool, TableError> {
        self.reader.get_mut().set_limit(MAX_ROW_BYTES);
        let outcome = self.reader.read_record(&mut self.record);
        let text = self.record.as_slice();
        let lines_taken = 1 + text.bytes().filter(|&byte| byte == b'\n').count() as u64;
        self.line = self.reader.position().line().saturating_sub(lines_taken).max(self.line + 1);
        let line = self.line;
        if self.reader.get_ref().limit() == 0 {
            return fail(format!("line {line} is past the limit of 4 MiB for a row"));
        }
        match outcome.map_err(csv::Error::into_kind) {
            Err(ErrorKind::Io(error)) => Err(error.into()),
            Ok(_) if text.ends_with(END) => {
                fail(format!("a quote near line {line} is never closed"))
            }
            Ok(is_read) if !self.charset.has_spoiled(text) => Ok(is_read && text != "\0"),
            _ => Err(TableError::Encoding(line, self.charset.name())),
        }
    }
}

/// Without spaces and quotes around it. The reader leaves a quote that follows a space.
fn unwrapped(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_circumfix('"', '"').unwrap_or(cell)
}

/// The most common number of cells, the later row's in a tie, and how many rows have it.
pub(super) fn usual_width(rows: &[Row]) -> (usize, usize) {
    let mut counts = HashMap::<_, usize>::new();
    for row in rows {
        *counts.entry(row.len()).or_default() += 1;
    }
    let widths = rows.iter().map(|row| (row.len(), counts[&row.len()]));
    widths.max_by_key(|&(_, rows)| rows).unwrap_or((0, 0))
}
