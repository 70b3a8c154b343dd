//! Extensions and marks by hand: finds the student that each row of `--adjust` is for.

mod file;

use std::collections::BTreeMap;
use std::path::Path;

use judge_engine::Error;

use self::file::Line;
use crate::change::Change;
use crate::names::{id_key, number_key, person_key, some_of};
use crate::platform::Platform;
use crate::sheet::Sheet;
use crate::sheet::matching::{Finder, Rows};
use crate::student::Student;

/// The changes to a class's marks.
#[derive(Default)]
pub(crate) struct Changes {
    by_id: BTreeMap<String, Change>,
    /// The students who have a change and a row in the sheet, but no hand-in.
    without_hand_in: Vec<Student>,
    unread_columns: Vec<String>,
}

/// The students that an id in the file may stand for.
struct Class<'a> {
    students: &'a [&'a Student],
    /// The places of the students under each of their keys. A lower number is a surer kind of key.
    by_key: BTreeMap<(usize, String), Vec<usize>>,
    sheet: Option<(&'a Sheet, Finder<'a>, Vec<Rows>)>,
}

impl Changes {
    /// Reads the file at `path`. It is an error if a row is for none of the `students`, and for nobody in the sheet.
    /// `told` is as for [`Finder::find_all`].
    pub(crate) fn read(
        path: &Path,
        students: &[&Student],
        platform: Platform,
        sheet: Option<&Sheet>,
        told: &[(String, String)],
    ) -> Result<Self, Error> {
        let fail = |cause: String| Error::file(path.display(), cause);
        let (lines, unread_columns) = file::read(path)?;
        let class = Class::new(students, platform, sheet, told);
        let mut changes = Self { unread_columns, ..Self::default() };
        let mut unknown = Vec::new();
        for Line { row, id, change } in &lines {
            let found = class.find(id).map_err(|cause| fail(format!("row {row}: \"{id}\" {cause}")))?;
            let Some((student, has_handed_in)) = found else {
                unknown.push(format!("\"{id}\" (row {row})"));
                continue;
            };
            let merged = changes.by_id.entry(student.id.clone()).or_default().merge(change);
            merged.map_err(|heading| {
                fail(format!("row {row}: an earlier row has another `{heading}` for {student}"))
            })?;
            if !has_handed_in && changes.without_hand_in.iter().all(|other| other.id != student.id) {
                changes.without_hand_in.push(student);
            }
        }
        if unknown.is_empty() {
            return Ok(changes);
        }
        let place = if sheet.is_some() { "the download or the sheet" } else { "the download" };
        let example =
            students.first().map_or(String::new(), |student| format!("; its ids are like {}", student.id));
        Err(fail(format!("no student in {place} is {}{example}", some_of(&unknown, 30))))
    }

    pub(crate) fn of(&self, student: &Student) -> Change {
        self.by_id.get(&student.id).cloned().unwrap_or_default()
    }

    /// Makes the change for `student` hold under their aliases too.
    pub(crate) fn extend_to_aliases(&mut self, student: &Student) {
        if let Some(change) = self.by_id.get(&student.id).cloned() {
            self.by_id.extend(student.aliases.iter().map(|alias| (alias.clone(), change.clone())));
        }
    }

    /// The students who have handed in nothing, and are given a mark.
    pub(crate) fn marked_by_hand(&self) -> impl Iterator<Item = &Student> {
        self.without_hand_in.iter().filter(|student| self.of(student).set.is_some())
    }

    /// Says what of the file can have no effect.
    pub(crate) fn unused(&self) -> Vec<String> {
        let columns =
            self.unread_columns.iter().map(|heading| format!("the column \"{heading}\" is not read"));
        let students = self.without_hand_in.iter().filter(|student| self.of(student).set.is_none());
        columns.chain(students.map(|student| format!("{student}: nothing was handed in"))).collect()
    }
}

impl<'a> Class<'a> {
    const NAME: usize = 3;

    fn new(
        students: &'a [&'a Student],
        platform: Platform,
        sheet: Option<&'a Sheet>,
        told: &[(String, String)],
    ) -> Self {
        let mut by_key = BTreeMap::<_, Vec<usize>>::new();
        for (place, student) in students.iter().enumerate() {
            let ids = student.aliases.iter().chain([&student.id]).flat_map(|id| id_keys(id));
            for key in ids.chain([(Self::NAME, person_key(&student.name))]).filter(|(_, key)| !key.is_empty())
            {
                let places = by_key.entry(key).or_default();
                places.extend((places.last() != Some(&place)).then_some(place));
            }
        }
        let sheet = sheet.map(|sheet| {
            let finder = Finder::new(sheet, platform, students);
            let rows = finder.find_all(students, told);
            (sheet, finder, rows)
        });
        Self { students, by_key, sheet }
    }

    /// The student who has this id, or any id in their row of the sheet, or this name. The flag says whether they are
    /// among those who handed in. The error goes on from the id.
    fn find(&self, id: &str) -> Result<Option<(Student, bool)>, String> {
        let by_id = id_keys(id).find_map(|key| self.by_key.get(&key));
        if by_id.is_none()
            && let Some(found) = self.find_in_sheet(id)?
        {
            return Ok(Some(found));
        }
        match by_id.or(self.by_key.get(&(Self::NAME, person_key(id)))).map(Vec::as_slice) {
            None => Ok(None),
            Some(&[place]) => Ok(Some((self.students[place].clone(), true))),
            Some(places) => {
                let students = Vec::from_iter(places.iter().map(|&place| self.students[place].to_string()));
                Err(format!("could be any of {}", some_of(&students, 5)))
            }
        }
    }

    fn find_in_sheet(&self, id: &str) -> Result<Option<(Student, bool)>, String> {
        let Some((sheet, finder, rows)) = &self.sheet else { return Ok(None) };
        let row = match finder.rows_with_id(id)[..] {
            [] => return Ok(None),
            [row] => row,
            _ => return Err("is in several rows of the sheet".to_owned()),
        };
        let mut owners = self
            .students
            .iter()
            .zip(rows)
            .filter_map(|(student, rows)| Some((*student, rows.as_ref().ok()?)));
        match owners.find(|(_, rows)| rows.contains(&row)) {
            Some((team, rows)) if rows.len() > 1 => {
                Err(format!("is in the team {team}, which has one mark; name the team"))
            }
            Some((student, _)) => Ok(Some((student.clone(), true))),
            None => Ok(Some((sheet.student(row), false))),
        }
    }
}

/// The id as it is, without regard to case, and as a number.
fn id_keys(id: &str) -> impl Iterator<Item = (usize, String)> {
    let folded = id_key(id);
    let number = number_key(&folded);
    [id.to_owned(), folded].into_iter().chain(number).enumerate()
}
