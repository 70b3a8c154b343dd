//! What all pages have: the head, the menu, and small parts that recur.

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use judge_engine::Verdict;
use judge_marks::internal::timestamp;
use judge_report::html::{badge, figure};
use judge_report::text::{one_line, plain};
use maud::{DOCTYPE, Markup, html};

use super::{assets, contest_frame};
use crate::contest::Contest;
use crate::http::access::Visitor;
use crate::http::error::HttpError;
use crate::secret::random;
use crate::store::{Submission, shown_name};

pub(super) const VERDICTS: [&str; 9] = ["AC", "PA", "WA", "TLE", "MLE", "OLE", "RE", "CE", "JE"];

pub(super) struct Page<'a> {
    pub(super) title: &'a str,
    pub(super) visitor: Option<&'a Visitor>,
    /// The page has this contest's clock.
    pub(super) contest: Option<&'a Contest>,
    pub(super) status: StatusCode,
    /// This is added to the page's `head` element.
    pub(super) head: Markup,
}

/// The parts that a problem's page gains in an assignment or a contest. Elsewhere both are empty.
#[derive(Default)]
pub(super) struct Within {
    pub(super) trail: Markup,
    /// This says what holds for a submission that is made now.
    pub(super) conditions: Markup,
}

impl<'a> Page<'a> {
    pub(super) fn new(title: &'a str, visitor: Option<&'a Visitor>) -> Self {
        let contest = visitor.and_then(|visitor| visitor.contest.as_deref());
        Self { title, visitor, contest, status: StatusCode::OK, head: html! {} }
    }

    /// A page that shows a form again has the status of what was wrong with it.
    pub(super) fn after(self, error: Option<&HttpError>) -> Self {
        Self { status: error.map_or(self.status, |error| error.status), ..self }
    }

    pub(super) fn with(self, body: Markup) -> Response {
        let page = html! { (DOCTYPE) html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (one_line(self.title)) " · judge" }
                (assets::links())
                (self.head)
                @if self.contest.is_some() { (assets::contest_links()) }
            }
            body data-account=[self.visitor.map(account_key)] {
                nav aria-label="Pages" {
                    a.skip href="#main" { "Skip the menu" }
                    a.brand href="/" { "judge" }
                    @if let Some(visitor) = self.visitor { (menu(visitor, self.title)) }
                    @else if self.contest.is_some() { a href="/sign-in" { "Sign in" } }
                }
                @if let Some(contest) = self.contest { (contest_frame::clock_bar(contest)) }
                main #main {
                    @if let Some(visitor) = self.visitor { (preview_notice(visitor)) }
                    (body)
                }
            }
        } };
        (self.status, Html(page.0)).into_response()
    }
}

/// The scripts keep drafts under this key. It outlasts a new name, and is another for the same id in a new database.
fn account_key(visitor: &Visitor) -> String {
    format!("{}-{}", visitor.caller.id, visitor.caller.created)
}

fn preview_notice(visitor: &Visitor) -> Markup {
    html! { @if let Some(course) = visitor.caller.previewed {
        form.note.preview method="post" action={ "/courses/" (course) "/preview" } {
            (csrf(visitor)) "You are viewing a course as its students do. " button { "Stop viewing as a student" }
        }
    } }
}

fn menu(visitor: &Visitor, title: &str) -> Markup {
    let caller = &visitor.caller;
    let entries = match &visitor.contest {
        Some(contest) => contest_frame::menu_entries(contest, caller),
        None => vec![
            ("/courses", "Courses", caller.is_teacher() || caller.is_in_a_course),
            ("/problems", "Problems", caller.has_service_problems()),
            ("/submissions", "Submissions", true),
            ("/standings", "Standings", caller.has_service_problems()),
            ("/check", "Check an output", true),
            ("/teacher", "Class", caller.is_teacher()),
            ("/accounts", "Accounts", caller.is_teacher()),
        ],
    };
    html! {
        @for (address, name, _) in entries.into_iter().filter(|(.., is_shown)| *is_shown) {
            a href=(address) aria-current=[(name == title).then_some("page")] { (name) }
        }
        form method="post" action="/sign-out" {
            (csrf(visitor))
            a href={ "/accounts/" (caller.id) } title="Your account" { (shown_name(&caller.name, &caller.full_name)) }
            button.quiet { "Sign out" }
        }
    }
}

