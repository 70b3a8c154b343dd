//! D2L Brightspace, whose file names have dates in the teacher's language.
//!
//! The names of months and the orders of the parts are those of D2L's own library for dates, `BrightspaceUI/intl`.

use judge_marks::internal::Moment;

use super::upload::{Listing, ReturnName, Upload};
use crate::dates::month_in;
use crate::names::words;

const MORNING: [&str; 6] = ["am", "fm", "oo", "上午", "午前", "오전"];
const AFTERNOON: [&str; 6] = ["pm", "em", "os", "下午", "午後", "오후"];

/// Reads `52114-880231 - Lina Okafor - Mar 2, 2026 912 AM`, as a folder or before ` - solve.c`. Some sites put a
/// student number before the name, and leave out the date.
pub(super) fn read_name(top: &str) -> Option<Upload> {
    let parts = regex!(r"(?s)^(\d+)-\d+(?:(?: - |[ _-])([A-Za-z]{0,2}\d+))? - (.+)$").captures(top)?;
    let rest: Vec<&str> = parts[3].split(" - ").collect();
    let is_date =
        |part: &&str| moment(part).is_some() || regex!(r"\b20\d\d\b.* \d\d?[:_]?\d\d\D{0,6}$").is_match(part);
    let mut upload = match rest.iter().skip(1).position(is_date).map(|at| at + 1) {
        Some(date) => Upload {
            attempt: rest[date].to_owned(),
            time: moment(rest[date]),
            ..Upload::new(&parts[1], &rest[..date].join(" - "), &rest[date + 1..].join(" - "))
        },
        None => Upload::new(&parts[1], rest[0], &rest[1..].join(" - ")),
    };
    upload.student.aliases.extend(parts.get(2).map(|number| number.as_str().to_owned()));
    let folder = top.strip_suffix(&format!(" - {}", upload.file)).unwrap_or(top);
    upload.return_name = ReturnName::Folder(folder.replace('\\', " "));
    Some(upload)
}

/// D2L adds a table of contents, which the teacher need not be told of.
pub(super) fn skip_contents(listing: &mut Listing) {
    listing.ignored.remove(&format!("{}index.html", listing.prefix));
}

/// Reads `Mar 2, 2026 912 AM`, `2 de marzo de 2026 21_12` or `2026年3月2日 下午 912`. There is no result for a
/// date such as `02-03-2026`, whose order is not known.
fn moment(text: &str) -> Option<Moment> {
    let text = words(text).join(" ").replace("a m", "am").replace("p m", "pm");
    let names: Vec<&str> = text.split(|letter: char| !letter.is_alphabetic()).collect();
    let numbers: Vec<&str> = regex!(r"\d+").find_iter(&text).map(|number| number.as_str()).collect();
    let (year, month, day, time) = match (month_in(&names), &numbers[..]) {
        (Some(month), [day, year, time @ ..]) => (*year, month, *day, time.concat()),
        (None, [year, month, day, time @ ..]) => (*year, month.parse().ok()?, *day, time.concat()),
        _ => return None,
    };
    if year.len() != 4 || !(3..=4).contains(&time.len()) {
        return None;
    }
    let time: u32 = time.parse().ok()?;
    let says =
        |halves: &[&str]| names.iter().any(|name| halves.contains(&name.trim_start_matches(['日', '일'])));
    let hour = match time / 100 {
        hour if says(&AFTERNOON) => hour % 12 + 12,
        hour if says(&MORNING) => hour % 12,
        hour => hour,
    };
    Moment::new([year.parse().ok()?, month, day.parse().ok()?, hour, time % 100, 0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_in_each_language() {
        let table = [
            ("Mar 2, 2026 1205 AM", "2026-03-02 00:05:00"),
            ("Mar 2, 2026 1205 PM", "2026-03-02 12:05:00"),
            ("Sept. 12, 2026 912\u{202f}p.m.", "2026-09-12 21:12:00"),
            ("02 March, 2026 2112", "2026-03-02 21:12:00"),
            ("3 juil. 2026 9 h 05", "2026-07-03 09:05:00"),
            ("3 août 2026 21_12", "2026-08-03 21:12:00"),
            ("2. März 2026 0912", "2026-03-02 09:12:00"),
            ("2 de diciembre de 2026 912 p. m.", "2026-12-02 21:12:00"),
            ("2 mei 2026 912", "2026-05-02 09:12:00"),
            ("02 Şubat 2026 912 ÖS", "2026-02-02 21:12:00"),
            ("2026年3月2日 下午 912", "2026-03-02 21:12:00"),
            ("2026년 3월 2일 오전 1205", "2026-03-02 00:05:00"),
            ("2026-03-02 2112", "2026-03-02 21:12:00"),
        ];
        for (text, digits) in table {
            assert_eq!(moment(text), Some(digits.parse().unwrap()), "{text}");
        }
        for text in ["Feb 30, 2026 912 AM", "02-03-2026 0912", "Mar 2, 2026", "Martin 2"] {
            assert_eq!(moment(text), None, "{text}");
        }
    }
}
