//! JSON objects as rows: one to a line, one alone, or a list of them.

use super::{
    error::{TableError, fail},
    row::{MAX_COLUMNS, Row, Stream},
    text::{MAX_ROW_BYTES, Text},
};
use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::Value;
use std::{
    collections::HashMap,
    fmt,
    io::{BufRead, Read},
};

/// Anything but JSON Lines is read whole.
const MAX_DOCUMENT_BYTES: u64 = 64 << 20;

pub(super) struct Records {
    text: Text,
    /// `None` for JSON Lines.
    document: Option<Vec<Record>>,
    /// Each key's column, in the order that they first appear.
    places: HashMap<String, usize>,
}

/// An object's keys and cells, in their order.
#[derive(Clone)]
struct Record(Vec<(String, String)>);

/// Each object with its line, or `None` for a line that is no object.
type Objects<'a> = Box<dyn Iterator<Item = Result<(u64, Option<Record>), TableError>> + 'a>;

impl Records {
    /// Even below a comment, where splitting them at commas would make nonsense.
    pub(super) fn are_in(start: &[u8]) -> bool {
        let start = start.trim_ascii_start();
        let mut lines = start.split(|&byte| byte == b'\n').take(5);
        start.strip_prefix(b"[").unwrap_or(start).trim_ascii_start().starts_with(b"{")
            || lines.any(|line| line.starts_with(b"{\""))
    }

    pub(super) fn new(text: Text) -> Result<Self, TableError> {
        let is_by_line = matches!(lines(&text)?.next(), Some(Ok((_, Some(_)))));
        let document = if is_by_line { None } else { Some(document(&text)?) };
        let mut records = Self { text, document, places: HashMap::new() };

        if let Some(Ok((_, Some(Record(fields))))) = records.objects()?.next()
            && !fields.is_empty()
            && fields.iter().all(|(_, cell)| cell.starts_with(['{', '[']))
        {
            return fail(
                "this JSON does not have an object for each row; in pandas, give orient=\"records\"",
            );
        }

        let mut places = HashMap::new();
        for object in records.objects()? {
            for (key, _) in object?.1.into_iter().flat_map(|record| record.0) {
                let next = places.len();
                places.entry(key).or_insert(next);
            }
            if places.len() > MAX_COLUMNS {
                return fail("the records are past the limit of 100,000 different keys");
            }
        }
        records.places = places;
        Ok(records)
    }

    /// The keys as a header, and then each object. A key that it lacks is an empty cell.
    pub(super) fn rows(&self) -> Result<Stream<'_>, TableError> {
        let mut keys: Vec<_> = self.places.keys().collect();
        keys.sort_by_key(|&key| self.places[key]);
        let rows = self.objects()?.map(|object| match object? {
            (line, Some(record)) => self.row(line, &record),
            (line, None) => Ok(Row::flawed(line, "is not a JSON object")),
        });
        Ok(Box::new([Row::new(0, keys, 0)].into_iter().chain(rows)))
    }

    fn row(&self, line: u64, Record(fields): &Record) -> Result<Row, TableError> {
        let mut cells = vec![None; self.places.len()];
        for (key, cell) in fields {
            let Some(&place) = self.places.get(key) else {
                return fail("the file changed while it was read");
            };
            if cells[place].replace(cell.as_str()).is_some() {
                return Ok(Row::flawed(line, "has one key twice"));
            }
        }
        let bytes = fields.iter().map(|(_, cell)| cell.len()).sum();
        Row::new(line, cells.into_iter().map(Option::unwrap_or_default), bytes)
    }

    /// In a list, an object's number stands for its line.
    fn objects(&self) -> Result<Objects<'_>, TableError> {
        match &self.document {
            Some(records) => Ok(Box::new((1..).zip(records.iter().cloned().map(Some)).map(Ok))),
            None => lines(&self.text),
        }
    }
}

fn lines(text: &Text) -> Result<Objects<'_>, TableError> {
    let mut file = text.open()?;
    let mut number = 0;
    let mut bytes = Vec::new();
    let mut read = move || {
        loop {
            bytes.clear();
            number += 1;
            match file.by_ref().take(MAX_ROW_BYTES).read_until(b'\n', &mut bytes)? as u64 {
                0 => return Ok(None),
                MAX_ROW_BYTES => return fail(format!("line {number} is past the limit of 4 MiB")),
                _ if bytes.trim_ascii().is_empty() => {}
                _ => {
                    let json = checked(&bytes, number, text)?;
                    return Ok(Some((number, serde_json::from_str(json).ok())));
                }
            }
        }
    };
    Ok(Box::new(std::iter::from_fn(move || read().transpose())))
}

fn document(text: &Text) -> Result<Vec<Record>, TableError> {
    let bytes = text.start(MAX_DOCUMENT_BYTES)?;
    if bytes.len() as u64 == MAX_DOCUMENT_BYTES {
        return fail("this JSON is past the limit of 64 MiB; write one object to a line");
    }
    let json = checked(&bytes, 1, text)?;
    let records = if json.trim_start().starts_with('[') {
        serde_json::from_str(json)
    } else {
        serde_json::Deserializer::from_str(json).into_iter().collect()
    };
    records.or_else(|error| fail(format!("this is not JSON objects: {error}")))
}

fn checked<'a>(bytes: &'a [u8], line: u64, text: &Text) -> Result<&'a str, TableError> {
    let json = str::from_utf8(bytes).ok().filter(|json| !text.charset.has_spoiled(json));
    json.ok_or(TableError::Encoding(line, text.charset.name()))
}

/// A map would sort the keys, and hide one that comes twice.
impl<'de> Deserialize<'de> for Record {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Record {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = fields.next_entry()? {
            let cell = match value {
                Value::Null => String::new(),
                Value::String(text) => text,
                other => other.to_string(),
            };
            self.0.push((key, cell));
        }
        Ok(self)
    }
}
