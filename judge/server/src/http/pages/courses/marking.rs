//! One student's mark with their sources. The staff mark by hand here, and the student reads it after the release.

use axum::response::{IntoResponse, Redirect};
use judge_report::internal::SourceFiles;
use judge_report::text::one_line;
use maud::{Markup, html};
use serde::Deserialize;

use super::explanation::{author, explanation, signed, submission_table, summary, teammates};
use super::parts::{choice_field, field, mark_address, minute_fields, number_field};
use super::visit::Visit;
use crate::gradebook::{Mark, Marks};
use crate::http::error::{HttpError, HttpResult};
use crate::http::pages::frame::{csrf, form_key};
use crate::http::scope::OwnAssignment;
use crate::store::{CourseRole, Decision, DecisionKind, Released, revision};

#[derive(Deserialize)]
struct Query {
    /// The sources of this submission are shown, instead of those of the first one that counts.
    submission: Option<i64>,
    /// The search for the next unmarked student starts after this account.
    after: Option<i64>,
}

/// The files of one submission.
pub(super) struct Shown {
    pub(super) submission: i64,
    pub(super) files: Vec<(String, Vec<u8>)>,
}

pub(super) fn show(visit: &Visit) -> HttpResult {
    let own = visit.assignment(CourseRole::Student)?;
    let student = student(visit, &own)?;
    let mark = Mark::of(&visit.app.database, &own.assignment, student)?;
    let first = mark.counted().next().map(|counted| counted.stored.id);
    let shown =
        visit.query::<Query>()?.submission.or(first).map(|id| files(visit, &own, student, id)).transpose()?;
    let address = mark_address(own.assignment.id, student);
    let forms = Forms { visit, own: &own, mark: &mark, address: &address, shown: shown.as_ref() };
    let is_staff = own.membership.is_staff();
    visit.assignment_page(&own, "Marks", html! {
        h2 { (one_line(&teammates(visit, &own, student)?.join(", "))) @if is_staff && mark.is_marked { " " span.badge.AC { "marked" } } }
        (explanation(visit, &own, student, &mark))
        @if is_staff { (forms.progress(student)) (forms.comment()?) (forms.replacement()) }
        @if own.membership.is_teacher() && mark.due.is_some() { (forms.extension()) }
        @if mark.counted().count() > 1 { ul.tabs {
            @for (problem, part) in own.assignment.problems.iter().zip(&mark.parts) { @if let Some(counted) = &part.counted {
                @let is_current = shown.as_ref().is_some_and(|shown| shown.submission == counted.stored.id);
                li { a href={ (address) "?submission=" (counted.stored.id) } aria-current=[is_current.then_some("page")] { (one_line(&problem.name)) } }
            } }
        } }
        @if let Some(shown) = &shown { (sources(&own, &mark, shown)) }
        (submission_table(visit, &own, student, &mark)?)
        @if is_staff { (withdrawn(&own, &mark)) }
    })
}

/// Leads to the next student who has handed in and is not marked, in the order of the gradebook.
pub(super) fn next_unmarked(visit: &Visit) -> HttpResult {
    let assignment = visit.assignment(CourseRole::Assistant)?.assignment;
    let after = visit.query::<Query>()?.after;
    let marks = Marks::of(&visit.app.database, &assignment)?;
    let mut students = visit.app.database.students(assignment.course)?;
    let start =
        students.iter().position(|student| Some(student.account) == after).map_or(0, |place| place + 1);
    students.rotate_left(start);
    let address = match students.iter().find(|student| marks.of_student(student.account).awaits_marking()) {
        Some(student) => mark_address(assignment.id, student.account),
        None => format!("/assignments/{}/marks", assignment.id),
    };
    Ok(Redirect::to(&address).into_response())
}

/// Finds the account of the student whom the address names. A student may open only their own page.
pub(super) fn student(visit: &Visit, own: &OwnAssignment) -> HttpResult<i64> {
    let missing = || HttpError::not_found("you have no such student in this course");
    let account: i64 = visit.part("student").parse().map_err(|_| missing())?;
    if own.membership.is_staff() {
        let role = visit.app.database.role_in(own.assignment.course, account)?;
        return if role == Some(CourseRole::Student) { Ok(account) } else { Err(missing()) };
    } else if account != visit.caller().id {
        return Err(HttpError::forbidden("this is for the course's teachers and assistants"));
    } else if own.assignment.released < Released::Marks {
        return Err(HttpError::forbidden("your mark is shown when your teacher releases the marks"));
    }
    Ok(account)
}

/// Reads the files of a submission, which must be one of the team's to this assignment.
pub(super) fn files(visit: &Visit, own: &OwnAssignment, student: i64, id: i64) -> HttpResult<Shown> {
    let database = &visit.app.database;
    let submission = visit.app.submission(visit.caller(), id, false)?;
    let is_of_team = database.team_of(own.assignment.id, student)?.contains(&submission.account);
    if !is_of_team || submission.assignment != Some(own.assignment.id) {
        return Err(HttpError::no_submission(id));
    }
    let hand_in = database.hand_in(id)?.map_err(HttpError::internal)?;
    let files = hand_in.contents().map(|(name, bytes)| (name.to_owned(), bytes.to_vec())).collect();
    Ok(Shown { submission: id, files })
}

