//! Assignments, with their problems and rules.

use std::time::Duration;

use judge_marks::internal::{Counted, LateRule};

use super::submissions::remove_submissions;
use crate::db::{Columns, Database, DbResult, FromRow, Mode, Session, Signal, named, row, values};

const COLUMNS: &str =
    "id, course, version, changes, secret, released, {now}, title, instructions, opens, due, takes_late,
    late_rate, late_cap, grace_seconds, attempts, counted, has_secret_tests, refuses_own_input";

named! {
    /// What students see of an assignment's results. Each step includes the earlier ones.
    #[derive(PartialOrd, Ord)]
    pub(crate) enum Released {
        /// They see the results of the tests that are not hidden.
        Nothing = "nothing",
        /// They also see the verdicts and points of the hidden tests.
        Results = "results",
        /// They also see their marks, with all that the staff have added.
        Marks = "marks",
    }
}

#[derive(Clone)]
pub(crate) struct Assignment {
    pub(crate) id: i64,
    pub(crate) course: i64,
    pub(crate) version: i64,
    /// This grows with each change to its settings, its submissions or its decisions, other than a worker's.
    pub(crate) changes: i64,
    pub(crate) secret: String,
    pub(crate) released: Released,
    /// This is the database's time at which the assignment was read.
    pub(crate) now: i64,
    pub(crate) rules: Rules,
    pub(crate) problems: Vec<AssignedProblem>,
}

row! {
    /// What a teacher sets in an assignment's form, apart from its problems.
    #[derive(Debug, Clone, Default, PartialEq)]
    pub(crate) struct Rules {
        pub(crate) title: String,
        /// They are in Markdown.
        pub(crate) instructions: String,
        pub(crate) opens: Option<i64>,
        /// This is the start of the last second that is on time.
        pub(crate) due: Option<i64>,
        /// Without this, submissions are refused once the deadline and its grace have passed.
        pub(crate) takes_late: bool,
        pub(crate) late: LateRule,
        /// A student or a team may submit this often to each problem.
        pub(crate) attempts: Option<i64>,
        pub(crate) counted: Counted,
        pub(crate) has_secret_tests: bool,
        /// Students may not run a program on an input of their own.
        pub(crate) refuses_own_input: bool,
    }

    #[derive(Clone, PartialEq)]
    pub(crate) struct AssignedProblem {
        /// Students and their submissions know the problem by this name.
        pub(crate) name: String,
        /// This is the key of the served problem that the teacher chose.
        pub(crate) source: String,
        /// This is the key of the served problem that judges, which is a copy of the source if it has secret tests.
        pub(crate) served: String,
        pub(crate) weight: f64,
    }
}

impl FromRow for LateRule {
    fn from_row(columns: Columns) -> Option<Self> {
        let (rate, cap, grace): (String, Option<f64>, i64) = FromRow::from_row(columns)?;
        Some(Self { rate: rate.parse().ok()?, cap, grace: Duration::from_secs(grace as u64) })
    }
}

impl FromRow for Counted {
    fn from_row(columns: Columns) -> Option<Self> {
        Self::called(&String::from_row(columns)?)
    }
}

/// The problems are in another table, and are added afterwards.
impl FromRow for Assignment {
    fn from_row(columns: Columns) -> Option<Self> {
        let (id, course, version, changes) = FromRow::from_row(columns)?;
        let (secret, released, now, rules) = FromRow::from_row(columns)?;
        Some(Self { id, course, version, changes, secret, released, now, rules, problems: Vec::new() })
    }
}

impl Assignment {
    pub(crate) fn has_opened(&self) -> bool {
        self.rules.opens.is_none_or(|opens| opens <= self.now)
    }

    /// Gives the time from which nothing is taken from a student whose deadline is `due`.
    pub(crate) fn closing_time(&self, due: Option<i64>) -> Option<i64> {
        let grace = self.rules.late.grace.as_millis() as i64;
        due.filter(|_| !self.rules.takes_late).map(|due| due + 1000 + grace)
    }

    /// Gives the whole seconds by which a submission at this `time` misses the deadline `due`.
    pub(crate) fn seconds_late(&self, time: i64, due: Option<i64>) -> u64 {
        due.map_or(0, |due| (time - due).max(0) as u64 / 1000)
    }

    /// Tells whether the deadline `due` and its grace have passed.
    pub(crate) fn is_overdue(&self, due: Option<i64>) -> bool {
        self.rules.late.is_late(self.seconds_late(self.now, due))
    }

    pub(crate) fn is_closed(&self, due: Option<i64>) -> bool {
        self.closing_time(due).is_some_and(|closes| closes <= self.now)
    }

    /// Gives the points that full marks in all its problems earn.
    pub(crate) fn maximum(&self) -> f64 {
        self.problems.iter().map(|problem| problem.weight).sum()
    }

    pub(crate) fn problem(&self, name: &str) -> Option<&AssignedProblem> {
        self.problems.iter().find(|problem| problem.name == name)
    }
}

impl Database {
    pub(crate) fn assignment(&self, id: i64) -> DbResult<Option<Assignment>> {
        Ok(self.assignments_where("id = $1", id)?.pop())
    }

    /// Lists a course's assignments in the order of their deadlines. Those without one come last.
    pub(crate) fn assignments(&self, course: i64) -> DbResult<Vec<Assignment>> {
        self.assignments_where("course = $1", course)
    }

    /// Lists the assignments of all courses that draw their hidden tests from a secret.
    pub(crate) fn assignments_with_secret_tests(&self) -> DbResult<Vec<Assignment>> {
        self.assignments_where("has_secret_tests = $1", 1)
    }

