//! Who is late, and what that costs. A penalty is the percentage of its points that a hand-in loses.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::time::Moment;

/// Why a hand-in cannot be compared with the deadline.
#[derive(Debug, PartialEq, Eq)]
pub enum UnknownLateness {
    /// The time of the hand-in is not known.
    NoTime,
    /// The hand-in's time has a zone, and the deadline has none.
    NoZone,
}

/// What lateness costs: a percentage, either once or for each period that has begun since the deadline.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct LateRate {
    /// It is from 0 to 100.
    pub percent: f64,
    /// Without a period, the percentage is taken off once.
    pub period: Option<Period>,
}

/// A length of time by which lateness is counted. A day has 24 hours, even if the clocks change in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Period {
    Hour,
    Day,
    Week,
}

/// All that a teacher decides about late hand-ins. The default takes nothing off.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct LateRule {
    /// What lateness costs.
    pub rate: LateRate,
    /// The greatest penalty, if that is less than all points.
    pub cap: Option<f64>,
    /// A hand-in within this time after the deadline is not late. For a later one, periods count from the deadline.
    pub grace: Duration,
}

/// The seconds by which a hand-in that came at this `time` missed the deadline, or 0 if it did not.
pub fn seconds_late(time: Option<Moment>, due: Moment) -> Result<u64, UnknownLateness> {
    let time = time.ok_or(UnknownLateness::NoTime)?;
    let lacks_zone = time.offset.is_some() && due.offset.is_none();
    if lacks_zone { Err(UnknownLateness::NoZone) } else { Ok(time.seconds_since(due).max(0) as u64) }
}

/// What is left of a score after a penalty.
pub fn after_penalty(score: f64, penalty: Option<f64>) -> f64 {
    penalty.map_or(score, |percent| score * (100.0 - percent) / 100.0)
}

/// Reads a percentage from 0 to 100, such as `10`, `10%` or `2,5 %`.
pub fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').trim_end().replace(',', ".");
    let percent = number.parse().ok().filter(|percent| (0.0..=100.0).contains(percent));
    percent.ok_or("write a percentage from 0 to 100")
}

impl Period {
    /// Every period, from the shortest.
    pub const ALL: [Self; 3] = [Self::Hour, Self::Day, Self::Week];

    /// Its name in a rate such as `10%/day`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hour => "hour",
            Self::Day => "day",
            Self::Week => "week",
        }
    }

    fn seconds(self) -> u64 {
        match self {
            Self::Hour => 3600,
            Self::Day => 24 * 3600,
            Self::Week => 7 * 24 * 3600,
        }
    }
}

/// Reads `10%`, or `10%/day` and the same with `hour` or `week`.
impl FromStr for LateRate {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let Some((percent, name)) = text.split_once('/') else {
            return Ok(Self { percent: parse_percent(text)?, period: None });
        };
        let period = Period::ALL.into_iter().find(|period| period.name().eq_ignore_ascii_case(name.trim()));
        let period = period.ok_or("write a penalty like 10% or 10%/day; the period is hour, day or week")?;
        Ok(Self { percent: parse_percent(percent)?, period: Some(period) })
    }
}

impl fmt::Display for LateRate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}%", self.percent)?;
        self.period.map_or(Ok(()), |period| write!(out, "/{}", period.name()))
    }
}

impl LateRule {
    /// Whether a hand-in that came this many seconds after the deadline counts as late.
    pub fn is_late(&self, seconds_late: u64) -> bool {
        seconds_late > self.grace.as_secs()
    }

    /// The penalty of a hand-in that came this many seconds after the deadline, if it loses anything.
    pub fn penalty(&self, seconds_late: u64) -> Option<f64> {
        let periods = self.rate.period.map_or(1, |period| seconds_late.div_ceil(period.seconds()));
        // The rounding keeps three times 0.1% from being shown as 0.30000000000000004%.
        let percent = (self.rate.percent * periods as f64 * 1e9).round() / 1e9;
        let percent = percent.min(self.cap.unwrap_or(100.0));
        (self.is_late(seconds_late) && percent > 0.0).then_some(percent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hand_in_is_late_only_if_its_time_can_be_compared() {
        let table = [
            ("2026-03-02", "", Err(UnknownLateness::NoTime)),
            ("2026-03-02", "2026-03-02 23:59:59", Ok(0)),
            ("2026-03-02", "2026-03-03 00:00:00", Ok(1)),
            ("2026-03-02", "2026-03-01 12:00 Z", Err(UnknownLateness::NoZone)),
            ("2026-03-02 +01:00", "2026-03-02 23:30", Ok(0)),
            ("2026-03-02 +01:00", "2026-03-02 23:30 Z", Ok(1860)),
        ];
        for (due, time, expected) in table {
            assert_eq!(seconds_late(time.parse().ok(), due.parse().unwrap()), expected, "{due}, {time}");
        }
    }

    #[test]
    fn only_a_late_hand_in_loses_points() {
        let table = [
            (Some(10.0), true, Some(10.0), 36.0),
            (Some(100.0), true, Some(100.0), 0.0),
            (Some(10.0), false, None, 40.0),
            (Some(0.0), true, None, 40.0),
            (None, true, None, 40.0),
        ];
        for (percent, is_late, expected, left) in table {
            let rate = percent.map_or(LateRate::default(), |percent| LateRate { percent, period: None });
            assert_eq!(LateRule { rate, ..LateRule::default() }.penalty(u64::from(is_late)), expected);
            assert_eq!(after_penalty(40.0, expected), left);
        }
    }

    #[test]
    fn each_period_that_has_begun_costs_the_rate_up_to_the_cap() {
        const DAY: u64 = 86_400;
        let table = [
            ("10%/day", None, 0, 0, None),
            ("10%/day", None, 0, 1, Some(10.0)),
            ("10%/day", None, 0, DAY, Some(10.0)),
            ("10%/day", None, 0, DAY + 1, Some(20.0)),
            ("10%/day", None, 900, 900, None),
            ("10%/day", None, 900, 901, Some(10.0)),
            ("10%/day", None, 900, DAY + 1, Some(20.0)),
            ("10%/day", Some(50.0), 0, 9 * DAY, Some(50.0)),
            ("10%/day", None, 0, 30 * DAY, Some(100.0)),
            ("10%/day", Some(0.0), 0, DAY, None),
            ("0,1 % / Hour", None, 0, 3 * 3600, Some(0.3)),
            ("25/week", None, 0, 8 * DAY, Some(50.0)),
            ("25", None, 0, 30 * DAY, Some(25.0)),
        ];
        for (rate, cap, grace, late, expected) in table {
            let rule = LateRule { rate: rate.parse().unwrap(), cap, grace: Duration::from_secs(grace) };
            assert_eq!(rule.penalty(late), expected, "{rule:?} {late}");
            assert_eq!(rule.rate.to_string().parse(), Ok(rule.rate));
        }
        for rate in ["", "101%", "-1", "NaN", "10%/month", "10%/", "/day"] {
            assert!(rate.parse::<LateRate>().is_err(), "{rate}");
        }
    }
}
