//! Reads and writes times. A pattern says which spellings are allowed, and `jiff` reads the date and time in them.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};
use regex_lite::Regex;

const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);

static MOMENT: LazyLock<Regex> = LazyLock::new(|| {
    let clock = r"(\d{4}-\d\d-\d\d)(?:[ T]+(\d\d?:\d\d)(?::(\d\d)(?:\.\d+)?)?)?";
    Regex::new(&format!(r"^{clock} ?(?:(Z|UTC)|([+-])(\d\d):?(\d\d))?$")).expect("it is valid")
});

/// A space stands for a `+` that was not escaped in an address. A first zone before the last, as in `Z+01:00`, is
/// accepted and ignored, because released versions accept it.
static DEADLINE: LazyLock<Regex> = LazyLock::new(|| {
    let clock = r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d*)(?:\+[[:ascii:]]{4})?|Z[[:ascii:]]{0,4})?";
    Regex::new(&format!(r"^{clock}(?:Z|([+ -])([+\d:]{{5}}))$")).expect("it is valid")
});

/// A date and a time of day, with its time zone if that is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Moment {
    /// Seconds since 1970, as the local clock shows them.
    clock: i64,
    /// The seconds that the local clock is ahead of UTC.
    pub(crate) offset: Option<i64>,
}

impl Moment {
    /// A time in an unknown zone, or `None` if the calendar has no such time from 1970 on.
    pub fn new([year, month, day, hour, minute, second]: [u32; 6]) -> Option<Self> {
        let text = format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}");
        Some(Self { clock: seconds_since_1970(&text)?, offset: None })
    }

    /// Whether it is later than `other`.
    pub fn is_after(self, other: Self) -> bool {
        self.seconds_since(other) > 0
    }

    /// The same time on the clock, in the zone of `other` unless it has a zone of its own.
    pub fn or_in_zone_of(self, other: Self) -> Self {
        Self { offset: self.offset.or(other.offset), ..self }
    }

    /// The whole minutes since the minute of `start` began.
    pub(crate) fn minutes_since(self, start: Self) -> u64 {
        (self.seconds_since(start) + start.clock % 60).max(0) as u64 / 60
    }

    /// Unless both times have a zone, they are taken to be in the same zone.
    pub(crate) fn seconds_since(self, other: Self) -> i64 {
        self.clock - other.clock - self.offset.zip(other.offset).map_or(0, |(own, others)| own - others)
    }
}

/// Reads `2026-03-02`, then perhaps `23:59` or `23:59:30`, and then perhaps `Z` or `+01:00`. A day or a minute
/// stands for its last second, as it does in a deadline.
impl FromStr for Moment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let moment = MOMENT.captures(text.trim()).and_then(|parts| {
            let minute = parts.get(2).map_or("23:59", |part| part.as_str());
            let second = parts.get(3).map_or("59", |part| part.as_str());
            let clock = seconds_since_1970(&format!("{}T{minute:0>5}:{second}", &parts[1]))?;
            let offset = parts.get(5).and_then(|sign| offset_seconds(sign.as_str(), &parts[6], &parts[7]));
            Some(Self { clock, offset: offset.or(parts.get(4).map(|_| 0)) })
        });
        moment.ok_or("write a time like \"2026-03-02 23:59\" or \"2026-03-02 23:59 +01:00\"")
    }
}

/// Writes `2026-03-02 23:59 +01:00`, which reads back as the same time.
impl fmt::Display for Moment {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let time = EPOCH.saturating_add(SignedDuration::from_secs(self.clock));
        write!(out, "{}", time.strftime(if time.second() == 59 { "%F %R" } else { "%F %T" }))?;
        let Some(minutes) = self.offset.map(|seconds| seconds / 60) else { return Ok(()) };
        write!(
            out,
            " {}{:02}:{:02}",
            if minutes < 0 { '-' } else { '+' },
            minutes.abs() / 60,
            minutes.abs() % 60
        )
    }
}

/// Reads a deadline in RFC 3339 as milliseconds since 1970. Without a fraction, it lasts to the end of its second.
pub fn parse_deadline(text: &str) -> Option<i64> {
    let parts = DEADLINE.captures(text)?;
    let offset = match parts.get(3) {
        Some(sign) => {
            let (hours, minutes) = parts[4].split_once(':')?;
            offset_seconds(sign.as_str(), hours, minutes)?
        }
        None => 0,
    };
    let fraction = parts.get(2).map_or(if text.contains('.') { "" } else { "999" }, |part| part.as_str());
    let milliseconds: i64 = format!("{fraction:0<3.3}").parse().ok()?;
    Some(1000 * (seconds_since_1970(&parts[1])? - offset) + milliseconds)
}

/// Writes milliseconds since 1970 in RFC 3339, in UTC.
pub fn timestamp(milliseconds: i64) -> String {
    format!("{:.3}Z", EPOCH.saturating_add(SignedDuration::from_millis(milliseconds.max(0))))
}

fn seconds_since_1970(text: &str) -> Option<i64> {
    let time: DateTime = text.parse().ok()?;
    (time >= EPOCH).then(|| time.duration_since(EPOCH).as_secs())
}

fn offset_seconds(sign: &str, hours: &str, minutes: &str) -> Option<i64> {
    let minutes = 60 * i64::from(hours.parse::<u8>().ok()?) + i64::from(minutes.parse::<u8>().ok()?);
    Some(if sign == "-" { -60 * minutes } else { 60 * minutes })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_lasts_to_the_end_of_its_minute_in_its_zone() {
        let is_late = |time: &str, due: &str| time.parse::<Moment>().unwrap().is_after(due.parse().unwrap());
        assert!(
            !is_late("2026-03-02 23:59:59", "2026-03-02") && is_late("2026-03-03 00:00:00", "2026-03-02")
        );
        assert!(!is_late("2026-03-02 17:00:44.120000000 Z", "2026-03-02 09:00 -08:00"));
        assert!(is_late("2026-03-02 17:01:00 Z", "2026-03-02T18:00+0100"));
    }

    #[test]
    fn a_time_is_written_as_it_is_read() {
        for text in ["2026-03-02 23:59", "2026-03-02 09:05:00 +00:00", "2026-03-02 09:05 -03:30"] {
            assert_eq!(text.parse::<Moment>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn a_deadline_needs_its_zone() {
        for time in [
            "1970-01-02T00:00:00Z",
            "1970-01-02T01:30:00+01:30",
            "1970-01-02T01:00:00 01:00",
            "1970-01-01T16:00:00.999-08:00",
        ] {
            assert_eq!(parse_deadline(time), Some(86_400_999), "{time}");
        }
        for time in [
            "",
            "1970-01-02",
            "1970-01-02T00:00:00",
            "1970-01-02T00:00:00é1:00",
            "1970-02-30T00:00:00Z",
            "éééé",
        ] {
            assert_eq!(parse_deadline(time), None, "{time}");
        }
    }
}
