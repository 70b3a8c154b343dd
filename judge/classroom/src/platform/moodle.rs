//! Moodle's downloads, and its offline grading worksheet in whichever language it was exported.
//!
//! Moodle translates every heading and word, but keeps the order of the columns: the participant, the name, the
//! status, the group, the grade, its maximum or scale, whether it can be changed, two times, and the feedback. The
//! words below are those of its language packs. In any other language, the columns are found by that order.

use std::collections::BTreeMap;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::status::{Delay, Status};
use super::upload::{ReturnName, Upload};
use crate::names::words;
use crate::table::Table;
use crate::table::headings::{Headings, is_among};

const STATUS: &str = "status,statut,stato,estado,estat,egoera,durum,būsena,stav,tila,állapot,статус,κατάσταση,\
                      الحالة,מצב,ステータス,상태,状态,狀態";
const GROUP: &str = "group,gruppe,groupe,grupo,gruppo,groep,grup,grupp,grupa,grupė,taldea,skupina,ryhmä,csoport,\
                     группы,группа,група,ομάδα,المجموعة,グループ,그룹,모둠,小组,群組";
const SCALE: &str =
    "scale,skala,escala,scala,scală,eskala,barème,schaal,skalė,ölçek,шкала,κλίμακα,المقياس,評価尺度,척도";
const YES: &str = "yes,ja,oui,sí,sì,si,sim,da,bai,taip,evet,да,так,ναι,نعم,예,是";
const NO: &str = "no,nein,non,não,nu,nee,nej,ne,ez,hayır,нет,ні,όχι,لا,아니오,否";

/// The seconds in each unit of time, and its names without accents. In other languages, the delay is not known.
const UNITS: [(u64, &str); 4] = [
    (86_400, "day days tag tage jour jours dia dias giorno giorni dag dagen"),
    (3600, "hour hours stunde stunden heure heures hora horas ora ore uur uren"),
    (60, "min mins minute minutes minuten minuto minutos minuti minuut"),
    (
        1,
        "sec secs s second seconds sekunde sekunden seconde secondes seconden segundo segundos secondo secondi",
    ),
];

/// The columns that only a worksheet has.
#[derive(Default)]
pub(crate) struct Worksheet {
    pub(crate) status: Option<usize>,
    /// The column "Last modified (submission)".
    pub(crate) modified: Option<usize>,
    /// Only a team assignment has this column.
    pub(crate) group: Option<usize>,
    /// The columns of the name, if the headings are translated.
    pub(crate) names: Option<Vec<usize>>,
    pub(crate) maximum: Option<usize>,
    /// The column "Grade can be changed", and its word for yes if the judge does not know the language.
    lock: Option<(usize, Option<String>)>,
}

/// Reads `Lina Okafor_310577_assignsubmission_file`, as a folder's name or before `_solve.c`.
pub(super) fn read_name(top: &str) -> Option<Upload> {
    let parts = regex!(r"(?s)^(.+?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(.*))?$").captures(top)?;
    let part = |group: usize| parts.get(group).map(|part| part.as_str());
    let upload = Upload::new(part(2).or(part(1))?, &parts[1], part(3).unwrap_or_default());
    // The upload splits the folder's name at underscores. Before Moodle 4.1 it wants a last one, as its downloads have.
    let name = parts[1].replace(['_', '\\'], " ");
    let end = if part(3).is_some() { "_" } else { "" };
    let folder = part(2).map(|id| format!("{name}_{id}_assignsubmission_file{end}"));
    Some(Upload { return_name: folder.map_or(ReturnName::Unknown, ReturnName::Folder), ..upload })
}

/// The number in an identifier such as `Participant 310577`.
pub(crate) fn participant(identifier: &str) -> &str {
    identifier.trim_start_matches(|character: char| !character.is_ascii_digit())
}

