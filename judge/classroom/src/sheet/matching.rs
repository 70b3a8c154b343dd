//! Finds each student's row. Where two could be meant, neither is chosen.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::{Sheet, moodle};
use crate::Platform;
use crate::download::Student;
use crate::names::{may_be_one_person, person, words};

/// A student's rows, of which only a group has several; or else why there are none.
pub(crate) type Rows = Result<Vec<usize>, Mismatch>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Mismatch {
    NoRow,
    /// There may be a row, but the judge cannot be sure of it, for this reason.
    Doubt(String),
}

impl std::fmt::Display for Mismatch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NoRow => f.write_str("the sheet has no row for this student"),
            Self::Doubt(cause) => f.write_str(cause),
        }
    }
}

/// Ways to compare, the surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    /// The teacher has said so.
    Told,
    Group,
    Id,
    /// As a spreadsheet rewrites an id: without its leading zeros, or as `48,213.0`.
    Number,
    /// The part of an address before the `@`.
    Mailbox,
    Name,
}

/// The rows that have each key. It holds only the keys' hashes, so that a large sheet takes little memory.
#[derive(Default)]
struct Index(BTreeSet<(u64, usize)>);

/// The way in which a student was found, and where.
type Found = (Way, Vec<usize>);

/// What finding the students of one download goes by.
struct Finder<'a> {
    sheet: &'a Sheet,
    platform: Platform,
    all: &'a Index,
    by_id: &'a Index,
    trusts_ids: bool,
    trusts_names: bool,
}

impl Index {
    fn hash(way: Way, key: String) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one((way as u8, key))
    }

    fn add(&mut self, way: Way, key: String, row: usize) {
        if !key.is_empty() {
            self.0.insert((Self::hash(way, key), row));
        }
    }

    fn find(&self, way: Way, key: String) -> Option<Found> {
        let hash = Self::hash(way, key);
        let rows: Vec<usize> = self.0.range((hash, 0)..=(hash, usize::MAX)).map(|&(_, row)| row).collect();
        (!rows.is_empty()).then_some((way, rows))
    }

    fn find_id(&self, text: &str) -> Option<Found> {
        let id = id(text);
        (self.find(Way::Id, id.clone()))
            .or_else(|| self.find(Way::Number, number(&id)?))
            .or_else(|| self.find(Way::Mailbox, id.clone()))
    }
}

/// Without case, and without the marks that keep a spreadsheet from taking it for a number.
fn id(text: &str) -> String {
    text.trim_start_matches(['#', '\'', '=']).trim_matches('"').trim().to_lowercase()
}

fn number(id: &str) -> Option<String> {
    let digits = regex!("^(\\d+|\\d{1,3}(?:[,. \u{a0}\u{202f}]\\d{3})+)(?:[.,]00?)?$").captures(id)?;
    Some(
        digits[1]
            .replace(|character: char| !character.is_ascii_digit(), "")
            .trim_start_matches('0')
            .to_owned(),
    )
}

fn doubt(cause: String, student: &Student) -> Mismatch {
    Mismatch::Doubt(format!("{cause}; say which with --match {}=ID", student.id))
}

fn numbered(rows: &[usize]) -> String {
    rows.iter().map(|row| (row + 1).to_string()).collect::<Vec<_>>().join(" and ")
}

impl Finder<'_> {
    fn find(&self, student: &Student) -> Result<Found, Mismatch> {
        if student.is_anonymous {
            let cause = "the id is that of anonymous grading, which no sheet has; download the hand-ins again once \
                         the names are shown";
            return Err(Mismatch::Doubt(cause.to_owned()));
        }
        if let Some(group) = self.group(student)? {
            return Ok(group);
        }
        let ids = student.aliases.iter().chain(self.trusts_ids.then_some(&student.id));
        let by_id = ids.filter_map(|id| self.by_id.find_id(id)).min_by_key(|(_, rows)| rows.len());
        let by_other_id =
            student.other_id.iter().filter(|_| self.trusts_ids).find_map(|id| self.by_id.find_id(id));
        let found = match (by_id, by_other_id) {
            (Some((_, one)), Some((_, other))) if !self.has_name(one[0], student) => {
                let cause = format!("ambiguous: the file's name fits rows {}", numbered(&[one[0], other[0]]));
                return Err(doubt(cause, student));
            }
            (by_id, by_other_id) => by_id.or(by_other_id),
        };
        match found {
            // In a team assignment the number is the group's, and may be any participant's too.
            Some((_, rows)) if self.is_moodles() && !self.has_name(rows[0], student) => {
                let cause = format!(
                    "no group is called so, and row {}, which has this number, is that of {}",
                    rows[0] + 1,
                    self.sheet.name(rows[0])
                );
                Err(doubt(cause, student))
            }
            Some(found) => Ok(found),
            None => self
                .all
                .find(Way::Name, person(&student.name))
                .filter(|_| self.trusts_names)
                .ok_or(Mismatch::NoRow),
        }
    }

    fn is_moodles(&self) -> bool {
        self.platform == Platform::Moodle && self.sheet.columns.platform == Platform::Moodle
    }

    /// The members of the Moodle group that has the hand-in's name.
    fn group(&self, student: &Student) -> Result<Option<Found>, Mismatch> {
        let Some(column) = self.sheet.columns.worksheet.group.filter(|_| self.is_moodles()) else {
            return Ok(None);
        };
        let found = self.all.find(Way::Group, moodle::group_key(&student.name));
        let names: BTreeSet<String> =
            found.iter().flat_map(|(_, rows)| rows).map(|&row| self.sheet.table.cell(row, column)).collect();
        if names.len() > 1 {
            let names = Vec::from_iter(names).join("\" and \"");
            return Err(doubt(
                format!("ambiguous: the groups \"{names}\" get one name in a download"),
                student,
            ));
        }
        Ok(found)
    }

    /// Whether the name in the download is that of the row, as far as the sheet has names.
    fn has_name(&self, row: usize, student: &Student) -> bool {
        let Sheet { table, columns, .. } = self.sheet;
        let name = self.sheet.name(row);
        if self.platform == Platform::Canvas {
            return words(&name).concat() == words(&student.name).concat();
        }
        // With anonymous marking, each folder is called "Participant", as each row is.
        let is_participant =
            may_be_one_person(&table.cell(row, columns.own_ids[0]).replace(&student.id, ""), &student.name);
        is_participant
            || if name.is_empty() {
                columns.worksheet.group.is_none()
            } else {
                may_be_one_person(&name, &student.name)
            }
    }
}

