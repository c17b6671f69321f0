//! Finds the rectangle of cells in a file.

use super::{
    cell::is_text,
    delimited::{Delimited, usual_width},
    error::{TableError, fail},
    habits::Habits,
    margins::{self, Footer, Shape},
    records::Records,
    row::{Row, Stream},
    sheet,
    text::{Charset, Contents, Text},
};
use std::{collections::HashSet, io::BufRead};

/// The start of a file that tells what it is.
const SNIFFED_BYTES: u64 = 1 << 16;
/// The first rows are kept, to tell a header by, until they fill this.
const HEAD_BYTES: usize = 1 << 20;

enum Format {
    Delimited(Delimited),
    Records(Records),
    Sheet(Vec<Row>),
    /// A program's own rows, every one of which counts.
    Frame(Vec<Row>),
}

/// At least one row, the first of them `width` cells wide. A header is still among the rows.
pub(in crate::input) struct Grid {
    format: Format,
    /// The rows above the table.
    pub(super) titles: Vec<Row>,
    /// The table's first rows.
    pub(super) head: Vec<Row>,
    /// Whether the format itself shows that the first row is a header.
    pub(super) is_headed: bool,
    pub(super) count: usize,
    pub(super) width: usize,
    pub(super) habits: Habits,
    /// The index and line of each row that does not directly follow the one before.
    jumps: Vec<(usize, u64)>,
    /// The rows below the table, the last first.
    footer: Vec<Row>,
    /// What else of the file is not read, in words.
    notes: Vec<String>,
}

impl Grid {
    /// Goes through the whole file once, since any row may settle how the others are meant.
    pub(in crate::input) fn open(contents: Contents, charset: Charset) -> Result<Self, TableError> {
        let mut notes = Vec::new();
        let mut grid = Self::unread(Format::of(contents, charset, &mut notes)?, notes);
        let shape = grid.find_top()?;
        grid.survey(shape)?;
        grid.check(&grid.head[0])?;
        Ok(grid)
    }

    /// There is a row, and all are equally wide.
    pub(super) fn of_frame(rows: Vec<Row>, is_headed: bool) -> Result<Self, TableError> {
        let head = vec![rows[0].clone()];
        let mut grid = Self { head, is_headed, ..Self::unread(Format::Frame(rows), Vec::new()) };
        let (_, shape) = grid.format.sample()?;
        grid.survey(shape)?;
        Ok(Self { width: shape.most_used, ..grid })
    }

    /// Whether the first row is known to be no header.
    pub(super) fn is_bare(&self) -> bool {
        matches!(self.format, Format::Frame(_)) && !self.is_headed
    }

    fn unread(format: Format, notes: Vec<String>) -> Self {
        Self {
            format,
            titles: Vec::new(),
            head: Vec::new(),
            is_headed: false,
            count: 0,
            width: 0,
            habits: Habits::default(),
            jumps: Vec::new(),
            footer: Vec::new(),
            notes,
        }
    }

    /// Sets the titles apart from the first row, and gives the shape of the rows that follow.
    fn find_top(&mut self) -> Result<Shape, TableError> {
        let (mut sample, shape) = self.format.sample()?;
        if sample.is_empty() {
            // The sample stops at an error without giving it.
            self.format.rows()?.next().transpose()?;
            return fail("this is empty");
        }
        self.is_headed = matches!(self.format, Format::Records(_));
        let titles = if self.is_headed { 0 } else { shape.count_titles(&sample) };
        self.titles = sample.drain(..titles).collect();

        let top = if self.has_row_names(&sample, shape)? {
            self.is_headed = true;
            let names = self.titles.pop().expect("the names were found there");
            Row::new(names.line, [""].into_iter().chain(names.cells()), 0)?
        } else {
            sample.swap_remove(0)
        };
        self.head = vec![top];
        Ok(shape)
    }

    /// R writes a name before each row, and none for that column in the header. A stray comma, as
    /// in `90,000`, also makes a row longer than its header, but is never in quotes.
    fn has_row_names(&self, rows: &[Row], shape: Shape) -> Result<bool, TableError> {
        let (Format::Delimited(text), Some(names)) = (&self.format, self.titles.last()) else {
            return Ok(false);
        };
        let first_cells: HashSet<_> = rows.iter().map(|row| row.cell(0)).collect();
        Ok(names.len() + 1 == shape.most_used
            && names.len() > 1
            && names.cells().all(is_text)
            && !rows[0].filled().all(is_text)
            && first_cells.len() == rows.len()
            && (text.delimiter != b',' || text.starts_with_quote(rows[0].line)?))
    }