impl Worksheet {
    /// Finds the columns of a worksheet whose students are in these `rows`.
    pub(crate) fn new(table: &Table, headings: &Headings, rows: Range<usize>) -> Result<Self, String> {
        let mut later_columns = 2..headings.written.len();
        let rows: Vec<usize> = rows.filter(|&row| !table.cell(row, 0).is_empty()).collect();
        let cells = |column: usize| rows.iter().map(move |&row| table.cell(row, column));
        let is_constant_number = |&column: &usize| {
            let first = cells(column).next().unwrap_or_default();
            regex!(r"^\d+(?:[.,]\d+)?$").is_match(&first) && cells(column).all(|cell| cell == first)
        };
        let has_decimals = |&column: &usize| cells(column).all(|cell| has_two_decimals(&cell));

        let known_lock = later_columns.clone().find(|&column| cells(column).all(|cell| is_yes_or_no(&cell)));
        let maximum = match known_lock {
            // The state of the marking workflow may stand between the maximum and the lock.
            Some(lock) => [lock - 1, lock - 2].into_iter().find(is_constant_number),
            None => later_columns.clone().filter(has_decimals).rfind(is_constant_number),
        };
        // In an unknown language, a column of single words after the maximum is taken for the lock.
        let has_words = |&column: &usize| !is_english(headings) && cells(column).all(|cell| is_word(&cell));
        let guessed =
            || maximum.map(|column| column + 1).filter(has_words).map(|at| (at, commonest(cells(at))));
        let lock = known_lock.map(|column| (column, None)).or_else(guessed);
        let lists_items = |&column: &usize| cells(column).all(|cell| cell.contains('\n'));
        let scale =
            headings.first(SCALE).or_else(|| later_columns.find(lists_items).filter(|_| maximum.is_none()));
        if let Some(scale) = scale {
            return Err(format!(
                "the assignment is graded on a scale (\"{}\"), and Moodle takes no numbers for that; grade it in \
                 points, or leave out --sheet and use grades.csv",
                headings.written[scale]
            ));
        }
        let status = headings.first(STATUS);
        // The second column has the names, unless marking is anonymous.
        let names = (!is_english(headings)).then(|| if status == Some(1) { Vec::new() } else { vec![1] });
        // In a translation, it is the first of the two headings that end with a word in parentheses.
        let times = Vec::from_iter(
            (0..headings.written.len()).filter(|&at| headings.written[at].ends_with([')', '）'])),
        );
        let translated = if let [submission, _] = times[..] { Some(submission) } else { None };
        let modified =
            headings.first("last modified (submission)").or(translated.filter(|_| !is_english(headings)));
        Ok(Self { status, modified, group: headings.first(GROUP), names, maximum, lock })
    }

    /// In an unknown language, the rarer word is taken for "no", so that a doubtful grade is left out and listed.
    pub(crate) fn is_locked(&self, table: &Table, row: usize) -> bool {
        match &self.lock {
            Some((column, Some(yes))) => table.cell(row, *column) != *yes,
            Some((column, None)) => is_among(NO, &table.cell(row, *column)),
            None => false,
        }
    }
}

/// Reads a cell such as `Draft (not submitted) - 2 hours late - Extension granted until: 2 March 2026`. In every
/// language, only the state of a draft has parentheses, only an extension has a year, and only lateness has a number
/// and no year.
pub(crate) fn read_status(cell: &str) -> Status {
    let mut parts = cell.split(" - ");
    let is_draft = parts.next().is_some_and(|state| state.contains(['(', '（']));
    let is_extended = parts.clone().any(|part| regex!(r"\d{4}").is_match(part));
    let is_lateness = |part: &&str| {
        regex!(r"\d|(?i:\blate\b)").is_match(part) && !regex!(r"\d{4}|(?i:early|overdue)").is_match(part)
    };
    let delay = parts.find(is_lateness).map(|part| read_delay(part).unwrap_or(Delay::SOME));
    Status { delay: Some(delay.unwrap_or_default()), time: None, is_extended, is_draft }
}

