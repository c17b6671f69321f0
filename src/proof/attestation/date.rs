//! The last day on which an attestation counts.

use jiff::{Timestamp, civil, tz::Offset};
use std::{fmt, str::FromStr};
use web_time::{SystemTime, UNIX_EPOCH};

/// A day in UTC, of a year with four digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date(u32);

/// Some text is not a [`Date`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a date is a year, a month and a day in that order, such as 2030-12-31")]
pub struct NotADate;

impl Date {
    /// By this device's clock.
    pub fn today() -> Self {
        let since_1970 = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let now = Timestamp::from_second(since_1970.as_secs() as i64).unwrap_or(Timestamp::MAX);
        Self::of(Offset::UTC.to_datetime(now).date())
    }

    fn of(date: civil::Date) -> Self {
        Self(10_000 * date.year() as u32 + 100 * date.month() as u32 + date.day() as u32)
    }

    /// From its digits as one number, such as 20301231.
    pub(crate) fn from_digits(digits: u32) -> Result<Self, NotADate> {
        let [year, month, day] = Self(digits).parts();
        let date = civil::Date::new(year.try_into().or(Err(NotADate))?, month as i8, day as i8);
        date.map(Self::of).or(Err(NotADate))
    }

    pub(crate) fn digits(self) -> u32 {
        self.0
    }

    fn parts(self) -> [u32; 3] {
        [self.0 / 10_000, self.0 / 100 % 100, self.0 % 100]
    }
}

impl FromStr for Date {
    type Err = NotADate;

    fn from_str(text: &str) -> Result<Self, NotADate> {
        let date = civil::Date::strptime("%Y-%m-%d", text.trim()).or(Err(NotADate))?;
        // 31-12-30 could be in either order.
        if date.year() < 1000 { Err(NotADate) } else { Ok(Self::of(date)) }
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [year, month, day] = self.parts();
        write!(f, "{year:04}-{month:02}-{day:02}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_day_in_one_order_is_a_date() {
        assert_eq!(" 2028-2-29 ".parse::<Date>().unwrap().to_string(), "2028-02-29");
        for text in ["", "2027-02-29", "31-12-30", "31/12/2030", "2030-12-31T10:00", "-2030-1-1"] {
            assert_eq!(text.parse::<Date>(), Err(NotADate), "{text}");
        }
        for digits in [20_301_301, 20_300_100, 100_000_101, u32::MAX] {
            assert_eq!(Date::from_digits(digits), Err(NotADate));
        }
    }
}
