//! The links between courses and their contexts at platforms.

use std::time::Duration;

use judge_marks::internal::Zone;
use serde::{Deserialize, Serialize};

use super::platforms::Platform;
use crate::db::{Database, DbResult, Mode, Session, row, values};
use crate::store::courses::Course;

const COLUMNS: &str = "course, platform, deployment, context, title, members_url, line_items_url,
    CASE WHEN roster_due <= {now} THEN 1 ELSE 0 END, roster_read, roster_failures, roster_note";

row! {
    /// A course as a platform has it.
    #[derive(Clone, Serialize, Deserialize)]
    pub(crate) struct Context {
        pub(crate) deployment: String,
        pub(crate) id: String,
        pub(crate) title: String,
        pub(crate) members_url: Option<String>,
        pub(crate) line_items_url: Option<String>,
    }

    pub(crate) struct Link {
        pub(crate) course: i64,
        pub(crate) platform: i64,
        pub(crate) context: Context,
        pub(crate) is_roster_due: bool,
        pub(crate) roster_read: Option<i64>,
        pub(crate) roster_failures: i64,
        /// This says what the last reading of the roster changed, or why it failed.
        pub(crate) roster_note: String,
    }
}

impl Database {
    pub(crate) fn links(&self) -> DbResult<Vec<Link>> {
        self.read(&format!("SELECT {COLUMNS} FROM lti_links ORDER BY course"), &[])
    }

    /// Gives a course's link, with the platform that it leads to.
    pub(crate) fn link(&self, course: i64) -> DbResult<Option<(Link, Platform)>> {
        let sql = format!("SELECT {COLUMNS} FROM lti_links WHERE course = $1");
        let Some(link) = self.read::<Link>(&sql, values![course])?.pop() else { return Ok(None) };
        Ok(self.platform(link.platform)?.map(|platform| (link, platform)))
    }

    pub(crate) fn linked_course(&self, platform: i64, context: &Context) -> DbResult<Option<i64>> {
        self.with(Mode::Read, |session| linked_course(session, platform, context))
    }

    /// Lists the courses without a link that the platform's user teaches, and those that this `account` teaches.
    pub(crate) fn linkable_courses(
        &self,
        platform: i64,
        subject: &str,
        account: Option<i64>,
    ) -> DbResult<Vec<Course>> {
        let sql = "SELECT id, title, zone FROM courses WHERE id NOT IN (SELECT course FROM lti_links) AND id IN (
                       SELECT course FROM members WHERE role = 'teacher' AND (account = $3 OR account IN (
                           SELECT account FROM lti_users WHERE platform = $1 AND subject = $2 AND is_matched = 0)))
                   ORDER BY id DESC";
        self.read(sql, values![platform, subject, account])
    }

    /// Links a context to a course, unless one of the two has a link already.
    pub(crate) fn link_course(&self, platform: i64, context: &Context, course: i64) -> DbResult<()> {
        self.with(Mode::Transaction, |session| add_link(session, platform, context, course))
    }

    /// Makes a course for a context, unless that has one already. Its first teacher is admitted afterwards.
    pub(crate) fn link_new_course(&self, platform: i64, context: &Context, zone: &Zone) -> DbResult<()> {
        self.with(Mode::Transaction, |session| {
            lock_platform(session, platform)?;
            if linked_course(session, platform, context)?.is_some() {
                return Ok(());
            }
            let add = "INSERT INTO courses (title, zone, created) VALUES ($1, $2, {now}) RETURNING id";
            let course = session.one(add, values![&context.title, zone.name()])?;
            add_link(session, platform, context, course)
        })
    }

    /// The course keeps its members, and what was sent to the platform stays there.
    pub(crate) fn unlink(&self, course: i64) -> DbResult<()> {
        self.write("DELETE FROM lti_links WHERE course = $1", values![course])
    }

    pub(crate) fn ask_for_roster(&self, course: i64) -> DbResult<()> {
        self.write("UPDATE lti_links SET roster_due = 0 WHERE course = $1", values![course])
    }

    /// Notes how a reading of the roster has ended, and how long the next one waits.
    pub(crate) fn note_roster(&self, course: i64, failures: i64, note: &str, wait: Duration) -> DbResult<()> {
        let sql = "UPDATE lti_links SET roster_failures = $2, roster_note = $3, roster_due = {now} + $4,
                   roster_read = CASE WHEN $2 > CAST(0 AS BIGINT) THEN roster_read ELSE {now} END WHERE course = $1";
        self.write(sql, values![course, failures, note, wait.as_millis() as i64])
    }
}

/// Makes the transactions that change one platform's people and courses take turns.
pub(super) fn lock_platform(session: &mut Session, platform: i64) -> DbResult<()> {
    session.run("UPDATE lti_platforms SET name = name WHERE id = $1", values![platform])
}

/// Keeps what a launch says about a context. A service that this launch does not mention is still there.
pub(super) fn update_context(session: &mut Session, course: i64, context: &Context) -> DbResult<()> {
    let sql = "UPDATE lti_links SET title = $2, members_url = COALESCE($3, members_url),
               line_items_url = COALESCE($4, line_items_url) WHERE course = $1";
    let Context { title, members_url, line_items_url, .. } = context;
    session.run(sql, values![course, title, members_url.as_deref(), line_items_url.as_deref()])
}

fn linked_course(session: &mut Session, platform: i64, context: &Context) -> DbResult<Option<i64>> {
    let sql = "SELECT course FROM lti_links WHERE platform = $1 AND deployment = $2 AND context = $3";
    session.first(sql, values![platform, &context.deployment, &context.id])
}

/// The addresses of the services are added by the first admission, so the roster is not read before that.
fn add_link(session: &mut Session, platform: i64, context: &Context, course: i64) -> DbResult<()> {
    let sql =
        "INSERT INTO lti_links (course, platform, deployment, context, title) VALUES ($1, $2, $3, $4, $5)
               ON CONFLICT DO NOTHING";
    session.run(sql, values![course, platform, &context.deployment, &context.id, &context.title])
}