    /// Counts the rows, and learns their width and their habits.
    fn survey(&mut self, shape: Shape) -> Result<(), TableError> {
        let mut habits = match &self.format {
            Format::Delimited(text) => Habits::of_text(text.delimiter, shape.most_used),
            _ => Habits::of_typed_cells(shape.most_used),
        };
        let mut footer = Footer::default();
        let mut head = Vec::new();
        let mut head_bytes = 0;
        let mut jumps = Vec::new();
        let mut next_line = None;
        let mut widest = 0;
        let mut count: usize = 0;
        for row in self.rows_to_the_end()? {
            let row = row?;
            habits.learn(&row);
            widest = widest.max(row.used());
            if next_line.replace(row.line + 1) != Some(row.line) {
                jumps.push((count, row.line));
            }
            if head_bytes < HEAD_BYTES || count < 10 {
                head_bytes += row.bytes();
                head.push(row.clone());
            }
            count += 1;
            footer.see(row);
        }

        // One row cannot tell padding from missing values.
        self.width = if count > 1 { shape.most_used.min(widest) } else { shape.most_used };
        if matches!(self.format, Format::Delimited(_) | Format::Sheet(_)) {
            self.footer = footer.rows(shape).take(count.saturating_sub(2)).cloned().collect();
            count -= self.footer.len();
        }
        head.truncate(count);
        self.head = head;
        self.count = count;
        self.habits = habits;
        self.jumps = jumps;
        Ok(())
    }

    /// Makes rows of data again of the footer, down to the last whose first text, with its place,
    /// `is_data`.
    pub(super) fn take_back_footer(&mut self, is_data: impl Fn(usize, &str) -> bool) {
        let starts_as_data = |row: &Row| {
            let first = row.cells().enumerate().find(|(_, cell)| !cell.is_empty());
            first.is_some_and(|(at, text)| is_data(at, text))
        };
        if let Some(last) = self.footer.iter().position(starts_as_data) {
            self.count += self.footer.drain(last..).count();
        }
    }

    /// The parts of the file that are not read, in words.
    pub(super) fn passed_over(&self) -> Vec<String> {
        let above = self.titles.iter().map(|row| margins::describe(row, "above"));
        let below = self.footer.iter().rev().map(|row| margins::describe(row, "below"));
        self.notes.iter().cloned().chain(above).chain(below).collect()
    }

    /// Starts again from the first row. Each has yet to pass [`Grid::check`].
    pub(super) fn rows(&self) -> Result<Stream<'_>, TableError> {
        Ok(Box::new(self.rows_to_the_end()?.take(self.count)))
    }

    fn rows_to_the_end(&self) -> Result<Stream<'_>, TableError> {
        let others = self.format.rows()?.skip(self.titles.len() + 1);
        Ok(Box::new([Ok(self.head[0].clone())].into_iter().chain(others)))
    }

    /// Fails unless a row has a cell for each column, and no more.
    pub(super) fn check(&self, row: &Row) -> Result<(), TableError> {
        let line = row.line;
        let width = self.width;
        // A workbook leaves out the empty cells at the end of a row.
        let least = if let Format::Sheet(_) = self.format { 0 } else { width };
        match row.flaw {
            Some(flaw) => fail(format!("line {line} {flaw}")),
            None if (Shape { least, most_used: width }).fits(row) => Ok(()),
            None => fail(format!(
                "line {line} has {} cells, but the other rows have {width}",
                row.len()
            )),
        }
    }

    pub(super) fn line(&self, index: usize) -> u64 {
        let (start, line) = self.jumps[self.jumps.partition_point(|jump| jump.0 <= index) - 1];
        line + (index - start) as u64
    }
}

impl Format {
    fn of(
        contents: Contents,
        charset: Charset,
        notes: &mut Vec<String>,
    ) -> Result<Self, TableError> {
        if contents.bytes()?.fill_buf()?.starts_with(sheet::SIGNATURE) {
            return sheet::read(&contents, notes).map(Self::Sheet);
        }
        let text = Text { contents, charset };
        let start = text.start(SNIFFED_BYTES)?;
        if start.contains(&0) {
            fail("this is not a table in UTF-8 text, JSON or .xlsx; save it as \"CSV UTF-8\"")
        } else if Records::are_in(&start) {
            Records::new(text).map(Self::Records)
        } else {
            Delimited::new(text, &start).map(Self::Delimited)
        }
    }

    fn rows(&self) -> Result<Stream<'_>, TableError> {
        match self {
            Self::Delimited(text) => text.rows(),
            Self::Records(records) => records.rows(),
            Self::Sheet(rows) | Self::Frame(rows) => Ok(Box::new(rows.iter().cloned().map(Ok))),
        }
    }

    /// The first rows, and the shape that most of them have.
    fn sample(&self) -> Result<(Vec<Row>, Shape), TableError> {
        Ok(match self {
            Self::Delimited(text) => {
                let sample = text.sample()?;
                let (width, _) = usual_width(&sample);
                // A header may lack the delimiter that ends each of the other rows.
                let usual = sample.iter().filter(|row| row.len() == width);
                let least = usual.map(Row::used).max().unwrap_or(0).max(width.saturating_sub(1));
                (sample, Shape { least, most_used: width })
            }
            Self::Records(records) => {
                let keys: Vec<_> = records.rows()?.take(1).collect::<Result<_, _>>()?;
                let width = keys[0].len();
                (keys, Shape { least: width, most_used: width })
            }
            Self::Sheet(rows) | Self::Frame(rows) => {
                let width = rows.iter().map(Row::len).max().unwrap_or(0);
                (rows.iter().take(100).cloned().collect(), Shape { least: 0, most_used: width })
            }
        })
    }
}