    pub(crate) fn newest_assignments(&self, most: i64) -> DbResult<Vec<Assignment>> {
        self.assignments_where("id IN (SELECT id FROM assignments ORDER BY id DESC LIMIT $1)", most)
    }

    fn assignments_where(&self, condition: &str, value: i64) -> DbResult<Vec<Assignment>> {
        self.with(Mode::Read, |session| {
            let sql =
                format!("SELECT {COLUMNS} FROM assignments WHERE {condition} ORDER BY due IS NULL, due, id");
            let mut assignments: Vec<Assignment> = session.all(&sql, values![value])?;
            let sql = "SELECT name, source, problem, weight FROM assigned_problems WHERE assignment = $1
                       ORDER BY position";
            for assignment in &mut assignments {
                assignment.problems = session.all(sql, values![assignment.id])?;
            }
            Ok(assignments)
        })
    }

    /// Makes an assignment and gives its id, which the `problems` depend on. The same `form` gives the same one again.
    pub(crate) fn add_assignment(
        &self,
        course: i64,
        rules: &Rules,
        problems: impl Fn(i64) -> Vec<AssignedProblem>,
        secret: &str,
        form: &str,
    ) -> DbResult<i64> {
        self.with(Mode::Transaction, |session| {
            if let Some(id) = session.first("SELECT id FROM assignments WHERE form = $1", values![form])? {
                return Ok(id);
            }
            let add = "INSERT INTO assignments (course, version, title, instructions, takes_late, late_rate,
                           grace_seconds, counted, secret, has_secret_tests, released, form)
                       VALUES ($1, 0, '', '', 0, '', 0, 'best', $2, 0, 'nothing', $3)
                       ON CONFLICT (form) DO UPDATE SET form = $3 RETURNING id";
            let id = session.one(add, values![course, secret, form])?;
            change(session, id, 0, rules, &problems(id)).map(|_| id)
        })
    }

    /// Changes nothing and gives `false` if somebody else has changed the assignment since that `version`.
    pub(crate) fn change_assignment(
        &self,
        id: i64,
        version: i64,
        rules: &Rules,
        problems: &[AssignedProblem],
    ) -> DbResult<bool> {
        self.with(Mode::Transaction, |session| change(session, id, version, rules, problems))
    }

    pub(crate) fn release(&self, id: i64, released: Released) -> DbResult<()> {
        self.write("UPDATE assignments SET released = $2 WHERE id = $1", values![id, released.name()])
    }

    /// Removes an assignment with the submissions of its staff. If a student has submitted, it gives `false` instead.
    pub(crate) fn remove_assignment(&self, assignment: &Assignment) -> DbResult<bool> {
        self.with(Mode::LongTransaction, |session| {
            begin_change(session, assignment.id)?;
            let sql = "SELECT id FROM submissions WHERE assignment = $1 AND account NOT IN
                           (SELECT account FROM members WHERE course = $2 AND role <> 'student') LIMIT 1";
            if session.first::<i64>(sql, values![assignment.id, assignment.course])?.is_some() {
                return Ok(false);
            }
            remove_submissions(session, "assignment = $1", assignment.id)?;
            session.run("DELETE FROM assignments WHERE id = $1", values![assignment.id]).map(|()| true)
        })
    }
}

/// Counts a change to the assignment, and keeps others from making one until the transaction ends. It gives the
/// database's time, unless the assignment is gone.
pub(super) fn begin_change(session: &mut Session, id: i64) -> DbResult<Option<i64>> {
    session.first("UPDATE assignments SET changes = changes + 1 WHERE id = $1 RETURNING {now}", values![id])
}

fn change(
    session: &mut Session,
    id: i64,
    version: i64,
    rules: &Rules,
    problems: &[AssignedProblem],
) -> DbResult<bool> {
    let sql = "UPDATE assignments SET version = version + 1, title = $3, instructions = $4, opens = $5, due = $6,
                   takes_late = $7, late_rate = $8, late_cap = $9, grace_seconds = $10, attempts = $11, counted = $12,
                   has_secret_tests = $13, refuses_own_input = $14, changes = changes + 1
               WHERE id = $1 AND version = $2 RETURNING id";
    let rate = rules.late.rate.to_string();
    let parameters = values![
        id,
        version,
        &rules.title,
        &rules.instructions,
        rules.opens,
        rules.due,
        i64::from(rules.takes_late),
        &rate,
        rules.late.cap,
        rules.late.grace.as_secs() as i64,
        rules.attempts,
        rules.counted.name(),
        i64::from(rules.has_secret_tests),
        i64::from(rules.refuses_own_input)
    ];
    if session.first::<i64>(sql, parameters)?.is_none() {
        return Ok(false);
    }
    session.run("DELETE FROM assigned_problems WHERE assignment = $1", values![id])?;
    for (AssignedProblem { name, source, served, weight }, position) in problems.iter().zip(0i64..) {
        let add = "INSERT INTO assigned_problems (assignment, position, name, source, problem, weight)
                   VALUES ($1, $2, $3, $4, $5, $6)";
        session.run(add, values![id, position, name, source, served, *weight])?;
        // A submission that waits must be judged by the problem that the assignment has now.
        let follow = "UPDATE queue SET problem = $3 WHERE problem <> $3 AND EXISTS (
                          SELECT 1 FROM submissions WHERE id = submission AND assignment = $1 AND problem = $2)";
        session.run(follow, values![id, name, served])?;
    }
    session.signal(Signal::Queued);
    Ok(true)
}