/// Reads `1 day 2 hours late`. Moodle writes the largest unit and the next one, and drops the rest.
fn read_delay(text: &str) -> Option<Delay> {
    let mut least = 0;
    let mut precision = None;
    for amount in regex!(r"(\d{1,4})\s*(\D*)").captures_iter(text) {
        let word = words(&amount[2]).into_iter().next()?;
        let unit = UNITS.iter().position(|(_, names)| names.split(' ').any(|name| name == word))?;
        least += amount[1].parse::<u64>().ok()? * UNITS[unit].0;
        precision = precision.or(Some(UNITS.get(unit + 1).map_or(1, |&(seconds, _)| seconds)));
    }
    Some(Delay { least: least.max(1), most: (least + precision? - 1).max(1) })
}

/// Whether `row` holds translated headings, as the first participant below it shows.
pub(crate) fn has_translated_headings(table: &Table, row: usize) -> bool {
    let is_participant = |row: usize| regex!(r"^\D{2,} ?\d+$").is_match(&table.cell(row, 0));
    let mut below = row + 1..table.height();
    let Some(first) = below.find(|&row| !table.cell(row, 0).is_empty()) else { return false };
    table.width(row) > 6
        && !is_participant(row)
        && is_participant(first)
        && table.row(first).iter().any(|cell| has_two_decimals(cell) || is_yes_or_no(cell))
}

/// The column for the feedback. In a translation, it is the one after "Last modified (grade)".
pub(crate) fn feedback_column(headings: &Headings) -> Option<usize> {
    let last_time = headings.written.iter().rposition(|text| text.ends_with([')', '）']));
    let next = last_time.map(|column| column + 1).filter(|&column| column < headings.written.len());
    headings.first_like(regex!("feedback|retroalimenta")).or(next.filter(|_| !is_english(headings)))
}

fn is_english(headings: &Headings) -> bool {
    headings.first("identifier").is_some()
}

/// A group's name as Moodle writes it into the name of a folder.
pub(crate) fn group_key(name: &str) -> String {
    let plain = name.replace("&amp;", "").replace("amp;", "").replace('_', " ");
    let plain = plain.replace(|character: char| "&<>\"`|':\\/".contains(character), "");
    plain.nfc().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_yes_or_no(cell: &str) -> bool {
    is_among(YES, cell) || is_among(NO, cell)
}

fn is_word(cell: &str) -> bool {
    !cell.is_empty() && cell.chars().all(char::is_alphabetic)
}

fn has_two_decimals(cell: &str) -> bool {
    regex!(r"^\d+[.,]\d\d$").is_match(cell)
}

fn commonest(cells: impl Iterator<Item = String>) -> Option<String> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for cell in cells {
        *counts.entry(cell).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(cell, _)| cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_is_read_in_any_language() {
        let table = [
            ("Submitted for grading - Graded", false, false),
            ("Submitted for grading - 12 mins 4 secs late -  - ", true, false),
            ("Submitted for grading - Extension granted until: Monday, 2 March 2026, 9:12 AM", false, false),
            ("Remis pour évaluation - En retard de 1 jour 2 heures - Noté", true, false),
            ("評定のために提出済み - 3 分 遅く提出", true, false),
            ("Concept (nog niet ingestuurd)", false, true),
            ("草稿（尚未繳交） - 2 小時之後", true, true),
        ];
        for (cell, is_late, is_draft) in table {
            let status = read_status(cell);
            assert_eq!((status.delay.unwrap().least > 0, status.is_draft), (is_late, is_draft), "{cell}");
        }
    }

    #[test]
    fn a_delay_is_as_exact_as_its_second_unit() {
        let table = [
            ("12 mins 4 secs late", 724, 724),
            ("12 mins late", 720, 720),
            ("3 uren laat", 10_800, 10_859),
            ("En retard de 1 jour 2 heures", 93_600, 97_199),
            ("2 days late", 172_800, 176_399),
            ("1 year 2 days late", 1, u64::MAX),
            ("3 分 遅く提出", 1, u64::MAX),
        ];
        for (text, least, most) in table {
            assert_eq!(
                read_status(&format!("Submitted - {text}")).delay,
                Some(Delay { least, most }),
                "{text}"
            );
        }
    }
}
