//! When a hand-in came, and when it was due.

use std::str::FromStr;
use std::time::UNIX_EPOCH;

/// A date and a time of day, with its time zone if that is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Moment {
    /// Seconds since 1970, as a clock on the wall shows them.
    clock: i64,
    /// The seconds that this clock is ahead of UTC.
    offset: Option<i64>,
}

impl Moment {
    pub(crate) fn new([year, month, day, hour, minute, second]: [u32; 6]) -> Option<Self> {
        let text = format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z");
        let clock = humantime::parse_rfc3339(&text).ok()?.duration_since(UNIX_EPOCH).ok()?.as_secs();
        Some(Self { clock: clock as i64, offset: None })
    }

    pub(crate) fn has_zone(self) -> bool {
        self.offset.is_some()
    }

    pub(crate) fn is_after(self, other: Self) -> bool {
        self.seconds_since(other) > 0
    }

    /// The whole minutes since the minute of `start` began.
    pub(crate) fn minutes_since(self, start: Self) -> u64 {
        (self.seconds_since(start) + start.clock % 60).max(0) as u64 / 60
    }

    /// Unless both have a zone, they are taken to be in the same.
    fn seconds_since(self, other: Self) -> i64 {
        self.clock - other.clock - self.offset.zip(other.offset).map_or(0, |(own, others)| own - others)
    }
}

/// `2026-03-02`, with `23:59` or `23:59:30`, and then `Z` or `+01:00`. A day or a minute lasts to its end.
impl FromStr for Moment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let pattern = regex!(
            r"^(\d{4})-(\d\d)-(\d\d)(?:[ T]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?)? ?(?:(Z|UTC)|([+-])(\d\d):?(\d\d))?$"
        );
        let moment = pattern.captures(text.trim()).and_then(|parts| {
            let number = |group: usize| parts.get(group)?.as_str().parse::<u32>().ok();
            let sign = parts.get(8).map(|sign| if sign.as_str() == "-" { -60 } else { 60 });
            let offset = sign.and_then(|sign| Some(sign * i64::from(60 * number(9)? + number(10)?)));
            let time = [(4, 23), (5, 59), (6, 59)].map(|(group, last)| number(group).unwrap_or(last));
            let moment = Self::new([number(1)?, number(2)?, number(3)?, time[0], time[1], time[2]])?;
            Some(Self { offset: offset.or(parts.get(7).map(|_| 0)), ..moment })
        });
        moment.ok_or("write a time like \"2026-03-02 23:59\" or \"2026-03-02 23:59 +01:00\"")
    }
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
}
