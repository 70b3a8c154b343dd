//! Keeps the marks of whole classes in memory, since a large course's gradebook reads 100,000 submissions.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use judge_engine::Cancel;

use crate::db::{Database, DbResult};
use crate::gradebook::{CourseMarks, Marks};
use crate::store::Assignment;
use crate::threads::{lock, pause};

/// Past this many marks, all are forgotten.
const MOST_MARKS: usize = 30_000;
const REFRESHED_ASSIGNMENTS: i64 = 25;
const REFRESH_INTERVAL: Duration = Duration::from_secs(60);

pub(crate) struct Gradebooks {
    database: Database,
    /// The key is the id of the assignment.
    kept: Mutex<HashMap<i64, (Basis, Arc<Marks>)>>,
}

/// What an assignment's marks were worked out from. Kept marks are current for as long as it stays the same.
///
/// Every process counts its changes to an assignment, apart from the workers. Those change a score only when they take
/// its submission out of the queue, which shows in `waiting`.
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

    /// Keeps the marks of the newest assignments current until the service stops, so that a gradebook seldom waits for
    /// more than one. A database that is away is reported by the rest of the service.
    pub(crate) fn keep_current(&self, stop: &Cancel) {
        loop {
            let newest = self.database.newest_assignments(REFRESHED_ASSIGNMENTS).unwrap_or_default();
            for assignment in newest.iter().take_while(|_| !stop.is_set()) {
                let _ = self.of_assignment(assignment);
            }
            if !pause(REFRESH_INTERVAL, stop) {
                return;
            }
        }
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
