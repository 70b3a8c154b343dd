//! A student's submissions, or for a teacher everybody's.

use axum::http::Uri;
use judge_report::html::table;
use judge_report::text::one_line;
use maud::{Markup, html};

use super::contest;
use super::frame::{Page, VERDICTS, any, choice, result_cells, time};
use crate::contest::Snapshot;
use crate::http::access::Visitor;
use crate::http::app::{App, Shared};
use crate::http::error::HttpResult;
use crate::http::query::{self, Listing};
use crate::percent::escaped;
use crate::store::{Submission, shown_name};

pub(super) async fn page(app: Shared, visitor: Visitor, uri: Uri) -> HttpResult {
    let listing: Listing = query::parse(&uri)?;
    let (submissions, next) = listing.read(&app, &visitor.caller).await?;
    let problems = app.work(&visitor.caller, App::own_problems).await?;
    let is_teacher = visitor.caller.is_teacher() || visitor.caller.is_course_staff;
    let ids = problems.iter().map(|served| served.id());
    let snapshot = app.contest.as_ref().map(|contest| contest.current());
    let mut headings = vec![">id", "time", "name", "problem", "language", "verdict", ">points"];
    headings.retain(|&heading| is_teacher || heading != "name");
    Ok(Page::new("Submissions", Some(&visitor)).with(html! {
        h1 { @if is_teacher { "All submissions" } @else { "Your submissions" } }
        form.fields {
            div { label for="problem" { "Problem" } (choice("problem", any(ids), listing.problem.as_deref())) }
            div { label for="verdict" { "Verdict" } (choice("verdict", any(VERDICTS), listing.verdict.as_deref())) }
            @if is_teacher { div {
                label for="name" { "Name" }
                input #name name="name" type="search" value=[listing.name.as_ref().or(listing.user.as_ref())];
            } }
            @if let Some(assignment) = &listing.assignment { input type="hidden" name="assignment" value=(assignment); }
            button { "Show" }
        }
        div #submissions data-live {
            @if submissions.is_empty() { p.dim { "There are none." } }
            @else { (table(&headings, submissions.iter().map(|submission| row(submission, is_teacher, snapshot.as_deref())))) }
            @if let Some(query) = next { p { a href={ "/submissions?" (query) } { "Older" } } }
        }
    }))
}

fn row(submission: &Submission, names_user: bool, snapshot: Option<&Snapshot>) -> Vec<Markup> {
    let address = format!("/submissions/{}", submission.id);
    let [received, problem] = match snapshot {
        Some(snapshot) => contest::time_and_problem(snapshot, submission),
        None => [time(submission.created), html! { (one_line(&submission.problem)) }],
    };
    let mut cells = vec![html! { a href=(address) { (submission.id) } }, received];
    let Submission { user, full_name, .. } = submission;
    cells.extend(names_user.then(|| {
        html! {
            a href={ "/submissions?user=" (escaped(user)) } title=(user) { (shown_name(user, full_name)) }
        }
    }));
    cells.extend([problem, html! { (one_line(&submission.language)) }]);
    cells.extend(result_cells(submission));
    cells
}
