//! Who is late, and what that costs. A penalty is the percentage of its points that a hand-in loses.

use crate::time::Moment;

/// Why a hand-in cannot be compared with the deadline.
#[derive(Debug, PartialEq, Eq)]
pub enum UnknownLateness {
    /// The time of the hand-in is not known.
    NoTime,
    /// The hand-in's time has a zone, and the deadline has none.
    NoZone,
}

/// Whether a hand-in that came at this `time` missed the deadline, if there is one.
pub fn is_late(time: Option<Moment>, due: Option<Moment>) -> Result<bool, UnknownLateness> {
    let Some(due) = due else { return Ok(false) };
    let time = time.ok_or(UnknownLateness::NoTime)?;
    let lacks_zone = time.offset.is_some() && due.offset.is_none();
    if lacks_zone { Err(UnknownLateness::NoZone) } else { Ok(time.is_after(due)) }
}

/// The penalty of a hand-in, if it loses anything. `percent` is what the teacher takes off for being late.
pub fn penalty(percent: Option<f64>, is_late: bool) -> Option<f64> {
    percent.filter(|&percent| is_late && percent > 0.0)
}

/// What is left of a score after a penalty.
pub fn after_penalty(score: f64, penalty: Option<f64>) -> f64 {
    penalty.map_or(score, |percent| score * (100.0 - percent) / 100.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hand_in_is_late_only_if_its_time_can_be_compared() {
        let table = [
            ("", "", Ok(false)),
            ("", "2026-03-03", Ok(false)),
            ("2026-03-02", "", Err(UnknownLateness::NoTime)),
            ("2026-03-02", "2026-03-02 23:59:59", Ok(false)),
            ("2026-03-02", "2026-03-03 00:00:00", Ok(true)),
            ("2026-03-02", "2026-03-01 12:00 Z", Err(UnknownLateness::NoZone)),
            ("2026-03-02 +01:00", "2026-03-02 23:30", Ok(false)),
            ("2026-03-02 +01:00", "2026-03-02 23:30 Z", Ok(true)),
        ];
        for (due, time, expected) in table {
            assert_eq!(is_late(time.parse().ok(), due.parse().ok()), expected, "{due}, {time}");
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
            assert_eq!(penalty(percent, is_late), expected);
            assert_eq!(after_penalty(40.0, expected), left);
        }
    }
}