impl Sheet {
    /// The rows of each of the students in a download from `platform`. `told` pairs a student's id with any id
    /// in their row.
    pub(crate) fn find(
        &self,
        students: &[&Student],
        platform: Platform,
        told: &[(String, String)],
    ) -> Vec<Rows> {
        let columns = &self.columns;
        let own = self.columns.platform;
        let all = self.index(&[&columns.ids[..], &columns.own_ids].concat());
        let own_index =
            (own == platform && columns.own_ids != columns.ids).then(|| self.index(&columns.own_ids));
        let by_id = own_index.as_ref().unwrap_or(&all);
        // The numbers in these platforms' file names mean nothing elsewhere, and D2L's not even in its own
        // sheet. They could equal another student's number by chance, though not for most of a class.
        let is_internal = [Platform::Canvas, Platform::Moodle, Platform::D2l].contains(&platform);
        let trusts_ids = !is_internal
            || (own == platform && own != Platform::D2l)
            || 2 * students.iter().filter(|student| by_id.find_id(&student.id).is_some()).count()
                > students.len();
        let trusts_names = !trusts_ids || own != platform || [Platform::Plain, Platform::D2l].contains(&own);

        let finder = Finder { sheet: self, platform, all: &all, by_id, trusts_ids, trusts_names };
        let find = |student: &&Student| match told.iter().find(|(id, _)| *id == student.id) {
            Some((_, row_id)) => {
                let group = all.find(Way::Group, moodle::group_key(row_id));
                let row = all.find_id(row_id).map(|(_, rows)| (Way::Told, rows));
                row.or(group).ok_or(Mismatch::NoRow)
            }
            None => finder.find(student),
        };
        let found: Vec<Result<Found, Mismatch>> = students.iter().map(find).collect();

        let mut claims: BTreeMap<usize, Vec<(Way, usize)>> = BTreeMap::new();
        for (student, found) in found.iter().enumerate() {
            if let Ok((way, rows)) = found {
                rows.iter().for_each(|&row| claims.entry(row).or_default().push((*way, student)));
            }
        }
        let rounded_id = self.rounded_id();
        let settle = |(student, found): (usize, &Result<Found, Mismatch>)| {
            let (way, rows) = match (found, &rounded_id) {
                (Err(Mismatch::NoRow), Some(cause)) => return Err(Mismatch::Doubt(cause.clone())),
                _ => found.clone()?,
            };
            if rows.len() > 1 && way != Way::Group {
                let cause = format!("ambiguous: rows {} could be this student's", numbered(&rows));
                return Err(doubt(cause, students[student]));
            }
            let mut rivals = rows.iter().flat_map(|row| claims[row].iter().map(move |rival| (row, rival)));
            match rivals.find(|(_, (theirs, rival))| *rival != student && *theirs <= way) {
                Some((row, &(_, rival))) => {
                    let Student { id, name, .. } = students[rival];
                    let cause = format!("ambiguous: row {} could also be that of {name} ({id})", row + 1);
                    Err(doubt(cause, students[student]))
                }
                None => Ok(rows.to_vec()),
            }
        };
        found.iter().enumerate().map(settle).collect()
    }

    /// Tells of the first id that a spreadsheet has made useless.
    fn rounded_id(&self) -> Option<String> {
        let in_row = |row: usize| {
            self.columns
                .ids
                .iter()
                .find_map(|&column| super::number::rounded_id(&self.table.cell(row, column), row))
        };
        self.columns.rows.clone().find_map(in_row)
    }

    fn index(&self, id_columns: &[usize]) -> Index {
        let columns = &self.columns;
        let mut index = Index::default();
        for row in columns.rows.clone() {
            for &column in id_columns {
                let mut id = id(&self.table.cell(row, column));
                if columns.platform == Platform::Moodle && columns.own_ids == [column] {
                    id = id.trim_start_matches(|character: char| !character.is_ascii_digit()).to_owned();
                }
                number(&id).into_iter().for_each(|number| index.add(Way::Number, number, row));
                id.split_once('@')
                    .into_iter()
                    .for_each(|(name, _)| index.add(Way::Mailbox, name.to_owned(), row));
                index.add(Way::Id, id, row);
            }
            index.add(Way::Name, person(&self.name(row)), row);
            if let Some(column) = columns.worksheet.group {
                index.add(Way::Group, moodle::group_key(&self.table.cell(row, column)), row);
            }
        }
        index
    }
}