/// Gives the cells with a submission's verdict and its points, as a list shows them.
pub(super) fn result_cells(submission: &Submission) -> [Markup; 2] {
    let verdict = submission.verdict();
    let link = html! { a.bare href={ "/submissions/" (submission.id) } {
        @match verdict { Some(verdict) => (badge(verdict)), None => (submission.state.name()) }
    } };
    let is_judged = verdict.is_some_and(|verdict| verdict != Verdict::JudgeError);
    let points = html! { @match submission.points() {
        (Some(score), maximum) => { (figure(score)) @if let Some(maximum) = maximum { span.dim { " / " (figure(maximum)) } } },
        _ if is_judged && submission.withholds_hidden_tests => small.dim { "without the hidden tests" },
        _ => {},
    } };
    [link, points]
}

pub(super) fn csrf(visitor: &Visitor) -> Markup {
    html! { input type="hidden" name="csrf" value=(visitor.csrf()); }
}

/// Adds a random key, by which a form that is sent twice is recognised. It is empty if there are no random bytes.
pub(super) fn form_key() -> Markup {
    html! { input type="hidden" name="key" value=(random::<16>().unwrap_or_default()); }
}

/// Makes a form that has only buttons, each of which names an `action` on the `subject`.
pub(super) fn buttons(visitor: &Visitor, subject: &str, actions: &[(&str, &str, Option<String>)]) -> Markup {
    html! { form.inline method="post" {
        (csrf(visitor)) (form_key()) input type="hidden" name="subject" value=(subject);
        @for (action, label, question) in actions {
            button name="action" value=(action) data-confirm=[question] { (label) } " "
        }
    } }
}

pub(super) fn alert(error: Option<&HttpError>) -> Markup {
    html! { @if let Some(error) = error { p.note.alarm role="alert" { (plain(&error.message)) } } }
}

pub(super) fn text_area(name: &str, rows: usize, text: &str) -> Markup {
    // A browser drops a line end that directly follows the tag. One is added there, so that the text loses none.
    html! {
        textarea id=(name) name=(name) rows=(rows) spellcheck="false" autocapitalize="off" autocorrect="off" wrap="off" {
            "\n" (text)
        }
    }
}

/// Makes a text area for code, to which the page's script adds line numbers and indenting.
pub(super) fn editor(name: &str, text: &str) -> Markup {
    let rows = if text.is_empty() { 16 } else { (text.lines().count() + 2).clamp(6, 28) };
    html! { div.editor { (text_area(name, rows, text)) } }
}

/// Makes a drop-down list. Each option is a value and a label.
pub(super) fn choice(name: &str, offered: Vec<(&str, &str)>, chosen: Option<&str>) -> Markup {
    html! { select id=(name) name=(name) { (options(offered, chosen)) } }
}

/// Gives the options of a filter, of which the first filters nothing out.
pub(super) fn any<'o>(values: impl IntoIterator<Item = &'o str>) -> Vec<(&'o str, &'o str)> {
    [("", "any")].into_iter().chain(values.into_iter().map(|value| (value, value))).collect()
}

pub(super) fn options<'o>(
    offered: impl IntoIterator<Item = (&'o str, &'o str)>,
    chosen: Option<&str>,
) -> Markup {
    html! {
        @for (value, label) in offered { option value=(value) selected[chosen == Some(value)] { (one_line(label)) } }
    }
}

/// Shows a time in UTC, which the page's script converts to the reader's zone.
pub(super) fn time(milliseconds: i64) -> Markup {
    let time = timestamp(milliseconds);
    html! { time datetime=(time) { (time[..19].replace('T', " ")) " UTC" } }
}
