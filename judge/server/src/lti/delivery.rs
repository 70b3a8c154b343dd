//! Compares an assignment's marks with what the platform has. The sender and the teacher's page share this.

use crate::db::{Database, DbResult};
use crate::gradebook::{Mark, Marks};
use crate::store::lti::{Link, Score, ScoreRecord};
use crate::store::{Assignment, Member, Released};

/// The way of one student's mark to the platform.
pub(crate) struct Delivery {
    pub(crate) student: Member,
    pub(crate) record: ScoreRecord,
    pub(crate) state: State,
}

pub(crate) enum State {
    /// The student has neither come by a launch nor been on the roster.
    Unknown,
    Unreleased,
    /// LTI has no scores out of 0.
    NoPoints,
    NoMark,
    /// A submission that could change the mark is in the queue.
    Judging,
    /// The judge has failed on a submission that counts.
    Unjudged,
    /// Without a `score`, the one at the platform is to be cleared.
    Waiting {
        subject: String,
        score: Option<Score>,
    },
    Sent,
}

impl Delivery {
    /// Gives one for each student of the course.
    pub(crate) fn all(
        database: &Database,
        link: &Link,
        assignment: &Assignment,
        marks: &Marks,
    ) -> DbResult<Vec<Self>> {
        let line_item = database.line_item(assignment.id)?;
        let mut subjects = database.subjects(link.platform, link.course)?;
        let mut records = database.score_records(assignment.id)?;
        let delivery = |student: Member| {
            let record = records.remove(&student.account).unwrap_or_default();
            let mark = marks.of_student(student.account);
            let state = match subjects.remove(&student.account) {
                None => State::Unknown,
                Some(_) if assignment.released < Released::Marks => State::Unreleased,
                Some(_) if assignment.maximum() <= 0.0 => State::NoPoints,
                Some(subject) => {
                    State::of(subject, mark, assignment.maximum(), &record, line_item.as_deref())
                }
            };
            Self { student, record, state }
        };
        Ok(database.students(link.course)?.into_iter().map(delivery).collect())
    }

    /// Tells whether the mark is to be sent at this time.
    pub(crate) fn is_due(&self, now: i64) -> bool {
        matches!(self.state, State::Waiting { .. }) && self.record.due <= now
    }
}

impl State {
    fn of(subject: String, mark: &Mark, maximum: f64, record: &ScoreRecord, line_item: Option<&str>) -> Self {
        let has_moved = line_item.is_some_and(|current| record.line_item.as_deref() != Some(current));
        let is_current = record.line_item.is_some() && !has_moved;
        // The points are rounded as the gradebook shows them. LTI has no negative scores.
        let score =
            mark.total.map(|total| Score { points: (total.max(0.0) * 100.0).round() / 100.0, maximum });
        match score {
            _ if mark.is_waiting() && !mark.is_final() => Self::Judging,
            Some(_) if is_current && record.accepted() == score => Self::Sent,
            None if mark.has_handed_in() => Self::Unjudged,
            None if record.accepted().is_none() => Self::NoMark,
            _ => Self::Waiting { subject, score },
        }
    }
}
