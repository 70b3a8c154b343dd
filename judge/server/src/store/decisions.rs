//! What the staff decide about one student in one assignment. A decision is never changed, only withdrawn, and it
//! holds for the student's whole team.

use super::assignments::begin_change;
use super::courses::CourseRole;
use super::teams::TEAM;
use crate::db::{Database, DbResult, Mode, Session, named, row, values};

/// The page that marks offers this many of the comments that have been used.
const MOST_OFFERED: i64 = 100;

named! {
    pub(crate) enum DecisionKind {
        /// It gives the student a deadline of their own.
        Extension = "extension",
        /// It adds points, takes some off, or with 0 points is only a comment.
        Add = "add",
        /// It replaces the mark.
        Set = "set",
        /// It says that the staff have finished with the hand-in.
        Marked = "marked",
    }
}

row! {
    #[derive(Clone)]
    pub(crate) struct Decision {
        pub(crate) id: i64,
        pub(crate) account: i64,
        pub(crate) content: DecisionContent,
        /// It is `None` once the author's account has been removed.
        pub(crate) author: Option<String>,
        pub(crate) made: i64,
        pub(crate) withdrawn_by: Option<String>,
        pub(crate) withdrawn: Option<i64>,
    }

    #[derive(Debug, Clone)]
    pub(crate) struct DecisionContent {
        pub(crate) kind: DecisionKind,
        pub(crate) points: f64,
        pub(crate) due: Option<i64>,
        pub(crate) reason: String,
        /// A comment on a line of a source has these three. Lines count from 1.
        pub(crate) submission: Option<i64>,
        pub(crate) file: Option<String>,
        pub(crate) line: Option<i64>,
        /// The note that marking is done has the ids of the submissions that counted on the marker's page.
        pub(crate) covered: Option<String>,
    }
}

/// Who changes a student's mark, and what they have seen of it.
pub(crate) struct Marker {
    pub(crate) assignment: i64,
    pub(crate) student: i64,
    pub(crate) author: i64,
    /// This is the [`revision`] of the decisions that their page showed.
    pub(crate) seen: i64,
}

impl DecisionKind {
    /// Gives the least role that may make or withdraw such a decision.
    pub(crate) fn least_role(self) -> CourseRole {
        if self == Self::Extension { CourseRole::Teacher } else { CourseRole::Assistant }
    }
}

impl DecisionContent {
    pub(crate) fn new(kind: DecisionKind) -> Self {
        Self {
            kind,
            points: 0.0,
            due: None,
            reason: String::new(),
            submission: None,
            file: None,
            line: None,
            covered: None,
        }
    }
}

/// Gives a number that grows whenever one of a team's decisions is made or withdrawn.
pub(crate) fn revision(decisions: &[Decision]) -> i64 {
    decisions.iter().map(|decision| 1 + i64::from(decision.withdrawn.is_some())).sum()
}

impl Database {
    /// Lists the decisions about one student's team, or about everybody, from the first to the last.
    pub(crate) fn decisions(&self, assignment: i64, student: Option<i64>) -> DbResult<Vec<Decision>> {
        self.with(Mode::Read, |session| decisions(session, assignment, student))
    }

    /// Gives the text and the points of one of the assignment's comments.
    pub(crate) fn comment(&self, assignment: i64, id: i64) -> DbResult<Option<(String, f64)>> {
        let sql = "SELECT reason, points FROM decisions WHERE assignment = $1 AND id = $2 AND kind = 'add'";
        Ok(self.read(sql, values![assignment, id])?.pop())
    }

    /// Lists the id, the text and the points of each different comment in an assignment, the most used first.
    pub(crate) fn used_comments(&self, assignment: i64) -> DbResult<Vec<(i64, String, f64)>> {
        let sql = "SELECT min(id), reason, points FROM decisions WHERE assignment = $1 AND kind = 'add' AND withdrawn IS NULL
                   GROUP BY reason, points ORDER BY count(*) DESC, min(id) LIMIT $2";
        self.read(sql, values![assignment, MOST_OFFERED])
    }

    /// Stores a decision, which withdraws earlier ones of its kind unless it is an addition. The same `form`
    /// gives the same id again. If somebody else has changed the mark unseen, this stores nothing and gives no id.
    pub(crate) fn decide(
        &self,
        marker: &Marker,
        content: &DecisionContent,
        form: &str,
    ) -> DbResult<Option<i64>> {
        let DecisionContent { kind, points, due, reason, submission, file, line, covered } = content;
        self.with(Mode::Transaction, |session| {
            let earlier = lock_decisions(session, marker)?;
            let sent_before = session.first("SELECT id FROM decisions WHERE form = $1", values![form])?;
            if sent_before.is_some() || revision(&earlier) != marker.seen {
                return Ok(sent_before);
            }
            let is_replaced = |other: &&Decision| *kind != DecisionKind::Add && other.content.kind == *kind;
            for replaced in earlier.iter().filter(is_replaced) {
                withdraw(session, marker, replaced.id)?;
            }
            let sql = "INSERT INTO decisions (assignment, account, author, form, kind, points, due, reason, submission,
                           file, line, covered, made)
                       VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, {now}) RETURNING id";
            let Marker { assignment, student, author, .. } = *marker;
            let parameters = values![
                assignment,
                student,
                author,
                form,
                kind.name(),
                *points,
                *due,
                reason,
                *submission,
                file.as_deref(),
                *line,
                covered.as_deref()
            ];
            session.first(sql, parameters)
        })
    }

    /// Withdraws one of the team's decisions. If somebody else has changed the mark unseen, this gives `false` instead.
    pub(crate) fn withdraw_decision(&self, marker: &Marker, id: i64) -> DbResult<bool> {
        self.with(Mode::Transaction, |session| {
            let earlier = lock_decisions(session, marker)?;
            if !earlier.iter().any(|decision| decision.id == id && decision.withdrawn.is_none()) {
                return Ok(true);
            } else if revision(&earlier) != marker.seen {
                return Ok(false);
            }
            withdraw(session, marker, id).map(|()| true)
        })
    }
}

/// Reads the team's decisions, and keeps others from changing them until the transaction ends.
fn lock_decisions(session: &mut Session, marker: &Marker) -> DbResult<Vec<Decision>> {
    begin_change(session, marker.assignment)?;
    decisions(session, marker.assignment, Some(marker.student))
}

fn decisions(session: &mut Session, assignment: i64, student: Option<i64>) -> DbResult<Vec<Decision>> {
    let name =
        |column| format!("(SELECT COALESCE(NULLIF(full_name, ''), name) FROM accounts WHERE id = {column})");
    let select = format!(
        "SELECT id, account, kind, points, due, reason, submission, file, line, covered, {}, made, {}, withdrawn
         FROM decisions WHERE assignment = $1",
        name("author"),
        name("withdrawn_by")
    );
    match student {
        Some(student) => session
            .all(&format!("{select} AND account IN ({TEAM}) ORDER BY id"), values![assignment, student]),
        None => session.all(&format!("{select} ORDER BY id"), values![assignment]),
    }
}

fn withdraw(session: &mut Session, marker: &Marker, id: i64) -> DbResult<()> {
    let sql = "UPDATE decisions SET withdrawn = {now}, withdrawn_by = $2 WHERE id = $1 AND withdrawn IS NULL";
    session.run(sql, values![id, marker.author])
}
