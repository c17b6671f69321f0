//! The first sheet of an Excel workbook that shows anything.

use super::{
    error::{TableError, fail},
    row::{MAX_COLUMNS, Row},
    text::Contents,
};
use crate::text::{self, quoted};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use std::io::{Cursor, Read};

pub(super) const SIGNATURE: &[u8] = b"PK\x03\x04";
/// A workbook is held in memory, unlike text. This limits its file, and its cells.
const MAX_BYTES: usize = 256 << 20;
const TOO_LARGE: &str = "the workbook is past the limit of 256 MiB of cells; save it as CSV";

type Workbook = Xlsx<Cursor<Vec<u8>>>;

impl From<XlsxError> for TableError {
    fn from(error: XlsxError) -> Self {
        Self::Other(format!("this is not a readable .xlsx workbook: {error}"))
    }
}

/// The rows that are not blank, each up to its last cell. Says which sheet, if there are several.
pub(super) fn read(contents: &Contents, notes: &mut Vec<String>) -> Result<Vec<Row>, TableError> {
    let mut file = Vec::new();
    if contents.bytes()?.take(MAX_BYTES as u64).read_to_end(&mut file)? == MAX_BYTES {
        return fail(TOO_LARGE);
    }
    let mut workbook = Workbook::new(Cursor::new(file))?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| {
        sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
    });
    for sheet in &sheets {
        let rows = rows(&mut workbook, &sheet.name)?;
        if !rows.is_empty() {
            if sheets.len() > 1 {
                notes.push(format!("every sheet but {}", quoted(&sheet.name)));
            }
            return Ok(rows);
        }
    }
    Ok(Vec::new())
}

fn rows(workbook: &mut Workbook, sheet: &str) -> Result<Vec<Row>, TableError> {
    let mut reader = workbook.worksheet_cells_reader(sheet)?;
    let mut rows = Vec::new();
    let mut cells = Vec::new();
    let mut line = 0;
    let mut bytes = 0;
    while let Some((cell, style)) = reader.next_cell_with_style_id()? {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        let is_percent = format.is_some_and(|format| is_percentage(&format.format_code));
        let text = as_text(cell.get_value(), is_percent);
        let (row, column) = cell.get_position();
        if text.trim().is_empty() {
            continue;
        }
        if u64::from(row) + 1 != line && !cells.is_empty() {
            rows.push(Row::new(line, cells.drain(..), 0)?);
        }
        line = u64::from(row) + 1;

        let column = column as usize;
        bytes += text.len() + size_of::<usize>() * (column + 1).saturating_sub(cells.len());
        if bytes > MAX_BYTES || column >= MAX_COLUMNS {
            return fail(TOO_LARGE);
        }
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
    }
    if !cells.is_empty() {
        rows.push(Row::new(line, cells, 0)?);
    }
    Ok(rows)
}

/// A % in quotes or after a backslash is only shown, and scales nothing.
fn is_percentage(format: &str) -> bool {
    format.replace("\\%", "").split('"').step_by(2).any(|part| part.contains('%'))
}

/// As a CSV file would have it, but with every digit.
fn as_text(value: &DataRef<'_>, is_percent: bool) -> String {
    match value {
        &DataRef::Float(share) if is_percent => {
            // Moving the point in the text, unlike multiplying, makes 0.07 the same as 7%.
            let percent = format!("{share}e2").parse().unwrap_or(share);
            text::number(percent) + "%"
        }
        &DataRef::Float(number) => text::number(number),
        DataRef::Int(number) => number.to_string(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            text::number(time.as_f64())
        }
        DataRef::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        &DataRef::SharedString(text) => text.to_owned(),
        DataRef::Error(_) => "#N/A".into(),
        DataRef::Empty => String::new(),
    }
}
