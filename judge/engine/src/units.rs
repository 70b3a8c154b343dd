//! Times, sizes and ranges of seeds, as the command line and the settings files write them.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use bytesize::ByteSize;
use serde::{Deserialize, Deserializer};

const LONGEST: Duration = Duration::from_secs(24 * 3600);
const LARGEST: ByteSize = ByteSize::tib(1);
const MOST_SEEDS: u64 = 100_000;

/// Reads a time limit such as `1.5s` or `500ms`. A bare number is seconds.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let with_unit = if text.parse::<f64>().is_ok() { format!("{text}s") } else { text.to_owned() };
    humantime::parse_duration(&with_unit)
        .ok()
        .filter(|time| (Duration::from_millis(1)..=LONGEST).contains(time))
        .ok_or_else(|| format!("`{text}` is not a time from 1ms to 24h; write it like 1.5s or 500ms"))
}

/// Reads a size limit such as `256MiB` or `1GB`. The unit is required, since nobody means 256 bytes.
pub fn parse_size(text: &str) -> Result<ByteSize, String> {
    text.parse()
        .ok()
        .filter(|size| text.ends_with(char::is_alphabetic) && (ByteSize::kb(1)..=LARGEST).contains(size))
        .ok_or_else(|| format!("`{text}` is not a size from 1KB to 1TiB; write it like 256MiB"))
}

/// Writes a time like `1.5 s`, to the millisecond.
pub fn show_time(time: Duration) -> String {
    format!("{} s", time.as_millis() as f64 / 1000.0)
}

/// Writes a size like `256 MiB` or `1.5 KiB`.
pub fn show_size(size: ByteSize) -> String {
    size.display().iec().to_string().replace(".0 ", " ")
}

/// Seeds such as `0-99`, both ends included, or a single one. There are at most 100,000.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Seeds(pub(crate) RangeInclusive<u64>);

impl FromStr for Seeds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (first.trim().parse::<u64>(), last.trim().parse::<u64>()) {
            (Ok(first), Ok(last)) if first > last => Err(format!("the seeds `{text}` run backwards")),
            (Ok(first), Ok(last)) if last - first >= MOST_SEEDS => {
                Err(format!("`{text}` is more than the limit of {MOST_SEEDS} seeds"))
            }
            (Ok(first), Ok(last)) => Ok(Self(first..=last)),
            _ => Err(format!("`{text}` is not a range of seeds; write it like 0-99")),
        }
    }
}

impl<'de> Deserialize<'de> for Seeds {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times() {
        for (text, millis) in [("1.5s", 1500), ("500ms", 500), ("2", 2000), ("0.25", 250), ("1m", 60_000)] {
            assert_eq!(parse_time(text), Ok(Duration::from_millis(millis)));
        }
        for text in ["", "0", "0s", "-1s", "fast", "inf", "25h", "99999999999999999999s"] {
            assert!(parse_time(text).is_err(), "{text}");
        }
        assert_eq!(show_time(Duration::from_millis(1500)), "1.5 s");
    }

    #[test]
    fn sizes() {
        assert_eq!(parse_size("256MiB"), Ok(ByteSize::mib(256)));
        assert_eq!(parse_size("1.5 GB"), Ok(ByteSize::mb(1500)));
        for text in ["", "256", "262144", "0MiB", "-1MiB", "2TiB", "lots"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
        assert_eq!(show_size(ByteSize::mib(256)), "256 MiB");
    }

    #[test]
    fn seeds() {
        assert_eq!("3-5".parse(), Ok(Seeds(3..=5)));
        assert_eq!("7".parse(), Ok(Seeds(7..=7)));
        for text in ["", "5-3", "-1", "1-", "a-b", "0-100000", "0-18446744073709551615"] {
            assert!(text.parse::<Seeds>().is_err(), "{text}");
        }
    }
}
