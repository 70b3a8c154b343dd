//! The assignments of the caller's courses.

use judge_marks::internal::timestamp;
use judge_report::internal::Score;
use schemars::JsonSchema;
use serde::Serialize;

use super::reply::ok;
use crate::http::app::Shared;
use crate::http::error::HttpResult;
use crate::http::scope::OwnAssignment;
use crate::store::{AssignedProblem, Caller};

#[derive(Serialize, JsonSchema)]
pub(super) struct AssignmentList {
    assignments: Vec<AssignmentDocument>,
}

judge_report::documents! {
    #[derive(JsonSchema)]
    #[schemars(rename = "Assignment")]
    struct AssignmentDocument from (own: &OwnAssignment, due: Option<i64>) {
        #[schemars(range(min = 1))]
        id: i64 = own.assignment.id,
        /// The course's title.
        course: String = own.membership.course.title.clone(),
        title: String = own.assignment.rules.title.clone(),
        /// The last second that is on time for you.
        #[schemars(extend("format" = "date-time"))]
        due: Option<String> = due.map(timestamp),
        /// It no longer takes submissions from you.
        closed: bool = own.assignment.is_closed(due),
        /// How often you may submit to each problem.
        attempts: Option<i64> = own.assignment.rules.attempts,
        problems: Vec<Weighted> = own.assignment.problems.iter().map(Weighted::new).collect(),
    }

    #[derive(JsonSchema)]
    #[schemars(rename = "AssignedProblem")]
    struct Weighted from (problem: &AssignedProblem) {
        id: String = problem.name.clone(),
        /// The points that full marks in it earn.
        weight: Score = Score(problem.weight),
    }
}

pub(super) async fn list(app: Shared, caller: Caller) -> HttpResult {
    app.work(&caller, |app, caller| {
        let document = |own: &OwnAssignment| Ok(AssignmentDocument::new(own, own.due(app, caller)?));
        let assignments = app.own_assignments(caller)?.iter().map(document).collect::<HttpResult<_>>()?;
        ok(AssignmentList { assignments })
    })
    .await
}
