//! A course's time zone. The rules of all zones are built in, so every machine reads a deadline in the same way.

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::{AmbiguousOffset, TimeZone, TimeZoneDatabase};

/// A zone from the IANA's list. Times outside it are milliseconds since 1970.
#[derive(Debug, Clone)]
pub struct Zone(TimeZone);

impl Zone {
    /// Finds the zone with this name, in any letter case.
    pub fn called(name: &str) -> Option<Self> {
        TimeZoneDatabase::bundled().get(name).ok().filter(|zone| !zone.is_unknown()).map(Self)
    }

    /// Lists the names of all zones, in order.
    pub fn names() -> Vec<String> {
        let mut names = Vec::from_iter(TimeZoneDatabase::bundled().available().map(|name| name.to_string()));
        names.sort();
        names
    }

    /// Its name, such as `Europe/Oslo`.
    pub fn name(&self) -> &str {
        self.0.iana_name().unwrap_or("UTC")
    }

    /// Gives the start of the minute that a form's date and time name, or `None` if both are empty. The error
    /// continues a sentence that starts with what the time is for.
    pub fn read(&self, date: &str, time: &str) -> Result<Option<i64>, String> {
        match (date.is_empty(), time.is_empty()) {
            (true, true) => return Ok(None),
            (true, false) => return Err("has a time of day and no date".to_owned()),
            (false, true) => return Err("has a date and no time of day".to_owned()),
            (false, false) => {}
        }
        let day = Date::strptime("%Y-%m-%d", date).ok().filter(|day| (1971..=9000).contains(&day.year()));
        let day = day.ok_or("needs a date of the calendar, written like 2026-03-02")?;
        let minute = Time::strptime("%H:%M", time).map_err(|_| "needs a time of day, written like 23:59")?;
        let local = self.0.to_ambiguous_timestamp(day.to_datetime(minute));
        let cause = match local.offset() {
            AmbiguousOffset::Gap { .. } => "does not exist, because the clocks go forward then",
            AmbiguousOffset::Fold { .. } => "comes twice, because the clocks go back then",
            AmbiguousOffset::Unambiguous { .. } => {
                let instant = local.unambiguous().map_err(|error| error.to_string())?;
                return Ok(Some(instant.as_millisecond()));
            }
        };
        Err(format!("is {date} {time}, which in {} {cause}; choose another time", self.name()))
    }

    /// Gives the date and the time of day that [`Self::read`] takes.
    pub fn fields(&self, time: i64) -> [String; 2] {
        ["%Y-%m-%d", "%H:%M"].map(|form| self.write(time, form))
    }

    /// Writes a time for people, like `Mon 2 Mar 2026, 23:59 CET`.
    pub fn show(&self, time: i64) -> String {
        self.write(time, "%a %-d %b %Y, %H:%M %Z")
    }

    fn write(&self, time: i64, form: &str) -> String {
        let instant = Timestamp::from_millisecond(time).unwrap_or_default();
        instant.to_zoned_datetime(self.0.clone()).strftime(form).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_and_shown_in_its_zone() {
        let zone = Zone::called("europe/oslo").unwrap();
        assert_eq!(zone.name(), "Europe/Oslo");
        for (date, time, utc, shown) in [
            ("2026-03-02", "23:59", "2026-03-02T22:59:00.000Z", "Mon 2 Mar 2026, 23:59 CET"),
            ("2026-07-01", "00:00", "2026-06-30T22:00:00.000Z", "Wed 1 Jul 2026, 00:00 CEST"),
        ] {
            let instant = zone.read(date, time).unwrap().unwrap();
            assert_eq!((&*crate::time::timestamp(instant), &*zone.show(instant)), (utc, shown));
            assert_eq!(zone.fields(instant), [date, time]);
        }
        assert_eq!(zone.read("", ""), Ok(None));
        assert!(Zone::called("Europe/Atlantis").is_none() && Zone::called("Etc/Unknown").is_none());
    }

    #[test]
    fn a_time_that_names_no_single_minute_is_refused_with_its_cause() {
        let zone = Zone::called("Europe/Oslo").unwrap();
        for (date, time, cause) in [
            ("2026-03-02", "", "no time of day"),
            ("", "12:00", "no date"),
            ("2026-02-30", "12:00", "date of the calendar"),
            ("0026-03-02", "12:00", "date of the calendar"),
            ("2026-03-02", "24:00", "like 23:59"),
            ("2026-03-29", "02:30", "clocks go forward"),
            ("2026-10-25", "02:30", "comes twice"),
        ] {
            assert!(zone.read(date, time).unwrap_err().contains(cause), "{date} {time}");
        }
    }
}
