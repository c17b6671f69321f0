//! Dates as people write them, as days since 1970.

use crate::input::shown::SECONDS_PER_DAY;
use jiff::{civil, fmt::strtime::BrokenDownTime};

const YEAR_FIRST: [&str; 4] = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y-%m"];
const MONTH_NAMED: [&str; 9] = [
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d %Y",
    "%B %d %Y",
    "%b %Y",
    "%B %Y",
];
const DAY_FIRST: [&str; 3] = ["%d/%m/%Y", "%d-%m-%Y", "%d.%m.%Y"];
const MONTH_FIRST: [&str; 3] = ["%m/%d/%Y", "%m-%d-%Y", "%m.%d.%Y"];
const TIMES: [&str; 4] = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];
const ZONES: [&str; 3] = ["%:z", "%z", "%:::z"];

/// A cell's days under each order of day and month. It has some under at least one.
pub(super) struct Date {
    pub(super) day_first: Option<f64>,
    pub(super) month_first: Option<f64>,
    /// Whether its year has two digits that could be a birth or the end of a loan, or as in 24-09-21,
    /// could stand first.
    pub(super) lacks_century: bool,
}

/// A cell's days under one format.
#[derive(Clone, Copy)]
struct Days {
    count: f64,
    lacks_century: bool,
}

impl Date {
    pub(super) fn parse(cell: &str) -> Option<Self> {
        let is_digit = |c: char| c.is_ascii_digit();
        if !(6..=40).contains(&cell.len()) || cell.matches(is_digit).count() < 3 {
            return None;
        }
        let read = |formats: &[&str]| formats.iter().find_map(|format| days(cell, format));
        let [day_first, month_first] = if cell.bytes().take(4).all(|byte| byte.is_ascii_digit()) {
            [read(&YEAR_FIRST); 2]
        } else {
            match [read(&DAY_FIRST), read(&MONTH_FIRST)] {
                [None, None] => [read(&MONTH_NAMED); 2],
                either => either,
            }
        };
        Some(Self {
            day_first: day_first.map(|days| days.count),
            month_first: month_first.map(|days| days.count),
            lacks_century: day_first.or(month_first)?.lacks_century,
        })
    }
}

fn days(cell: &str, format: &str) -> Option<Days> {
    let (parts, length) = BrokenDownTime::parse_prefix(format, cell).ok()?;
    let (written, time) = cell.split_at_checked(length)?;
    // 1.2.10 is a version, 1/2/3 is no date either, and `May 12` lacks its year.
    let has_short_year = written.bytes().rev().take_while(u8::is_ascii_digit).count() == 2
        && parts.day().is_some()
        && (length == 8 || !written.contains('.'));
    let year = match parts.year()? {
        year @ 0..69 if has_short_year => 2000 + year,
        year @ 69..100 if has_short_year => 1900 + year,
        year @ 1700..2300 => year,
        // A contract with no end.
        9999 => 9999,
        _ => return None,
    };
    let date = civil::Date::new(year, parts.month()?, parts.day().unwrap_or(1)).ok()?;
    let midnight = date.duration_since(civil::date(1970, 1, 1)).as_secs_f64();
    Some(Days {
        count: (midnight + seconds(time)?) / SECONDS_PER_DAY,
        lacks_century: has_short_year
            && ((35..69).contains(&parts.year()?)
                || format.ends_with("%m-%Y")
                || format.ends_with("%d-%Y")),
    })
}

/// From midnight, by what follows a date.
fn seconds(text: &str) -> Option<f64> {
    if text.is_empty() {
        return Some(0.0);
    }
    let text = text.strip_prefix([' ', 'T', ','])?.trim_start();
    let parsed = TIMES.iter().find_map(|format| BrokenDownTime::parse_prefix(format, text).ok());
    let (parts, length) = parsed?;
    let offset = match text.get(length..)?.trim_start() {
        // A zone's name moves all of a column alike.
        name if name.len() <= 4 && name.bytes().all(|letter| letter.is_ascii_uppercase()) => 0,
        zone => {
            let parts = ZONES.iter().find_map(|format| BrokenDownTime::parse(format, zone).ok())?;
            parts.offset()?.seconds()
        }
    };
    let time = parts.to_time().ok()?.duration_since(civil::Time::midnight());
    Some(time.as_secs_f64() - f64::from(offset))
}
