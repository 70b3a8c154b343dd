//! An assignment's first page: its rules and problems, and for a teacher the release and rejudging.

use judge_report::html::{figure, table};
use judge_report::text::{count, one_line, plain};
use maud::{Markup, html};
use serde::Deserialize;
use tracing::info;

use super::assignment_rules::{attempts, rules};
use super::explanation::{explanation, submission_table};
use super::parts::{assignment_link, choice_field, mark_address, notice, tests_address};
use crate::gradebook::{Mark, Part};
use crate::http::app::App;
use crate::http::error::{HttpError, HttpResult};
use crate::http::pages::frame::{buttons, csrf};
use crate::http::pages::similarity::similarity_link;
use crate::http::pages::visit::Visit;
use crate::http::rejudging::rejudge_assigned;
use crate::http::scope::{OwnAssignment, problem_address};
use crate::store::{AssignedProblem, Assignment, CourseRole, Released};

const RELEASES: [(Released, &str); 3] = [
    (Released::Nothing, "only the results of the tests that are not hidden"),
    (Released::Results, "also the verdicts and points of the hidden tests"),
    (Released::Marks, "also their marks and your comments"),
];

#[derive(Deserialize)]
struct Query {
    /// A rejudge has just queued this many submissions.
    queued: Option<usize>,
}

pub(super) fn show(visit: &Visit) -> HttpResult {
    let own = visit.assignment(CourseRole::Student)?;
    let body = if own.membership.is_staff() { for_staff(visit, &own)? } else { for_student(visit, &own)? };
    visit.assignment_page(&own, "Overview", body)
}

pub(super) fn act(visit: &Visit) -> HttpResult<String> {
    let assignment = visit.assignment(CourseRole::Teacher)?.assignment;
    let Visit { app, form, .. } = visit;
    let address = format!("/assignments/{}", assignment.id);
    match form.text("action").as_str() {
        "release" => {
            let released = Released::called(&form.text("released")).ok_or_else(HttpError::no_action)?;
            app.database.release(assignment.id, released)?;
            info!(
                user = visit.caller().name,
                assignment = assignment.id,
                released = released.name(),
                "released"
            );
            Ok(address)
        }
        "rejudge" => {
            let rejudged = rejudge_assigned(app, visit.caller(), &assignment, &form.text("subject"), None)?;
            Ok(format!("{address}?queued={}", rejudged.queued))
        }
        _ => Err(HttpError::no_action()),
    }
}

fn for_student(visit: &Visit, own: &OwnAssignment) -> HttpResult<Markup> {
    let assignment = &own.assignment;
    let student = visit.caller().id;
    let mark = Mark::of(&visit.app.database, assignment, student)?;
    let row = |(problem, part): (&AssignedProblem, &Part)| {
        vec![
            problem_link(visit.app, assignment, problem),
            html! { (figure(problem.weight)) },
            html! { (attempts(assignment, part)) },
        ]
    };
    let team = visit.app.database.names_in_team(assignment.id, student)?;
    Ok(html! {
        (rules(own, mark.due))
        @if team.len() > 1 { p { "Your team: " (one_line(&team.join(" & "))) "." } }
        (table(&["problem", ">points", ">attempts used"], assignment.problems.iter().zip(&mark.parts).map(row)))
        div #work data-live {
            h2 { "Your mark" }
            @if assignment.released == Released::Marks {
                (explanation(visit, own, student, &mark))
                @if mark.has_handed_in() { p { a href=(mark_address(assignment.id, student)) { "Your sources, with the comments" } } }
            } @else {
                p.dim { "It is shown when your teacher releases the marks." }
            }
            (submission_table(visit, own, student, &mark)?)
        }
    })
}

fn for_staff(visit: &Visit, own: &OwnAssignment) -> HttpResult<Markup> {
    let OwnAssignment { membership, assignment } = own;
    let Query { queued } = visit.query()?;
    let row = |problem: &AssignedProblem| {
        let question = format!("Judge every submission to {} again?", problem.name);
        let is_served = visit.app.problems.get(&problem.served).is_some();
        vec![
            problem_link(visit.app, assignment, problem),
            html! { (figure(problem.weight)) },
            html! { @if is_served { a href=(tests_address(assignment.course, &problem.served)) { "its tests" } } },
            html! { @if is_served { (similarity_link(Some(assignment.id), &problem.name, "similar hand-ins")) } },
            html! { @if membership.is_teacher() { (buttons(visit.visitor, &problem.name, &[("rejudge", "Rejudge all", Some(question))])) } },
        ]
    };
    let waiting = visit.app.database.waiting_attempts(assignment.id, None)?.len();
    let options = RELEASES.iter().map(|(released, label)| (released.name(), *label)).collect();
    Ok(html! {
        @if let Some(queued) = queued { (notice(&format!("{} queued again.", count(queued, "submission")))) }
        (rules(own, assignment.rules.due))
        div #problems data-live {
            (warnings(visit.app, assignment)?)
            (table(&["problem", ">points", "", "", ""], assignment.problems.iter().map(row)))
            p {
                a href={ "/submissions?assignment=" (assignment.id) } { "All submissions" }
                @if waiting > 0 { ", of which " (waiting) " are in the queue" }
            }
        }
        @if membership.is_teacher() { form method="post" action={ "/assignments/" (assignment.id) } {
            h2 { "Release" }
            (csrf(visit.visitor))
            div.fields {
                (choice_field("released", "Students see", options, assignment.released.name()))
                button.main name="action" value="release" { "Apply" }
            }
        } }
    })
}

/// Names each problem that cannot be judged as it should be, or whose marks are from before it changed.
pub(super) fn warnings(app: &App, assignment: &Assignment) -> HttpResult<Markup> {
    let mut warnings = Vec::new();
    for problem @ AssignedProblem { name, source, served: key, .. } in &assignment.problems {
        let served = app.problems.get(key).filter(|_| app.library.is_current(assignment, problem));
        warnings.extend(match (app.library.failure(key), served) {
            (Some(cause), _) => Some(format!("{name} cannot be loaded: {cause}")),
            (None, None) if app.problems.get(source).is_none() => {
                Some(format!("The problem {name} is missing."))
            }
            (None, None) => Some(format!("The secret tests of {name} are being drawn.")),
            (None, Some(served)) => {
                match app.database.outdated_attempts(assignment.id, name, served.opened.terms())? {
                    0 => None,
                    old => Some(format!(
                        "{name} has changed since {} got a mark. Rejudge it.",
                        count(old as usize, "submission")
                    )),
                }
            }
        });
    }
    Ok(
        html! { @for warning in warnings { p.note.alarm { (assignment_link(assignment)) ": " (plain(&warning)) } } },
    )
}

fn problem_link(app: &App, assignment: &Assignment, problem: &AssignedProblem) -> Markup {
    let title = app.problems.get(&problem.served).map(|served| served.outline.title.clone());
    html! {
        a href=(problem_address(Some(assignment.id), &problem.name)) { (one_line(&problem.name)) }
        @if let Some(title) = title.filter(|title| *title != problem.name) { " " span.dim { (one_line(&title)) } }
    }
}
