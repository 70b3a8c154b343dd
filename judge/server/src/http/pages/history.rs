//! A student's submissions, or for a teacher everybody's.

use axum::extract::State;
use axum::http::Uri;
use judge_report::html::{badge, figure, table};
use judge_report::text::one_line;
use maud::{Markup, html};

use super::frame::{Page, choice, escaped, time};
use crate::http::access::Visitor;
use crate::http::query::{self, Listing};
use crate::http::{Answer, Lane, Shared};
use crate::store::Entry;

const VERDICTS: [&str; 9] = ["AC", "PA", "WA", "TLE", "MLE", "OLE", "RE", "CE", "JE"];

pub(super) async fn page(State(app): Shared, visitor: Visitor, uri: Uri) -> Answer {
    let listing: Listing = query::parse(&uri)?;
    let (filter, size) = listing.filter()?;
    let entries = app.work(&visitor.caller, Lane::Quick, move |app, caller| {
        Ok(app.database.submissions(caller, &filter, size + 1)?)
    });
    let mut entries = entries.await?;
    let problems = app.library.shelf.all();
    let is_teacher = visitor.caller.is_teacher();
    let next = listing.next(&mut entries, size);
    let ids = problems.iter().map(|ready| ready.id());
    let headings = [">id", "time", "user", "problem", "language", "verdict", ">points"];
    let headings: Vec<&str> =
        headings.into_iter().filter(|&heading| is_teacher || heading != "user").collect();
    Ok(Page::new("Submissions", Some(&visitor)).with(html! {
        h1 { @if is_teacher { "All submissions" } @else { "Your submissions" } }
        form.fields {
            div { label for="problem" { "Problem" } (choice("problem", any(ids), listing.problem.as_deref())) }
            div { label for="verdict" { "Verdict" } (choice("verdict", any(VERDICTS), listing.verdict.as_deref())) }
            @if is_teacher { div { label for="user" { "User" } input #user name="user" value=[&listing.user]; } }
            button { "Show" }
        }
        @if entries.is_empty() { p.dim { "There are none." } }
        @else { (table(&headings, entries.iter().map(|entry| row(entry, is_teacher)))) }
        @if let Some(query) = next { p { a href={ "/submissions?" (query) } { "Older" } } }
    }))
}

fn any<'o>(values: impl IntoIterator<Item = &'o str>) -> impl Iterator<Item = (&'o str, &'o str)> {
    [("", "any")].into_iter().chain(values.into_iter().map(|value| (value, value)))
}

fn row(entry: &Entry, names_user: bool) -> Vec<Markup> {
    let address = format!("/submissions/{}", entry.id);
    let (score, max) = entry.points();
    let mut cells = vec![html! { a href=(address) { (entry.id) } }, time(entry.created)];
    cells.extend(
        names_user.then(|| html! { a href={ "/submissions?user=" (escaped(&entry.user)) } { (entry.user) } }),
    );
    cells.extend([
        html! { (one_line(&entry.problem)) },
        html! { (one_line(&entry.language)) },
        html! { a.bare href=(address) {
            @match entry.verdict() { Some(verdict) => (badge(verdict)), None => (entry.state.name()) }
        } },
        html! { (score.map(figure).unwrap_or_default()) @if let Some(max) = max { span.dim { " / " (figure(max)) } } },
    ]);
    cells
}
