//! The list of a group's tests on a feedback page.

use judge_engine::{Excerpt, GroupResult, TestKind, TestResult, Verdict, show_size};
use maud::{Markup, html};

use super::messages::linked;
use super::parts::{badge, figure};
use super::source::SourceFiles;
use crate::text::{one_line, plain};
use crate::view::{Numbered, View};

pub(super) struct TestList<'a> {
    pub(super) view: View<'a>,
    pub(super) sources: &'a SourceFiles,
    /// The test with this place is open from the start.
    pub(super) featured: Option<usize>,
}

impl TestList<'_> {
    pub(super) fn group(&self, group: &GroupResult, tests: &[Numbered]) -> Markup {
        let is_assignment = tests.iter().any(|(_, test)| test.kind != TestKind::Program);
        let has_points = tests.iter().any(|(_, test)| has_points(test));
        html! { section.group.assignment[is_assignment] {
            h2 {
                (group.name) " " (badge(group.verdict))
                span.dim {
                    @if group.max_score != Some(0.0) && group.verdict != Verdict::JudgeError {
                        (figure(group.score))
                        @if let Some(max) = group.max_score { " / " (figure(max)) }
                        " points"
                        @if !has_points || !is_sum(group, tests) { " for the group as a whole" }
                    }
                    @if group.gate { " (every test must pass)" }
                }
            }
            div.line.headings aria-hidden="true" {
                span { "test" } span {} span.number { @if has_points { "points" } }
                span.number { @if has_points { (if is_assignment { "out of" } else { "reference" }) } }
                span.number { "time" } span.number { "memory" } span { "result" }
            }
            @for (index, test) in tests { (self.row(test, *index, has_points)) }
        } }
    }

    /// Shows a test on one line, which opens if there is more to show.
    fn row(&self, test: &TestResult, index: usize, shows_points: bool) -> Markup {
        let compared = if test.kind == TestKind::Program { test.reference_score } else { test.max_score };
        let line = html! {
            span.name {
                (one_line(test.name.split_once('/').map_or(&test.name, |(_, name)| name)))
                @if let Some(title) = &test.title { " " span.title { (one_line(title)) } }
                @if test.hidden && self.view.shows_hidden { " " small.tag { "hidden" } }
            }
            span { (badge(test.verdict)) }
            span.number { @if shows_points && test.verdict != Verdict::JudgeError { (figure(test.score)) } }
            span.number.dim.reference { @if let Some(points) = compared.filter(|_| shows_points) { (figure(points)) } }
            span.number.dim.cost { @if test.attempts > 0 { (test.cpu.as_millis()) " ms" } }
            span.number.dim.cost { @if test.attempts > 0 { (format!("{:.1} MiB", test.memory.as_mib())) } }
            span.message { (one_line(&test.validation.message)) }
        };
        let id = format!("test-{index}");
        html! {
            @if self.view.conceals(test) || !has_body(test) {
                div.test.line id=(id) { (line) }
            } @else {
                details.test id=(id) open[self.featured == Some(index)] {
                    summary.line { (line) }
                    (body(test, self.sources))
                }
            }
        }
    }
}

/// In a group that is passed or failed as a whole, no test has points of its own.
fn has_points(test: &TestResult) -> bool {
    [Some(test.score), test.max_score, test.reference_score].into_iter().flatten().any(|points| points != 0.0)
}

fn is_sum(group: &GroupResult, tests: &[Numbered]) -> bool {
    let sum: f64 = tests.iter().map(|(_, test)| test.score).sum();
    (sum - group.score).abs() < 0.005
}

fn has_body(test: &TestResult) -> bool {
    (test.kind == TestKind::Program && test.attempts > 0)
        || [&test.input, &test.output, &test.terminal].iter().any(|excerpt| excerpt.is_some())
        || test.validation.explanation.is_some()
        || test.hint.is_some()
        || !test.stderr.trim().is_empty()
}

/// The replay reads the test's data from these elements.
fn body(test: &TestResult, sources: &SourceFiles) -> Markup {
    let validation = &test.validation;
    let was_validated = [Verdict::Accepted, Verdict::WrongAnswer].contains(&test.verdict);
    let output_heading = if test.kind == TestKind::Unit { "Printed during the test" } else { "Your output" };
    let answer_heading = if test.kind == TestKind::Program { "The reference's output" } else { "Expected" };
    html! { div.body data-verdict=(test.verdict.code()) data-moves=[validation.details.get("moves")] {
        @if test.kind == TestKind::Program { dl {
            dt { "Yours" } dd.yours { (one_line(&validation.message)) }
            @if let Some(reference) = &test.reference {
                dt { "Reference" } dd.theirs { (one_line(&reference.message)) }
            }
        } }
        @if let Some(hint) = &test.hint { p.note.hint { strong { "Hint: " } (plain(hint.trim_end())) } }
        div.replay {}
        @if let Some(explanation) = &validation.explanation { (diff(explanation, sources)) }
        (excerpt("In a terminal", "terminal", test.terminal.as_ref()))
        div.data {
            (excerpt("Input", "input", test.input.as_ref()))
            (excerpt(output_heading, if was_validated { "output" } else { "unread" }, test.output.as_ref()))
            (excerpt(answer_heading, "answer", test.answer.as_ref()))
        }
        @if !test.stderr.trim().is_empty() {
            h3 { "Standard error" }
            pre.stderr tabindex="0" { (linked(&test.stderr, sources)) }
        }
    } }
}

fn excerpt(heading: &str, class: &str, excerpt: Option<&Excerpt>) -> Markup {
    let Some(Excerpt { text, left_out, .. }) = excerpt else { return html! {} };
    let is_cut = left_out.as_u64() > 0;
    html! { div {
        h3 { (heading) }
        // A browser drops a line end that directly follows the tag. One is added there, so that the text loses none.
        pre.(class) tabindex="0" data-cut[is_cut] { "\n" (plain(text)) }
        @if is_cut { p.dim { (show_size(*left_out)) " more is left out." } }
    } }
}

/// Shows a validator's explanation, which is stored as plain text. If that holds a unified diff, the lines from the
/// diff's header on get their colours.
fn diff(explanation: &str, sources: &SourceFiles) -> Markup {
    let text = plain(explanation.trim_end());
    let (picture, diff) = text.split_at(text.find("--- expected\n").unwrap_or(text.len()));
    html! { pre.explanation tabindex="0" {
        (linked(picture, sources))
        @for line in diff.split_inclusive('\n') {
            @match line.as_bytes()[0] {
                b'-' => del { (line) },
                b'+' => ins { (line) },
                _ => (line),
            }
        }
    } }
}
