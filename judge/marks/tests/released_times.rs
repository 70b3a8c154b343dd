//! Times are read and written as release 0.1.0 does it, whose code stands here to compare with.

use std::time::{Duration, UNIX_EPOCH};

use judge_marks::internal::{Moment, parse_deadline, timestamp};
use regex_lite::Regex;

const DATES: &str = "2026-03-02|2024-02-29|2026-02-29|2100-02-29|1970-01-01|1969-12-31|9999-12-31|0000-01-01|\
    2026-13-01|2026-04-31|2026-00-10|2026-03-00|2026-3-2|20260302|+002026-03-02| 2026-03-02|";
const CLOCKS: &str = "|T|T09| 9:05|T09:05|  23:59|t09:05:07|T0905|T09:05.5|T24:00:00|T23:60:00|T23:59:60|T23:59:61|\
    T00:00:00| 09:05:07|T9:05:07|T09:05:07.|T09:05:07.5|T09:05:07,5|T09:05:07.0129|T23:59:60.1234567891234|\
    T09:05:07Z|T09:05:07Z.|T09:05:07Z0100|T09:05:07Z01:00|T09:05:07.5Z|T09:05:07.5+0100|T09:05:07+00:00";
const ZONES: &str = "|Z|z| Z|UTC| UTC|+01:00| +01:00|  +01:00| 01:00|-08:30|-00:00|+0100|+01|+1:00|+99:99|+1:030|\
    +255:0|+256:0|++1:00|+01:-1|+01:00:00|+01:00[Europe/Paris]|é1:00|Z |Z\n";

fn spellings() -> Vec<String> {
    let with_clock =
        DATES.split('|').flat_map(|date| CLOCKS.split('|').map(move |clock| [date, clock].concat()));
    with_clock.flat_map(|start| ZONES.split('|').map(move |zone| format!("{start}{zone}"))).collect()
}

fn released_clock([year, month, day, hour, minute, second]: [u32; 6]) -> Option<u64> {
    let text = format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z");
    Some(humantime::parse_rfc3339(&text).ok()?.duration_since(UNIX_EPOCH).ok()?.as_secs())
}

/// The moment as `Debug` writes it, since the stamps of stored marks are hashes of that text.
fn released_moment(pattern: &Regex, text: &str) -> Option<String> {
    let parts = pattern.captures(text.trim())?;
    let number = |group: usize| parts.get(group)?.as_str().parse::<u32>().ok();
    let sign = parts.get(8).map(|sign| if sign.as_str() == "-" { -60 } else { 60 });
    let offset = sign.and_then(|sign| Some(sign * i64::from(60 * number(9)? + number(10)?)));
    let time = [(4, 23), (5, 59), (6, 59)].map(|(group, last)| number(group).unwrap_or(last));
    let clock = released_clock([number(1)?, number(2)?, number(3)?, time[0], time[1], time[2]])?;
    Some(format!("Moment {{ clock: {clock}, offset: {:?} }}", offset.or(parts.get(7).map(|_| 0))))
}

fn released_deadline(time: &str) -> Option<i64> {
    let (clock, ahead) = match time.strip_suffix('Z') {
        Some(clock) => (clock, 0),
        None => {
            let (clock, zone) = time.split_at_checked(time.len().checked_sub(6)?)?;
            let (hours, minutes) = zone.get(1..)?.split_once(':')?;
            let minutes = 60 * i64::from(hours.parse::<u8>().ok()?) + i64::from(minutes.parse::<u8>().ok()?);
            (
                clock,
                zone.strip_prefix(['+', ' '])
                    .map(|_| minutes)
                    .or(zone.strip_prefix('-').map(|_| -minutes))?,
            )
        }
    };
    let since = humantime::parse_rfc3339(&format!("{clock}Z")).ok()?.duration_since(UNIX_EPOCH).ok()?;
    // A deadline lasts to the end of its second.
    Some(since.as_millis() as i64 - 60_000 * ahead + if clock.contains('.') { 0 } else { 999 })
}

#[test]
fn moments_are_read_as_released() {
    let pattern = Regex::new(
        r"^(\d{4})-(\d\d)-(\d\d)(?:[ T]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?)? ?(?:(Z|UTC)|([+-])(\d\d):?(\d\d))?$",
    )
    .unwrap();
    let mut accepted = 0;
    for text in spellings() {
        let moment = text.parse::<Moment>().ok().map(|moment| format!("{moment:?}"));
        assert_eq!(moment, released_moment(&pattern, &text), "{text:?}");
        accepted += usize::from(moment.is_some());
    }
    assert!(accepted > 500, "{accepted}");
}

#[test]
fn the_numbers_of_a_time_are_checked_as_released() {
    for place in 0..6 {
        for number in (0..130).chain([1969, 1970, 2024, 9999, 10_000]) {
            let mut numbers = [2024, 2, 29, 9, 5, 7];
            numbers[place] = number;
            let released =
                released_clock(numbers).map(|clock| format!("Moment {{ clock: {clock}, offset: None }}"));
            assert_eq!(Moment::new(numbers).map(|moment| format!("{moment:?}")), released, "{numbers:?}");
        }
    }
}

#[test]
fn deadlines_are_read_as_released() {
    let mut accepted = 0;
    for text in spellings() {
        assert_eq!(parse_deadline(&text), released_deadline(&text), "{text:?}");
        accepted += usize::from(parse_deadline(&text).is_some());
    }
    assert!(accepted > 300, "{accepted}");
}

#[test]
fn timestamps_are_written_as_released() {
    let last = 253_402_300_799_999;
    for milliseconds in (0..last).step_by(99_999_999_937).chain([-5, 1, 1000, 1010, 951_782_400_000, last]) {
        let time = UNIX_EPOCH + Duration::from_millis(i64::max(milliseconds, 0) as u64);
        assert_eq!(timestamp(milliseconds), humantime::format_rfc3339_millis(time).to_string());
    }
}
