//! Reads dates as people, spreadsheets and platforms write them.

use judge_marks::internal::Moment;

use crate::names::words;

/// How each month's name starts, without accents, in the languages of D2L that use the Latin script.
const MONTHS: [&str; 12] = [
    "jan ene ion oca",
    "feb fev chw sub",
    "mar maa mrt maw",
    "apr abr avr ebr nis",
    "may mai maj mei",
    "jun juin meh haz",
    "jul juil gor tem",
    "aug ago aou aws agu",
    "sep set med eyl",
    "oct okt out hyd eki",
    "nov tac kas",
    "dec dez dic rha ara",
];
const ADVICE: &str = "write it like 2026-03-02 or 2026-03-02 23:59";

/// The month, from 1, that one of these words names. They are in lower case and without accents. The last one counts,
/// since a day of the week such as `mardi` may come before it.
pub(crate) fn month_in(words: &[impl AsRef<str>]) -> Option<u32> {
    let month =
        |word: &str| MONTHS.iter().position(|starts| starts.split(' ').any(|start| word.starts_with(start)));
    words.iter().rev().find_map(|word| month(word.as_ref())).map(|index| index as u32 + 1)
}

/// Reads `2026/3/2`, `2.3.2026 23:59` or `Monday, 2 March 2026, 9:12 AM`. A day or a minute stands for its last second.
/// The error goes on from the quoted text.
pub(crate) fn read(text: &str) -> Result<Moment, String> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let clock =
        regex!(r"(?i)^(.*?)\b(\d\d?)(:\d\d(?::\d\d)?)(?: ?([ap])\.? ?m\.?)?( ?(?:Z|UTC|[+-]\d\d:?\d\d))?$");
    let unreadable = || format!("is no date; {ADVICE}");
    let plain = match (text.parse(), clock.captures(&text)) {
        (Ok(moment), _) => return Ok(moment),
        (_, None) => day(&text)?,
        (_, Some(parts)) => {
            let hour: u32 = parts[2].parse().map_err(|_| unreadable())?;
            let hour = match parts.get(4).map(|half| half.as_str()) {
                Some("p" | "P") => hour % 12 + 12,
                Some(_) => hour % 12,
                None => hour,
            };
            let zone = parts.get(5).map_or("", |zone| zone.as_str());
            format!("{} {hour:02}{}{zone}", day(&parts[1])?, &parts[3])
        }
    };
    plain.parse().map_err(|_| unreadable())
}

/// Rewrites a date as `2026-03-02`.
fn day(text: &str) -> Result<String, String> {
    let numbers = regex!(r"\d+").find_iter(text).map(|number| number.as_str().parse().unwrap_or(u32::MAX));
    let numbers: Vec<u32> = numbers.collect();
    let has_dots = regex!(r"\d\. ?\d").is_match(text);
    let is_only_digits = !text.contains(char::is_alphabetic);
    let [year, month, day] = match (month_in(&words(text)), &numbers[..]) {
        (Some(month), &[day, year @ 1000..=9999] | &[year @ 1000..=9999, day]) => [year, month, day],
        (None, &[year @ 1000..=9999, month, day]) if is_only_digits => [year, month, day],
        (None, &[first, second, year @ 1000..=9999]) if is_only_digits => match (first, second) {
            (day, month) if has_dots || day > 12 || day == month => [year, month, day],
            (month, day @ 13..=31) => [year, month, day],
            _ => return Err(format!("can be read in two ways; {ADVICE}")),
        },
        _ => return Err(format!("is no date; {ADVICE}")),
    };
    Ok(format!("{year}-{month:02}-{day:02}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_or_refused_and_never_guessed() {
        let table = [
            ("2026/3/2", "2026-03-02"),
            ("2026-03-02T09:12:30+01:00", "2026-03-02 09:12:30 +01:00"),
            ("2026-03-02 12:05 AM", "2026-03-02 00:05"),
            ("2.3.2026 9:12", "2026-03-02 09:12"),
            ("3/14/2026 11:59\u{202f}PM", "2026-03-14 23:59"),
            ("14-03-2026 23:59:00 -08:00", "2026-03-14 23:59:00 -08:00"),
            ("Monday, 2 March 2026, 9:12 AM", "2026-03-02 09:12"),
            ("Monday, March 2, 2026, 12:12 p.m.", "2026-03-02 12:12"),
            ("mardi 7 avril 2026, 21:12", "2026-04-07 21:12"),
            ("02-Mar-2026", "2026-03-02"),
        ];
        for (text, plain) in table {
            assert_eq!(read(text), Ok(plain.parse().unwrap()), "{text}");
        }
        for text in [
            "3/2/2026",
            "14/3/26",
            "2026-02-30",
            "March 2",
            "46083",
            "-",
            "2026-03-02 25:00",
            "2026-03-02 9:12 EST",
        ] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
