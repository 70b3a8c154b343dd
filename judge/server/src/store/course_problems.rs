//! The problems that exist only in the database: those that teachers upload, and copies with secret tests.

use std::fs::File;

use super::problems::{read_pieces, write_pieces};
use crate::db::{Database, DbResult, Mode, Session, row, values};

const COLUMNS: &str = "id, course, is_upload, origin";

row! {
    #[derive(Clone)]
    pub(crate) struct CourseProblem {
        /// It is served under this key.
        pub(crate) key: String,
        pub(crate) course: i64,
        pub(crate) is_upload: bool,
        /// This is a hash of all that its files were made from.
        pub(crate) origin: String,
    }
}

impl Database {
    /// Lists the problems of all courses, in the order of their keys.
    pub(crate) fn course_problems(&self) -> DbResult<Vec<CourseProblem>> {
        self.read(&format!("SELECT {COLUMNS} FROM course_problems ORDER BY id"), &[])
    }

    /// Stores a problem in place of any other with its key.
    pub(crate) fn put_course_problem(&self, problem: &CourseProblem, zip: &mut File) -> DbResult<()> {
        let CourseProblem { key, course, is_upload, origin } = problem;
        self.with(Mode::LongTransaction, |session| {
            session.run("DELETE FROM course_problems WHERE id = $1", values![key])?;
            let add =
                format!("INSERT INTO course_problems ({COLUMNS}, stored) VALUES ($1, $2, $3, $4, {{now}})");
            session.run(&add, values![key, *course, i64::from(*is_upload), origin])?;
            let add = "INSERT INTO course_problem_pieces (problem, piece, bytes) VALUES ($1, $2, $3)";
            write_pieces(session, add, key, zip)
        })
    }

    pub(crate) fn get_course_problem(&self, key: &str, zip: &mut File) -> DbResult<()> {
        read_pieces(
            self,
            "SELECT bytes FROM course_problem_pieces WHERE problem = $1 AND piece = $2",
            key,
            zip,
        )
    }

    pub(crate) fn is_assigned(&self, key: &str) -> DbResult<bool> {
        self.with(Mode::Read, |session| is_assigned(session, key))
    }

    /// Removes a problem, unless an assignment has it. Then it gives `false`.
    pub(crate) fn remove_course_problem(&self, key: &str) -> DbResult<bool> {
        self.with(Mode::LongTransaction, |session| {
            if is_assigned(session, key)? {
                return Ok(false);
            }
            session.run("DELETE FROM course_problems WHERE id = $1", values![key]).map(|()| true)
        })
    }

    /// Gives the upload that has waited longest for `verify`.
    pub(crate) fn unverified_problem(&self) -> DbResult<Option<CourseProblem>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM course_problems WHERE is_upload = 1 AND verification IS NULL ORDER BY stored LIMIT 1"
        );
        Ok(self.read(&sql, &[])?.pop())
    }

    /// Stores what `verify` found, unless the problem has been replaced meanwhile.
    pub(crate) fn put_verification(&self, problem: &CourseProblem, json: &str) -> DbResult<()> {
        let sql = "UPDATE course_problems SET verification = $3 WHERE id = $1 AND origin = $2";
        self.write(sql, values![&problem.key, &problem.origin, json])
    }

    pub(crate) fn verification(&self, key: &str) -> DbResult<Option<String>> {
        let sql = "SELECT verification FROM course_problems WHERE id = $1";
        Ok(self.read::<Option<String>>(sql, values![key])?.pop().flatten())
    }
}

fn is_assigned(session: &mut Session, key: &str) -> DbResult<bool> {
    session.one(
        "SELECT EXISTS (SELECT 1 FROM assigned_problems WHERE source = $1 OR problem = $1)",
        values![key],
    )
}
