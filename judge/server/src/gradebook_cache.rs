//! Keeps the marks of whole classes in memory, since a large course's gradebook reads 100,000 submissions.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use judge_engine::Cancel;

use crate::db::{Database, DbResult};
use crate::gradebook::{CourseMarks, Marks};
use crate::store::Assignment;
use crate::threads::lock;

/// Past this many marks, all are forgotten.
const MOST_MARKS: usize = 30_000;
const PREPARED_ASSIGNMENTS: i64 = 25;

pub(crate) struct Gradebooks {
    database: Database,
    /// The key is the id of the assignment.
    kept: Mutex<HashMap<i64, (Basis, Arc<Marks>)>>,
}

/// This differs after any change to an assignment's marks, by any process. A worker does not count its changes, but it
/// changes a score only as that submission leaves the queue.
#[derive(PartialEq)]
struct Basis {
    changes: i64,
    teams: Vec<Vec<i64>>,
    waiting: HashSet<i64>,
}

impl Gradebooks {
    pub(crate) fn new(database: Database) -> Self {
        Self { database, kept: Mutex::default() }
    }

    /// Works out the marks of the newest assignments, so that the first gradebook after a start is quick too.
    pub(crate) fn prepare(&self, stop: &Cancel) -> DbResult<()> {
        let newest = self.database.newest_assignments(PREPARED_ASSIGNMENTS)?;
        newest
            .iter()
            .take_while(|_| !stop.is_set())
            .try_for_each(|assignment| self.of_assignment(assignment).map(drop))
    }

    pub(crate) fn of_course(&self, course: i64) -> DbResult<CourseMarks> {
        let opened = self.database.assignments(course)?.into_iter().filter(Assignment::has_opened);
        let with_marks = |assignment| self.of_assignment(&assignment).map(|marks| (assignment, marks));
        Ok(CourseMarks { assignments: opened.map(with_marks).collect::<DbResult<_>>()? })
    }

    /// The basis is read before the marks, so marks are never older than the basis that they are kept under.
    pub(crate) fn of_assignment(&self, assignment: &Assignment) -> DbResult<Arc<Marks>> {
        let basis = Basis {
            changes: assignment.changes,
            teams: self.database.teams(assignment.id)?,
            waiting: self.database.waiting_attempts(assignment.id, None)?,
        };
        if let Some((_, marks)) = lock(&self.kept).get(&assignment.id).filter(|(kept, _)| *kept == basis) {
            return Ok(Arc::clone(marks));
        }
        let marks = Arc::new(Marks::read(&self.database, assignment, &basis.teams, &basis.waiting, None)?);
        let mut kept = lock(&self.kept);
        if kept.values().map(|(_, marks)| marks.count()).sum::<usize>() > MOST_MARKS {
            kept.clear();
        }
        kept.insert(assignment.id, (basis, Arc::clone(&marks)));
        Ok(marks)
    }
}
