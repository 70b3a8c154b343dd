//! The parts that the pages of courses share.

use judge_marks::internal::Zone;
use judge_report::html::figure;
use judge_report::text::{one_line, plain};
use maud::{Markup, html};

use crate::gradebook::Mark;
use crate::http::error::HttpResult;
use crate::http::pages::frame::{alert, choice};
use crate::http::pages::visit::Visit;
use crate::http::scope::OwnAssignment;
use crate::percent::escaped;
use crate::store::{Assignment, CourseRole, Member, Membership};

/// Each tab has the end of its address, its name, and the least role that it is for.
type Tab = (&'static str, &'static str, CourseRole);

const COURSE_TABS: [Tab; 6] = [
    ("", "Assignments", CourseRole::Assistant),
    ("/gradebook", "Gradebook", CourseRole::Assistant),
    ("/problems", "Problems", CourseRole::Assistant),
    ("/people", "People", CourseRole::Teacher),
    ("/platform", "Platform", CourseRole::Teacher),
    ("/settings", "Settings", CourseRole::Teacher),
];
const ASSIGNMENT_TABS: [Tab; 5] = [
    ("", "Overview", CourseRole::Assistant),
    ("/marks", "Marks", CourseRole::Assistant),
    ("/teams", "Teams", CourseRole::Teacher),
    ("/platform", "Platform", CourseRole::Teacher),
    ("/settings", "Settings", CourseRole::Teacher),
];

impl Visit<'_> {
    /// Shows a page under the course's heading, with `tab` as the current one.
    pub(super) fn course_page(&self, own: &Membership, tab: &str, body: Markup) -> HttpResult {
        let course = &own.course;
        self.page(
            &format!("{tab} · {}", course.title),
            html! {
                h1 { (one_line(&course.title)) }
                (tabs(&format!("/courses/{}", course.id), &COURSE_TABS, own.role, tab))
                (alert(self.error))
                (body)
            },
        )
    }

    /// Shows a page under the assignment's heading, with `tab` as the current one.
    pub(super) fn assignment_page(&self, own: &OwnAssignment, tab: &str, body: Markup) -> HttpResult {
        let OwnAssignment { membership, assignment } = own;
        self.page(
            &format!("{tab} · {}", assignment.rules.title),
            html! {
                p.trail { (course_link(membership)) }
                h1 { (one_line(&assignment.rules.title)) }
                (tabs(&format!("/assignments/{}", assignment.id), &ASSIGNMENT_TABS, membership.role, tab))
                (alert(self.error))
                (body)
            },
        )
    }
}

fn tabs(base: &str, all: &[Tab], role: CourseRole, current: &str) -> Markup {
    html! { @if role > CourseRole::Student { ul.tabs {
        @for (end, name, _) in all.iter().filter(|(.., least)| role >= *least) {
            li { a href={ (base) (end) } aria-current=[(*name == current).then_some("page")] { (name) } }
        }
    } } }
}

pub(super) fn course_link(own: &Membership) -> Markup {
    html! { a href={ "/courses/" (own.course.id) } { (one_line(&own.course.title)) } }
}

pub(super) fn assignment_link(assignment: &Assignment) -> Markup {
    html! { a href={ "/assignments/" (assignment.id) } { (one_line(&assignment.rules.title)) } }
}

/// Gives the address of the page that shows how a student's mark was reached.
pub(super) fn mark_address(assignment: i64, student: i64) -> String {
    format!("/assignments/{assignment}/students/{student}")
}

/// Gives the address of the page with a problem's tests.
pub(super) fn tests_address(course: i64, key: &str) -> String {
    format!("/courses/{course}/problem?key={}", escaped(key))
}

pub(super) fn person(member: &Member) -> Markup {
    html! {
        (one_line(member.shown_name()))
        @if !member.full_name.is_empty() { " " span.dim { (one_line(&member.name)) } }
    }
}

pub(super) fn out_of(points: f64, maximum: f64) -> Markup {
    html! { (figure(points)) span.dim { " / " (figure(maximum)) } }
}

/// Shows a total, or why there is none.
pub(super) fn total(mark: &Mark) -> Markup {
    html! { @match mark.total {
        Some(total) => { (figure(total)) @if !mark.is_final() { small.caveat { "may change" } } },
        None => span.dim { @if mark.has_handed_in() { "not judged" } @else { "–" } },
    } }
}

pub(super) fn notice(text: &str) -> Markup {
    html! { p.note role="status" { (plain(text)) } }
}

pub(super) fn field(name: &str, label: &str, value: &str) -> Markup {
    html! { div { label for=(name) { (label) } input id=(name) name=(name) value=(value); } }
}

/// It is a field of text, so that a decimal comma is taken in every browser.
pub(super) fn number_field(name: &str, label: &str, value: &str) -> Markup {
    html! { div { label for=(name) { (label) } input.short id=(name) name=(name) value=(value) autocomplete="off"; } }
}

pub(super) fn choice_field(name: &str, label: &str, options: Vec<(&str, &str)>, chosen: &str) -> Markup {
    html! { div { label for=(name) { (label) } (choice(name, options, Some(chosen))) } }
}

/// Makes the fields `NAME-date` and `NAME-time`, which have the `usual` time unless the form was refused.
pub(super) fn minute_fields(
    visit: &Visit,
    name: &str,
    label: &str,
    zone: &Zone,
    usual: Option<i64>,
) -> Markup {
    let values = usual.map(|time| zone.fields(time)).unwrap_or_default();
    html! { @for (part, usual) in ["date", "time"].into_iter().zip(values) {
        @let id = format!("{name}-{part}");
        div { label for=(id) { (label) ": " (part) } input id=(id) name=(id) type=(part) value=(visit.value(&id, &usual)); }
    } }
}

/// Without a `chosen` zone, the page's script chooses the browser's.
pub(in crate::http::pages) fn zone_field(chosen: &str) -> Markup {
    let names = Zone::names();
    let options = names.iter().map(|name| (&**name, &**name)).collect();
    let zone = if chosen.is_empty() { "UTC" } else { chosen };
    html! { div data-own-zone[chosen.is_empty()] { (choice_field("zone", "Time zone", options, zone)) } }
}

/// Makes the form that finds people on its own page.
pub(super) fn search(wanted: &str) -> Markup {
    html! { form.fields role="search" { (field("find", "Find by any part of a name", wanted)) button { "Find" } } }
}
