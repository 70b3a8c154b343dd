//! The parts that all pages are made of.

use base64::Engine;
use judge_engine::Verdict;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use crate::text::one_line;

/// The style sheet of every page.
pub const PAGE_STYLE: &str = include_str!("../../assets/page.css");
/// The style sheet that a feedback page adds.
pub const FEEDBACK_STYLE: &str = include_str!("../../assets/feedback.css");
/// The script that every replay imports.
pub const PLAYER: &str = include_str!("../../assets/player.js");
pub(super) const SHEET_STYLE: &str = include_str!("../../assets/sheet.css");
pub(super) const CLASS_STYLE: &str = include_str!("../../assets/class.css");
/// The script that the filters of names import.
pub(super) const FOLDING: &str = include_str!("../../assets/folding.js");

/// Gives the text that comes before the contents of a page's `main` element, and the text that comes after them.
pub(super) fn frame(title: &str, style: &str, modules: &[&str]) -> (String, String) {
    frame_with_policy(title, style, modules, "")
}

/// Like [`frame`], for a page that holds pictures within itself.
pub(super) fn frame_with_pictures(title: &str, style: &str, modules: &[&str]) -> (String, String) {
    frame_with_policy(title, style, modules, "; img-src data:")
}

fn frame_with_policy(title: &str, style: &str, modules: &[&str], more_policy: &str) -> (String, String) {
    let script = script(modules);
    let head = html! {
        meta charset="utf-8";
        meta http-equiv="Content-Security-Policy" content=(policy(&script) + more_policy);
        meta name="viewport" content="width=device-width, initial-scale=1";
        title { (one_line(title)) }
        style { (PreEscaped(PAGE_STYLE)) (PreEscaped(style)) }
    };
    let start = format!("{}<html lang=\"en\"><head>{}</head><body><main>", DOCTYPE.0, head.0);
    (start, format!("</main><script type=\"module\">{script}</script></body></html>\n"))
}

/// The modules become one, so they need not import each other.
pub(super) fn script(modules: &[&str]) -> String {
    let lines = modules.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    lines.collect::<Vec<_>>().join("\n")
}

/// The content security policy of a page that loads nothing, and runs only this script.
pub(super) fn policy(script: &str) -> String {
    let hash = base64::engine::general_purpose::STANDARD.encode(Sha256::digest(script));
    format!(
        "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'; script-src 'sha256-{hash}'"
    )
}

/// A verdict in its colour.
pub fn badge(verdict: Verdict) -> Markup {
    html! { abbr.badge.(verdict.code()) title=(verdict.words()) { (verdict.code()) } }
}

/// A table that scrolls sideways. A heading that starts with `>` is that of a column of numbers. Each cell has its
/// heading in `data-heading`, for a style sheet that wraps the rows on a narrow screen.
pub fn table(headings: &[impl AsRef<str>], rows: impl Iterator<Item = Vec<Markup>>) -> Markup {
    let headings = || headings.iter().map(|heading| (heading.as_ref().strip_prefix('>'), heading.as_ref()));
    html! { div.scroll tabindex="0" { table {
        thead { tr { @for (number, heading) in headings() { th.number[number.is_some()] scope="col" { (number.unwrap_or(heading)) } } } }
        tbody { @for row in rows { tr {
            @for (cell, (number, heading)) in row.into_iter().zip(headings()) {
                @let heading = Some(number.unwrap_or(heading)).filter(|heading| !heading.is_empty());
                td.number[number.is_some()] data-heading=[heading] { (cell) }
            }
        } } }
    } } }
}

/// One bar of a histogram, with its `value` above it and its `label` below.
pub(super) struct Bar {
    pub(super) title: String,
    pub(super) value: String,
    /// Any unit will do, since the highest bar fills the histogram.
    pub(super) height: f64,
    pub(super) label: String,
    pub(super) is_faint: bool,
}

/// A page has at most one histogram, and needs [`CLASS_STYLE`] for it.
pub(super) fn histogram(bars: impl Iterator<Item = Bar>) -> Markup {
    let bars = Vec::from_iter(bars);
    let highest = bars.iter().map(|bar| bar.height).fold(1.0, f64::max);
    html! { ol #histogram { @for bar in bars {
        li class=[bar.is_faint.then_some("faint")] title=(bar.title) {
            b { (bar.value) }
            i style={ "--share:" (format!("{:.3}", bar.height / highest)) } {}
            span { (bar.label) }
        }
    } } }
}

/// A score for reading: `37,049,950` or `12.5`.
pub fn figure(score: f64) -> String {
    let mut text = crate::text::points(score);
    let mut end = text.find('.').unwrap_or(text.len());
    while end > 3 && score >= 1e4 {
        end -= 3;
        text.insert(end, ',');
    }
    text
}
