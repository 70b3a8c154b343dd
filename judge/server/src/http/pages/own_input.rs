//! The part of a problem's form that runs the program on an input of the student's, and shows what it printed.

use judge_engine::internal::{Bytes, RunResult};
use judge_engine::{ByteSize, show_size, show_time};
use judge_report::html::badge;
use judge_report::text::plain;
use maud::{Markup, html};

use super::form::Form;
use super::frame::text_area;

/// The page shows this much of each stream.
pub(super) const SHOWN: ByteSize = ByteSize::kib(64);
const FIELD: &str = "own-input";

pub(super) fn is_asked_for(form: &Form) -> bool {
    form.has("run")
}

/// A typed input mostly lacks the line end of its last line, so that is added.
pub(super) fn input(form: &Form) -> Vec<u8> {
    let text = form.text(FIELD);
    let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    (text + end).into_bytes()
}

pub(super) fn section(form: &Form, result: Option<&RunResult>) -> Markup {
    html! { details #run .source open[is_asked_for(form)] {
        summary { "Run on my own input" }
        label for=(FIELD) { "Input" }
        (text_area(FIELD, 6, &form.text(FIELD)))
        p {
            button name="run" formaction="#run" { "Run" } " "
            small.dim { "A run is no attempt and earns no mark. Its output is not checked." }
        }
        div #ran role="status" { @if let Some(result) = result { (outcome(result)) } }
    } }
}

fn outcome(result: &RunResult) -> Markup {
    let verdict = result.status.verdict();
    html! { section.result.(verdict.map_or("SKIP", |verdict| verdict.code())) {
        @match verdict {
            Some(verdict) => p.verdict { (badge(verdict)) " " (verdict.words()) },
            None => p { strong { "It ran to its end." } },
        }
        @if !result.message.is_empty() { p { (plain(&result.message)) } }
        @if result.status.has_run() {
            p.dim { (show_time(result.cpu)) " of CPU time, " (show_size(ByteSize(result.memory_bytes))) " of memory" }
            @if result.stdout.0.is_empty() { p.dim { "It printed nothing." } }
        }
        (stream("Output", &result.stdout))
        (stream("Standard error", &result.stderr))
        @if result.is_cut { p.dim { "Only the first " (show_size(SHOWN)) " are shown." } }
        (stream("The compiler's messages", &Bytes(result.compiler_log.clone().into())))
    } }
}

fn stream(title: &str, Bytes(bytes): &Bytes) -> Markup {
    html! { @if !bytes.is_empty() {
        p.stream { (title) }
        pre tabindex="0" { "\n" (plain(&String::from_utf8_lossy(bytes))) }
    } }
}
