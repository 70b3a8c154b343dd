//! Finds each student's row. Where two could be meant, neither is chosen.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::Sheet;
use crate::Platform;
use crate::download::Student;
use crate::names::person;

pub(crate) const NO_ROW: &str = "the sheet has no row for this student";

/// A student's rows, of which only a group has several; or else why there are none.
pub(crate) type Rows = Result<Vec<usize>, String>;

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
type Found = Option<(Way, Vec<usize>)>;

impl Index {
    fn hash(way: Way, key: String) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one((way as u8, key))
    }

    fn add(&mut self, way: Way, key: String, row: usize) {
        if !key.is_empty() {
            self.0.insert((Self::hash(way, key), row));
        }
    }

    fn find(&self, way: Way, key: String) -> Found {
        let hash = Self::hash(way, key);
        let rows: Vec<usize> = self.0.range((hash, 0)..=(hash, usize::MAX)).map(|&(_, row)| row).collect();
        (!rows.is_empty()).then_some((way, rows))
    }

    fn find_id(&self, text: &str) -> Found {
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

impl Sheet {
    /// The rows of each of the students in a download from `platform`. `told` pairs a student's id with any id
    /// in their row.
    pub(crate) fn find(
        &self,
        students: &[&Student],
        platform: Platform,
        told: &[(String, String)],
    ) -> Vec<Rows> {
        let (columns, own) = (&self.columns, self.columns.platform);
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

        let find = |student: &Student| {
            if let Some((_, row_id)) = told.iter().find(|(id, _)| *id == student.id) {
                return all.find_id(row_id).map(|(_, rows)| (Way::Told, rows));
            }
            let ids = student.aliases.iter().chain(trusts_ids.then_some(&student.id));
            let group = all.find(Way::Group, person(&student.name)).filter(|_| platform == Platform::Moodle);
            group
                .or_else(|| ids.filter_map(|id| by_id.find_id(id)).min_by_key(|(_, rows)| rows.len()))
                .or_else(|| all.find(Way::Name, person(&student.name)).filter(|_| trusts_names))
        };
        let found: Vec<Found> = students.iter().map(|student| find(student)).collect();

        let mut claims: BTreeMap<usize, Vec<(Way, usize)>> = BTreeMap::new();
        for (student, (way, rows)) in
            found.iter().enumerate().filter_map(|(at, found)| Some((at, found.as_ref()?)))
        {
            rows.iter().for_each(|&row| claims.entry(row).or_default().push((*way, student)));
        }
        let settle = |(student, found): (usize, &Found)| {
            let advice = format!("say which with --match {}=ID", students[student].id);
            let (way, rows) = found.clone().ok_or(NO_ROW)?;
            if rows.len() > 1 && way != Way::Group {
                let numbers: Vec<String> = rows.iter().map(|row| (row + 1).to_string()).collect();
                return Err(format!(
                    "ambiguous: rows {} could be this student's; {advice}",
                    numbers.join(" and ")
                ));
            }
            let mut rivals = rows.iter().flat_map(|row| claims[row].iter().map(move |rival| (row, rival)));
            match rivals.find(|(_, (theirs, rival))| *rival != student && *theirs <= way) {
                Some((row, &(_, rival))) => {
                    let Student { id, name, .. } = students[rival];
                    Err(format!("ambiguous: row {} could also be that of {name} ({id}); {advice}", row + 1))
                }
                None => Ok(rows.to_vec()),
            }
        };
        found.iter().enumerate().map(settle).collect()
    }

    fn index(&self, id_columns: &[usize]) -> Index {
        let (mut index, columns) = (Index::default(), &self.columns);
        let groups = columns
            .first(&["group", "gruppe", "groupe", "grupo"])
            .filter(|_| columns.platform == Platform::Moodle);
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
            groups
                .into_iter()
                .for_each(|column| index.add(Way::Group, person(&self.table.cell(row, column)), row));
        }
        index
    }
}