fn sources(own: &OwnAssignment, mark: &Mark, Shown { submission, files }: &Shown) -> Markup {
    let comments = Vec::from_iter(
        mark.in_force(DecisionKind::Add).filter(|one| one.content.submission == Some(*submission)),
    );
    let below = |file: usize, line: usize| {
        let is_here = |one: &&&Decision| {
            one.content.line == Some(line as i64) && one.content.file.as_ref() == Some(&files[file].0)
        };
        let mut here = comments.iter().filter(is_here).peekable();
        here.peek()?;
        Some(html! { @for comment in here { p.comment id={ "comment-" (comment.id) } {
            strong { (signed(comment.content.points)) } " " (summary(comment, &own.membership.course.zone))
        } } })
    };
    SourceFiles::new(files.iter().map(|(name, bytes)| (&**name, &**bytes))).listings(&below)
}

fn withdrawn(own: &OwnAssignment, mark: &Mark) -> Markup {
    let zone = &own.membership.course.zone;
    let all =
        Vec::from_iter(mark.decisions.iter().filter_map(|decision| Some((decision, decision.withdrawn?))));
    html! { @if !all.is_empty() { details.source {
        summary { "What has been withdrawn or replaced" }
        @for (decision, time) in all { p.comment {
            strong { (signed(decision.content.points)) } " " (summary(decision, zone))
            small.caveat { "withdrawn by " (author(decision.withdrawn_by.as_deref())) ", " (zone.show(time)) }
        } }
    } } }
}

/// The staff's forms on one student's page.
struct Forms<'a> {
    visit: &'a Visit<'a>,
    own: &'a OwnAssignment,
    mark: &'a Mark,
    address: &'a str,
    shown: Option<&'a Shown>,
}

impl Forms<'_> {
    fn form(&self, action: &str, body: Markup) -> Markup {
        let submission =
            self.shown.map(|shown| format!("?submission={}", shown.submission)).unwrap_or_default();
        html! { form id=(action) method="post" action={ (self.address) (submission) } {
            (csrf(self.visit.visitor)) (form_key())
            input type="hidden" name="seen" value=(revision(&self.mark.decisions));
            input type="hidden" name="action" value=(action);
            (body)
        } }
    }

    fn was_refused(&self, action: &str) -> bool {
        self.visit.form.text("action") == action
    }

    fn progress(&self, student: i64) -> Markup {
        let skip = format!("/assignments/{}/next-unmarked?after={student}", self.own.assignment.id);
        self.form(
            "marked",
            html! { p.actions {
                button.main aria-keyshortcuts="n" { "Done, next unmarked " kbd aria-hidden="true" { "N" } }
                a href=(skip) aria-keyshortcuts="s" { "Skip " kbd aria-hidden="true" { "S" } }
            } },
        )
    }

    fn comment(&self) -> HttpResult<Markup> {
        let typed = |name| self.visit.form.text(name);
        let used = self.visit.app.database.used_comments(self.own.assignment.id)?;
        let files = self.shown.iter().flat_map(|shown| &shown.files).map(|(name, _)| (&**name, &**name));
        let places = [("", "the whole hand-in")].into_iter().chain(files).collect();
        Ok(self.form("add", html! {
            div.fields.wide { (field("comment", "Comment", &typed("comment"))) }
            div.fields {
                (number_field("points", "Points, like -2 or 1.5", &typed("points")))
                (choice_field("file", "About", places, &typed("file")))
                (number_field("line", "Line", &typed("line")))
                button { "Add the comment" }
            }
            @if !used.is_empty() { p.used {
                span.dim { "Use again: " }
                @for (id, reason, points) in used { button name="reused" value=(id) { strong { (signed(points)) } " " (one_line(&reason)) } " " }
            } }
        }))
    }

    fn replacement(&self) -> Markup {
        let typed = |name| self.visit.form.text(name);
        html! { details.source open[self.was_refused("set")] {
            summary { "Replace the mark" }
            (self.form("set", html! { div.fields {
                (number_field("mark", "New mark", &typed("mark")))
                (field("set-reason", "Reason for the mark", &typed("set-reason")))
                button { "Replace" }
            } }))
        } }
    }

    fn extension(&self) -> Markup {
        html! { details.source open[self.was_refused("extension")] {
            summary { "Give an extension" }
            (self.form("extension", html! { div.fields {
                (minute_fields(self.visit, "due", "New deadline", &self.own.membership.course.zone, self.mark.due))
                (field("extension-reason", "Reason for the extension", &self.visit.form.text("extension-reason")))
                button { "Extend" }
            } }))
        } }
    }
}
