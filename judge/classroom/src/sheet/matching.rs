//! Finds each student's row. Where two could be meant, neither is chosen.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::Sheet;
use crate::names::{id_key, may_be_one_person, number_key, person_key, words};
use crate::platform::{Platform, moodle};
use crate::student::Student;
use crate::table::headings::GITHUB_USER;

/// A student's row, or a group's rows, or why none was found.
pub(crate) type Rows = Result<Vec<usize>, Mismatch>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Mismatch {
    #[error("the sheet has no row for this student")]
    NoRow,
    /// There may be a row, but the judge cannot be sure of it, for this reason.
    #[error("{0}")]
    Uncertain(String),
}

/// What a student and a row have in common. The surest comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Basis {
    /// The teacher has paired them with `--match`.
    Told,
    Group,
    Id,
    /// An id as a spreadsheet rewrites it: without its leading zeros, or as `48,213.0`.
    Number,
    /// The part of an address before the `@`.
    Mailbox,
    Name,
}

/// The rows that have each key. It holds only the keys' hashes, so that a large sheet takes little memory.
#[derive(Default)]
struct Index(BTreeSet<(u64, usize)>);

/// How a student was found, and in which rows.
type Found = (Basis, Vec<usize>);

/// Finds the rows of the students of one download.
pub(crate) struct Finder<'a> {
    sheet: &'a Sheet,
    /// The platform of the download, which need not be that of the sheet.
    platform: Platform,
    all: Index,
    /// This index has only the columns with the download's own kind of id, if the sheet has other ids too.
    own_ids: Option<Index>,
    trusts_ids: bool,
}

impl Index {
    fn new(sheet: &Sheet, id_columns: &[usize]) -> Self {
        let Sheet { table, columns, .. } = sheet;
        let mut index = Self::default();
        for row in columns.rows.clone() {
            for &column in id_columns {
                let mut id = id_key(&table.cell(row, column));
                if columns.platform == Platform::Moodle && columns.own_ids == [column] {
                    id = moodle::participant(&id).to_owned();
                }
                index.add(Basis::Number, &number_key(&id).unwrap_or_default(), row);
                index.add(Basis::Mailbox, id.split_once('@').unwrap_or_default().0, row);
                index.add(Basis::Id, &id, row);
            }
            index.add(Basis::Name, &person_key(&sheet.name(row)), row);
            if let Some(column) = columns.worksheet.group {
                index.add(Basis::Group, &moodle::group_key(&table.cell(row, column)), row);
            }
        }
        index
    }

    fn hash(basis: Basis, key: &str) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one((basis as u8, key))
    }

    fn add(&mut self, basis: Basis, key: &str, row: usize) {
        if !key.is_empty() {
            self.0.insert((Self::hash(basis, key), row));
        }
    }

    fn find(&self, basis: Basis, key: &str) -> Option<Found> {
        let hash = Self::hash(basis, key);
        let rows: Vec<usize> = self.0.range((hash, 0)..=(hash, usize::MAX)).map(|&(_, row)| row).collect();
        (!rows.is_empty()).then_some((basis, rows))
    }

    fn find_id(&self, text: &str) -> Option<Found> {
        let id = id_key(text);
        (self.find(Basis::Id, &id))
            .or_else(|| self.find(Basis::Number, &number_key(&id)?))
            .or_else(|| self.find(Basis::Mailbox, &id))
    }
}

fn uncertain(cause: String, student: &Student) -> Mismatch {
    Mismatch::Uncertain(format!("{cause}; say which with --match {}=ID", student.id))
}

fn numbered(rows: &[usize]) -> String {
    rows.iter().map(|row| (row + 1).to_string()).collect::<Vec<_>>().join(" and ")
}

impl<'a> Finder<'a> {
    pub(crate) fn new(sheet: &'a Sheet, platform: Platform, students: &[&Student]) -> Self {
        let columns = &sheet.columns;
        let is_own_sheet = columns.platform == platform;
        let all = Index::new(sheet, &[&columns.ids[..], &columns.own_ids].concat());
        let own_ids =
            (is_own_sheet && columns.own_ids != columns.ids).then(|| Index::new(sheet, &columns.own_ids));
        // A platform's private ids mean nothing in another's sheet, and D2L's not even in its own. They could
        // equal another student's number by chance, though not for most of a class.
        let is_listed = |student: &&&Student| own_ids.as_ref().unwrap_or(&all).find_id(&student.id).is_some();
        let trusts_ids = !platform.has_private_ids()
            || (is_own_sheet && platform != Platform::D2l)
            || (platform == Platform::GitHubClassroom && columns.headings.first(GITHUB_USER).is_some())
            || 2 * students.iter().filter(is_listed).count() > students.len();
        Self { sheet, platform, all, own_ids, trusts_ids }
    }

