//! Moodle's offline grading worksheet, in whichever language it was exported.
//!
//! Moodle translates every heading and word, but keeps the order of the columns: the participant, the name, the
//! status, the group, the grade, its maximum or scale, whether it can be changed, two times, and the feedback. The
//! words below are those of its language packs. Where they do not help, that order does.

use std::collections::BTreeMap;
use std::ops::Range;

use super::table::Table;
use crate::names::heading;

const STATUS: &str = "status statut stato estado estat egoera durum būsena stav tila állapot статус κατάσταση \
                      الحالة מצב ステータス 상태 状态 狀態";
const GROUP: &str = "group gruppe groupe grupo gruppo groep grup grupp grupa grupė taldea skupina ryhmä csoport \
                     группы группа група ομάδα المجموعة グループ 그룹 모둠 小组 群組";
const SCALE: &str =
    "scale skala escala scala scală eskala barème schaal skalė ölçek шкала κλίμακα المقياس 評価尺度 척도";
const YES: &str = "yes ja oui sí sì si sim da bai taip evet да так ναι نعم 예 是";
const NO: &str = "no nein non não nu nee nej ne ez hayır нет ні όχι لا 아니오 否";

/// The columns that only a worksheet has.
#[derive(Default)]
pub(super) struct Worksheet {
    pub(super) status: Option<usize>,
    /// Only a team assignment has it.
    pub(super) group: Option<usize>,
    pub(super) scale: Option<usize>,
    pub(super) maximum: Option<usize>,
    /// The column "Grade can be changed", and its word for yes if the judge does not know the language.
    lock: Option<(usize, Option<String>)>,
}

/// What the status of a row says.
#[derive(Default)]
pub(crate) struct Status {
    pub(crate) is_late: bool,
    pub(crate) is_draft: bool,
}

impl Worksheet {
    /// Finds the columns of a worksheet whose students are in these `rows`.
    pub(super) fn new(table: &Table, headings: &[String], rows: Range<usize>) -> Self {
        let rows: Vec<usize> = rows.filter(|&row| !table.cell(row, 0).is_empty()).collect();
        let cells = |column: usize| rows.iter().map(move |&row| table.cell(row, column));
        let headed = |words: &str| headings.iter().position(|text| is_among(words, text));
        let is_constant_number = |&column: &usize| {
            let first = cells(column).next().unwrap_or_default();
            regex!(r"^\d+(?:[.,]\d+)?$").is_match(&first) && cells(column).all(|cell| cell == first)
        };

        let known_lock = (2..headings.len()).find(|&column| cells(column).all(|cell| is_yes_or_no(&cell)));
        let maximum = match known_lock {
            // The state of the marking workflow may stand between the two.
            Some(lock) => [lock - 1, lock - 2].into_iter().find(is_constant_number),
            None => (2..headings.len())
                .filter(|&column| cells(column).all(|cell| has_two_decimals(&cell)))
                .rfind(is_constant_number),
        };
        let lock = match (known_lock, maximum) {
            (Some(lock), _) => Some((lock, None)),
            (None, Some(maximum))
                if !is_english(headings) && cells(maximum + 1).all(|cell| is_word(&cell)) =>
            {
                Some((maximum + 1, commonest(cells(maximum + 1))))
            }
            _ => None,
        };
        let lists_items = |&column: &usize| cells(column).all(|cell| cell.contains('\n'));
        let scale =
            headed(SCALE).or_else(|| (2..headings.len()).find(lists_items).filter(|_| maximum.is_none()));
        Self { status: headed(STATUS), group: headed(GROUP), scale, maximum, lock }
    }

    /// In an unknown language, the rarer word is taken for "no", so that a doubtful grade is left out and listed.
    pub(super) fn is_locked(&self, table: &Table, row: usize) -> bool {
        match &self.lock {
            Some((column, Some(yes))) => table.cell(row, *column) != *yes,
            Some((column, None)) => is_among(NO, &table.cell(row, *column)),
            None => false,
        }
    }
}

impl Status {
    /// Reads a cell such as `Draft (not submitted) - 2 hours late - Extension granted until: 2 March 2026`. In every
    /// language, only the state of a draft has parentheses, and only lateness has a number and no year.
    pub(super) fn read(cell: &str) -> Self {
        let mut parts = cell.split(" - ");
        let is_draft = parts.next().is_some_and(|state| state.contains(['(', '（']));
        let is_lateness = |part: &str| {
            regex!(r"\d|(?i:\blate\b)").is_match(part) && !regex!(r"\d{4}|(?i:early|overdue)").is_match(part)
        };
        Self { is_draft, is_late: parts.any(is_lateness) }
    }
}

/// Whether `row` holds translated headings, as the first participant below it shows.
pub(super) fn has_translated_headings(table: &Table, row: usize) -> bool {
    let is_participant = |row: usize| regex!(r"^\D{2,} ?\d+$").is_match(&table.cell(row, 0));
    let Some(first) = (row + 1..table.height()).find(|&row| !table.cell(row, 0).is_empty()) else {
        return false;
    };
    table.width(row) > 6
        && !is_participant(row)
        && is_participant(first)
        && table.row(first).iter().any(|cell| has_two_decimals(cell) || is_yes_or_no(cell))
}

/// The column for the feedback. In a translation, it is the one after "Last modified (grade)".
pub(super) fn feedback_column(headings: &[String]) -> Option<usize> {
    let named = headings.iter().position(|text| regex!("feedback|retroalimenta").is_match(&heading(text)));
    let last_time =
        headings.iter().rposition(|text| text.ends_with([')', '）'])).filter(|_| !is_english(headings));
    named.or(last_time.map(|column| column + 1).filter(|&column| column < headings.len()))
}

fn is_english(headings: &[String]) -> bool {
    headings.iter().any(|text| heading(text) == "identifier")
}

/// A group's name as Moodle writes it into the name of a folder.
pub(super) fn group_key(name: &str) -> String {
    let plain = name.replace("&amp;", "").replace("amp;", "").replace('_', " ");
    let plain = plain.replace(|character: char| "&<>\"`|':\\/".contains(character), "");
    crate::names::composed(&plain).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_among(words: &str, text: &str) -> bool {
    let text = heading(text);
    words.split_whitespace().any(|word| word == text)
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
            let status = Status::read(cell);
            assert_eq!((status.is_late, status.is_draft), (is_late, is_draft), "{cell}");
        }
    }
}