    /// The rows of each student. `told` pairs a student's id with any id in their row.
    pub(crate) fn find_all(&self, students: &[&Student], told: &[(String, String)]) -> Vec<Rows> {
        let find = |student: &&Student| match told.iter().find(|(id, _)| *id == student.id) {
            Some((_, row_id)) => {
                let row = self.all.find_id(row_id).map(|(_, rows)| (Basis::Told, rows));
                row.or(self.all.find(Basis::Group, &moodle::group_key(row_id))).ok_or(Mismatch::NoRow)
            }
            None => self.find(student),
        };
        let found: Vec<Result<Found, Mismatch>> = students.iter().map(find).collect();

        let mut matches: BTreeMap<usize, Vec<(Basis, usize)>> = BTreeMap::new();
        for (student, found) in found.iter().enumerate() {
            let Ok((basis, rows)) = found else { continue };
            rows.iter().for_each(|&row| matches.entry(row).or_default().push((*basis, student)));
        }
        let rounded_id = self.rounded_id();
        let settle = |(student, found): (usize, &Result<Found, Mismatch>)| {
            let (basis, rows) = match (found, &rounded_id) {
                (Err(Mismatch::NoRow), Some(cause)) => return Err(Mismatch::Uncertain(cause.clone())),
                _ => found.clone()?,
            };
            if rows.len() > 1 && basis != Basis::Group {
                let cause = format!("ambiguous: rows {} could be this student's", numbered(&rows));
                return Err(uncertain(cause, students[student]));
            }
            let mut rivals = rows.iter().flat_map(|row| matches[row].iter().map(move |rival| (row, rival)));
            match rivals.find(|(_, (theirs, rival))| *rival != student && *theirs <= basis) {
                Some((row, &(_, rival))) => {
                    let Student { id, name, .. } = students[rival];
                    let cause = format!("ambiguous: row {} could also be that of {name} ({id})", row + 1);
                    Err(uncertain(cause, students[student]))
                }
                None => Ok(rows.to_vec()),
            }
        };
        found.iter().enumerate().map(settle).collect()
    }

    /// The rows that have this id in any of their columns of ids.
    pub(crate) fn rows_with_id(&self, id: &str) -> Vec<usize> {
        let Sheet { table, columns, .. } = self.sheet;
        // Moodle's ids are indexed without the word before them.
        let has_it = |row: &usize| {
            columns.own_ids.iter().any(|&column| id_key(&table.cell(*row, column)) == id_key(id))
        };
        let as_written =
            || self.all.find_id(moodle::participant(id)).filter(|(_, rows)| rows.iter().all(has_it));
        self.all.find_id(id).or_else(as_written).map(|(_, rows)| rows).unwrap_or_default()
    }

    /// Describes the first id that a spreadsheet has made useless by rounding it.
    fn rounded_id(&self) -> Option<String> {
        let Sheet { table, columns, .. } = self.sheet;
        let mut cells = columns.rows.clone().flat_map(|row| columns.ids.iter().map(move |&at| (row, at)));
        cells.find_map(|(row, column)| crate::table::number::rounded_id(&table.cell(row, column), row))
    }

    fn find(&self, student: &Student) -> Result<Found, Mismatch> {
        if student.is_anonymous {
            let cause = "the id is that of anonymous grading, which no sheet has; download the hand-ins again once \
                         the names are shown";
            return Err(Mismatch::Uncertain(cause.to_owned()));
        }
        if let Some(group) = self.group(student)? {
            return Ok(group);
        }
        let index = self.own_ids.as_ref().unwrap_or(&self.all);
        let ids = student.aliases.iter().chain(self.trusts_ids.then_some(&student.id));
        let by_id = ids.filter_map(|id| index.find_id(id)).min_by_key(|(_, rows)| rows.len());
        let by_other_id =
            student.other_id.iter().filter(|_| self.trusts_ids).find_map(|id| index.find_id(id));
        if let (Some((_, one)), Some((_, other))) = (&by_id, &by_other_id)
            && !self.has_name(one[0], student)
        {
            let cause = format!("ambiguous: the file's name fits rows {}", numbered(&[one[0], other[0]]));
            return Err(uncertain(cause, student));
        }
        match by_id.or(by_other_id) {
            // In a team assignment the number is the group's, and may be any participant's too.
            Some((_, rows)) if self.is_moodles() && !self.has_name(rows[0], student) => {
                let row = format!("row {}, which has this number,", rows[0] + 1);
                let name = self.sheet.name(rows[0]);
                Err(uncertain(format!("no group is called so, and {row} is that of {name}"), student))
            }
            found => found.or_else(|| self.find_by_name(student)).ok_or(Mismatch::NoRow),
        }
    }

    /// Names are not tried in a sheet that has the download's own ids, since an equal name is then somebody else's.
    fn find_by_name(&self, student: &Student) -> Option<Found> {
        let is_own_sheet = self.sheet.platform() == self.platform;
        let has_ids = is_own_sheet && ![Platform::Plain, Platform::D2l].contains(&self.platform);
        self.all.find(Basis::Name, &person_key(&student.name)).filter(|_| !has_ids)
    }

    fn is_moodles(&self) -> bool {
        self.platform == Platform::Moodle && self.sheet.platform() == Platform::Moodle
    }

    /// The members of the Moodle group that has the hand-in's name.
    fn group(&self, student: &Student) -> Result<Option<Found>, Mismatch> {
        let Sheet { table, columns, .. } = self.sheet;
        let Some(column) = columns.worksheet.group.filter(|_| self.is_moodles()) else { return Ok(None) };
        let found = self.all.find(Basis::Group, &moodle::group_key(&student.name));
        let names: BTreeSet<String> =
            found.iter().flat_map(|(_, rows)| rows).map(|&row| table.cell(row, column)).collect();
        if names.len() > 1 {
            let names = Vec::from_iter(names).join("\" and \"");
            let cause = format!("ambiguous: the groups \"{names}\" get one name in a download");
            return Err(uncertain(cause, student));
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
        let fits = |name: &str| may_be_one_person(name, &student.name);
        // With anonymous marking, each folder is called "Participant", as each row is.
        let is_participant = fits(&table.cell(row, columns.own_ids[0]).replace(&student.id, ""));
        is_participant || if name.is_empty() { columns.worksheet.group.is_none() } else { fits(&name) }
    }
}
